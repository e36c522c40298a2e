"""The search for a soft cascade's floors, given the running sums of samples."""

from collections.abc import Sequence
from math import exp
from typing import Any

import numpy as np

from cascadec.detector.arrays import Floats, Ints
from cascadec.detector.jit import hot_kernel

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


def _sweep(
    negatives: Ints, positives: Ints, owners: Ints, floors: Ints, price: float, spent: Floats, tail: float, last: int
) -> None:
    trees, objects = len(floors), int(owners.max()) + 1
    last_failure = np.full(positives.shape[1], -1)
    for tree in range(trees):
        last_failure[positives[tree] < floors[tree]] = tree
    alive, exits = np.arange(negatives.shape[1], dtype=np.int32), np.zeros(negatives.shape[1], np.int32)
    living = np.ones(positives.shape[1], np.bool_)
    for tree in range(trees):
        best, counted = np.full(objects, OPEN, np.int32), np.flatnonzero(living & (last_failure <= tree))
        np.maximum.at(best, owners.take(counted), positives[tree].take(counted))
        best, sums, savings = best[best > OPEN], negatives[tree].take(alive), np.empty(len(alive))
        _follow(negatives, floors, spent, tree, alive, exits, savings)
        if len(best) and len(alive):
            floors[tree] = _best_floor(sums, savings / negatives.shape[1], best, price / objects, tail)
        floors[-1] = max(floors[-1], last)
        alive = alive[sums >= floors[tree]]
        living &= positives[tree] >= floors[tree]


@hot_kernel
def _follow(negatives: Ints, floors: Ints, spent: Floats, tree: int, alive: Ints, exits: Ints, savings: Floats) -> None:
    """Where each window that is alive would leave after this tree, and so what rejecting it here would save."""
    for n in range(len(alive)):
        window = alive[n]
        exit = max(exits[window], tree + 1)
        while exit < len(floors) and negatives[exit, window] >= floors[exit]:
            exit += 1
        exits[window], savings[n] = exit, spent[exit] - spent[tree]


def _best_floor(negatives: Ints, savings: Floats, objects: Ints, loss: float, tail: float) -> int:
    low, high = int(min(negatives.min(), objects.min())), int(max(negatives.max(), objects.max()))
    saved: Any = np.bincount(negatives - low, savings, high - low + 1)
    lost: Any = np.bincount(objects - low, np.full(len(objects), loss), high - low + 1)
    _trail_off(lost, exp(-1 / max(tail * float(objects.std()), 0.01)))
    gains = np.cumsum(saved - lost)
    return low + 1 + int(gains.argmax()) if gains.max() > 0 else OPEN


@hot_kernel
def _trail_off(lost: Floats, fade: float) -> None:
    """Let each object trail off downward, or every floor would sit just under the worst one seen."""
    for n in range(len(lost) - 1, 0, -1):
        lost[n - 1] += fade * lost[n]
        lost[n] *= 1 - fade
