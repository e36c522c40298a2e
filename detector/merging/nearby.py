"""Finding the boxes near a place, so that merging need not try every pair, and how far two overlap."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from ..jit import inlined

_ORIGIN = 1 << 19  # makes every coordinate positive

Sides = Any  # a box's x, y, width and height, as a row or a tuple


class BoxIndex(NamedTuple):
    """Boxes in order of their rank, then of their strip, then of x.

    No side of a box is above 2**rank, and the strips of a rank are that high.
    """

    keys: NDArray[np.int64]
    numbers: Ints  # of the rows that the keys stand for
    ranks: NDArray[np.int64]  # those that occur


def index_boxes(rows: Ints) -> BoxIndex:
    """For rows that start with x, y, width and height."""
    x, y, width, height = rows[:, :4].T.astype(np.int64)
    ranks = np.frexp(np.maximum(width, height) - 1)[1].astype(np.int64)
    keys = _key(ranks, (y + _ORIGIN) >> ranks, x)
    order = np.argsort(keys)
    return BoxIndex(keys[order], order.astype(np.int32), np.unique(ranks))


def _key(rank: Any, strip: Any, x: Any) -> Any:
    return (rank << 40) + (strip << 20) + x + _ORIGIN


_inlined_key: Any = inlined(_key)


@inlined
def shared_sides(a: Sides, b: Sides) -> tuple[int, int]:
    """The width and the height of what two boxes have in common. Where that is nothing, both are 0."""
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return (width, height) if width > 0 and height > 0 else (0, 0)


@inlined
def box_at(rows: Ints, n: int) -> Sides:
    """A row as a tuple, which is quicker to compile than an array."""
    return np.int64(rows[n, 0]), np.int64(rows[n, 1]), np.int64(rows[n, 2]), np.int64(rows[n, 3])


@inlined
def _count_below(keys: NDArray[np.int64], key: int) -> int:
    """`np.searchsorted`, which is slow to compile."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def near(index: BoxIndex, box: Sides, slack: int, found: Ints) -> int:
    """Put in `found` the number of every box within `slack` pixels of this one, and of a few more. Return how many."""
    count, top = 0, box[1] + _ORIGIN
    for rank in index.ranks:
        reach = slack + (1 << rank)
        for strip in range((top - reach) >> rank, ((top + box[3] + slack) >> rank) + 1):
            at = _count_below(index.keys, _inlined_key(rank, strip, box[0] - reach))
            last = _inlined_key(rank, strip, box[0] + box[2] + slack)
            while at < len(index.keys) and index.keys[at] <= last:
                found[count] = index.numbers[at]
                count, at = count + 1, at + 1
    return count
