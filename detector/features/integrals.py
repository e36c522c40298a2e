"""Integral images. They wrap around at 2**32, which leaves the sum of any rectangle in a window exact."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Pixels
from ..jit import hot_kernel, inlined, kernel

Sums = NDArray[np.uint32]


@hot_kernel
def integrate(image: Pixels, squared: bool, out: Sums) -> None:
    """out[y, x] becomes the sum of the pixels, or their squares, above and to the left of the corner x, y."""
    out[0] = 0
    for y in range(image.shape[0]):
        pixels, above, row = image[y], out[y, 1:], out[y + 1, 1:]
        out[y + 1, 0] = total = 0
        for x in range(len(pixels)):
            pixel: Any = np.int64(pixels[x])
            total += pixel * pixel if squared else pixel
            row[x] = above[x] + total


@kernel
def integrate_cones(image: Pixels, blunt: bool, out: Sums) -> None:
    """out[y, x] becomes the sum of a cone that widens upwards by a pixel on each side a row.

    A pointed cone ends in the pixel x - 1, y - 1. A blunt one ends in the pixels x - 1 and x of row y - 2.
    `out` has two rows and two columns more than the image.
    """
    height, width = image.shape
    rising, falling = np.zeros(width + height + 3, np.uint32), np.zeros(width + height + 3, np.uint32)
    out[: 1 + blunt] = 0
    for y in range(height):
        # The sums so far along the two diagonals through the pixel x - 1 of this row, by x.
        right, left, pixels = rising[y:], falling[height - y :], image[y]
        above, row = out[y + blunt], out[y + blunt + 1]
        for x in range(width):
            left[x + 1] += pixels[x]
        if not blunt:
            for x in range(width + 2):
                row[x] = above[x] + left[x] + right[x]
        for x in range(width):
            right[x + 1] += pixels[x]
        if blunt:
            for x in range(width + 2):
                row[x] = above[x] + left[x] + right[x + 1]


@inlined
def rectangle_sum(sums: Sums, at: Any, corners: Sums) -> Any:
    """The sum between four corners: top left, top right, bottom left and bottom right, counted from `at`."""
    return np.int64(
        np.uint32(sums[at + corners[0]] - sums[at + corners[1]] - sums[at + corners[2]] + sums[at + corners[3]])
    )
