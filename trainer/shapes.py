"""The shapes and sizes of true boxes. Passes see an object in a box of the window's shape and of equal area."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil, log, sqrt
from statistics import median

import numpy as np
from numpy.typing import ArrayLike

from cascadec.detector.arrays import Floats
from cascadec.detector.model import SIZE_REACH, Size
from cascadec.detector.progress import Progress
from cascadec.detector.wording import counted

from .sets import Mark, Photo
from .settings import FRAME_PIXELS
from .split import Split, window_for

_ODD_ASPECT = log(1.5)  # from the usual one, at which a box of equal area has an overlap of 0.7
_MANY = 0.2
_MANY_BOXES = 200


def log_aspects(marks: Iterable[Mark]) -> Floats:
    return np.array([log(mark.width / mark.height) for mark in marks])


def equal_widths(areas: ArrayLike, window: Size) -> Floats:
    """The widths of boxes that have these areas and the window's shape."""
    return np.asarray(np.sqrt(np.multiply(areas, window[0] / window[1])))


def vary_in_shape(marks: Iterable[Mark]) -> bool:
    """Whether boxes of one shape would lie badly on many of the objects."""
    aspects = log_aspects(marks)
    return bool(np.mean(abs(aspects - np.median(aspects)) > _ODD_ASPECT) > _MANY)


def with_shape(photo: Photo, window: Size) -> Photo:
    """The photo with its objects' boxes in the window's shape, so that no window on one is taken for a negative."""

    def shaped(mark: Mark) -> Mark:
        scale = sqrt(max(mark.width * mark.height, 0) / (window[0] * window[1]))
        width, height = scale * window[0], scale * window[1]
        return Mark(mark.x + (mark.width - width) / 2, mark.y + (mark.height - height) / 2, width, height)

    return replace(photo, marks=tuple(mark if mark.ignore else shaped(mark) for mark in photo.marks))


def least_boxed_width(groups: list[list[Mark]], window: Size, split: Split) -> int:
    """The width below which hardly an object was boxed, where many in a small camera's pictures show it; or 0."""
    if sum(map(len, groups)) < _MANY_BOXES or not split.in_scenes:
        return 0
    if median(photo.width * photo.height for photo in split.scenes) > 2 * FRAME_PIXELS:
        return 0
    area = min(np.quantile([mark.width * mark.height for mark in marks], 0.05) for marks in groups)
    least = ceil(float(equal_widths(area, window)))
    return min(least, 2 * window[0]) if least > 1.5 * window[0] else 0


def width_ranges(groups: list[list[Mark]], window: Size) -> Floats:
    """As boxes of the window's shape, and without the odd stray box of each label."""
    areas = [np.quantile([mark.width * mark.height for mark in marks], [0.005, 0.995]) for marks in groups]
    return equal_widths(areas, window)


def note_misfits(groups: list[list[Mark]], window: Size, progress: Progress) -> None:
    boxes = [mark for marks in groups for mark in marks]
    if small := sum(box.width * box.height < SIZE_REACH**2 * window[0] * window[1] for box in boxes):
        progress.note(f"{counted(small, 'object')} of {len(boxes):,} would be too small to find without --min-size.")
    suggested = window_for(*groups)
    if not 2 / 3 < window[0] * suggested[1] / (window[1] * suggested[0]) < 3 / 2:
        progress.note(f"--window has another shape than the boxes, which are about {suggested[0]}x{suggested[1]}.")
