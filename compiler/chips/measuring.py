"""What a model costs on a chip."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...detector.boxes import Result
from ...detector.errors import InputError
from ...detector.io.pictures import Picture, read_picture
from ..library import Library
from ..tools.simulators import Simavr, Unicorn
from . import profiles
from .calls import PLAIN, Call
from .firmware import Firmware, chip_for
from .jobs import Answer, picture_job


@dataclass(frozen=True)
class Cost:
    """Of one way of input, on some pictures."""

    unit: str
    frames: tuple[int, ...]  # the cost of each picture
    results: tuple[Result, ...]
    flash: int  # code and tables once linked, with the routines that they pull in
    memory: int  # the workspace or stream, and any statics
    stack: int  # the deepest seen
    row: int  # the costliest call of `_rows`; 0 for whole frames
    end: int  # the costliest call of `_end`
    cycles: "Cost | None" = None  # the same in cycles of the clock, where the firmware is timed

    @property
    def mean(self) -> int:
        return round(sum(self.frames) / len(self.frames))

    @property
    def ram(self) -> int:
        """Without the frame and the result."""
        return self.memory + self.stack


def cost_of(firmware: Firmware, answers: Sequence[Answer]) -> Cost:
    cycles = [answer._replace(costs=answer.cycles, cycles=[]) for answer in answers if answer.cycles]
    streamed = [answer.costs for answer in answers if len(answer.costs) > 1]
    return Cost(
        firmware.chip.unit,
        tuple(sum(answer.costs) for answer in answers),
        tuple(answer.result for answer in answers),
        firmware.footprint.flash,
        firmware.footprint.statics + answers[0].memory,
        max(answer.stack for answer in answers),
        max((cost for costs in streamed for cost in costs[1:-1]), default=0),
        max((costs[-1] for costs in streamed), default=0),
        replace(cost_of(firmware, cycles), unit="cycles") if cycles else None,
    )


def measure(built: Library | Firmware, pictures: Sequence[Picture], call: Call = PLAIN) -> Cost:
    """Run pictures on the library's target. To compile once and measure often, pass a Firmware."""
    firmware = built if isinstance(built, Firmware) else Firmware(built)
    if not pictures:
        raise InputError("no pictures to measure on")
    color = firmware.library.search.model.color
    jobs = [picture_job(firmware.library, read_picture(picture, color=color), call) for picture in pictures]
    return cost_of(firmware, firmware.run(jobs))


@dataclass(frozen=True)
class Profile:
    """Totals over all the pictures."""

    cost: Cost
    functions: Counter[str]
    lines: Counter[str]
    firmware: Firmware  # its folder holds the sources and the image, and it knows the cost at each address


def profile(
    library: Library, pictures: Sequence[Picture], call: Call = PLAIN, flags: Sequence[str] = (), timed: bool = False
) -> Profile:
    """Like `measure`, but by function and by line. With the flag -fno-inline, small functions show too.

    If it is `timed`, those of functions and lines are cycles.
    """
    chip = chip_for(library.options.target, flags)
    able = tuple(
        simulator for simulator in (chip.simulators if chip else ()) if isinstance(simulator, Unicorn | Simavr)
    )
    if not chip or not able:
        raise InputError(f"no simulator of {library.options.target} counts by address")
    firmware = Firmware(library, replace(chip, simulators=able), flags=flags, timed=timed)
    cost = measure(firmware, pictures, call)
    counts = firmware.image, firmware.by_address or {}
    return Profile(cost, profiles.by_function(*counts), profiles.by_line(*counts), firmware)
