"""Pixel pairs in logarithms, so that a difference is a ratio, and hardly changes with the light."""

import numpy as np

from ..arrays import Ints, Pixels
from ..jit import hot_kernel
from ..model import Size
from . import pixels
from .pixels import check, check_window, turned

__all__ = ["check", "check_window", "reader", "turned"]

# The offset of 6 keeps a dark sensor's noise from counting as contrast.
LOG_PIXEL = np.rint(67.6 * np.log1p(np.arange(256) / 6)).astype(np.uint8)


def reader(image: Pixels, window: Size, features: Ints) -> pixels.PixelReader:
    return pixels.reader(logarithms(image), window, features)


def logarithms(image: Pixels) -> Pixels:
    logs = np.empty(image.shape, np.uint8)
    take_logarithms(image.reshape(-1), logs.reshape(-1))
    return logs


@hot_kernel
def take_logarithms(grey: Pixels, logs: Pixels) -> None:
    for n in range(len(grey)):
        logs[n] = LOG_PIXEL[grey[n]]
