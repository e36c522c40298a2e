"""How far the points of found boxes lie from a set's."""

from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from cascadec.detector.boxes import Box
from cascadec.detector.wording import counted

from ..sets import Mark, Photo
from .examples import true_places


class PointErrors(NamedTuple):
    """Mean distances, in sides of the true box. The side of an oblong one is the root of its area."""

    objects: int  # that were found, and have some of the points
    mean: float
    by_name: dict[str, float]

    def describe(self) -> str:
        return (
            f"The points are off by {self.mean:.1%} of the box's side on average, on {counted(self.objects, 'object')}."
        )


def point_errors(names: Sequence[str], hits: Iterable[tuple[Photo, Mark, Box]]) -> PointErrors | None:
    """None if none of these objects has a point of those names."""
    rows = [
        np.hypot(*(true_places(photo, mark, names) - [*box.points.values()]).T) / sqrt(mark.width * mark.height)
        for photo, mark, box in hits
    ]
    errors = np.ma.masked_invalid(np.reshape(rows, (-1, len(names))))
    if not errors.count():
        return None
    by_name = {name: float(column.mean()) for name, column in zip(names, errors.T, strict=True) if column.count()}
    return PointErrors(int(np.count_nonzero(errors.count(axis=1))), float(errors.mean()), by_name)
