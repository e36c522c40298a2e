"""Pictures as a camera of any pixel format might give them."""

from functools import cache

import numpy as np

from ...detector.arrays import Pixels
from ...detector.pixel_formats import PIXEL_FORMATS, to_frame, to_grey

_SHADES = 32


def camera_frame(picture: Pixels, pixel_format: str) -> Pixels:
    """Rows of bytes. A grey picture gets many colours, in which the C must see exactly its greys."""
    if picture.ndim == 3:
        return to_frame(picture, pixel_format)
    if PIXEL_FORMATS[pixel_format].bytes == 1:
        return picture
    height, width = picture.shape
    shades = (np.arange(height)[:, None] * 5 + np.arange(width)) % _SHADES
    return _colours(pixel_format)[picture, shades].reshape(height, width * PIXEL_FORMATS[pixel_format].bytes)


@cache
def _colours(pixel_format: str) -> Pixels:
    """For each grey, some pixels that have it."""
    random, size = np.random.default_rng(0), PIXEL_FORMATS[pixel_format].bytes
    pixels = random.integers(0, 256, (2**16, size), np.uint8)
    pixels[:, 0], pixels[:, 1] = np.divmod(np.arange(2**16), 256)
    pixels = np.concatenate([pixels, to_frame(np.arange(256, dtype=np.uint8)[:, None], pixel_format)])
    greys = to_grey(pixels, pixel_format)[:, 0]
    return np.stack([random.choice(pixels[greys == grey], _SHADES) for grey in range(256)])
