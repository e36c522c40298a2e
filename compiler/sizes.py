"""Estimating code and stack with no compiler: count a plan's parts, and weigh each as GCC (or SDCC) was seen to."""

from collections import Counter
from math import ceil
from typing import TYPE_CHECKING

from . import network
from .part_weights import CHIPS, WEIGHTS
from .printing import CHECKED_LEAVES
from .targets import Target

if TYPE_CHECKING:
    from .plan import Plan

Parts = Counter[str]


def code_parts(plan: "Plan") -> Parts:
    """Parts whose name has a colon are counted in the bytes that their kind states for a Cortex-M4."""
    job, packed = plan.job, plan.speedups.packed
    parts = Counter(
        {
            "library": 1,
            "scan": job.halves,
            "frames": job.options.takes_frames,
            "rows": job.options.takes_rows,
            "both inputs": job.options.input == "both",
            "thinning": bool(plan.memory.thinning),
            "opencv scan": bool(job.model.grid.opencv and job.merge),
            "colour": plan.converts,
            "colour scan": plan.converts and bool(job.merge),
            "packed kernels": packed,
            "any ratio": plan.stretches_any,
            "patches": bool(job.later),
            "later pass": len(job.later),
            "second look": sum(bool(code.doubt) for code in job.later),
            "refinement": sum(bool(plan.moves(code)) for code in plan.codes),
            "packed cutter" if packed else "cutter": len(job.cutters),
            "cutter row": packed * sum(min(height, 32) // 4 for _, height in job.cutters),
            "loop": sum(map(len, plan.loops.values())),
            "code: network": network.CODE_BYTES * any(code.network for code in job.later),
            "loops: network": 100 * sum(bool(code.network) for code in job.later),
            "code: ratios": sum(kernel.code_bytes for kernel in plan.stretches),
        }
    )
    if job.merge:
        parts[f"code: {job.model.merge.__struct_config__.tag}"] = job.merge.code_bytes
    first = _kind(job.model.passes[0].features)
    stand_ins = plan.gate.stages if plan.gate and not plan.gate.stands_alone else 0
    for number, stage in enumerate(plan.printed[stand_ins:]):
        if plan.gate and plan.gate.stands_alone:  # which leaves it fewer registers
            parts[f"printed: {first} after a gate"] += stage.code_bytes
        else:
            deep = plan.first.features.self_contained and number >= CHECKED_LEAVES
            parts[f"printed: {first}{' deep' * deep}"] += stage.code_bytes
    parts[f"gate: {first}"] = plan.gate.code_bytes if plan.gate else 0
    for code, loops in plan.loops.items():
        kind = _kind(code.source.features)
        parts[f"code: {kind}"] += code.features.code_bytes + code.learners.code_bytes
        parts[f"loops: {kind}"] += sum(run.packed.code_bytes for run in loops)
    return +parts


def stack_parts(plan: "Plan") -> Parts:
    """With the 8051's fixed places for locals."""
    job, deepest = plan.job, max(plan.codes, key=lambda code: code.features.stack_bytes)
    parts = {
        "stack": 1,
        "stack for scan": bool(job.merge),
        "stack for patches": bool(job.later),
        "stack for colour": plan.converts,
        "stack for printed code": bool(plan.printed),
        "stack: network": network.STACK_BYTES * any(code.network for code in job.later),
        "stack for gate": bool(plan.gate),
        f"stack: {_kind(deepest.source.features)}": deepest.features.stack_bytes,
    }
    return +Counter(parts)


def weighed(parts: Parts, target: Target) -> int:
    """A part of a kind that has not been weighed yet counts as the heaviest of its sort."""

    def weight(part: str, chip: int) -> float:
        sort = part.partition(":")[0] + ":"
        return WEIGHTS[part][chip] if part in WEIGHTS else max(WEIGHTS[n][chip] for n in WEIGHTS if n.startswith(sort))

    chips = map(CHIPS.index, target.weighed_as or (target.name,))
    return ceil(max(sum(count * weight(part, chip) for part, count in parts.items()) for chip in chips))


def _kind(features: str) -> str:
    return features.partition("-")[0]
