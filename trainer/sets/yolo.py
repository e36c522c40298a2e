"""YOLO: a text file a picture. A line is a class's number and a centre and size, or an outline, in fractions."""

# ruff: noqa: PTH112, PTH113 (os.path takes any name without raising)

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import yaml

from cascadec.detector.errors import InputError
from cascadec.detector.io.pictures import is_picture, list_files

from .dataset import Keypoints
from .entries import MAX_FRACTION, Entry, NotASet, Shape, centred, enclosing, keypoints, numbered_points, split_named
from .finder import Finder
from .lists import read_list
from .text import FORMATS, MAX_YAML_BYTES, folded, is_number, number, quoted, read_lines, read_text

MAX_YAML_DEPTH = 50
NAME_FILES = ("classes.txt", "obj.names", "classes.names", "_darknet.labels", "labels.txt")

_Row = tuple[str, str, list[float]]  # a line's place, label and numbers


class Classes(NamedTuple):
    names: dict[int, str]  # without any, the numbers are the labels
    point_count: int = 0  # if there are any, more numbers after a box are points on it, not an outline
    point_names: Mapping[str, list[str]] = {}  # by label
    flipped: tuple[int, ...] = ()
    point_fault: str = ""


class _Description(msgspec.Struct):
    names: list[str] | dict[int, str] = []
    path: str = ""
    splits: dict[str, str | list[str]] = {}  # its keys such as train and val
    kpt_shape: list[int] = []
    kpt_names: Any = None
    flip_idx: Any = None

    def classes(self, path: Path) -> Classes:
        names = self.names if isinstance(self.names, dict) else dict(enumerate(self.names))
        count = self.kpt_shape[0] if self.kpt_shape else 0
        try:
            flipped = msgspec.convert(self.flip_idx or [], tuple[int, ...], strict=False)
            named = msgspec.convert(self.kpt_names or {}, list[str] | dict[str, list[str]])
        except msgspec.ValidationError as error:
            return Classes(names, count, point_fault=f"{path}: flip_idx or kpt_names: {error}")
        by_label = {
            label: named if isinstance(named, list) else named.get(str(kind)) or named.get(label, [])
            for kind, label in names.items()
        }
        fault = ""
        if flipped and (len(flipped) != count or {*enumerate(flipped)} != {(b, a) for a, b in enumerate(flipped)}):
            fault = f"{path}: flip_idx should swap pairs among the {count} points of kpt_shape, which count from 0"
        if any(len(each) not in (0, count) for each in by_label.values()):
            fault = f"{path}: kpt_names should name the {count} points of kpt_shape"
        return Classes(names, count, by_label, flipped, fault)


def read_yaml(path: Path, finder: Finder) -> list[Entry]:
    """The pictures of each split that a data.yaml names. Roboflow names splits that it did not write."""
    description = _describe(path)
    classes, files = description.classes(path), label_files(list_files(path.parent))
    entries: list[Entry] = []
    lost = []
    for key, places in description.splits.items():
        of_split: list[Entry] = []
        for name in [places] if isinstance(places, str) else places:
            if folded(name) not in ("", "null", "~"):
                found = _read_split(name, description.path, path, classes, finder)
                of_split += found
                lost += [] if found else [(key, name)]
        labelled = [entry for entry in of_split if entry.own_file]
        rest = backgrounds((entry.path for entry in of_split if not entry.own_file), labelled)
        entries += [replace(entry, split=split_named([key])) for entry in labelled + rest]
    used = {entry.place for entry in entries}
    unused = {_picture_stem(file): file for file in files if str(file) not in used}
    for key, name in lost:
        if unused or split_named([key]) == "train":
            raise InputError(f"{path}: {key}: found no pictures and no labels at {quoted(name)}")
    for entry in entries:
        if not entry.own_file and (file := unused.get(folded(entry.path.stem))) and not _has_picture(file):
            both = f"{entry.path} has no labels, and {file} has no picture"
            raise InputError(f"{path}: {both}: give their folders one name")
    return [replace(entry, own_file=False) for entry in entries] or read_labels(files, finder, classes)


def read_labels(files: Sequence[Path], finder: Finder, classes: Classes | None = None) -> list[Entry]:
    """One entry a label file."""
    names = {file: _swapped(file, "labels", "images").with_suffix("").as_posix() for file in files}
    return _entries([(file, finder.find([name], file, str(file))) for file, name in names.items()], classes)


