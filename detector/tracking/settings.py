"""All that the tracker derives from a model, a scan and a frame size. The compiler writes the same into the C."""

from dataclasses import replace
from itertools import takewhile
from math import ceil, exp, prod, sqrt

from ..errors import InputError
from ..merging.strongest import OTHER_OVERLAP
from ..model import Grouping, Size, Strongest
from ..scanning.kinds import level_kind
from ..scanning.octaves import OctaveLevel
from ..scanning.options import Search
from ..work import CONVERSIONS, gate_work, pass_work, points_work
from . import rates
from .changes import CELL, MASK_BITS

DEFAULT_OBJECTS = 128  # unless --max-boxes says otherwise
MAX_OBJECTS = 1024
SCORE_LIMIT = 2**27  # scores and thresholds are clamped to this, so that sums of a few fit in 32 bits
LOCAL_CANDIDATES = 12  # room in the queue that is kept for searching around a track

_USUAL_WORK, _USUAL_PIXELS = 1_000_000, 320 * 240
_USUAL_OBJECTS = 5  # so that following two or three leaves some work to find the next


class TrackSettings:
    """Boxes are a centre and a size in 64ths of a pixel, as between the passes."""

    def __init__(self, search: Search, frame: Size) -> None:
        model, self.search, self.frame = search.model, search, frame
        self.conversion = CONVERSIONS[search.pixel_format]
        self.chain = model.chain
        self.skip_stage = level_kind(self.chain).skip_stage(self.chain)
        every = [replace(level.from_octave(), sources=()) for level in search.levels]
        self.levels = list(takewhile(lambda level: level.fits(frame), every))
        self.gate, self.later = gate_work(self.chain), [pass_work(each) for each in self.chain.later]
        self.edge_copies = 2 * self.chain.grid.border + 2  # of the pixels at the ends of an octave's row
        self.edge_work = rates.EDGE_COPY * self.edge_copies
        # An integral image is begun afresh every 128 rows, which the rows before pay for.
        self.column_work = self.gate.column + -(-self.gate.start * self.chain.box[1] * 4 // 128)
        self.room = min(search.max_boxes or DEFAULT_OBJECTS, MAX_OBJECTS)

        self.grouped = isinstance(model.merge, Grouping)  # whether a score counts windows
        self.queue_room = 64 if self.grouped else 32
        # A known object is checked from this later pass on: the last that decides, or -1 if that is the gate.
        self.recheck = len(self.chain.deciding) - 2
        self.zero = model.zero
        # Scores have no common unit. This is a quarter of the way from the laxest threshold to the default one.
        laxest = 0 if self.grouped else self.chain.deciding[-1].floors[-1]
        self.margin = min(max((self.zero - laxest) // 4, 1), SCORE_LIMIT)
        # Objects hide each other where they share more sixteenths of the smaller one's area than this.
        self.overlap = max(round(0.16 * (model.merge.overlap if isinstance(model.merge, Strongest) else 50)), 4)
        self.other_overlap = round(0.16 * OTHER_OVERLAP)  # the same of the larger one's, if their labels may differ

        step = search.scale_step / 1000
        self.size_reach = max(ceil(16.5 * step), 23)  # the ratio of sizes, in 16ths, that is searched around a track
        # A patch is read from the lowest octave in which its box is no larger than a scan would have it.
        self.largest_patches = [
            tuple(ceil(64 * side * sqrt(step) * self._pitch(number)) for side in later.box)
            for number, later in enumerate(self.chain.later)
        ]
        # A patch's sides, with its margin, in 16ths of its box's.
        self.spreads = [
            tuple(ceil(16 * side / own) for side, own in zip(later.window, later.box, strict=True))
            for later in self.chain.later
        ]
        points = self.chain.points
        self.track_work = rates.TRACK + (rates.POINT * len(points.names) if points else 0)
        self.network_work = rates.PATCH + points_work(points, 0).network if points else 0  # of an object's points
        self.window_work = int(self.gate.windows[-1]) + self.queue_work(self.queue_room + LOCAL_CANDIDATES)

    def _pitch(self, number: int) -> float:
        """Octave pixels to a patch's pixel, at most, on any level that is not made from the frame itself."""
        later, kind = self.chain.later[number], level_kind(self.chain)
        levels = [level.from_octave() for level in kind.all(self.chain, self.search.scale_step)]
        spans = (level.shrink / (1 << level.sources[number]) for level in levels)
        return max(spans) / 32 * max(side / own for side, own in zip(self.chain.box, later.box, strict=True))

    def windows_between(self, level: OctaveLevel, axis: int, low: int, high: int) -> range:
        """The columns or rows of windows from the nearest to one place to the nearest to another."""
        pitch, last = 2 * level.step * level.shrink, level.windows(self.frame)[axis] - 1
        start = window_centre(level, axis, 0) - (pitch >> 1)
        first, end = (min(max(at - start, 0) // pitch, last) for at in (low, high))
        return range(first, end + 1)

    def octave_row_work(self, octave: int, pixels: int) -> int:
        """Rows are read from a multiple of four, in eights."""
        return rates.OCTAVE_ROW + (pixels + 10) // 8 * 8 * rates.octave_pixel(octave, self.conversion)

    def level_row_work(self, level: OctaveLevel, pixels: int) -> int:
        """Making that many pixels of one of a level's rows. It reads ratio / 32 new rows of the octave on average."""
        read = self.octave_row_work(level.octave, (pixels * level.ratio >> 5) + 3) * level.ratio >> 5
        each = rates.COPIED_PIXEL if level.ratio == 32 else rates.RESAMPLED_PIXEL
        each += self.gate.look_up + self.gate.pixel
        return rates.LEVEL_ROW + self.gate.level_row + self.edge_work + read + pixels * each

    def rectangle_work(self, level: OctaveLevel, pixels: int) -> int:
        """Beginning a rectangle that wide: the rows above its first new ones, and two of the octave's."""
        height = self.chain.box[1]
        rows = (height - level.step + 4) * self.level_row_work(level, pixels)
        return rates.RECTANGLE + rows + self.gate.start * pixels * height

    def window_row_work(self, level: OctaveLevel, pixels: int) -> int:
        return level.step * self.level_row_work(level, pixels) + self.gate.row + self.column_work * pixels

    def patch_size(self, number: int, width: int, height: int) -> Size:
        """The pixels of an octave that later pass `number` reads for a box of that size in it, at most."""
        across, down = self.spreads[number]
        return (width * across >> 10) + 3, (height * down >> 10) + 3

    def patch_work(self, octave: int, size: Size) -> int:
        return rates.PATCH + size[1] * self.octave_row_work(octave, size[0])

    def points_work(self, width: int, height: int) -> int:
        """Finding those of a box of so many pixels."""
        points = self.chain.points
        assert points
        octave = points.octave(width, height)
        columns, rows = points.span(width >> octave, height >> octave)
        return self.network_work + rows * self.octave_row_work(octave, columns) * (min(self.frame) >> octave > 0)

    def queue_work(self, queued: int) -> int:
        return rates.CANDIDATE + rates.QUEUED * queued

    def observation_work(self, tracks: int) -> int:
        return rates.OBSERVATION + self.track_work + 3 * rates.COMPARISON * tracks

    def planning_work(self, level: OctaveLevel) -> int:
        """Seeing what has changed under each of a level's rows of windows."""
        cell_rows = (self.chain.box[1] * level.shrink >> 7) // CELL + 2
        return rates.LEVEL + level.windows(self.frame)[1] * (rates.PLANNED_ROW + rates.PLANNED_CELL_ROW * cell_rows)

    def frame_work(self, tracks: int, changed_cells: int) -> int:
        """Comparing a frame with the thumbnail, and keeping the tracks."""
        columns, rows = (side // CELL for side in self.frame)
        cells = rows * (rates.CELL_ROW + rates.cell(self.conversion) * columns) + rates.CHANGED_CELL * changed_cells
        return (
            rates.FRAME
            + rates.FIRST_LEVEL * len(self.levels)
            + cells
            + tracks * (self.track_work + rates.TRACK_ROW * rows)
        )

    @property
    def least_work(self) -> int:
        """Enough for a frame to get one step further, wherever the last one stopped."""
        steps = [
            self.planning_work(level) + self.rectangle_work(level, width) + self.window_row_work(level, width)
            for level in self.levels
            for width in level.size(self.frame)[:1]
        ]
        widest = 64 * self.levels[-1].largest if self.levels else 0
        sides = widest, widest * self.chain.aspect >> 10
        for number, (later, most) in enumerate(zip(self.later, self.largest_patches, strict=True)):
            before = self.chain.passes[number]
            sides = sides[0] + (sides[0] * before.limit >> 10), sides[1] + (sides[1] * before.limit >> 10)
            octaves = range(max(side // limit for side, limit in zip(sides, most, strict=True)).bit_length() + 1)
            boxes = ((min(sides[0] >> n, most[0]), min(sides[1] >> n, most[1])) for n in octaves)
            patches = (self.patch_work(n, self.patch_size(number, *box)) for n, box in zip(octaves, boxes, strict=True))
            steps.append(max(patches) + later.worst)
        if points := self.chain.points:
            sizes = [
                ceil(side * exp(self.chain.stretch / 1024) / 64) + 2
                for side in (widest, widest * self.chain.aspect >> 10)
            ]
            for octave in range(min(points.octave(*sizes) + 1, min(self.frame).bit_length())):
                box = (
                    min(side, (largest + 1 << octave) - 1) for side, largest in zip(sizes, points.largest, strict=True)
                )
                steps.append(self.points_work(*box) + rates.COMPARISON * (self.room + 2))
        rest = rates.LEVEL * len(self.levels) + MASK_BITS // 2 * rates.RUN + rates.SLIDE + self.window_work
        fixed = self.frame_work(self.room, prod(self.frame) // CELL**2)
        return fixed + max(steps, default=0) + rest + 2 * self.observation_work(self.room)

    @property
    def default_work(self) -> int:
        """A million for each 320×240 pixels, or more for a costly first pass or for costly later ones."""
        scan = 0  # in which the first stage rejects every window
        for level in self.levels:
            (columns, rows), width = level.windows(self.frame), level.size(self.frame)[0]
            scan += rows * (self.window_row_work(level, width) + columns * int(self.gate.windows[0]))
        usual = _USUAL_WORK * max(prod(self.frame), _USUAL_PIXELS) // _USUAL_PIXELS
        objects = _USUAL_OBJECTS * (sum(each.worst for each in self.later) + self.network_work)
        work = max(usual, scan * 2 // 3, objects, self.least_work)
        unit = 10 ** (len(str(work)) - 2)
        return min(-(-work // unit) * unit, 2_000_000_000)

    @property
    def max_work(self) -> int:
        """The cap that was asked for, or the default."""
        work = self.search.max_work or self.default_work
        if work < self.least_work:
            raise InputError(
                f"--max-work {work:,} is too little to track this model in frames of {self.frame[0]}x{self.frame[1]}: "
                f"it needs at least {self.least_work:,}"
            )
        return work


def window_centre(level: OctaveLevel, axis: int, window: int) -> int:
    return (2 * (window * level.step - level.chain.grid.border) + level.chain.box[axis]) * level.shrink
