"""How many windows each stage lets through."""

from typing import NamedTuple

import numpy as np

from cascadec.detector.parallel import in_parallel
from cascadec.detector.progress import Progress
from cascadec.detector.scanning.options import plan_search
from cascadec.detector.scanning.pyramid import Pyramid
from cascadec.detector.scanning.windows import Scanner

from ..evaluation import Evaluation
from ..sets import Photo

MAX_PHOTOS = 40


class StageCount(NamedTuple):
    pass_number: int  # from 1
    stage: int  # from 1
    learners: int  # none where the stage is a network
    entered: int
    passed: int


def count_windows(evaluation: Evaluation, progress: Progress) -> tuple[list[StageCount], int]:
    """The counts for each stage on an even sample of the photos, and how many photos that was."""
    search = plan_search(evaluation.model, evaluation.scan)
    scanner, passes = Scanner(search.model), search.model.passes

    def exits(photo: Photo) -> list[tuple[int, list[int]]]:
        pyramid, counts = Pyramid(*search.planes(photo.pixels(search.model.color))), []
        for level in search.levels_for(pyramid.size):
            visits = scanner.scan(pyramid, level).visits
            counts += [(number, np.bincount(visit.outcome.exits).tolist()) for number, visit in enumerate(visits)]
        return counts

    photos = evaluation.dataset.photos
    sample = photos[:: -(-len(photos) // MAX_PHOTOS)]
    left_at = [np.zeros(len(each.floors) + 1, np.int64) for each in passes]
    progress.start("Counting windows", len(sample))
    for counts in in_parallel(exits, sample):
        for number, histogram in counts:
            left_at[number][: len(histogram)] += histogram
        progress.advance()
    stages = []
    for number, each in enumerate(passes):
        reached = np.cumsum(left_at[number][::-1])[::-1].tolist()
        sizes = [len(stage.learners) for stage in each.stages] + ([0] if each.network else [])
        stages += [StageCount(number + 1, at + 1, size, reached[at], reached[at + 1]) for at, size in enumerate(sizes)]
    return stages, len(sample)
