"""Log pixels and pooled gradients, which neighbouring windows share. docs/model-format.md states the arithmetic.

The feature (x1, y1, channel1, x2, y2, channel2) is the first byte minus the second. A byte is the log pixel at x, y,
or how much the log pixels vary, across or down, in the cell of 4×4 whose top left is at an even x, y, or a zero.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, Pixels
from ..errors import InputError
from ..jit import hot_kernel, inlined
from ..model import Feature, Size
from ..model.turn import Turn
from .channels import TEXTURE
from .log_pixels import take_logarithms
from .pixels import PixelReader

CELL = 4  # pixels along a side
STRIDE = 2  # from one cell to the next, and from one window to the next
MIN_SIDE = 8
PIXEL, ACROSS, DOWN, ZERO = range(4)  # the channels

Place = tuple[int, int, int]  # x, y and channel


@cache
def places(window: Size) -> tuple[Place, ...]:
    """Every byte of a window that a feature can name."""
    xs, ys = (range(0, side - CELL + 1, STRIDE) for side in window)
    cells = ((x, y, channel) for y in ys for x in xs for channel in (ACROSS, DOWN))
    return *((x, y, PIXEL) for y in range(window[1]) for x in range(window[0])), *cells, (0, 0, ZERO)


def check_window(window: Size) -> None:
    if any(side % STRIDE or side < MIN_SIDE for side in window):
        raise InputError(f"gradients need a window with even sides of at least {MIN_SIDE}")


def check(feature: Feature, window: Size) -> None:
    if not {feature[:3], feature[3:]} <= _known(window):
        raise InputError(f"{list(feature)} is not the x, y and channel of two of the window's bytes")


def turned(feature: Feature, window: Size, turn: Turn) -> Feature:
    def place(x: int, y: int, channel: int) -> Place:
        if channel in (ACROSS, DOWN):
            return *turn.rectangle(x, y, CELL, CELL, window)[:2], ACROSS + DOWN - channel if turn.swap else channel
        return (x, y, ZERO) if channel == ZERO else (*turn.pixel(x, y, window), PIXEL)

    return place(*feature[:3]) + place(*feature[3:])


def reader(image: Pixels, window: Size, features: Ints) -> PixelReader:
    """For the windows whose corner is at an even x and y."""
    height, width = image.shape
    return PixelReader(_planes(image), width, _offsets(features.reshape(-1, 3), width, height))


def describe_all(patches: Pixels) -> Pixels:
    """The bytes at the `places` of each of a stack of windows."""
    count, height, width = patches.shape
    planes = _planes(patches.reshape(-1, width)).reshape(2, count, height * width)
    offsets = _offsets(np.array(places((width, height)), np.int32), width, height)
    return np.asarray(np.take(np.hstack([*planes]), offsets, axis=1))


@cache
def _known(window: Size) -> frozenset[Place]:
    return frozenset(places(window))


def _offsets(named: Ints, width: int, height: int) -> NDArray[np.uint32]:
    """Where each place lies in the `_planes` of an image of that size."""
    offsets = np.empty(len(named), np.uint32)
    _find_offsets(named, width, height, offsets)
    return offsets


@hot_kernel
def _find_offsets(named: Ints, width: int, height: int, offsets: NDArray[np.uint32]) -> None:
    for n in range(len(named)):
        x, y, channel = named[n, 0], named[n, 1], named[n, 2]
        offsets[n] = x + (channel == DOWN) + width * (y + (channel == ZERO) + height * (channel != PIXEL))


def _planes(image: Pixels) -> Pixels:
    """The log pixels, and after them a plane in which each cell has its two bytes at its corner, above two zeros."""
    height, width = image.shape
    planes, count = np.zeros((2, image.size), np.uint8), max(height - CELL + 1, 0) * width
    take_logarithms(image.reshape(-1), planes[0])
    _pool(planes[0], width, np.empty(count, np.uint16), np.empty(count, np.uint16), planes[1])
    return planes.reshape(-1)


@hot_kernel
def _pool(logs: Pixels, width: int, across: NDArray[np.uint16], down: NDArray[np.uint16], cells: Pixels) -> None:
    """The image is one flat row here, so that the loop vectorises. Values that wrap round an edge go unused."""
    count = len(across)
    a, b, c, d = logs, logs[width:], logs[2 * width :], logs[3 * width :]
    for n in range(count - 1):
        across[n] = _gap(a[n], a[n + 1]) + _gap(b[n], b[n + 1]) + _gap(c[n], c[n + 1]) + _gap(d[n], d[n + 1])
    for n in range(count):
        down[n] = _gap(a[n], b[n]) + _gap(b[n], c[n]) + _gap(c[n], d[n])
    for top in range(0, count, STRIDE * width):
        p, q, out = across[top:], down[top:], cells[top:]
        for cell in range((width - CELL) // STRIDE + 1):
            x = STRIDE * cell
            out[x] = TEXTURE[np.uint16(min((p[x] + p[x + 1] + p[x + 2]) >> 1, 255))]
            out[x + 1] = TEXTURE[np.uint16(min((q[x] + q[x + 1] + q[x + 2] + q[x + 3]) >> 1, 255))]


@inlined
def _gap(a: int, b: int) -> np.uint8:
    return np.uint8(max(a, b) - min(a, b))
