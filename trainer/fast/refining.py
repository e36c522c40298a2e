"""Learning to move a window's box onto its object."""

from typing import NamedTuple

import numpy as np

from cascadec.detector.arrays import Floats, Ints, Pixels
from cascadec.detector.model import Tree

from .growing import Grower, Growth

_SHRINKAGE = 0.7


class Moves(NamedTuple):
    """Windows near objects, and the x, y and size that would put each on its object."""

    rows: Pixels
    wanted: Floats


def wanted_moves(boxes: Ints, truths: Floats) -> Floats:
    """The x, y and size, in 1024ths, that would take boxes (in 64ths of a pixel) to the true ones."""
    return np.asarray(1024 * (64 * truths[:, :3] - boxes[:, :3]) / boxes[:, [2, 3, 2]])


def fit_moves(rows: Pixels, wanted: Floats, count: int, growth: Growth, rng: np.random.Generator) -> list[list[Tree]]:
    """`count` trees for each column of `wanted`.

    Each tree parts the rows that are still too low from those too high, weighted by how far, so the
    classifier's own search serves.
    """
    grower, groups = Grower(rows, growth), []
    for left in wanted.T.copy():
        trees = []
        for _ in range(count):
            shape = grower.grow(left > 0, np.abs(left) + 1e-3, rng)
            totals = np.bincount(shape.leaves, left, 2**growth.depth)
            trees.append(shape.scored(_SHRINKAGE * totals / (np.bincount(shape.leaves, None, 2**growth.depth) + 20)))
            left -= np.array(trees[-1].scores)[shape.leaves]
        groups.append(trees)
    return groups
