"""The static memory plan: what the workspaces hold, and how a frame's levels are shared among sweeps."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import NamedTuple

from ..lowering.integers import TYPE_BYTES, Range, round_up
from ..lowering.program import Program
from ..lowering.tables import Array, Table
from ..targets import Target
from .prefilters import Prefilter
from .resampling import OVERSHOOT


class Sweep(NamedTuple):
    """One trip down the frame."""

    first: int  # level
    level_count: int
    kept_rows: tuple[int, ...]  # by the ring of each octave
    needs: Counter[str]  # elements of each type

    @property
    def bytes(self) -> int:
        return sum(TYPE_BYTES[type] * length for type, length in self.needs.items())


class Layout(NamedTuple):
    """The sweeps of one input, which use the same memory in turn."""

    sweeps: tuple[Sweep, ...]
    max_levels: int  # of a sweep
    arenas: list[Array]  # one of each type
    bytes: int  # of NAME_workspace or NAME_stream, or a few more


@dataclass(frozen=True)
class Memory:
    scratch: dict[str, list[Array]]  # groups that are never needed at the same time
    kept: dict[str, list[Array]]  # by pass
    work: list[Array]  # what else every call needs
    side_type: str  # of a level's width and height
    level_members: list[Array]  # beside its pointers
    octaves: int
    row_margin: int  # before the row from which a level's is resampled
    window_band: Array
    window_bytes: int  # of NAME_window_workspace, or a few more
    tracker_bytes: int  # likewise of NAME_tracker, or 0
    frame: Layout | None  # each of the two inputs, where it is generated
    rows: Layout | None

    @property
    def tables(self) -> tuple[Table, ...]:
        """The sweeps: a frame's first, and last the one for rows."""
        records = [
            {"first": each.first, "count": each.level_count, "octaves": len(each.kept_rows)}
            | {"capacities": (each.kept_rows + (0,) * self.octaves)[: self.octaves]}
            for layout in filter(None, (self.frame, self.rows))
            for each in layout.sweeps
        ]
        return (Table.of_rows("sweeps", records),) if records else ()


def plan_memory(program: Program, prefilter: Prefilter | None, packed: bool, unrolled: bool, max_ram: int) -> Memory:
    """Use the fewest sweeps with which a frame takes `max_ram` bytes, or else those with which it takes least."""
    target, scan, options = program.target, program.scan, program.options
    unit, overshoot, overread = 4 if target.words else 1, OVERSHOOT * unrolled, prefilter.overread if prefilter else 0
    margin = round_up(scan.edge_copies, unit)
    source = max(margin + scan.source_width + scan.edge_copies + 2 * overshoot, program.gate.window[0])
    scratch = {"levels": [Array("source", "uint8_t", source)], "patches": _patch_scratch(program, packed)}
    scratch |= {"prefilter": list(prefilter.needs.scratch)} if prefilter else {}
    scratch |= {each.name: list(each.features.needs.scratch) for each in program.passes}
    scratch |= {program.points.name: list(program.points.features.needs.scratch)} if program.points else {}
    scratch = {name: _in_order(arrays, unit) for name, arrays in scratch.items() if arrays}
    kept = {each.name: _in_order(each.features.needs.kept, unit) for each in program.passes if each.features.needs.kept}
    work = [Array("work_left", "uint32_t")] * bool(program.work)
    if prefilter:  # each window's x and sum, and room for the rest of the last vector, or for the end
        work.append(Array("survivors", prefilter.listed_as, 2 * max(each.columns for each in scan.levels) + 16))
    if program.patches:
        work.append(Array("patch", "uint8_t", round_up(max(map(prod, program.patches)), unit)))
    if grids := [2 * prod(each.chroma[:2]) for each in program.later if each.chroma]:
        work.append(Array("grid", "uint8_t", round_up(max(grids), unit)))
    work += [Array("dropped", "uint8_t")] * bool(program.cap)
    side_type = Range(0, max(scan.largest)).stored
    sides = ["above_count"] * bool(program.thinned_sums) + ["width", "height", "row"]
    members = [*(Array(name, side_type) for name in sides), *scan.level_members]
    octaves = 1 + max((max(each.kept(True)) for each in scan.levels), default=0)
    octaves = max(octaves, program.points.octaves) if program.points else octaves
    band = Array("band", "uint8_t", program.gate.window[0] * program.gate.features.band_height + overread)

    # These follow the structures in templates/library/state.h.j2.
    ring_bytes = round_up(target.pointer_bytes + 3 * target.int_bytes, target.alignment)
    work_bytes = max(4, *(_bytes(arrays, target) for arrays in scratch.values())) + _bytes(work, target)
    work_bytes += sum(_bytes(arrays, target) for arrays in kept.values())
    work_bytes += octaves * ring_bytes + 2 * target.int_bytes + target.alignment
    work_bytes += (ring_bytes + 2 * target.int_bytes + target.alignment) * program.color
    scan_bytes = work_bytes + 4 + 6 * target.int_bytes + 2 * target.pointer_bytes + 4 * bool(program.work)
    scan_bytes += target.pointer_bytes * bool(program.offset_bytes)
    scan_bytes += sum(_bytes(part.needs.kept, target) for part in (program.merge, program.cap) if part)
    level_bytes = (1 + bool(program.thinned_sums)) * target.pointer_bytes + sum(each.bytes for each in members)
    sweeps = _Sweeps(program, packed, overshoot, overread, scan_bytes, round_up(level_bytes, target.alignment))
    frame = sweeps.for_frames(max_ram) if options.takes_frames else None
    rows = sweeps.layout([sweeps.sweep(0, len(scan.levels), True)]) if options.takes_rows else None
    window_bytes = work_bytes + _bytes([band], target)
    tracking = program.tracking
    tracker_bytes = work_bytes + tracking.state_bytes(target) + _bytes(tracking.needs.kept, target) if tracking else 0
    return Memory(
        scratch, kept, work, side_type, members, octaves, margin, band, window_bytes, tracker_bytes, frame, rows
    )


