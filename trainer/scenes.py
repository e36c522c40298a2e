"""Sheets of objects at random places and sizes, so that positives reach a pass just as they will in use."""

from dataclasses import dataclass
from math import ceil, log, sqrt

import numpy as np

from cascadec.detector.arrays import Floats, Ints, Pixels
from cascadec.detector.model import Size

from .objects import Augmentation, Objects
from .overlaps import from_centres, overlap

_TILE = 1.6  # boxes across
_SPREAD = 0.1  # of the logarithm of the sizes on one sheet
_LARGEST = 1.85  # box, in windows; larger ones repeat the smaller ones an octave up


@dataclass(frozen=True)
class Scene:
    """A grid of tiles with one object in each."""

    pixels: Pixels
    tile: Size
    truths: Floats  # centre x, centre y, width and height of each tile's object

    @property
    def widths(self) -> tuple[float, float]:
        """The widths of the windows that may find these objects."""
        return float(self.truths[:, 2].min()) / 1.15, float(self.truths[:, 2].max()) * 1.15

    def match(self, boxes: Ints) -> tuple[Ints, Floats]:
        """For boxes in 64ths of a pixel: the tile that each lies on, and its overlap with the object there."""
        boxes_px = boxes / 64
        height, width = self.pixels.shape
        column = (boxes_px[:, 0].clip(0, width - 1) // self.tile[0]).astype(np.int32)
        row = (boxes_px[:, 1].clip(0, height - 1) // self.tile[1]).astype(np.int32)
        tiles = row * (width // self.tile[0]) + column
        return tiles, overlap(from_centres(boxes_px), from_centres(self.truths[tiles]))


def make_scene(
    objects: Objects,
    change: Augmentation,
    window: Size,
    rng: np.random.Generator,
    smallest: float = 0.9,
    pixels: int = 500_000,
) -> Scene:
    """A sheet of randomly drawn objects of about one size, which is at least `smallest` windows."""
    nominal = np.array(window) * np.exp(rng.uniform(log(smallest), log(_LARGEST)))
    tile = ceil(nominal[0] * _TILE), ceil(nominal[1] * _TILE)
    across = ceil(sqrt(pixels / (tile[0] * tile[1])))
    count = across * across
    sizes = nominal * np.exp(rng.uniform(-_SPREAD, _SPREAD, (count, 1)))
    centres = np.array(tile) / 2 + nominal * rng.uniform(-0.1, 0.1, (count, 2))
    tiles = objects.copies(rng, change, tile, centres, sizes[:, 0])
    sheet = tiles.reshape(across, across, tile[1], tile[0]).transpose(0, 2, 1, 3).reshape(across * tile[1], -1)
    corners = np.stack(np.divmod(np.arange(count), across)[::-1], axis=1) * tile
    return Scene(sheet, tile, np.concatenate([centres + corners, sizes], axis=1))
