"""How the work that `--max-work` allows for a picture is shared out.

What every picture of its size takes comes off first, and then a share for merging. The rest goes through a token
bucket, which is refilled with each row of the picture, and whose depth bounds the work of any one row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import merging
from .errors import InputError
from .model import Size
from .pixel_formats import CHROMA_STEP
from .scanning.level import UNIT_RATIO, Level, RowRates
from .scanning.options import Search
from .work import CONVERSIONS, KEPT_CHROMA, MAX_WORK, gate_work, pass_work, points_work, reading_work

THINNING = 12  # for each window of a row, up to the last that is accepted


class LevelRates(NamedTuple):
    resampling: RowRates
    windows: int  # for each row of windows that is scanned,
    column: int  # and for each of its pixels across
    patches: tuple[int, ...]  # beyond the rates of each later pass
    needs: tuple[int, ...]  # the most that one window takes from each pass on


class RowBounds(NamedTuple):
    """The most that the calls for row input take."""

    row: int
    end: int
    period: int  # the work between two of the camera's rows, if a frame has time for the whole cap
    ring: int  # the rows that a DMA ring then needs, so that none is overwritten before it is done with


def level_rates(search: Search, level: Level) -> LevelRates:
    chain, conversion, gate = level.chain, CONVERSIONS[search.pixel_format], gate_work(level.chain)
    patches = tuple(
        reading_work(chain, number, level.shrink / (UNIT_RATIO << octave), conversion * (octave == 0))
        for number, octave in enumerate(level.sources)
    )
    worsts = [gate.worst, *(pass_work(later).worst + more for later, more in zip(chain.later, patches, strict=True))]
    if chain.points:
        worsts[-1] += points_work(chain.points, conversion).of(level.largest, level.largest * chain.aspect >> 10)
    needs = tuple(min(sum(worsts[number:]), MAX_WORK) for number in range(len(worsts)))
    thinning = -(-THINNING // level.step) * chain.grid.thinned
    # The levels take turns, so each row of windows starts its integral images again.
    column = gate.column + gate.start * chain.gate.window[1] + thinning
    return LevelRates(level.row_rates(conversion), gate.row, column, patches, needs)


class Budget:
    """For pictures of one size. It raises an InputError if the search's cap is too small for them."""

    def __init__(self, search: Search, picture: Size) -> None:
        self.search, self.picture, self.levels = search, picture, search.levels_for(picture)
        self.points = search.model.points and points_work(search.model.points, CONVERSIONS[search.pixel_format])
        self.picture_rates = search.levels[0].picture_rates(search.all_levels, CONVERSIONS[search.pixel_format])
        self.rates = [level_rates(search, level) for level in self.levels]
        self.widths = [level.covered(picture)[0] for level in self.levels]
        self.row_work = [
            each.windows + each.column * width for each, width in zip(self.rates, self.widths, strict=True)
        ]
        self._keeping = KEPT_CHROMA * (picture[0] // CHROMA_STEP + 2) * search.model.color  # every fourth row's work
        self._by_row = self._fixed_work(search)
        self.fixed = int(self._by_row.sum())
        one_window = max((row + each.needs[0] for row, each in zip(self.row_work, self.rates, strict=True)), default=0)
        self.least = self.fixed + one_window
        self.cap = search.max_work or MAX_WORK
        if (spare := self.cap - self.least) < 0:
            raise InputError(
                f"--max-work {self.cap:,} is too little for this model in a picture of {picture[0]}x{picture[1]}: "
                f"it needs at least {self.least:,}. A smaller picture or a larger --min-size needs less"
            )
        self.merging = spare // 16
        self.reserve = min(spare // 6, spare // 32 + one_window)  # below this, the least promising is dropped
        self.depth, self.start = one_window + spare // 3, one_window + spare // 16
        self.refill = (spare - 2 * (spare // 16)) // (picture[1] + 1)

    @property
    def row_bounds(self) -> RowBounds:
        """They hold for smaller pictures and fewer levels too, which leave more work to spare."""
        rows, period = self._by_row[1:-1], -(-self.cap // self.picture[1])
        depth, merge = self.depth + self.least // 3 + self._keeping, self.cap // 16
        # The rows of any stretch take a full bucket, its refills and their fixed work, at most.
        behind = np.cumsum([0, *(rows + self.refill - period)])
        longest = int((behind[1:] - np.minimum.accumulate(behind[:-1])).max()) + depth - self.refill + period
        end = depth + merge + int(self._by_row[0] + self._by_row[-1])
        return RowBounds(depth + int(rows.max()), end, period, min(1 - (-longest // period), self.picture[1]))

    def _fixed_work(self, search: Search) -> NDArray[np.int64]:
        """By the number of the picture's rows that have come, with its end as one more."""
        (width, height), rates = self.picture, self.picture_rates
        fixed = np.zeros(height + 2, np.int64)
        fixed[0] = rates.once + merging.fixed_work(search, self.picture)
        fixed[1:-1] = rates.row + rates.four_pixels * -(-width // 4)
        for level, (own, *_), across in zip(self.levels, self.rates, self.widths, strict=True):
            source = -(-(width >> own.octave) // 4)
            np.add.at(fixed, level.due(self.picture), own.row + own.four_source * source + own.pixel * across)
        return fixed