def _patch_scratch(program: Program, packed: bool) -> list[Array]:
    """Room for what a patch reads of one row. Packed code starts and ends at whole words, and keeps all rows."""
    if not program.patches:
        return []
    tracked = program.tracking.patch_span if program.tracking else 0
    pointed = program.points.span[0] if program.points else 0
    span = max(program.window[0], tracked, pointed, *(each.span for each in program.scan.levels))
    if not packed:
        return [Array("span", "uint8_t", span)]
    span, height = round_up(span + 3, 4), round_up(max(height for _, height in program.patches), 4)
    return [Array("span", "uint8_t", span), Array("columns", "uint8_t", span * height)]


def _in_order(arrays: Iterable[Array], unit: int) -> list[Array]:
    """Widest first and in whole words, so that each starts at a word."""
    whole = (each._replace(length=round_up(each.length, unit)) for each in arrays)
    return sorted(whole, key=lambda each: -TYPE_BYTES[each.type])


def _bytes(arrays: Iterable[Array], target: Target) -> int:
    return sum(round_up(array.bytes, target.alignment) for array in arrays)


class _Sweeps(NamedTuple):
    program: Program
    packed: bool
    overshoot: int
    overread: int
    fixed_bytes: int
    level_bytes: int

    def for_frames(self, max_ram: int) -> Layout:
        count, sweep = len(self.program.scan.levels), cache(self.sweep)

        def within(limit: int) -> Layout:
            """Give each sweep as many of the next levels as take `limit` bytes."""
            sweeps = [sweep(0, 1)]
            for number in range(1, count):
                longer = sweep(sweeps[-1].first, sweeps[-1].level_count + 1)
                sweeps[-1:] = [longer] if longer.bytes <= limit else [sweeps[-1], sweep(number, 1)]
            return self.layout(sweeps)

        if self.program.cap:  # its levels take turns as they do with rows
            return self.layout([sweep(0, count)])
        if not self.program.gate.features.byte_source:  # beside such features, halving the frame again costs nothing
            return within(0)
        layouts = [self.layout([sweep(0, count)])]
        least, limit = max(sweep(first, 1).bytes for first in range(count)), sweep(0, count).bytes
        while layouts[-1].bytes > max_ram and limit > least:
            limit = max(min(limit * 15 // 16, max(each.bytes for each in layouts[-1].sweeps) - 1), least)
            layouts.append(within(limit))
        return min(layouts, key=lambda layout: layout.bytes)

    def layout(self, sweeps: list[Sweep]) -> Layout:
        # Bytes come first, where they are aligned for words, as the rings are taken from them.
        types = sorted(sweeps[0].needs, key=lambda type: (type != "uint8_t", type))
        arenas = [Array(f"all_{type}", type, max(1, *(sweep.needs[type] for sweep in sweeps))) for type in types]
        max_levels = max(sweep.level_count for sweep in sweeps)
        size = self.fixed_bytes + self.level_bytes * max_levels + _bytes(arenas, self.program.target)
        return Layout(tuple(sweeps), max_levels, arenas, size)

    def sweep(self, first: int, count: int, by_rows: bool = False) -> Sweep:
        scan = self.program.scan
        levels = scan.levels[first : first + count]
        deepest = max(max(each.kept(by_rows)) for each in levels)
        # An octave that is only passed through holds the row that is being made, or two where code is packed.
        kept = [
            max(
                2 if self.packed and octave < deepest else min(octave, 1),
                *(each.kept(by_rows).get(octave, 0) for each in levels),
            )
            for octave in range(deepest + 1)
        ]
        kept[0] *= by_rows  # a whole frame is its own ring
        unit = 4 if self.packed else 1
        rings = sum(rows * round_up(scan.row_bytes >> octave, unit) for octave, rows in enumerate(kept))
        rings += (scan.chroma_rows * scan.chroma_stride + self.program.offset_bytes) * by_rows
        height = self.program.gate.features.band_height
        bands = sum(round_up(each.size[0], self.overshoot + 1) * height + each.size[1] for each in levels)
        needs = Counter({"uint8_t": rings + bands + self.overread})
        if self.program.points and not by_rows:  # which are found in the same memory, after the sweeps
            needs["uint8_t"] = max(needs["uint8_t"], self.program.points.frame_bytes(scan.row_bytes))
        if sums := self.program.thinned_sums:
            needs[sums.stored] += sum(each.columns + 1 for each in levels)
        return Sweep(first, count, tuple(kept), needs)
