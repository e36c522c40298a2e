"""Haar features: a weighted sum of rectangles, times a gain that undoes the window's contrast.

The feature is (shape, x, y, width, height, weight, x, y, …), with one to four rectangles of that shape. A tilted
one hangs from its top corner x, y: its width runs down to the right and its height down to the left, and it holds
2 * width * height pixels. Its top is the pixel x - 1, y if it is pointed, and that and the next if it is blunt.
Pointed ones are OpenCV's, and a quarter turn makes them blunt.
"""

from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints, Pixels
from ..errors import InputError
from ..jit import hot_kernel, implements, inlined, kernel
from ..model import Feature, Size
from ..model.turn import Turn
from .integrals import Sums, integrate, integrate_cones, rectangle_sum
from .kind import enter, value
from .roots import inverse_root

UPRIGHT, POINTED, BLUNT = range(3)
MAX_RECTANGLES = 4


class Contrast(NamedTuple):
    """How a window's gain follows from its pixels inside a rim of one."""

    pixels: int
    excess: int  # the spread is (pixels * sum of squares - sum**2) >> excess, which fits in 32 bits
    flat: int  # up to this spread the gain is 0…
    bits: int  # …and above it, 2**bits / sqrt(spread)


class HaarReader(NamedTuple):
    sums: Sums  # an integral image for each shape up to the last one in use, end to end
    squares: Sums
    stride: int
    inside: Sums  # the corners of the window less its rim
    contrast: Contrast
    terms: Sums  # see `rectangle_terms`


