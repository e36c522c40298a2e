#ifndef CASCADEC_GRADIENTS_H
#define CASCADEC_GRADIENTS_H
#include "clamp.h"
#include "strip_sums.h"
/* ---- Pooling gradients over cells of 4x4 pixels, set every two ----
 *
 * A cell has two bytes. They lie in the band's spare rows, `rows` below its top left pixel, and so move with it. To halve
 * those rows, a cell spends its first `lag` of them under its second column, that much higher up. It leaves a zero there. */

/* `at` is the top left pixel of a row of `count` cells, in a band whose columns are `height` bytes apart. */
static INLINED void pool_gradients(uint8_t *at, int count, int height, int rows, int lag, const uint8_t *logarithms,
                                   const uint8_t *sizes) ON_STACK
{
    const uint8_t *const end = at + (size_t)count * (size_t)(2 * height);
    OFF_STACK strip_sums first, second;
    sum_strip(&first, at, height, false, sizes);
    BARRIER(logarithms); /* or each look-up adds the table's offset from its neighbours */
    UNROLL(2)
    do {
        uint8_t *const cell = at + height + rows - lag, *const older = cell - lag;
        sum_strip(&second, at + 2 * height, height, true, sizes);
        cell[0] = (uint8_t)FROM_FLASH(logarithms[clamp_to_byte((first.across + second.joint + second.across) >> 1)]);
        cell[1] = (uint8_t)FROM_FLASH(logarithms[clamp_to_byte((first.down + second.down) >> 1)]);
        cell[-height] = older[0], cell[1 - height] = older[1];
        older[0] = 0;
        first.across = second.across, first.down = second.down;
        at += 2 * height;
        BARRIER(at);
    } while (at != end);
}
#endif /* CASCADEC_GRADIENTS_H */
