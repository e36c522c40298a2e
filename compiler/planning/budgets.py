"""Choosing the quickest plan that fits."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from ..lowering.program import Program
from .plan import NO_CORRECTION, Plan, Speedups, make_plan
from .resampling import resampler
from .sizes import Overhead, Sizes

_MAX_RATIOS = 6
_GOAL_PIXELS = 320 * 240  # a model's goal for RAM is for this frame

Steps = list[dict[str, Any]]  # each is new values for some fields of Speedups, and takes more flash than the last


class Limits(NamedTuple):
    flash: int
    ram_frame: int
    ram: int  # for every call

    def hold(self, sizes: Sizes) -> bool:
        return sizes.flash <= self.flash and sizes.ram_frame <= self.ram_frame and sizes.ram <= self.ram


def hard_limits(program: Program) -> Limits:
    """The user's, and what the target can address."""
    options, target = program.options, program.target
    ram = min(options.max_ram or target.max_object, target.max_object)
    return Limits(min(options.max_flash or target.max_flash, target.max_flash), ram, ram)


def smallest_plan(program: Program, correction: Overhead = NO_CORRECTION) -> Plan:
    return make_plan(program, _required(program), 0, correction)


def _required(program: Program) -> Speedups:
    """Those that the rates of work take for granted."""
    if not (work := program.work) or not work.rated:
        return Speedups()
    return Speedups(bool(program.scan.pixels_by_ratio), work.ratios, work.unrolled)


def is_short_of_ram(program: Program) -> bool:
    """Whether even the smallest plan misses a limit or the model's goal."""
    return not _goals(program, Sizes(0, 0, 0, 0)).hold(smallest_plan(program).sizes._replace(flash=0))


def choose_plan(program: Program, correction: Overhead = NO_CORRECTION) -> Plan:
    """Within the hard limits, and near the model's goals where the user gave none. If nothing fits, the smallest."""
    smallest = smallest_plan(program, correction)
    limits = _goals(program, smallest.sizes)
    best = make_plan(program, smallest.speedups, limits.ram_frame, correction)
    if not limits.hold(best.sizes):
        return smallest
    for steps in _speedups(program):
        best = _last_that_fits(best, steps, limits)
    return best


def _last_that_fits(start: Plan, steps: Steps, limits: Limits) -> Plan:
    steps = [step for step in steps if "unrolled" not in step or step["unrolled"] > start.speedups.unrolled]

    @cache
    def plan(step: int) -> Plan:
        if step < 0:
            return start
        return make_plan(start.program, start.speedups._replace(**steps[step]), limits.ram_frame, start.correction)

    def too_large(step: int) -> bool:
        return not limits.hold(plan(step).sizes)

    top = len(steps) - 1
    return plan(bisect_left(range(top), True, key=too_large) - 1 if too_large(top) else top)


def _speedups(program: Program) -> Iterator[Steps]:
    """Those first that are likely to save most instructions for a byte."""
    target, pixels = program.target, program.scan.pixels_by_ratio
    stages: Steps = [{"unrolled": stage.number + 1} for stage in program.unrollable]
    if target.words and program.merge:
        yield [{"packed": True}] * bool(pixels)
        yield [{"prefilter": True}] * (target.vectors and not program.work)  # which would hide the windows' exits
        yield stages[:4]
    if target.words and pixels:
        # Measured on a Cortex-M4: unrolling saves 20 instructions a learner, which ever fewer windows reach,
        # and 6 a resampled pixel.
        windows = pixels.total() / program.scan.step**2
        gains = [
            20 * len(stage.steps) * windows * 2.5 / (stage.number + 2.5) / stage.code_bytes
            for stage in program.unrollable
        ]
        ratios = tuple(ratio for ratio, _ in pixels.most_common(_MAX_RATIOS))
        for count, ratio in enumerate(ratios, 1):
            gain = 6 * pixels[ratio] / resampler(ratio, 0).code_bytes
            yield stages[: sum(other > gain for other in gains)]
            yield [{"ratios": tuple(dict.fromkeys(_required(program).ratios + ratios[:count]))}]
    yield stages


def _extras(program: Program) -> tuple[int, int]:
    """The flash of a tracker and of points, and the RAM of points by frames.

    They come on top of the model's goals, or the scan would pay for them with its speed.
    """
    if not (program.tracking or program.points):
        return 0, 0
    plain = replace(program, points=None)
    bare = replace(plain, tracking=None, work=None, cap=None) if program.tracking else plain
    packed = Speedups(program.target.words and bool(program.points))
    whole, part, rest = (make_plan(each, packed, 2**31, NO_CORRECTION).sizes for each in (program, plain, bare))
    return whole.flash - rest.flash, whole.ram_frame - part.ram_frame


def _goals(program: Program, least: Sizes) -> Limits:
    options, hard = program.options, hard_limits(program)
    if program.target.ample_memory:
        return hard
    more_flash, more_ram = _extras(program)
    flash = max(program.flash_goal * program.target.goal_percent // 100 + more_flash, least.flash)
    flash = hard.flash if options.max_flash else min(flash, hard.flash)
    ram = program.ram_goal * max(options.frame[0] * options.frame[1], _GOAL_PIXELS) // _GOAL_PIXELS + more_ram
    if least.ram_frame > ram:  # out of reach: stay near it, with a little room for speed
        ram = least.ram_frame * 21 // 20
    return Limits(flash, hard.ram if options.max_ram else min(ram, hard.ram), hard.ram)