@dataclass(frozen=True)
class Haar:
    """The kind of feature, for which windows with a standard deviation of `flat` or less are blank."""

    flat: int

    def contrast(self, window: Size) -> Contrast:
        pixels = (window[0] - 2) * (window[1] - 2)
        excess = max(((255 * pixels) ** 2 // 4).bit_length() - 32, 0)
        flat = (self.flat * pixels) ** 2 >> excess
        # `check` keeps a weighted sum within 255 times the window's area, and its product must fit in 32 bits.
        largest_gain = min((2**31 - 1) // (255 * window[0] * window[1]), 2**15) - 2
        return Contrast(pixels, excess, flat, ((largest_gain**2 * flat).bit_length() - 1) // 2)

    def unit(self, window: Size) -> float:
        """The value of a feature whose weighted sum is one standard deviation."""
        pixels, excess, _, bits = self.contrast(window)
        return sqrt(2 ** (2 * bits + excess)) / pixels

    def check_window(self, window: Size) -> None:
        """Any window will do."""

    def check(self, feature: Feature, window: Size) -> None:
        if len(feature) not in range(6, 5 * MAX_RECTANGLES + 2, 5) or feature[0] not in (UPRIGHT, POINTED, BLUNT):
            raise InputError(f"{list(feature)} is not a shape and 1 to {MAX_RECTANGLES} weighted rectangles")
        masses = [0, 0]
        for x, y, width, height, weight in rectangles(feature):
            left, top, across, down = _bounds(feature[0], x, y, width, height)
            if min(left, top, width - 1, height - 1, window[0] - left - across, window[1] - top - down) < 0:
                raise InputError(f"the rectangle {[x, y, width, height]} is empty or leaves the window")
            if not weight:
                raise InputError(f"the rectangle {[x, y, width, height]} has no weight")
            masses[weight < 0] += abs(weight) * width * height * (2 if feature[0] else 1)
        if max(masses) > window[0] * window[1]:
            raise InputError(f"in {list(feature)}, the areas times the weights of one sign exceed the window's area")

    def turned(self, feature: Feature, window: Size, turn: Turn) -> Feature:
        shape = POINTED + BLUNT - feature[0] if feature[0] and turn.swap else feature[0]
        numbers = [shape]
        for x, y, width, height, weight in rectangles(feature):
            left, top, across, down = turn.rectangle(*_bounds(feature[0], x, y, width, height), window)
            if shape != UPRIGHT:
                across, down = (height, width) if turn.flip_x != turn.flip_y else (width, height)
                left += down
            numbers += left, top, across, down, weight
        return tuple(numbers)

    def reader(self, image: Pixels, window: Size, features: Ints) -> HaarReader:
        sums = np.empty((features[:, 0].max() + 1, image.shape[0] + 2, image.shape[1] + 2), np.uint32)
        squares = np.empty_like(sums[0])
        integrate(image, False, sums[0])
        integrate(image, True, squares)
        for shape in range(1, len(sums)):
            integrate_cones(image, shape == BLUNT, sums[shape])
        stride = squares.shape[1]
        inside = np.array([y * stride + x for y in (1, window[1] - 1) for x in (1, window[0] - 1)], np.uint32)
        terms = rectangle_terms(features, stride, squares.size)
        return HaarReader(sums.reshape(-1), squares.reshape(-1), stride, inside, self.contrast(window), terms)


HAAR = Haar(flat=4)
OPENCV_HAAR = Haar(flat=10)


def rectangles(feature: Feature) -> list[Feature]:
    """A feature's x, y, width, height and weight, for each rectangle."""
    return [feature[start : start + 5] for start in range(1, len(feature), 5)]


def corners(shape: int, x: int, y: int, width: int, height: int) -> tuple[Size, Size, Size, Size]:
    """Where a rectangle's sum is read in its shape's integral image, with the signs +, -, - and +."""
    if shape == UPRIGHT:
        return (x, y), (x + width, y), (x, y + height), (x + width, y + height)
    return (x, y), (x + width, y + width), (x - height, y + height), (x + width - height, y + width + height)


_inlined_corners: Any = inlined(corners)


def _bounds(shape: int, x: int, y: int, width: int, height: int) -> tuple[int, int, int, int]:
    if shape == UPRIGHT:
        return x, y, width, height
    return x - height, y, width + height - (shape == POINTED), width + height - (shape == BLUNT)


@kernel
def rectangle_terms(features: Ints, stride: int, plane: int) -> Sums:
    """For each feature and rectangle, four offsets into the integral images and the weight; zeros after the last."""
    terms = np.zeros((len(features), features.shape[1] // 5, 5), np.uint32)
    for n in range(len(terms)):
        shape = np.int64(features[n, 0])
        for part in range(terms.shape[1]):
            x, y, width, height, weight = features[n, 5 * part + 1 : 5 * part + 6]
            points = _inlined_corners(shape, np.int64(x), np.int64(y), np.int64(width), np.int64(height))
            for corner in range(4):
                terms[n, part, corner] = shape * plane + points[corner][1] * stride + points[corner][0]
            terms[n, part, 4] = weight
    return terms


@inlined
def _gain(reader: HaarReader, at: Any) -> Any:
    pixels, excess, flat, bits = reader.contrast
    total = rectangle_sum(reader.sums, at, reader.inside)
    spread = (pixels * rectangle_sum(reader.squares, at, reader.inside) - total * total) >> excess
    if spread <= flat:
        return 0
    root, scale = inverse_root(spread)
    return ((root >> (30 - bits - scale)) + 1) >> 1


@implements(enter, HaarReader)
def _enter(reader: HaarReader, x: int, y: int) -> Any:
    at = np.uint64(y * reader.stride + x)
    return at, _gain(reader, at)


@implements(value, HaarReader)
def _value(reader: HaarReader, place: Any, feature: Any) -> Any:
    at, gain = place
    total = 0
    for part in range(reader.terms.shape[1]):
        term = reader.terms[feature, part]
        total += np.int32(term[4]) * rectangle_sum(reader.sums, at, term)
    return total * gain


class Samples(NamedTuple):
    """Many windows, laid out to give one feature's values in all of them at once."""

    sums: Sums  # shaped (entries, windows)
    gains: Ints


def samples(patches: Pixels, last_shape: int = UPRIGHT) -> Samples:
    """Prepare windows, shaped (count, height, width), for `sample_values` of HAAR features up to that shape."""
    count, height, width = patches.shape
    stack = np.ascontiguousarray(patches).reshape(-1, width)
    reader = HAAR.reader(stack, (width, height), np.array([[last_shape, 0, 0, 0, 0, 0]], np.int32))
    planes = reader.sums.reshape(last_shape + 1, -1, width + 2)
    rows = np.arange(height + 2)[:, None] + height * np.arange(count)
    sums = np.ascontiguousarray(planes[:, rows].transpose(0, 1, 3, 2))
    gains = np.empty(count, np.int32)
    _find_gains(reader, height, gains)
    return Samples(sums.reshape((last_shape + 1) * (height + 2) * (width + 2), count), gains)


def sample_terms(features: Ints, window: Size) -> Sums:
    """Features, one a row and padded with zeros, as `sample_values` takes them."""
    terms: Sums = rectangle_terms(features, window[0] + 2, (window[0] + 2) * (window[1] + 2))
    return terms


@hot_kernel
def _find_gains(reader: HaarReader, height: int, gains: Ints) -> None:
    for n in range(len(gains)):
        gains[n] = _gain(reader, np.uint64(n * height * reader.stride))


@hot_kernel
def sample_values(windows: Samples, terms: Sums, out: Ints) -> None:
    """Fill `out` with the value in each window of the feature whose row of `sample_terms` is given."""
    sums, gains = windows
    for n in range(len(out)):
        out[n] = 0
    for part in range(len(terms)):
        a, b, c, d = sums[terms[part, 0]], sums[terms[part, 1]], sums[terms[part, 2]], sums[terms[part, 3]]
        weight = np.int32(terms[part, 4])
        if weight:
            for n in range(len(out)):
                out[n] += weight * np.int32(a[n] - b[n] - c[n] + d[n]) * gains[n]
