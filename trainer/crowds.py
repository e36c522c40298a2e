"""Whether a set's objects come in crowds, as cells or parts on a tray do, and what a detector must then allow for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from .overlaps import shared_area
from .sets import Mark, Photo
from .settings import FRAME_PIXELS

_LEAST_CROWD = 5  # objects in the mean picture
_AT_EDGE = 1.5  # pixels


class Crowd(NamedTuple):
    """What the pictures of a crowd show."""

    density: float  # objects a frame
    cut: float  # the share of the objects that reach the picture's edge

    @property
    def often_cut(self) -> bool:
        return self.cut > 0.1


def crowd_in(scenes: Sequence[Photo]) -> Crowd | None:
    """The crowd in whole pictures whose marks are objects, or None if objects are rare there."""
    found = [(photo, [mark for mark in photo.marks if not mark.ignore]) for photo in scenes]
    count = sum(len(marks) for _, marks in found)
    if count < _LEAST_CROWD * max(len(scenes), 1):
        return None
    cut = sum(at_edge(mark, photo) for photo, marks in found for mark in marks)
    frames = sum(photo.width * photo.height for photo in scenes) / FRAME_PIXELS
    return Crowd(count / frames, cut / count)


def usual_overlap(scenes: Sequence[Photo]) -> int:
    """The percent of the smaller box within which 19 objects in 20 overlap their nearest like neighbour."""
    alike = defaultdict[tuple[int, str], list[Mark]](list)  # objects of two labels may lie on each other anyway
    for number, photo in enumerate(scenes):
        for mark, label in zip_longest(photo.marks, photo.labels):
            alike[number, label] += [] if mark.ignore else [mark]
    overlaps = [share for marks in alike.values() for share in nearest_overlaps(marks, range(len(marks)))]
    return round(100 * np.quantile(overlaps or [0], 0.95))


def at_edge(mark: Mark, photo: Photo) -> bool:
    """Whether a box reaches or crosses the picture's edge."""
    return min(mark.x, mark.y, photo.width - mark.x - mark.width, photo.height - mark.y - mark.height) < _AT_EDGE


def nearest_overlaps(marks: Sequence[Mark], numbers: Iterable[int]) -> Iterator[float]:
    """For some of the boxes, the most that each has in common with another, as a share of the smaller of the two."""
    boxes = np.array([mark[:4] for mark in marks]).reshape(-1, 4)
    by_left = boxes[boxes[:, 0].argsort()]
    lefts, rights = by_left[:, 0].copy(), np.maximum.accumulate(by_left[:, 0] + by_left[:, 2])
    for box in boxes[list(numbers)]:
        near = by_left[rights.searchsorted(box[0]) : lefts.searchsorted(box[0] + box[2], "right")]
        shares = shared_area(near, box) / np.minimum(near[:, 2] * near[:, 3], box[2] * box[3]).clip(1)
        yield float(np.sort(shares)[:-1].max(initial=0))  # the largest is with itself
