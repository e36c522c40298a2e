#ifndef CASCADEC_VECTORS_H
#define CASCADEC_VECTORS_H
#include "words.h"
#include <stdbool.h>
#include <stddef.h>
/* ---- Sixteen pixels in a vector, at any address. ---- */

#if HAS_WORDS && (defined(__SSE2__) || defined(__ARM_NEON) || defined(__ARM_FEATURE_MVE))
#define HAS_VECTORS 1
#if defined(__ARM_FEATURE_MVE)
#include <arm_mve.h>
#endif

typedef uint8_t byte_lanes __attribute__((vector_size(16)));
typedef uint16_t pair_lanes __attribute__((vector_size(16)));
typedef uint8_t placed_lanes __attribute__((vector_size(16), may_alias, aligned(1)));

#if defined(__clang__)
#define PICK_BYTES(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK_BYTES(a, b, ...) __builtin_shuffle(a, b, (byte_lanes){__VA_ARGS__})
#endif

WORD_HELPER byte_lanes load_lanes(const uint8_t *pixels)
{
    return *(const placed_lanes *)(const void *)pixels;
}

WORD_HELPER void store_lanes(uint8_t *pixels, byte_lanes lanes)
{
    *(placed_lanes *)(void *)pixels = lanes;
}

/* Rounded down. */
WORD_HELPER byte_lanes mean_lanes(byte_lanes a, byte_lanes b)
{
#if defined(__ARM_FEATURE_MVE)
    return (byte_lanes)vhaddq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
    return (a & b) + (byte_lanes)((pair_lanes)((a ^ b) & 0xFE) >> 1);
#endif
}

/* The means of the sixteen pairs among 32 pixels. */
WORD_HELPER byte_lanes pair_mean_lanes(const uint8_t *pixels)
{
#if defined(__ARM_FEATURE_MVE)
    const uint8x16x2_t pairs = vld2q_u8(pixels);
    return mean_lanes((byte_lanes)pairs.val[0], (byte_lanes)pairs.val[1]);
#else
    const byte_lanes a = load_lanes(pixels), b = load_lanes(pixels + 16);
    return mean_lanes(PICK_BYTES(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30),
                      PICK_BYTES(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31));
#endif
}
#else
#define HAS_VECTORS 0
#endif
#endif /* CASCADEC_VECTORS_H */
