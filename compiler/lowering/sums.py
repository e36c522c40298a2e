"""Range analysis: the least and the most that the sums and the moves of each pass can be."""

from collections.abc import Sequence
from typing import NamedTuple

from ...detector.model import Chain, Learner, Network, Pass
from .integers import Range


class Sums(NamedTuple):
    floors: tuple[int, ...]  # of the stages and then the network, moved into the range of the sums to the same effect
    anywhere: Range
    accepted: Range
    mirrored: Range | None  # the sums after a network for which it runs on the mirror image too, if there are any


def score_range(learners: Sequence[Learner]) -> Range:
    return Range(sum(min(each.scores) for each in learners), sum(max(each.scores) for each in learners))


def partial_sums(learners: Sequence[Learner]) -> Range:
    """What the scores of the first few can add up to."""
    return Range(sum(min(0, *each.scores) for each in learners), sum(max(0, *each.scores) for each in learners))


def move_ranges(source: Pass) -> list[Range]:
    """What a pass's refinement or network can give for x, y and size."""
    limit = Range(-source.limit, source.limit)
    if not source.refinement:
        return [limit] * 3
    return [Range(*map(limit.clamp, score_range(group))) for group in source.groups[-3:]]


def analyse_sums(chain: Chain) -> list[Sums]:
    found: list[Sums] = []
    now = Range(0, 0)
    for source in chain.passes:
        anywhere = now = Range(*(end * source.carry >> 4 for end in now))
        floors, mirrored = [], None
        for number, stage in enumerate(source.stages):
            now = now if source.soft or not number else Range(0, 0)
            anywhere = anywhere.join(now.plus(partial_sums(stage.learners)))
            now = _past(stage.floor, now.plus(score_range(stage.learners)))
            floors.append(now.low)
            anywhere = anywhere.join(now)
        if source.network:
            now = now.plus(_network_range(source.network)).plus(Range.of(source.network.offsets or [0]))
            now = now.plus(Range(-source.network.misfit, 0))
            low, beyond = source.network.mirror_range or (0, 0)
            if max(low, now.low) <= min(beyond - 1, now.high):  # the mean of two scores is in the range of one
                mirrored = Range(max(low, now.low), min(beyond - 1, now.high))
            anywhere, now = anywhere.join(now), _past(source.network.floor, now)
            floors.append(now.low)
            anywhere = anywhere.join(now)
        found.append(Sums(tuple(floors), anywhere, now, mirrored))
    return found


def _past(floor: int, sums: Range) -> Range:
    """The sums that get past a floor."""
    low = min(max(floor, sums.low), sums.high + 1)
    return Range(low, max(sums.high, low))


def _network_range(network: Network) -> Range:
    last, unit, limit = network.layers[-1], list(network.outputs).index("score"), network.outputs["score"]
    totals = (255 * sum(extreme(weight, 0) for weight in last.weights[unit]) for extreme in (min, max))
    scores = ((total + last.biases[unit]) * last.gains[unit] >> last.shift for total in totals)
    return Range.of(map(Range(-limit, limit).clamp, scores))
