"""The objects to learn from, cut out at one size, and changed copies of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log, sqrt

import numpy as np
from PIL import Image

from cascadec.detector.arrays import Floats, Ints, Pixels, Reals
from cascadec.detector.io.pictures import read_picture
from cascadec.detector.model import Size
from cascadec.detector.progress import Progress

from ..overlaps import from_centres, overlap
from ..parallel import tracked
from ..sets import Mark, Photo
from .augmenting import Augmentation, placements, render, render_chroma, turns

_DETAIL = 5 / 3  # a cut-out's pixels to one of the window's
_SURROUND = 0.35  # kept on each side of the box, as a share of its size
_SIZE_RANGE = 0.1  # of the logarithm of the sizes on one mosaic
_EVENING = 0.7  # with 1, each label would be drawn equally often
_LARGEST = 1.85  # box, in windows; larger ones repeat the smaller ones an octave up


@dataclass(frozen=True)
class ObjectMosaic:
    """A grid of tiles with one object in each, so that positives reach a pass just as they will in use."""

    pixels: Pixels
    tile: Size
    truths: Floats  # centre x, centre y, width and height of each tile's object
    picks: Ints  # which of the objects each is
    chroma: Pixels | None = None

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

    def moves(self, boxes: Ints) -> Floats:
        """The x, y and size, in 1024ths, that would put each of those boxes on its object."""
        truths = self.truths[self.match(boxes)[0]]
        return np.asarray(1024 * (64 * truths[:, :3] - boxes[:, :3]) / boxes[:, [2, 3, 2]])


@dataclass(frozen=True)
class Objects:
    """Cut-outs (count, height, width), each with an object's box of size `box` in its middle."""

    cutouts: Pixels
    box: tuple[float, float]
    colors: Pixels | None = None  # the cut-outs as RGB
    labels: Ints | None = None  # each one's number, where there are several

    def __len__(self) -> int:
        return len(self.cutouts)

    def copies(
        self,
        rng: np.random.Generator,
        change: Augmentation,
        size: Size,
        centres: Floats,
        widths: Floats,
        picks: Ints | None = None,
        angles: Floats | None = None,
    ) -> Pixels:
        """Pictures of `size`, each with one object at that centre (x, y) and of that width.

        The objects are drawn at random unless `picks` names them; `angles`, in degrees, stand in for the random roll.
        """
        return render(self.cutouts, *self._draw(rng, change, centres, widths, picks, angles), size)

    def _draw(
        self,
        rng: np.random.Generator,
        change: Augmentation,
        centres: Floats,
        widths: Floats,
        picks: Ints | None = None,
        angles: Floats | None = None,
    ) -> tuple[Ints, Floats, Reals]:
        """Each copy's object, map and light."""
        count, scale = len(widths), self.box[0] / widths
        picks = self._picks(rng, count) if picks is None else picks
        angles = change.angles(rng, count) if angles is None else angles
        stretch = np.exp(change.stretch * rng.standard_normal(count) / 2)
        flip = np.where(change.mirror & (rng.random(count) < 0.5), -1, 1)
        linear = turns(np.radians(angles), flip * scale * stretch, scale / stretch)
        linear[:, 0] += linear[:, 1] * (change.stretch * rng.standard_normal((count, 1)) / 2)
        middle = np.tile(np.array(self.cutouts.shape[:0:-1]) / 2, (count, 1))
        return picks, placements(linear, middle, centres), change.lighting.draw(rng, count)

    def _picks(self, rng: np.random.Generator, count: int) -> Ints:
        """The objects of a rare label are drawn more often than the others."""
        if self.labels is None:
            return rng.integers(len(self), size=count, dtype=np.int32)
        odds = np.bincount(self.labels)[self.labels] ** -_EVENING
        return rng.choice(len(self), count, p=odds / odds.sum()).astype(np.int32)

    def mosaic(
        self, rng: np.random.Generator, change: Augmentation, window: Size, smallest: float = 0.9, pixels: int = 500_000
    ) -> ObjectMosaic:
        """Randomly drawn objects of about one size, which is at least `smallest` windows."""
        nominal = np.array(window) * np.exp(rng.uniform(log(smallest), log(_LARGEST)))
        tile = ceil(nominal[0] * change.tile), ceil(nominal[1] * change.tile)
        across = ceil(sqrt(pixels / (tile[0] * tile[1])))
        count = across * across
        sizes = nominal * np.exp(rng.uniform(-_SIZE_RANGE, _SIZE_RANGE, (count, 1)))
        centres = np.array(tile) / 2 + nominal * rng.uniform(-0.1, 0.1, (count, 2))
        picks, maps, lights = self._draw(rng, change, centres, sizes[:, 0])
        tiles, chroma = render(self.cutouts, picks, maps, lights, tile), None
        if self.colors is not None:
            gains = change.lighting.color_gains(rng, lights)
            chroma = render_chroma(self.colors, picks, maps, lights, gains, tile, across)
        grid = tiles.reshape(across, across, tile[1], tile[0]).transpose(0, 2, 1, 3).reshape(across * tile[1], -1)
        corners = np.stack(np.divmod(np.arange(count), across)[::-1], axis=1) * tile
        return ObjectMosaic(grid, tile, np.concatenate([centres + corners, sizes], axis=1), picks, chroma)


def cut_objects(
    found: Sequence[tuple[Photo, Sequence[Mark]]], window: Size, progress: Progress, edges: bool, color: bool = False
) -> Objects:
    """Cut each mark out of its photo. A box of another shape than the window's keeps its centre and its area.

    What lies past the photo is mirrored, which hides its edge. With `edges`, the last pixel is repeated as in a scan.
    """
    box = window[0] * _DETAIL, window[1] * _DETAIL
    size = round(box[0] * (1 + 2 * _SURROUND)), round(box[1] * (1 + 2 * _SURROUND))

    def cut(task: tuple[Photo, Sequence[Mark]]) -> list[Pixels]:
        pixels = task[0].pixels(color)
        area = box[0] * box[1]
        return [_cut(pixels, mark, sqrt(mark.width * mark.height / area), size, edges) for mark in task[1]]

    cutouts = np.empty((sum(len(marks) for _, marks in found), size[1], size[0], *[3] * color), np.uint8)
    filled = 0
    progress.start("Cutting out the objects", len(found))
    for batch in tracked(cut, found, progress):
        cutouts[filled : filled + len(batch)] = batch
        filled += len(batch)
    return Objects(np.stack([*map(read_picture, cutouts)]), box, cutouts) if color else Objects(cutouts, box)


def _cut(pixels: Pixels, mark: Mark, scale: float, size: Size, edges: bool) -> Pixels:
    width, height = size[0] * scale, size[1] * scale
    x, y = mark.x + (mark.width - width) / 2, mark.y + (mark.height - height) / 2
    rows = _inside(floor(y), ceil(y + height) + 1, pixels.shape[0], edges)
    columns = _inside(floor(x), ceil(x + width) + 1, pixels.shape[1], edges)
    part = Image.fromarray(pixels[np.ix_(rows, columns)])
    return np.asarray(part.resize(size, Image.Resampling.BICUBIC, (x % 1, y % 1, x % 1 + width, y % 1 + height)))


def _inside(start: int, stop: int, side: int, edges: bool) -> Ints:
    indices = np.arange(start, stop, dtype=np.int32)
    indices = indices.clip(0, side - 1) if edges else indices % (2 * side)
    return np.asarray(np.minimum(indices, 2 * side - 1 - indices))
