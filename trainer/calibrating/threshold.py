"""Choosing a model's default threshold, and judging it, on pictures that boosting did not see."""

from typing import NamedTuple

import numpy as np

from cascadec.detector.arrays import Ints
from cascadec.detector.model import Model
from cascadec.detector.pixel_formats import Planes
from cascadec.detector.progress import Progress
from cascadec.detector.reference import Detector
from cascadec.detector.scanning.options import KEEP_ALL, Scan

from ..job import Job
from ..parallel import tracked
from ..samples.augmenting import Augmentation
from ..samples.backgrounds import MOSAIC_PIXELS, BackgroundMosaic, Backgrounds
from ..samples.objects import ObjectMosaic
from ..settings import FRAME_PIXELS

FRAMES_PER_FALSE_POSITIVE = 100
_WINDOWS = 50_000_000  # to scan for the threshold, so that a dense scan takes no longer than a sparse one
_OBJECT_MOSAICS = 24
_MISS = KEEP_ALL  # the score of an object that has no box


class Calibration(NamedTuple):
    """A threshold, and what it gives on held-out data."""

    threshold: int
    recall: float
    false_positives: int
    frames: float  # in which those were found


def calibrate(job: Job, model: Model, threshold: int | None) -> Calibration:
    """What a threshold gives. By default it is one with about one false positive in 100 frames."""
    detector, rng = Detector(model, Scan(threshold=KEEP_ALL)), job.random("calibration")
    windows = sum(MOSAIC_PIXELS / (level.shrink * model.grid.step / 32) ** 2 for level in detector.search.levels)
    mosaics = max(
        job.held_backgrounds.mosaics_for(round(min(_WINDOWS / windows, 1000) * min(job.settings.effort, 1))), 8
    )
    job.progress.start("Choosing the threshold", mosaics + _OBJECT_MOSAICS)
    false, frames = false_scores(detector, job.held_backgrounds, mosaics, rng, job.progress)
    true = np.concatenate(
        list(tracked(lambda r: _held_scores(detector, job, r), rng.spawn(_OBJECT_MOSAICS), job.progress))
    )
    if threshold is None:
        threshold = choose_threshold(true[true != _MISS], false[int(frames / FRAMES_PER_FALSE_POSITIVE) :])
    return Calibration(threshold, float(np.mean(true >= threshold)), int(np.sum(false >= threshold)), frames)


def choose_threshold(found: Ints, unwanted: Ints) -> int:
    """Just above the unwanted scores, or half way from there to the weakest objects; but never above most objects."""
    if not len(found):
        return int(unwanted.max(initial=-1)) + 1
    weakest, usual = (int(score) for score in np.quantile(found, [0.005, 0.5], method="lower"))
    laxest = int(unwanted.max()) + 1 if len(unwanted) else weakest - 4 * (usual - weakest)
    return min(max(laxest, (laxest + weakest) // 2), usual)


def false_scores(
    detector: Detector, backgrounds: Backgrounds, mosaics: int, rng: np.random.Generator, progress: Progress
) -> tuple[Ints, float]:
    """The scores of the boxes on views of backgrounds, highest first, and how many frames the views amount to."""

    def scan(rng: np.random.Generator) -> tuple[Ints, int]:
        mosaic = backgrounds.mosaic(rng)
        boxes, scores = _boxes(detector, mosaic)
        return scores[mosaic.clear(boxes)], mosaic.pixels.size

    scores, pixels = zip(*tracked(scan, rng.spawn(mosaics), progress), strict=True)
    return np.sort(np.concatenate(scores))[::-1], sum(pixels) / FRAME_PIXELS


def _held_scores(detector: Detector, job: Job, rng: np.random.Generator) -> Ints:
    mosaic = job.held_objects.mosaic(rng, Augmentation(), job.window, smallest=1.1, pixels=150_000)
    return object_scores(detector, mosaic)


def object_scores(detector: Detector, mosaic: ObjectMosaic) -> Ints:
    """The best score that each of a mosaic's objects is found with."""
    boxes, scores = _boxes(detector, mosaic)
    tiles, overlaps = mosaic.match(boxes)
    best = np.full(len(mosaic.truths), _MISS, np.int32)
    np.maximum.at(best, tiles[overlaps > 0.5], scores[overlaps > 0.5])
    return best


def _boxes(detector: Detector, mosaic: BackgroundMosaic | ObjectMosaic) -> tuple[Ints, Ints]:
    """The detector's boxes as centres and sizes in 64ths, and their scores."""
    rows = np.array(detector(Planes(mosaic.pixels, mosaic.chroma)), np.int32).reshape(-1, 5)
    return np.hstack([64 * rows[:, :2] + 32 * rows[:, 2:4], 64 * rows[:, 2:4]]), rows[:, 4]
