"""Pascal VOC, with one file a picture, and the XML of CVAT and of dlib. All are in pixels."""

import re
from collections import Counter
from math import degrees
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from cascadec.detector.errors import InputError

from .dataset import Point
from .entries import (
    Entry,
    NotASet,
    Shape,
    ellipse,
    enclosing,
    is_ignored,
    joined,
    rotated,
    split_named,
    with_strokes,
)
from .finder import Finder
from .text import FORMATS, folded, is_number, number, read_bytes

MAX_XML_BYTES = 50_000_000


def read_xml(path: Path, finder: Finder) -> list[Entry]:
    try:
        root = fromstring(read_bytes(path, MAX_XML_BYTES).lstrip())
    except InputError:
        raise
    except DefusedXmlException as error:
        raise InputError(f"{path}: XML that declares entities is refused") from error
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: damaged XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    if root.tag == "annotation":
        return [_voc(root, path, finder)]
    if root.tag == "dataset" and root.find("images/image[@file]") is not None:
        read_image, images = _dlib, root.findall("images/image")
    elif root.tag == "annotations":
        read_image, images = _cvat, root.findall("image")
    else:
        raise NotASet(f"not Pascal VOC, CVAT or dlib XML: {FORMATS}")
    if not images or root.find("track") is not None:
        raise InputError(f"{path}: has tracks, or no <image>: export the task as 'CVAT for images'")
    return [read_image(image, path, f"{path}: image {count}", finder) for count, image in enumerate(images, 1)]


def _voc(root: Element, path: Path, finder: Finder) -> Entry:
    # <filename> goes stale when files are renamed, so the file's own name comes first.
    stated = root.findtext("filename", "").strip()
    beside = path.with_suffix("").as_posix()
    same_stem = folded(Path(stated).stem) == folded(path.stem)
    picture = finder.find([beside + Path(stated).suffix if same_stem else beside, stated], path, str(path))
    size = _size(root.findtext("size/width"), root.findtext("size/height"))
    entry = Entry(picture, str(path), size=size, own_file=True)
    near, far = _offsets(root)
    objects = list(root.iter("object"))
    if not objects and any(each.tag in ("xmin", "x", "bndbox", "box", "polygon", "points") for each in root.iter()):
        raise InputError(f"{path}: has shapes but no <object>, so this is not Pascal VOC: {FORMATS}")
    for count, marked in enumerate(objects, 1):
        place = f"{path}: object {count}"
        if marked.find("bndbox") is None:
            raise InputError(f"{place}: has no <bndbox>, so this is not Pascal VOC: {FORMATS}")
        notes = {folded(each.findtext("name", "")): each.findtext("value") for each in marked.iter("attribute")}
        ignore = is_ignored(marked.findtext, place) or is_ignored(notes.get, place)
        for box in marked.findall("bndbox"):
            edges = ("xmin", "ymin", "xmax", "ymax")
            left, top, right, bottom = (number(box.findtext(edge), f"{place}: <{edge}>") for edge in edges)
            corners = [(left - near, top - near), (right - far, bottom - far)]
            shape = enclosing(marked.findtext("name", ""), corners, ignore)
            entry.shapes.append(rotated(shape, number(notes.get("rotation") or "0", place)))
    return entry


def _offsets(root: Element) -> tuple[int, int]:
    """What the writer added to a box's near and far edges. Labelling tools add nothing."""
    database = root.findtext("source/database", "")
    if database.startswith("roboflow") and not root.findtext("folder"):  # the site; its library names a folder
        return 1, 1
    # The challenge counts pixels from 1, and includes the last.
    return (1, 0) if "VOC20" in database or database.startswith("roboflow") else (0, 0)


def _dlib(image: Element, path: Path, place: str, finder: Finder) -> Entry:
    picture = finder.find([image.get("file", "")], path, place)
    entry = Entry(picture, place, size=_size(image.get("width"), image.get("height")))
    for box in image.findall("box"):
        x, y, width, height = _numbers(box, "left top width height", place)
        shape = Shape(box.findtext("label", ""), x, y, width, height, is_ignored(box.get, place))
        entry.shapes.append(rotated(shape, degrees(number(box.get("angle", "0"), place))))
    return entry


def _cvat(image: Element, path: Path, place: str, finder: Finder) -> Entry:
    picture = finder.find([image.get("name", "")], path, place)
    drawn = [marked for marked in image if marked.tag != "tag" and marked.get("outside") != "1"]
    # A group is one object in several parts, unless it holds several boxes.
    boxes = Counter((marked.get("group_id"), marked.get("label", "")) for marked in drawn if marked.tag == "box")
    parts, strokes = [], []
    for marked in drawn:
        notes = {folded(each.get("name", "")): each.text for each in marked.findall("attribute")}
        label, group = marked.get("label", ""), marked.get("group_id")
        shape = enclosing(label, _cvat_points(marked, place), is_ignored(notes.get, place))
        if marked.tag in ("points", "polyline", "skeleton"):
            strokes.append(shape)
        else:
            shape = rotated(shape, number(marked.get("rotation", "0"), place)) if marked.tag == "box" else shape
            parts.append((None if group == "0" or boxes[group, label] > 1 else group, shape))
    size, split = _size(image.get("width"), image.get("height")), split_named([image.get("subset", "")])
    return Entry(picture, place, with_strokes(joined(parts), strokes, place), size=size, split=split)


def _cvat_points(marked: Element, place: str) -> list[Point]:
    """Points whose surrounding box is the shape's."""
    place = f"{place}: <{marked.tag}>"
    if marked.tag == "ellipse":
        x, y, across, down = _numbers(marked, "cx cy rx ry", place)
        return ellipse((x, y), (across, down), number(marked.get("rotation", "0"), place))
    if marked.tag == "mask":
        x, y, width, height = _numbers(marked, "left top width height", place)
        return [(x, y), (x + width, y + height)]
    if marked.tag in ("box", "cuboid"):  # with corners such as xtl, ytl
        corners = [name[1:] for name in marked.attrib if re.fullmatch("x[tb][lr][12]", name)] or ["tl", "br"]
        pairs = [(marked.get(f"x{corner}", ""), marked.get(f"y{corner}", "")) for corner in corners]
    else:  # a skeleton's points are its children
        lists = [each.get("points", "") for each in marked.iter() if each.get("points") and each.get("outside") != "1"]
        pairs = [pair.partition(",")[::2] for pair in ";".join(lists).split(";")]
    return [(number(x, place), number(y, place)) for x, y in pairs]


def _numbers(element: Element, names: str, place: str) -> list[float]:
    return [number(element.get(name), f"{place}: {name}") for name in names.split()]


def _size(width: str | None, height: str | None) -> Point | None:
    known = width and height and is_number(width.strip()) and is_number(height.strip())
    return (number(width, ""), number(height, "")) if known else None