def with_labels(entries: Sequence[Entry], classes: Classes | None = None) -> list[Entry]:
    """Listed pictures, each with the boxes of its label file if it has one."""
    files = {entry.path: label_file(entry.path) for entry in entries}
    labelled = _entries([(file, picture) for picture, file in files.items() if file], classes)
    return labelled + backgrounds([picture for picture, file in files.items() if not file], labelled)


def backgrounds(pictures: Iterable[Path], labelled: Sequence[Entry]) -> list[Entry]:
    """In YOLO's layout a picture without a label file has no objects, unless its whole split has no label files."""

    def split_folder(picture: Path) -> str | None:
        return next((name for name in picture.parts[-2:-4:-1] if split_named([name])), None)

    done = {folder for entry in labelled for folder in (None, split_folder(entry.path))}
    return [Entry(picture, str(picture), labelled=split_folder(picture) in done) for picture in pictures]


def label_file(picture: Path) -> Path | None:
    folders = (_swapped(picture, "images", "labels").parent, picture.parent)
    files = (folder / f"{name}.txt" for folder in folders for name in (picture.stem, picture.name))
    return next(filter(os.path.isfile, files), None)


def label_files(files: Iterable[Path]) -> list[Path]:
    """The text files that lie in a folder called labels or share a picture's name."""
    files = list(files)
    stems = {folded(file.stem) for file in files if is_picture(file)}
    texts = [file for file in files if file.suffix.lower() == ".txt" and file.name.lower() not in NAME_FILES]
    return [file for file in texts if _picture_stem(file) in stems or _in_label_folder(file)]


def _picture_stem(file: Path) -> str:
    """Both a.txt and a.png.txt are the labels of a.png."""
    return folded(Path(file.stem).stem if is_picture(Path(file.stem)) else file.stem)


def _has_picture(file: Path) -> bool:
    return os.path.isdir(_swapped(file, "labels", "images").parent)


def _in_label_folder(file: Path) -> bool:
    folders = [folder.lower() for folder in file.parts[-3:-1]]
    return not file.name.lower().startswith("readme") and any(
        folder == "labels" or (folder.startswith("obj_") and folder.endswith("_data")) for folder in folders
    )


def _describe(path: Path) -> _Description:
    text = read_text(path, MAX_YAML_BYTES)
    # The parser's time grows with the square of the brackets' depth.
    if max(accumulate(1 if sign in "[{" else -1 for sign in text if sign in "[]{}"), default=0) > MAX_YAML_DEPTH:
        raise InputError(f"{path}: nested too deeply for a data.yaml")
    try:
        # This loader leaves every value as text, so a class called "no" stays one, and it expands nothing.
        loaded = yaml.load(text, yaml.BaseLoader)
        if not isinstance(loaded, dict) or not ("names" in loaded or {"train", "nc"} <= loaded.keys()):
            raise NotASet("not a YOLO data.yaml: it has no `names`")
        splits = {
            key: value for key, value in loaded.items() if split_named([str(key)]) and not isinstance(value, dict)
        }
        return msgspec.convert(loaded | {"splits": splits}, _Description, strict=False)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{path}: {line}damaged YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError, OverflowError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}") from error
    except RecursionError:
        raise InputError(f"{path}: nested too deeply for a data.yaml") from None


def _read_split(name: str, base: str, source: Path, classes: Classes, finder: Finder) -> list[Entry]:
    """Paths in data.yaml are often another machine's, so folders are dropped from the front until one is here."""
    name, base = (text.replace("\\", "/") for text in (name, base))
    parts = [part for part in f"{base}/{name}".split("/") if part not in ("", ".", "..")][-16:]
    endings = [parts[start:] for start in range(len(parts) or 1)]
    split = split_named(name.split("/")[-2:])  # a bare "images" is no stand-in for a lost "test/images"
    places = [source.parent.joinpath(*ending) for ending in endings if split in (None, split_named(ending))]
    for place in (*places, Path(os.path.normpath(source.parent / base / name))):
        labels = _swapped(place, "images", "labels")
        if os.path.isfile(place):
            return with_labels(read_list(place, finder)[0], classes)
        if folders := [folder for folder in dict.fromkeys((place, labels)) if os.path.isdir(folder)]:
            files = [file for folder in folders for file in list_files(folder)]
            entries = read_labels(label_files(files), finder, classes)
            labelled = {entry.path for entry in entries}
            homes = {picture.parent for picture in labelled}
            pictures = [p for p in finder.pictures() if p.parent in homes] if finder.images else files
            rest = [picture for picture in pictures if is_picture(picture) and picture not in labelled]
            return entries + [Entry(picture, str(source)) for picture in rest]
    return []


