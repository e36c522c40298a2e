"""Choosing the objects to learn from, and the pictures to hold out."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod, sqrt
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from cascadec.detector.arrays import Ints
from cascadec.detector.errors import InputError
from cascadec.detector.model import Size

from .parallel import generator
from .sets import Dataset, Mark, Photo, box_fault
from .sets.text import folded
from .settings import MAX_WINDOW_SIDE, MIN_WINDOW_SIDE, Settings

MIN_OBJECTS = 10
_HELD_SHARE = 0.1
_RESAVING_ERROR = 10  # grey levels by which saving a picture again may change the mean of 4x4 pixels
_WINDOW_AREA = 24 * 24

Found = list[tuple[Photo, list[Mark]]]


class Split(NamedTuple):
    objects: Found
    held_objects: Found
    backgrounds: list[Photo]
    held_backgrounds: list[Photo]
    same_backgrounds: bool  # too few to hold any out, so both lists are the same
    scenes: list[Photo]  # the labelled positives that are among the backgrounds too, and so are whole pictures
    held_scenes: list[Photo]

    @property
    def in_scenes(self) -> bool:
        """Whether all objects are in whole pictures, which show their true sizes and surroundings."""
        return {photo.path for photo, _ in self.objects} <= {photo.path for photo in self.scenes}


def split_data(positives: Sequence[Dataset], negatives: Sequence[Dataset], settings: Settings) -> Split:
    """Hold out the sets' own held-out splits or else a tenth, by source picture."""
    negatives = _recognise_resaved(negatives, positives)
    origins: dict[bytes | Path, str] = {}
    positives, negatives = ([_with_origins(each, origins) for each in sets] for sets in (positives, negatives))
    objects = _draw_objects(positives, settings)
    backgrounds = _backgrounds(positives, negatives)
    if not backgrounds:
        raise InputError("cropped objects hold no negatives: give --negatives, a folder of pictures without the object")
    held = _held_origins([photo for photo, _ in objects], {}, settings.seed)
    if len(set(held.values())) == 2:
        verdicts = [held[photo.origin] for photo, _ in objects]
    else:  # all on one or two sheets, whose copies would put an object on both sides
        firsts = {photo.origin: photo for photo, _ in reversed(objects)}
        objects = [(photo, mark) for photo, mark in objects if firsts[photo.origin] is photo]
        verdicts, held = [n % 10 == 0 for n in range(len(objects))], {}
    if (left := verdicts.count(False)) < MIN_OBJECTS // 2:
        cause = "the rest are copies of them, or are held out by the sets' own splits"
        raise InputError(f"too few objects are left to learn from, {left}: {cause}")
    held = _held_origins(backgrounds, held, settings.seed)
    kept, out = ([photo for photo in backgrounds if held[photo.origin] == side] for side in (False, True))
    trained, judged = (
        _by_photo([pair for pair, verdict in zip(objects, verdicts, strict=True) if verdict == side])
        for side in (False, True)
    )
    labelled = {_content(photo): photo for each in positives if each.annotated for photo in each.photos}
    scenes, held_scenes = (
        [labelled[content] for content in dict.fromkeys(map(_content, side)) if content in labelled]
        for side in (kept or out, out if kept else [])
    )
    return Split(trained, judged, kept or out, out or kept, not (kept and out), scenes, held_scenes)


def label_numbers(objects: Found, labels: Sequence[str]) -> Ints:
    """Which of the labels each object has."""
    if len(labels) == 1:
        return np.zeros(sum(len(marks) for _, marks in objects), np.int32)
    numbers, names = {folded(name): number for number, name in enumerate(labels)}, list[str]()
    for photo, marks in objects:
        own = dict(zip(photo.marks, photo.labels, strict=False))
        names += [own.get(mark, photo.labels[0]) for mark in marks]  # a crop has a label, but no marks
    return np.array([numbers[name] for name in names], np.int32)


