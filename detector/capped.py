"""A scan within `--max-work`. Every window is judged first, and then the chip's walk through them is followed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from .boxes import Box, whole_boxes
from .budget import THINNING, Budget
from .cascade import Outcome
from .merging.strongest import cells_of
from .model import Strongest
from .scanning.candidates import Candidates
from .scanning.pyramid import Pyramid
from .scanning.windows import Scanned, Scanner, Visit
from .work import gate_work, pass_work

RANKS = 64  # a candidate's sum is ranked among those before it in so many steps
_NEIGHBOURS = (0, -1), (0, 1), (-1, -1), (-1, 0), (-1, 1)  # the rows and columns to the windows that can thin one


class _Level:
    """What becomes of a level's windows if there is work for them all, and how far each really gets."""

    def __init__(self, scanner: Scanner, pyramid: Pyramid, budget: Budget, number: int) -> None:
        level, self.rates = budget.levels[number], budget.rates[number]
        self.level, self.chain = level, level.chain
        self.row_work, self.width = budget.row_work[number], budget.widths[number]
        self.due = level.due(pyramid.size)[level.chain.gate.window[1] - 1 :: level.step].tolist()
        _, self.found, self.visits = scanner.scan(pyramid, level, thin=False)
        (places, self.columns, (exits, sums), _), gate = self.visits[0], gate_work(level.chain)
        self.worst, self.totals = gate.worst, np.append(0, np.cumsum(gate.windows[exits], dtype=np.int64))
        self.starts = np.searchsorted(places, np.arange(len(self.due) + 1) * self.columns).tolist()
        self.accepted = (exits == len(gate.windows) - 1).nonzero()[0].tolist()
        # For each accepted window's place, its sum after each pass that saw it, and the work of each later one.
        self.sums = {int(places[window]): [int(sums[window])] for window in self.accepted}
        self.work: dict[int, list[int]] = {place: [] for place in self.sums}
        for later, more, visit in zip(level.chain.later, self.rates.patches, self.visits[1:], strict=False):
            rates = pass_work(later)
            rows = np.column_stack([visit.places, *visit.outcome, np.array(visit.mirrored)]).tolist()
            for place, passed, total, mirrored in rows:
                self.sums[place].append(total)
                self.work[place].append(int(rates.patches[passed]) + more + rates.mirrored * mirrored)
        self.tried = np.zeros(len(places), np.bool_)  # the windows that the gate got to
        self.passes: dict[int, int] = {}  # how many saw each accepted window that the gate got to
        self.followed: list[int] = []  # the places of those that were neither thinned nor dropped
        # For each place whose box may get points as it wins its cell: the cell, the box's rank, and the work.
        self.claims: dict[int, tuple[tuple[int, ...], list[int], int]] = {}
        if budget.points and isinstance(budget.search.model.merge, Strongest):
            hits, least = (
                whole_boxes(budget.search, level.chain, self.found),
                budget.search.model.zero + budget.search.threshold,
            )
            rows = np.column_stack([self.found.places, cells_of(hits, level.cell, pyramid.size), *hits]).tolist()
            self.claims = {
                place: (
                    (cell, *level.cell),
                    [-total, y, x, width, height, label],
                    budget.points.of(width, height, pyramid.size),
                )
                for place, cell, x, y, width, height, total, label in rows
                if total >= least
            }

    def is_thinned(self, place: int) -> bool:
        column, own = place % self.columns, self.sums[place][0]
        return self.chain.grid.thinned and any(
            self.sums[other][0] + (other < place) > own
            for down, across in _NEIGHBOURS
            if 0 <= column + across < self.columns and (other := place + down * self.columns + across) in self.passes
        )

    def outcome(self) -> Scanned:
        visits = []
        for number, visit in enumerate(self.visits):
            seen = np.isin(visit.places, [at for at, n in self.passes.items() if n > number]) if number else self.tried
            visits.append(Visit(visit.places[seen], visit.columns, Outcome(*(each[seen] for each in visit.outcome))))
        kept = np.isin(self.found.places, self.followed)
        return Scanned(self.level, Candidates(*(column[kept] for column in self.found)), visits)


