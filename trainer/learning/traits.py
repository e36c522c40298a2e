"""Training the last pass that gives each box its label and its shape, and places and scores it once more."""

import dataclasses
from collections.abc import Iterator
from functools import partial
from itertools import islice
from math import ceil, log
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Floats, Ints, Pixels, Reals
from cascadec.detector.boxes import stretched
from cascadec.detector.errors import InputError
from cascadec.detector.model import Layer, Model, Network, Pass, Size, Strongest

from ..calibrating.floor_search import OPEN
from ..job import Job
from ..parallel import tracked
from ..presets import SMALL_TRAITS, TRAITS
from ..recipe import NetworkRecipe, Recipe, SoftPass
from ..samples.mining import Miner
from ..samples.pool import SCORE_UNIT
from ..schedule import TRAIT_TASKS
from ..shapes import log_aspects
from .soft.float_network import ROUNDS, Batch, FloatNetwork
from .soft.layouts import layouts
from .soft.network import network_only
from .soft.trees import ROWS

_SMALL_FLASH = 40_000  # a budget below which the smaller network is taken
_NEAR, _ON = 0.42, 0.6  # the overlaps with its object from which a box should be moved onto it, and should score well
_LEAST_STRETCH = 40  # in 1024ths; less is within the error of the boxes
_MOST_ROWS = 100_000  # of each class
_FEWEST_FALSE = 200  # fewer teach nothing
_TRUE_BATCH, _FALSE_BATCH = 192, 128
_MOVE_UNIT, _LABEL_UNIT = 100, 128  # of the model's outputs, to one of the network's
_SCORE_WEIGHT = 3


class _Sightings(NamedTuple):
    """Boxes near objects, as the earlier passes leave them."""

    rows: Pixels
    picks: Ints  # the object that each is near
    overlaps: Floats
    moves: Floats  # that would put each on its object


def counting_traits(job: Job, recipe: Recipe) -> Job:
    """The job, whose estimates of flash allow for the pass that is added in the end."""
    flash = job.flash
    return dataclasses.replace(job, flash=flash and (lambda model: flash(with_largest_traits(job, recipe, model))))


def with_largest_traits(job: Job, recipe: Recipe, model: Model) -> Model:
    plan = _plan(job, recipe)
    blank, ending = plan.blank(job.window), _ending(job, plan, model.chain.box)
    layers = tuple(each.largest() for each in layouts(_network(plan), blank, len(ending.outputs)))
    return _ended(job, model, network_only(blank, replace(ending, layers=layers)))


def with_traits(job: Job, recipe: Recipe, model: Model) -> Model:
    """A model that finds the objects of all labels alike, with the pass that tells them apart."""
    plan, box = _plan(job, recipe), model.chain.box
    blank, ending = plan.blank(job.window), _ending(job, plan, box)
    true, false = _mine(job, recipe, plan, Miner(_ended(job, model, blank)))
    layers = _fit(job, _network(plan), blank, ending, true, false, _stretches(job, box))
    return _ended(job, model, network_only(blank, replace(ending, layers=layers)))


def _plan(job: Job, recipe: Recipe) -> SoftPass:
    small = len(recipe.passes) == 1 or (job.settings.max_flash or _SMALL_FLASH) < _SMALL_FLASH
    plan, effort = SMALL_TRAITS if small else TRAITS, max(job.settings.effort, 0.05)
    return dataclasses.replace(
        plan,
        area=min(each.area for each in (plan, recipe.passes[-1]) if isinstance(each, SoftPass)),  # as RAM may be short
        features="color-channels" if job.settings.color else plan.features,
        network=_network(plan)._replace(steps=ceil(_network(plan).steps * effort**0.7)),
        object_mosaics=ceil(plan.object_mosaics * effort),
        background_mosaics=job.backgrounds.mosaics_for(plan.background_mosaics * effort, plan.mosaic_size),
    )


def _network(plan: SoftPass) -> NetworkRecipe:
    assert plan.network
    return plan.network


def _stretches(job: Job, box: Size) -> Floats:
    """The stretch that gives a box of this shape that of each object."""
    aspects = log_aspects(mark for _, marks in job.split.objects for mark in marks) - log(box[0] / box[1])
    every = np.arange(-1024, 1025)
    return np.asarray(np.interp(aspects, np.log(stretched(1024, every) / stretched(1024, -every)), every))


def _ending(job: Job, plan: SoftPass, box: Size) -> Network:
    """The network without its layers."""
    stretch = round(np.quantile(abs(_stretches(job, box)), 0.995))
    offsets = (0,) * len(job.labels) if len(job.labels) > 1 else ()
    return Network((), OPEN, plan.limit, stretch=stretch * (stretch >= _LEAST_STRETCH), offsets=offsets)


