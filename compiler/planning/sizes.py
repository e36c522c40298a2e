"""Sizes without a compiler. Tables and workspaces are exact. Code and stack are a Cortex-M4's, scaled by the target."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ..lowering.program import Program
from ..lowering.tables import Needs


class Sizes(NamedTuple):
    """RAM is the workspace and the stack, and 0 for calls that are not generated."""

    flash: int
    ram_frame: int
    ram_rows: int
    ram_window: int
    ram_video: int = 0

    @property
    def ram(self) -> int:
        return max(self[1:])


class Overhead(NamedTuple):
    """The part of the sizes that depends on the C compiler."""

    code: int
    stack: int  # with any static variables


def shared_needs(program: Program, packed: bool, resamples_any: bool) -> list[Needs]:
    """What the templates in library/ add."""
    options, later = program.options, program.later
    parts = [
        (True, Needs(("portable.h",), code_bytes=130, stack_bytes=84)),
        (program.converts, Needs(("grey.h",), code_bytes=340 if program.merge else 150, stack_bytes=140)),
        (packed and "565" in options.pixel_format, Needs(code_bytes=950)),  # tables of grey
        (program.color, Needs(("chroma.h",), code_bytes=380 + 220 * options.takes_rows)),
        (options.takes_frames, Needs(code_bytes=90)),
        (options.takes_rows, Needs(code_bytes=130)),
        (program.merge, Needs(stack_bytes=260)),
        (program.thinned_sums, Needs(code_bytes=470)),
        (packed, Needs(code_bytes=330 if program.target.packed_bytes else 560)),
        (resamples_any, Needs(("resample.h",), code_bytes=60)),
        (
            program.patches,
            Needs(("blend_{}.h", *["blend_columns.h"] * packed), code_bytes=380 + 115 * len(later), stack_bytes=150),
        ),
        (program.networks, Needs(code_bytes=880, stack_bytes=40)),
        *((each.sums.mirrored, Needs(code_bytes=125)) for each in later),
        *((True, Needs(code_bytes=810 + 11 * min(height, 32) if packed else 240)) for _, height in program.patches),
    ]
    return [needs for wanted, needs in parts if wanted]


def estimate(program: Program, parts: Sequence[Needs], unrolled_bytes: int, assembly_bytes: int) -> Overhead:
    """`parts` has the features of every pass, of which only one at a time is on the stack."""
    scale, features = program.target.size_scale, [each.features.needs.stack_bytes for each in program.passes]
    code = scale.logic * sum(part.code_bytes for part in parts) + scale.unrolled * unrolled_bytes + assembly_bytes
    stack = sum(part.stack_bytes for part in parts) - sum(features) + max(features)
    return Overhead(ceil(code), ceil(scale.stack * stack) + scale.extra_stack)
