"""Random search on pixels. Noise dies in a model's first stages; this finds pictures that get through all of them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ...detector.arrays import Pixels

Fitness = NDArray[np.int64]
Objective = Callable[[Pixels], Fitness]  # one number for each picture of a stack; higher is better


class Optimiser:
    """Holds the best picture so far."""

    def __init__(self, objective: Objective, starts: Pixels, seed: int, tries: int = 48) -> None:
        self._objective, self._tries = objective, tries
        self._random = np.random.default_rng(seed)
        self.picture, self._best = starts[0], -(2**63)
        self._adopt(starts, objective(starts))

    def step(self) -> None:
        """Try many changes one by one, and then those that helped together."""
        changes = self._changes()
        tried = _changed(self.picture, changes)
        fitness = self._objective(tried)
        helped = np.argsort(-fitness, kind="stable")[: np.count_nonzero(fitness >= self._best)]
        if len(helped) > 1:
            counts = np.unique(np.geomspace(2, len(helped), 6).round().astype(int))
            together = _changed(self.picture, np.cumsum(changes[helped], axis=0, dtype=np.int16)[counts - 1])
            self._adopt(together, self._objective(together))
        self._adopt(tried, fitness)

    def _adopt(self, pictures: Pixels, fitness: Fitness) -> None:
        # An equal one wins too, or the search would stop on each plateau.
        best = int(np.argmax(fitness))
        if fitness[best] >= self._best:
            self.picture, self._best = pictures[best], int(fitness[best])

    def _changes(self) -> NDArray[np.int16]:
        """Rectangles of all sizes, each brighter or darker. In colour, half of them are of some other hue."""
        random, count = self._random, self._tries
        spans = []
        for side in self.picture.shape[:2]:
            centres, reaches = random.uniform(0.1, 0.9, (count, 1)) * side, (side / 2) ** random.random((count, 1)) / 2
            spans.append(np.abs(np.arange(side) - centres) <= reaches)
        strengths = (random.choice([-1, 1], count) * 2 ** random.uniform(2.5, 7, count)).astype(np.int16)
        changes: NDArray[np.int16] = (spans[0] * strengths[:, None])[:, :, None] * spans[1][:, None, :]
        if self.picture.ndim == 2:
            return changes
        hues = np.where(np.arange(count)[:, None] % 2, random.integers(-1, 2, (count, 3), np.int16), np.int16(1))
        return changes[..., None] * hues[:, None, None]


def _changed(picture: Pixels, changes: NDArray[np.int16]) -> Pixels:
    return np.asarray(np.clip(changes + picture, 0, 255), np.uint8)
