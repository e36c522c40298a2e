"""Small pictures that a model takes for its object, made from the model alone."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from ...detector.arrays import Pixels
from ...detector.model import Chain, Size
from ...detector.one_window import WindowScorer
from .canvases import DEPTH_SHIFT, Canvas, full_depth
from .optimiser import Fitness, Objective, Optimiser

_PATIENCE = 60  # steps without reaching a further stage, after which the search gives up


class Optimised(NamedTuple):
    best: Pixels
    accepted: bool  # whether `best` gets through every stage
    by_exit: list[Pixels]  # for each stage that rejected a picture on the way, one such picture


def find_object(canvas: Canvas, seed: int, extra_steps: int) -> Optimised:
    starts = smooth_noise(np.random.default_rng(seed), 48, canvas.size, canvas.chain.color)
    return _optimised(canvas.chain, canvas.fitness, starts, seed, extra_steps)


def find_window(scorer: WindowScorer, hint: tuple[Canvas, Pixels] | None, seed: int) -> Optimised:
    """The same for the one-window call. A `hint`, an object on its canvas, shortens the search."""

    def fitness(pictures: Pixels) -> Fitness:
        every = [scorer(picture).passes for picture in pictures]
        return np.array([(sum(exit + 1 for exit, _ in each) - 1 << DEPTH_SHIFT) + each[-1][1] for each in every])

    if hint:
        starts = hint[0].cropped(hint[1], (1, 1), scorer.size)[None]
    else:
        starts = smooth_noise(np.random.default_rng(seed), 48, scorer.size, scorer.chain.color)
    return _optimised(scorer.chain, fitness, starts, seed, 0)


def smooth_noise(random: np.random.Generator, count: int, size: Size, color: bool) -> Pixels:
    """Pictures of it, coarse and fine."""
    seeds = (random.integers(40, 216, (side, side, *[3] * color), np.uint8) for side in random.integers(3, 16, count))
    return np.stack([np.array(Image.fromarray(seed).resize(size, Image.Resampling.BILINEAR)) for seed in seeds])


def _optimised(chain: Chain, objective: Objective, starts: Pixels, seed: int, extra_steps: int) -> Optimised:
    """Go on until every stage is passed and for `extra_steps` more, or until no further stage comes in sight."""
    by_depth: dict[int, Pixels] = {}

    def recording(pictures: Pixels) -> Fitness:
        fitness = objective(pictures)
        depths = (fitness + (1 << 34)) >> DEPTH_SHIFT  # sums may be negative
        for depth, picture in zip(depths.tolist(), pictures, strict=True):
            if depth not in by_depth:
                by_depth[depth] = picture.copy()
        return fitness

    optimiser = Optimiser(recording, starts, seed)
    goal, stuck = full_depth(chain), 0
    while (reached := max(by_depth)) < goal and stuck < _PATIENCE:
        optimiser.step()
        stuck = 0 if max(by_depth) > reached else stuck + 1
    for _ in range(extra_steps if reached == goal else 0):
        optimiser.step()
    return Optimised(optimiser.picture, reached == goal, [by_depth[depth] for depth in sorted(by_depth)])
