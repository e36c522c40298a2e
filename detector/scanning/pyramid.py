"""Halving and resampling, in integers. docs/model-format.md states the rounding."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, Pixels
from ..jit import hot_kernel, inlined, kernel
from ..model import Pass, Size, chroma_grid

# Resampling counts in 256ths of a source pixel, from the picture's edge. Half a pixel less finds the
# pixel whose centre is before the sample, and an eighth more rounds to the nearest quarter.
_TO_QUARTERS = 32 - 128

Scratch = tuple[Pixels, NDArray[np.uint16], Pixels]  # a blended row, and each column's left pixel and weight


class Pyramid:
    """A picture's planes, and the halvings of its grey as they are needed."""

    def __init__(self, picture: Pixels, chroma: Pixels | None = None) -> None:
        self.size, self._chroma = (picture.shape[1], picture.shape[0]), chroma
        self._octaves = [np.require(picture, requirements=["C", "W"])]

    def octave(self, number: int) -> Pixels:
        while len(self._octaves) <= number:
            self._octaves.append(self._next_octave())
        return self._octaves[number]

    def _next_octave(self) -> Pixels:
        return halve(self._octaves[-1])

    def grey_patches(self, octave: int, boxes: Ints, window: Size, margin: int) -> Pixels:
        """Each box (centre x, centre y, width, height, in 64ths of a pixel), resampled to a window less its margin."""
        patches = np.empty((len(boxes), *window[::-1]), np.uint8)
        source, (per_x, per_y) = self.octave(octave), (reciprocal(side - 2 * margin) for side in window)
        _resample_boxes(source, octave, boxes, per_x, per_y, scratch_for(source, window[0]), patches)
        return patches

    def patches(self, octave: int, boxes: Ints, later: Pass) -> Pixels:
        """The same as a pass sees them, with any chroma below."""
        patches = self.grey_patches(octave, boxes, later.window, later.margin)
        if not later.color:
            return patches
        assert self._chroma is not None
        columns, rows = chroma_grid(later.window)
        grids = np.zeros((len(boxes), rows, later.window[0]), np.uint8)
        _sample_chroma(np.ascontiguousarray(self._chroma), boxes, *chroma_pitch(later), columns, grids)
        return np.concatenate([patches, grids], axis=1)


def chroma_pitch(later: Pass) -> Size:
    """From one of a pass's samples of chroma to the next, in 1024ths of the box."""
    sides = zip(later.window, later.box, chroma_grid(later.window), strict=True)
    across, down = (1024 * window // (box * count) for window, box, count in sides)
    return across, down


def scratch_for(source: Pixels, columns: int) -> Scratch:
    """What `resample` needs to make rows of that many columns."""
    return np.empty(source.shape[1] + 1, np.uint8), np.empty(columns, np.uint16), np.empty(columns, np.uint8)


def reciprocal(side: int) -> int:
    """2**14 / side, rounded: it spares the chip a division."""
    return (2**14 + side // 2) // side


@kernel
def halve(image: Pixels) -> Pixels:
    half = np.empty((image.shape[0] // 2, image.shape[1] // 2), np.uint8)
    for y in range(half.shape[0]):
        upper, lower, row = image[2 * y], image[2 * y + 1], half[y]
        for x in range(len(row)):
            row[x] = (((upper[2 * x] + upper[2 * x + 1]) >> 1) + ((lower[2 * x] + lower[2 * x + 1]) >> 1)) >> 1
    return half


@inlined
def _taps(position: int, count: int) -> tuple[int, int, int]:
    """The two pixels around a position, kept within the picture, and the second one's weight in quarters."""
    quarters = min(max((position + _TO_QUARTERS) >> 6, 0), 4 * (count - 1))
    return quarters >> 2, (quarters + 3) >> 2, quarters & 3


@hot_kernel
def resample(source: Pixels, x: int, x_pitch: int, y: int, y_pitch: int, scratch: Scratch, out: Pixels) -> None:
    """Fill `out` with samples from x, y on: blended between rows first, then along them."""
    height, width = source.shape
    blended, lefts, weights = scratch
    for column in range(len(lefts)):
        lefts[column], _, weights[column] = _taps(x + column * x_pitch, width)
    first, last = _taps(x, width)[0], _taps(x + (len(lefts) - 1) * x_pitch, width)[1] + 1
    span, following = blended[first:last], blended[1:]
    # Where the columns are the source's own, only those beyond its edges need to be looked up.
    start, stop = 0, 0
    if x_pitch == 256 and not (x + _TO_QUARTERS) & 192:
        start = min(max(-((x + _TO_QUARTERS) >> 8), 0), len(lefts))
        stop = min(start + len(span), len(lefts))
    for row in range(out.shape[0]):
        above, below, weight = _taps(y + row * y_pitch, height)
        upper, lower, target = source[above, first:last], source[below, first:last], out[row]
        for n in range(len(span)):
            span[n] = _blend(upper[n], lower[n], weight)
        copied = target[start:stop]
        for n in range(len(copied)):
            copied[n] = span[n]
        for begin, end in ((0, start), (stop, len(target))):
            for column in range(np.uint64(begin), np.uint64(end)):
                target[column] = _blend(blended[lefts[column]], following[lefts[column]], weights[column])


@inlined
def _blend(first: int, second: int, quarters: int) -> np.uint16:
    return np.uint16(np.uint16(4 * first + (np.int16(second) - np.int16(first)) * np.int16(quarters)) >> 2)


@hot_kernel
def _resample_boxes(
    source: Pixels, octave: int, boxes: Ints, per_x: int, per_y: int, scratch: Scratch, patches: Pixels
) -> None:
    _, height, width = patches.shape
    for n in range(len(boxes)):
        x_pitch, y_pitch = ((boxes[n, 2] >> octave) * per_x) >> 12, ((boxes[n, 3] >> octave) * per_y) >> 12
        x = ((boxes[n, 0] * 4) >> octave) - (((width - 1) * x_pitch) >> 1)
        y = ((boxes[n, 1] * 4) >> octave) - (((height - 1) * y_pitch) >> 1)
        resample(source, x, x_pitch, y, y_pitch, scratch, patches[n])


@hot_kernel
def _sample_chroma(chroma: Pixels, boxes: Ints, per_x: int, per_y: int, columns: int, grids: Pixels) -> None:
    """Take the nearest samples. A box's 64ths of a pixel are 256ths of the way from one to the next."""
    rows = grids.shape[1]
    for n in range(len(boxes)):
        x_pitch, y_pitch = ((boxes[n, 2] >> 2) * per_x) >> 8, ((boxes[n, 3] >> 2) * per_y) >> 8
        x, y = boxes[n, 0] - (((columns - 1) * x_pitch) >> 1), boxes[n, 1] - (((rows - 1) * y_pitch) >> 1)
        for row in range(rows):
            line = chroma[_taps(y + row * y_pitch, len(chroma))[1]]
            for column in range(columns):
                pair = line[_taps(x + column * x_pitch, len(line))[1]]
                grids[n, row, 2 * column], grids[n, row, 2 * column + 1] = pair[0], pair[1]
