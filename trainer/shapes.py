"""The shapes of true boxes. The passes that find an object see it in a box of the window's shape and of equal area."""

from collections.abc import Iterable
from dataclasses import replace
from math import log, sqrt

import numpy as np

from cascadec.detector.arrays import Floats
from cascadec.detector.model import Size

from .sets import Mark, Photo

_ODD_ASPECT = log(1.5)  # from the usual one, at which a box of equal area has an overlap of 0.7
_MANY = 0.2


def log_aspects(marks: Iterable[Mark]) -> Floats:
    return np.array([log(mark.width / mark.height) for mark in marks])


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
