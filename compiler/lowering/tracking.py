"""The tracker's constants, tables and memory. Its rules are those of detector/tracking."""

from math import prod
from typing import NamedTuple

from ...detector.model import Size
from ...detector.scanning.options import Search
from ...detector.tracking import changes, following, points, rates, scheduling, searching, settings, tracks
from ..targets import Target
from .features import band_height
from .integers import round_up
from .tables import Array, Needs, Table

_OVERSHOOT = 16  # pixels past the end of a row that its kernels may touch


class TrackingCode(NamedTuple):
    max_objects: int
    max_work: int
    least_work: int  # that the largest frame needs
    grouped: bool  # whether a score counts windows
    recheck: int  # the later pass, from 0, that the check of a known object starts at; -1 if it takes a search
    traits: bool  # whether objects have a label or a stretch
    offsets: int  # bytes of an object's points
    kernels: str  # bytes, words or vectors
    level_count: int
    largest: Size  # of the levels
    largest_patches: list[tuple[int, ...]]  # for each later pass, the box from which a higher octave is read
    spreads: list[tuple[int, ...]]  # and its patch's sides in 16ths of the box's
    patch_span: int  # the most pixels of a row that a patch covers
    constants: dict[str, int]
    needs: Needs

    def state_bytes(self, target: Target) -> int:
        """What templates/tracking/types.h.j2 holds beside its arrays and the passes' state."""
        queued = self.constants["QUEUE_ROOM"] + self.constants["LOCAL_CANDIDATES"]
        queue, known = (
            round_up(size, target.alignment) for size in (25 + 3 * self.traits, 41 + 5 * self.traits + self.offsets)
        )
        return 48 + 29 * target.int_bytes + 2 * target.pointer_bytes + queue * queued + known * self.max_objects


def lower_tracking(search: Search, frame: Size, target: Target) -> TrackingCode:
    own = settings.TrackSettings(search, frame)
    largest = tuple(max(level.covered(frame)[axis] for level in own.levels) for axis in (0, 1))
    patches = [own.patch_size(number, *box) for number, box in enumerate(own.largest_patches)]
    patches += [own.chain.points.span(*own.chain.points.largest)] if own.chain.points else []
    sides = [max((patch[axis] for patch in patches), default=0) for axis in (0, 1)]
    margin, patch_stride = round_up(own.edge_copies, 4), round_up(sides[0] + 3, 8)
    stride = round_up(margin + (frame[0] >> own.levels[0].octave) + own.edge_copies + _OVERSHOOT, 4)
    cells = [side // changes.CELL for side in frame]
    kept = (
        *(Array(name, "uint32_t", cells[1] + 1) for name in ("now", "due", "next")),
        Array("sources", "uint8_t", 3 * stride),  # which starts at a word, as the patch does
        *([Array("patch", "uint8_t", patch_stride * sides[1])] if patches else []),
        *(Array(name, "int16_t", len(own.levels)) for name in ("columns", "lines")),
        Array("band", "uint8_t", (largest[0] + 3) * band_height(own.chain.gate) + largest[1]),
        Array("thumbnail", "uint8_t", max(prod(cells), 1)),
    )
    columns = "octave", "ratio", "step", "smallest", "largest"
    octaves = range(min(frame).bit_length())
    tables = (
        Table("video_levels", {name: [getattr(level, name) for level in own.levels] for name in columns}),
        Table("octave_rates", {"pixel": [rates.octave_pixel(octave, own.conversion) for octave in octaves]}),
    )
    kernels = "vectors" if target.vectors else "words" if target.words else "bytes"
    runtime = ("resample.h", f"blend_{kernels}.h", *[f"halve_{kernels}.h", "add_four.h"] * (not own.conversion))
    needs = Needs(runtime, tables, kept, code_bytes=6100 + 650 * len(own.later), stack_bytes=60)
    layout = {"SOURCE_MARGIN": margin, "SOURCE_STRIDE": stride, "PATCH_STRIDE": patch_stride}
    return TrackingCode(
        max_objects=own.room,
        max_work=own.max_work,
        least_work=own.least_work,
        grouped=own.grouped,
        recheck=own.recheck,
        traits=any(each.gives_traits for each in own.chain.later),
        offsets=1 + 2 * len(own.chain.points.names) if own.chain.points else 0,
        kernels=kernels,
        level_count=len(own.levels),
        largest=(largest[0], largest[1]),
        largest_patches=own.largest_patches,
        spreads=own.spreads,
        patch_span=sides[0],
        constants=_rules(own) | _rates(own) | layout,
        needs=needs,
    )


def _rules(own: settings.TrackSettings) -> dict[str, int]:
    labelled = {"MOST_VOTES": tracks.VOTES, "UNLABELLED": tracks.UNLABELLED, "OTHER_SIXTEENTHS": own.other_overlap}
    pointed = {"POINTS_OVERDUE": points.OVERDUE, "NO_POINTS_YET": tracks.NO_POINTS, "POINTS_WORK": own.network_work}
    return (
        {
            "SCAN_PERIOD": scheduling.PERIOD,
            "UNCHANGED_WINDOWS": scheduling.UNCHANGED_WINDOWS,
            "FIRST_NOISE": changes.FIRST_NOISE,
            "MOST_NOISE": changes.MOST_NOISE,
            "CONFIRMATIONS": tracks.CONFIRMATIONS,
            "COASTING": tracks.COASTING,
            "MEMORY_FRAMES": tracks.MEMORY,
            "PATIENCE": tracks.PATIENCE,
            "RECHECK": following.RECHECK,
            "QUEUE_ROOM": own.queue_room,
            "LOCAL_CANDIDATES": settings.LOCAL_CANDIDATES,
            "MAX_GROUP": searching.MAX_GROUP,
            "SCORE_LIMIT": settings.SCORE_LIMIT,
            "SCORE_MARGIN": own.margin,
            "OVERLAP_SIXTEENTHS": own.overlap,
            "SIZE_REACH": own.size_reach,
            "EDGE_COPIES": own.edge_copies,
        }
        | (labelled if own.search.model.labels else {})
        | (pointed if own.chain.points else {})
    )


def _rates(own: settings.TrackSettings) -> dict[str, int]:
    named = {name: rate for name, rate in vars(rates).items() if name.isupper() and name != "POINT"} | {
        "CELL": rates.cell(own.conversion),
        "TRACK": own.track_work,
        "EDGE": own.edge_work,
        "WINDOW": own.window_work,
        "LEVEL_ROW": rates.LEVEL_ROW + own.gate.level_row,
        "COPIED_PIXEL": rates.COPIED_PIXEL + own.gate.look_up + own.gate.pixel,
        "RESAMPLED_PIXEL": rates.RESAMPLED_PIXEL + own.gate.look_up + own.gate.pixel,
        "GATE_ROW": own.gate.row,
        "GATE_COLUMN": own.column_work,
        "GATE_START": own.gate.start,
    }
    return {f"{name}_WORK": rate for name, rate in named.items()}
