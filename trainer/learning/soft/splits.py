"""Finding the best test `byte[a] - byte[b] > threshold` for one node of a tree.

There are up to millions of pairs. Their Fisher ratios follow from one covariance row for each first byte, and
those rows vectorise well, so a small sample screens thousands of pairs. The same sample then tries the best of them
at every threshold, and only the finalists are judged on all the rows.
"""

import numpy as np

from cascadec.detector.arrays import Floats, Ints, Pixels, Reals
from cascadec.detector.jit import hot_kernel, kernel

from ...samples.pool import systematic_sample

_FINALISTS = 32


@kernel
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
    drawn = transposed(rows[picks])
    pairs = _promising_pairs(drawn, draws, partners)
    order = np.arange(2 * half, dtype=np.int32)
    rough = _judge(drawn, pairs, order[:half], order[half:], np.ones(2 * half, np.float32))[0]
    pairs = pairs[np.argsort(rough)[:_FINALISTS]]
    z, thresholds = _judge(columns, pairs, positives, negatives, weights)
    best = np.argmin(z)
    return pairs[best, 0], pairs[best, 1], thresholds[best]


@kernel
def _judge(columns: Pixels, pairs: Ints, positives: Ints, negatives: Ints, weights: Reals) -> tuple[Floats, Ints]:
    """Each pair's least Z, and the threshold that gives it."""
    z, thresholds = np.empty(len(pairs)), np.empty(len(pairs), np.int32)
    positive_weights, negative_weights = weights[positives], weights[negatives]
    for n, (a, b) in enumerate(pairs):
        z[n], thresholds[n] = _best_threshold(
            _histogram(columns[a], columns[b], positives, positive_weights),
            _histogram(columns[a], columns[b], negatives, negative_weights),
        )
    return z, thresholds


@kernel
def _promising_pairs(columns: Pixels, draws: Floats, partners: int) -> Ints:
    """The first half of each column is positive."""
    length, count = columns.shape
    mean, gap, variance = np.empty(length), np.empty(length), np.empty(length)
    for b, column in enumerate(columns):
        total = ours = squares = np.int32(0)
        for n in range(count // 2):
            p, q = np.int32(column[n]), np.int32(column[count // 2 :][n])
            total, ours, squares = np.int32(total + p + q), np.int32(ours + p), np.int32(squares + p * p + q * q)
        mean[b], gap[b] = total / count, (2 * ours - total) / count
        variance[b] = squares / count - mean[b] * mean[b] + 0.5
    firsts = np.empty(len(draws), np.int32)
    for n in range(len(draws)):
        best = -1.0
        for draw in draws[n]:
            b = int(draw * length)
            if gap[b] * gap[b] / variance[b] > best:
                best, firsts[n] = gap[b] * gap[b] / variance[b], b
    pairs, found = np.empty((2 * len(firsts) * partners, 2), np.int32), 0
    tried, paired = np.zeros(length, np.bool_), np.zeros((length, length), np.bool_)
    fisher, products = np.empty(length), np.empty((len(firsts), length), np.int32)
    for _ in range(2):  # the second time round, from the best partners of the first
        _multiply(columns, firsts, products)
        for a in firsts:
            tried[a] = True
        for n, a in enumerate(firsts):
            for b in range(length):
                covariance = products[n, b] / count - mean[a] * mean[b]
                fisher[b] = (gap[a] - gap[b]) * (gap[a] - gap[b]) / (variance[a] + variance[b] - 2 * covariance)
            moved = False
            for _ in range(partners):
                b = int(np.argmax(fisher))
                fisher[b] = -1
                if not paired[a, b]:
                    paired[a, b] = paired[b, a] = True
                    pairs[found, 0], pairs[found, 1], found = a, b, found + 1
                if not moved and not tried[b]:
                    firsts[n], tried[b], moved = b, True, True
            if not moved:
                firsts[n] = int(draws[n, 3] * length)
    return pairs[:found]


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


@kernel
def _histogram(plus: Pixels, minus: Pixels, members: Ints, weights: Reals) -> Reals:
    histogram = np.zeros(511, np.float32)
    for n in range(len(members)):
        member = np.uint32(members[n])
        histogram[np.uint32(255 + np.int32(plus[member]) - np.int32(minus[member]))] += weights[n]
    return histogram


@kernel
def _best_threshold(positive: Reals, negative: Reals) -> tuple[float, int]:
    """Thresholds stay within a signed byte, which keeps a chip's tables small."""
    below_positive, below_negative = np.cumsum(positive.astype(np.float64)), np.cumsum(negative.astype(np.float64))
    all_positive, all_negative = below_positive[-1], below_negative[-1]
    z = np.empty(255)
    for n in range(255):
        left_positive, left_negative = below_positive[128 + n], below_negative[128 + n]
        right = (all_positive - left_positive) * (all_negative - left_negative)
        z[n] = np.sqrt(left_positive * left_negative) + np.sqrt(right)
    best = np.argmin(z)
    return z[best], int(best) - 127


@kernel
def divide(plus: Pixels, minus: Pixels, threshold: int, members: Ints) -> tuple[Ints, Ints]:
    """The members whose difference is at most the threshold, and the rest."""
    low, high = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    highs = 0
    for n, member in enumerate(members):
        low[n - highs] = high[highs] = member
        highs += int(np.int32(plus[member]) - np.int32(minus[member]) > threshold)
    return low[: len(members) - highs], high[:highs]


@kernel
def transposed(rows: Pixels) -> Pixels:
    """Like `rows.T.copy()`, in blocks that stay in the cache."""
    count, length = rows.shape
    columns = np.empty((length, count), np.uint8)
    for start in range(0, count, 64):
        block = rows[start : start + 64]
        for b in range(length):
            column = columns[b, start : start + 64]
            for n in range(len(column)):
                column[n] = block[n, b]
    return columns