def _classes_near(folder: Path) -> Classes:
    for above in [folder, *folder.parents][:3]:
        if (above / "data.yaml").is_file():
            return _describe(above / "data.yaml").classes(above / "data.yaml")
        for name in NAME_FILES:
            if (above / name).is_file():
                lines = enumerate(read_text(above / name).lstrip().splitlines())  # a blank line keeps its number
                return Classes({kind: line.strip() for kind, line in lines if line.strip()})
    return Classes({})


def _entries(pairs: Sequence[tuple[Path, Path]], classes: Classes | None) -> list[Entry]:
    """From each label file and its picture. The classes' names come from a file in their folder or a few folders up."""
    nearby = {folder: classes or _classes_near(folder) for folder in {file.parent for file, _ in pairs}}
    rows = {file: _rows(file, nearby[file.parent].names) for file, _ in pairs}
    longer = [row for each in rows.values() for row in each if len(row[2]) > 5]
    posed = any(each.point_count for each in nearby.values()) or _have_keypoints(longer)
    shapes = {file: [_shape(row, nearby[file.parent], posed) for row in rows[file]] for file in rows}
    return [Entry(picture, str(file), shapes[file], fractions=True, own_file=True) for file, picture in pairs]


def _rows(file: Path, names: Mapping[int, str]) -> list[_Row]:
    rows = []
    for place, line in read_lines(file):
        if not is_number(word := line.split()[0]):
            cause = f"a line of YOLO labels starts with a class's number, not {quoted(word)}"
            raise InputError(f"{place}: {cause}. If this is another format, {FORMATS}")
        kind, *numbers = (number(word, place) for word in line.split())
        if not kind.is_integer() or kind < 0 or (names and int(kind) not in names):
            raise InputError(f"{place}: there is no class {kind:g} among the {len(names)} that have names")
        rows.append((place, names.get(int(kind), str(int(kind))), numbers))
    return rows


def _have_keypoints(rows: Sequence[_Row]) -> bool:
    """Whether long lines are boxes with keypoints rather than outlines, where no `kpt_shape` says so."""
    lines = [numbers for _, _, numbers in rows]
    if len(set(map(len, lines))) != 1:
        return False
    if len(lines[0]) % 3 == 1 and all(set(line[6::3]) <= {0, 1, 2} for line in lines):  # each point's visibility
        return True

    def in_box(line: list[float], at: int) -> bool:
        return all(abs(line[at + axis] - line[axis]) <= 0.6 * line[2 + axis] for axis in (0, 1))

    points_fit = all(in_box(line, at) or line[at] <= 0 for line in lines for at in range(4, len(line) - 1, 2))
    if points_fit and not all(in_box(line, 2) for line in lines):
        raise InputError(f"{rows[0][0]}: looks like a box with keypoints, not an outline: give kpt_shape in data.yaml")
    return False


def _shape(row: _Row, classes: Classes, posed: bool) -> Shape:
    place, label, numbers = row
    is_box = len(numbers) in (4, 5) or (posed and len(numbers) > 4)  # a fifth is a confidence
    if not is_box and (len(numbers) < 6 or len(numbers) % 2):
        raise InputError(f"{place}: a class is followed by 4 numbers or by an outline, not by {len(numbers)}")
    if len(numbers) == 5 and not (0 <= numbers[4] <= 1 or numbers[4].is_integer()):  # or the id of a track
        raise InputError(f"{place}: {numbers[4]:g} is no confidence: if it is an angle, give the box's four corners")
    numbers = numbers[:4] if is_box else numbers
    if max(numbers) > MAX_FRACTION:
        raise InputError(f"{place}: YOLO's numbers are fractions of the picture, and {max(numbers):g} is none")
    points = list(zip(numbers[::2], numbers[1::2], strict=True))
    shape = centred(label, *numbers) if is_box else enclosing(label, points)
    return shape._replace(points=_points(row, classes)) if is_box and len(row[2]) > 5 else shape


def _points(row: _Row, classes: Classes) -> Keypoints:
    place, label, (_, _, _, _, *numbers) = row
    count = classes.point_count or len(numbers) // 3
    if classes.point_fault or not 0 < count <= len(numbers):
        return Keypoints(fault=classes.point_fault or f"{place}: it lacks the {count} points of kpt_shape")
    return keypoints(classes.point_names.get(label) or numbered_points(count), numbers, place, classes.flipped)


def _swapped(path: Path, old: str, new: str) -> Path:
    """The path with its last folder called `old` renamed, in the same letter case."""
    parts = list(path.parts)
    for at in reversed(range(len(parts))):
        if parts[at].lower() == old:
            parts[at] = new.title() if parts[at].istitle() else new
            break
    return Path(*parts)
