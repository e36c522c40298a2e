"""Pixel pairs. The feature (x1, y1, x2, y2) is the first pixel minus the second."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, Pixels
from ..errors import InputError
from ..jit import hot_kernel, implements
from ..model import Feature, Size
from ..model.turn import Turn
from .kind import enter, value


class PixelReader(NamedTuple):
    pixels: Pixels
    stride: int
    offsets: NDArray[np.uint32]  # two a feature


def check_window(window: Size) -> None:
    """Any window will do."""


def check(feature: Feature, window: Size) -> None:
    if len(feature) != 4 or not all(0 <= at < side for at, side in zip(feature, window * 2, strict=True)):
        raise InputError(f"{list(feature)} is not x1, y1, x2, y2 within the window")


def turned(feature: Feature, window: Size, turn: Turn) -> Feature:
    x1, y1, x2, y2 = feature
    return turn.pixel(x1, y1, window) + turn.pixel(x2, y2, window)


def reader(image: Pixels, window: Size, features: Ints) -> PixelReader:
    offsets = np.empty(features.size // 2, np.uint32)
    _find_offsets(features.reshape(-1), image.shape[1], offsets)
    return PixelReader(image.reshape(-1), image.shape[1], offsets)


@hot_kernel
def _find_offsets(points: Ints, stride: int, offsets: NDArray[np.uint32]) -> None:
    for n in range(len(offsets)):
        offsets[n] = points[2 * n] + points[2 * n + 1] * stride


# Indices are unsigned throughout, as numba checks every signed one for a minus sign.
@implements(enter, PixelReader)
def _enter(reader: PixelReader, x: int, y: int) -> Any:
    return np.uint64(y * reader.stride + x)


@implements(value, PixelReader)
def _value(reader: PixelReader, place: Any, feature: Any) -> Any:
    first = np.uint64(feature + feature)
    plus, minus = reader.offsets[first], reader.offsets[first + np.uint64(1)]
    return np.int64(reader.pixels[place + plus]) - np.int64(reader.pixels[place + minus])
