"""The first stages of the first pass, which most windows do not outlast, as straight code."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .passes import PassCode, Sums, score_range

CHECKED_LEAVES = 10  # in so many stages each leaf has its own check of the floor: quicker, and an eighth larger


class PrintedStage(NamedTuple):
    """It starts with `sum` less the floor before it, and ends with `sum` less its own."""

    text: str
    code_bytes: int  # on Cortex-M4


@dataclass
class _Leaves:
    """Prints the leaves of one learner, and adds up their size."""

    change: int  # added to each score
    check: str = ""  # follows each leaf that lowers the sum
    code_bytes: int = 0

    def __call__(self, score: int) -> str:
        step = score + self.change
        check = self.check if step < 0 else ""
        self.code_bytes += 5 + 4 * bool(check) + 4 * (abs(step) > 4095)
        return f"sum += {step}; {check}".rstrip()


def printed_stages(code: PassCode, sums: Sums, hasty: bool) -> Iterator[PrintedStage]:
    """As many as can be printed, one by one. `hasty` ones stop as soon as their verdict is sure."""
    if not code.features.printable:
        return
    if hasty and not code.source.soft:
        yield from _hasty_stages(code, sums)
        return
    for number, (stage, floor) in enumerate(zip(code.source.stages, sums.floors, strict=True)):
        goes_on = code.source.soft or number == 0
        change = (sums.floors[number - 1] if goes_on and number else 0) - floor
        check = f"if (sum < 0) REJECT_AT({number}, {floor})"
        in_leaves = len(stage.learners) == 1 and number < CHECKED_LEAVES and min(stage.learners[0].scores) + change < 0
        lines, size = [f"/* stage {number} */", code.features.afresh, *["sum = 0;"] * (not goes_on)], 0
        for learner in stage.learners:
            leaves = _Leaves(change, check if in_leaves else "")
            printed = code.learners.printed(learner, leaves)
            if printed is None:
                return
            lines.append(printed.statements)
            size += printed.code_bytes + leaves.code_bytes
            change = 0
        yield PrintedStage("\n".join(lines if in_leaves else [*lines, check]), size + 6 * (not in_leaves))


def _hasty_stages(code: PassCode, sums: Sums) -> Iterator[PrintedStage]:
    """The sum starts at the most that it can be, less the floor, and each learner takes off what it falls short by.

    Those that can take most come first. A trace needs whole sums, and so does the last stage of a window that passes.
    """
    for number, (stage, floor) in enumerate(zip(code.source.stages, sums.floors, strict=True)):
        learners = sorted(stage.learners, key=lambda learner: min(learner.scores) - max(learner.scores))
        least, most = score_range(learners)
        start, at_stake = most - floor, most - least
        reject, passes, size = f"REJECT_AT({number}, {floor})", False, 12
        lines = [f"/* stage {number} */", code.features.afresh, f"sum = {start};"]
        for learner in learners:
            leaves = _Leaves(-max(learner.scores))
            if (printed := code.learners.printed(learner, leaves)) is None:
                return
            lines.append(printed.statements)
            size += printed.code_bytes + leaves.code_bytes
            at_stake -= max(learner.scores) - min(learner.scores)
            if at_stake and most - least - at_stake > start:
                lines.append(f"if (!TRACING && sum < 0) {reject}")
                size += 6
            if 0 < at_stake <= start and number + 1 < len(sums.floors):
                lines.append(f"if (!TRACING && sum >= {at_stake}) goto past_stage{number};")
                size, passes = size + 12, True
        yield PrintedStage("\n".join([*lines, f"if (sum < 0) {reject}", *[f"past_stage{number}:;"] * passes]), size)
