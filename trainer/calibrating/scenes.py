"""Trying a finished model on whole labelled pictures, as its users will."""

from collections.abc import Sequence
from itertools import accumulate
from math import ceil

import numpy as np

from cascadec.detector.model import Model
from cascadec.detector.scanning.options import plan_search
from cascadec.detector.wording import counted

from ..evaluation import Curve, Evaluation, evaluate
from ..job import Job
from ..overlaps import overlap
from ..sets import Dataset, Photo

_MOST_WINDOWS, _MOST_PHOTOS = 20_000_000, 500  # scanned for one purpose, so that it stays a small part of a training
_LEAST_OBJECTS, _LEAST_OF_LABEL = 30, 10  # held out, for a threshold to be chosen by them
_NEAR_BEST = 0.95
_TOUCHING = 0.2  # the overlap from which a false box is taken for a badly placed one
_LISTED = 5


def try_on(job: Job, model: Model, photos: Sequence[Photo]) -> Evaluation:
    """How the model does on these photos, or on a random part if they are many."""
    drawn = [photos[n] for n in job.random("whole pictures").permutation(len(photos))[:_MOST_PHOTOS]]
    search = plan_search(model)
    starts = accumulate((search.window_count((photo.width, photo.height)) for photo in drawn), initial=0)
    kept = tuple(photo for photo, start in zip(drawn, starts, strict=False) if start < _MOST_WINDOWS)
    return evaluate(model, Dataset(kept, None, annotated=True))


def balanced_threshold(curve: Curve, least: int = _LEAST_OBJECTS) -> int | None:
    """Of the thresholds with nearly the best F1 score, that which gives as many boxes as there are objects.

    It lies half way to the next box. None if objects are too few.
    """
    if curve.objects < least or not curve.points[-1].found:
        return None
    _, found, false = np.transpose(curve.points)
    merits = found / (curve.objects + found + false)
    best = np.where(merits >= _NEAR_BEST * merits.max(), abs(found + false - curve.objects) - merits, np.inf).argmin()
    return ceil(np.mean([point.threshold for point in curve.points[best : best + 2]]))


def balanced_thresholds(scenes: Evaluation) -> list[int | None]:
    """One for each label. One with too few objects takes that of all labels together."""
    shared = balanced_threshold(scenes.curve)
    own = [balanced_threshold(part.curve, _LEAST_OF_LABEL) for part in scenes.labels.values()]
    return [shared if each is None else each for each in own or [None]]


def likely_unboxed(evaluation: Evaluation) -> list[str]:
    """Lines on the false boxes that score as well as a typical object, and overlap none."""
    verdicts, photos = evaluation.curve.verdicts, evaluation.dataset.photos
    hits = [each.box.score for each in verdicts if each.outcome == "hit"]
    typical = max(np.median(hits), evaluation.scan.threshold) if hits else np.inf
    true = [np.reshape([mark[:4] for mark in photo.marks], (-1, 4)) for photo in photos]
    likely = [
        (photos[number].path, box)
        for number, box, outcome, _ in verdicts
        if outcome == "false" and box.score >= typical and not (overlap(box, true[number]) > _TOUCHING).any()
    ]
    if not likely:
        return []
    places = [f"  {path}: {box.width}x{box.height} at {box.x}, {box.y}" for path, box in likely[:_LISTED]]
    seen = f"{counted(len(likely), 'place')} without a box in {counted(len(photos), 'training picture')}"
    return [f"The model is sure of an object at {seen}. Box any that it is right about, starting with:", *places]
