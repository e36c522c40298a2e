#ifndef CASCADEC_NETWORK_H
#define CASCADEC_NETWORK_H
#include "clamp.h"
#include "widen.h"
/* ---- Networks ---- */

#ifndef WIDEST_LAYER
#define WIDEST_LAYER 1024 /* in steps */
#endif

/* Work out the units of one block from its inputs, which add up to `total`. Each four have their weights, and then a word
 * each, with the gain in 9 bits and the bias above it. `values` gets the last four before they are clamped to bytes. */
static const uint32_t *run_block(const uint32_t *words, const uint8_t *inputs, int32_t total, uint8_t *units,
                                 const int16_t *layer, int32_t *values) ON_STACK
{
    const uint8_t *const end = units + FROM_FLASH(layer[2]);
    const int shift = FROM_FLASH(layer[3]);
#ifdef MANY_RATED_OUTPUTS
    if (FROM_FLASH(layer[0]) != 1 || FROM_FLASH(layer[6 + 2 * FROM_FLASH(layer[1])])) values = 0; /* not the last layer */
#endif
    do {
        const uint8_t *from = inputs;
        int left = FROM_FLASH(layer[1]);
        OFF_STACK int32_t sums[4];
        sums[0] = sums[1] = sums[2] = -8 * total, sums[3] = -TOP_EXCESS * total;
        do {
            const int steps = WIDEST_LAYER <= MOST_STEPS || left < MOST_STEPS ? left : MOST_STEPS;
            dot_products(sums, words, from, steps);
            words += 4 * steps, from += 16 * steps, left -= steps;
        } while (left);
        UNROLL(4)
        for (uint8_t k = 0; k < 4; k++) {
            const uint32_t both = FROM_FLASH(words[k]);
            const int32_t value = (sums[k] + ((int32_t)both >> 9)) * ((int32_t)(both << 23) >> 23) >> shift;
#ifdef MANY_RATED_OUTPUTS
            sums[k] = value;
#else
            values[k] = value;
#endif
            units[k] = (uint8_t)clamp_to_byte(value);
        }
        words += 4, units += 4;
#ifdef MANY_OUTPUTS
        if (FROM_FLASH(layer[0]) == 1 && !FROM_FLASH(layer[6 + 2 * FROM_FLASH(layer[1])])) values += 4; /* the last layer keeps all */
#elif defined(MANY_RATED_OUTPUTS) /* that test for each four units would take more than their work */
        if (values) values[0] = sums[0], values[1] = sums[1], values[2] = sums[2], values[3] = sums[3], values += 4;
#endif
    } while (units != end);
    return words;
}

/* For each layer, `plan` has its blocks, their steps, their units, its shift, where in `room` it leaves its units and
 * whether its blocks share their weights, and then for each block where each four of its inputs start. A zero ends it.
 * A block's inputs are put at `start`, a word's. `outputs` has room for a multiple of four. */
static NOT_INLINED void run_network(const int16_t *plan, const uint32_t *words, const uint8_t *bytes, uint8_t *room,
                                    uint8_t *start, int32_t *outputs)
{
    do {
        const int16_t *const layer = plan;
        uint8_t *units = room + FROM_FLASH(layer[4]);
        const uint32_t *const first = words;
        plan += 6;
        for (int block = FROM_FLASH(layer[0]); block > 0; block--) {
            const int16_t *const end = plan + 2 * FROM_FLASH(layer[1]);
            uint8_t *inputs = start;
            uint32_t total = 0;
            do {
                total = widen_four(&inputs, bytes + FROM_FLASH(*plan++), total);
                total = widen_four(&inputs, bytes + FROM_FLASH(*plan++), total);
            } while (plan != end);
            words = run_block(FROM_FLASH(layer[5]) ? first : words, start, (int32_t)total, units, layer, outputs);
            units += FROM_FLASH(layer[2]);
        }
        bytes = room + FROM_FLASH(layer[4]);
    } while (FROM_FLASH(plan[0]));
}
#endif /* CASCADEC_NETWORK_H */
