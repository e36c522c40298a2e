"""The windows that a gate accepts, and what a later pass makes of them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np

from ..arrays import Flags, Ints, Pixels
from ..cascade import TRAITS, Cascade, Judgement, Outcome
from ..jit import hot_kernel
from ..model import MOVES, Pass
from ..parallel import stop_if_cancelled
from .pyramid import Pyramid

_BATCH_PATCHES = 2**12


class Candidates(NamedTuple):
    """The windows of a level that are still in the running, in reading order."""

    places: Ints  # row * columns + column, within the region
    boxes: Ints  # centre x, centre y, width, height, in 64ths of a picture pixel
    sums: Ints
    traits: Ints  # as in TRAITS; zeros until a pass gives them

    @classmethod
    def of(cls, places: Ints, boxes: Ints, sums: Ints) -> "Candidates":
        return cls(places, boxes, sums, np.zeros((len(sums), len(TRAITS)), np.int32))


Columns = TypeVar("Columns", Candidates, Judgement)


def judge_all(
    pyramid: Pyramid, later: Pass, cascade: Cascade, parts: Sequence[tuple[int, Candidates]]
) -> Iterator[tuple[Candidates, Outcome, Flags]]:
    """For each octave and its candidates: those that are left, the outcome, and which were mirrored too."""
    if not parts:
        return
    found, batches, done = _joined([each for _, each in parts]), [], 0
    starts = carried(found.sums, later.carry)
    for patches in _in_batches(pyramid, later, parts):
        batch = slice(done, done + len(patches))
        batches.append(cascade.judge(patches, starts[batch], found.boxes[batch]))
        done += len(patches)
    exits, sums, moves, mirrored, traits = _joined(batches)
    kept = (exits == cascade.depth).nonzero()[0]
    traits = traits if later.gives_traits else found.traits
    left = found.places[kept], moved(found.boxes[kept], moves[kept]), sums[kept], traits[kept]
    ends = [0, *accumulate(len(each.sums) for _, each in parts)]
    kept_ends = kept.searchsorted(ends).tolist()
    for n in range(len(parts)):
        seen, own = slice(*ends[n : n + 2]), slice(*kept_ends[n : n + 2])
        yield Candidates(*[column[own] for column in left]), Outcome(exits[seen], sums[seen]), mirrored[seen]


def _joined(parts: Sequence[Columns]) -> Columns:
    return parts[0] if len(parts) == 1 else type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def _in_batches(pyramid: Pyramid, later: Pass, parts: Sequence[tuple[int, Candidates]]) -> Iterator[Pixels]:
    """The candidates' patches, in order."""
    waiting: list[Pixels] = []
    for octave, found in parts:
        for first in range(0, len(found.sums), _BATCH_PATCHES):
            stop_if_cancelled()
            if sum(map(len, waiting)) >= _BATCH_PATCHES:
                yield np.concatenate(waiting)
                waiting = []
            waiting.append(pyramid.patches(octave, found.boxes[first : first + _BATCH_PATCHES], later))
    yield np.concatenate(waiting)


def carried(sums: Ints, carry: int) -> Ints:
    """Where a later pass starts from: `carry` sixteenths of the last sum, rounded down."""
    return ((sums.astype(np.int64) * carry) >> 4).astype(np.int32)


_SIZE = MOVES.index("size")


def moved(boxes: Ints, moves: Ints) -> Ints:
    """Boxes after a pass's moves."""
    result = boxes.copy()
    _move(result, moves)
    return result


@hot_kernel
def _move(boxes: Ints, moves: Ints) -> None:
    for n in range(len(boxes)):
        for axis in range(2):
            side = boxes[n, 2 + axis]
            boxes[n, axis] += (side * moves[n, axis]) >> 10
            boxes[n, 2 + axis] += (side * moves[n, _SIZE]) >> 10
