"""Label Studio's JSON and JSON-MIN. A box is in percent of the picture, and turns about its top left corner."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cascadec.detector.errors import InputError
from cascadec.detector.io.pictures import is_picture

from .dataset import Point
from .entries import IGNORE_WORDS, Entry, Shape, ellipse, enclosing, rotated, with_strokes
from .finder import Finder
from .text import FORMATS, folded


class _Value(Struct, rename={"radius_x": "radiusX", "radius_y": "radiusY"}):
    x: float | None = None
    y: float | None = None
    width: float | None = None
    height: float | None = None
    radius_x: float | None = None
    radius_y: float | None = None
    rotation: float | None = None
    points: list[Point] = []
    rectanglelabels: list[str] = []
    polygonlabels: list[str] = []
    ellipselabels: list[str] = []
    keypointlabels: list[str] = []
    labels: list[str] = []
    choices: list[str] = []
    taxonomy: list[list[str]] = []

    def names(self) -> list[str]:
        return self.rectanglelabels + self.polygonlabels + self.ellipselabels + self.keypointlabels + self.labels


class _Result(Struct):
    """Results with one id tell of one region: its box, its label, its choices."""

    value: _Value = msgspec.field(default_factory=_Value)
    id: str | int | None = None
    type: str = ""
    to_name: str = ""
    item_index: int | None = None
    original_width: float | None = None
    original_height: float | None = None


class _Annotation(Struct):
    result: list[_Result]
    was_cancelled: bool = False
    ground_truth: bool = False
    created_at: str | int | None = None


class _Task(Struct):
    data: dict[str, Any]
    annotations: list[_Annotation] = []


def read_label_studio(text: str, path: Path, finder: Finder) -> list[Entry]:
    """One entry a picture, or none if no task is finished. A task that was skipped or never opened is unlabelled."""
    tasks = msgspec.json.decode(text)
    entries: dict[Path, Entry] = {}
    unfinished = []
    for count, task in enumerate(tasks if isinstance(tasks, list) else [tasks], 1):
        place = f"{path}: task {count}"
        try:
            found = _finished(task) if isinstance(task, dict) else None
        except msgspec.ValidationError as error:
            raise InputError(f"{place}: {error}") from error
        if found:
            data, results = found
            drawn = [result for result in results if result.original_width]
            if len({result.to_name for result in drawn}) > 1 or any(result.item_index for result in drawn):
                raise InputError(f"{place}: has regions on several pictures, and only tasks of one are read")
            picture = finder.find(_addresses(data, drawn[0].to_name if drawn else ""), path, place)
            size = (drawn[0].original_width or 0, drawn[0].original_height or 0) if drawn else None
            entries[picture] = Entry(picture, place, _shapes(results, place), fractions=True, size=size)
        elif isinstance(task, dict) and isinstance(data := task.get("data", task), dict):
            unfinished.append((data, place))
    for data, place in unfinished if entries else []:
        with suppress(InputError):  # its picture is not needed
            picture = finder.find(_addresses(data, ""), path, place)
            entries.setdefault(picture, Entry(picture, place, labelled=False))
    return list(entries.values())


def _finished(task: dict[str, Any]) -> tuple[dict[str, Any], list[_Result]] | None:
    """A task's data, and the results of its ground truth or else its newest annotation."""
    if "data" in task and "annotations" in task:
        full = msgspec.convert(task, _Task, strict=False)
        done = [annotation for annotation in reversed(full.annotations) if not annotation.was_cancelled]
        best = max(done, key=lambda annotation: (annotation.ground_truth, str(annotation.created_at)), default=None)
        return (full.data, best.result) if best else None
    # JSON-MIN puts the data and the values side by side.
    listed = [each for value in task.values() if isinstance(value, list) for each in value if isinstance(each, dict)]
    values = [{**each, "value": each} for each in listed if "original_width" in each]
    return (task, msgspec.convert(values, list[_Result], strict=False)) if values or task.get("annotation_id") else None


def _addresses(data: dict[str, Any], field: str) -> list[str]:
    """The task's picture, whatever its field is called."""
    texts = [value for value in (data.get(field), data.get("image"), *data.values()) if isinstance(value, str)]
    return [text for text in texts if any(is_picture(Path(part)) for part in text.split("?"))][:1]


def _shapes(results: list[_Result], place: str) -> list[Shape]:
    regions: dict[object, list[_Result]] = {}
    for result in results:
        regions.setdefault(result.id or object(), []).append(result)
    shapes: list[Shape] = []
    points: list[Shape] = []
    for region in regions.values():
        values = [result.value for result in region]
        choices = [
            choice for value in values for choice in value.choices + [each[-1] for each in value.taxonomy if each]
        ]
        ignore = any(folded(choice) in IGNORE_WORDS for choice in choices)
        labels = [label for value in values for label in value.names()]
        labels = labels or [choice for choice in choices if folded(choice) not in IGNORE_WORDS][:1] or [""]
        if box := next(filter(None, (_box(result, place) for result in region)), None):
            kept = shapes if box.width or box.height else points
            kept += [box._replace(label=label, ignore=ignore) for label in dict.fromkeys(labels)]
        elif any(result.original_width or result.type.startswith(("brush", "rectangle")) for result in region):
            # Passing over a marked object would make a negative of it.
            raise InputError(f"{place}: a region is neither a box, a polygon nor an ellipse: {FORMATS}")
    return with_strokes(shapes, points, place)


def _box(result: _Result, place: str) -> Shape | None:
    """The upright box around a region, in fractions of the picture."""
    value = result.value
    if value.points:
        return enclosing("", [(x / 100, y / 100) for x, y in value.points])
    if value.x is None or value.y is None:
        return None
    if value.rotation and not (result.original_width and result.original_height):
        raise InputError(f"{place}: a rotated region lacks original_width or original_height")
    across, down = result.original_width or 1, result.original_height or 1
    x, y, degrees = value.x * across, value.y * down, value.rotation or 0
    if value.radius_x is not None and value.radius_y is not None:  # x and y are its centre
        box = enclosing("", ellipse((x, y), (value.radius_x * across, value.radius_y * down), degrees))
    elif value.width is not None and value.height is not None:
        box = rotated(Shape("", x, y, value.width * across, value.height * down), degrees, (x, y))
    else:
        box = Shape("", x, y, 0, 0)
    return Shape("", box.x / across / 100, box.y / down / 100, box.width / across / 100, box.height / down / 100)
