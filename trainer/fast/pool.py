"""A bounded sample of an endless stream of windows, which favours the ones that boosting cares about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascadec.detector.arrays import Floats, Ints, Pixels

SCORE_UNIT = 64  # integer scores to one of AdaBoost's


class Pool(NamedTuple):
    """Windows of one class."""

    rows: Pixels  # each window's bytes
    sums: Ints  # by the trees so far
    counts: Floats  # how many of the windows seen each one stands for
    seen: int


def losses(sums: Ints | Floats, sign: int, centre: float) -> Floats:
    """AdaBoost's weights, levelling off for windows on the wrong side of the centre, many of which are hopeless."""
    return np.asarray(1 / (1 + np.exp((sign * (sums - centre) / SCORE_UNIT).clip(-30, 30))))


def by_priority(weights: Floats, most: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """At most `most` indices, in order, and the factors that keep weighted sums over them unbiased."""
    if len(weights) <= most:
        return np.arange(len(weights), dtype=np.int32), np.ones(len(weights))
    keys = weights / (1 - rng.random(len(weights)))
    bar = np.partition(keys, -most - 1)[-most - 1]
    kept = np.flatnonzero(keys > bar).astype(np.int32)
    return kept, np.maximum(bar / weights[kept], 1)


def merged(pools: Sequence[Pool], sign: int, centre: float, most: int, rng: np.random.Generator) -> Pool:
    """One pool of at most `most` windows that stands for all of these."""
    sums, counts = np.concatenate([pool.sums for pool in pools]), np.concatenate([pool.counts for pool in pools])
    kept, factors = by_priority(losses(sums, sign, centre) * counts, most, rng)
    rows = np.empty((len(kept), pools[0].rows.shape[1]), np.uint8)
    start = 0
    for pool in pools:
        first, last = np.searchsorted(kept, [start, start + len(pool.sums)])
        np.take(pool.rows, kept[first:last] - start, axis=0, out=rows[first:last], mode="clip")
        start += len(pool.sums)
    return Pool(rows, sums[kept], counts[kept] * factors, sum(pool.seen for pool in pools))


def balance(positives: Pool, negatives: Pool, rarity: float) -> float:
    """The centre at which both classes weigh the same, if there are `rarity` negatives to each positive."""
    pools = (positives, 1), (negatives, -1)
    low, high = min(int(pool.sums.min()) for pool, _ in pools), max(int(pool.sums.max()) for pool, _ in pools)
    tallies = [np.bincount(pool.sums - low, pool.counts, high - low + 1) / pool.seen for pool, _ in pools]
    every = np.arange(low, high + 1, dtype=np.int32)
    low, high = low - 20 * SCORE_UNIT, high + 20 * SCORE_UNIT
    while high - low > 1:
        middle = (low + high) // 2
        heavier = (tallies[0] * losses(every, 1, middle)).sum() > rarity * (
            tallies[1] * losses(every, -1, middle)
        ).sum()
        low, high = (low, middle) if heavier else (middle, high)
    return float(low)
