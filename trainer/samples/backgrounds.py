"""An endless supply of pictures to take negatives from. Only the few being scanned are in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log2

import numpy as np

from cascadec.detector.arrays import Flags, Floats, Ints, Pixels
from cascadec.detector.io.pictures import read_picture
from cascadec.detector.scanning.pyramid import Pyramid

from ..overlaps import from_centres, overlap, shared_area
from ..sets import Photo
from .augmenting import BackgroundAugmentation, placements, reflected, render, render_chroma, turns

MOSAIC_PIXELS = 300_000  # enough that Python's share of a scan is small
_VIEW_SIDES = (96, 512)
_MOST_VIEWS = 150  # of one background in one scan of them all; further ones find the same windows again
_LEAST_ZOOM, _MOST_ZOOM = 0.7, 4
_PLAIN = BackgroundAugmentation()
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class BackgroundMosaic:
    """Several views of one photo, one below the other."""

    pixels: Pixels
    photo: Photo
    maps: Floats  # from each view to the photo
    chroma: Pixels | None = None
    least_boxed: float = 0  # the area below which a labelled photo's objects may have been left without a box

    def clear(self, boxes: Ints, most_overlap: float = 0.3) -> Flags:
        """Which boxes (centre x, centre y, width, height, in 64ths) overlap no object by more than this."""
        if not self.photo.marks or not len(boxes):
            return np.ones(len(boxes), np.bool_)
        x, y, width, height = boxes.T / 64
        view_height = len(self.pixels) // len(self.maps)
        view = (y // view_height).astype(np.int32).clip(0, len(self.maps) - 1)
        maps = self.maps[view]
        centre = maps[:, :, 0] * x[:, None] + maps[:, :, 1] * (y - view * view_height)[:, None] + maps[:, :, 2]
        x, y = reflected(centre[:, 0], self.photo.width), reflected(centre[:, 1], self.photo.height)
        scale = np.hypot(maps[:, 0, 0], maps[:, 1, 0])
        width, height = width * scale, height * scale
        in_photo = from_centres(np.stack([x, y, width, height], axis=1))
        clear = np.ones(len(boxes), np.bool_)
        known = width * height >= self.least_boxed
        for mark in self.photo.marks:
            clear &= overlap(in_photo, mark) <= most_overlap
            within = shared_area(in_photo, mark) > width * height / 2
            if mark.ignore:  # it may hold a crowd of objects, each far smaller than itself
                clear &= ~within
            known |= within
        return np.asarray(clear & known)


class Backgrounds:
    """Photos whose every part outside the marks is free of objects."""

    def __init__(
        self, photos: Sequence[Photo], color: bool = False, weights: Sequence[float] = (), least_boxed: float = 0
    ) -> None:
        """`weights` say how often each photo is drawn, beside another of its size."""
        self.photos, self._color, self._least_boxed = tuple(photos), color, least_boxed
        # A large photo is drawn more often, up to the size at which views shrink it anyway.
        areas = np.array([min(photo.width * photo.height, 2 * MOSAIC_PIXELS) for photo in photos], np.int64)
        self._ends = np.cumsum(np.rint(areas * np.array(weights or 1)).astype(np.int64))
        self.pixels = int(areas.sum())

    def mosaics_for(self, usual: float, size: int = 1) -> int:
        """How many to scan in place of `usual`: fewer if the photos are few, or large enough to make larger mosaics."""
        usual = min(usual, (_MOST_VIEWS * self.pixels / MOSAIC_PIXELS + 50) / size)
        sizes = [_mosaic_pixels(photo, size) / (size * MOSAIC_PIXELS) for photo in self.photos]
        return ceil(usual / np.average(sizes, weights=np.diff(self._ends, prepend=0)))

    def mosaic(
        self,
        rng: np.random.Generator,
        change: BackgroundAugmentation = _PLAIN,
        number: int | None = None,
        size: int = 1,
    ) -> BackgroundMosaic:
        """Random views of one photo, `size` times as many as usual.

        The photo is drawn at random unless a `number` is given: successive numbers cover the photos evenly.
        """
        at = rng.integers(self._ends[-1]) if number is None else int(number * _GOLDEN % 1 * self._ends[-1])
        photo = self.photos[int(np.searchsorted(self._ends, at, side="right"))]
        least = min(_LEAST_ZOOM, _VIEW_SIDES[1] / max(photo.width, photo.height))
        zooms = (change.zoom, _MOST_ZOOM) if change.smooth and rng.random() < change.smooth else (least, change.zoom)
        zoom = float(np.exp(rng.uniform(*np.log(zooms))))
        octave = min(max(int(-log2(zoom * 0.9)), 0), int(log2(min(photo.width, photo.height))))
        pixels = photo.pixels(self._color)
        source = Pyramid(read_picture(pixels)).octave(octave)
        sides = np.array([photo.width, photo.height])
        view = (sides * zoom).clip(*_VIEW_SIDES).astype(np.int32)
        count = ceil(_mosaic_pixels(photo, size) / view.prod())
        scale = np.exp(rng.uniform(-0.12, 0.12, count)) / zoom
        angles = np.where(rng.random(count) < change.turned, rng.uniform(-np.pi, np.pi, count), 0)
        linear = turns(angles + rng.normal(0, 0.05, count), scale * rng.choice([-1, 1], count), scale)
        slack = (sides - view / zoom).clip(0) + 8
        centres = sides / 2 + slack * rng.uniform(-0.5, 0.5, (count, 2))
        maps = placements(linear, centres, np.tile(view / 2, (count, 1)))
        if rng.random() < change.inverted:
            source = 255 - source
        picks, lights = np.zeros(count, np.int32), change.lighting.draw(rng, count)
        shape, chroma = (int(view[0]), int(view[1])), None
        views = render(source[None], picks, maps / 2**octave, lights, shape)
        if self._color:
            chroma = render_chroma(pixels[None], picks, maps, lights, change.lighting.color_gains(rng, lights), shape)
        return BackgroundMosaic(views.reshape(-1, view[0]), photo, maps, chroma, self._least_boxed)


def _mosaic_pixels(photo: Photo, size: int) -> float:
    """Decoding a large photo costs as much as scanning several mosaics, so it gives more views."""
    return max(size * MOSAIC_PIXELS, min(photo.width * photo.height / 4, 8 * MOSAIC_PIXELS))
