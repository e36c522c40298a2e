"""JSON that lists each picture's boxes in pixels: Create ML's by their centres, Edge Impulse's by their corners."""

from pathlib import Path

import msgspec
from msgspec import Struct

from .entries import Entry, Shape
from .finder import Finder


class _Box(Struct):
    x: float
    y: float
    width: float
    height: float
    label: str = ""


class _Annotation(Struct):
    coordinates: _Box
    label: str = ""


class _Picture(Struct):
    image: str
    annotations: list[_Annotation]


class _EdgeImpulse(Struct, rename="camel"):
    bounding_boxes: dict[str, list[_Box]]


def read_create_ml(text: str, path: Path, finder: Finder) -> list[Entry]:
    pictures = msgspec.json.decode(text, type=list[_Picture], strict=False)
    entries = []
    for count, picture in enumerate(pictures, 1):
        place = f"{path}: image {count}"
        boxes = [(each.label, each.coordinates) for each in picture.annotations]
        shapes = [Shape(label, b.x - b.width / 2, b.y - b.height / 2, b.width, b.height) for label, b in boxes]
        alone = len(pictures) == 1 and Path(picture.image).stem == path.stem  # as labelImg writes them
        entries.append(Entry(finder.find([picture.image], path, place), place, shapes, alone=alone))
    return entries


def read_edge_impulse(text: str, path: Path, finder: Finder) -> list[Entry]:
    entries = []
    pictures = msgspec.json.decode(text, type=_EdgeImpulse, strict=False).bounding_boxes
    for count, (name, boxes) in enumerate(pictures.items(), 1):
        place = f"{path}: image {count}"
        shapes = [Shape(box.label, box.x, box.y, box.width, box.height) for box in boxes]
        entries.append(Entry(finder.find([name], path, place), place, shapes))
    return entries
