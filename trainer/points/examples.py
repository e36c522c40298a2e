"""The objects that have points, cut out, and which points trade places in a mirror."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from cascadec.detector.arrays import Floats, Pixels
from cascadec.detector.errors import InputError
from cascadec.detector.model import MAX_POINTS, Size
from cascadec.detector.progress import Progress
from cascadec.detector.wording import counted, listed

from ..samples.objects import Objects, cut_objects
from ..sets import Mark, Photo
from ..sets.reading import MAX_LABEL_LENGTH
from ..sets.text import folded, quoted
from ..split import MIN_OBJECTS, Found

_FARTHEST = 1  # from a box's centre, in its sides; a point beyond that is a slip
_SYMMETRY = 0.1  # of a box, by which a point's mean place may miss its partner's mirror image
_LOPSIDED = 0.3  # the difference between the mean object and its mirror image, beside its variance


@dataclass(frozen=True)
class Examples:
    names: tuple[str, ...]
    objects: Objects
    sizes: Floats  # of each one's own box, in pixels of its cut-out
    places: Floats  # (objects, points, 2) from the cut-out's centre, in its pixels; NaN where a point is missing
    flipped: tuple[int, ...] | None  # which point each becomes in a mirror, if copies may be mirrored


def _names(photos: Sequence[Photo]) -> tuple[str, ...]:
    """Those that some object has, in the sets' order. It raises the first fault in their points."""
    every = [photo.points_of(mark) for photo in photos for mark in photo.marks if not mark.ignore]
    if fault := next((each.fault for each in every if each.fault), None):
        raise InputError(fault)
    placed = {name for each in every for name, place in each.places.items() if place}
    spellings = {name: folded(name) for each in every for name in each.places if name in placed}
    firsts: dict[str, str] = {}
    return tuple(name for name, key in spellings.items() if firsts.setdefault(key, name) == name)


def true_places(photo: Photo, mark: Mark, names: Sequence[str]) -> Floats:
    """The x and y of each of these points, or NaN where the object lacks it."""
    if (points := photo.points_of(mark)).fault:
        raise InputError(points.fault)
    places = {folded(name): place for name, place in points.places.items()}
    return np.array([places.get(folded(name)) or (np.nan, np.nan) for name in names], float)


def examples_of(found: Found, box: Size, mirror: bool, progress: Progress) -> Examples:
    """Cut out at the detail that a patch with a box of that size needs."""
    names = _names([photo for photo, _ in found])
    _check_names(names)
    found = [(photo, [m for m in marks if any(photo.points_of(m).places.values())]) for photo, marks in found]
    found = [(photo, marks) for photo, marks in found if marks]
    marks = [(photo, mark) for photo, of_photo in found for mark in of_photo]
    boxes = np.array([mark[:4] for _, mark in marks], float).reshape(-1, 1, 4)
    places = np.reshape([true_places(*each, names) for each in marks], (-1, len(names), 2))
    shares = (places - boxes[..., :2]) / boxes[..., 2:] - 0.5
    far = (abs(shares) > _FARTHEST).any(axis=2)
    if far.any():
        number, point = np.argwhere(far)[0]
        example = "{} at {:g}, {:g} in {}".format(quoted(names[point]), *places[number, point], marks[number][0].path)
        if 2 * far.sum() > np.isfinite(shares[..., 0]).sum():
            raise InputError(f"most points lie far from their boxes, as {example}: measure them as the boxes are")
        progress.note(f"Leaving out {counted(int(far.sum()), 'point')} far outside the box, as {example}")
        shares[far] = np.nan
    for name, count in zip(names, np.isfinite(shares[..., 0]).sum(axis=0), strict=True):
        if count < MIN_OBJECTS // 2:
            cause = f"give it to {MIN_OBJECTS} or more, or leave it out"
            raise InputError(f"--points: only {counted(count, 'object')} to learn {quoted(name)} from: {cause}")
    objects = cut_objects(found, box, progress, edges=False)
    sides = boxes[:, 0, 2:]
    sizes = sides * sqrt(objects.box[0] * objects.box[1]) / np.sqrt(sides.prod(axis=1, keepdims=True))
    flipped = None
    if mirror:
        points = marks[0][0].points_of(marks[0][1])
        stated = dict(zip(points.places, [[*points.places][n] for n in points.flipped], strict=False))
        flipped = _flipped(names, stated, np.nanmean(shares, axis=0), objects.cutouts, progress)
    return Examples(names, objects, sizes, shares * sizes[:, None], flipped)


def _check_names(names: Sequence[str]) -> None:
    if not names:
        where = "CSV columns NAME_x and NAME_y, COCO's keypoints, or YOLO's with kpt_shape"
        raise InputError(f"--points: no object of the --positives has points: they are read from {where}")
    if len(names) > MAX_POINTS or max(map(len, names)) > MAX_LABEL_LENGTH:
        raise InputError(f"--points: a model has at most {MAX_POINTS}, with names of {MAX_LABEL_LENGTH} characters")


def _flipped(
    names: Sequence[str], stated: dict[str, str], shape: Floats, cutouts: Pixels, progress: Progress
) -> tuple[int, ...] | None:
    """By the set's word or by the names, if the mean shape or the objects' look bears that out."""
    partners = [stated.get(name) or _partner(name, names) for name in names]
    order = tuple(names.index(partner) if partner in names else n for n, partner in enumerate(partners))
    odd = abs(shape[list(order)] * (-1, 1) - shape).max(axis=1) > _SYMMETRY
    unpaired = [quoted(name) for n, name in enumerate(names) if odd[n] and order[n] == n]
    if not unpaired:
        return order
    unclear = f"it is not clear what becomes of {listed(unpaired)} in a mirror"
    if not _is_lopsided(cutouts):  # so the set shows all that a mirror would
        progress.note(f"Learning the points without mirrored copies, as {unclear}.")
        return None
    if not stated and order == tuple(range(len(names))):
        raise InputError(f"--points: {unclear}: call pairs left and right, give YOLO's flip_idx, or pass --no-mirror")
    return order


def _partner(name: str, names: Sequence[str]) -> str:
    """The name that has right for its left, or r for one l, or the reverse. Without one, it is its own."""
    own, others = folded(name), {folded(other): other for other in names}
    swaps = {"left": "right", "right": "left", "l": "r", "r": "l"}
    tried = (own[: side.start()] + swaps[side[0]] + own[side.end() :] for side in re.finditer("|".join(swaps), own))
    return next((others[other] for other in tried if other in others), name)


def _is_lopsided(cutouts: Pixels) -> bool:
    """Whether the objects mostly face one way, beyond what chance gives so few of them."""
    some = cutouts[:: len(cutouts) // 1000 + 1].astype(np.float32)
    mean = ((some - some.mean(axis=(1, 2), keepdims=True)) / (some.std(axis=(1, 2), keepdims=True) + 1)).mean(axis=0)
    return bool(((mean - mean[:, ::-1]) ** 2).mean() > _LOPSIDED * mean.var() + 4 / len(some))
