"""Pictures as 8-bit grey or RGB arrays, the way up that a viewer shows them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from ..arrays import Pixels
from ..errors import InputError, naming
from ..model import MAX_SIDE, Size
from ..model.turn import Turn
from .deep_files import deep_pixels
from .deep_pixels import Scale, scale_of
from .orientation import turn_of, turned

Picture = NDArray[Any] | Path | str

MAX_PIXELS = 128_000_000
_READABLE = ("jpg", "jpeg", "jpe", "jfif", "png", "bmp", "gif", "pbm", "pgm", "ppm", "pnm", "tif", "tiff", "webp")
# The others count as pictures so that they get a message, and are not passed over in silence.
SUFFIXES = frozenset(f".{ending}" for ending in (*_READABLE, "heic", "heif", "avif"))

DRAWING_MARK = "Drawn by cascadec"  # near the start of each picture that we write

_FORMATS = ("JPEG", "PNG", "PPM", "BMP", "GIF", "TIFF", "WEBP")
_LIMITS = f"at most {MAX_SIDE:,} pixels a side and {MAX_PIXELS // 10**6} megapixels"


def read_picture(source: Picture, scale: Scale | None = None, color: bool = False) -> Pixels:
    """A file or an array, as grey pixels shaped (height, width). With `color` they are RGB, and grey is refused.

    An array is grey, RGB or RGBA. Its numbers are bytes, 16-bit unsigned, or floats from 0 to 1. Without a `scale`, a
    file of more than 8 bits is scaled by its own range.
    """
    if color:
        return _read(source, "RGB", scale, needs_color=True)
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype == np.uint8:
        _check_size("the array", source.shape[1], source.shape[0])
        return source
    return _read(source, "L", scale)


def read_colours(source: Picture, scale: Scale | None = None) -> Image.Image:
    """The same picture as RGB, even if it is grey."""
    return Image.fromarray(_read(source, "RGB", scale))


def common_scale(paths: Sequence[Path]) -> Scale | None:
    """One scale for pictures of more than 8 bits, if the first is one. Damaged ones are left to their reader."""

    def deep_pictures() -> Iterator[NDArray[Any]]:
        for path in paths:
            with suppress(InputError), _opened(path) as image:
                if (deep := deep_pixels(image, path)) is None:
                    return
                yield deep

    pictures = deep_pictures()
    return next((scale_of(chain([first], pictures)) for first in pictures), None)


def picture_layout(path: Path) -> tuple[Size, Turn]:
    """The size of the pixels as they are stored, and the turn that sets them upright. Reads the header alone."""
    with _opened(path) as image:
        return image.size, turn_of(image)


def list_pictures(paths: Iterable[Path | str]) -> list[Path]:
    """The files given, and the pictures in the folders given and their subfolders, each once."""
    found: list[Path] = []
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        pictures = list(filter(is_picture, list_files(path))) if path.is_dir() else [path]
        if not pictures:
            raise InputError(
                f"{path}: no pictures in this folder (hidden ones and those drawn by cascadec do not count)"
            )
        found += pictures
    return list(dict.fromkeys(found))


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def list_files(folder: Path) -> Iterator[Path]:
    """The files in a folder and its subfolders, by name, without hidden ones, pipes, devices and our own drawings."""

    def walk(current: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        real = current.resolve()
        if real in above:  # a link back to a folder on the way here
            return
        try:
            entries = sorted(os.scandir(current), key=lambda entry: entry.name)
        except OSError as error:
            raise InputError(f"{current}: {error.strerror}") from error
        for entry in entries:
            path = current / entry.name
            if entry.name.startswith(".") or entry.name in ("__MACOSX", "@eaDir"):
                continue
            if entry.is_dir():
                yield from walk(path, (*above, real))
            elif entry.is_file() or not path.exists():  # a broken link stays, to be named when it is read
                yield path

    return (file for file in walk(folder, ()) if not (is_picture(file) and _is_drawing(file)))


def _is_drawing(path: Path) -> bool:
    with suppress(OSError), path.open("rb", buffering=0) as file:
        return DRAWING_MARK.encode() in file.read(100)
    return False


def _read(source: Picture, mode: str, scale: Scale | None, needs_color: bool = False) -> Pixels:
    if isinstance(source, np.ndarray):
        return _converted(_from_array(source), mode, needs_color)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a picture is a NumPy array or a path, not {type(source).__name__}")
    with _opened(Path(source)) as image:
        pixels = _converted(_in_bytes(image, Path(source), scale), mode, needs_color)
        return turned(pixels, turn_of(image))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    """Whatever goes wrong with the picture, here or in the caller's block, names the file."""
    try:
        with naming(path), path.open("rb") as file, Image.open(file, formats=_FORMATS) as image:
            _check_size("the picture", *image.size)
            yield image
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: the picture is too large: it may have {_LIMITS}") from error
    except UnidentifiedImageError as error:
        raise InputError(f"{path}: damaged, or not a JPEG, PNG, BMP, GIF, PGM, PPM, TIFF or WebP picture") from error
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise errors of many types
        if re.match(r"out of memory|decoder error -9$", str(error)):
            with naming(path):
                raise MemoryError from error
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or f'damaged picture: {error}'}") from error


def _check_size(what: str, width: int, height: int) -> None:
    if not width or not height:
        raise InputError(f"{what} is empty: {width}x{height} pixels")
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise InputError(f"{what} is too large, {width}x{height}: it may have {_LIMITS}")


def _in_bytes(image: Image.Image, path: Path, scale: Scale | None) -> Image.Image:
    if (deep := deep_pixels(image, path)) is None:
        return image
    white_is_zero = getattr(image, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == 0
    pixels = (scale or scale_of([deep]))(deep)
    return Image.fromarray(255 - pixels if white_is_zero else pixels)


def _converted(image: Image.Image, mode: str, needs_color: bool) -> Pixels:
    if needs_color and image.mode in ("1", "L", "LA"):
        raise InputError("the picture is grey, and the model needs colour")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image if image.mode == mode else image.convert(mode))


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    if array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
        raise InputError(
            f"an array is shaped (height, width), or (height, width, 3 or 4) for colour, not {array.shape}"
        )
    _check_size("the array", array.shape[1], array.shape[0])
    return Image.fromarray(_as_bytes(array))


def _as_bytes(array: NDArray[Any]) -> Pixels:
    kind = array.dtype.kind
    if kind == "u" and array.itemsize == 2:
        return scale_of([array])(array)
    if kind not in "biuf":
        raise InputError(f"pixels cannot be of type {array.dtype}")
    white = 1 if kind in "bf" else 255
    if not (array.min() >= 0 and array.max() <= white):
        found = f"{array.min():g} to {array.max():g}"
        raise InputError(f"pixels of type {array.dtype} run from 0 to {white}, not {found}: scale them to 8 bits")
    return np.asarray(np.rint(array * 255.0) if white == 1 else array, np.uint8)
