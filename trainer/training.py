"""Training, from the user's sets to a model file."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from cascadec.detector.errors import InputError
from cascadec.detector.io.files import check_output
from cascadec.detector.model import Model
from cascadec.detector.model.storage import save_model
from cascadec.detector.progress import SILENT, Progress

from .calibrating.floors import with_final_floors
from .calibrating.scenes import balanced_thresholds, likely_unboxed, try_on
from .calibrating.threshold import Calibration, held_out_scores, with_thresholds
from .evaluation import Evaluation
from .job import FlashEstimate, Job, SetPath, prepare
from .learning import learn
from .learning.soft.sizing import fitted
from .learning.traits import counting_traits, with_traits
from .memory import RamEstimate, within_ram
from .outcome import POOR_RECALL, Training
from .points.step import PointStep
from .presets import preset_name, recipe_for
from .schedule import WholeRun
from .settings import Settings
from .sizes import seen_sizes, with_sizes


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
    job = counting_traits(job, recipe) if job.has_traits else job
    recipe = fitted(recipe, job)
    job = dataclasses.replace(job, progress=WholeRun(progress, recipe, job.has_traits, settings.points))
    model, ending = learn(job, recipe)
    model = replace(with_final_floors(job, recipe, model), label=job.labels[0])
    model = with_traits(job, recipe, model) if job.has_traits else model
    model, held_out, scenes = _calibrated(job, model)
    record = _record(job, held_out) | model.training | {"ending": ending}
    model = replace(model, training=record, seen=seen_sizes(job))
    model = points.added(model, job.progress) if points else model
    if out is not None:
        save_model(model, out)
    job.checkpoint.discard()
    return Training(model, ending, held_out, job, _on_whole_pictures(job, model, scenes))


def _calibrated(job: Job, model: Model) -> tuple[Model, Calibration, Evaluation | None]:
    """The model with its sizes and thresholds, what those give, and any trial on whole pictures that was made."""
    in_use = with_sizes(job, model)
    scenes = try_on(job, in_use, job.split.held_scenes) if job.crowd else None
    scores = held_out_scores(job, model)
    held_out = scores.calibrated(balanced_thresholds(scenes) if scenes else [None] * len(job.labels))
    if held_out.recall < POOR_RECALL and not scenes:  # the worst false boxes may be objects that nobody boxed
        scenes = try_on(job, in_use, job.split.held_scenes)
        if likely_unboxed(scenes):
            held_out = scores.calibrated(balanced_thresholds(scenes))
    return with_thresholds(in_use, held_out.thresholds), held_out, scenes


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
