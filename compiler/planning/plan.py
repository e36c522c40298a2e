"""One way to generate a library."""

from dataclasses import dataclass
from typing import NamedTuple

from ...detector.wording import counted
from ..lowering.program import Program
from ..lowering.tables import Needs, Table
from ..lowering.unrolling import UnrolledStage
from .loops import PassLoops, plan_loops
from .memory import Layout, Memory, plan_memory
from .prefilters import Prefilter, plan_prefilter
from .resampling import Resampler, resampler
from .sizes import Overhead, Sizes, estimate, shared_needs

NO_CORRECTION = Overhead(0, 0)


class Speedups(NamedTuple):
    """What makes the code quicker and larger. None changes a result."""

    packed: bool = False  # four or sixteen pixels at a time
    ratios: tuple[int, ...] = ()  # whose resampling is unrolled
    unrolled: int = 0  # stages of the gate
    prefilter: bool = False  # whether vector code takes the first of those


@dataclass(frozen=True)
class Plan:
    program: Program
    speedups: Speedups
    kernels: str  # bytes, words or vectors
    resamplers: tuple[Resampler, ...]
    resamples_any: bool  # whether some ratio has none of those
    prefilter: Prefilter | None
    unrolled: tuple[UnrolledStage, ...]
    first_tabled: int  # stage of the gate
    loops: tuple[PassLoops, ...]  # of each pass
    memory: Memory
    runtime: tuple[str, ...]  # files of runtime_c
    scan_tables: tuple[Table, ...]  # of the levels, the sweeps and the merge
    model_tables: tuple[Table, ...]
    estimate: Overhead
    correction: Overhead  # of the estimate, by a measurement

    @property
    def table_bytes(self) -> int:
        tracking = self.program.tracking.needs.tables if self.program.tracking else ()
        tables = (*self.scan_tables, *tracking, *self.model_tables, self.program.gate.features.pixel_table)
        return sum(table.bytes(self.program.target) for table in tables if table)

    @property
    def sizes(self) -> Sizes:
        memory, stack = self.memory, self.estimate.stack + self.correction.stack

        def ram(layout: Layout | None) -> int:
            return layout.bytes + stack if layout else 0

        video = memory.tracker_bytes and memory.tracker_bytes + stack
        flash = self.table_bytes + self.estimate.code + self.correction.code
        return Sizes(flash, ram(memory.frame), ram(memory.rows), memory.window_bytes + stack, video)

    @property
    def summary(self) -> str:
        parts = [f"{len(self.unrolled)} of the first pass's {len(self.program.gate.stages)} stages unrolled"]
        if self.prefilter:
            parts.append(f"the first {self.prefilter.stages} for many windows at a time")
        if self.memory.frame:
            levels, sweeps = len(self.program.scan.levels), len(self.memory.frame.sweeps)
            parts.append(f"{counted(levels, 'level')} in {counted(sweeps, 'sweep')}")
        return ", ".join(parts)


def make_plan(program: Program, speedups: Speedups, frame_ram: int, correction: Overhead = NO_CORRECTION) -> Plan:
    """Take as few sweeps over a frame as `frame_ram` bytes allow."""
    resamplers = tuple(resampler(ratio, program.scan.border) for ratio in speedups.ratios)
    resamples_any = len(resamplers) < len(program.scan.pixels_by_ratio)
    prefilter = plan_prefilter(program, speedups.unrolled) if speedups.prefilter else None
    filtered = prefilter.stages if prefilter else 0
    first_tabled = max(filtered, speedups.unrolled)
    unrolled = program.unrollable[filtered if prefilter and prefilter.portable else 0 : speedups.unrolled]
    loops = plan_loops(program.gate, first_tabled), *(plan_loops(each, 0) for each in program.later)

    scan_parts = [part.needs for part in (program.scan, program.merge, program.cap) if part]
    model_parts = [prefilter.needs] if prefilter else []
    model_parts += [program.work.needs(first_tabled)] if program.work else []
    for each in loops:
        model_parts += each.source.features.needs, each.needs
        model_parts += [each.source.network.needs] if each.source.network else []
    if points := program.points:
        scan_parts.append(points.needs)
        model_parts += points.features.needs._replace(stack_bytes=0), points.network.needs
    parts = shared_needs(program, speedups.packed, resamples_any) + scan_parts + model_parts
    parts += [program.tracking.needs] if program.tracking else []
    assembly_bytes = sum(stage.code_bytes for stage in unrolled if stage.in_assembly)
    parts += [Needs(("tree_branches.h",))] if assembly_bytes else []
    unrolled_bytes = sum(stage.code_bytes for stage in unrolled if stage.number >= filtered) - assembly_bytes
    overhead = estimate(program, parts, unrolled_bytes + sum(each.code_bytes for each in resamplers), assembly_bytes)
    memory = plan_memory(
        program, prefilter, speedups.packed, bool(resamplers), frame_ram - overhead.stack - correction.stack
    )
    kernels = "bytes" if not speedups.packed else "vectors" if program.target.vectors else "words"
    return Plan(
        program=program,
        speedups=speedups,
        kernels=kernels,
        resamplers=resamplers,
        resamples_any=resamples_any,
        prefilter=prefilter,
        unrolled=unrolled,
        first_tabled=first_tabled,
        loops=loops,
        memory=memory,
        runtime=tuple(name.format(kernels) for part in parts for name in part.runtime),
        scan_tables=(*(table for part in scan_parts for table in part.tables), *memory.tables),
        # Passes share tables of the same name.
        model_tables=tuple({table.name: table for part in model_parts for table in part.tables}.values()),
        estimate=overhead,
        correction=correction,
    )
