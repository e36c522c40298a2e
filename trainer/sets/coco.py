"""COCO JSON. A box is x, y, width and height in pixels. A category without boxes (Roboflow's root) is no label."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cascadec.detector.errors import InputError

from .dataset import Keypoints
from .entries import Entry, Shape, enclosing, is_ignored, keypoints, numbered_points, rotated
from .finder import Finder
from .text import number, quoted

_Id = int | str


class _Image(Struct):
    id: _Id
    file_name: str
    width: float | None = None
    height: float | None = None


class _Category(Struct):
    id: _Id | None
    name: str | int
    keypoints: Any = None  # their names


class _Annotation(Struct, gc=False):
    image_id: _Id
    bbox: list[float] | None = None
    bbox_mode: int = 1  # Detectron2 gives corners with 0
    segmentation: msgspec.Raw = msgspec.Raw(b"null")  # large, and only needed without a box
    category_id: _Id | None = None
    iscrowd: bool | float | None = None
    ignore: bool | float | None = None
    difficult: bool | float | None = None
    attributes: Any = None  # CVAT's
    keypoints: Any = None


class _Coco(Struct):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category] = []


def read_coco(text: str, path: Path, finder: Finder) -> list[Entry]:
    coco = msgspec.json.decode(text, type=_Coco, strict=False)
    labels = {str(category.id): str(category.name) for category in coco.categories}
    if clash := next((each for each in coco.categories if labels[str(each.id)] != str(each.name)), None):
        raise InputError(f"{path}: two categories have the id {quoted(str(clash.id))}")
    if len(labels) == 1:
        labels["None"] = next(iter(labels.values()))
    entries: dict[str, Entry] = {}
    for count, image in enumerate(coco.images):
        place = f"{path}: images[{count}]"
        if str(image.id) in entries:
            raise InputError(f"{place}: an earlier image has the same id, {quoted(str(image.id))}")
        picture = finder.find([image.file_name], path, place)
        entries[str(image.id)] = Entry(picture, place, size=(image.width or 0, image.height or 0))
    name, point_names = str(path), {str(each.name): each.keypoints for each in coco.categories if each.keypoints}
    for count, annotation in enumerate(coco.annotations):
        place = f"{name}: annotations[{count}]"
        image_id, category_id = str(annotation.image_id), str(annotation.category_id)
        if image_id not in entries:
            raise InputError(f"{place}: no image has the id {quoted(image_id)}")
        if labels and category_id not in labels:
            raise InputError(f"{place}: no category has the id {quoted(category_id)}")
        unnamed = "" if annotation.category_id is None else category_id
        shape = _shape(annotation, labels.get(category_id, unnamed), place)
        if annotation.keypoints:
            shape = shape._replace(points=_points(point_names.get(shape.label), annotation.keypoints, place))
        entries[image_id].shapes.append(shape)
    return list(entries.values())


def _points(names: Any, listed: Any, place: str) -> Keypoints:
    try:
        numbers = msgspec.convert(listed, list[float], strict=False)
        names = [str(name) for name in msgspec.convert(names or [], list[str | int])]
    except msgspec.ValidationError as error:
        return Keypoints(fault=f"{place}.keypoints, or their names in its category: {error}")
    return keypoints(names or numbered_points(len(numbers) // 3), numbers, f"{place}.keypoints")


def _box(annotation: _Annotation, label: str, place: str) -> Shape:
    """Its `bbox`, or else the box around its outlines."""
    box = annotation.bbox or []
    if not any(box):
        outlines = msgspec.json.decode(annotation.segmentation)
        if isinstance(outlines, list) and outlines:
            lists = msgspec.convert(outlines if isinstance(outlines[0], list) else [outlines], list[list[float]])
            if points := [point for each in lists for point in zip(each[::2], each[1::2], strict=False)]:
                return enclosing(label, points)
        box = [] if outlines else box
    if len(box) != 4:
        raise InputError(f"{place}.bbox: should be x, y, width and height, unless `segmentation` holds polygons")
    a, b, c, d = box
    return Shape(label, a, b, c, d) if annotation.bbox_mode else enclosing(label, [(a, b), (c, d)])


def _shape(annotation: _Annotation, label: str, place: str) -> Shape:
    attributes = annotation.attributes if isinstance(annotation.attributes, dict) else {}
    ignore = bool(annotation.iscrowd or annotation.ignore or annotation.difficult) or is_ignored(attributes.get, place)
    shape = _box(annotation, label, place)._replace(ignore=ignore)
    return rotated(shape, number(str(attributes.get("rotation") or 0), place))
