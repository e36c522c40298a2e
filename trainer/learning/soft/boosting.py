"""Real AdaBoost of trees, on pools that take in new samples as the trees improve."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Ints, Pixels
from cascadec.detector.cascade import Cascade
from cascadec.detector.model import Pass, Stage, Tree

from ...calibrating.floor_search import OPEN
from ...checkpoints import State
from ...parallel import in_slices
from ...recipe import SoftPass
from ...samples.pool import SCORE_UNIT, Samples, joined, losses, resampled
from .trees import TreeGrower, row_tree

SIGNS = 1, -1  # of the two pools: the positives, and the negatives
_REFIT_STEP = 0.35
_REFIT_SMOOTHING = 5e-4  # keeps the scores of leaves that few samples reach as they are


def row_scorer(stages: Sequence[Stage], length: int) -> Callable[[Pixels], Ints]:
    """What stages of trees give to rows of bytes, by the reference detector."""
    if not stages:
        return lambda rows: np.zeros(len(rows), np.int32)
    trees = tuple(tree for stage in stages for tree in stage.learners)
    cascade = Cascade(Pass("pixels", (length, 1), (Stage(trees, OPEN),), soft=True))
    return lambda rows: cascade.run_patches(rows[:, None]).sums


class Booster:
    """Adds to a state's stages, each one tree over rows of `length` bytes, and keeps its pools' sums up to date."""

    def __init__(self, plan: SoftPass, length: int, state: State) -> None:
        state.pools = state.pools or [Samples.of(np.empty((0, length), np.uint8)) for _ in SIGNS]
        self._plan, self.length, self._stages, self.pools = plan, length, state.stages, state.pools

    @property
    def trees(self) -> list[Tree]:
        return [tree for stage in self._stages for tree in stage.learners if isinstance(tree, Tree)]

    def boundary(self) -> float:
        """The sum at which the losses of the two classes weigh the same; 0 until there are samples of both."""
        if not all(pool.size for pool in self.pools):
            return 0.0
        low, high = min(int(pool.sums.min()) for pool in self.pools), max(int(pool.sums.max()) for pool in self.pools)
        positives, negatives = (np.bincount(p.sums - low, p.counts, high - low + 1) / p.seen for p in self.pools)
        sums = np.arange(low, high + 1, dtype=np.int32)
        low, high = low - 20 * SCORE_UNIT, high + 20 * SCORE_UNIT
        while high - low > 1:
            middle = (low + high) // 2
            missed, false = (positives * losses(sums, 1, middle)).sum(), (negatives * losses(sums, -1, middle)).sum()
            low, high = (low, middle) if missed > self._plan.negative_weight * false else (middle, high)
        return float(low)

    def add(self, sign: int, mined: Iterable[Samples], boundary: float, rng: np.random.Generator) -> None:
        """Add samples to a pool, which never holds much more than its capacity."""
        side, capacity, waiting, count = SIGNS.index(sign), self._plan.capacity, [], 0
        for samples in mined:
            waiting.append(samples)
            if 2 * (count := count + samples.size) > capacity:
                self.pools[side] = resampled([self.pools[side], *waiting], sign, boundary, capacity, rng)
                waiting, count = [], 0
        self.pools[side] = resampled([self.pools[side], *waiting], sign, boundary, capacity, rng)

    def boost(self, count: int, shrinkage: float, rng: np.random.Generator) -> None:
        """Add `count` trees, grown on one batch from each pool."""
        plan, boundary = self._plan, self.boundary()
        drawn = [resampled([p], sign, boundary, plan.batch, rng) for p, sign in zip(self.pools, SIGNS, strict=True)]
        rows, sums, counts, _ = joined(drawn)
        classes = slice(drawn[0].size), slice(drawn[0].size, None)
        grower, positive = TreeGrower(rows, plan.search), np.arange(len(sums)) < drawn[0].size
        for _ in range(count):
            parts = [losses(sums[c], sign, boundary) * counts[c] for c, sign in zip(classes, SIGNS, strict=True)]
            weights = np.concatenate([part / part.sum() for part in parts])
            splits, leaves = grower.grow(positive, weights, rng)
            ours, others = (np.bincount(leaves[c], weights[c], len(splits) + 1) + 4 / len(sums) for c in classes)
            tree = row_tree(splits, SCORE_UNIT * shrinkage * np.log(ours / others) / 2)
            sums += np.array(tree.scores, np.int32)[leaves]
            self._stages.append(Stage((tree,), OPEN))
        for pool in self.pools:
            pool.sums[:] += in_slices(row_scorer(self._stages[-count:], self.length), pool.data, 20000)

    def refit(self, first: int, sweeps: int) -> None:
        """Go over the scores of the trees from `first` on again, each in the light of all the others."""
        trees, pools = self.trees[first:], self.pools
        numbered = tuple(Stage((replace(tree, scores=tuple(range(len(tree.scores)))),), OPEN) for tree in trees)
        cascade = Cascade(Pass("pixels", (self.length, 1), numbered, soft=True))

        def leaves_of(rows: Pixels) -> Pixels:
            return np.diff(cascade.running_sums(rows[:, None]), axis=0, prepend=0).astype(np.uint8)

        leaves = [in_slices(leaves_of, pool.data, 2000, axis=1) for pool in pools]
        for step in range(sweeps * len(trees)):
            number = step % len(trees)
            if step % 16 == 0:
                boundary = self.boundary()
            scores = np.array(trees[number].scores, np.int32)
            ours, others = (
                np.bincount(each[number], losses(pool.sums, sign, boundary) * pool.counts, len(scores))
                for each, pool, sign in zip(leaves, pools, SIGNS, strict=True)
            )
            odds = (ours / ours.sum() + _REFIT_SMOOTHING) / (others / others.sum() + _REFIT_SMOOTHING)
            better = np.rint(scores + SCORE_UNIT * _REFIT_STEP * np.log(odds) / 2).clip(-127, 127).astype(np.int32)
            for each, pool in zip(leaves, pools, strict=True):
                pool.sums[:] += (better - scores)[each[number]]
            trees[number] = replace(trees[number], scores=tuple(better.tolist()))
        self._stages[first:] = [Stage((tree,), OPEN) for tree in trees]