class CappedScan:
    """Rows of windows go in the order in which row input can scan them. Nothing starts unless its worst case fits."""

    def __init__(self, scanner: Scanner, pyramid: Pyramid, budget: Budget) -> None:
        self.dropped = False
        self.spent = budget.fixed  # merging aside
        self.budget, self._left = budget, budget.start
        self._ranges: dict[int, tuple[int, int]] = {}  # of the sums that have come to each later pass
        self._cells: dict[tuple[int, ...], list[int]] = {}  # the rank of the box that each holds
        levels = [_Level(scanner, pyramid, budget, number) for number in range(len(budget.levels))]
        rows = sorted((due, n, row) for n, level in enumerate(levels) for row, due in enumerate(level.due))
        for (before, *_), (due, number, row) in pairwise([(0, 0, 0), *rows]):
            self._left = min(self._left + (due - before) * budget.refill, budget.depth)
            self._scan_row(levels[number], row)
        self._left = min(self._left + (pyramid.size[1] + 1 - max(rows, default=[0])[0]) * budget.refill, budget.depth)
        self.levels = [level.outcome() for level in levels]

    def with_work_for_points(self, boxes: list[Box]) -> list[Box]:
        """A box that is the mean of a group has not paid for its points yet, so it does from what is left."""
        points, picture = self.budget.points, self.budget.picture
        if points and not isinstance(self.budget.search.model.merge, Strongest):
            totals = np.cumsum([points.of(box.width, box.height, picture) for box in boxes])
            return boxes[: np.count_nonzero(totals <= self._left)]
        return boxes

    def _fits(self, work: int) -> bool:
        self.dropped |= self._left < work
        return self._left >= work

    def _spend(self, work: int) -> None:
        self._left -= work
        self.spent += work

    def _scan_row(self, level: _Level, row: int) -> None:
        """As work runs short, the widest levels, whose objects cost most to find, are the first to skip rows."""
        reserve = self.budget.reserve // max(self.budget.widths) * level.width
        if not self._fits(level.row_work + level.rates.needs[0] + reserve):
            return
        self._spend(level.row_work)
        if not level.chain.grid.thinned:
            for place in self._slide(level, row):
                self._follow(level, place)
            return
        unused = level.columns
        for place, _ in pairwise(chain(self._slide(level, row), [0])):  # each waits for the next that is accepted
            self._follow(level, place)
            unused = level.columns - 1 - place % level.columns
        self._spend(-THINNING * unused)

    def _slide(self, level: _Level, row: int) -> Iterator[int]:
        """The places of the windows that are accepted, up to the first for which there may be too little work."""
        at, end = level.starts[row : row + 2]
        accepted = level.accepted[bisect_left(level.accepted, at) : bisect_left(level.accepted, end)]
        for window in [*accepted, end]:
            wanted = min(window + 1, end)
            stop = bisect_right(level.totals, level.totals[at] + self._left - level.worst, at, wanted)
            self._spend(int(level.totals[stop] - level.totals[at]))
            level.tried[at:stop], at = True, stop
            if stop < wanted:
                self.dropped = True
                return
            if window < end:
                level.passes[place := int(level.visits[0].places[window])] = 1
                yield place

    def _follow(self, level: _Level, place: int) -> None:
        """The lower a candidate's sum is among those so far, the more work must be left for it to go on."""
        if level.is_thinned(place):
            return
        for number, (total, work) in enumerate(zip(level.sums[place], level.work[place], strict=False), 1):
            low, high = self._ranges.get(number, (total, total))
            low, high = self._ranges[number] = min(low, total), max(high, total)
            rank = (high - total) // ((high - low) // RANKS + 1)
            if not self._fits(level.rates.needs[number] + self.budget.reserve // RANKS * rank):
                return
            self._spend(work)
            level.passes[place] += 1
        if place in level.claims:  # row input has to find a box's points now, before the rows are gone
            cell, order, work = level.claims[place]
            if cell not in self._cells or order < self._cells[cell]:
                if not self._fits(work):
                    return
                self._spend(work)
                self._cells[cell] = order
        level.followed.append(place)
