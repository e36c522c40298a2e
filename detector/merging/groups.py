"""What the ways of merging by groups share: bounded room for the hits, linking them, and each group's mean.

Where the hits outnumber the room, a hash of each box picks those that stay. That thins every group alike, whatever
the order of the scan, so the objects with the fewest windows are the first to go.
"""

from bisect import bisect_right
from typing import Any

import numpy as np

from ..arrays import Ints
from ..boxes import Hits
from ..jit import hot_kernel, inlined
from ..model import Chain, Grouping, Size
from ..scanning.kinds import level_kind
from ..scanning.options import Search
from .kind import LevelHits, Merged
from .nearby import BoxIndex, index_boxes, near

SPARE_ROOM = 256  # for a small picture that one object fills
MAX_ROOM = 2**26  # so that the C can count the numbers of all hits in 32 bits
HITS_AN_OBJECT = 4  # there is room for one object to that many hits
HASH_FACTORS = (40503, 30011, 12347)  # of x, y and width
HIT_WORK, PAIR_WORK = 700, 130  # of merging, for each hit and for each two
LEAST_ROOM = 16  # however small the cap


def linked(rule: Any, a: Ints, b: Ints) -> bool:
    """In kernels: whether two boxes belong to one group. They are a fifth of a mean side apart at most."""
    raise NotImplementedError


def capacity(settings: Grouping, search: Search, picture: Size, work: int | None = None) -> int:
    """How many hits are kept: in a capped scan, no more than there is `work` to merge."""
    room = min(SPARE_ROOM + (search.window_count(picture) >> 10) * settings.room, MAX_ROOM)
    return room if work is None else bisect_right(range(room + 1), _work(LEAST_ROOM) + work, key=_work) - 1


def fixed_work(search: Search, picture: Size) -> int:
    return _work(LEAST_ROOM)


def _work(hits: int) -> int:
    return HIT_WORK * hits + PAIR_WORK * hits * (hits - 1) // 2


def grouped(rule: tuple[Any, ...], search: Search, hits: LevelHits, room: int) -> Merged:
    """The mean box and the size of each group that `rule` links."""
    every = Hits.joined(found for _, found in hits)
    if truncated := len(every.sums) > room:
        every = every.ranked_by((every.boxes[:, :3].astype(np.int64) @ HASH_FACTORS) & 0xFFFF).take(slice(room))
    return Merged(_means(rule, search.model.chain, every.boxes).best_first(), truncated)


def _means(rule: tuple[Any, ...], chain: Chain, boxes: Ints) -> Hits:
    roots = np.arange(len(boxes), dtype=np.int32)
    _link(rule, boxes, index_boxes(boxes), np.empty_like(roots), roots)
    _, groups, counts = np.unique(roots, return_inverse=True, return_counts=True)
    # The sums are exact in doubles, and a quotient of one half is too, so this rounds halves to even.
    x, y, width, height = (np.rint(np.bincount(groups, column) / counts).astype(np.int32) for column in boxes.T)
    means = np.stack([x, y, width, level_kind(chain).heights(chain, width, height)], axis=1)
    return Hits(means, counts.astype(np.int32), np.zeros_like(x))


@inlined
def _root(parents: Ints, member: int) -> int:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


@hot_kernel
def _link(rule: Any, rows: Ints, index: BoxIndex, others: Ints, parents: Ints) -> None:
    """Each row starts as its own parent, and ends with one that its whole group shares."""
    for one in range(len(rows)):
        slack = (rows[one, 2] + rows[one, 3]) // 10
        for other in others[: near(index, rows[one], slack, others)]:
            if other > one and linked(rule, rows[one], rows[other]):
                parents[_root(parents, other)] = _root(parents, one)
    for member in range(len(rows)):
        parents[member] = _root(parents, member)
