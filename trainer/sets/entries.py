"""What the reader of each format makes of its files, before any picture is opened."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import cos, hypot, radians, sin
from pathlib import Path
from typing import NamedTuple

from cascadec.detector.errors import InputError

from .dataset import NO_POINTS, Keypoints, Point, Split
from .text import flag, folded

MAX_FRACTION = 2  # a box in fractions of the picture may cross its edge
IGNORE_WORDS = ("ignore", "ignored", "difficult", "isdifficult", "iscrowd", "crowd", "isgroupof")

_SPLIT_NAME = re.compile(
    r"(?:obj_|images_)?(train|training|trainval|val|valid|validation|test|testing|eval|evaluation|dev|h[eo]ld[-_ ]?out)"
    r"(?:[-_ ]?(?:data|set|images|imgs|labels|[0-9]{4}))?"
)


class Shape(NamedTuple):
    """A box and its label, which is empty where the format has none."""

    label: str
    x: float
    y: float
    width: float
    height: float
    ignore: bool = False
    columns: Mapping[str, str] = {}  # the other cells of its row in a CSV
    points: Keypoints = NO_POINTS


@dataclass
class Entry:
    """What one annotation file says of one picture."""

    path: Path
    place: str  # the file, and the place in it, for messages
    shapes: list[Shape] = field(default_factory=list)
    fractions: bool = False  # whether the shapes are in fractions of the picture's sides, not in pixels
    size: Point | None = None  # of the picture that was labelled, where the file states it
    split: Split | None = None
    own_file: bool = False  # whether each picture has a label file to itself
    labelled: bool = True  # if not, the picture may hold objects that nobody has marked
    possible_labels: tuple[str, ...] = ()  # in a CSV without labels, the columns that may hold them


class NotASet(Exception):
    """The file is sound, but holds something other than boxes. The message says what was expected."""


def enclosing(label: str, points: Sequence[Point], ignore: bool = False) -> Shape:
    """The box around two corners or an outline."""
    xs, ys = zip(*points, strict=True)
    return Shape(label, min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys), ignore)


def centred(label: str, x: float, y: float, width: float, height: float) -> Shape:
    return Shape(label, x - width / 2, y - height / 2, width, height)


def keypoints(names: Sequence[str], numbers: Sequence[float], place: str, flipped: Sequence[int] = ()) -> Keypoints:
    """From x and y, or x, y and a visibility, for each name. Tools put a missing point at 0, 0 or at -1, -1."""
    if len(numbers) not in (2 * len(names), 3 * len(names)):
        return Keypoints(fault=f"{place}: {len(numbers)} numbers are not 2 or 3 for each of {len(names)} points")
    if len(set(map(folded, names))) < len(names):
        return Keypoints(fault=f"{place}: two points have the same name")
    each = len(numbers) // max(len(names), 1)
    rows = {name: numbers[each * n : each * (n + 1)] for n, name in enumerate(names)}
    places = {
        name: None if x == y in (0, -1) or any(shown <= 0 for shown in visibility) else (x, y)
        for name, (x, y, *visibility) in rows.items()
    }
    return Keypoints(places, tuple(flipped))


def numbered_points(count: int) -> list[str]:
    return [f"point{n}" for n in range(count)]


def is_ignored(attribute: Callable[[str], object], place: str) -> bool:
    """Whether any of a box's attributes marks it as doubtful."""
    return any(flag(str(value), place) for value in map(attribute, IGNORE_WORDS) if value)


def rotated(shape: Shape, degrees: float, pivot: Point | None = None) -> Shape:
    """The box around one that was turned clockwise, about its centre unless there is a pivot."""
    if not -720 <= degrees <= 720 or degrees % 360 == 0:
        return shape
    x, y = pivot or (shape.x + shape.width / 2, shape.y + shape.height / 2)
    along, across = cos(radians(degrees)), sin(radians(degrees))
    arms = [(shape.x + dx - x, shape.y + dy - y) for dx in (0, shape.width) for dy in (0, shape.height)]
    corners = [(x + dx * along - dy * across, y + dx * across + dy * along) for dx, dy in arms]
    return enclosing(shape.label, corners, shape.ignore)


def ellipse(centre: Point, radii: Point, degrees: float) -> list[Point]:
    """Two corners of the box around an ellipse."""
    along, across = cos(radians(degrees % 360)), sin(radians(degrees % 360))
    dx, dy = hypot(radii[0] * along, radii[1] * across), hypot(radii[0] * across, radii[1] * along)
    return [(centre[0] - dx, centre[1] - dy), (centre[0] + dx, centre[1] + dy)]


def joined(parts: Iterable[tuple[Hashable, Shape]]) -> list[Shape]:
    """One box for the parts of an object, which share a label and a group other than None."""
    groups: dict[Hashable, list[Shape]] = {}
    for group, part in parts:
        groups.setdefault(object() if group is None else (group, part.label), []).append(part)
    shapes = []
    for same in groups.values():
        corners = [corner for p in same for corner in ((p.x, p.y), (p.x + p.width, p.y + p.height))]
        shapes.append(enclosing(same[0].label, corners, any(part.ignore for part in same)))
    return shapes


def with_strokes(shapes: list[Shape], strokes: Iterable[Shape], place: str) -> list[Shape]:
    """Add the boxes around lines and groups of points. Those on or close to an object are only its landmarks."""

    def on_an_object(x: float, y: float) -> bool:
        return any(
            abs(x - s.x - s.width / 2) <= s.width * 0.6 and abs(y - s.y - s.height / 2) <= s.height * 0.6
            for s in shapes
        )

    apart = [each for each in strokes if not on_an_object(each.x + each.width / 2, each.y + each.height / 2)]
    if any(not (each.width and each.height) and not each.ignore for each in apart):  # dropped, it would be a negative
        raise InputError(f"{place}: a point or a line outside every box marks an object of unknown size: draw its box")
    return shapes + apart


def split_named(names: Iterable[str]) -> Split | None:
    """The split that the last telling name stands for, such as train2017, valid or test."""
    for name in reversed(list(names)):
        if match := _SPLIT_NAME.fullmatch(folded(name)):
            return "train" if match[1].startswith("train") else "held-out"
    return None
