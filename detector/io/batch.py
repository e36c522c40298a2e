"""Detecting in many files, and writing down what was found."""

import codecs
import csv
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..boxes import Box
from ..errors import InputError, naming
from ..model import Model
from ..model.storage import ModelSource
from ..parallel import in_parallel
from ..progress import SILENT, Progress
from ..reference import Detector
from ..scanning.options import DEFAULT_SCAN, Scan
from ..wording import printable
from .drawing import draw_boxes, save_image
from .files import check_output, replacing
from .pictures import list_pictures, read_picture

MANY_PICTURES = 1500  # which repay building the C
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", " ")


class Found(NamedTuple):
    """The objects in one file."""

    path: Path
    boxes: list[Box]  # best first
    truncated: bool


def detect_files(
    model: ModelSource,
    paths: Iterable[Path | str],
    scan: Scan = DEFAULT_SCAN,
    draw: Path | str | None = None,
    progress: Progress = SILENT,
    *,
    for_many: Callable[[ModelSource, Scan], Detector] | None = None,
) -> Iterator[Found]:
    """Scan files and folders on all cores, in order. The folder `draw` gets a copy of each picture with its boxes.

    `for_many` makes the detector if the pictures are many. `cascadec.compiler.checks.HostedDetector` is a faster one.
    """
    detector = Detector(model, scan)
    pictures = list_pictures(paths)
    drawings = {} if draw is None else _drawing_paths(pictures, Path(draw))
    detector = for_many(model, scan) if for_many and len(pictures) >= MANY_PICTURES else detector

    def scan_file(path: Path) -> Found:
        with naming(path):
            pixels = read_picture(path, color=detector.search.model.color)
            try:
                found = Found(path, *detector.result(pixels))
            except InputError as error:  # a cap that is too small for its size
                raise InputError(f"{path}: {error}") from error
            if drawings:
                save_image(draw_boxes(path, found.boxes), drawings[path])
        return found

    progress.start("Detecting", len(pictures))
    for found in in_parallel(scan_file, pictures):
        progress.advance()
        yield found


def save_csv(results: Iterable[Found], path: Path | str, model: Model | None = None) -> int:
    """Write one row a box, whole or not at all, and return how many there were.

    The columns are those of the model's boxes. Without `model`, the first box shows them.
    """
    rows = ((found.path.as_posix(), box) for found in results for box in found.boxes)
    first, count = list(islice(rows, 1)), 0
    shown = first[0][1] if first else Box(0, 0, 0, 0, 0)
    columns = box_columns(model) if model else _columns(shown.label is not None, shown.points)
    with csv_rows(Path(path), ("image", *columns)) as write:
        for name, box in chain(first, rows):
            # A spreadsheet would run a name such as =1+1.png. With ./ in front it is text, and still the same path.
            write([(f"./{name}" if name.startswith(_FORMULA_STARTS) else name, *box_cells(box))])
            count += 1
    return count


def box_columns(model: Model) -> tuple[str, ...]:
    """The headings of `box_cells`."""
    return _columns(bool(model.labels), model.point_names)


def _columns(labelled: bool, points: Iterable[str]) -> tuple[str, ...]:
    return *Box._fields, *["label"] * labelled, *(_as_text(f"{name}_{axis}") for name in points for axis in "xy")


def box_cells(box: Box) -> tuple[int | str, ...]:
    label = [] if box.label is None else [_as_text(box.label)]
    return *box, *label, *(f"{value:.2f}" for place in box.points.values() for value in place)


def _as_text(name: str) -> str:
    """A name that a spreadsheet would run gets an apostrophe in front, and so does one that starts with that."""
    return f"'{name}" if name.startswith((*_FORMULA_STARTS, "'")) else name


@contextmanager
def csv_rows(path: Path, headings: Sequence[str]) -> Iterator[Callable[[Iterable[Iterable[Any]]], None]]:
    """A function that adds rows to a CSV, which takes the place of `path` when the block ends."""
    with replacing(path, "table") as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file, "backslashreplace"))
        cell = printable if file.isatty() else str
        writer.writerow(map(cell, headings))
        yield lambda rows: writer.writerows([cell(str(value)) for value in row] for row in rows)


def _drawing_paths(pictures: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """A file for each picture's drawing, in subfolders like the pictures' own, that is no other's and no input."""
    places = [Path(os.path.abspath(picture)) for picture in pictures]  # noqa: PTH100 (links keep their own names)
    one_drive = len({place.anchor for place in places}) == 1
    top = os.path.commonpath([place.parent for place in places]) if one_drive else None
    inputs = {picture.resolve() for picture in pictures}
    drawings: dict[Path, Path] = {}
    taken: set[str] = set()
    for picture, place in zip(pictures, places, strict=True):
        name = place.relative_to(top or place.anchor)
        name = name if name.suffix.lower() in (".jpg", ".jpeg") else name.with_suffix(".png")
        while str(name).casefold() in taken:
            name = name.with_stem(f"{name.stem}_")
        taken.add(str(name).casefold())
        drawings[picture] = folder / name
        if drawings[picture].resolve() in inputs:
            raise InputError(f"{drawings[picture]}: --draw would overwrite this input; choose a folder outside them")
        check_output(drawings[picture], "drawing")
    return drawings
