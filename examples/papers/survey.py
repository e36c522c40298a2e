"""How far each window of a test set gets through a cascade. One scan serves for the cascade cut off at any stage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascadec.detector import Box, Model, merging
from cascadec.detector.arrays import Ints
from cascadec.detector.boxes import Hits, whole_boxes
from cascadec.detector.parallel import in_parallel
from cascadec.detector.scanning.candidates import Candidates
from cascadec.detector.scanning.level import Level
from cascadec.detector.scanning.options import plan_search
from cascadec.detector.scanning.pyramid import Pyramid
from cascadec.detector.scanning.windows import Scanner
from cascadec.trainer.evaluation import MIN_OVERLAP, Curve, match
from cascadec.trainer.overlaps import overlap
from cascadec.trainer.sets import Photo


class Reached(NamedTuple):
    """Windows of one level."""

    level: Level
    hits: Hits  # with the sum where each left
    depths: Ints  # the stages that each got through


def stage_sizes(model: Model) -> list[int]:
    return [len(stage.learners) for each in model.passes for stage in each.stages]


class Survey:
    """Counts every window, and keeps those that get through `least` stages."""

    def __init__(self, model: Model, photos: Sequence[Photo], least: int) -> None:
        self.search, self._photos, self._least = plan_search(model), photos, least
        self._scanner, self.stages = Scanner(model), len(stage_sizes(model))
        counts, self._reached = zip(*in_parallel(self._scan, photos), strict=True)
        self.entering: list[int] = np.cumsum(sum(counts)[::-1])[::-1].tolist()  # each stage, and then accepted

    def curve(self, depth: int) -> Curve:
        """Of the merged boxes of the windows that get through that many stages."""
        found = []
        for photo, levels in zip(self._photos, self._reached, strict=True):
            hits = [(level, hits.take(depths >= depth)) for level, hits, depths in levels if (depths >= depth).any()]
            objects, _ = merging.merge(self.search, hits, (photo.width, photo.height))
            found.append([Box(*row) for row in np.column_stack([objects.boxes, objects.sums]).tolist()])
        return match([photo.marks for photo in self._photos], found)

    def mistakes(self) -> tuple[list[int], list[int]]:
        """After each stage and before merging: the faces with no window left, and the windows on no face."""
        missed, false = np.zeros(self.stages + 1, int), np.zeros(self.stages + 1, int)
        for photo, levels in zip(self._photos, self._reached, strict=True):
            rows = np.concatenate([each.hits.boxes for each in levels])
            depths = np.concatenate([each.depths for each in levels])
            stray = np.ones(len(rows), bool)
            for mark in photo.marks:
                on_it = overlap(rows, mark) > MIN_OVERLAP
                stray &= ~on_it
                missed[depths[on_it].max(initial=0) + 1 :] += not mark.ignore
            false += np.bincount(depths[stray], minlength=self.stages + 1)
        return missed[1:].tolist(), np.cumsum(false[::-1])[::-1][1:].tolist()

    def _scan(self, photo: Photo) -> tuple[Ints, list[Reached]]:
        pyramid, counts, reached = Pyramid(photo.pixels()), np.zeros(self.stages + 1, np.int32), []
        for level in self.search.levels_for(pyramid.size):
            visits = self._scanner.scan(pyramid, level).visits
            depths, sums = visits[0].outcome
            for later in visits[1:]:
                depths[later.places] += later.outcome.exits
                sums[later.places] = later.outcome.sums
            counts += np.bincount(depths, minlength=self.stages + 1)
            places = np.flatnonzero(depths >= self._least).astype(np.int32)
            rows, columns = np.divmod(places, visits[0].columns)
            boxes = level.boxes(columns * level.step, rows * level.step)
            hits = whole_boxes(self.search, level.chain, Candidates.of(places, boxes, sums[places]))
            reached.append(Reached(level, hits, depths[places]))
        return counts, reached


def recalls(curve: Curve, most: int) -> list[float]:
    """Recall in percent at 0, 1, 2 … false positives, as far as the curve goes."""
    last = min(curve.points[-1].false_positives, most)
    return [round(100 * curve.recall_at(false), 1) for false in range(last + 1)]


def recall_at(curve: Sequence[float], false_positives: int) -> float:
    """From the list that `recalls` gives."""
    return curve[min(false_positives, len(curve) - 1)]
