"""Why objects were missed, as far as their boxes tell, and what to do about it."""

from collections.abc import Container, Sequence
from math import sqrt
from typing import NamedTuple

from cascadec.detector.model import Chain
from cascadec.detector.scanning.options import Search

from .crowds import at_edge, nearest_overlaps
from .sets import Mark, Photo

_CROWDED = 0.2  # the share of the smaller box that two objects have in common
_NOTABLE = 0.25  # the share of the misses from which a cause is worth advice


class Misses(NamedTuple):
    """How many missed objects have each cause. Each counts for the first that applies."""

    small: int  # narrower than the smallest size scanned
    cut: int  # at the picture's edge
    crowded: int
    other: int

    def advice(self, min_size: int) -> list[str]:
        """A line for each cause of many of the misses, the commonest first."""
        remedies = (
            f"were under the smallest size scanned, {min_size} pixels wide. Try a smaller --min-size, which may go "
            "below the model's window, or a larger frame.",
            "were at the picture's edge. Aim the camera so that objects are wholly in view.",
            "overlapped another object. Spread the objects out, or box a smaller part of each.",
            "were in plain view. Train on more objects that look like them, or lower --threshold.",
        )
        causes = sorted(zip(self, remedies, strict=True), reverse=True)
        total = sum(self)
        return [f"Of the {total:,} missed, {count:,} {remedy}" for count, remedy in causes if count > _NOTABLE * total]


def scanned_width(mark: Mark, chain: Chain) -> float:
    """What --min-size and --max-size go by. Where boxes stretch, that of the window's shape with the same area."""
    return sqrt(max(mark.width * mark.height, 0) * chain.box[0] / chain.box[1]) if chain.stretch else mark.width


def count_misses(photos: Sequence[Photo], hits: Container[tuple[int, int | None]], search: Search) -> Misses:
    """`hits` holds the numbers of the photo and of the mark of each object that was found."""
    counts, chain = [0] * len(Misses._fields), search.model.chain
    for number, photo in enumerate(photos):
        missed = [at for at, mark in enumerate(photo.marks) if not mark.ignore and (number, at) not in hits]
        for at, shared in zip(missed, nearest_overlaps(photo.marks, missed), strict=True):
            mark = photo.marks[at]
            small = scanned_width(mark, chain) < search.min_size
            counts[(small, at_edge(mark, photo), shared > _CROWDED, True).index(True)] += 1
    return Misses(*counts)
