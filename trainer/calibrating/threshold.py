"""Choosing a model's default threshold, and judging it, on pictures that boosting did not see."""

from collections.abc import Sequence
from functools import partial
from math import prod
from statistics import median_low
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Ints
from cascadec.detector.model import MAX_SCORE, Model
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
    """A threshold for each label, and what they give on held-out data."""

    thresholds: tuple[int, ...]
    recall: float
    false_positives: int
    frames: float  # in which those were found


class HeldOutScores(NamedTuple):
    """Of copies of objects, and of the boxes on backgrounds, each with its label."""

    true: Ints
    labels: Ints
    false: Ints  # highest first
    taken_for: Ints
    frames: float

    def calibrated(self, given: Sequence[int | None]) -> Calibration:
        """What the labels' thresholds give. One that is not given has about one false positive in 100 frames."""
        true, labels, false, taken_for, frames = self
        allowed = int(frames / FRAMES_PER_FALSE_POSITIVE)

        def usual(label: int) -> int:
            return choose_threshold(true[(labels == label) & (true != _MISS)], false[taken_for == label][allowed:])

        chosen = [usual(label) if own is None else own for label, own in enumerate(given)]
        recall, passed = np.mean(true >= np.take(chosen, labels)), np.sum(false >= np.take(chosen, taken_for))
        return Calibration(tuple(chosen), float(recall), int(passed), frames)


def held_out_scores(job: Job, model: Model) -> HeldOutScores:
    detector, rng = Detector(model, Scan(threshold=KEEP_ALL)), job.random("calibration")
    windows = sum(MOSAIC_PIXELS / (level.shrink * model.grid.step / 32) ** 2 for level in detector.search.levels)
    mosaics = max(
        job.held_backgrounds.mosaics_for(round(min(_WINDOWS / windows, 500) * min(job.settings.effort, 1))), 8
    )
    job.progress.start("Choosing the threshold", mosaics + _OBJECT_MOSAICS)
    false, taken_for, frames = false_scores(detector, job.held_backgrounds, mosaics, rng, job.progress)
    held = tracked(partial(_held_scores, detector, job), rng.spawn(_OBJECT_MOSAICS), job.progress)
    true, labels = map(np.concatenate, zip(*held, strict=True))
    return HeldOutScores(true, labels, false, taken_for, frames)


def with_thresholds(model: Model, thresholds: Sequence[int]) -> Model:
    """The model whose boxes score 0 at their label's threshold."""
    *earlier, last = model.passes
    typical = median_low(thresholds)  # as the tracker's margin follows the zero
    if model.labels and last.network:
        offsets = np.add(last.network.offsets, typical) - thresholds
        last = replace(last, network=replace(last.network, offsets=tuple(offsets.clip(-MAX_SCORE, MAX_SCORE).tolist())))
    return replace(model, zero=model.zero + typical, passes=(*earlier, last))


def choose_threshold(found: Ints, unwanted: Ints) -> int:
    """Just above the unwanted scores, or half way from there to the weakest objects; but never above most objects."""
    if not len(found):
        return int(unwanted.max(initial=-1)) + 1
    weakest, usual = (int(score) for score in np.quantile(found, [0.005, 0.5], method="lower"))
    laxest = int(unwanted.max()) + 1 if len(unwanted) else weakest - 4 * (usual - weakest)
    return min(max(laxest, (laxest + weakest) // 2), usual)


def false_scores(
    detector: Detector, backgrounds: Backgrounds, mosaics: int, rng: np.random.Generator, progress: Progress
) -> tuple[Ints, Ints, float]:
    """The scores of the boxes on views of backgrounds, highest first, their labels, and how many frames that was."""

    def scan(rng: np.random.Generator) -> tuple[Ints, Ints, list[int]]:
        mosaic = backgrounds.mosaic(rng)
        boxes, scores, labels = _boxes(detector, mosaic)
        clear = mosaic.clear(boxes)
        return scores[clear], labels[clear], [mosaic.pixels.size]

    scores, labels, pixels = map(np.concatenate, zip(*tracked(scan, rng.spawn(mosaics), progress), strict=True))
    order = np.argsort(scores)[::-1]
    return scores[order], labels[order], int(pixels.sum()) / FRAME_PIXELS


def _held_scores(detector: Detector, job: Job, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The scores of some copies of held-out objects, and their labels."""
    mosaic = job.held_objects.mosaic(rng, Augmentation(), job.window, smallest=1.1, pixels=150_000)
    labels = np.zeros_like(mosaic.picks) if job.held_objects.labels is None else job.held_objects.labels[mosaic.picks]
    return object_scores(detector, mosaic, labels), labels


def object_scores(detector: Detector, mosaic: ObjectMosaic, labels: Ints | None = None) -> Ints:
    """The best score that each of a mosaic's objects is found with, under its own label if those are given."""
    boxes, scores, taken_for = _boxes(detector, mosaic)
    tiles, overlaps = mosaic.match(boxes)
    best, hits = np.full(len(mosaic.truths), _MISS, np.int32), overlaps > 0.5
    hits &= labels is None or taken_for == labels[tiles]
    np.maximum.at(best, tiles[hits], scores[hits])
    return best


def _boxes(detector: Detector, mosaic: BackgroundMosaic | ObjectMosaic) -> tuple[Ints, Ints, Ints]:
    """The detector's boxes as centres and sizes in 64ths, with any stretch undone, and their scores and labels."""
    model, found = detector.search.model, detector(Planes(mosaic.pixels, mosaic.chroma))
    rows = np.array(found, np.int32).reshape(-1, 5)
    sizes, chain = 64 * rows[:, 2:4], model.chain
    if chain.stretch:
        sizes = (np.sqrt(sizes.prod(axis=1, keepdims=True) / prod(chain.box)) * chain.box).astype(np.int32)
    labels = np.array([model.labels.index(box.label) if model.labels else 0 for box in found], np.int32)
    return np.hstack([64 * rows[:, :2] + 32 * rows[:, 2:4], sizes]), rows[:, 4], labels
