#ifndef CASCADEC_HALVE_VECTORS_H
#define CASCADEC_HALVE_VECTORS_H
#include "halve_words.h"
#include "vectors.h"
/* The same, sixteen pixels at a time. */
static void halve_vectors(uint8_t *half, const uint8_t *row, int count, bool second)
{
#if HAS_VECTORS
    for (; count >= 16; count -= 16, half += 16, row += 32) {
        const byte_lanes means = pair_mean_lanes(row);
        store_lanes(half, second ? mean_lanes(load_lanes(half), means) : means);
    }
#endif
    halve_words(half, row, count, second);
}
#endif /* CASCADEC_HALVE_VECTORS_H */
