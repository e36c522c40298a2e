"""Finding a CSV's header, and what each of its columns holds."""

import csv
import io
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cascadec.detector.errors import InputError
from cascadec.detector.io.pictures import is_picture

from .entries import IGNORE_WORDS, NotASet
from .text import CAMERA_WORDS, is_number, quoted

MAX_TITLE_ROWS = 30

# Headings in lower case without spaces or signs, the likeliest first.
_HEADINGS = {
    "image": "image filename imagename imagepath imagefile file filepath path img picture photo imageid name",
    "folder": "folder subfolder directory dir",
    "label": "label class classname labelname category categoryname labels classlabel species name "
    "classid categoryid labelid",
    "left": "x xmin x1 left bboxx xtl",
    "top": "y ymin y1 top bboxy ytl",
    "right": "xmax x2 right xbr",
    "bottom": "ymax y2 bottom ybr",
    "width": "bboxwidth boxwidth w width",
    "height": "bboxheight boxheight h height",
    "centre x": "xcenter xcentre centerx centrex cx",
    "centre y": "ycenter ycentre centery centrey cy",
    "picture width": "imagewidth imgwidth imagew imgw originalwidth width",
    "picture height": "imageheight imgheight imageh imgh originalheight height",
    "angle": "rotation angle theta",
}
# Beside corners, width and height are the picture's, as in TensorFlow's and Roboflow's files.
_BOXES = (
    ("left", "top", "right", "bottom"),
    ("left", "top", "width", "height"),
    ("centre x", "centre y", "width", "height"),
)
_POINT_HEADING = re.compile(r"(.*?)[-_. ]*(x|y|v|vis|visible|visibility)[-_ ]?([0-9]*)", re.IGNORECASE)
_EXPECTED = "no header with the columns image,x,y,width,height or image,xmin,ymin,xmax,ymax"


class Header(NamedTuple):
    delimiter: str
    line: int
    cells: list[str]
    names: list[str]  # the cells in lower case, without signs and units
    columns: dict[str, int]  # which column holds what, by the keys of _HEADINGS
    box: tuple[str, ...]  # the keys that give a box

    @property
    def ignore_columns(self) -> list[int]:
        return [at for at, name in enumerate(self.names) if name in IGNORE_WORDS]

    @property
    def point_columns(self) -> dict[str, list[int]]:
        """For each point, the columns of its x, its y and any visibility, such as nose_x, noseX or x3."""
        found: dict[str, dict[str, int]] = {}
        for at, cell in enumerate(self.cells):
            match = _POINT_HEADING.fullmatch(cell[:200].strip())
            if match and at not in map(self.columns.get, self.box) and (match[1] or match[3]):
                found.setdefault((match[1] or "point") + match[3], {})[match[2][0].lower()] = at
        return {name: [of[key] for key in "xyv" if key in of] for name, of in found.items() if {"x", "y"} <= set(of)}

    @property
    def in_percent(self) -> bool:
        return bool(re.search("%|percent", self.cells[self.columns[self.box[0]]].lower()))

    @property
    def of_detections(self) -> bool:
        """Whether `detect` wrote it. Boxes that another model labelled have scores too."""
        return self.names[:6] == ["image", "x", "y", "width", "height", "score"] and "label" not in self.columns


def find_header(text: str, path: Path) -> Header:
    lines = list(islice(io.StringIO(text[:100_000], newline=None), MAX_TITLE_ROWS))
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", cell[:100].lower()) for cell in cells]
            columns = _columns(names)
            if "image" in columns and (box := next((box for box in _BOXES if set(box) <= columns.keys()), None)):
                place = f"{path}: line {number}"
                if twice := [cells[at] for at in columns.values() if names.count(names[at]) > 1]:
                    raise InputError(f"{place}: two columns are called {quoted(twice[0])}")
                more = r"(w|width|xmin|left)[0-9]+" + ("|x[03]" if names[columns[box[0]]] == "x1" else "")
                if extra := [cell for cell, name in zip(cells, names, strict=True) if re.fullmatch(more, name)]:
                    raise InputError(f"{place}: {quoted(extra[0])} is not read: give one upright box a row")
                return Header(delimiter, number, cells, names, columns, box)
    if lines and CAMERA_WORDS.search(lines[0].lower()):
        raise NotASet(_EXPECTED)
    for number, line in enumerate(lines, 1):
        if "rectanglelabels" in line:
            raise InputError(f"{path}: Label Studio's CSV is not read: export the project as JSON")
        cells = [cell.strip('" \n') for cell in re.split("[,;]", line)]
        if any(is_picture(Path(cell)) for cell in cells) and sum(map(is_number, cells)) >= 4:
            raise InputError(f"{path}: line {number}: looks like a box, but there is {_EXPECTED}")
    raise NotASet(_EXPECTED)


def _columns(names: list[str]) -> dict[str, int]:
    columns = {}
    for key, headings in _HEADINGS.items():
        if present := [names.index(heading) for heading in headings.split() if heading in names]:
            columns[key] = present[0]
    if columns.get("label", -1) == columns.get("image"):  # a name is the picture's, if nothing else names that
        del columns["label"]
    if {"x", "x1", "x2"} <= set(names) and "width" in columns:  # the numbered ones are landmarks
        del columns["right"]
    return columns
