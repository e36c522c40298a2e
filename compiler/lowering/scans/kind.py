"""What a kind of scan tells the planner. templates/scans/octaves.c.j2 says what its C must define."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ....detector.model import Size
from ..integers import Range
from ..tables import Array, Needs


class LevelBounds(NamedTuple):
    """One level, in the largest frame."""

    size: Size  # as far as windows cover it
    columns: int  # of windows
    cell: Size  # in frame pixels, for merging
    widths: Range  # of its final boxes, in pixels, whatever sizes are asked for at run time
    heights: Range
    kept_rows: dict[int, int]  # how many of its newest rows each octave must keep for this level
    overhang: int = 0  # pixels by which a final box's centre can lie outside the frame
    span: int = 0  # the most pixels of a row that a later pass reads for one patch
    chroma_rows: int = 0  # how many of the newest must be kept where rows are the input
    streamed_rows: dict[int, int] | None = None  # in place of `kept_rows` then, if points need more

    def kept(self, by_rows: bool) -> dict[int, int]:
        return self.streamed_rows if by_rows and self.streamed_rows else self.kept_rows


@dataclass(frozen=True)
class ScanCode:
    template: str
    window: Size  # the gate's
    levels: tuple[LevelBounds, ...]
    needs: Needs  # with the table `levels`, if there are any
    row_bytes: int  # in the ring of octave 0; each further octave has half as many
    step: int = 0  # between windows, if all levels have the same
    border: int = 0  # level pixels by which a window may cross the frame's edge
    thinned: bool = False  # whether a window yields to a better one beside or above it
    skip_stage: int | None = None  # a window that this stage of the gate rejects passes over the next in its row
    exits_early: bool = False  # whether it pays for unrolled stages to stop as soon as their verdict is sure
    own_heights: bool = False  # whether a box's height does not follow from its width
    level_members: tuple[Array, ...] = ()  # what it adds to the state of each level
    # Where levels are resampled from rows of octaves:
    pixels_by_ratio: Counter[int] = field(default_factory=Counter)
    source_width: int = 0  # of the longest such row
    chroma_stride: int = 0  # bytes, of a row of chroma that is kept
    edge_copies: int = 0  # of its end pixels on each side, from which the border is made
    room: Size = (0, 0)  # for the tracker's levels, which may be a little larger

    @property
    def chroma_rows(self) -> int:
        return max((each.chroma_rows for each in self.levels), default=0)

    @property
    def largest(self) -> Size:
        """The most that a level can be each way."""
        width, height = map(max, zip(self.window, self.room, *(each.size for each in self.levels), strict=True))
        return width, height
