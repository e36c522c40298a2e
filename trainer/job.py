"""From the user's sets to a job: data that has been read, checked and split."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import sqrt
from pathlib import Path

import numpy as np

from cascadec.detector.arrays import Floats, Ints
from cascadec.detector.errors import InputError
from cascadec.detector.model import MAX_LABELS, Model, Size
from cascadec.detector.progress import SILENT, Progress
from cascadec.detector.wording import counted, listed

from .checkpoints import Checkpoint, checkpoint_key
from .crowds import Crowd, crowd_in, usual_overlap
from .parallel import generator
from .positives import read_positives
from .samples.backgrounds import Backgrounds
from .samples.objects import Objects, cut_objects
from .sets import (
    Dataset,
    Mark,
    Photo,
    check_color,
    check_pictures,
    describe_unlabelled,
    read_labelled,
    refuse_whole_photos,
    survey_boxes,
)
from .sets.text import quoted
from .settings import Settings
from .shapes import least_boxed_width, note_misfits, vary_in_shape, width_ranges, with_shape
from .split import MIN_OBJECTS, Found, Split, label_numbers, split_data, window_for

SetPath = Path | str
FlashEstimate = Callable[[Model], int]  # the caller gets one from the compiler


@dataclass(frozen=True, kw_only=True)
class Job:
    """All that a training learns from. No held-out picture is a copy of a training one."""

    settings: Settings
    window: Size
    objects: Objects
    held_objects: Objects
    backgrounds: Backgrounds
    held_backgrounds: Backgrounds
    labels: tuple[str, ...]
    split: Split
    progress: Progress
    checkpoint: Checkpoint
    flash: FlashEstimate | None = None  # given whenever settings.max_flash is
    crowd: Crowd | None = None
    overlap: int = 0  # of neighbouring objects, in percent
    widths: Floats | None = None  # of each label's narrowest and widest objects, if the camera's frame is known
    least_width: int = 0  # smaller objects were left without a box, as people pass over those far away
    has_traits: bool = False  # whether a last pass gives each box its label and its shape

    def random(self, *names: str | int) -> np.random.Generator:
        """Random numbers for one named piece of work."""
        return generator(self.settings.seed, *names)


def prepare(
    positives: Sequence[SetPath],
    negatives: Sequence[SetPath],
    settings: Settings,
    *,
    images: Path | None = None,
    checkpoint: Path | None = None,
    flash: FlashEstimate | None = None,
    progress: Progress = SILENT,
) -> Job:
    """Read, check and split the sets. Every picture is decoded now, so a damaged one is named before training."""
    marked, labels = read_positives(positives, settings, images)
    marked = [each.within(settings.frame) if each.annotated else each for each in marked]
    without = [_read_negatives(path, images).within(settings.frame) for path in negatives]
    _survey(positives, marked, without, progress)
    split = split_data(marked, without, settings)
    if settings.color:
        check_color([photo for photo, _ in split.objects], "--color needs colour, and most of the --positives are grey")
        check_color(split.backgrounds, "most negatives are grey, so --color would learn that all colour is an object")
    numbers = label_numbers(split.objects, labels)
    groups = _by_label(split.objects, numbers, labels)
    window = settings.window or window_for(*groups)
    if settings.window or settings.max_ram is None:  # or else the window is not settled yet
        note_misfits(groups, window, progress)
    crowd = crowd_in(split.scenes)
    try:
        objects, held = _cut_out(split, labels, window, crowd, settings.color, progress)
        cutouts = [(each.cutouts if each.colors is None else each.colors).data for each in (objects, held)]
        saved = Checkpoint(checkpoint, checkpoint_key(settings, split, [*cutouts, numbers.data], progress))
    except InputError:
        photos = [photo for photo, _ in split.objects + split.held_objects] + split.backgrounds + split.held_backgrounds
        check_pictures(Dataset(tuple(dict.fromkeys(photos)), None, annotated=False), progress)  # to name them all
        raise
    if len(labels) > 1:
        counts = [f"{name} ({len(group):,})" for name, group in zip(labels, groups, strict=True)]
        progress.note(f"The labels are {listed(counts, MAX_LABELS)}.")
    smallest = "" if settings.max_ram else f" The smallest box is {window[0]}x{window[1]}."
    progress.note(
        f"Learning from {counted(len(objects), 'object')} and {counted(len(split.backgrounds), 'background')}, "
        f"with {counted(len(held), 'object')} held out.{smallest}"
    )
    if message := saved.describe():
        progress.note(message)
    boxed = all(each.annotated for each in marked)
    usual = settings.preset in ("fast", "wild") and not (settings.features or settings.learner or settings.bins)
    has_traits = len(labels) > 1 or (usual and boxed and vary_in_shape(groups[0]))
    weights, least = _weights(without), least_boxed_width(groups, window, split)

    def backgrounds(photos: list[Photo]) -> Backgrounds:
        shaped = [with_shape(photo, window) for photo in photos] if has_traits else photos
        own = [weights.get(photo.path, 1) for photo in photos]
        return Backgrounds(shaped, settings.color, own, least**2 * window[1] / window[0])

    return Job(
        settings=settings,
        window=window,
        objects=objects,
        held_objects=held,
        backgrounds=backgrounds(split.backgrounds),
        held_backgrounds=backgrounds(split.held_backgrounds),
        labels=labels,
        split=split,
        progress=progress,
        checkpoint=saved,
        flash=flash,
        crowd=crowd,
        overlap=usual_overlap(split.scenes),
        widths=width_ranges(groups, window) if settings.frame and boxed else None,
        least_width=least,
        has_traits=has_traits,
    )


def with_window(job: Job, window: Size) -> Job:
    """The job for another smallest box of about the same shape."""
    if window == job.window:
        return job
    objects, held = _cut_out(job.split, job.labels, window, job.crowd, job.settings.color, job.progress)
    return replace(job, window=window, objects=objects, held_objects=held)


def _cut_out(
    split: Split, labels: tuple[str, ...], window: Size, crowd: Crowd | None, color: bool, progress: Progress
) -> Iterator[Objects]:
    """The objects to learn from, and then those that are held out."""
    for found in (split.objects, split.held_objects):
        objects = cut_objects(found, window, progress, crowd is not None and crowd.often_cut, color)
        yield replace(objects, labels=label_numbers(found, labels)) if len(labels) > 1 else objects


def _survey(paths: Sequence[SetPath], marked: list[Dataset], without: list[Dataset], progress: Progress) -> None:
    """Say what training leaves out, and refuse whole photos that were given as crops."""
    for path, each in zip(paths, marked, strict=True):
        if not each.annotated:
            refuse_whole_photos(path, each)
            progress.note(f"{path}: has no boxes, so each picture counts as one cropped object.")
        for line in survey_boxes(each).describe():
            progress.note(f"{path}: leaving out {line}")
    for line in describe_unlabelled([picture for each in without for picture in each.unlabelled]):
        progress.note(f"--negatives: leaving out {line}")


def _by_label(objects: Found, numbers: Ints, labels: tuple[str, ...]) -> list[list[Mark]]:
    marks = [mark for _, marks in objects for mark in marks]
    groups = [[marks[n] for n in np.flatnonzero(numbers == number)] for number in range(len(labels))]
    for name, group in zip(labels, groups, strict=True):
        if len(group) < MIN_OBJECTS // 2:
            remedy = "box more, or choose the other labels with --label"
            raise InputError(f"{quoted(name)} has too few objects to learn from, {len(group)}: {remedy}")
    return groups


def _weights(negatives: Sequence[Dataset]) -> dict[Path, float]:
    """A set counts by the square root of its size, so that a few pictures from the camera's place are not drowned."""
    sizes = [Backgrounds(each.photos).pixels for each in negatives]
    pairs = zip(negatives, sizes, strict=True)
    return {photo.path: sqrt(max(sizes) / size) for each, size in pairs for photo in each.photos}


def _read_negatives(path: SetPath, images: Path | None) -> Dataset:
    """`images` is meant for the positives first: a picture of the same name there must not stand in for one here."""
    if images is not None:
        with suppress(InputError):
            return read_labelled(path).everything
    return read_labelled(path, images).everything
