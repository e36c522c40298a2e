"""Boxes drawn on pictures."""

import io
from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from ..boxes import Box
from ..wording import printable
from .files import stamp, write_whole
from .pictures import DRAWING_MARK, Picture, read_colours

FOUND, WEAK = "#00e050", "#ffa000"
_LONGEST_LABEL = 24


def draw_boxes(picture: Picture, boxes: Iterable[Box]) -> Image.Image:
    """The picture in colour with each box, its score and any label: green, or orange for a score below 0."""
    image = read_colours(picture)
    for box in reversed(list(boxes)):
        _draw_box(image, box, str(box.score), FOUND if box.score >= 0 else WEAK)
    return image


def draw_objects(image: Image.Image, objects: Iterable[tuple[Box, int]]) -> Image.Image:
    """Draw each box with its id, in a colour of that id's own."""
    for box, number in objects:
        _draw_box(image, box, str(number), f"hsv({137 * number % 360}, 85%, 100%)")
    return image


def _draw_box(image: Image.Image, box: Box, text: str, colour: str) -> None:
    pen, line = ImageDraw.Draw(image), max(2, max(image.size) // 400)
    pen.rectangle((box.x, box.y, box.x + box.width - 1, box.y + box.height - 1), outline=colour, width=line)
    for x, y in box.points.values():
        pen.ellipse((x - line, y - line, x + line - 1, y + line - 1), colour)
    corner = max(box.x, 0), max(box.y - 9 * line, 0)
    text = text if box.label is None else f"{printable(box.label)[:_LONGEST_LABEL]} {text}"
    pen.text(corner, text, colour, font_size=7 * line, stroke_width=1, stroke_fill="black")


def save_image(image: Image.Image, path: Path) -> None:
    """Write a JPEG file if the name says so, and otherwise a PNG file."""
    content, notes = io.BytesIO(), PngInfo()
    if path.suffix.lower() in (".jpg", ".jpeg"):
        image.save(content, "JPEG", quality=90, comment=DRAWING_MARK)
    else:
        notes.add_text("Comment", DRAWING_MARK)
        image.save(content, "PNG", compress_level=3, pnginfo=notes)
    write_whole(path, content.getvalue() + stamp("drawing").encode(), "drawing")  # readers stop before the stamp
