"""What every reader of sets returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from cascadec.detector.arrays import Pixels
from cascadec.detector.io.pictures import read_colours, read_picture
from cascadec.detector.model import Size

from .text import folded
from .vec import read_crop

Split = Literal["train", "held-out"]
Point = tuple[float, float]
Rectangle = tuple[float, float, float, float]  # x, y, width and height


class Mark(NamedTuple):
    """A true box, in pixels of the picture as `Photo.pixels` gives it."""

    x: float
    y: float
    width: float
    height: float
    ignore: bool = False  # neither a positive nor a place to take negatives from


class Keypoints(NamedTuple):
    """The points of one box."""

    places: Mapping[str, Point | None] = {}  # in the set's order, with None for those that this object lacks
    flipped: tuple[int, ...] = ()  # which point each becomes in a mirror, where the set says
    fault: str = ""  # why they cannot be read, which stops only those who ask for points

    def moved(self, move: Callable[[float, float], Point]) -> "Keypoints":
        return self._replace(places={name: place and move(*place) for name, place in self.places.items()})


NO_POINTS = Keypoints()


@dataclass(frozen=True)
class Photo:
    """One picture of a set."""

    path: Path
    width: int
    height: int
    marks: tuple[Mark, ...]
    origin: str  # equal for all copies of one source picture, wherever the set is kept
    split: Split | None = None  # where the set has splits of its own
    crop: int | None = None  # its number, if `path` is a .vec file
    digest: bytes = field(default=b"", compare=False, repr=False)  # of the file's bytes
    columns: tuple[Mapping[str, str], ...] = field(default=(), compare=False, repr=False)  # each mark's cells in a CSV
    labels: tuple[str, ...] = field(default=(), compare=False, repr=False)  # each mark's, or a crop's, folded
    shrunk: bool = False  # the file holds a larger picture
    points: Mapping[Rectangle, Keypoints] = field(default_factory=dict, compare=False, repr=False)  # by box

    def points_of(self, mark: Mark) -> Keypoints:
        return self.points.get(mark[:4], NO_POINTS)

    def pixels(self, color: bool = False) -> Pixels:
        """The picture in grey, shaped (height, width), or as RGB. Not every photo is a file, so read it here."""
        size = self.width, self.height
        if self.crop is not None:
            pixels = read_crop(self.path, self.crop, size)
            return np.dstack([pixels] * 3) if color else pixels
        pixels = np.array(read_colours(self.path)) if color else read_picture(self.path)
        return np.array(Image.fromarray(pixels).resize(size, Image.Resampling.BOX)) if self.shrunk else pixels

    def within(self, frame: Size) -> "Photo":
        """The photo and its marks as a camera with this frame would see them. It keeps its shape, and never grows."""
        scale = min(frame[0] / self.width, frame[1] / self.height)
        if scale >= 1 or self.crop is not None:
            return self
        width, height = max(round(self.width * scale), 1), max(round(self.height * scale), 1)
        across, down = width / self.width, height / self.height
        marks = tuple(Mark(x * across, y * down, w * across, h * down, ignore) for x, y, w, h, ignore in self.marks)
        points = {
            small[:4]: self.points_of(mark).moved(lambda x, y: (x * across, y * down))
            for mark, small in zip(self.marks, marks, strict=True)
        }
        return replace(self, width=width, height=height, marks=marks, shrunk=True, points=points)


@dataclass(frozen=True)
class Dataset:
    """A set's pictures, in an order that does not depend on the file system."""

    photos: tuple[Photo, ...]
    label: str | None  # of the marks, where the set names one
    annotated: bool  # False for a plain folder, whose photos have no marks
    unlabelled: tuple[Path, ...] = ()  # pictures that are left out, as nobody has said what is on them
    labels: tuple[str, ...] = ()  # of the marks, where several are told apart

    def objects(self, photo: Photo) -> list[Mark]:
        """A photo's marks that are not ignored. Without annotations, the whole photo is one object."""
        if not self.annotated:
            return [Mark(0, 0, photo.width, photo.height)]
        return [mark for mark in photo.marks if not mark.ignore]

    def keeping(self, *labels: str) -> "Dataset":
        """The boxes of these labels. Ignored boxes stay too, unless they belong to another label that has objects."""
        pairs = (pair for photo in self.photos for pair in zip(photo.marks, photo.labels, strict=False))
        others = {name for mark, name in pairs if name and not mark.ignore} - set(map(folded, labels))

        def without_others(photo: Photo) -> Photo:
            kept = [name not in others for name in photo.labels]
            marks, columns = tuple(compress(photo.marks, kept)), tuple(compress(photo.columns, kept))
            return replace(photo, marks=marks, columns=columns, labels=tuple(compress(photo.labels, kept)))

        photos = tuple(map(without_others, self.photos)) if others else self.photos
        one = len(labels) == 1
        return replace(self, photos=photos, label=labels[0] if one else None, labels=() if one else labels)

    def labels_in(self, photo: Photo) -> list[str | None]:
        """Which of the several labels each of a photo's marks has, if any."""
        spelt = {folded(name): name for name in self.labels}
        return [spelt.get(name) for name in photo.labels] if spelt else [None] * len(photo.marks)

    def within(self, frame: Size | None) -> "Dataset":
        """The set with each photo shrunk to fit a camera's frame, if one is given."""
        return self if frame is None else replace(self, photos=tuple(photo.within(frame) for photo in self.photos))
