"""LabelMe's JSON: one file a picture, with outlines in pixels."""

from math import dist
from pathlib import Path

import msgspec
from msgspec import Struct

from .dataset import Point
from .entries import IGNORE_WORDS, Entry, Shape, ellipse, enclosing, joined, with_strokes
from .finder import Finder


class _Outline(Struct):
    label: str
    points: list[Point]
    shape_type: str | None = None
    group_id: int | str | None = None
    flags: dict[str, bool] | None = None
    difficult: bool = False


class _Labelled(Struct, rename="camel"):
    image_path: str
    shapes: list[_Outline]
    image_width: float | None = None
    image_height: float | None = None


def read_labelme(text: str, path: Path, finder: Finder) -> list[Entry]:
    labelled = msgspec.json.decode(text, type=_Labelled, strict=False)
    picture = finder.find([labelled.image_path, path.stem], path, str(path))
    size = labelled.image_width or 0, labelled.image_height or 0
    parts: list[tuple[int | str | None, Shape]] = []
    strokes = []
    for outline in labelled.shapes:
        points = outline.points
        if not points or outline.label == "_background_":
            continue
        if outline.shape_type == "circle" and len(points) == 2:  # the centre, and a point on the rim
            points = ellipse(points[0], (dist(*points), dist(*points)), 0)
        ignore = outline.difficult or any((outline.flags or {}).get(word) for word in IGNORE_WORDS)
        shape = enclosing(outline.label, points, ignore)
        if len(points) == 1 or outline.shape_type in ("line", "linestrip", "points"):
            strokes.append(shape)
        else:
            parts.append((outline.group_id, shape))
    return [Entry(picture, str(path), with_strokes(joined(parts), strokes, str(path)), size=size, own_file=True)]
