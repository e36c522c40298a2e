"""Training, from the user's sets to a model file."""

import dataclasses
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Pixels
from cascadec.detector.errors import InputError
from cascadec.detector.io.files import check_output
from cascadec.detector.model import Model, Size
from cascadec.detector.model.storage import save_model
from cascadec.detector.progress import SILENT, Progress
from cascadec.detector.wording import counted

from .calibrating.floors import with_final_floors
from .calibrating.scenes import balanced_thresholds, likely_unboxed, try_on, with_sizes
from .calibrating.threshold import Calibration, calibrate, with_thresholds
from .evaluation import Evaluation
from .job import FlashEstimate, Job, SetPath, prepare
from .learning import learn
from .learning.soft.sizing import fitted
from .learning.traits import counting_traits, with_traits
from .memory import RamEstimate, within_ram
from .points.step import PointStep
from .presets import preset_name, recipe_for
from .schedule import WholeRun
from .settings import FRAME_PIXELS, Settings
from .sizes import seen_sizes

_POOR_RECALL, _GOOD_RECALL = 0.6, 0.9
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
        return lines + self._advice() + (self._unboxed() if held.recall >= _POOR_RECALL else [])

    def _unboxed(self) -> list[str]:
        return likely_unboxed(try_on(self.job, self.model, self.job.split.scenes))

    def _advice(self) -> list[str]:
        """What the misses on whole pictures suggest. Crops have only their recall to go by."""
        whole, lines = self.whole, list[str]()
        recall, varied = self.held_out.recall, True
        if objects := whole.curve.objects:
            recall, misses = whole.curve.recall(whole.point), whole.misses
            varied = misses.other > (1 - _POOR_RECALL) * objects
            lines.append(
                f"On {counted(len(whole.dataset.photos), 'held-out picture')}, whole: found {whole.point.found:,} of "
                f"{objects:,} ({recall:.1%}), with {counted(whole.point.false_positives, 'false positive')}."
            )
            for label, part in whole.labels.items():
                false = counted(part.point.false_positives, "false positive")
                lines.append(f"  {label}: {part.point.found:,} of {part.curve.objects:,}, with {false}.")
            lines += [errors.describe()] if (errors := whole.point_errors) else []
            lines += misses.advice(whole.min_size) if recall < _GOOD_RECALL else []
        if recall < _POOR_RECALL and varied:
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


def train(
    positives: Sequence[SetPath] | SetPath,
    negatives: Sequence[SetPath] | SetPath = (),
    out: Path | str | None = None,
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    progress: Progress = SILENT,
    *,
    images: Path | None = None,
    flash: FlashEstimate | None = None,
    ram: RamEstimate | None = None,
) -> Training:
    """Learn a detector and, given `out`, save it there.

    Work under way is kept beside `out`, so the same call after an interruption goes on, and gives the same file.
    `settings.max_flash` needs `flash`, such as `cascadec.compiler.estimate_flash`, and `settings.max_ram` needs `ram`.
    """
    recipe = recipe_for(settings)
    if settings.max_flash is not None and flash is None:
        raise InputError("max_flash needs a function that gives a model's size: pass flash=compiler.estimate_flash")
    if settings.max_ram is not None and ram is None:
        raise InputError("max_ram needs a function that gives a model's RAM: pass ram=compiler.estimate_ram")
    checkpoint = None if out is None else Path(f"{out}.checkpoint")
    positives, negatives = ([each] if isinstance(each, Path | str) else each for each in (positives, negatives))
    if out is not None:
        check_output(Path(out), "model")
    job = prepare(positives, negatives, settings, images=images, checkpoint=checkpoint, flash=flash, progress=progress)
    points = PointStep(job.split.objects, job.window, settings, progress) if settings.points else None
    if points:
        job, ram = dataclasses.replace(job, flash=flash and points.counted_in(flash)), ram and points.counted_in(ram)
    job, recipe = within_ram(job, recipe, ram) if ram and settings.max_ram else (job, recipe)
    job = counting_traits(job, recipe) if job.describes else job
    recipe = fitted(recipe, job)
    job = dataclasses.replace(job, progress=WholeRun(progress, recipe, job.describes, settings.points))
    model, ending = learn(job, recipe)
    model = replace(with_final_floors(job, recipe, model), label=job.labels[0])
    model = with_traits(job, recipe, model) if job.describes else model
    in_use = with_sizes(job, model)
    scenes = try_on(job, in_use, job.split.held_scenes) if job.crowd else None
    held_out = calibrate(job, model, balanced_thresholds(scenes) if scenes else [None] * len(job.labels))
    if held_out.recall < _POOR_RECALL and not scenes:  # the worst false boxes may be objects that nobody boxed
        scenes = try_on(job, in_use, job.split.held_scenes)
        if likely_unboxed(scenes):
            held_out = calibrate(job, model, balanced_thresholds(scenes))
    record = _record(job, held_out) | model.training | {"ending": ending}
    model = replace(with_thresholds(in_use, held_out.thresholds), training=record, seen=seen_sizes(job))
    model = points.added(model, job.progress) if points else model
    if out is not None:
        save_model(model, out)
    job.checkpoint.discard()
    return Training(model, ending, held_out, job, _on_whole_pictures(job, model, scenes))


def _on_whole_pictures(job: Job, model: Model, scenes: Evaluation | None) -> Evaluation:
    if scenes and scenes.curve.objects and not (model.labels or model.points):  # or else it gives other boxes by now
        return scenes.rescored(model)
    learnt = {photo for photo, _ in job.split.objects}
    return try_on(job, model, [photo for photo, _ in job.split.held_objects if photo.marks and photo not in learnt])


def _record(job: Job, held_out: Calibration) -> dict[str, int | str]:
    settings = job.settings
    names = "features", "learner", "bins", "max_positives", "max_flash", "max_ram"
    options = {name: getattr(settings, name) for name in names}
    return {
        "preset": preset_name(settings),
        "seed": settings.seed,
        "window": f"{job.window[0]}x{job.window[1]}",
        "mirror": int(settings.mirror),
        "effort_percent": round(100 * settings.effort),
        **{option: given for option, given in options.items() if given is not None},
        **({"frame": "{}x{}".format(*settings.frame)} if settings.frame else {}),
        "objects": len(job.objects),
        "backgrounds": len(job.backgrounds.photos),
        "held_out_objects": len(job.held_objects),
        "held_out_recall_per_mille": round(1000 * held_out.recall),
        "held_out_frames": round(held_out.frames),
        "held_out_false_positives": held_out.false_positives,
    }
