"""How much of a model some pictures put to the test."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from ...detector import learners
from ...detector.arrays import Flags, Ints, Pixels
from ...detector.cascade import Cascade, Judgement, Outcome
from ...detector.features.kind import Reader, enter
from ...detector.jit import hot_kernel
from ...detector.learners.kind import score
from ...detector.model import Pass
from ...detector.one_window import WindowScorer
from ...detector.scanning.options import Search
from ...detector.scanning.pyramid import Pyramid
from ...detector.scanning.windows import Scanner


@dataclass(frozen=True)
class Share:
    done: int
    of: int

    def __str__(self) -> str:
        return f"{self.done:,} of {self.of:,}"


@dataclass(frozen=True)
class Coverage:
    reached: Share  # stages that some window got to
    rejecting: Share  # stages that turned some window away
    scores: Share  # entries of the weak learners' tables that some window was given
    accepted: int  # windows that got through every stage

    def __str__(self) -> str:
        return (
            f"{self.reached} stages reached, {self.rejecting.done:,} seen to reject; "
            f"{self.scores} leaf scores used ({100 * self.scores.done // self.scores.of}%); "
            f"{self.accepted:,} windows accepted"
        )


class _Instrumented(Cascade):
    """A cascade that notes each exit taken and each score given."""

    def __init__(self, source: Pass) -> None:
        super().__init__(source)
        every = [learner for group in source.groups for learner in group]
        numbered = [replace(learner, scores=tuple(range(len(learner.scores)))) for learner in every]
        self._choices = learners.KINDS[type(every[0])].table(numbered)
        self._firsts = np.cumsum([0] + [len(learner.scores) for learner in every], dtype=np.int32)
        self.given = np.zeros(self._firsts[-1], np.bool_)
        self.exits = np.zeros(len(source.floors) + 1, np.int64)

    def run(self, reader: Reader, xs: Ints, ys: Ints, starts: Ints) -> Outcome:
        outcome = super().run(reader, xs, ys, starts)
        self.exits += np.bincount(outcome.exits, minlength=len(self.exits))
        # An accepted window goes on through the refinement's learners, which come last.
        lasts = np.append(self._bounds[1 : len(self.source.stages) + 1], [self._bounds[-1]] * 2)[outcome.exits]
        _note(reader, self._choices, self._firsts, xs, ys, lasts, self.given)
        return outcome

    def judge(self, patches: Pixels, starts: Ints | None = None, boxes: Ints | None = None) -> Judgement:
        judgement = super().judge(patches, starts, boxes)
        if self.source.network:  # which `run` counted as having rejected all that reached it
            self.exits[-2:] += np.array([-1, 1]) * np.count_nonzero(judgement.exits == self.depth)
        return judgement


@hot_kernel
def _note(reader: Any, choices: Any, firsts: Ints, xs: Ints, ys: Ints, lasts: Ints, given: Flags) -> None:
    for window in range(len(xs)):
        place = enter(reader, xs[window], ys[window])
        for learner in range(lasts[window]):
            given[firsts[learner] + score(choices, learner, reader, place)] = True


class CoverageMeter:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._scorer = WindowScorer.of(search)
        self._scanner = self._scorer.scanner = Scanner(search.model, _Instrumented)
        self._passes: list[Any] = [self._scanner.cascade(each) for each in search.model.passes]

    def add_picture(self, picture: Pixels) -> None:
        pyramid = Pyramid(*self._search.planes(picture))
        self._scanner.scan_all(pyramid, self._search.levels_for(pyramid.size))

    def add_window(self, window: Pixels) -> None:
        self._scorer(window)

    @property
    def coverage(self) -> Coverage:
        reached = np.concatenate([np.cumsum(each.exits[::-1])[:0:-1] for each in self._passes])
        rejected = np.concatenate([each.exits[:-1] for each in self._passes])
        given = np.concatenate([each.given for each in self._passes])
        shares = (Share(int(np.count_nonzero(counts)), len(counts)) for counts in (reached, rejected, given))
        return Coverage(next(shares), next(shares), next(shares), int(self._passes[-1].exits[-1]))
