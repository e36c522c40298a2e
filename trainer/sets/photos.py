"""From what the files say to one Photo for each picture: its boxes in upright pixels, its source and its split."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from math import isclose
from pathlib import Path

from cascadec.detector.errors import InputError
from cascadec.detector.io.pictures import picture_layout
from cascadec.detector.model import Size
from cascadec.detector.model.turn import Turn

from .dataset import Keypoints, Mark, Photo, Point, Rectangle, Split
from .entries import MAX_FRACTION, Entry, Shape
from .survey import read_all
from .text import folded, opened

MAX_COORDINATE = 1_000_000
MAX_COPIES = 100  # more files of one name are uploads that were all called the same, such as image.jpg
SIZE_TOLERANCE = 2  # pixels by which a labelling tool may misstate a picture's side

_ROBOFLOW_COPY = re.compile(r"(.+?)\.rf\.[0-9a-z]+\.\w+")


def photos_of(entries: Sequence[Entry]) -> tuple[Photo, ...]:
    """One photo a picture, however often it is listed."""
    _notice_fractions([entry for entry in entries if not entry.fractions])
    by_path: dict[Path, list[Entry]] = {}
    for entry in entries:
        by_path.setdefault(entry.path, []).append(entry)
    names, paths = zip(*sorted(zip(_portable_names(list(by_path)), by_path, strict=True)), strict=True)
    layouts, digests = read_all(picture_layout, paths), list(map(_digest, paths))
    origins = _origins(names, digests)
    splits = _splits(origins, [by_path[path] for path in paths])
    photos = []
    for path, (size, turn), origin, digest in zip(paths, layouts, origins, digests, strict=True):
        marked: Counter[tuple[Mark, str]] = Counter()
        cells: dict[tuple[Mark, str], Mapping[str, str]] = {}
        points: dict[Rectangle, Keypoints] = {}
        for entry in by_path[path]:
            stored = _labelled_as_stored(entry, size, turn)
            keys = [(_mark(shape, entry, size, turn, stored), folded(shape.label)) for shape in entry.shapes]
            cells |= zip(keys, (shape.columns for shape in entry.shapes), strict=True)
            for (mark, _), shape in zip(keys, entry.shapes, strict=True):
                if any(shape.points.places.values()) or shape.points.fault:
                    points[mark[:4]] = shape.points.moved(partial(_point, entry, size, turn, stored))
            for key, count in Counter(keys).items():  # a box that two entries repeat is one box
                marked[key] = max(marked[key], count)
        rows = [(*key, cells[key]) for key in sorted(marked.elements())]
        marks, labels, columns = zip(*rows, strict=True) if rows else ((), (), ())
        split = splits.get(origin)
        photos.append(Photo(path, *turn.size(size), marks, origin, split, None, digest, columns, labels, points=points))
    return tuple(photos)


def _notice_fractions(entries: Sequence[Entry]) -> None:
    """No object is under a pixel wide, so boxes with such numbers are in fractions of the picture."""
    in_pixels = next((e for e in entries if any(max(shape[1:5]) > MAX_FRACTION for shape in e.shapes)), None)
    tiny = (e for e in entries for s in e.shapes if max(s[1:5]) <= MAX_FRACTION and 0 < min(s.width, s.height) < 1)
    if in_fractions := next(tiny, None):
        if in_pixels:
            both = f"a box of this picture is in fractions of it, but one at {in_pixels.place} is in pixels"
            raise InputError(f"{in_fractions.place}: {both}")
        for entry in entries:
            entry.fractions = True


def _portable_names(paths: Sequence[Path]) -> list[str]:
    """Names from the folder that all share, which are the same wherever and on whatever system the set is kept."""
    parts = [path.parts for path in paths]
    levels = zip(*(each[:-1] for each in parts), strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [folded("/".join(each[depth:])) for each in parts]


def _digest(path: Path) -> bytes:
    with opened(path) as file:
        return hashlib.sha256(file.read()).digest()


def _origins(names: Sequence[str], digests: Sequence[bytes]) -> list[str]:
    """One name for all copies of a picture, so that none of them can judge a model that learnt from another."""
    sources = [copy[1] if (copy := _ROBOFLOW_COPY.fullmatch(name.rpartition("/")[2])) else None for name in names]
    copies = Counter(sources)
    firsts: dict[bytes, str] = {}
    return [
        source if source and copies[source] <= MAX_COPIES else firsts.setdefault(content, name)
        for name, content, source in zip(names, digests, sources, strict=True)
    ]


def _splits(origins: Sequence[str], entries: Sequence[Sequence[Entry]]) -> dict[str, Split]:
    """Each origin's side, if the set has both. One copy outside the held-out splits makes all copies train."""
    sides = [{entry.split for entry in of_picture} - {None} for of_picture in entries]
    trained = {origin for origin, named in zip(origins, sides, strict=True) if named != {"held-out"}}
    if not any("train" in named for named in sides) or trained.issuperset(origins):
        return {}
    return {origin: "train" if origin in trained else "held-out" for origin in origins}


def _labelled_as_stored(entry: Entry, stored: Size, turn: Turn) -> bool:
    """Whether the size that the file states shows that the labelling tool ignored the picture's EXIF turn."""
    if not (entry.size and all(entry.size) and entry.shapes):
        return False
    (width, height), upright = entry.size, turn.size(stored)
    if entry.fractions:  # these survive resizing, so only the picture's shape counts
        as_shown, sideways = (isclose(width * b, height * a, rel_tol=0.02) for a, b in (upright, upright[::-1]))
        fits, as_stored = as_shown or turn.swap or not sideways, sideways and not as_shown
    else:
        off, off_stored = (max(abs(width - a), abs(height - b)) for a, b in (upright, stored))
        fits, as_stored = min(off, off_stored) <= SIZE_TOLERANCE, off_stored < off
    if not fits:
        sizes = f"{width:g}x{height:g}, but {entry.path} is {upright[0]}x{upright[1]}"
        raise InputError(f"{entry.place}: the picture that was labelled is {sizes}: was it resized or turned?")
    return as_stored


def _mark(shape: Shape, entry: Entry, stored: Size, turn: Turn, as_stored: bool) -> Mark:
    box = _upright(shape[1:5], entry, stored, turn, as_stored)
    if not all(abs(value) <= MAX_COORDINATE for value in box):
        raise InputError(f"{entry.place}: a box of this picture has a number beyond ±{MAX_COORDINATE:,}")
    return Mark(*box, shape.ignore)


def _point(entry: Entry, stored: Size, turn: Turn, as_stored: bool, x: float, y: float) -> Point:
    return _upright((x, y, 0, 0), entry, stored, turn, as_stored)[:2]


def _upright(box: Rectangle, entry: Entry, stored: Size, turn: Turn, as_stored: bool) -> Rectangle:
    """In the pixels of the upright picture."""
    x, y, width, height = box
    if entry.fractions:
        across, down = stored if as_stored else turn.size(stored)
        x, y, width, height = x * across, y * down, width * across, height * down
    if as_stored:
        x, y, width, height = turn.rectangle(x, y, width, height, stored)  # type: ignore[arg-type]
    # Rounding takes away what dividing and subtracting added, so that all formats give the same numbers.
    digits = 2 if entry.fractions else 6
    return round(x, digits), round(y, digits), round(width, digits), round(height, digits)
