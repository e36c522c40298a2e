"""Texture and shade. The feature (a, b, view) is byte a minus byte b of a description of the window.

The description holds, in reading order:

- six bytes for each cell of 4×4 pixels, set every two pixels from (1, 1) while a rim of one pixel remains. They are
  TEXTURE of the cell's sum of |dx|, |dy|, the two diagonal differences, |dxx| / 2 and |dyy| / 2;
- SHADE of each pixel of the halved window;
- a zero, against which a byte is tested by itself;
- for `color-channels`, TINT of Cb and of Cr in a grid of a quarter of the window's sides, and then that of grey.

The tables are logarithms, so a difference of two bytes is a ratio, and hardly changes with the light.
`view` says how the window is turned first: 1 swaps x and y, then 2 reverses x and 4 reverses y.
A patch in colour has the rows of its grid below those of its grey pixels.
"""

from functools import cache, lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, Pixels
from ..errors import InputError
from ..jit import hot_kernel, implements, inlined
from ..model import Feature, Size, chroma_grid
from ..model.turn import Turn
from ..pixel_formats import NEUTRAL
from .kind import enter, value
from .pixels import PixelReader

SIDE_MULTIPLE = 2
MIN_SIDE = 8
CHANNELS = 6
TEXTURE = np.rint(61 * np.log1p(np.arange(256) / 4)).astype(np.uint8)  # of a quarter of the sum, at most 255
SHADE = np.rint(90 * np.log1p(np.arange(256) / 16)).astype(np.uint8)
TINT = np.concatenate([NEUTRAL - SHADE[NEUTRAL:0:-1] // 2, NEUTRAL + SHADE[:NEUTRAL] // 2])
# Every channel is one pixel against the mean of two others, which may be the same one: their x and y in a 3×3.
_COMPARED = np.array(
    [
        (1, 1, 2, 1, 2, 1),
        (1, 1, 1, 2, 1, 2),
        (1, 1, 2, 2, 2, 2),
        (2, 1, 1, 2, 1, 2),
        (1, 1, 0, 1, 2, 1),
        (1, 1, 1, 0, 1, 2),
    ]
)


class ChannelReader(NamedTuple):
    pixels: Pixels
    stride: int
    window: Size
    views: NDArray[np.int64]  # those in use
    sources: NDArray[np.uint32]  # for each view, how far its pixels and then its chroma lie from the window's corner
    offsets: NDArray[np.uint32]  # two a feature
    descriptions: Pixels  # one a view, end to end
    patch: Pixels
    sums: NDArray[np.uint16]


def description_length(window: Size, color: bool = False) -> int:
    across, down = window[0] // 2, window[1] // 2
    return CHANNELS * (across - 2) * (down - 2) + across * down + 1 + color * (2 * prod(chroma_grid(window)) + 1)


@cache
def view_geometry(view: int, window: Size) -> tuple[int, ...]:
    """The view's width and height; then, in the window, its first pixel, a step along its rows and one down them."""
    turn = _turn(view)
    size = turn.size(window)
    back = Turn(True, turn.flip_y, turn.flip_x) if turn.swap else turn
    (x, y), along, down = (back.pixel(*point, size) for point in ((0, 0), (1, 0), (0, 1)))
    return *size, x, y, along[0] - x, along[1] - y, down[0] - x, down[1] - y


def check_window(window: Size) -> None:
    if any(side % SIDE_MULTIPLE or side < MIN_SIDE for side in window):
        raise InputError(f"channels need a window with even sides of at least {MIN_SIDE}")


def check(feature: Feature, window: Size, color: bool = False) -> None:
    length = description_length(window, color)
    if len(feature) != 3 or not all(0 <= n < most for n, most in zip(feature, (length, length, 8), strict=True)):
        raise InputError(f"{list(feature)} is not two numbers below {length} and a view below 8")


def turned(feature: Feature, window: Size, turn: Turn) -> Feature:
    """The same bytes, of the view that undoes the turn."""
    a, b, view = feature
    seen = _turn(view)
    swap = seen.swap != turn.swap
    undo_x, undo_y = (turn.flip_y, turn.flip_x) if swap else (turn.flip_x, turn.flip_y)
    return a, b, swap + 2 * (seen.flip_x != undo_x) + 4 * (seen.flip_y != undo_y)


def reader(image: Pixels, window: Size, features: Ints, color: bool = False) -> ChannelReader:
    used, length, area = np.flatnonzero(np.bincount(features[:, 2])), description_length(window, color), prod(window)
    offsets = features[:, :2] + length * np.searchsorted(used, features[:, 2:])
    return ChannelReader(
        image.reshape(-1),
        image.shape[1],
        window,
        used,
        _sources(tuple(used.tolist()), window, image.shape[1], color),
        offsets.astype(np.uint32).reshape(-1),
        np.empty(len(used) * length, np.uint8),
        np.empty(area, np.uint8),
        np.empty((2, area), np.uint16),
    )


def describe_all(patches: Pixels, color: bool = False) -> Pixels:
    """The description of each of a stack of windows."""
    count, rows, width = patches.shape
    height = 4 * rows // 5 if color else rows
    tops = np.arange(0, count * rows, rows, dtype=np.int32)
    stack = reader(np.ascontiguousarray(patches).reshape(-1, width), (width, height), np.zeros((1, 3), np.int32), color)
    return descriptions(stack, np.zeros_like(tops), tops)


def descriptions(reader: Any, xs: Ints, ys: Ints) -> Pixels:
    """The description of the window at each corner, for a reader whose features have one view."""
    rows = np.empty((len(xs), len(reader.descriptions)), np.uint8)
    _describe_windows(reader, xs, ys, rows)
    return rows


def of_rows(reader: Any, rows: Pixels) -> PixelReader:
    """A reader of the same features in finished descriptions. Each is a window one row high."""
    return PixelReader(rows.reshape(-1), rows.shape[1], reader.offsets)


def mirrored(reader: ChannelReader) -> ChannelReader:
    """The reader whose views are each reversed in x."""
    views, color = reader.views ^ 2, reader.sources.shape[1] > len(reader.patch)
    return reader._replace(views=views, sources=_sources(tuple(views.tolist()), reader.window, reader.stride, color))


@lru_cache(64)
def _sources(views: tuple[int, ...], window: Size, stride: int, color: bool) -> NDArray[np.uint32]:
    def of_view(view: int) -> NDArray[np.int64]:
        xs, ys = _view_pixels(view, window)
        if not color:
            return ys * stride + xs
        columns, rows = _view_pixels(view, chroma_grid(window))
        blues = (window[1] + rows) * stride + 2 * columns
        return np.append(ys * stride + xs, np.column_stack([blues, blues + 1]))

    return np.array([of_view(view) for view in views], np.uint32)


def _view_pixels(view: int, window: Size) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The x and the y in the window of each of the view's pixels."""
    width, height, x, y, along_x, along_y, down_x, down_y = view_geometry(view, window)
    rows, columns = np.divmod(np.arange(width * height), width)
    return x + columns * along_x + rows * down_x, y + columns * along_y + rows * down_y


def _turn(view: int) -> Turn:
    return Turn(bool(view & 1), bool(view & 2), bool(view & 4))


@inlined
def _describe(patch: Pixels, width: int, sums: NDArray[np.uint16], out: Pixels) -> None:
    """The patch is one flat row here, so that each loop vectorises. Values that wrap round an edge go unused."""
    across, down, count = width // 2, len(patch) // width // 2, len(patch) - 2 * width - 2
    sizes, pairs = sums[0], sums[1]
    for channel in range(CHANNELS):
        p = patch[_COMPARED[channel, 0] + _COMPARED[channel, 1] * width :]
        q = patch[_COMPARED[channel, 2] + _COMPARED[channel, 3] * width :]
        r = patch[_COMPARED[channel, 4] + _COMPARED[channel, 5] * width :]
        for n in range(count):
            mean = np.uint8((q[n] + r[n]) >> 1)
            sizes[n] = np.uint8(max(p[n], mean) - min(p[n], mean))
        for n in range(count // 2):
            pairs[n] = sizes[2 * n] + sizes[2 * n + 1]
        a, b, c, d = pairs, pairs[across:], pairs[2 * across :], pairs[3 * across :]
        for n in range(count // 2 - 3 * across - 1):
            cell = np.uint16(a[n] + b[n] + c[n] + d[n] + a[n + 1] + b[n + 1] + c[n + 1] + d[n + 1])
            sizes[n] = min(np.uint16(cell >> 2), np.uint16(255))
        for row in range(down - 2):
            cells, target = sizes[row * width :], out[CHANNELS * row * (across - 2) + channel :]
            for n in range(across - 2):
                target[CHANNELS * n] = TEXTURE[cells[n]]
    shades = out[CHANNELS * (across - 2) * (down - 2) :]
    for row in range(down):
        upper, lower, target = patch[2 * row * width :], patch[(2 * row + 1) * width :], shades[row * across :]
        for n in range(across):
            mean = (((upper[2 * n] + upper[2 * n + 1]) >> 1) + ((lower[2 * n] + lower[2 * n + 1]) >> 1)) >> 1
            target[n] = SHADE[np.uint8(mean)]
    shades[across * down] = 0


@inlined
def _describe_view(reader: ChannelReader, number: int, x: int, y: int, out: Pixels) -> None:
    corner, sources, patch = np.uint64(y * reader.stride + x), reader.sources[number], reader.patch
    for n in range(len(patch)):
        patch[n] = reader.pixels[corner + sources[n]]
    out[len(out) - 1] = NEUTRAL  # the tint of grey; without colour, the zero takes its place
    for n in range(len(patch), len(sources)):
        out[len(out) - 1 - len(sources) + n] = TINT[reader.pixels[corner + sources[n]]]
    _describe(patch, reader.window[reader.views[number] & 1], reader.sums, out)


@hot_kernel
def _describe_windows(reader: ChannelReader, xs: Ints, ys: Ints, rows: Pixels) -> None:
    for n in range(len(xs)):
        _describe_view(reader, 0, xs[n], ys[n], rows[n])


@implements(enter, ChannelReader)
def _enter(reader: ChannelReader, x: int, y: int) -> Any:
    length = len(reader.descriptions) // len(reader.views)
    for number in range(len(reader.views)):
        _describe_view(reader, number, x, y, reader.descriptions[number * length : (number + 1) * length])
    return 0


@implements(value, ChannelReader)
def _value(reader: ChannelReader, place: Any, feature: Any) -> Any:
    first = np.uint64(feature + feature)
    plus, minus = reader.offsets[first], reader.offsets[first + np.uint64(1)]
    return np.int64(reader.descriptions[plus]) - np.int64(reader.descriptions[minus])
