"""Running one pass's stages on windows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import features, learners
from .arrays import Ints, Pixels
from .features.channels import descriptions, mirrored
from .features.kind import Reader, enter
from .jit import hot_kernel, inlined
from .learners.kind import score
from .model import Feature, Pass
from .network import Evaluator


class Outcome(NamedTuple):
    """One entry a window."""

    exits: Ints  # how many stages the window got through
    sums: Ints  # its sum where it left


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
        """Judge the windows whose top left corners are at `xs`, `ys`, each from its sum in `starts`."""
        outcome = Outcome(np.empty(len(xs), np.int32), starts.astype(np.int32))
        _run(reader, self._table, self._bounds, self._floors, self.source.soft, xs, ys, *outcome)
        if self._network and len(left := (outcome.exits == len(self._floors)).nonzero()[0]):
            outcome.sums[left] = _weighed(self._network, reader, xs[left], ys[left], outcome.sums[left])
            outcome.exits[left] += outcome.sums[left] >= self._network.floor
        return outcome

    def run_patches(self, patches: Pixels, starts: Ints | None = None) -> Outcome:
        """Judge a stack of windows, shaped (count, height, width)."""
        starts = np.zeros(len(patches), np.int32) if starts is None else starts
        return self.run(*self.patch_reader(patches), starts)

    def running_sums(self, patches: Pixels) -> Ints:
        """What the stages so far add up to in each of a stack of windows, floors aside: (floors, count)."""
        sums = np.empty((len(self._floors), len(patches)), np.int32)
        reader, xs, ys = self.patch_reader(patches)
        _accumulate(reader, self._table, self._bounds, xs, ys, sums)
        if self._network:
            return np.vstack([sums, _weighed(self._network, reader, xs, ys, sums[-1])])
        return sums

    def patch_reader(self, patches: Pixels) -> tuple[Reader, Ints, Ints]:
        """A reader for a stack of windows, and their corners."""
        count, height, width = patches.shape
        tops = np.arange(0, count * height, height, dtype=np.int32)
        return self.reader(np.ascontiguousarray(patches).reshape(-1, width)), np.zeros_like(tops), tops

    def moves(self, reader: Reader, xs: Ints, ys: Ints) -> Ints:
        """The clamped x, y and size of each window's move; zeros if the pass makes none."""
        if self._network and len(xs):
            return self._network(descriptions(reader, xs, ys))[:, 1:].copy()
        moves = np.zeros((len(xs), 3), np.int32)
        if refinement := self.source.refinement:
            _move(reader, self._table, self._bounds[-4:], refinement.limit, xs, ys, moves)
        return moves


def _weighed(network: Evaluator, reader: Any, xs: Ints, ys: Ints, starts: Ints) -> Ints:
    """The sums after the network, and after its second look at the windows that it doubts."""
    scores = network(descriptions(reader, xs, ys))[:, 0]
    sums = starts + scores
    if network.doubt and len(again := ((sums >= network.doubt[0]) & (sums < network.doubt[1])).nonzero()[0]):
        sums[again] += (network(descriptions(mirrored(reader), xs[again], ys[again]))[:, 0] - scores[again]) >> 1
    return sums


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
        for axis in range(3):
            total = _total(table, bounds[axis], bounds[axis + 1], reader, place)
            moves[window, axis] = min(max(total, -limit), limit)
