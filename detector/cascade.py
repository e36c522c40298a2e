"""Running one pass's stages on windows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import features, learners
from .arrays import Flags, Ints, Pixels
from .features.channels import descriptions, mirrored, of_rows
from .features.kind import Reader, enter
from .features.pixels import PixelReader
from .jit import hot_kernel, inlined
from .learners.kind import score
from .learners.tree import TreeTable, find_leaves
from .model import MOVES, Feature, Pass
from .network import Evaluator, choose_labels

TRAITS = ("label", "stretch")  # what a network can say of a box, beside its score and its moves
_TOGETHER = 1024  # windows, whose pixels stay in the cache


class Outcome(NamedTuple):
    """One entry a window."""

    exits: Ints  # how many stages the window got through
    sums: Ints  # its sum where it left


class Judgement(NamedTuple):
    """All that a pass makes of each of a stack of patches."""

    exits: Ints
    sums: Ints
    moves: Ints  # of the box, as in MOVES; zeros unless the patch is accepted
    mirrored: Flags  # whether the network also scored the mirror image
    traits: Ints  # as in TRAITS; zeros unless its network gives them


def feature_rows(listed: Sequence[Feature]) -> Ints:
    """Features as readers take them: one a row, padded with zeros."""
    longest = max(map(len, listed))
    return np.array([feature + (0,) * (longest - len(feature)) for feature in listed], np.int32)


class Cascade:
    """A pass, packed for the kernels."""

    def __init__(self, source: Pass) -> None:
        self.source, self.depth = source, len(source.floors)  # the exit of a window that is accepted
        every = [learner for group in source.groups for learner in group]
        self._table = learners.KINDS[type(every[0])].table(every)
        self._features = feature_rows([feature for learner in every for feature in learner.features])
        self._bounds = np.cumsum([0] + [len(group) for group in source.groups], dtype=np.int32)
        self._floors = np.array([stage.floor for stage in source.stages], np.int32)
        self._network = Evaluator(source.network) if source.network else None

    def reader(self, image: Pixels) -> Reader:
        return features.KINDS[self.source.features].reader(image, self.source.window, self._features)

    def run(self, reader: Reader, xs: Ints, ys: Ints, starts: Ints) -> Outcome:
        """Run the stages on the windows whose top left corners are at `xs`, `ys`, each from its sum in `starts`."""
        outcome = Outcome(np.empty(len(xs), np.int32), starts.astype(np.int32))
        if isinstance(reader, PixelReader) and isinstance(self._table, TreeTable) and self.source.soft:
            scratch = np.empty((3, _TOGETHER), np.uint32)
            _run_together(reader, self._table, self._bounds, self._floors, xs, ys, *outcome, *scratch)
        else:
            _run(reader, self._table, self._bounds, self._floors, self.source.soft, xs, ys, *outcome)
        return outcome

    def judge(self, patches: Pixels, starts: Ints | None = None, boxes: Ints | None = None) -> Judgement:
        """Run the whole pass on a stack of windows, shaped (count, height, width). `boxes` are theirs, in 64ths."""
        reader, xs, ys = self.patch_reader(patches)
        starts = np.zeros_like(xs) if starts is None else starts
        if self.source.network:  # which shares each description with the trees
            rows = descriptions(reader, xs, ys)
            exits, sums = self.run(of_rows(reader, rows), xs, np.arange(len(xs), dtype=np.int32), starts)
        else:
            exits, sums = self.run(reader, xs, ys, starts)
        moves, twice = np.zeros((len(xs), len(MOVES)), np.int32), np.zeros(len(xs), np.bool_)
        left, traits = (exits == len(self._floors)).nonzero()[0], np.zeros((len(xs), len(TRAITS)), np.int32)
        if self.source.network and len(left):
            judged = self._run_network(reader, rows[left], ys[left], sums[left], None if boxes is None else boxes[left])
            sums[left], moves[left], twice[left], traits[left] = judged
            exits[left] += sums[left] >= self.source.network.floor
        elif len(left):
            moves[left] = self.refine(reader, xs[left], ys[left])
        return Judgement(exits, sums, moves, twice, traits)

    def run_patches(self, patches: Pixels, starts: Ints | None = None) -> Outcome:
        return Outcome(*self.judge(patches, starts)[:2])

    def running_sums(self, patches: Pixels) -> Ints:
        """What the stages so far add up to in each of a stack of windows, floors aside: (floors, count)."""
        sums = np.empty((len(self._floors), len(patches)), np.int32)
        reader, xs, ys = self.patch_reader(patches)
        if not self._network:
            _accumulate(reader, self._table, self._bounds, xs, ys, sums)
            return sums
        rows = descriptions(reader, xs, ys)
        _accumulate(of_rows(reader, rows), self._table, self._bounds, xs, np.arange(len(xs), dtype=np.int32), sums)
        return np.vstack([sums, self._run_network(reader, rows, ys, sums[-1])[0]])

    def patch_reader(self, patches: Pixels) -> tuple[Reader, Ints, Ints]:
        """A reader for a stack of windows, and their corners."""
        count, height, width = patches.shape
        tops = np.arange(0, count * height, height, dtype=np.int32)
        return self.reader(np.ascontiguousarray(patches).reshape(-1, width)), np.zeros_like(tops), tops

    def refine(self, reader: Reader, xs: Ints, ys: Ints) -> Ints:
        """How the refinement moves each window's box; zeros if there is none."""
        moves = np.zeros((len(xs), len(MOVES)), np.int32)
        if refinement := self.source.refinement:
            _move(reader, self._table, self._bounds[-len(MOVES) - 1 :], refinement.limit, xs, ys, moves)
        return moves

    def _run_network(
        self, reader: Any, rows: Pixels, tops: Ints, starts: Ints, boxes: Ints | None = None
    ) -> tuple[Ints, Ints, Flags, Ints]:
        """The sums after the network, the moves, which windows it scored mirrored too, and the traits."""
        assert self._network and self.source.network
        outputs = self._network(rows)
        sums, (low, high) = starts + outputs["score"], self.source.network.mirror_range or (0, 0)
        traits = np.zeros((len(rows), len(TRAITS)), np.int32)
        if self.source.network.offsets:
            traits[:, 0], gains = choose_labels(self.source.network, outputs, boxes)
            sums += gains
        traits[:, 1] = outputs.get("stretch", 0)
        again = (sums >= low) & (sums < high)
        if again.any():
            second = self._network(descriptions(mirrored(reader), np.zeros_like(tops[again]), tops[again]))["score"]
            sums[again] += (second - outputs["score"][again]) >> 1
        return sums, np.stack([outputs[name] for name in MOVES], axis=1), again, traits


