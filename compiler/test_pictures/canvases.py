"""Pictures that hold just one window of a scan, and how far that window gets."""

from abc import ABC, abstractmethod
from dataclasses import replace
from math import gcd, lcm, remainder
from typing import Literal

import numpy as np
from PIL import Image

from ...detector.arrays import Pixels
from ...detector.model import MAX_SIDE, Chain, Size
from ...detector.pixel_formats import CHROMA_STEP
from ...detector.scanning.level import UNIT_RATIO, Level
from ...detector.scanning.octaves import OctaveLevel
from ...detector.scanning.options import Search
from ...detector.scanning.pyramid import Pyramid
from ...detector.scanning.windows import Scanner
from .optimiser import Fitness

DEPTH_SHIFT = 47  # a picture's fitness is how far its window got, shifted by this, plus how well it did there
_NEIGHBOURS_SHIFT = 28


def padded(pixels: Pixels, mode: Literal["edge", "wrap"], *widths: tuple[int, int]) -> Pixels:
    """Along the first axes, so that any axis of colours stays as it is."""
    return np.pad(pixels, [*widths, *[(0, 0)] * (pixels.ndim - len(widths))], mode)


class Canvas(ABC):
    """A picture just large enough for one window of one level, and for what later passes read around it."""

    chain: Chain
    size: Size
    box: tuple[float, ...]  # the window's size in it,
    centre: tuple[float, ...]  # and its centre
    zoom = 1  # it stands for a picture so many times larger each way, which the pyramid halves back to exactly this
    period = 1  # moved by a multiple of so many pixels, a picture meets the same windows again

    @abstractmethod
    def fitness(self, pictures: Pixels) -> Fitness:
        """That of the window in each."""

    def zoomed(self, picture: Pixels) -> Pixels:
        return picture.repeat(self.zoom, 0).repeat(self.zoom, 1)

    def spaced(self, pictures: Pixels, across: bool = False) -> Pixels:
        """A stack of pictures, each extended downward, and perhaps to the right, to a multiple of the period."""
        height, width = pictures.shape[1:3]
        return padded(pictures, "edge", (0, 0), (0, -height % self.period), (0, -width % self.period * across))

    def cropped(self, picture: Pixels, reach: tuple[float, float], size: Size) -> Pixels:
        """`reach` times the window's box each way, resized to `size`."""
        edge = max(self.size)
        x, y = (centre + edge for centre in self.centre)
        across, down = (side * times / 2 for side, times in zip(self.box, reach, strict=True))
        image = Image.fromarray(padded(picture, "edge", (edge, edge), (edge, edge)))
        return np.array(image.resize(size, Image.Resampling.BILINEAR, (x - across, y - down, x + across, y + down)))


