"""Merging as OpenCV's groupRectangles does it for a cascade, where its tolerance is a fifth."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Flags, Ints
from ..jit import hot_kernel, implements
from ..model import Neighbors, Size
from ..scanning.options import Search
from .groups import HITS_AN_OBJECT, capacity, grouped, linked
from .groups import fixed_work as fixed_work
from .kind import LevelHits, Merged, reported
from .nearby import BoxIndex, index_boxes, near


class NeighborRule(NamedTuple):
    links: bool


def objects(settings: Neighbors, search: Search, hits: LevelHits, picture: Size, work: int | None) -> Merged:
    room = capacity(settings, search, picture, work)
    groups, truncated = grouped(NeighborRule(settings.min_neighbors > 0), search, hits, room)
    if not settings.min_neighbors:
        return Merged(groups, truncated)
    kept, others = np.ones(len(groups.sums), np.bool_), np.empty(len(groups.sums), np.int32)
    _hide(groups.boxes, groups.sums, index_boxes(groups.boxes), settings.min_neighbors, others, kept)
    return reported(Merged(groups.take(kept), truncated), search, room // HITS_AN_OBJECT)


@implements(linked, NeighborRule)
def _linked(rule: NeighborRule, a: Ints, b: Ints) -> Any:
    across = max(abs(a[0] - b[0]), abs(a[0] + a[2] - b[0] - b[2]))
    down = max(abs(a[1] - b[1]), abs(a[1] + a[3] - b[1] - b[3]))
    return rule.links and 10 * max(across, down) <= min(a[2], b[2]) + min(a[3], b[3])


@hot_kernel
def _hide(rows: Ints, counts: Ints, index: BoxIndex, min_neighbors: int, others: Ints, kept: Flags) -> None:
    """Groups too small for OpenCV to report stay as well, for thresholds below the default, but hide nothing."""
    for outer in range(len(rows)):
        (x, y, width, height), count = rows[outer], counts[outer]
        if count > min_neighbors:
            slack_x, slack_y = (width + 2) // 5, (height + 2) // 5
            for inner in others[: near(index, rows[outer], max(slack_x, slack_y), others)]:
                box = rows[inner]
                across = box[0] >= x - slack_x and box[0] + box[2] <= x + width + slack_x
                down = box[1] >= y - slack_y and box[1] + box[3] <= y + height + slack_y
                if inner != outer and across and down and (count > counts[inner] or counts[inner] < 3):
                    kept[inner] = False
