"""The ways in which cameras lay out pixels, and the grey and the chroma that a detector takes from each."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Pixels

CHROMA_STEP = 4  # pixels from one sample of chroma to the next, each way
NEUTRAL = 128  # the chroma of grey

Numbers = NDArray[Any]  # of 16 bits, which no sum here passes
Channels = tuple[Numbers, ...]


class Planes(NamedTuple):
    """A picture as a detector sees it."""

    grey: Pixels
    chroma: Pixels | None = None  # (rows, columns, Cb and Cr), of every fourth pixel of every fourth row


class PixelFormat(NamedTuple):
    bytes: int  # to a pixel
    description: str
    pack: Callable[..., Channels]  # from red, green and blue to each of a pixel's bytes
    grey: Callable[..., Numbers]  # from each of those
    chroma: Callable[..., Channels] | None = None  # from those of an even pixel, and then those of the next


def luma(red: Numbers, green: Numbers, blue: Numbers) -> Numbers:
    return np.asarray((77 * red + 150 * green + 29 * blue + 128) >> 8)


def chroma(red: Numbers, green: Numbers, blue: Numbers) -> Channels:
    """Cb and Cr, as in JPEG."""
    return (32895 + 128 * blue - 43 * red - 85 * green) >> 8, (32895 + 128 * red - 107 * green - 21 * blue) >> 8


def _grey_565(high: Numbers, low: Numbers) -> Numbers:
    return np.asarray((633 * (high >> 3) + 607 * ((high & 7) << 3 | low >> 5) + 239 * (low & 31) + 128) >> 8)


def _chroma_565(high: Numbers, low: Numbers) -> Channels:
    return chroma(high & 0xF8, (high & 7) << 5 | low >> 5 << 2, (low & 31) << 3)


def _pack_565(red: Numbers, green: Numbers, blue: Numbers) -> Channels:
    return red & 0xF8 | green >> 5, (green & 0x1C) << 3 | blue >> 3


def _pack_yuv(*colors: Numbers) -> Channels:
    """Each pair of pixels has the chroma of its first."""
    pairs = np.stack(chroma(*(each[:, ::2] for each in colors)), axis=2)
    return luma(*colors), pairs.reshape(len(pairs), -1)[:, : colors[0].shape[1]]


def _reversed(layout: PixelFormat, description: str) -> PixelFormat:
    """The same with each pixel's bytes in the opposite order."""
    size, _, pack, grey, from_pair = layout
    assert from_pair
    return PixelFormat(
        size,
        description,
        lambda *colors: pack(*colors)[::-1],
        lambda *pixel: grey(*pixel[::-1]),
        lambda *pair: from_pair(*pair[:size][::-1], *pair[size:][::-1]),
    )


_YUYV = PixelFormat(2, "YUV 4:2:2, Y first", _pack_yuv, lambda y, _: y, lambda *pair: pair[1::2])
_RGB565 = PixelFormat(2, "RGB565, high byte first", _pack_565, _grey_565, lambda *pair: _chroma_565(*pair[:2]))
_RGB888 = PixelFormat(3, "red, green and blue bytes", lambda *colors: colors, luma, lambda *pair: chroma(*pair[:3]))
PIXEL_FORMATS = {
    "gray": PixelFormat(1, "8-bit grey", lambda *colors: (luma(*colors),), lambda grey: grey),
    "yuyv": _YUYV,
    "uyvy": _reversed(_YUYV, "YUV 4:2:2, Y second"),
    "rgb565le": _reversed(_RGB565, "RGB565, low byte first"),
    "rgb565be": _RGB565,
    "rgb888": _RGB888,
    "bgr888": _reversed(_RGB888, "blue, green and red bytes"),
}


def to_grey(frame: Pixels, pixel_format: str) -> Pixels:
    """What the C sees in a camera's frame, which is shaped (height, width × bytes to a pixel)."""
    return to_planes(frame, pixel_format).grey


def to_planes(frame: Pixels, pixel_format: str) -> Planes:
    """The same with the chroma. A last pixel with no partner gives none, as it would lack Cr in YUV."""
    layout = PIXEL_FORMATS[pixel_format]
    parts = _channels(frame.reshape(len(frame), -1, layout.bytes))
    grey = layout.grey(*parts).astype(np.uint8)
    if not layout.chroma:
        return Planes(grey)
    evens, odds = parts[:, ::CHROMA_STEP, :-1:CHROMA_STEP], parts[:, ::CHROMA_STEP, 1::CHROMA_STEP]
    return Planes(grey, np.stack(layout.chroma(*evens, *odds), axis=2).astype(np.uint8))


def to_frame(picture: Pixels, pixel_format: str) -> Pixels:
    """A grey (height, width) or colour (height, width, 3) picture as a camera would give it."""
    colors = _channels(np.dstack([picture] * 3) if picture.ndim == 2 else picture)
    return np.stack(PIXEL_FORMATS[pixel_format].pack(*colors), axis=2).astype(np.uint8).reshape(len(picture), -1)


def has_color(picture: Pixels) -> bool:
    """Whether an RGB picture strays from grey by more than rounding explains."""
    return bool(np.ptp(_channels(picture[::CHROMA_STEP, ::CHROMA_STEP]), axis=0).max() > 4)


def _channels(pixels: Pixels) -> Numbers:
    return np.ascontiguousarray(np.moveaxis(pixels, 2, 0), np.uint16)
