"""From the user's sets to a job: data that has been read, checked and split."""

import hashlib
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from cascadec import detector
from cascadec.detector.errors import InputError
from cascadec.detector.model import Model, Size
from cascadec.detector.progress import SILENT, Progress
from cascadec.detector.wording import counted

from .checkpoints import Checkpoint
from .crowds import Crowd, crowd_in
from .parallel import generator, tracked
from .samples.backgrounds import Backgrounds
from .samples.objects import Objects, cut_objects
from .sets import (
    Dataset,
    Photo,
    check_color,
    check_pictures,
    describe_unlabelled,
    read_labelled,
    read_set,
    refuse_whole_photos,
    survey_boxes,
)
from .settings import Settings
from .split import Found, Split, split_data, window_for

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
    label: str
    split: Split
    crowd: Crowd | None
    widths: tuple[float, float] | None  # of the narrowest and the widest objects, if the camera's frame is known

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
    marked = [read_set(path, settings.label, images, settings.window) for path in positives]
    marked = [each.within(settings.frame) if each.annotated else each for each in marked]
    labels = sorted({each.label.casefold(): each.label for each in marked if each.label}.values())
    if len(labels) > 1:
        raise InputError(f"the --positives have several labels, so choose one with --label: {', '.join(labels)}")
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
    window = settings.window or window_for(split.objects)
    _note_misfits(split.objects, window, progress)
    crowd = crowd_in(split.scenes)
    edges = crowd is not None and crowd.often_cut
    try:
        objects, held = (
            cut_objects(found, window, progress, edges, settings.color) for found in (split.objects, split.held_objects)
        )
        cutouts = [(each.cutouts if each.colors is None else each.colors).data for each in (objects, held)]
        key = _key(settings, split, cutouts, progress)
    except InputError:
        photos = [photo for photo, _ in split.objects + split.held_objects] + split.backgrounds + split.held_backgrounds
        check_pictures(Dataset(tuple(dict.fromkeys(photos)), None, annotated=False), progress)  # to name them all
        raise
    progress.note(
        f"Learning from {counted(len(objects), 'object')} and {counted(len(split.backgrounds), 'background')}, "
        f"with {counted(len(held), 'object')} held out. The smallest box is {window[0]}x{window[1]}."
    )
    saved = Checkpoint(checkpoint, key)
    if message := saved.describe():
        progress.note(message)
    backgrounds = Backgrounds(split.backgrounds, settings.color), Backgrounds(split.held_backgrounds, settings.color)
    label = labels[0] if labels else settings.label or "object"
    widths = _widths(split.objects, window) if settings.frame and all(each.annotated for each in marked) else None
    return Job(settings, window, objects, held, *backgrounds, saved, flash, progress, label, split, crowd, widths)


def _widths(objects: Found, window: Size) -> tuple[float, float]:
    """As boxes of the window's shape, and without the odd stray box."""
    areas = [mark.width * mark.height for _, marks in objects for mark in marks]
    least, most = np.sqrt(np.quantile(areas, [0.005, 0.995]) * window[0] / window[1])
    return least, most


def _note_misfits(objects: Found, window: Size, progress: Progress) -> None:
    boxes = [mark for _, marks in objects for mark in marks]
    if small := sum(box.width * box.height < 0.7 * window[0] * window[1] for box in boxes):
        progress.note(f"{counted(small, 'object')} of {len(boxes):,} would be too small to find without --min-size.")
    suggested = window_for(objects)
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