def window_for(*labels: Sequence[Mark]) -> Size:
    """A window in the shape of the median box: of 576 pixels or so, unless over a fifth of the objects are smaller.

    Given the boxes of several labels, it is between their shapes, and small enough for each.
    """
    aspect = prod(median(box.width / box.height for box in boxes) ** (1 / len(labels)) for boxes in labels)
    area = min(_WINDOW_AREA, *(sorted(box.width * box.height for box in boxes)[len(boxes) // 5] for boxes in labels))
    sides = sqrt(area * aspect), sqrt(area / aspect)
    width, height = (min(max(2 * round(side / 2), MIN_WINDOW_SIDE), MAX_WINDOW_SIDE) for side in sides)
    return width, height


def _content(photo: Photo) -> bytes | Path:
    """Equal for copies of a file."""
    return photo.digest or photo.path


def _recognise_resaved(negatives: Sequence[Dataset], positives: Sequence[Dataset]) -> list[Dataset]:
    """A negative with a positive's name, size and look is that picture in another format, so it takes its digest."""
    known = {photo.digest for each in positives for photo in each.photos}
    namesakes = {(p.path.stem, p.width, p.height): p for each in positives for p in each.photos if p.digest}

    def recognised(photo: Photo) -> Photo:
        if photo.digest in known or not (other := namesakes.get((photo.path.stem, photo.width, photo.height))):
            return photo
        first, second = (np.asarray(Image.fromarray(each.pixels()).reduce(4), int) for each in (photo, other))
        return replace(photo, digest=other.digest) if abs(first - second).max() <= _RESAVING_ERROR else photo

    return [replace(each, photos=tuple(map(recognised, each.photos))) for each in negatives]


def _with_origins(dataset: Dataset, origins: dict[bytes | Path, str]) -> Dataset:
    """Each set names origins in its own way, so a picture that is in several keeps the first of its names."""
    photos = (
        photo if photo.crop is not None else replace(photo, origin=origins.setdefault(_content(photo), photo.origin))
        for photo in dataset.photos
    )
    return replace(dataset, photos=tuple(photos))


def _backgrounds(positives: Sequence[Dataset], negatives: Sequence[Dataset]) -> list[Photo]:
    """No object becomes a negative: a copy of a positive picture gets its boxes, and a copy of a crop is left out."""
    crops = {_content(photo) for each in positives if not each.annotated for photo in each.photos}
    marks: dict[bytes | Path, tuple[Mark, ...]] = {}
    for photo in (photo for each in positives for photo in each.photos):
        marks[_content(photo)] = marks.get(_content(photo), ()) + photo.marks
    if not negatives:
        photos = (photo for each in positives if each.annotated for photo in each.photos)
        return [photo if photo.marks else replace(photo, marks=marks[_content(photo)]) for photo in photos]
    return [
        replace(photo, marks=tuple(dict.fromkeys(photo.marks + marks.get(_content(photo), ()))))
        for each in negatives
        for photo in each.photos
        if _content(photo) not in crops
    ]


def _draw_objects(positives: Sequence[Dataset], settings: Settings) -> list[tuple[Photo, Mark]]:
    objects = [
        (photo, mark)
        for each in positives
        for photo in each.photos
        for mark in each.objects(photo)
        if box_fault(mark, photo) is None
    ]
    if settings.max_positives is not None and settings.max_positives < len(objects):
        drawn = generator(settings.seed, "max-positives").choice(len(objects), settings.max_positives, replace=False)
        objects = [objects[n] for n in sorted(drawn)]
    if len(objects) < MIN_OBJECTS:
        raise InputError(f"{len(objects)} usable objects are too few: training needs {MIN_OBJECTS}, and likes 200")
    return objects


def _held_origins(photos: Sequence[Photo], settled: Mapping[str, bool], seed: int) -> dict[str, bool]:
    """Whether each origin is held out. A photo counts once for each time that it is listed."""
    held = {photo.origin: False for photo in photos if photo.split == "train"}
    # A source picture with copies on both sides of a set's own split cannot judge.
    held = {photo.origin: True for photo in photos if photo.split == "held-out"} | held | dict(settled)
    if not any(photo.split == "held-out" and held[photo.origin] for photo in photos):
        held = dict(settled)
    counts = Counter(photo.origin for photo in photos if photo.origin not in held)
    wanted = _HELD_SHARE * counts.total()
    most = counts.total() / 3  # one crowded picture must not take the objects that training needs
    for origin in sorted(counts, key=lambda origin: hashlib.sha256(f"{seed} {origin!r}".encode()).digest()):
        held[origin] = wanted > 0 and (counts[origin] <= most or counts[origin] == 1 < counts.total())
        wanted -= counts[origin] * held[origin]
    return held


def _by_photo(objects: Sequence[tuple[Photo, Mark]]) -> Found:
    found: Found = []
    for photo, mark in objects:
        if not found or found[-1][0] is not photo:
            found.append((photo, []))
        found[-1][1].append(mark)
    return found
