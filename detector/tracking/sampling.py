"""Octaves that a chip can read any small part of straight from the frame."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Pixels
from ..jit import hot_kernel
from ..scanning.pyramid import Pyramid


class SparsePyramid(Pyramid):
    """From octave 2 on, a pixel is the mean of four of the rows that it covers."""

    def _next_octave(self) -> Pixels:
        frame, number = self._octaves[0], len(self._octaves)
        if number < 2:
            return super()._next_octave()
        reduced = np.empty((frame.shape[0] >> number, frame.shape[1] >> number), np.uint8)
        _reduce(frame, number, np.empty(frame.shape[1], np.uint16), reduced)
        return reduced


@hot_kernel
def _reduce(frame: Pixels, octave: int, sums: NDArray[np.uint16], reduced: Pixels) -> None:
    for y in range(reduced.shape[0]):
        for x in range(len(sums)):
            sums[x] = 0
        for part in range(4):
            row = frame[(8 * y + 2 * part + 1) << octave >> 3]
            for x in range(len(sums)):
                sums[x] += row[x]
        for x in range(reduced.shape[1]):
            total = 0
            for column in sums[x << octave : (x + 1) << octave]:
                total += column
            reduced[y, x] = total >> (octave + 2)
