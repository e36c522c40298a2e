"""A generated library, cross-compiled and run in a simulator."""

import re
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ...detector.errors import InputError
from ..emitting.rendering import render
from ..library import Library
from ..lowering.work import RATED_TARGET
from ..targets import OTHER_ARM, TARGETS, Chip, Timer
from ..tools.simulators import Simulator, first_installed
from ..tools.toolchains import Footprint, first_working
from .jobs import LAST_JOB, Answer, Job, answers
from .sources import lay_out, self_test_sources

CHIPS = {name: target.chip for name, target in TARGETS.items() if target.chip}


def chip_for(target: str, flags: Sequence[str] = ()) -> Chip | None:
    """The chip whose processor the flags name, or else the target's. None stands for this machine.

    A processor that no simulator here runs gets the target's toolchains alone.
    """
    own = CHIPS.get(target)
    named = re.findall(r"(?:^| )-m(?:cpu|arch|mcu)=([^ +]+)", " ".join(flags))
    if target == "host" or not named:
        return own
    for chip in filter(None, (own, *(CHIPS[name] for name in sorted(CHIPS)), OTHER_ARM)):
        if re.fullmatch(chip.processors, named[-1]):
            return chip
    return own and replace(own, simulators=(), timer=None)


def timer_of(chip: Chip | None) -> Timer:
    if chip and chip.timer:
        return chip.timer
    able = ", ".join(name for name, each in CHIPS.items() if each.timer)
    raise InputError(f"cycles are not known for this processor; --clock needs one of the targets {able}")


class Firmware:
    """Compiles the library once, and then runs any number of jobs.

    `flags` are added to the compiler's. They and the library's target choose the `chip`, unless that is given.
    If the library's files include the self-test, the firmware can run that too. If it is `timed`, answers have cycles.
    """

    def __init__(
        self,
        library: Library,
        chip: Chip | None = None,
        traced: bool = False,
        flags: Sequence[str] = (),
        timed: bool = False,
    ) -> None:
        self.library = library
        if not (chip := chip or chip_for(library.options.target, flags)):
            raise InputError(f"--target {library.options.target} is no chip; the chips are {', '.join(CHIPS)}")
        self.chip, self.toolchain = chip, first_working(chip.toolchains, flags)
        simulators = (timer_of(chip).simulator,) if timed else chip.simulators
        self.simulator: Simulator | None = first_installed(simulators) if simulators else None
        self.folder = Path(tempfile.mkdtemp(prefix="cascadec-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self._object = self.toolchain.compile(self.folder, lay_out(library, self.folder, traced))
        self._room = 0
        self.image = Path()
        self.by_address: dict[int, int] | None = None  # the costs of the last run, where the simulator tells

    @property
    def rated(self) -> bool:
        """Whether it must take no more instructions than work."""
        return self.library.options.target == RATED_TARGET and self.chip is CHIPS[RATED_TARGET]

    @cached_property
    def footprint(self) -> Footprint:
        return self.toolchain.footprint(self.folder, [self._object])

    @cached_property
    def objects(self) -> list[str]:
        """The library's and the self-test's, in the folder."""
        return [*(self.toolchain.compile(self.folder, name) for name in self_test_sources(self.library)), self._object]

    def run(self, jobs: list[Job]) -> list[Answer]:
        simulator, target = self.simulator, self.library.options.target
        if simulator is None:
            raise InputError(f"C for {target} can be compiled here, but there is no simulator to run it")
        room = max((job.room for job in jobs), default=0) + 1
        if room > (most := self.chip.max_pixel_bytes):
            raise InputError(f"the simulated {target} takes {most:,} bytes of pixels a call, not {room:,}")
        if room > self._room:
            self._link(simulator, room)
        (self.folder / "jobs").write_bytes(b"".join(job.message for job in jobs) + LAST_JOB)
        costs = simulator.run(self.image, 1 + sum(job.calls for job in jobs))
        self.by_address = costs.by_address
        return list(answers((self.folder / "answers").read_bytes(), jobs, costs, self.library.search.model))

    def _link(self, simulator: Simulator, room: int) -> None:
        board = simulator.board
        (self.folder / "main.c").write_text(render("checks/main.c.j2", board=board, room=room), encoding="utf-8")
        objects = [self.toolchain.compile(self.folder, "main.c", rig=True), *self.objects]
        self.image, self._room = self.toolchain.link(self.folder, objects, board.memory), room
