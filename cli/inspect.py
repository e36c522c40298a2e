"""`cascadec inspect`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from click import argument, command, option

from .options import images_option, json_option, label_option
from .terminal import say

if TYPE_CHECKING:
    from cascadec.trainer.reports import ModelSummary, SetSummary


@command("inspect")
@argument("subject", metavar="MODEL_OR_SET", help="A model file, a shipped model or a set.")
@option("--draw", type=Path, metavar="FILE.png", help="Draw a model's first features, or a sheet of a set's crops.")
@label_option
@images_option
@json_option
def run(subject: str, draw: Path | None, label: str | None, images: Path | None, as_json: bool) -> None:
    """Summarise a model or a set."""
    from cascadec.trainer.reports import ModelSummary, inspect

    from .progress import shown_progress

    with shown_progress() as progress:
        summary = inspect(subject, label, images, draw, progress)
    if as_json:
        say(json.dumps(asdict(summary)))
        return
    if isinstance(summary, ModelSummary):
        rows, shows = _model_rows(summary), "its first features"
    else:
        rows, shows = _set_rows(summary), "a sheet of its crops"
    for name, text in rows:
        say(f"{name:<10}{text}")
    say("", f"Drew {shows} in {draw}" if draw else f"--draw FILE.png draws {shows}.")


def _model_rows(model: "ModelSummary") -> list[tuple[str, str]]:
    from cascadec.detector.wording import counted, listed

    rows = [
        ("labels" if model.labels else "label", model.label),
        *([("points", ", ".join(model.points))] if model.points else []),
        ("id", model.id),
        ("scan", f"boxes {model.min_size} to {model.max_size} pixels wide, scale step {model.scale_step:g}"),
        ("merging", model.merge),
    ]
    for number, each in enumerate(model.passes, 1):
        learners = f"{counted(sum(each.stages), 'learner')} ({each.learner}) in {counted(len(each.stages), 'stage')}"
        refined = f", and {each.refinement} that refine the box" if each.refinement else ""
        network = f", then a network of {counted(each.network, 'weight')}" if each.network else ""
        window = f"{each.window[0]}x{each.window[1]} window"
        rows.append((f"pass {number}", f"{window}, {each.features}: {learners}{refined}{network}"))
        if max(each.stages) > 1:
            rows.append(("", f"learners a stage: {listed(list(map(str, each.stages)), 24, ' ')}"))
    return rows + [
        ("" if n else "training", f"{key}: {value}") for n, (key, value) in enumerate(model.training.items())
    ]


def _set_rows(found: "SetSummary") -> list[tuple[str, str]]:
    from cascadec.detector.wording import listed

    def extent(values: tuple[float, float, float]) -> str:
        return f"{values[0]:g} to {values[2]:g}, median {values[1]:g}"

    held = f", {found.held_out:,} held out by the set's own splits" if found.held_out else ""
    copies = f", copies of {found.source_images:,}" if found.source_images < found.images else ""
    empty = f", {found.images_without_objects:,} without objects" if found.images_without_objects else ""
    ignored = f", and {found.ignored:,} ignored" if found.ignored else ""
    rows = [
        ("pictures", f"{found.images:,}{copies}{empty}{held}"),
        ("", f"width {extent(found.image_width)}; height {extent(found.image_height)}"),
        ("objects", f"{found.objects:,}{ignored if found.annotated else ' (no boxes, so each picture is one object)'}"),
    ]
    if found.box_width and found.box_height and found.box_aspect:
        rows.append(("", f"width {extent(found.box_width)}; height {extent(found.box_height)}"))
        rows.append(("", f"width over height {extent(found.box_aspect)}"))
    if found.labels:
        rows.append(("labels", listed([f"{name} ({count:,})" for name, count in found.labels.items()], 100)))
    return rows + [("unusable", fault) for fault in found.faults]
