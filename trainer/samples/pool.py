"""Samples, and weighted resampling that keeps a pool of them bounded however many are mined."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cascadec.detector.arrays import Flags, Floats, Ints, Pixels, Reals
from cascadec.detector.jit import hot_kernel

SCORE_UNIT = 64  # integer scores to one of AdaBoost's


class Samples(NamedTuple):
    """Windows of one class."""

    data: Pixels  # each window's pixels, or the bytes that describe it
    sums: Ints  # its score so far
    counts: Floats  # how many of the windows seen it stands for
    seen: int  # how many windows, or pixels of background, they were all drawn from

    @classmethod
    def of(cls, data: Pixels, sums: Ints | None = None, seen: int | None = None) -> "Samples":
        """Samples that each stand for themselves."""
        sums = np.zeros(len(data), np.int32) if sums is None else sums
        return cls(data, sums, np.ones(len(data)), len(data) if seen is None else seen)

    @property
    def size(self) -> int:
        return len(self.sums)

    def select(self, chosen: Flags | NDArray[np.intp] | slice) -> "Samples":
        return Samples(self.data[chosen], self.sums[chosen], self.counts[chosen], self.seen)


def joined(parts: Sequence[Samples]) -> Samples:
    data, sums, counts, seen = zip(*parts, strict=True)
    return Samples(np.concatenate(data), np.concatenate(sums), np.concatenate(counts), sum(seen))


def losses(sums: Ints | Floats, sign: int, boundary: float) -> Floats:
    """AdaBoost's weights, levelling off on the wrong side of the boundary, where many samples are hopeless."""
    return np.asarray(1 / (1 + np.exp((sign * (sums - boundary) / SCORE_UNIT).clip(-30, 30))))


def resampled(parts: Sequence[Samples], sign: int, boundary: float, most: int, rng: np.random.Generator) -> Samples:
    """At most `most` samples that stand for all of these, and are mostly the hard ones."""
    sums, counts = np.concatenate([part.sums for part in parts]), np.concatenate([part.counts for part in parts])
    kept, factors = priority_sample(losses(sums, sign, boundary) * counts, most, rng)
    data, start = np.empty((len(kept), *parts[0].data.shape[1:]), np.uint8), 0
    for part in parts:  # joining them first would double the memory
        first, last = np.searchsorted(kept, [start, start + part.size])
        np.take(part.data, kept[first:last] - start, axis=0, out=data[first:last], mode="clip")
        start += part.size
    return Samples(data, sums[kept], counts[kept] * factors, sum(part.seen for part in parts))


def until_enough(mined: Iterable[Samples], sign: int, boundary: float, enough: int, least: int) -> Iterator[Samples]:
    """At least `least` parts, and no more once their effective sample size under boosting's weights is `enough`."""
    total = squares = 0.0
    for number, part in enumerate(mined, 1):
        yield part
        weights = losses(part.sums, sign, boundary) * part.counts
        total, squares = total + weights.sum(), squares + (weights * weights).sum()
        if number >= least and total * total > enough * squares:
            return


def priority_sample(weights: Floats, most: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """At most `most` indices, in order, and the factors that keep weighted sums over them unbiased."""
    if len(weights) <= most:
        return np.arange(len(weights), dtype=np.int32), np.ones(len(weights))
    keys = weights / (1 - rng.random(len(weights)))
    bar = np.partition(keys, -most - 1)[-most - 1]
    kept = np.flatnonzero(keys > bar).astype(np.int32)
    return kept, np.maximum(bar / weights[kept], 1)


def systematic_sample(weights: Floats | Reals, members: Ints, count: int, offset: float) -> Ints:
    """`count` members, evenly spaced along their summed weights, which is less noisy than independent draws."""
    picks = np.full(count, members[-1], np.int32)
    _pick_evenly(weights, members, offset, picks)
    return picks


@hot_kernel
def _pick_evenly(weights: Floats | Reals, members: Ints, offset: float, picks: Ints) -> None:
    total, count = 0.0, len(picks)
    for member in members:
        total += weights[member]
    reached, taken = 0.0, 0
    for member in members:
        reached += weights[member]
        while taken < count and (taken + offset) * total < reached * count:
            picks[taken] = member
            taken += 1
