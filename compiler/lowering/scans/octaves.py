"""The scan over octaves: how far the boxes of each level can reach, and so which rows must be at hand when."""

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....detector.boxes import stretched
from ....detector.errors import InputError
from ....detector.model import Chain, Pass, Points, chroma_grid
from ....detector.pixel_formats import CHROMA_STEP
from ....detector.scanning.octaves import OctaveLevel, rows_around
from ....detector.scanning.pyramid import chroma_pitch, reciprocal
from ...options import Options
from ..integers import Range, round_up
from ..sums import move_ranges
from ..tables import Needs, Table
from .kind import LevelBounds, ScanCode

_Rows = NDArray[np.int64]
_Read = tuple[int, _Rows, _Rows, _Rows]  # which octave, as which of the level's rows are made, from which row to which


class _Extent(NamedTuple):
    """What refinements can have made of a box along one axis, in 64ths of a pixel."""

    side: Range
    shift: Range = Range(0, 0)


def lower(chain: Chain, levels: Sequence[OctaveLevel], sizes: Range, options: Options) -> ScanCode:
    bounds, records, pixels = [], [], Counter[int]()
    for level in levels:
        own, lags = _bounds(level, sizes, options)
        bounds.append(own)
        records.append(
            {"octave": level.octave, "ratio": level.ratio, "deepest": max(own.kept_rows), **lags}
            | {"smallest": level.smallest, "largest": level.largest}
            | {f"source{number}": octave for number, octave in enumerate(level.sources, 1)}
        )
        pixels[level.ratio] += prod(own.size)
    runtime = "blend_{}.h", "halve_{}.h"
    return ScanCode(
        "scans/octaves.c.j2",
        chain.gate.window,
        tuple(bounds),
        Needs(runtime, (Table.of_rows("levels", records),), code_bytes=1810) if levels else Needs(),
        row_bytes=options.frame[0],
        step=chain.grid.step,
        border=chain.grid.border,
        thinned=chain.grid.thinned,
        pixels_by_ratio=pixels,
        source_width=max((options.frame[0] >> level.octave for level in levels), default=0),
        chroma_stride=round_up(2 * ((options.frame[0] + 2) // CHROMA_STEP), 4),
        edge_copies=max(pixels, default=0) * chain.grid.border // 32 + 2,
    )


def _bounds(level: OctaveLevel, sizes: Range, options: Options) -> tuple[LevelBounds, dict[str, int]]:
    """Also the lag: the rows of its octave that a row waits for, so that later passes find the rows below it."""
    frame = options.frame
    chain, size, (columns, rows) = level.chain, level.covered(frame), level.windows(frame)
    height, border = chain.gate.window[1], chain.grid.border
    every_row = np.arange(size[1], dtype=np.int64)
    above, below = rows_around(level.position(every_row))
    tops = np.arange(rows, dtype=np.int64) * level.step
    centres = (2 * (tops - border) + height) * level.shrink
    reads: list[_Read] = [(level.octave, every_row, above, below)]
    extents = _refined([_Extent(Range.of([2 * side * level.shrink])) for side in chain.box], chain.gate)
    span, chroma_reads = 0, []
    for later, octave in zip(chain.later, level.sources, strict=True):
        reads.append((octave, tops + height - 1, *_patch_rows(later, extents[1], centres, octave)))
        span = max(span, min((_reach(extents[0], later, 0, octave) >> 8) + 3, frame[0] >> octave))
        chroma_reads += [_chroma_rows(later, extents[1], centres)] if later.color else []
        extents = _refined(extents, later)
    natural = Range(*(side + 32 >> 6 for side in extents[0].side)).join(Range(level.smallest, level.largest))
    widths = Range(*map(sizes.clamp, natural))
    heights = Range(*(max(width * chain.aspect + 512 >> 10, 1) for width in widths))
    unstretched = widths.low, heights.low
    widths, heights = (
        Range(stretched(low, -chain.stretch), stretched(high, chain.stretch)) for low, high in (widths, heights)
    )
    overhang = (max(abs(end) for extent in extents for end in extent.shift) >> 6) + 3
    if (
        max(frame[0] + widths.high // 2, frame[1] + heights.high // 2, widths.high, heights.high) + overhang + 1
        >= 2**15
    ):
        raise InputError("this model's boxes can grow past what 16 bits hold: give a smaller --frame or --max-size")

    def lag_and_rows(reads: list[_Read]) -> tuple[int, dict[int, int]]:
        ends = [(at, (last + 1 << octave) - 1) for octave, at, _, last in reads]
        ends += [(tops + height - 1, CHROMA_STEP * last) for _, last in chroma_reads]
        lag = max(int(((last >> level.octave) - below[at]).max()) for at, last in ends)
        if options.scan.max_work:  # the order of the rows then has a say in the result
            assert level.lag >= lag
            lag = level.lag
        kept_rows: dict[int, int] = {}
        for octave, at, top, _ in reads:
            # A halved row takes its place in the ring as soon as the first of its two source rows is there.
            begun = ((below[at] + 1 + lag << level.octave + 1 >> octave) + 1) >> 1
            needed = int((np.minimum(begun, frame[1] >> octave) - top).max())
            kept_rows[octave] = max(kept_rows.get(octave, 1), needed)
        return lag, kept_rows

    (lag, kept_rows), streamed_rows = lag_and_rows(reads), None
    lags = {"lag": lag}
    if (points := chain.points) and options.takes_rows:
        # A stretch shortens only one side.
        first = min(points.octave(unstretched[0], heights.low), points.octave(widths.low, unstretched[1]))
        last = points.octave(widths.high, heights.high)
        for octave in range(first, min(last + 1, min(frame).bit_length())):
            side = 64 * min(heights.high, (points.largest[1] + 1 << octave) - 1)
            whole = _Extent(Range(side, side), extents[1].shift.plus(Range(-32, 32)))
            reads.append((octave, tops + height - 1, *_patch_rows(points, whole, centres, octave)))
        lag, streamed_rows = lag_and_rows(reads)
        lags["row_lag"] = lag
    seen = -(-np.minimum(below[tops + height - 1] + 1 + lag << level.octave, frame[1]) // CHROMA_STEP)
    chroma_rows = max((int((seen - first).clip(1).max()) for first, _ in chroma_reads), default=0)
    bounds = size, columns, level.cell, widths, heights, kept_rows, overhang, span, chroma_rows, streamed_rows
    return LevelBounds(*bounds), lags


def _refined(extents: list[_Extent], source: Pass) -> list[_Extent]:
    if any(extent.side.high * 256 >= 2**31 for extent in extents):
        raise InputError("this model's boxes can grow past what 32 bits hold: give a smaller --frame or --max-size")
    *shifts, growth = move_ranges(source)
    return [
        _Extent(
            Range.of(side + (side * move >> 10) for side in sides for move in growth),
            shift.plus(Range.of(side * move >> 10 for side in sides for move in moves)),
        )
        for (sides, shift), moves in zip(extents, shifts, strict=True)
    ]


def _patch_rows(later: Pass | Points, extent: _Extent, centres: _Rows, octave: int) -> tuple[_Rows, _Rows]:
    """The first and the last that a patch may read, for windows with these centres."""
    reach = _reach(extent, later, 1, octave)
    top, bottom = (((centres + shift) * 4 >> octave) - (reach >> 1) for shift in extent.shift)
    return rows_around(top)[0], rows_around(bottom + reach)[1]


def _chroma_rows(later: Pass, extent: _Extent, centres: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
    """The first and the last that a pass may read, for windows with these centres."""
    reach = (chroma_grid(later.window)[1] - 1) * ((extent.side.high >> 2) * chroma_pitch(later)[1] >> 8)
    ends = extent.shift.low - (reach >> 1), extent.shift.high - (reach >> 1) + reach
    return tuple(rows_around(centres + end)[1] for end in ends)


def _reach(extent: _Extent, later: Pass | Points, axis: int, octave: int) -> int:
    """From a patch's first sample to its last, at most, in 256ths of the octave's pixel."""
    return (later.window[axis] - 1) * ((extent.side.high >> octave) * reciprocal(later.box[axis]) >> 12)
