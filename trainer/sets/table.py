"""CSV and its kin: a header, then one row a box. A row without a box names a picture without objects."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from cascadec.detector.errors import InputError

from .dataset import Keypoints, Point, Split
from .entries import Entry, NotASet, Shape, centred, enclosing, keypoints, split_named
from .finder import Finder
from .table_header import Header, find_header
from .text import NO, YES, flag, folded, is_number, number, quoted, read_text

_MISSING = ("", "na", "nan", "null")  # as R, pandas and databases write an empty cell
_HIDDEN = NO - {""} | {"0", "0.0", "0,0"}
_THOUSANDS = re.compile(r"([1-9]|1[0-6])[.,][0-9]{3}")  # or three decimals: no picture is wider than 16,384
_GROUPED = re.compile(r"(?<=[0-9])[.,'\u2019\s](?=[0-9]{3}[.,])|(?<=[0-9])['\u2019\s](?=[0-9]{3}$)")
_CLASS_HEADING = re.compile(
    r"[ck]lass?e|class|[ck]ategor|^(cls|animal|tier|sign|defect)$|(label|type?|tipo|kind|tag|breed|obje[ck]t)s?(name)?$"
)
_OTHER_HEADING = re.compile(
    r"note|comment|remark|descr|annotator|labell?er|author|user|review|status|source|date|time|file|image|id$|camera"
    r"|scene|pose|occlu|trunc|blur|visib|view|size|dist|diffic|light|colou?r|quality|sex|gender|^age|skin|express"
)

_Row = tuple[str, list[str]]  # its place, and a cell for each column


def read_table(path: Path, finder: Finder, detections: bool = True) -> list[Entry]:
    """`detections` says whether a table that `detect` wrote counts as a set."""
    text = read_text(path)
    header = find_header(text, path)
    if header.of_detections and not detections:
        raise NotASet("it holds detections")
    rows = list(_rows(text, path, header))
    box_columns = [header.columns[key] for key in header.box]
    boxed = [(place, cells) for place, cells in rows if any(cells[at].lower() not in _MISSING for at in box_columns)]
    decimal = _decimal_sign([cells[at] for _, cells in boxed for at in box_columns], header.delimiter)
    shapes = dict(zip((place for place, _ in boxed), _shapes(boxed, header, decimal), strict=True))
    split_column, possible_labels = _split_column(rows, header), _possible_labels(boxed, header)
    if header.names[box_columns[0]] == "x":
        _refuse_centres(list(shapes.values()), path)
    sizes = _picture_sizes(boxed, list(shapes.values()), header)
    entries: dict[tuple[str, Split | None, Point | None], Entry] = {}
    for place, cells in rows:
        split = None if split_column is None else split_named([cells[split_column]])
        name, _, size = key = _picture_name(cells, header), split, sizes.get(place)
        if key not in entries:
            picture = finder.find([name], path, place)
            entries[key] = Entry(picture, place, [], header.in_percent, size, split, possible_labels=possible_labels)
        if place in shapes:
            entries[key].shapes.append(shapes[place])
    return list(entries.values())


def _rows(text: str, path: Path, header: Header) -> Iterator[_Row]:
    lines, width, name = islice(io.StringIO(text, newline=None), header.line, None), len(header.cells), str(path)
    reader, line = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True), header.line + 1
    try:
        for cells in reader:
            place, line, joined = f"{name}: line {line}", header.line + reader.line_num + 1, "".join(cells)
            is_comment = cells and cells[0].startswith("#") and not any(cells[1:])
            if cells == header.cells or is_comment or not joined.strip():
                continue
            if joined.partition("\n")[2].count(header.delimiter) >= 4:
                raise InputError(f"{place}: a quote is not closed, so the next rows would be lost")
            if "".join(cells[width:]).strip():
                cause = f"{len(cells)} cells under a header of {width}"
                raise InputError(f"{place}: {cause}: put quotes around a value with {header.delimiter!r} in it")
            yield place, [cell.strip() for cell in cells] + [""] * (width - len(cells))
    except csv.Error as error:
        raise InputError(f"{name}: line {line}: {error}") from error


def _cell(cells: list[str], header: Header, key: str) -> str:
    return cells[header.columns[key]] if key in header.columns else ""


def _picture_name(cells: list[str], header: Header) -> str:
    folder, name = _cell(cells, header, "folder"), _cell(cells, header, "image")
    return f"{folder}/{name}" if folder and re.fullmatch(r"[^/\\]+", name) else name


def _shapes(rows: Sequence[_Row], header: Header, decimal: str | None) -> Iterator[Shape]:
    headings, ignore_columns = [cell.strip() for cell in header.cells], header.ignore_columns
    box_columns = [header.columns[key] for key in header.box]
    rest = [at for at in range(len(headings)) if at not in box_columns]
    unit, point_columns = 100 if header.in_percent else 1, header.point_columns
    numbers = [cells[at] for _, cells in rows for columns in point_columns.values() for at in columns]
    point_decimal = _decimal_sign(numbers, header.delimiter) or decimal
    for place, cells in rows:
        a, b, c, d = (_coordinate(cells[at], decimal, f"{place}: {headings[at]}") / unit for at in box_columns)
        if is_number(angle := _cell(cells, header, "angle")) and number(angle, place):
            cause = "give the upright box around it, or rename the column if it means something else"
            raise InputError(f"{place}: a box that is turned by {angle} is not read: {cause}")
        box = Shape("", a, b, c, d)
        if "width" not in header.box:
            box = enclosing("", [(a, b), (c, d)])
        elif "centre x" in header.box:
            box = centred("", a, b, c, d)
        ignore, others = any(flag(cells[at], place) for at in ignore_columns), {headings[at]: cells[at] for at in rest}
        points = _points(cells, point_columns, point_decimal, place).moved(lambda x, y: (x / unit, y / unit))
        yield Shape(_cell(cells, header, "label"), *box[1:5], ignore, others, points)


def _points(cells: list[str], columns: dict[str, list[int]], decimal: str | None, place: str) -> Keypoints:
    numbers: list[float] = []
    try:
        for name, (x, y, *visibility) in columns.items():
            if {cells[x].lower(), cells[y].lower()} <= {*_MISSING} or any(
                folded(cells[at]) in _HIDDEN for at in visibility
            ):
                numbers += 0, 0
            else:
                numbers += (_coordinate(cells[at], decimal, f"{place}: the point {quoted(name)}") for at in (x, y))
    except InputError as error:
        return Keypoints(fault=str(error))
    return keypoints(list(columns), numbers, place)


def _picture_sizes(rows: Sequence[_Row], shapes: Sequence[Shape], header: Header) -> dict[str, Point]:
    """The picture's size in each row that states it. Columns that only repeat the box's size do not."""
    columns = [header.columns.get(f"picture {side}") for side in ("width", "height")]
    spare = [at for at in columns if at is not None and at not in (header.columns[key] for key in header.box)]
    stated, of_boxes = {}, True
    for (place, cells), shape in zip(rows, shapes, strict=True):
        sides = [re.sub(r"^([1-9]|1[0-6])[.,'\s](?=[0-9]{3}$)", r"\1", cells[at]) for at in spare]
        if len(sides) == 2 and all(map(is_number, sides)):
            stated[place] = width, height = number(sides[0], place), number(sides[1], place)
            of_boxes &= abs(width - shape.width) <= 1.5 and abs(height - shape.height) <= 1.5
    return {} if of_boxes else stated


def _possible_labels(rows: Sequence[_Row], header: Header) -> tuple[str, ...]:
    """Without a column of labels, the columns that seem to tell kinds of objects apart.

    Their headings say so, or they hold a few words that differ between the boxes of one picture.
    """
    headings, names = [], [_picture_name(cells, header) for _, cells in rows]
    for at, name in enumerate([] if "label" in header.columns else header.names):
        if at in header.columns.values() or at in header.ignore_columns or _OTHER_HEADING.search(name):
            continue
        column = [folded(cells[at]) for _, cells in rows]
        values = set(column)
        few_words = len(values) < len(rows) and all(value[:1].isalpha() for value in values) and values - YES - NO
        tell_boxes_apart = few_words and len(set(zip(names, column, strict=True))) > len(set(names))
        if len(values - {""}) > 1 and (_CLASS_HEADING.search(name) or tell_boxes_apart) and not split_named(values):
            headings.append(header.cells[at].strip())
    return tuple(headings)


def _split_column(rows: Sequence[_Row], header: Header) -> int | None:
    """The column called split or subset, or else one that says train in some rows and val or test in the rest."""
    spare = [at for at in range(len(header.names)) if at not in header.columns.values()]
    for at in sorted(spare, key=lambda at: header.names[at] not in ("split", "subset")):
        places = {cells[at]: place for place, cells in reversed(rows) if cells[at].lower() not in ("", "unassigned")}
        splits = {value: split_named([value]) for value in places}
        if header.names[at] in ("split", "subset") and any(splits.values()):
            if unknown := next((value for value in splits if not splits[value]), None):
                raise InputError(f"{places[unknown]}: the split {quoted(unknown)} is none of train, val and test")
            return at
        if set(splits.values()) == {"train", "held-out"}:
            return at
    return None


def _refuse_centres(shapes: Sequence[Shape], path: Path) -> None:
    """YOLO's numbers under the headings x and y fit the picture as centres, and not as corners."""
    reach = [(at, side) for shape in shapes for at, side in ((shape.x, shape.width), (shape.y, shape.height))]
    fit_as_centres = all(abs(at - 0.5) + side / 2 <= 0.51 for at, side in reach)
    if fit_as_centres and any(at + side > 1.05 for at, side in reach):
        raise InputError(f"{path}: x and y look like the boxes' centres: call them x_center,y_center, or else left,top")


def _decimal_sign(cells: list[str], delimiter: str) -> str | None:
    """What the numbers that can be read in only one way use, if they agree."""
    telling = [cell for cell in cells if not _THOUSANDS.fullmatch(cell)]
    signs = {max(".,", key=cell.rfind) for cell in telling if "." in cell or "," in cell}
    if not signs and delimiter != ";" and not any("," in cell for cell in cells):
        return "."
    return signs.pop() if len(signs) == 1 else None


def _coordinate(cell: str, decimal: str | None, place: str) -> float:
    if _THOUSANDS.fullmatch(cell):
        whole = cell[:-4] + cell[-3:]
        if decimal is None:
            raise InputError(f"{place}: {cell} may be {whole} or have three decimals: write {whole} or {cell}0")
        cell = cell if decimal in cell else whole
    return number(_GROUPED.sub("", cell), place)
