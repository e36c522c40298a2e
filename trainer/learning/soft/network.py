"""Training a pass's network to tell the pools apart where the trees do not, and to place boxes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Floats, Ints, Pixels, Reals
from cascadec.detector.model import Layer, Network, Pass, Stage, Tree
from cascadec.detector.progress import Progress

from ...calibrating.floor_search import OPEN
from ...recipe import NetworkRecipe
from ...samples.pool import SCORE_UNIT, losses
from .boosting import SIGNS, Booster
from .float_network import Batch, FloatNetwork
from .layouts import layouts

_BATCH = 256  # windows of each class in one step
_BOXES = 96  # windows in one step that train the box regression
_NETWORK_WEIGHT = 3  # of its score beside the trees', which are too sure of the windows they grew on
_UNITS = np.array([_NETWORK_WEIGHT * SCORE_UNIT, 100, 100, 100])  # of the model's score and move, to one of each output
_EASY_SHARE = 0.1  # of the draws, made without regard to the scores

Draw = tuple[Ints, Floats]  # samples of one pool, and their weights


def network_only(blank: Pass, network: Network) -> Pass:
    """A pass with no trees to speak of. One that adds nothing remains, as its features hold the network's view."""
    return replace(blank, stages=(Stage((Tree(((0, 0, 0),), (0,), (0, 0)),), OPEN),), network=network)


class NetworkTrainer:
    """Trains on a booster's pools, going on from its trees' sums."""

    def __init__(
        self,
        recipe: NetworkRecipe,
        source: Pass,
        booster: Booster,
        rows: Pixels,
        moves: Floats,
        rng: np.random.Generator,
    ) -> None:
        """`moves` are the regression's targets for `rows`."""
        self._recipe, self._source, self._box_rows, self._moves, self._rng = recipe, source, rows, moves, rng
        self._pools, self._boundary = dict(zip(SIGNS, booster.pools, strict=True)), booster.boundary()

    def layers(self, progress: Progress) -> tuple[Layer, ...]:
        """The trained layers. Progress advances once a round."""
        recipe, rng = self._recipe, self._rng
        sample = np.concatenate([pool.data[rng.integers(pool.size, size=3000)] for pool in self._pools.values()])
        network = FloatNetwork(layouts(recipe, self._source), sample, rng)
        network.fit(recipe, partial(self._batches, network), progress)
        return network.quantised(_UNITS)

    def _batches(self, network: FloatNetwork) -> Iterator[Batch]:
        draws = {sign: self._draw(sign, network.outputs(pool.data)[:, 0]) for sign, pool in self._pools.items()}
        for step in range(self._recipe.steps):
            batch = {sign: (picks[step], weights[step]) for sign, (picks, weights) in draws.items()}
            near = self._rng.integers(len(self._box_rows), size=_BOXES)
            rows = [self._pools[sign].data[picks] for sign, (picks, _) in batch.items()] + [self._box_rows[near]]
            yield Batch(np.concatenate(rows), partial(self._slopes, batch, self._moves[near]), whole=_BOXES)

    def _losses(self, sign: int, picks: Ints | slice, scores: Reals, temperature: float = 1) -> Floats:
        sums = self._pools[sign].sums[picks] - self._boundary + _UNITS[0] * scores
        return losses(sums / (_NETWORK_WEIGHT * temperature), sign, 0)

    def _draw(self, sign: int, scores: Reals) -> Draw:
        """Each step's samples, which are mostly hard ones, and the weights that make up for that."""
        shares = self._pools[sign].counts / self._pools[sign].counts.sum()
        hardness = shares * self._losses(sign, slice(None), scores, temperature=1.4)
        odds = hardness / hardness.sum() + _EASY_SHARE / len(shares)
        picks = self._rng.choice(len(odds), (self._recipe.steps, _BATCH), p=odds / odds.sum()).astype(np.int32)
        return picks, shares[picks] / odds[picks] * (1 if sign > 0 else self._recipe.negative_weight)

    def _slopes(self, batch: dict[int, Draw], moves: Floats, outputs: Reals) -> Reals:
        """Of the logistic loss of the batch's scores, and of Huber's loss of the moves that follow them."""
        scored = 2 * _BATCH
        halves = zip(batch.items(), np.split(outputs[:scored, 0], 2), strict=True)
        errors = np.concatenate(
            [-sign * each * self._losses(sign, picks, half) for (sign, (picks, each)), half in halves]
        )
        slopes = np.zeros_like(outputs)
        slopes[:scored, 0] = errors / np.abs(errors).sum()
        misses = outputs[scored:, 1:] - moves / _UNITS[1:]
        slopes[scored:, 1:] = (2 * misses).clip(-1, 1) * self._recipe.box_weight / _BOXES
        return slopes
