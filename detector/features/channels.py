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

from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, Pixels
from ..errors import InputError
from ..jit import implements, inlined, kernel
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


class ChannelReader(NamedTuple):
    image: Pixels
    views: NDArray[np.int64]  # for each view in use: its width and height, its first pixel's x and y, and their steps
    grids: NDArray[np.int64]  # the same for the grid of chroma below the window; no rows without colour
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
    grids = [view_geometry(int(view), chroma_grid(window)) for view in used if color]
    offsets = features[:, :2] + length * np.searchsorted(used, features[:, 2:])
    return ChannelReader(
        image,
        np.array([view_geometry(int(view), window) for view in used], np.int64),
        np.array(grids, np.int64).reshape(-1, 8),
        offsets.astype(np.uint32).reshape(-1),
        np.empty(len(used) * length, np.uint8),
        np.empty(area, np.uint8),
        np.empty((2, area), np.uint16),
    )


def describe_all(patches: Pixels, color: bool = False) -> Pixels:
    """The description of each of a stack of windows."""
    count, rows, width = patches.shape
    height = 4 * rows // 5 if color else rows
    descriptions = np.full((count, description_length((width, height), color)), NEUTRAL, np.uint8)
    _describe_all(np.ascontiguousarray(patches[:, :height]).reshape(count, height * width), width, descriptions)
    if color:
        grids = patches[:, height:, : 2 * chroma_grid((width, height))[0]]
        descriptions[:, description_length((width, height)) : -1] = TINT[grids].reshape(count, prod(grids.shape[1:]))
    return descriptions


@kernel
def descriptions(reader: Any, xs: Ints, ys: Ints) -> Pixels:
    """The description of the window at each corner, for a reader whose features have one view."""
    rows = np.empty((len(xs), len(reader.descriptions)), np.uint8)
    for n in range(len(xs)):
        enter(reader, xs[n], ys[n])
        row = rows[n]
        for at in range(len(row)):
            row[at] = reader.descriptions[at]
    return rows


def of_rows(reader: Any, rows: Pixels) -> PixelReader:
    """A reader of the same features in finished descriptions. Each is a window one row high."""
    return PixelReader(rows.reshape(-1), rows.shape[1], reader.offsets)


def mirrored(reader: ChannelReader) -> ChannelReader:
    """The reader whose views are each reversed in x."""
    views, grids = reader.views.copy(), reader.grids.copy()
    for each in (views, grids):
        each[:, 2:4] += (each[:, :1] - 1) * each[:, 4:6]
        each[:, 4:6] *= -1
    return reader._replace(views=views, grids=grids)


def _turn(view: int) -> Turn:
    return Turn(bool(view & 1), bool(view & 2), bool(view & 4))


@inlined
def _describe(patch: Pixels, width: int, sums: NDArray[np.uint16], out: Pixels) -> None:
    """The patch is one flat row here, so that each loop vectorises. Values that wrap round an edge go unused."""
    across, down, count = width // 2, len(patch) // width // 2, len(patch) - 2 * width - 2
    sizes, pairs, here = sums[0], sums[1], width + 1
    for channel in range(CHANNELS):
        # Every channel is one pixel against the mean of two others, which may be the same one.
        own, first, second = (
            (0, 1, 1), (0, width, width), (0, width + 1, width + 1), (1, width, width), (0, -1, 1), (0, -width, width)
        )[channel]  # fmt: skip
        p, q, r = patch[here + own :], patch[here + first :], patch[here + second :]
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
def _describe_color(grid: Pixels, view: NDArray[np.int64], out: Pixels) -> None:
    """Fill in the end of `out`."""
    columns, rows, first_x, first_y, along_x, along_y, down_x, down_y = view
    at = len(out) - 1 - 2 * columns * rows
    for row in range(rows):
        for n in range(columns):
            x, y = first_x + row * down_x + n * along_x, first_y + row * down_y + n * along_y
            out[at], out[at + 1] = TINT[grid[y, 2 * x]], TINT[grid[y, 2 * x + 1]]
            at += 2
    out[at] = NEUTRAL


@kernel
def _describe_all(patches: Pixels, width: int, descriptions: Pixels) -> None:
    sums = np.empty((2, patches.shape[1]), np.uint16)
    for n in range(len(patches)):
        _describe(patches[n], width, sums, descriptions[n])


@implements(enter, ChannelReader)
def _enter(reader: ChannelReader, x: int, y: int) -> Any:
    length = len(reader.descriptions) // len(reader.views)
    for number in range(len(reader.views)):
        width, height, first_x, first_y, along_x, along_y, down_x, down_y = reader.views[number]
        for row in range(height):
            left, top = x + first_x + row * down_x, y + first_y + row * down_y
            target = reader.patch[row * width :]
            for n in range(width):
                target[n] = reader.image[np.uint64(top + n * along_y), np.uint64(left + n * along_x)]
        _describe(reader.patch, width, reader.sums, reader.descriptions[number * length :])
        if len(reader.grids):
            below = y + (width if along_y else height)
            _describe_color(
                reader.image[below:, x:], reader.grids[number], reader.descriptions[: (number + 1) * length]
            )
    return 0


@implements(value, ChannelReader)
def _value(reader: ChannelReader, place: Any, feature: Any) -> Any:
    first = np.uint64(feature + feature)
    plus, minus = reader.offsets[first], reader.offsets[first + np.uint64(1)]
    return np.int64(reader.descriptions[plus]) - np.int64(reader.descriptions[minus])
