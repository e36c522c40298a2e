"""Halving and resampling, in integers. docs/model-format.md states the rounding."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, Pixels
from ..jit import hot_kernel, inlined
from ..model import Pass, Size, chroma_grid

# Resampling counts in 256ths of a source pixel, from the picture's edge. Half a pixel less finds the
# pixel whose centre is before the sample, and an eighth more rounds to the nearest quarter.
_TO_QUARTERS = 32 - 128

Grids = NDArray[np.int64]  # one a row: the x of its first sample, its pitch across, then the same for y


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
        grids, (per_x, per_y) = np.empty((len(boxes), 4), np.int64), (reciprocal(side - 2 * margin) for side in window)
        _place_grids(boxes, octave, per_x, per_y, *window, grids)
        return resample(self.octave(octave), grids, window)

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


def reciprocal(side: int) -> int:
    """2**14 / side, rounded: it spares the chip a division."""
    return (2**14 + side // 2) // side


def halve(image: Pixels) -> Pixels:
    half = np.empty((image.shape[0] // 2, image.shape[1] // 2), np.uint8)
    _halve(image, half)
    return half


@hot_kernel
def _halve(image: Pixels, half: Pixels) -> None:
    for y in range(half.shape[0]):
        upper, lower, row = image[2 * y], image[2 * y + 1], half[y]
        for x in range(len(row)):
            row[x] = (((upper[2 * x] + upper[2 * x + 1]) >> 1) + ((lower[2 * x] + lower[2 * x + 1]) >> 1)) >> 1


@inlined
def _taps(position: int, count: int) -> tuple[int, int, int]:
    """The two pixels around a position, kept within the picture, and the second one's weight in quarters."""
    quarters = min(max((position + _TO_QUARTERS) >> 6, 0), 4 * (count - 1))
    return quarters >> 2, (quarters + 3) >> 2, quarters & 3


def resample(source: Pixels, grids: Grids, size: Size) -> Pixels:
    """An image of that size for each grid of samples, which are blended between rows first, then along them."""
    images, blended = np.empty((len(grids), size[1], size[0]), np.uint8), np.empty(source.shape[1] + 1, np.uint8)
    _resample(source, grids, blended, np.empty(size[0], np.uint16), np.empty(size[0], np.uint8), images)
    return images


@hot_kernel
def _resample(
    source: Pixels, grids: Grids, blended: Pixels, lefts: NDArray[np.uint16], weights: Pixels, images: Pixels
) -> None:
    """The scratch is a blended row, and each column's left pixel and weight."""
    (height, width), columns, following = source.shape, len(lefts), blended[1:]
    for number in range(len(grids)):
        x, x_pitch, y, y_pitch = grids[number, 0], grids[number, 1], grids[number, 2], grids[number, 3]
        for column in range(columns):
            lefts[column], _, weights[column] = _taps(x + column * x_pitch, width)
        first, last = np.int64(lefts[0]), lefts[columns - 1] + 1 + (weights[columns - 1] > 0)
        span = blended[first:last]
        # Where the columns are the source's own, only those beyond its edges need to be looked up.
        start, stop = 0, 0
        if x_pitch == 256 and not (x + _TO_QUARTERS) & 192:
            start = min(max(-((x + _TO_QUARTERS) >> 8), 0), columns)
            stop = min(start + len(span), columns)
        for row in range(images.shape[1]):
            above, below, weight = _taps(y + row * y_pitch, height)
            upper, lower, target = source[above, first:], source[below, first:], images[number, row]
            for n in range(len(span)):
                span[n] = _blend(upper[n], lower[n], weight)
            copied = target[start:]
            for n in range(stop - start):
                copied[n] = span[n]
            for begin, end in ((0, start), (stop, columns)):
                for column in range(np.uint64(begin), np.uint64(end)):
                    target[column] = _blend(blended[lefts[column]], following[lefts[column]], weights[column])


@inlined
def _blend(first: int, second: int, quarters: int) -> np.uint16:
    return np.uint16(np.uint16(4 * first + (np.int16(second) - np.int16(first)) * np.int16(quarters)) >> 2)


@hot_kernel
def _place_grids(boxes: Ints, octave: int, per_x: int, per_y: int, width: int, height: int, grids: Grids) -> None:
    for n in range(len(boxes)):
        x_pitch, y_pitch = ((boxes[n, 2] >> octave) * per_x) >> 12, ((boxes[n, 3] >> octave) * per_y) >> 12
        x = ((boxes[n, 0] * 4) >> octave) - (((width - 1) * x_pitch) >> 1)
        y = ((boxes[n, 1] * 4) >> octave) - (((height - 1) * y_pitch) >> 1)
        grids[n, 0], grids[n, 1], grids[n, 2], grids[n, 3] = x, x_pitch, y, y_pitch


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
