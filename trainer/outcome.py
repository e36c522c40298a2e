"""A finished training, and what it tells its user."""

from math import ceil
from typing import NamedTuple

import numpy as np

from cascadec.detector.arrays import Pixels
from cascadec.detector.model import Model, Size
from cascadec.detector.wording import counted

from .calibrating.scenes import likely_unboxed, try_on
from .calibrating.threshold import Calibration
from .evaluation import Evaluation
from .job import Job
from .settings import FRAME_PIXELS

POOR_RECALL, _GOOD_RECALL = 0.6, 0.9
_FEW_FRAMES = 300


class Training(NamedTuple):
    """A finished training."""

    model: Model
    ending: str
    held_out: Calibration
    job: Job
    whole: Evaluation  # on held-out labelled pictures, of which there may be none

    @property
    def frame(self) -> Size:
        """The camera's width and height."""
        return self.job.settings.camera

    def lines(self) -> list[str]:
        """How it went, for a person."""
        held, objects = self.held_out, counted(len(self.job.held_objects), "held-out object")
        seen = "backgrounds that it trained on" if self.job.split.same_backgrounds else "held-out backgrounds"
        lines = [
            f"Training ended because {self.ending}.",
            f"Recall: {held.recall:.1%} of the copies of {objects}.",
            f"False positives: {held.false_positives} in {held.frames:,.0f} frames of 320x240, made from {seen}.",
        ]
        area = self.job.backgrounds.pixels / FRAME_PIXELS
        if area < _FEW_FRAMES:
            lines.append(
                f"The negatives add up to only {counted(ceil(area), 'frame')}, so expect more false positives "
                "elsewhere. More --negatives, from where the camera will be, would cut them."
            )
        return lines + self._advice() + (self._unboxed() if held.recall >= POOR_RECALL else [])

    def _unboxed(self) -> list[str]:
        return likely_unboxed(try_on(self.job, self.model, self.job.split.scenes))

    def _advice(self) -> list[str]:
        """What the misses on whole pictures suggest. Crops have only their recall to go by."""
        whole, lines = self.whole, list[str]()
        recall, varied = self.held_out.recall, True
        if objects := whole.curve.objects:
            recall, misses = whole.curve.recall(whole.point), whole.misses
            varied = misses.other > (1 - POOR_RECALL) * objects
            lines.append(
                f"On {counted(len(whole.dataset.photos), 'held-out picture')}, whole: found {whole.point.found:,} of "
                f"{objects:,} ({recall:.1%}), with {counted(whole.point.false_positives, 'false positive')}."
            )
            for label, part in whole.labels.items():
                false = counted(part.point.false_positives, "false positive")
                lines.append(f"  {label}: {part.point.found:,} of {part.curve.objects:,}, with {false}.")
            lines += [errors.describe()] if (errors := whole.point_errors) else []
            lines += misses.advice(whole.min_size) if recall < _GOOD_RECALL else []
        if recall < POOR_RECALL and varied:
            first = "Raise --effort first. If it stays low: a" if self.job.settings.effort < 1 else "A"
            lines.append(
                f"That recall is low. {first} cascade needs an object that looks much the same each time, and these "
                "may bend or turn too much: box a rigid part, or train one model for each view. "
                "Also look for wrong or missing boxes with `cascadec inspect`."
            )
        return lines

    def frames(self, count: int = 8) -> list[Pixels]:
        """Held-out backgrounds as frames of the camera, to measure the model's cost on."""
        rng, (width, height) = self.job.random("frames"), self.frame
        mosaics = (self.job.held_backgrounds.mosaic(rng) for _ in range(count))
        views = (each.photo.pixels(color=True) if self.model.color else each.pixels for each in mosaics)
        rooms = ((0, height), (0, width), (0, 0))
        return [np.pad(view[:height, :width], rooms[: view.ndim], "symmetric")[:height, :width] for view in views]
