#ifndef CASCADEC_WEIGHING_H
#define CASCADEC_WEIGHING_H
#include "portable.h"
#include "vectors.h"
/* ---- Weighing inputs for four units at a time ----
 *
 * Inputs have 16 bits each, and so have the four weights of each: a nibble for each unit, which is its weight plus 8.
 * A step is eight inputs, and four words of weights. `weigh` adds up to MOST_STEPS of them to the four sums. */

/* Chips that multiply signed pairs have tables in which the top nibble is the weight itself. */
#ifdef TOP_WEIGHTS_ARE_SIGNED
#define TOP_BITS 0x80008000u
#else
#define TOP_BITS 0u
#endif

#if HAS_WORDS && (defined(__SSE2__) || defined(__ARM_FEATURE_SIMD32) || defined(__ARM_FEATURE_MVE))
#define MOST_STEPS 32
#define TOP_EXCESS 0
#define INPUT_PLACE(n) (n)

/* Nibbles are not shifted down. Sum k is of the lowest k + 1 of them, and differences part them at the end. */
WORD_HELPER void weigh(int32_t *sums, const uint32_t *weights, const uint8_t *inputs, int steps)
{
    const uint32_t flip = TOP_BITS ^ 0x80008000u;
    uint32_t nested[4] = {0, 0, 0, 0};
#if defined(__ARM_FEATURE_MVE)
    for (; steps > 0; steps--, weights += 4, inputs += 16) {
        const int16x8_t x = vldrhq_s16((const int16_t *)(const void *)inputs);
        uint16x8_t w = (uint16x8_t)(vldrwq_u32(weights) ^ flip);
        nested[3] = (uint32_t)vmladavaq_s16((int32_t)nested[3], x, (int16x8_t)w);
        nested[2] = vmladavaq_u16(nested[2], (uint16x8_t)x, w = vbicq_n_u16(w, 0xF000));
        nested[1] = vmladavaq_u16(nested[1], (uint16x8_t)x, w = vbicq_n_u16(w, 0x0F00));
        nested[0] = vmladavaq_u16(nested[0], (uint16x8_t)x, vbicq_n_u16(w, 0x00F0));
    }
#elif defined(__SSE2__)
    typedef short shorts __attribute__((vector_size(16)));
    typedef uint32_t word_lanes __attribute__((vector_size(16)));
    word_lanes lanes[4] = {{0}, {0}, {0}, {0}};
    for (; steps > 0; steps--, weights += 4, inputs += 16) {
        const word_lanes w = (word_lanes)load_lanes((const uint8_t *)weights) ^ flip;
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) {
            const shorts lowest = (shorts)(w & (0xFFFFu >> (12 - 4 * k)) * 0x10001u);
            lanes[k] += (word_lanes)__builtin_ia32_pmaddwd128(lowest, (shorts)load_lanes(inputs));
        }
    }
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) nested[k] = lanes[k][0] + lanes[k][1] + lanes[k][2] + lanes[k][3];
#else
#define WEIGH_PAIR(x, w) \
    ".if %c[flip]\n\teor " w ", " w ", #0x80008000\n\t.endif\n\tsmlad %3, " x ", " w ", %3\n\t" \
    "bic " w ", " w ", #0xF000F000\n\tsmlad %2, " x ", " w ", %2\n\tbic " w ", " w ", #0x0F000F00\n\t" \
    "smlad %1, " x ", " w ", %1\n\tbic " w ", " w ", #0x00F000F0\n\tsmlad %0, " x ", " w ", %0\n\t"
    /* Left to itself, GCC would load word by word. */
    __asm__("1:\tldm %4!, {r0, r1, r2, r3}\n\tldm %5!, {r4, r5}\n\t" WEIGH_PAIR("r0", "r4") WEIGH_PAIR("r1", "r5")
            "ldm %5!, {r4, r5}\n\t" WEIGH_PAIR("r2", "r4") WEIGH_PAIR("r3", "r5") "subs %6, #1\n\tbne 1b"
            : "+r"(nested[0]), "+r"(nested[1]), "+r"(nested[2]), "+r"(nested[3]), "+r"(inputs), "+r"(weights), "+r"(steps)
            : [flip] "n"(TOP_BITS == 0) : "r0", "r1", "r2", "r3", "r4", "r5", "cc", "memory");
    (void)flip;
