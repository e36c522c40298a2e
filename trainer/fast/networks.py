"""Teaching a pass's network to tell the pools apart where the trees do not, and to place boxes."""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from cascadec.detector.arrays import Floats, Ints, Pixels
from cascadec.detector.model import Layer, Size
from cascadec.detector.parallel import in_parallel
from cascadec.detector.progress import Progress

from ..parallel import slices
from ..rendering import Reals
from .boosting import Booster
from .descent import FloatNetwork
from .pool import SCORE_UNIT, losses
from .refining import Moves
from .wiring import Wiring, block_inputs

ROUNDS = 8  # each draws its windows by how hard they are by then
_FIRST_ROUNDED = 5  # the round from which weights have four bits
_BATCH = 256  # windows of each class in one step
_BOXES = 96  # windows in one step that teach the move
_RATE = 3e-3
_WARM_STEPS = 100
_SAY = 3  # the weight of the network's evidence beside the trees', which are too sure of the windows they grew on
_UNITS = np.array([_SAY * SCORE_UNIT, 100, 100, 100])  # of the model's score and move, to one of each output
_EASY_SHARE = 0.1  # of the draws, made without regard to the scores


class Lesson(NamedTuple):
    """How a network is trained."""

    wiring: Wiring
    steps: int  # in each round
    rarity: float  # all negatives weigh this much more than all positives
    placing: float  # the weight of the move, beside that of the score
    decay: float
    dropout: float  # the share of blocks hidden in each step, so that no one part of the object decides


class _Draw(NamedTuple):
    """Windows of one pool, shaped (steps, _BATCH)."""

    picks: Ints
    weights: Floats


class NetworkTrainer:
    """Trains on a booster's pools, going on from its trees' sums."""

    def __init__(self, lesson: Lesson, window: Size, booster: Booster, moves: Moves, rng: np.random.Generator) -> None:
        self._lesson, self._pools, self._moves, self._rng = lesson, booster.pools, moves, rng
        self._centre, self._inputs = booster.centre(), block_inputs(window, lesson.wiring.cells)

    def layers(self, progress: Progress) -> tuple[Layer, ...]:
        """The trained layers. Progress advances once a round."""
        lesson, rng = self._lesson, self._rng
        sample = np.concatenate([pool.rows[rng.integers(len(pool.rows), size=3000)] for pool in self._pools.values()])
        done = np.arange(ROUNDS * lesson.steps).reshape(ROUNDS, -1) + 1
        rates = _RATE * np.minimum(done / _WARM_STEPS, 1) * (1 - done / done.size)
        # One thread of BLAS is the quickest on such small matrices, and gives the same sums on any number of cores.
        with threadpool_limits(1):
            network = FloatNetwork(self._inputs, lesson.wiring, sample, rng)
            for number in range(ROUNDS):
                network.rounded = number >= _FIRST_ROUNDED
                draws = {sign: self._draw(sign, _scores(network, pool.rows)) for sign, pool in self._pools.items()}
                for step, rate in enumerate(rates[number].tolist()):
                    batch = {sign: _Draw(picks[step], weights[step]) for sign, (picks, weights) in draws.items()}
                    network.descend(self._gradients(network, batch), rate, lesson.decay)
                progress.advance()
            return network.layers(sample, _UNITS)

    def _wrongness(self, sign: int, picks: Ints | slice, scores: Reals, softness: float = 1) -> Floats:
        sums = self._pools[sign].sums[picks] - self._centre + _UNITS[0] * scores
        return losses(sums / (_SAY * softness), sign, 0)

    def _draw(self, sign: int, scores: Reals) -> _Draw:
        """Windows that are mostly hard ones, and the weights that make up for that."""
        shares = self._pools[sign].counts / self._pools[sign].counts.sum()
        hardness = shares * self._wrongness(sign, slice(None), scores, softness=1.4)
        odds = hardness / hardness.sum() + _EASY_SHARE / len(shares)
        picks = self._rng.choice(len(odds), (self._lesson.steps, _BATCH), p=odds / odds.sum()).astype(np.int32)
        return _Draw(picks, shares[picks] / odds[picks] * (1 if sign > 0 else self._lesson.rarity))

    def _gradients(self, network: FloatNetwork, batch: dict[int, _Draw]) -> list[Reals]:
        """Of the logistic loss of the batch's scores, and of Huber's loss of some moves."""
        lesson, scored = self._lesson, 2 * _BATCH
        near = self._rng.integers(len(self._moves.rows), size=_BOXES)
        rows = [self._pools[sign].rows[draw.picks] for sign, draw in batch.items()] + [self._moves.rows[near]]
        gathered = network.gathered(np.concatenate(rows))
        if lesson.dropout:
            shown = self._rng.random((len(gathered), scored, 1)) > lesson.dropout
            gathered[:, :scored] *= shown / np.float32(1 - lesson.dropout)
        weights = network.weights()
        values = network.forward(gathered, weights)
        outputs = values[-1][0]
        errors = np.concatenate(
            [
                -sign * draw.weights * self._wrongness(sign, draw.picks, scores)
                for (sign, draw), scores in zip(batch.items(), np.split(outputs[:scored, 0], 2), strict=True)
            ]
        )
        slopes = np.zeros_like(outputs)
        slopes[:scored, 0] = errors / np.abs(errors).sum()
        misses = outputs[scored:, 1:] - self._moves.wanted[near] / _UNITS[1:]
        slopes[scored:, 1:] = (2 * misses).clip(-1, 1) * lesson.placing / _BOXES
        return network.gradients(values, weights, slopes)


def _scores(network: FloatNetwork, rows: Pixels) -> Reals:
    weights = network.weights()

    def score(many: Pixels) -> Reals:
        parts = (network.forward(network.gathered(many[few]), weights) for few in slices(len(many), _BATCH))
        return np.concatenate([values[-1][0, :, 0] for values in parts])

    return np.concatenate(list(in_parallel(score, [rows[many] for many in slices(len(rows), 8192)])))
