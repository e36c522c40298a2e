#ifndef CASCADEC_WORDS_H
#define CASCADEC_WORDS_H
#include "portable.h"
/* ---- Four pixels in a word ---- */

#if defined(__GNUC__) && defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __SIZEOF_INT__ >= 4
#define HAS_WORDS 1
#define WORD_HELPER static inline __attribute__((always_inline, unused))

/* Words may be read and written at addresses for which IS_WORD_ADDRESS holds. */
#if defined(__ARM_FEATURE_UNALIGNED) || defined(__x86_64__) || defined(__i386__)
typedef uint32_t __attribute__((may_alias, aligned(1))) pixel_word;
#define IS_WORD_ADDRESS(pixels) 1
#else
typedef uint32_t __attribute__((may_alias)) pixel_word;
#define IS_WORD_ADDRESS(pixels) (((uintptr_t)(pixels) & 3) == 0)
#endif

WORD_HELPER uint32_t load_word(const uint8_t *pixels)
{
    return *(const pixel_word *)(const void *)pixels;
}

WORD_HELPER void store_word(uint8_t *pixels, uint32_t word)
{
    *(pixel_word *)(void *)pixels = word;
}

/* The mean of each pair of bytes, rounded down. */
WORD_HELPER uint32_t mean_bytes(uint32_t a, uint32_t b)
{
#if defined(__ARM_FEATURE_SIMD32)
    uint32_t mean;
    __asm__("uhadd8 %0, %1, %2" : "=r"(mean) : "r"(a), "r"(b));
    return mean;
#elif IS_SMALL_THUMB
    uint32_t half; /* spelled out, so that no part of it strays to the high registers */
    __asm__(".syntax unified\n\tmovs %1, %0\n\teors %1, %2\n\tlsrs %1, #1\n\tands %1, %3\n\tands %0, %2\n\tadds %0, %1"
            : "+&l"(b), "=&l"(half) : "l"(a), "l"(0x7F7F7F7Fu) : "cc");
    return b;
#else
    return (a & b) + (((a ^ b) >> 1) & 0x7F7F7F7Fu);
#endif
}
#else
#define HAS_WORDS 0
#endif
#endif /* CASCADEC_WORDS_H */