#endif
    sums[0] += (int32_t)nested[0];
    sums[1] += (int32_t)(nested[1] - nested[0]) >> 4;
    sums[2] += (int32_t)(nested[2] - nested[1]) >> 8;
    sums[3] += (int32_t)(nested[3] - nested[2]) >> 12;
}
#elif HAS_WORDS
#define MOST_STEPS 2
#define TOP_EXCESS 8
#define INPUT_PLACE(n) ((n) ^ 1)

/* With the two inputs of a word swapped, the top half of their product with two weights is the sum that is wanted. */
WORD_HELPER void weigh(int32_t *sums, const uint32_t *weights, const uint8_t *inputs, int steps)
{
    uint32_t products[4] = {0, 0, 0, 0}, nibbles = 0x000F000F;
    do {
#pragma GCC unroll 4
        for (int n = 0; n < 4; n++) {
            const uint32_t x = load_word(inputs + 4 * n), w = weights[n] ^ TOP_BITS;
#pragma GCC unroll 4
            for (int k = 0; k < 4; k++) {
#if defined(__thumb__) && !defined(__thumb2__)
                uint32_t product; /* the sums keep to the high registers, which can only add */
                __asm__ volatile(".syntax unified\n\tlsrs %1, %2, %5\n\tands %1, %3\n\tmuls %1, %4\n\tadd %0, %1"
                                 : "+r"(products[k]), "=&l"(product) : "l"(w), "l"(nibbles), "l"(x), "n"(4 * k) : "cc");
#else
                products[k] += (w >> 4 * k & nibbles) * x;
#endif
            }
        }
        weights += 4, inputs += 16;
    } while (--steps);
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) sums[k] += (int32_t)(products[k] >> 16);
}
#else
#define MOST_STEPS 2
#define TOP_EXCESS 8
#define INPUT_PLACE(n) (n)

static void weigh(int32_t *sums, const uint32_t *weights, const uint8_t *inputs, int steps)
{
    for (uint8_t k = 0; k < 4; k++) {
        const uint16_t *x = (const uint16_t *)(const void *)inputs;
        uint16_t sum = 0;
        for (uint8_t n = 0; n < 4 * steps; n++, x += 2) {
            const uint32_t w = READ_UINT32(weights[n]) ^ TOP_BITS;
            uint16_t one = (uint16_t)w, other = (uint16_t)(w >> 16);
            if (k & 2) one >>= 8, other >>= 8;
            if (k & 1) one >>= 4, other >>= 4;
            sum = (uint16_t)(sum + (uint8_t)x[0] * (uint8_t)(one & 15) + (uint8_t)x[1] * (uint8_t)(other & 15));
        }
        sums[k] += sum;
    }
}
#endif

/* Make inputs of four bytes, in the order 0, 2, 1, 3, and return `total` plus their sum. */
#if HAS_WORDS && defined(__ARM_FEATURE_SIMD32) && defined(__ARM_FEATURE_UNALIGNED)
WORD_HELPER uint32_t widen_four(uint8_t *inputs, const uint8_t *bytes, uint32_t total)
{
    uint32_t four = load_word(bytes), odd;
    __asm__("usada8 %0, %1, %4, %0\n\tuxtb16 %2, %1, ror #8\n\tuxtb16 %1, %1\n\tstrd %1, %2, [%3]"
            : "+&r"(total), "+&r"(four), "=&r"(odd) : "r"(inputs), "r"(0) : "memory");
    return total;
}
#else
static inline uint32_t widen_four(uint8_t *inputs, const uint8_t *bytes, uint32_t total)
{
    uint16_t *const to = (uint16_t *)(void *)inputs;
    const uint8_t a = bytes[0], b = bytes[1], c = bytes[2], d = bytes[3];
    to[INPUT_PLACE(0)] = a, to[INPUT_PLACE(1)] = c, to[INPUT_PLACE(2)] = b, to[INPUT_PLACE(3)] = d;
    return total + (unsigned)(a + b + c + d);
}
#endif
#endif /* CASCADEC_WEIGHING_H */
