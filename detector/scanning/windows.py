"""Taking the windows of a picture's levels through a chain's passes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..arrays import Flags, Ints
from ..cascade import Cascade, Outcome
from ..jit import hot_kernel
from ..model import Chain, Model, Pass
from ..parallel import stop_if_cancelled
from .candidates import Candidates, judge_all, moved
from .level import Level
from .pyramid import Pyramid

_STRIP_WINDOWS = 2**16  # a level is scanned in strips, so that memory stays small and Ctrl-C is heeded soon


class Region(NamedTuple):
    """A rectangle of a level's windows."""

    columns: range
    rows: range


class Visit(NamedTuple):
    """What one pass made of the windows that it saw on one level."""

    places: Ints
    columns: int
    outcome: Outcome
    mirrored: Flags | None = None  # which of them a later pass's network also scored mirrored


class Scanned(NamedTuple):
    level: Level
    found: Candidates  # the windows that every pass accepts
    visits: list[Visit]  # of each pass that saw any


class Scanner:
    """A model, packed for the kernels. Threads may share one."""

    def __init__(self, model: Model, pack: Callable[[Pass], Cascade] = Cascade) -> None:
        self._cascades = {id(each): pack(each) for each in model.passes}
        self._skipping: Cascade | None = None

    def cascade(self, source: Pass) -> Cascade:
        """That of one of the model's passes."""
        return self._cascades[id(source)]

    def scan(self, pyramid: Pyramid, level: Level, thin: bool = True) -> Scanned:
        return self.scan_all(pyramid, [level], thin)[0]

    def scan_all(self, pyramid: Pyramid, levels: Sequence[Level], thin: bool = True) -> list[Scanned]:
        """Each later pass judges all the levels' windows together, as a call costs more than a few patches do."""
        slid = [self.slide(pyramid, level, thin=thin) for level in levels]
        found, visits = [each for each, _ in slid], [[visit] for _, visit in slid]
        for number, later in enumerate(levels[0].chain.later if levels else ()):
            live = [n for n, each in enumerate(found) if len(each.sums)]
            judged = judge_all(
                pyramid, later, self.cascade(later), [(levels[n].sources[number], found[n]) for n in live]
            )
            for n, (left, outcome, mirrored) in zip(live, judged, strict=True):
                visits[n].append(Visit(found[n].places, visits[n][0].columns, outcome, mirrored))
                found[n] = left
        return list(map(Scanned, levels, found, visits))

    def slide(
        self, pyramid: Pyramid, level: Level, region: Region | None = None, thin: bool = True
    ) -> tuple[Candidates, Visit]:
        """Run the gate on a region of a level, or on all of it."""
        columns, rows = region or Region(range(level.windows(pyramid.size)[0]), level.scanned_rows(pyramid.size))
        gate = level.chain.gate
        height = max(_STRIP_WINDOWS // len(columns), 2 * gate.window[1])
        strips = [self._strip(pyramid, level, columns, rows, top, height) for top in range(0, len(rows), height)]
        places, exits, sums, moves = strips[0] if len(strips) == 1 else map(np.concatenate, zip(*strips, strict=True))
        visit, thinned = Visit(places, len(columns), Outcome(exits, sums)), thin and level.chain.grid.thinned
        table, depth = np.empty((4, len(exits)), np.int32), self.cascade(gate).depth
        count = _keep(places, exits, sums, depth, thinned, len(columns), columns.start, rows.start, level.step, table)
        kept, ranks, xs, ys = table[0, :count], table[1, :count], table[2, :count], table[3, :count]
        boxes = level.boxes(xs, ys)
        return Candidates.of(places[kept], moved(boxes, moves[ranks]) if gate.refinement else boxes, sums[kept]), visit

    def judge(self, pyramid: Pyramid, later: Pass, octave: int, found: Candidates) -> tuple[Candidates, Visit]:
        """Run a later pass on patches from that octave."""
        ((left, outcome, mirrored),) = judge_all(pyramid, later, self.cascade(later), [(octave, found)])
        return left, Visit(found.places, 1, outcome, mirrored)

    def _strip(
        self, pyramid: Pyramid, level: Level, columns: range, rows: range, top: int, height: int
    ) -> tuple[Ints, Ints, Ints, Ints]:
        """The places, exits and sums of the windows that are judged, and the moves of those that are accepted."""
        stop_if_cancelled()
        cascade, rows = self.cascade(level.chain.gate), rows[top : top + height]
        reader = cascade.reader(level.window_pixels(pyramid, columns, rows))
        places, xs, ys = (np.empty(len(rows) * len(columns), np.int32) for _ in range(3))
        _list_corners(len(columns), len(rows), level.step, top * len(columns), places, xs, ys)
        if (stage := level.skip_stage(level.chain)) is not None:
            exits = self._skipper(level.chain, stage).run(reader, xs, ys, np.zeros(len(xs), np.int32)).exits
            unskipped = np.ones(len(exits), np.bool_)
            _skip(exits == stage, len(columns), unskipped)
            judged = unskipped.nonzero()[0]
            places, xs, ys = places[judged], xs[judged], ys[judged]
        exits, sums = cascade.run(reader, xs, ys, np.zeros(len(xs), np.int32))
        accepted = (exits == cascade.depth).nonzero()[0]
        return places, exits, sums, cascade.refine(reader, xs[accepted], ys[accepted])

    def _skipper(self, chain: Chain, stage: int) -> Cascade:
        """The stages that decide which windows are skipped. They can use the gate's reader."""
        if not self._skipping:
            self._skipping = Cascade(replace(chain.gate, stages=chain.gate.stages[: stage + 1]))
        return self._skipping


@hot_kernel
def _list_corners(columns: int, rows: int, step: int, first: int, places: Ints, xs: Ints, ys: Ints) -> None:
    for row in range(rows):
        for column in range(columns):
            place = row * columns + column
            places[place], xs[place], ys[place] = first + place, column * step, row * step


@hot_kernel
def _skip(skips: Flags, columns: int, judged: Flags) -> None:
    """Each window that is judged and `skips` passes over the next in its row."""
    for first in range(0, len(skips), columns):
        for place in range(first + 1, first + columns):
            judged[place] = not (judged[place - 1] & skips[place - 1])


@hot_kernel
def _keep(
    places: Ints, exits: Ints, sums: Ints, depth: int, thin: bool, columns: int, left: int, top: int, step: int,
    kept: Ints,
) -> int:  # fmt: skip
    """Count the accepted windows that stay. `kept` gets their numbers among all and among the accepted, and corners.

    Thinning drops each that has a better accepted one beside it or among the three above; the earlier wins a tie.
    The row below has no say, so a chip can decide each row as soon as it is scanned.
    """
    rank, count = 0, 0
    for n in range(len(exits)):
        if exits[n] == depth:
            row, column, beaten = places[n] // columns, places[n] % columns, False
            for side in range(max(column - 1, 0) - column, min(column + 2, columns) - column if thin else -1):
                for other in (n + side, n + side - columns):
                    beaten |= other >= 0 and exits[other] == depth and sums[other] + (other < n) > sums[n]
            kept[0, count], kept[1, count] = n, rank
            kept[2, count], kept[3, count] = (left + column) * step, (top + row) * step
            rank, count = rank + 1, count + (not beaten)
    return count
