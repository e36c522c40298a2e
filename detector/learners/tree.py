"""Trees, and so stumps."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from ..errors import InputError
from ..features.kind import value
from ..jit import implements, inlined
from ..model import MAX_TREE_DEPTH, Tree
from .kind import score


class TreeTable(NamedTuple):
    roots: NDArray[np.uint32]  # the number of each tree's first node, and one past the last node
    thresholds: Ints
    scores: Ints


def check(learner: Tree) -> None:
    check_shape(len(learner.scores), len(learner.features), len(learner.thresholds), "thresholds")


def check_shape(leaves: int, features: int, tests: int, test_name: str) -> None:
    if leaves not in [2**depth for depth in range(1, MAX_TREE_DEPTH + 1)]:
        raise InputError(f"a tree has 2, 4, 8 … or {2**MAX_TREE_DEPTH} scores, not {leaves}")
    if not features == tests == leaves - 1:
        raise InputError(f"a tree with {leaves} scores has {leaves - 1} features and as many {test_name}")


def table(learners: Sequence[Tree]) -> TreeTable:
    return TreeTable(
        np.cumsum([0] + [len(tree.features) for tree in learners], dtype=np.uint32),
        np.array([threshold for tree in learners for threshold in tree.thresholds], np.int32),
        np.array([leaf for tree in learners for leaf in tree.scores], np.int32),
    )


@implements(score, TreeTable)
def _score(table: TreeTable, learner: int, reader: Any, place: Any) -> Any:
    one, tree = np.uint64(1), np.uint64(learner)
    root = np.uint64(table.roots[tree])
    nodes = np.uint64(table.roots[tree + one]) - root
    node = np.uint64(0)
    while node < nodes:
        above = value(reader, place, root + node) > table.thresholds[root + node]
        node = node + node + one + np.uint64(above)
    # Each earlier tree has one leaf more than it has nodes.
    return table.scores[root + tree + node - nodes]


@inlined
def find_leaves(table: TreeTable, learner: int, reader: Any, places: Any, leaves: Any) -> np.uint64:
    """Take many windows down a tree, a level at a time. Returns the index of its first score."""
    one, tree = np.uint64(1), np.uint64(learner)
    root = np.uint64(table.roots[tree])
    for n in range(len(places)):
        leaves[n] = value(reader, np.uint64(places[n]), root) > table.thresholds[root]
    above = one  # nodes on the levels so far
    while root + above < table.roots[tree + one]:
        for n in range(len(places)):
            node = root + above + leaves[n]
            leaves[n] += leaves[n] + (value(reader, np.uint64(places[n]), node) > table.thresholds[node])
        above += above + one
    return root + tree