def _ended(job: Job, model: Model, last: Pass) -> Model:
    """Groups of windows have no one label, so the strongest box stays. Only the best of neighbours need the pass."""
    merge = model.merge if isinstance(model.merge, Strongest) and model.merge.measure == "area" else Strongest(30)
    grid = replace(model.grid, thinned=model.grid.thinned or len(model.passes) == 1)
    label = job.labels if len(job.labels) > 1 else job.labels[0]
    return replace(model, label=label, grid=grid, merge=merge, passes=(*model.passes, last))


def _mine(job: Job, recipe: Recipe, plan: SoftPass, miner: Miner) -> tuple[_Sightings, Pixels]:
    """What reaches the pass on copies of objects, and the descriptions of what does on backgrounds."""
    describe = ROWS[plan.features].describe

    def on_objects(rng: np.random.Generator) -> _Sightings:
        mosaic = job.objects.mosaic(rng, recipe.objects, miner.smallest_box)
        found, boxes = miner.positives(mosaic, _NEAR)
        kept = rng.permutation(found.size)[: max(_MOST_ROWS // plan.object_mosaics, 1)]
        tiles, overlaps = mosaic.match(boxes[kept])
        return _Sightings(describe(found.data[kept]), mosaic.picks[tiles], overlaps, mosaic.moves(boxes[kept]))

    def on_backgrounds(task: tuple[int, np.random.Generator]) -> Pixels:
        number, rng = task
        mosaic = job.backgrounds.mosaic(rng, recipe.backgrounds, number, plan.mosaic_size)
        return describe(miner.negatives(mosaic, rng, 2 * _MOST_ROWS // plan.background_mosaics + 1).data)

    rng = job.random(plan.name)
    job.progress.start(TRAIT_TASKS[0], plan.object_mosaics + plan.background_mosaics)
    true = tracked(on_objects, rng.spawn(plan.object_mosaics), job.progress)
    sightings = _Sightings(*map(np.concatenate, zip(*true, strict=True)))
    false = tracked(on_backgrounds, enumerate(rng.spawn(plan.background_mosaics)), job.progress)
    return sightings, np.concatenate(list(false))


def _fit(
    job: Job, recipe: NetworkRecipe, blank: Pass, ending: Network, true: _Sightings, false: Pixels, stretches: Floats
) -> tuple[Layer, ...]:
    """The outputs are the score, then the moves with any stretch, then any labels."""
    if not len(true.rows):
        raise InputError("no object got through the cascade: their boxes may be wrong, or they vary too much")
    rng, judges = job.random("traits", "network"), len(false) >= _FEWEST_FALSE
    moves = true.moves.clip(-ending.limit, ending.limit)
    if ending.stretch:
        moves = np.column_stack([moves, stretches[true.picks].clip(-ending.stretch, ending.stretch)])
    labels, one_hot = job.objects.labels, np.eye(len(job.labels))

    def slopes(picks: Ints, outputs: Reals) -> Reals:
        """Of the logistic loss of the score, Huber's loss of the moves, and the cross-entropy of the labels."""
        result, count, end = np.zeros_like(outputs), len(picks), 1 + moves.shape[1]
        if judges:
            chances = 0.5 + 0.5 * np.tanh(outputs[:, 0] / 2)
            result[:count, 0] = (chances[:count] - 1) * (true.overlaps[picks] > _ON)
            result[count:, 0] = chances[count:] * recipe.negative_weight
        result[:count, 1:end] = (2 * (outputs[:count, 1:end] - moves[picks] / _MOVE_UNIT)).clip(
            -1, 1
        ) * recipe.box_weight
        if labels is not None:
            odds = np.exp(outputs[:count, end:] - outputs[:count, end:].max(axis=1, keepdims=True))
            result[:count, end:] = odds / odds.sum(axis=1, keepdims=True) - one_hot[labels[true.picks[picks]]]
        return np.asarray(result / count, np.float32)

    def batches() -> Iterator[Batch]:
        for picks in rng.integers(len(true.rows), size=(recipe.steps, _TRUE_BATCH), dtype=np.int32):
            others = false[rng.integers(len(false), size=_FALSE_BATCH)] if judges else false[:0]
            yield Batch(np.concatenate([true.rows[picks], others]), partial(slopes, picks))

    job.progress.start(TRAIT_TASKS[1], ROUNDS)
    sample = np.concatenate([batch.rows for batch in islice(batches(), 20)])
    network = FloatNetwork(layouts(recipe, blank, len(ending.outputs)), sample, rng)
    network.fit(recipe, batches, job.progress)
    units = [_SCORE_WEIGHT * SCORE_UNIT, *[_MOVE_UNIT] * moves.shape[1], *[_LABEL_UNIT] * len(ending.offsets)]
    *hidden, last = network.quantised(np.array(units))
    return *hidden, last if judges else replace(last, gains=(0, *last.gains[1:]))
