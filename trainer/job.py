"""From the user's sets to a job: data that has been read, checked and split."""

import hashlib
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, sqrt
from pathlib import Path
from statistics import median

import numpy as np

from cascadec import detector
from cascadec.detector.arrays import Floats, Ints
from cascadec.detector.errors import InputError
from cascadec.detector.model import MAX_LABELS, SIZE_REACH, Model, Size
from cascadec.detector.progress import SILENT, Progress
from cascadec.detector.wording import counted, listed

from .checkpoints import Checkpoint
from .crowds import Crowd, crowd_in, usual_overlap
from .parallel import generator, tracked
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
from .settings import FRAME_PIXELS, Settings
from .shapes import vary_in_shape, with_shape
from .split import MIN_OBJECTS, Found, Split, label_numbers, split_data, window_for

_MANY_BOXES = 200

SetPath = Path | str
FlashEstimate = Callable[[Model], int]  # the caller gets one from the compiler


@dataclass(frozen=True)
class Job:
    """All that a training learns from. No held-out picture is a copy of a training one."""

    settings: Settings
    window: Size
    objects: Objects
    held_objects: Objects
    backgrounds: Backgrounds
    held_backgrounds: Backgrounds
    checkpoint: Checkpoint
    flash: FlashEstimate | None  # given whenever settings.max_flash is
    progress: Progress
    labels: tuple[str, ...]
    split: Split
    crowd: Crowd | None
    widths: Floats | None  # of each label's narrowest and widest objects, if the camera's frame is known
    describes: bool = False  # whether a last pass gives each box its label and its shape
    least_width: int = 0  # smaller objects were left without a box, as people pass over those far away
    overlap: int = 0  # of neighbouring objects, in percent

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
    for path, each in zip(positives, marked, strict=True):
        if not each.annotated:
            refuse_whole_photos(path, each)
            progress.note(f"{path}: has no boxes, so each picture counts as one cropped object.")
        for line in survey_boxes(each).describe():
            progress.note(f"{path}: leaving out {line}")
    without = [_read_negatives(path, images).within(settings.frame) for path in negatives]
    for line in describe_unlabelled([picture for each in without for picture in each.unlabelled]):
        progress.note(f"--negatives: leaving out {line}")
    split = split_data(marked, without, settings)
    if settings.color:
        check_color([photo for photo, _ in split.objects], "--color needs colour, and most of the --positives are grey")
        check_color(split.backgrounds, "most negatives are grey, so --color would learn that all colour is an object")
    numbers, held_numbers = (label_numbers(found, labels) for found in (split.objects, split.held_objects))
    groups = _by_label(split.objects, numbers, labels)
    window = settings.window or window_for(*groups)
    if settings.window or settings.max_ram is None:  # or else the window is not settled yet
        _note_misfits(groups, window, progress)
    crowd = crowd_in(split.scenes)
    edges = crowd is not None and crowd.often_cut
    try:
        objects, held = (
            cut_objects(found, window, progress, edges, settings.color) for found in (split.objects, split.held_objects)
        )
        cutouts = [(each.cutouts if each.colors is None else each.colors).data for each in (objects, held)]
        key = _key(settings, split, [*cutouts, numbers.data], progress)
    except InputError:
        photos = [photo for photo, _ in split.objects + split.held_objects] + split.backgrounds + split.held_backgrounds
        check_pictures(Dataset(tuple(dict.fromkeys(photos)), None, annotated=False), progress)  # to name them all
        raise
    if len(labels) > 1:
        objects, held = replace(objects, labels=numbers), replace(held, labels=held_numbers)
        counts = [f"{name} ({len(group):,})" for name, group in zip(labels, groups, strict=True)]
        progress.note(f"The labels are {listed(counts, MAX_LABELS)}.")
    progress.note(
        f"Learning from {counted(len(objects), 'object')} and {counted(len(split.backgrounds), 'background')}, "
        f"with {counted(len(held), 'object')} held out."
        + f" The smallest box is {window[0]}x{window[1]}."
        * (settings.max_ram is None)
    )
    saved = Checkpoint(checkpoint, key)
    if message := saved.describe():
        progress.note(message)
    boxed = all(each.annotated for each in marked)
    usual = settings.preset in ("fast", "wild") and not (settings.features or settings.learner or settings.bins)
    describes = len(labels) > 1 or (usual and boxed and vary_in_shape(groups[0]))
    weights, least = _weights(without), _least_width(groups, window, split)
    backgrounds, held_backgrounds = (
        Backgrounds(
            [with_shape(photo, window) for photo in photos] if describes else photos,
            settings.color,
            [weights.get(photo.path, 1) for photo in photos],
            least**2 * window[1] / window[0],
        )
        for photos in (split.backgrounds, split.held_backgrounds)
    )
    data = objects, held, backgrounds, held_backgrounds
    widths = _widths(groups, window) if settings.frame and boxed else None
    return Job(
        settings,
        window,
        *data,
        saved,
        flash,
        progress,
        labels,
        split,
        crowd,
        widths,
        describes,
        least,
        usual_overlap(split.scenes),
    )


