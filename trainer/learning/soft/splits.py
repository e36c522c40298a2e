"""Finding the best test `byte[a] - byte[b] > threshold` for one node of a tree.

There are up to millions of pairs. Their Fisher ratios follow from one covariance row for each first byte, and
those rows vectorise well, so a small sample screens thousands of pairs. The same sample then tries the best of them
at every threshold, and only the finalists are judged on all the rows.
"""

import numpy as np
from numpy.typing import NDArray

from cascadec.detector.arrays import Flags, Floats, Ints, Pixels, Reals
from cascadec.detector.jit import hot_kernel, inlined, kernel

from ...samples.pool import systematic_sample

_FINALISTS = 32
_DIFFERENCES = 511  # of two bytes


def best_split(
    rows: Pixels,
    columns: Pixels,
    weights: Reals,
    positives: Ints,
    negatives: Ints,
    draws: Floats,
    sample: int,
    partners: int,
) -> tuple[int, int, int]:
    """The pair and threshold with the least Z for these members. `columns` is `rows` transposed.

    `draws` holds uniform random numbers, four for each first byte to try.
    """
    half = min(sample // 2, 2 * max(len(positives), len(negatives))) // 32 * 32 + 32  # whole vectors
    ours = systematic_sample(weights, positives, half, draws[0, 0])
    picks = np.concatenate((ours, systematic_sample(weights, negatives, half, draws[0, 1])))
    drawn = transposed(rows.take(picks, axis=0))
    pairs = _promising_pairs(drawn, draws, partners)
    order = np.arange(2 * half, dtype=np.int32)
    rough = _judge(drawn, pairs, order[:half], order[half:], np.ones(2 * half, np.float32))[0]
    pairs = pairs[_ranked(rough)[:_FINALISTS]]
    z, thresholds = _judge(columns, pairs, positives, negatives, weights)
    best = np.argmin(z)
    return int(pairs[best, 0]), int(pairs[best, 1]), int(thresholds[best])


@kernel
def _ranked(z: Floats) -> NDArray[np.int64]:
    """numpy's own sort orders ties by the processor that it runs on, and so would change what is learnt."""
    return np.argsort(z)


def _judge(columns: Pixels, pairs: Ints, positives: Ints, negatives: Ints, weights: Reals) -> tuple[Floats, Ints]:
    """Each pair's least Z, and the threshold that gives it."""
    z, thresholds = np.empty(len(pairs)), np.empty(len(pairs), np.int32)
    members, own_weights = (positives, negatives), (weights.take(positives), weights.take(negatives))
    scratch = np.empty(_DIFFERENCES, np.float32), np.empty((2, _DIFFERENCES))
    _judge_pairs(columns, pairs, members, own_weights, *scratch, z, thresholds)
    return z, thresholds


@hot_kernel
def _judge_pairs(
    columns: Pixels, pairs: Ints, members: tuple[Ints, Ints], weights: tuple[Reals, Reals],
    histogram: Reals, below: Floats, z: Floats, thresholds: Ints,
) -> None:  # fmt: skip
    for n in range(len(pairs)):
        for side in range(2):
            _weigh(columns[pairs[n, 0]], columns[pairs[n, 1]], members[side], weights[side], histogram, below[side])
        z[n], thresholds[n] = _best_threshold(below[0], below[1])


def _promising_pairs(columns: Pixels, draws: Floats, partners: int) -> Ints:
    """The first half of each column is positive."""
    length, count = columns.shape
    sums = np.empty((3, length), np.int32)
    _sum_columns(columns, sums)
    total, ours, squares = sums
    mean, gap = total / count, (2 * ours - total) / count
    variance = squares / count - mean * mean + 0.5
    drawn = (draws * length).astype(np.int32)
    firsts = drawn[np.arange(len(drawn)), (gap * gap / variance)[drawn].argmax(axis=1)]
    pairs, found = np.empty((2 * len(firsts) * partners, 2), np.int32), 0
    tried, paired = np.zeros(length, np.bool_), np.zeros((length, length), np.bool_)
    fisher, products = np.empty(length), np.empty((len(firsts), length), np.int32)
    for _ in range(2):  # the second time round, from the best partners of the first
        _multiply(columns, firsts, products)
        tried[firsts] = True
        found += _pair_up(
            products, count, mean, gap, variance, partners, drawn, firsts, tried, paired, fisher, pairs[found:]
        )
    return pairs[:found]


@hot_kernel
def _sum_columns(columns: Pixels, sums: Ints) -> None:
    """Of all of each column, of its first half, and of its squares."""
    half = columns.shape[1] // 2
    for b in range(len(columns)):
        column, rest = columns[b], columns[b, half:]
        total = ours = squares = np.int32(0)
        for n in range(half):
            p, q = np.int32(column[n]), np.int32(rest[n])
            total, ours, squares = np.int32(total + p + q), np.int32(ours + p), np.int32(squares + p * p + q * q)
        sums[0, b], sums[1, b], sums[2, b] = total, ours, squares


@hot_kernel
def _pair_up(
    products: Ints, count: int, mean: Floats, gap: Floats, variance: Floats, partners: int, drawn: Ints,
    firsts: Ints, tried: Flags, paired: Flags, fisher: Floats, pairs: Ints,
) -> int:  # fmt: skip
    """List and count the new pairs of each first byte with its best partners, and replace it by an untried one."""
    found = 0
    for n in range(len(firsts)):
        a = firsts[n]
        for b in range(len(fisher)):
            covariance = products[n, b] / count - mean[a] * mean[b]
            fisher[b] = (gap[a] - gap[b]) * (gap[a] - gap[b]) / (variance[a] + variance[b] - 2 * covariance)
        moved = False
        for _ in range(partners):
            b = _highest(fisher)
            fisher[b] = -1
            if not paired[a, b]:
                paired[a, b] = paired[b, a] = True
                pairs[found, 0], pairs[found, 1], found = a, b, found + 1
            if not moved and not tried[b]:
                firsts[n], tried[b], moved = b, True, True
        if not moved:
            firsts[n] = drawn[n, 3]
    return found


@inlined
def _highest(values: Floats) -> int:
    """`np.argmax`, which is slow to compile."""
    best, most = 0, values[0]
    for n in range(len(values)):
        if values[n] > most:
            best, most = n, values[n]
    return best


@hot_kernel
def _multiply(columns: Pixels, firsts: Ints, products: Ints) -> None:
    """The dot product of each first column with every column, four at a time."""
    last = len(firsts) - 1
    for b in range(len(columns)):
        column = columns[b]
        for i in range(0, len(firsts), 4):
            j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
            p, q, r, s = columns[firsts[i]], columns[firsts[j]], columns[firsts[k]], columns[firsts[m]]
            pb = qb = rb = sb = np.int32(0)
            for n in range(len(column)):
                byte = np.int32(column[n])
                pb, qb = np.int32(pb + byte * np.int32(p[n])), np.int32(qb + byte * np.int32(q[n]))
                rb, sb = np.int32(rb + byte * np.int32(r[n])), np.int32(sb + byte * np.int32(s[n]))
            products[i, b], products[j, b], products[k, b], products[m, b] = pb, qb, rb, sb


@inlined
def _weigh(plus: Pixels, minus: Pixels, members: Ints, weights: Reals, histogram: Reals, below: Floats) -> None:
    """Fill `below` with the weight of the members whose difference is at most -255, -254 and so on."""
    for n in range(_DIFFERENCES):
        histogram[n] = 0
    for n in range(len(members)):
        member = np.uint32(members[n])
        histogram[np.uint32(255 + np.int32(plus[member]) - np.int32(minus[member]))] += weights[n]
    total = 0.0
    for n in range(_DIFFERENCES):
        total += histogram[n]
        below[n] = total


@inlined
def _best_threshold(positive: Floats, negative: Floats) -> tuple[float, int]:
    """Thresholds stay within a signed byte, which keeps a chip's tables small. `positive` is overwritten."""
    all_positive, all_negative, merits = positive[-1], negative[-1], positive[128 : 128 + 255]
    for n in range(255):
        left_positive, left_negative = merits[n], negative[128 + n]
        right = (all_positive - left_positive) * (all_negative - left_negative)
        merits[n] = -(np.sqrt(left_positive * left_negative) + np.sqrt(right))
    best = _highest(merits)
    return -merits[best], best - 127


def divide(plus: Pixels, minus: Pixels, threshold: int, members: Ints) -> tuple[Ints, Ints]:
    """The members whose difference is at most the threshold, and the rest."""
    low, high = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    highs = _divide(plus, minus, threshold, members, low, high)
    return low[: len(members) - highs], high[:highs]


@hot_kernel
def _divide(plus: Pixels, minus: Pixels, threshold: int, members: Ints, low: Ints, high: Ints) -> int:
    highs = 0
    for n in range(len(members)):
        low[n - highs] = high[highs] = member = members[n]
        highs += int(np.int32(plus[member]) - np.int32(minus[member]) > threshold)
    return highs


def transposed(rows: Pixels) -> Pixels:
    """Like `rows.T.copy()`, in blocks that stay in the cache."""
    columns = np.empty(rows.shape[::-1], np.uint8)
    _transpose(rows, columns)
    return columns


@hot_kernel
def _transpose(rows: Pixels, columns: Pixels) -> None:
    for start in range(0, len(rows), 64):
        block = rows[start : start + 64]
        for b in range(len(columns)):
            column = columns[b, start : start + 64]
            for n in range(len(column)):
                column[n] = block[n, b]
