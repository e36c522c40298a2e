"""Boxes cut out with their surroundings, for galleries and sheets."""

from collections.abc import Sequence
from itertools import groupby
from math import log
from statistics import median
from typing import NamedTuple

from PIL import Image, ImageDraw

from cascadec.detector.boxes import Box
from cascadec.detector.parallel import in_parallel

from ..sets import Dataset, Mark, Photo, box_fault
from .sheets import sheet

TILE = 112
SHOWN = 300  # so that the usual small set is seen whole
TRUE, FALSE, IGNORED = "#00d060", "#ff3b30", "#40a0ff"

_SURROUNDINGS = 1.5
_COLUMNS = 10


class Cut(NamedTuple):
    photo: Photo
    box: Box | Mark  # in the middle of the tile
    outlines: Sequence[tuple[Box | Mark, str]]  # with their colours


def cut_tiles(cuts: Sequence[Cut]) -> list[Image.Image]:
    """A square tile for each cut. Each photo is decoded once."""

    def key(number: int) -> int:
        return id(cuts[number].photo)

    def cut_photo(numbers: list[int]) -> dict[int, Image.Image]:
        image = Image.fromarray(cuts[numbers[0]].photo.pixels(color=True))
        return {number: _tile(image, cuts[number]) for number in numbers}

    groups = [list(numbers) for _, numbers in groupby(sorted(range(len(cuts)), key=key), key)]
    tiles = {number: tile for done in in_parallel(cut_photo, groups) for number, tile in done.items()}
    return [tiles[number] for number in range(len(cuts))]


def draw_crops(dataset: Dataset) -> Image.Image:
    """A sheet of a set's objects: the unusable ones, those of the oddest shapes, and an even sample of the rest."""
    objects = [(photo, mark) for photo in dataset.photos for mark in dataset.objects(photo)]
    faulty = [(photo, mark) for photo, mark in objects if box_fault(mark, photo)]
    usable = [(photo, mark) for photo, mark in objects if not box_fault(mark, photo)]
    shapes = [log(mark.width / mark.height) for _, mark in usable]
    usual = median(shapes or [0])
    oddest = sorted(range(len(usable)), key=lambda number: -abs(shapes[number] - usual))[:_COLUMNS]
    odd = [usable[number] for number in oddest if abs(shapes[number] - usual) > log(1.3)]
    count = min(len(usable), SHOWN)
    sample = [usable[number * len(usable) // count] for number in range(count)]
    sections = []
    for heading, shown, colour in (
        (f"Empty, outside or too small: {len(faulty):,}", faulty[: 3 * _COLUMNS], FALSE),
        ("The oddest shapes", odd, TRUE),
        (f"Usable objects: {count:,} of {len(usable):,}", sample, TRUE),
    ):
        tiles = cut_tiles([Cut(photo, mark, [(mark, colour)]) for photo, mark in shown])
        captions = [photo.path.name if photo.crop is None else f"crop {photo.crop + 1}" for photo, _ in shown]
        if shown or not objects:
            sections.append((heading, list(zip(tiles, captions, strict=True))))
    return sheet(sections if objects else sections[-1:], _COLUMNS)


def _tile(image: Image.Image, cut: Cut) -> Image.Image:
    box = cut.box
    side = max(_SURROUNDINGS * box.width, _SURROUNDINGS * box.height, 16)
    left, top, zoom = box.x + (box.width - side) / 2, box.y + (box.height - side) / 2, TILE / side
    tile = Image.new("RGB", (TILE, TILE), "#dde3ea")
    seen = max(left, 0), max(top, 0), min(left + side, image.width), min(top + side, image.height)
    size = round((seen[2] - seen[0]) * zoom), round((seen[3] - seen[1]) * zoom)
    if min(size) > 0:
        part = image.resize(size, Image.Resampling.BILINEAR, seen)
        tile.paste(part, (round((seen[0] - left) * zoom), round((seen[1] - top) * zoom)))
    pen = ImageDraw.Draw(tile)
    for outline, colour in cut.outlines:
        x, y = (outline.x - left) * zoom, (outline.y - top) * zoom
        corners = x, y, x + max(outline.width, 0) * zoom, y + max(outline.height, 0) * zoom
        pen.rectangle([min(max(edge, -9), TILE + 9) for edge in corners], outline=colour, width=2)
    return tile
