"""Fitting a recipe to how much data there is, and to a budget of flash."""

import dataclasses
from bisect import bisect_right
from math import ceil, sqrt

import numpy as np
from msgspec.structs import replace

from cascadec.detector.errors import CheckError
from cascadec.detector.model import Goals, Layer, Network, Pass, Refinement, Size, Tree

from ..backgrounds import SHEET_PIXELS
from ..job import FlashEstimate, Job
from .feeds import soft_stages
from .growing import Shape
from .layout import blank_model
from .networks import Lesson
from .pruning import with_doubt
from .recipes import TINY, Plan, Recipe, with_pixels_alone
from .rows import ROWS
from .wiring import Wiring, block_inputs

_PLENTY = 20_000  # objects for which a recipe is written
_LEAST_SHARE = 0.4  # of its work, which even a handful of objects repay
_MOST_VIEWS = 150  # of one background in one mining; further ones find the same windows again
_RARITY_OF_FEW = 2000
_FEWEST_TREES = 8
_SMALLEST_CASCADE = 25  # percent of the trees and weights, below which one pass with less code finds more


def _data_share(job: Job) -> float:
    """How much of a recipe's work this many objects repay, up to 1."""
    return float(min(max((len(job.objects) / _PLENTY) ** 0.3, _LEAST_SHARE), 1))


def fitted(recipe: Recipe, job: Job) -> Recipe:
    """The recipe as this job should follow it."""
    share = job.settings.effort * _data_share(job)
    if job.settings.features == "pixels":
        recipe = with_pixels_alone(recipe)

    def scaled(whole: Recipe) -> Recipe:
        return dataclasses.replace(whole, plans=tuple(_scaled(plan, share, job) for plan in whole.plans))

    budget = job.settings.max_flash
    if budget is None or job.flash is None:
        return scaled(recipe)
    flash = job.flash
    for whole, least in ((scaled(recipe), _SMALLEST_CASCADE), (scaled(TINY), 0)):
        choices = [_shrunk(whole, percent / 100, budget) for percent in range(least, 101)]
        if fitting := bisect_right(choices, budget, key=lambda choice: _most_flash(choice, job.window, flash)):
            return choices[fitting - 1]
    needed = _most_flash(choices[0], job.window, flash)
    raise CheckError(f"--max-flash {budget} is {needed - budget:,} bytes short: the smallest detector takes {needed:,}")


def _scaled(plan: Plan, share: float, job: Job) -> Plan:
    # Few objects are soon learnt, so the trees do better to spend themselves on the negatives.
    scarcity = 1 / _data_share(job)
    most_sheets = _MOST_VIEWS * job.backgrounds.pixels / (plan.sheet_size * SHEET_PIXELS) + 50
    return dataclasses.replace(
        plan,
        network=plan.network and _scaled_lesson(plan.network, job),
        trees=round(plan.trees * min(job.settings.effort, 1) ** 0.4),
        rarity=max(min(plan.rarity * scarcity**2.5, _RARITY_OF_FEW), plan.rarity),
        shrinkage=min(plan.shrinkage * scarcity**0.27, 1),
        sheets=job.backgrounds.sheets_for(min(plan.sheets * share, most_sheets), plan.sheet_size),
        scenes=ceil(plan.scenes * share),
        trials=max(ceil(plan.trials * min(sqrt(share), job.settings.effort)), 3),
        capacity=ceil(plan.capacity * min(share, 1)),
        batch=ceil(plan.batch * min(share, 1)),
    )


def _scaled_lesson(lesson: Lesson, job: Job) -> Lesson:
    """A network would learn few objects by heart, unless each of their parts has to count by itself."""
    share = _data_share(job)
    return lesson._replace(
        steps=ceil(lesson.steps * job.settings.effort**0.7 * share),
        rarity=lesson.rarity / share**2.5,
        dropout=lesson.dropout * (1 - share) / (1 - _LEAST_SHARE),
    )


def _shrunk(recipe: Recipe, share: float, budget: int) -> Recipe:
    """The last pass gives up the most, as the earlier ones are what makes a detector fast."""
    plans = []
    for plan in recipe.plans:
        kept = share if plan is recipe.plans[-1] else sqrt(share)
        trees = max(round(plan.trees * kept), _FEWEST_TREES)
        network = plan.network and plan.network._replace(wiring=plan.network.wiring.scaled(kept))
        plans.append(dataclasses.replace(plan, trees=trees, refiners=ceil(plan.refiners * kept), network=network))
    goals = Goals(min(recipe.goals.flash, budget), recipe.goals.ram)
    return dataclasses.replace(recipe, plans=tuple(plans), goals=goals)


def _most_flash(recipe: Recipe, window: Size, flash: FlashEstimate) -> int:
    """The size of a stand-in whose numbers span all that training can give."""
    model = blank_model(recipe, window)
    passes = tuple(_stand_in(plan, blank) for plan, blank in zip(recipe.plans, model.passes, strict=True))
    return flash(with_doubt(replace(model, passes=passes), 0))


def _stand_in(plan: Plan, blank: Pass) -> Pass:
    rows, leaves, rng = ROWS[plan.features], 2**plan.growth.depth, np.random.default_rng(0)
    length = rows.length(blank.window)

    def trees(count: int) -> tuple[Tree, ...]:
        splits = rng.integers((0, 0, -127), (length, length, 128), (count, leaves - 1, 3)).tolist()
        shapes = (Shape(each, np.empty(0, np.int32)) for each in splits)
        return tuple(rows.tree(shape.scored(rng.uniform(-127, 127, leaves)), blank.window) for shape in shapes)

    stages = soft_stages(trees(plan.trees), rng.integers(-300, 300, plan.trees).tolist())
    moves = trees(plan.refiners), trees(plan.refiners), trees(plan.refiners)
    refinement = Refinement(*moves, plan.limit) if plan.refiners else None
    network = Network(_stand_in_layers(plan.network.wiring, blank.window), 0, plan.limit) if plan.network else None
    return replace(blank, stages=stages, refinement=refinement, network=network)


def _stand_in_layers(wiring: Wiring, window: Size) -> tuple[Layer, ...]:
    firsts = block_inputs(window, wiring.cells)
    return tuple(
        Layer(
            inputs=(tuple(range(count)),) if number else tuple(map(tuple, firsts.tolist())),
            weights=((-8,) * count,) * (blocks * units),
            biases=(2**20,) * (blocks * units),
            gains=(255,) * (blocks * units),
            shift=12,
        )
        for number, (blocks, count, units) in enumerate(wiring.shapes(firsts))
    )
