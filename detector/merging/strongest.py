"""Merging in which the best of the boxes that overlap stays.

First each cell of the picture keeps its best box. That bounds the memory whatever the picture shows, and
does not depend on the order in which a chip meets the windows.
"""

import numpy as np

from ..arrays import Flags, Ints
from ..boxes import Hits
from ..jit import hot_kernel, inlined
from ..model import Size, Strongest
from ..scanning.options import Search
from .kind import LevelHits, Merged, reached, reported
from .nearby import BoxIndex, Sides, box_at, index_boxes, near, shared_sides

# Each object that is reported takes a search of the cells: so much, and so much for each cell and each box in one.
SEARCH_WORK, CELL_WORK, BOX_WORK = 400, 7, 180
TRAITS_WORK = 50  # more for each box, where they have labels or their own heights
# Boxes of two labels are one object if they share more percent of the larger one. A small one may lie on a large one.
OTHER_OVERLAP = 44


def objects(settings: Strongest, search: Search, hits: LevelHits, picture: Size, work: int | None) -> Merged:
    ranked = Hits.joined(
        _best_of_each_cell(Hits.joined(found for level, found in hits if level.cell == cell), cell, picture)
        for cell in {level.cell for level, _ in hits}
    ).best_first()
    index, by_side = index_boxes(ranked.boxes), settings.measure == "side"
    kept, others = np.ones(len(ranked.sums), np.bool_), np.empty(len(ranked.sums), np.int32)
    _suppress(ranked.boxes, ranked.labels, index, settings.overlap, by_side, others, kept)
    if work is None:
        return Merged(ranked.take(kept), False)
    boxes = reached(ranked, search)
    each = SEARCH_WORK + CELL_WORK * _cells(search, picture) + box_work(search) * boxes
    return reported(Merged(ranked.take(kept), False), search, work // each)


def fixed_work(search: Search, picture: Size) -> int:
    """Emptying the cells, and the last search, which shows whether any box is left."""
    return 2 * SEARCH_WORK + (2 * CELL_WORK + box_work(search)) * _cells(search, picture)


def box_work(search: Search) -> int:
    return BOX_WORK + TRAITS_WORK * any(each.gives_traits for each in search.model.passes)


def _cells(search: Search, picture: Size) -> int:
    """Each row of cells counts for two more."""
    cells = {level.cell for level in search.levels_for(picture)}
    return sum((-(-picture[0] // width) + 2) * -(-picture[1] // height) for width, height in cells)


def _best_of_each_cell(hits: Hits, cell: Size, picture: Size) -> Hits:
    hits = hits.best_first()
    return hits.take(np.unique(cells_of(hits, cell, picture), return_index=True)[1])


def cells_of(hits: Hits, cell: Size, picture: Size) -> Ints:
    """A number for the cell that each one's centre is in."""
    centres = hits.boxes[:, :2] + (hits.boxes[:, 2:] >> 1)
    column, row = (centres.clip(0, np.subtract(picture, 1)) // cell).T
    return np.asarray(row * picture[0] + column)


@inlined
def _overlap(a: Sides, b: Sides, same_label: bool, percent: int, by_side: bool) -> bool:
    width, height = shared_sides(a, b)
    if not same_label:
        return bool(100 * width * height > OTHER_OVERLAP * max(a[2] * a[3], b[2] * b[3]))
    if by_side:
        return bool(100 * width > percent * min(a[2], b[2]) or 100 * height > percent * min(a[3], b[3]))
    return bool(100 * width * height > percent * min(a[2] * a[3], b[2] * b[3]))


@hot_kernel
def _suppress(
    rows: Ints, labels: Ints, index: BoxIndex, percent: int, by_side: bool, others: Ints, kept: Flags
) -> None:
    for best in range(len(rows)):
        if kept[best]:
            box = box_at(rows, best)
            for n in range(near(index, box, 0, others)):
                other = others[n]
                if other > best and _overlap(box, box_at(rows, other), labels[best] == labels[other], percent, by_side):
                    kept[other] = False
