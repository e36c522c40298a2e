"""The usual scan, whose levels are made from halvings of the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil, exp
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, Pixels
from ..model import MAX_SIDE, Chain, Merge, Size
from ..pixel_formats import CHROMA_STEP
from ..work import KEPT_CHROMA, gate_work
from .level import UNIT_RATIO, Level, PictureRates, RowRates
from .pyramid import Pyramid, resample

MIN_RATIO = 16  # a picture is enlarged twofold at most
UNROLLED_RATIOS = {32: 3, 45: 6}  # the rates of work take these to have their own code, at so much a level pixel
_RATIO_BITS = 6


@dataclass(frozen=True, eq=False)
class OctaveLevel(Level):
    """The picture halved `octave` times, then shrunk by `ratio` / 32."""

    octave: int
    ratio: int

    @classmethod
    def check(cls, chain: Chain, merge: Merge) -> None:
        """Any chain will do."""

    @classmethod
    def all(cls, chain: Chain, scale_step: int) -> list["OctaveLevel"]:
        """They count from the model's own grid, so asking for other sizes picks among them and moves none."""
        step, shrink = Fraction(scale_step, 1000), Fraction(chain.grid.shrink)
        while shrink / step >= MIN_RATIO:
            shrink /= step
        scales: dict[tuple[int, int], None] = {}
        while shrink * max(chain.box) <= MAX_SIDE * UNIT_RATIO:
            scales[octave_and_ratio(shrink)] = None
            shrink *= step
        shrinks, width = [ratio << octave for octave, ratio in scales], chain.box[0]
        # A level answers for the widths up to half way to the next one.
        splits = [(low + high) * width // (2 * UNIT_RATIO) for low, high in pairwise(shrinks)]
        smallest = [shrinks[0] * width // UNIT_RATIO if shrinks else 0] + [split + 1 for split in splits]
        return [
            cls(chain, chain.grid.step, low, max(low, high), _cell(chain, each), patch_sources(chain, each), *scale)
            for scale, each, low, high in zip(scales, shrinks, smallest, [*splits, MAX_SIDE], strict=False)
        ]

    @classmethod
    def picture_rates(cls, levels: Sequence[Self], conversion: int) -> PictureRates:
        polling = sum(24 / 2**level.octave for level in levels)  # each is looked at whenever its octave gets a row
        keeping = KEPT_CHROMA // CHROMA_STEP * levels[0].chain.color
        return PictureRates(1000 + 200 * len(levels), 220 + round(polling) + 2 * keeping, 11 + 4 * conversion + keeping)

    @property
    def shrink(self) -> int:
        return self.ratio << self.octave

    def row_rates(self, conversion: int) -> RowRates:
        gate, unrolled = gate_work(self.chain), UNROLLED_RATIOS.get(self.ratio)
        pixel = gate.pixel + (unrolled + bool(gate.look_up) if unrolled else 12 + gate.look_up)
        return RowRates(self.octave, 180 + gate.level_row, 8 + 8 * conversion * (self.octave == 0), pixel)

    def size(self, picture: Size) -> Size:
        border = self.chain.grid.border
        width, height = ((side >> self.octave) * UNIT_RATIO // self.ratio + 2 * border for side in picture)
        return width, height

    def fits(self, picture: Size) -> bool:
        """Whether the level holds a window, and every octave that it reads has pixels."""
        return min(self.windows(picture)) > 0 and min(picture) >> max((self.octave, *self.sources)) > 0

    def pixels(self, pyramid: Pyramid, columns: range, rows: range) -> Pixels:
        pitch = 8 * self.ratio
        grids = np.array([(self.position(columns.start), pitch, self.position(rows.start), pitch)], np.int64)
        image: Pixels = resample(pyramid.octave(self.octave), grids, (len(columns), len(rows)))[0]
        return image

    def position(self, pixel: Any) -> Any:
        """Where one or an array of the level's pixels lies, in 256ths of the octave's from its edge."""
        return (2 * (pixel - self.chain.grid.border) + 1) * 4 * self.ratio

    def boxes(self, xs: Ints, ys: Ints) -> Ints:
        (width, height), border = self.chain.box, self.chain.grid.border
        boxes = np.empty((len(xs), 4), np.int32)
        boxes[:, 0], boxes[:, 1] = 2 * (xs - border) + width, 2 * (ys - border) + height
        boxes[:, 2:] = 2 * width, 2 * height
        return boxes * self.shrink

    def from_octave(self) -> "OctaveLevel":
        return self

    @property
    def lag(self) -> int:
        """The rows of its octave that a row waits for in a capped scan: enough for any patch that follows from it."""
        lag = 0
        side = first = 2 * self.chain.box[1] * self.shrink
        for before, later, source in zip(self.chain.passes, self.chain.later, self.sources, strict=False):
            side += side * before.limit >> 10
            below = 3 * (side - first) // 2 + side * later.margin * 17 // (16 * later.box[1])
            below += 128 * later.color  # the nearest row of chroma may lie two pixels further down
            lag = max(lag, (below + self.shrink + (88 << source) >> 6 + self.octave) + 1)
        if points := self.chain.points:  # which are read around the final box
            side += side * self.chain.last.limit >> 10
            width = max(side * self.chain.box[0] / (64 * self.chain.box[1]) + 1, self.largest)
            sides = (width, width * self.chain.aspect / 1024 + 1)
            width, height = (ceil(each * exp(self.chain.stretch / 1024)) + 1 for each in sides)
            below = side - first + 32 + 2 * height * points.spread[1] - first // 2
            lag = max(lag, (below + self.shrink + (88 << points.octave(width, height)) >> 6 + self.octave) + 1)
        return lag

    def due(self, picture: Size) -> Ints:
        lower = rows_around(self.position(np.arange(self.covered(picture)[1])))[1]
        return np.asarray(np.minimum(lower + 1 + self.lag << self.octave, picture[1] + 1), np.int32)


def rows_around(positions: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows above and below each position, which is in 256ths."""
    quarters = np.maximum(positions - 96 >> 6, 0)
    return quarters >> 2, quarters + 3 >> 2


def octave_and_ratio(shrink: Fraction) -> tuple[int, int]:
    """The nearest to a scale in 32nds."""
    octave = max(int(shrink + Fraction(1, 2)).bit_length() - _RATIO_BITS, 0)
    ratio = int(shrink / 2**octave + Fraction(1, 2))
    return (octave + 1, ratio // 2) if ratio == 2**_RATIO_BITS else (octave, ratio)


def _cell(chain: Chain, shrink: int) -> Size:
    """Five sixths of the smallest box in the level's doubling of sizes, so that two objects do not share one."""
    start = Fraction(chain.grid.shrink)
    slack = Fraction(31, 32)  # for rounded ratios
    while start * slack > shrink:
        start /= 2
    while 2 * start * slack <= shrink:
        start *= 2
    width, height = (max(int(side * start * 5 / (6 * UNIT_RATIO)), 1) for side in chain.box)
    return width, height


def patch_sources(chain: Chain, shrink: int) -> tuple[int, ...]:
    """The octave that each later pass reads: the smallest one that it enlarges by a third at most."""
    spans = (
        min(4 * chain.box[axis] * shrink // (3 * later.box[axis] * UNIT_RATIO) for axis in (0, 1))
        for later in chain.later
    )
    return tuple(max(span.bit_length() - 1, 0) for span in spans)
