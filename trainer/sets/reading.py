"""From a path to a Dataset."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cascadec.detector.errors import InputError
from cascadec.detector.io.pictures import list_files
from cascadec.detector.model import Size
from cascadec.detector.wording import listed

from .dataset import Dataset, Photo
from .entries import Entry
from .layouts import annotations_beside, read_contents
from .photos import photos_of
from .text import folded, quoted
from .unread import refuse_unread_labels
from .vec import vec_layout

MAX_LABEL_LENGTH = 200

_IGNORE_LABELS = ("__ignore__", "dontcare")


@dataclass(frozen=True)
class LabelledSet:
    """A set with the boxes of all its labels."""

    path: Path
    everything: Dataset
    labels: dict[str, int]  # each label's number of objects, most first

    def has(self, label: str) -> bool:
        return any(folded(label) in photo.labels for photo in self.everything.photos)

    def select(self, label: str | None = None) -> Dataset:
        """The boxes of one label."""
        counts = listed([f"{quoted(name)} ({count:,})" for name, count in self.labels.items()], 100)
        if label is None and len(self.labels) > 1:
            raise InputError(f"{self.path}: has several labels, so choose one with --label: {counts}")
        if label is None:
            return self.everything
        numbered = len(self.labels) == 1 and self.everything.label is None and not label.isdecimal()
        if not self.labels or numbered:  # the set gives its objects no name
            return replace(self.everything, label=label)
        if not self.has(label):
            raise InputError(f"{self.path}: has no label {quoted(label)}, only {counts}")
        return self.everything.keeping(next((name for name in self.labels if folded(name) == folded(label)), label))


def read_set(
    path: Path | str, label: str | None = None, images: Path | str | None = None, window: Size | None = None
) -> Dataset:
    """Read a folder of pictures or an annotation file: docs/sets.md lists the formats.

    `label` picks among several labels, `images` is where the pictures are if the set has lost them, and `window` is
    the shape of a .vec file's crops, for when their pixels do not show it.
    """
    return read_labelled(path, images, window).select(label)


def read_labelled(
    path: Path | str, images: Path | str | None = None, window: Size | None = None, *, attribute: str = ""
) -> LabelledSet:
    """Read a set without choosing a label. `attribute` names a CSV column that is known to hold no labels."""
    path, folder = _normal(path), None if images is None else _normal(images)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: a set is a file or a folder, not a pipe or a device")
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: --images is not a folder")
    if path.suffix.lower() == ".vec" and path.is_file():
        count, size = vec_layout(path, window)
        crops = tuple(Photo(path, *size, (), f"{path.name} {number}", crop=number) for number in range(count))
        return LabelledSet(path, Dataset(crops, None, annotated=False), {})
    listed_entries, annotated = read_contents(path, folder)
    entries = [entry for entry in listed_entries if entry.labelled]
    if not entries:
        raise InputError(f"{path}: no pictures {'with labels ' if listed_entries else ''}in this set")
    for entry in entries:
        if columns := [column for column in entry.possible_labels if folded(column) != folded(attribute)]:
            cause = "if so, call it label; if not, add an empty column called label"
            raise InputError(f"{entry.place}: the column {quoted(columns[0])} may hold the objects' labels: {cause}")
        entry.shapes = [s._replace(ignore=True) if s.label.lower() in _IGNORE_LABELS else s for s in entry.shapes]
    unlabelled = sorted({entry.path for entry in listed_entries} - {entry.path for entry in entries})
    spellings, photos = _spellings(entries), photos_of(entries)
    counts = Counter(n for p in photos for mark, n in zip(p.marks, p.labels, strict=True) if n and not mark.ignore)
    labels = {spellings[name]: counts[name] for name in sorted(counts, key=lambda name: (-counts[name], name))}
    only = next((name for name in labels if not name.isdecimal()), None) if len(labels) == 1 else None
    return LabelledSet(path, Dataset(photos, only, annotated, tuple(unlabelled)), labels)


def refuse_whole_photos(path: Path | str, crops: Dataset) -> None:
    """Raise an InputError if pictures that would pass for crops have boxes in a file beside their folder."""
    paths = {photo.path for photo in crops.photos}
    for beside in annotations_beside(_normal(path)):
        try:
            photos = [photo for photo in read_labelled(beside).everything.photos if photo.path in paths]
        except InputError:
            files = list(list_files(beside)) if beside.is_dir() else [beside]
            refuse_unread_labels(beside.parent, sorted(paths), files)
            continue
        if any(mark.width * mark.height < photo.width * photo.height / 2 for photo in photos for mark in photo.marks):
            raise InputError(f"{path}: these are whole photos, not crops: give their boxes, {beside}, as --positives")


def _normal(path: Path | str) -> Path:
    """One spelling for each path, so that they can be compared."""
    return Path(os.path.abspath(path))  # noqa: PTH100 (links keep their own names)


def _spellings(entries: Sequence[Entry]) -> dict[str, str]:
    """Labels that differ only in letter case are one. This gives the commonest spelling of each folded label."""
    spelt = Counter(shape.label.strip() for entry in entries for shape in entry.shapes if not shape.ignore)
    spellings = {folded(name): name for name in sorted(spelt, key=lambda name: (-spelt[name], name), reverse=True)}
    for name in spellings.values():
        too_long, missing = len(name) > MAX_LABEL_LENGTH, not name and len(spellings) > 1
        if too_long or missing:
            place = next(e.place for e in entries if any(s.label.strip() == name and not s.ignore for s in e.shapes))
            cause = "no label, though others have" if missing else f"a label of over {MAX_LABEL_LENGTH} characters"
            raise InputError(f"{place}: a box of this picture has {cause}")
    return spellings
