#ifndef CASCADEC_TINT_H
#define CASCADEC_TINT_H
#include "describing.h"
static INLINED uint8_t tint_of(int chroma, const uint8_t *logarithms) ON_STACK
{
    if (chroma < 128) return (uint8_t)(128 - (READ_BYTE(logarithms[128 - chroma]) >> 1));
    return (uint8_t)(128 + (READ_BYTE(logarithms[chroma - 128]) >> 1));
}

/* Two bytes for each cell of a grid of chroma, and then that of grey. A cell's Cr lies `to_cr` after its Cb. */
static INLINED void describe_tint(const uint8_t *grid, int columns, int rows, int along, int down, int to_cr, uint8_t *out,
    const uint8_t *logarithms) ON_STACK
{
    for (int y = 0; y < rows; y++) {
        for (int x = 0, at = y * down; x < columns; x++, at += along) {
            *out++ = tint_of(grid[at], logarithms);
            *out++ = tint_of(grid[at + to_cr], logarithms);
        }
    }
    *out = 128;
}
#endif /* CASCADEC_TINT_H */
