"""Pascal VOC, with one file a picture, and CVAT's own XML. Both give corners in pixels."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from cascadec.detector.errors import InputError

from .entries import IGNORE_WORDS, Entry, NotASet, Point, Shape, enclosing, rotated, split_named
from .finder import Finder
from .text import flag, folded, is_number, number, read_bytes
from .unread import FORMATS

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
    if root.tag != "annotations":
        raise NotASet("not Pascal VOC or CVAT XML")
    if root.find("image") is None:
        raise InputError(f"{path}: no <image> in it: export the task as 'CVAT for images'")
    images = enumerate(root.findall("image"), 1)
    return [_cvat(image, path, f"{path}: image {count}", finder) for count, image in images]


def _voc(root: Element, path: Path, finder: Finder) -> Entry:
    # <filename> goes stale when files are renamed, so the file's own name comes first.
    stated = root.findtext("filename", "").strip()
    beside = path.with_suffix("").as_posix()
    same_stem = folded(Path(stated).stem) == folded(path.stem)
    picture = finder.find([beside + Path(stated).suffix if same_stem else beside, stated], path, str(path))
    size = _size(root.findtext("size/width"), root.findtext("size/height"))
    entry = Entry(picture, str(path), size=size, alone=True)
    near, far = _offsets(root)
    for count, marked in enumerate(root.findall("object"), 1):
        place = f"{path}: object {count}"
        if marked.find("bndbox") is None:
            raise InputError(f"{place}: has no <bndbox>, so this is not Pascal VOC: {FORMATS}")
        left, top, right, bottom = (
            number(marked.findtext(f"bndbox/{edge}"), f"{place}: <{edge}>") for edge in ("xmin", "ymin", "xmax", "ymax")
        )
        notes = {folded(each.findtext("name", "")): each.findtext("value") for each in marked.iter("attribute")}
        ignore = any(flag(marked.findtext(word), place) or flag(notes.get(word), place) for word in IGNORE_WORDS)
        shape = enclosing(marked.findtext("name", ""), [(left - near, top - near), (right - far, bottom - far)], ignore)
        entry.shapes.append(rotated(shape, number(notes.get("rotation") or "0", place)))
    return entry


def _offsets(root: Element) -> tuple[int, int]:
    """What the writer added to a box's near and far edges. Labelling tools add nothing."""
    database = root.findtext("source/database", "")
    if database.startswith("roboflow") and not root.findtext("folder"):  # the site; its library names a folder
        return 1, 1
    # The challenge counts pixels from 1, and includes the last.
    return (1, 0) if "VOC20" in database or database.startswith("roboflow") else (0, 0)


def _cvat(image: Element, path: Path, place: str, finder: Finder) -> Entry:
    picture = finder.find([image.get("name", "")], path, place)
    if {"ellipse", "mask"} & {marked.tag for marked in image}:  # passing over an object would make a negative of it
        raise InputError(f"{place}: has an ellipse or a mask, and only boxes and polygons are read")
    shapes = [_cvat_shape(marked, place) for marked in image if marked.tag in ("box", "polygon")]
    size = _size(image.get("width"), image.get("height"))
    return Entry(picture, place, shapes, size=size, split=split_named([image.get("subset", "")]))


def _cvat_shape(marked: Element, place: str) -> Shape:
    if marked.tag == "box":
        pairs = [(marked.get("xtl"), marked.get("ytl")), (marked.get("xbr"), marked.get("ybr"))]
    else:
        pairs = [pair.partition(",")[::2] for pair in marked.get("points", "").split(";")]
    notes = [each for each in marked.iter("attribute") if folded(each.get("name", "")) in IGNORE_WORDS]
    points = [(number(x, place), number(y, place)) for x, y in pairs]
    shape = enclosing(marked.get("label", ""), points, any(flag(note.text, place) for note in notes))
    return rotated(shape, number(marked.get("rotation", "0"), place))


def _size(width: str | None, height: str | None) -> Point | None:
    known = width and height and is_number(width.strip()) and is_number(height.strip())
    return (number(width, ""), number(height, "")) if known else None