class OctaveCanvas(Canvas):
    """It takes the middle window, and scans all pictures at once, one below another."""

    def __init__(self, search: Search, scanner: Scanner, level: OctaveLevel, frame: Size) -> None:
        self._search, self._scanner, self.chain, grid = search, scanner, level.chain, level.chain.grid
        skipped = 0 if self.chain.color else min((level.octave, *level.sources))  # chroma is never halved
        self.zoom, self._zoomed_level = 1 << skipped, level
        self._level = level = replace(
            level, octave=level.octave - skipped, sources=tuple(octave - skipped for octave in level.sources)
        )
        first = level.chain.gate
        pitch = level.shrink * grid.step
        self.period = lcm(pitch // gcd(pitch, UNIT_RATIO), 1 << max((level.octave, *level.sources)))
        self.period = lcm(self.period, CHROMA_STEP if self.chain.color else 1)
        reach = 1 + 0.25 * bool(level.chain.later)
        wanted = (side * reach + 2 * grid.step for side in first.window)
        width, height = (
            min(int(side * level.shrink / UNIT_RATIO) + 1, most >> skipped)
            for side, most in zip(wanted, frame, strict=True)
        )
        self.size = width, height
        self.box = tuple(side * level.shrink / UNIT_RATIO for side in first.window)
        spare = (side - window for side, window in zip(level.size(self.size), first.window, strict=True))
        self._column, self._row = (max(side, 0) // grid.step // 2 for side in spare)
        corner = self._column * grid.step - grid.border, self._row * grid.step - grid.border
        self.centre = tuple((a + b / 2) * level.shrink / UNIT_RATIO for a, b in zip(corner, first.window, strict=True))

    def fitness(self, pictures: Pixels) -> Fitness:
        if any(each.margin for each in self.chain.later):  # which would see the next picture
            return np.concatenate([self._in_column(self._zoomed_level, self.zoomed(each), 1, 0) for each in pictures])
        stack = self.spaced(pictures)
        column = padded(stack.reshape(-1, *stack.shape[2:]), "edge", (0, self.period))
        return self._in_column(self._level, column, len(pictures), stack.shape[1])

    def _in_column(self, level: Level, column: Pixels, count: int, spacing: int) -> Fitness:
        visits = self._scanner.scan(Pyramid(*self._search.planes(column)), level).visits
        rows = spacing * UNIT_RATIO // (level.shrink * level.step)
        columns = visits[0].columns
        places = (np.arange(count) * rows + self._row) * columns + self._column
        depths, sums, totals = np.zeros((3, count), np.int64)
        for number, visit in enumerate(visits):
            at = np.minimum(np.searchsorted(visit.places, places), len(visit.places) - 1)
            seen = visit.places[at] == places
            depths += seen * (visit.outcome.exits[at] + (number > 0))
            sums = np.where(seen, visit.outcome.sums[at], sums)
            totals += seen * visit.outcome.sums[at]
        if not self.chain.grid.thinned:  # such models may want several windows to agree
            block = np.add.outer([-columns, 0, columns], [-1, 0, 1]).ravel()
            around = (places[:, None] + block).clip(0, len(visits[0].places) - 1)
            totals += visits[0].outcome.exits[around].sum(axis=1, dtype=np.int64) << _NEIGHBOURS_SHIFT
        return np.asarray((depths << DEPTH_SHIFT) + np.where(depths == full_depth(self.chain), totals, sums))


class ResizedCanvas(Canvas):
    """For any other scan, whose samples may move with a picture's size. It takes the first window: none skips that."""

    def __init__(self, scanner: Scanner, level: Level, frame: Size) -> None:
        first, far = level.boxes(np.array([0, 1024], np.int32), np.zeros(2, np.int32)) // 64
        pitch, (width, height) = (far[0] - first[0]) / 1024 * level.step, first[2:].tolist()

        def side(box: int, most: int) -> int:
            """Nearly a whole number of steps, so that a sheet of such pictures meets the same windows in each."""
            least = min(box + round(2 * pitch), most)
            return min(range(least, min(least + box // 2, most) + 1), key=lambda side: abs(remainder(side, pitch)))

        self._scanner, self.chain, self._level = scanner, level.chain, level
        self.size = side(width, frame[0]), side(height, frame[1])
        self.box, self.centre = (width, height), (width / 2, height / 2)

    def fitness(self, pictures: Pixels) -> Fitness:
        cascade, size = self._scanner.cascade(self.chain.gate), self._level.size(self.size)
        reader, _, tops = cascade.patch_reader(
            np.stack([self._level.pixels(Pyramid(picture), *map(range, size)) for picture in pictures])
        )
        block = np.indices(np.minimum(self._level.windows(self.size), 2).tolist()).reshape(2, -1, 1)
        xs, ys = np.array(
            np.broadcast_arrays(block[0] * self._level.step, block[1] * self._level.step + tops), np.int32
        )
        outcome = cascade.run(reader, xs.ravel(), ys.ravel(), np.zeros(xs.size, np.int32))
        exits, sums = np.array(outcome, np.int64).reshape(2, -1, len(pictures))
        agreeing = (exits[0] == full_depth(self.chain)) * exits.sum(axis=0)
        return np.asarray((exits[0] << DEPTH_SHIFT) + (agreeing << _NEIGHBOURS_SHIFT) + sums[0])


def full_depth(chain: Chain) -> int:
    """A step for each stage, and one for getting into each later pass."""
    return sum(len(each.floors) + 1 for each in chain.passes) - 1


def smallest_canvas(search: Search, frame: Size) -> Canvas:
    """Of the first few levels, which have the most windows, the one that is quickest to optimise."""
    if not search.levels_for(frame):  # the frame means nothing to the one-window call
        frame = MAX_SIDE, MAX_SIDE
    scanner = Scanner(search.model)
    levels = search.levels_for(frame)[:4]
    canvases = [OctaveCanvas(search, scanner, level, frame) for level in levels if isinstance(level, OctaveLevel)]
    if not canvases:
        return ResizedCanvas(scanner, levels[0], frame)
    return min(canvases, key=lambda each: each.zoom**2 * each.size[0] * (each.size[1] + -each.size[1] % each.period))
