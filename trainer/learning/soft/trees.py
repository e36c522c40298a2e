"""Growing trees. They see a window as a row of bytes, and each node tests the difference of two."""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Flags, Floats, Ints, Pixels
from cascadec.detector.features import channels, gradients, log_pixels
from cascadec.detector.model import Feature, Size, Tree
from cascadec.detector.parallel import in_parallel

from ...recipe import TreeSearch
from .splits import best_split, divide, transposed

Split = tuple[int, int, int]  # a node's first byte, second byte and threshold
Members = tuple[Ints, Ints]  # the positive and the negative rows that reach a node
_REGRESSION_SHRINKAGE = 0.7


class RowKind(NamedTuple):
    """What the row is for one kind of feature."""

    length: Callable[[Size], int]  # of a window's row
    describe: Callable[[Pixels], Pixels]  # a stack of windows to their rows
    feature: Callable[[int, int, Size], Feature]  # the model's name for two bytes of a window's row

    def tree(self, grown: Tree, window: Size) -> Tree:
        """A tree over rows as one over windows."""
        return replace(grown, features=tuple(self.feature(a, b, window) for a, _, b, _ in grown.features))


_PIXELS = RowKind(
    prod,
    lambda patches: patches.reshape(len(patches), prod(patches.shape[1:])),
    lambda a, b, window: (a % window[0], a // window[0], b % window[0], b // window[0]),
)
ROWS = {
    "pixels": _PIXELS,
    "log-pixels": _PIXELS._replace(describe=lambda patches: log_pixels.logarithms(_PIXELS.describe(patches))),
    "gradients": RowKind(
        lambda window: len(gradients.places(window)),
        gradients.describe_all,
        lambda a, b, window: gradients.places(window)[a] + gradients.places(window)[b],
    ),
    "channels": RowKind(channels.description_length, channels.describe_all, lambda a, b, _: (a, b, 0)),
    "color-channels": RowKind(
        partial(channels.description_length, color=True),
        partial(channels.describe_all, color=True),
        lambda a, b, _: (a, b, 0),
    ),
}


def row_tree(splits: Sequence[Split], scores: Floats) -> Tree:
    """A tree over rows seen as windows one pixel high, its scores rounded to signed bytes."""
    rounded = tuple(np.rint(scores).clip(-127, 127).astype(int).tolist())
    return Tree(tuple((a, 0, b, 0) for a, b, _ in splits), tuple(threshold for *_, threshold in splits), rounded)


class TreeGrower:
    """Grows trees on one set of rows."""

    def __init__(self, rows: Pixels, search: TreeSearch) -> None:
        self._rows, self._columns, self._search = rows, transposed(rows), search

    def grow(self, positive: Flags, weights: Floats, rng: np.random.Generator) -> tuple[list[Split], Ints]:
        """The nodes that part the positive rows from the others best, and the leaf where each row ends."""
        search, rows, columns, singles = self._search, self._rows, self._columns, weights.astype(np.float32)

        def branch(task: tuple[Members, Floats]) -> tuple[Split, Members, Members]:
            members, draws = task
            a, b, threshold = 0, 0, 0
            if all(map(len, members)):
                a, b, threshold = best_split(rows, columns, singles, *members, draws, search.sample, search.partners)
            ours, others = (divide(columns[a], columns[b], threshold, side) for side in members)
            return (a, b, threshold), (ours[0], others[0]), (ours[1], others[1])

        splits = []
        nodes = [(np.flatnonzero(positive).astype(np.int32), np.flatnonzero(~positive).astype(np.int32))]
        for _ in range(search.depth):
            branches = list(in_parallel(branch, [(node, rng.random((search.firsts, 4))) for node in nodes]))
            splits += [split for split, _, _ in branches]
            nodes = [child for _, low, high in branches for child in (low, high)]
        leaves = np.empty(len(positive), np.int32)
        for leaf, (ours, others) in enumerate(nodes):
            leaves[ours] = leaves[others] = leaf
        return splits, leaves


def regression_trees(
    rows: Pixels, targets: Floats, count: int, search: TreeSearch, rng: np.random.Generator
) -> list[list[Tree]]:
    """`count` trees for each column of `targets`.

    Each parts the rows that are too low from those too high, weighted by how far, so the classifier's search serves.
    """
    grower, groups = TreeGrower(rows, search), []
    for residuals in targets.T.copy():
        trees = []
        for _ in range(count):
            splits, leaves = grower.grow(residuals > 0, np.abs(residuals) + 1e-3, rng)
            totals, counts = (np.bincount(leaves, each, len(splits) + 1) for each in (residuals, None))
            trees.append(row_tree(splits, _REGRESSION_SHRINKAGE * totals / (counts + 20)))
            residuals -= np.array(trees[-1].scores)[leaves]
        groups.append(trees)
    return groups
