"""Setting a soft cascade's floors by what they save and what they lose.

An object is lost only when all of its windows are, so a floor may drop every window of an object but one.
Each floor in turn is set to its best value given the others, for a few sweeps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascadec.detector.arrays import Floats, Ints
from cascadec.detector.jit import kernel

from .boosting import OPEN

_SWEEPS = 5


class Evidence(NamedTuple):
    """Running sums, shaped (stages, windows)."""

    negatives: Ints  # a fair sample of what the pass sees
    positives: Ints
    owners: Ints  # the copy of an object that each positive window shows
    doubt: float  # how far new objects may lie below these, as a share of their spread


def choose_floors(evidence: Evidence, price: float, costs: Sequence[float], last: int = OPEN) -> list[int]:
    """Floors that give the least of: what the mean negative costs + `price` × the share of objects lost.

    `costs` has that of each stage, and then that of getting past them all. The last floor is at least `last`.
    """
    negatives, positives, owners, doubt = evidence
    owners = np.unique(owners, return_inverse=True)[1].astype(np.int32)
    floors = np.full(len(negatives), OPEN, np.int32)
    floors[-1] = last
    # The first sweeps are careful: while later floors are open, early ones seem to save more than they will.
    for caution in [30, 5] + [1] * (_SWEEPS - 2):
        _sweep(negatives, positives, owners, floors, price * caution, np.cumsum(costs, dtype=np.float64), doubt, last)
    return [int(floor) for floor in floors]


@kernel
def _sweep(
    negatives: Ints,
    positives: Ints,
    owners: Ints,
    floors: Ints,
    price: float,
    spent: Floats,
    doubt: float,
    last: int,
) -> None:
    trees, objects = len(floors), owners.max() + 1
    last_failure = np.full(positives.shape[1], -1)
    for tree in range(trees):
        last_failure[positives[tree] < floors[tree]] = tree
    alive, exits = np.arange(negatives.shape[1]), np.zeros(negatives.shape[1], np.int64)
    living = np.ones(positives.shape[1], np.bool_)
    for tree in range(trees):
        best = np.full(objects, OPEN)
        for window in np.flatnonzero(living & (last_failure <= tree)):
            best[owners[window]] = max(best[owners[window]], positives[tree, window])
        best = best[best > OPEN]
        savings = np.empty(len(alive))
        for n, window in enumerate(alive):
            exit = max(exits[window], tree + 1)
            while exit < trees and negatives[exit, window] >= floors[exit]:
                exit += 1
            exits[window] = exit
            savings[n] = spent[exit] - spent[tree]
        if len(best) and len(alive):
            sums = negatives[tree][alive]
            floors[tree] = _best_floor(sums, savings / negatives.shape[1], best, price / objects, doubt)
        floors[-1] = max(floors[-1], last)
        alive = alive[negatives[tree][alive] >= floors[tree]]
        living &= positives[tree] >= floors[tree]


@kernel
def _best_floor(negatives: Ints, savings: Floats, objects: Ints, loss: float, doubt: float) -> int:
    low, high = min(negatives.min(), objects.min()), max(negatives.max(), objects.max())
    saved, lost = np.zeros(high - low + 1), np.zeros(high - low + 1)
    for n, total in enumerate(negatives):
        saved[total - low] += savings[n]
    for total in objects:
        lost[total - low] += loss
    # Let each object trail off downward, or every floor would sit just under the worst one seen.
    fade = np.exp(-1 / max(doubt * objects.std(), 0.01))
    for n in range(len(lost) - 1, 0, -1):
        lost[n - 1] += fade * lost[n]
        lost[n] *= 1 - fade
    gains = np.cumsum(saved - lost)
    return int(low + 1 + np.argmax(gains)) if gains.max() > 0 else OPEN