def with_window(job: Job, window: Size) -> Job:
    """The job for another smallest box of about the same shape."""
    if window == job.window:
        return job
    edges = job.crowd is not None and job.crowd.often_cut
    objects, held = (
        replace(cut_objects(found, window, job.progress, edges, job.settings.color), labels=old.labels)
        for found, old in ((job.split.objects, job.objects), (job.split.held_objects, job.held_objects))
    )
    return replace(job, window=window, objects=objects, held_objects=held)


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


def _least_width(groups: list[list[Mark]], window: Size, split: Split) -> int:
    """The width below which hardly an object was boxed, where many in a small camera's pictures show it; or 0."""
    if sum(map(len, groups)) < _MANY_BOXES or not split.in_scenes:
        return 0
    if median(photo.width * photo.height for photo in split.scenes) > 2 * FRAME_PIXELS:
        return 0
    area = min(np.quantile([mark.width * mark.height for mark in marks], 0.05) for marks in groups)
    least = ceil(sqrt(area * window[0] / window[1]))
    return min(least, 2 * window[0]) if least > 1.5 * window[0] else 0


def _widths(groups: list[list[Mark]], window: Size) -> Floats:
    """As boxes of the window's shape, and without the odd stray box of each label."""
    areas = [np.quantile([mark.width * mark.height for mark in marks], [0.005, 0.995]) for marks in groups]
    return np.asarray(np.sqrt(np.multiply(areas, window[0] / window[1])))


def _note_misfits(groups: list[list[Mark]], window: Size, progress: Progress) -> None:
    boxes = [mark for marks in groups for mark in marks]
    if small := sum(box.width * box.height < SIZE_REACH**2 * window[0] * window[1] for box in boxes):
        progress.note(f"{counted(small, 'object')} of {len(boxes):,} would be too small to find without --min-size.")
    suggested = window_for(*groups)
    if not 2 / 3 < window[0] * suggested[1] / (window[1] * suggested[0]) < 3 / 2:
        progress.note(f"--window has another shape than the boxes, which are about {suggested[0]}x{suggested[1]}.")


def _read_negatives(path: SetPath, images: Path | None) -> Dataset:
    """`images` is meant for the positives first: a picture of the same name there must not stand in for one here."""
    if images is not None:
        with suppress(InputError):
            return read_labelled(path).everything
    return read_labelled(path, images).everything


def _key(settings: Settings, split: Split, cutouts: list[memoryview], progress: Progress) -> str:
    """A hash of all that decides the result: the settings, the pixels, and the code that trains."""
    digest = hashlib.sha256(repr((settings, len(split.backgrounds), [part.shape for part in cutouts])).encode())
    for part in cutouts:
        digest.update(part)
    for room in (__file__, detector.__file__):
        for source in sorted(Path(room).parent.rglob("*.py")):
            digest.update(source.read_bytes())
    photos = split.backgrounds + split.held_backgrounds
    progress.start("Checking the backgrounds", len(photos))
    for fingerprint in tracked(partial(_fingerprint, settings.color), photos, progress):
        digest.update(fingerprint)
    return digest.hexdigest()


def _fingerprint(color: bool, photo: Photo) -> bytes:
    return repr((zlib.crc32(photo.pixels(color).tobytes()), photo.width, photo.marks)).encode()