@inlined
def _total(table: Any, first: int, last: int, reader: Any, place: Any) -> int:
    total = 0
    for learner in range(first, last):
        total += score(table, learner, reader, place)
    return total


@hot_kernel
def _run(
    reader: Any, table: Any, bounds: Ints, floors: Ints, soft: bool, xs: Ints, ys: Ints, exits: Ints, sums: Ints
) -> None:
    for window in range(len(xs)):
        place = enter(reader, xs[window], ys[window])
        total, passed = np.int64(sums[window]), len(floors)
        for stage in range(len(floors)):
            if stage and not soft:
                total = np.int64(0)
            total += _total(table, bounds[stage], bounds[stage + 1], reader, place)
            if total < floors[stage]:
                passed = stage
                break
        exits[window], sums[window] = passed, total


@hot_kernel
def _run_together(
    reader: PixelReader, table: TreeTable, bounds: Ints, floors: Ints, xs: Ints, ys: Ints, exits: Ints, sums: Ints,
    windows: Any, places: Any, leaves: Any,
) -> None:  # fmt: skip
    """`_run` for a soft pass, on many windows at once. That is twice as fast, as no branch depends on a pixel."""
    for first in range(0, len(xs), len(windows)):
        count = min(len(xs) - first, len(windows))
        for n in range(count):
            windows[n], places[n] = first + n, enter(reader, xs[first + n], ys[first + n])
        for stage in range(len(floors)):
            for tree in range(bounds[stage], bounds[stage + 1]):
                scores = table.scores[find_leaves(table, tree, reader, places[:count], leaves) :]
                floor, kept = floors[stage] if tree + 1 == bounds[stage + 1] else -(2**31), np.uint64(0)
                for n in range(count):
                    window, place = windows[n], places[n]
                    total = sums[window] + scores[leaves[n]]
                    passes = total >= floor
                    exits[window], sums[window], windows[kept], places[kept] = stage + passes, total, window, place
                    kept += np.uint64(passes)
                count = int(np.int64(kept))
            if not count:
                break


@hot_kernel
def _accumulate(reader: Any, table: Any, bounds: Ints, xs: Ints, ys: Ints, sums: Ints) -> None:
    for window in range(len(xs)):
        place, total = enter(reader, xs[window], ys[window]), 0
        for stage in range(len(sums)):
            total += _total(table, bounds[stage], bounds[stage + 1], reader, place)
            sums[stage, window] = total


@hot_kernel
def _move(reader: Any, table: Any, bounds: Ints, limit: int, xs: Ints, ys: Ints, moves: Ints) -> None:
    for window in range(len(xs)):
        place = enter(reader, xs[window], ys[window])
        for axis in range(moves.shape[1]):
            total = _total(table, bounds[axis], bounds[axis + 1], reader, place)
            moves[window, axis] = min(max(total, -limit), limit)
