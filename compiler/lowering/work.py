"""Counting work in the C, for a tracker or a capped scan."""

from collections.abc import Sequence
from typing import NamedTuple

from ...detector.errors import CheckError
from ...detector.model import Chain
from ...detector.scanning.octaves import UNROLLED_RATIOS
from ...detector.work import GateWork, PassWork, gate_work, pass_work, unrolled_stages
from ..targets import Target
from .network import NetworkCode
from .scans.kind import ScanCode
from .tables import Needs, Table

RATED_TARGET = "cortex-m4"  # the one on which work bounds instructions


class WorkCode(NamedTuple):
    """The passes take their work from `work_left`."""

    gate: GateWork
    later: tuple[PassWork, ...]
    # What the plan must have, so that the target keeps to the rates:
    rated: bool
    unrolled: int  # stages of the gate
    ratios: tuple[int, ...]  # whose resampling is unrolled

    def needs(self, first_tabled: int) -> Needs:
        """Each pass's work by exit. An unrolled stage has its own as a constant, and so has an accepted window."""
        by_exit = self.gate.windows[first_tabled:-1], *(each.patches for each in self.later)
        tables = tuple(
            Table(f"pass{number}_exits", {"work": each.tolist()}, work="uint16_t" if each[-1] < 2**16 else "uint32_t")
            for number, each in enumerate(by_exit)
            if len(each)
        )
        return Needs(tables=tables, code_bytes=50 + 30 * len(self.later) + 8 * first_tabled)


def lower_work(chain: Chain, scan: ScanCode, target: Target) -> WorkCode:
    gate, later, rated = gate_work(chain), tuple(map(pass_work, chain.later)), target.name == RATED_TARGET
    unrolled = unrolled_stages(chain) * rated
    ratios = tuple(ratio for ratio in UNROLLED_RATIOS if rated and ratio in scan.pixels_by_ratio)
    return WorkCode(gate, later, rated, unrolled, ratios)


def check_rated(networks: Sequence[NetworkCode]) -> None:
    """The rates are for sums that are made in one go. Past MOST_NESTED_STEPS, every layer takes a slower loop."""
    most_steps = 128 if all(each.small for each in networks) else 32
    if any(max(each.steps) > most_steps for each in networks):
        raise CheckError(
            f"a unit of this model's networks has so many inputs, or such large weights, that {RATED_TARGET} could "
            "take more instructions than its cap: --target cortex-m3 runs on the same chip, and makes no such promise"
        )
