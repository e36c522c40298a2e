#ifndef CASCADEC_HALVE_WORDS_H
#define CASCADEC_HALVE_WORDS_H
#include "words.h"
/* Make a half-size row from two rows, pixel by pixel. */
static inline void halve_rest(uint8_t *half, const uint8_t *upper, const uint8_t *lower, int count)
{
    for (; count > 0; count--, upper += 2, lower += 2) {
        *half++ = (uint8_t)((((upper[0] + upper[1]) >> 1) + ((lower[0] + lower[1]) >> 1)) >> 1);
    }
}

#if HAS_WORDS
/* Four pixels of it. */
WORD_HELPER void halve_eight(uint8_t *half, const uint8_t *upper, const uint8_t *lower)
{
#if defined(__ARM_FEATURE_SIMD32)
    uint32_t twice[2]; /* each mean is in both bytes of its pair */
#pragma GCC unroll 2
    for (int n = 0; n < 2; n++) {
        uint32_t above = load_word(upper + 4 * n), below = load_word(lower + 4 * n), swapped;
        __asm__("rev16 %2, %0\n\tuhadd8 %0, %0, %2\n\trev16 %2, %1\n\tuhadd8 %1, %1, %2" : "+r"(above), "+r"(below), "=&r"(swapped));
        twice[n] = mean_bytes(above, below);
    }
    __asm__("pkhbt %0, %1, %2, lsl #8" : "=r"(twice[0]) : "r"(twice[0] >> 8), "r"(twice[1]));
    store_word(half, twice[0]);
#else
#pragma GCC unroll 2
    for (int n = 0; n < 2; n++) {
        /* Of the upper sum only the lowest bit has to go, as the lower one's then makes no difference. */
        const uint32_t above = load_word(upper + 4 * n), below = load_word(lower + 4 * n), mask = 0x00FF00FFu;
        const uint32_t sums = (((above & mask) + (above >> 8 & mask)) & ~0x00010001u) + (below & mask) + (below >> 8 & mask);
        half[2 * n] = (uint8_t)(sums >> 2);
        half[2 * n + 1] = (uint8_t)(sums >> 18);
    }
#endif
}
#endif

/* The same, eight pixels at a time. */
static inline MAYBE_UNUSED void halve_words(uint8_t *half, const uint8_t *upper, const uint8_t *lower, int count)
{
#if HAS_WORDS
    if (count >= 8 && IS_WORD_ADDRESS((uintptr_t)half | (uintptr_t)upper | (uintptr_t)lower)) {
        const uint8_t *const end = half + (count & ~7);
        do {
            halve_eight(half, upper, lower);
            halve_eight(half + 4, upper + 8, lower + 8);
            half += 8, upper += 16, lower += 16;
        } while (half != end);
        count &= 7;
    }
#endif
    halve_rest(half, upper, lower, count);
}
#endif /* CASCADEC_HALVE_WORDS_H */
