"""The search for a soft cascade's floors, given the running sums of samples."""

from collections.abc import Sequence

import numpy as np

from cascadec.detector.arrays import Floats, Ints
from cascadec.detector.jit import kernel

OPEN = -(2**30)  # a floor that rejects nothing


def choose_floors(
    negatives: Ints, positives: Ints, owners: Ints, tail: float, price: float, costs: Sequence[float], last: int = OPEN
) -> list[int]:
    """Floors that give the least of: what the mean negative costs + `price` × the share of objects lost.

    The samples are running sums, shaped (stages, windows), and `owners` has the object that each positive shows.
    New objects may lie below these by `tail` standard deviations. `costs` has that of each stage, and then that of
    getting past them all. The last floor is at least `last`.
    """
    owners = np.unique(owners, return_inverse=True)[1].astype(np.int32)
    floors = np.array([OPEN] * (len(negatives) - 1) + [last], np.int32)
    # A sweep sets each floor to its best value given the others. The first ones are careful: while later floors are
    # open, early ones seem to save more than they will.
    for caution in (30, 5, 1, 1, 1):
        _sweep(negatives, positives, owners, floors, price * caution, np.cumsum(costs, dtype=np.float64), tail, last)
    return [int(floor) for floor in floors]


@kernel
def _sweep(
    negatives: Ints, positives: Ints, owners: Ints, floors: Ints, price: float, spent: Floats, tail: float, last: int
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
            floors[tree] = _best_floor(sums, savings / negatives.shape[1], best, price / objects, tail)
        floors[-1] = max(floors[-1], last)
        alive = alive[negatives[tree][alive] >= floors[tree]]
        living &= positives[tree] >= floors[tree]


@kernel
def _best_floor(negatives: Ints, savings: Floats, objects: Ints, loss: float, tail: float) -> int:
    low, high = min(negatives.min(), objects.min()), max(negatives.max(), objects.max())
    saved, lost = np.zeros(high - low + 1), np.zeros(high - low + 1)
    for n, total in enumerate(negatives):
        saved[total - low] += savings[n]
    for total in objects:
        lost[total - low] += loss
    # Let each object trail off downward, or every floor would sit just under the worst one seen.
    fade = np.exp(-1 / max(tail * objects.std(), 0.01))
    for n in range(len(lost) - 1, 0, -1):
        lost[n - 1] += fade * lost[n]
        lost[n] *= 1 - fade
    gains = np.cumsum(saved - lost)
    return int(low + 1 + np.argmax(gains)) if gains.max() > 0 else OPEN
