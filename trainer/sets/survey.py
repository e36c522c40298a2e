"""What is wrong with a set, found before any time is spent on it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from cascadec.detector.errors import InputError
from cascadec.detector.parallel import in_parallel
from cascadec.detector.pixel_formats import has_color
from cascadec.detector.progress import SILENT, Progress
from cascadec.detector.wording import counted, listed

from .dataset import Dataset, Mark, Photo

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Fault = Literal["empty", "outside", "small"]
Boxes = list[tuple[Photo, Mark]]

MIN_BOX_SIDE = 8
_COLOR_SAMPLE = 30  # photos


class BoxSurvey(NamedTuple):
    """The objects of a set that cannot be learnt from, and how many can."""

    usable: int
    empty: Boxes
    outside: Boxes
    small: Boxes
    unlabelled: tuple[Path, ...]

    def describe(self) -> list[str]:
        """One line for each kind of fault that occurs, with an example."""
        faults = {
            "of zero size": self.empty,
            "mostly or wholly outside the picture": self.outside,
            f"too small, under {MIN_BOX_SIDE} pixels a side": self.small,
        }
        return [
            f"{counted(len(boxes), 'box', 'boxes')} {why}, as {mark.width:g}x{mark.height:g} at {mark.x:g}, {mark.y:g} "
            f"in {photo.path} ({photo.width}x{photo.height})"
            for why, boxes in faults.items()
            for photo, mark in boxes[:1]
        ] + describe_unlabelled(self.unlabelled)


def describe_unlabelled(pictures: Sequence[Path]) -> list[str]:
    """A line on the pictures that a set leaves out, if there are any."""
    return [f"{counted(len(pictures), 'picture')} that the labels do not cover, as {first}" for first in pictures[:1]]


def box_fault(mark: Mark, photo: Photo) -> Fault | None:
    """Why a box cannot be learnt from. One that crosses the edge will do while half of it is inside."""
    if mark.width <= 0 or mark.height <= 0:
        return "empty"
    across = min(mark.x + mark.width, photo.width) - max(mark.x, 0)
    down = min(mark.y + mark.height, photo.height) - max(mark.y, 0)
    if across <= 0 or across * down < mark.width * mark.height / 2:
        return "outside"
    return "small" if min(mark.width, mark.height) < MIN_BOX_SIDE else None


def survey_boxes(dataset: Dataset) -> BoxSurvey:
    """Sort a set's objects by their fault."""
    boxes: dict[Fault | None, Boxes] = {None: [], "empty": [], "outside": [], "small": []}
    for photo in dataset.photos:
        for mark in dataset.objects(photo):
            boxes[box_fault(mark, photo)].append((photo, mark))
    return BoxSurvey(len(boxes[None]), boxes["empty"], boxes["outside"], boxes["small"], dataset.unlabelled)


def check_pictures(dataset: Dataset, progress: Progress = SILENT) -> None:
    """Decode every picture, on all cores, and raise an InputError that names the damaged ones."""
    progress.start("Checking pictures", len(dataset.photos))
    read_all(lambda photo: photo.pixels().shape, dataset.photos, in_parallel, progress)


def read_all(
    read: Callable[[Item], Outcome],
    pictures: Sequence[Item],
    each: Callable[..., Iterable[Outcome | InputError]] = map,
    progress: Progress = SILENT,
) -> list[Outcome]:
    """What `read` gives for each picture, or else one InputError for all those that it fails on."""

    def tried(picture: Item) -> Outcome | InputError:
        try:
            return read(picture)
        except InputError as error:
            return InputError(str(error))  # without its traceback, which holds on to the pixels

    outcomes, errors = [], []
    for outcome in each(tried, pictures):
        progress.advance()
        if isinstance(outcome, InputError):
            errors.append(str(outcome))
        else:
            outcomes.append(outcome)
    if errors:
        several = f"{len(errors):,} pictures cannot be read:\n  " if len(errors) > 1 else ""
        raise InputError(several + listed(errors, 20, "\n  "))
    return outcomes


def check_color(photos: Sequence[Photo], otherwise: str) -> None:
    """Raise an InputError if an even sample of the photos is mostly grey."""
    sample = photos[:: 1 + len(photos) // _COLOR_SAMPLE]
    colored = read_all(lambda photo: has_color(photo.pixels(color=True)), sample, in_parallel)
    if 2 * colored.count(False) > len(sample):
        raise InputError(f"{otherwise}, such as {sample[colored.index(False)].path}")
