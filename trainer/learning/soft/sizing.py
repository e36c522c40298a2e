"""Fitting a recipe's soft passes to the data, and to a budget of flash."""

from bisect import bisect_right
from dataclasses import replace
from math import ceil, sqrt

import numpy as np
from msgspec import structs

from cascadec.detector.errors import CheckError
from cascadec.detector.features import gradients
from cascadec.detector.model import Model, Network, Pass, Refinement, Size, Stage, Strongest, Tree

from ...calibrating.floors import with_mirror_range
from ...crowds import Crowd
from ...job import Job
from ...presets import TINY
from ...recipe import Recipe, SoftPass, StagedPass
from ...settings import FRAME_PIXELS
from .layouts import layouts
from .trees import ROWS, row_tree

_PLENTY = 20_000  # objects for which a recipe is written
_LEAST_SHARE = 0.4  # of its work, which a few hundred objects or many backgrounds repay
_FEW_OBJECTS, _FEW_FRAMES = 200, 100  # with less of both, the work shrinks further, as more copies show nothing new
_LEAST_SMALL_SHARE = 0.15  # of the work that is left then
_QUICK_MOSAIC_SIZE = 2  # the same pixels in half as many mosaics take a third less time on two cores
_NEGATIVE_WEIGHT_FOR_FEW = 2000
_CROWD_WEIGHT = 0.03  # of negatives in a crowd, where the hardest ones are objects that nobody boxed
_UNBOXED_WEIGHT = 0.3
_MOST_OVERLAP = 70  # percent, beyond which two boxes on one object would both stay
_PRICE_FOR_FEW = 450_000
_MOST_UNITS_WITH_MARGIN, _LEAST_LIMIT_WITH_MARGIN, _FLASH_WITH_MARGINS = 12, 200, 80_000
_FEWEST_TREES = 8
_SMALLEST_CASCADE = 25  # percent of the trees and weights, below which one pass with less code finds more


def fitted(recipe: Recipe, job: Job) -> Recipe:
    """The recipe as this job should follow it. Staged passes need no fitting: they stop when the flash is full."""
    budget, flash = job.settings.max_flash, job.flash
    if not isinstance(recipe.passes[-1], SoftPass):
        return recipe
    if budget is None or flash is None:
        return for_data(recipe, job)

    def most_flash(choice: Recipe) -> int:
        return flash(largest_model(choice, job))

    for whole, least in [(recipe, 0)] if job.settings.color else [(recipe, _SMALLEST_CASCADE), (TINY, 0)]:
        sized = for_data(whole, job)
        choices = [_shrunk(sized, percent / 100) for percent in range(least, 101)]
        if fitting := bisect_right(choices, budget, key=most_flash):
            return choices[fitting - 1]
    needed = most_flash(choices[0])
    raise CheckError(f"--max-flash {budget} is {needed - budget:,} bytes short: the smallest detector takes {needed:,}")


def largest_model(recipe: Recipe, job: Job) -> Model:
    """One that takes as much memory as any that the recipe's soft passes can give."""
    passes = [_largest_pass(plan, job.window) for plan in recipe.passes if isinstance(plan, SoftPass)]
    return with_mirror_range(recipe.model(job, passes), 0)


def _for_crowd(recipe: Recipe, crowd: Crowd) -> Recipe:
    """For objects that are common, overlap and reach the edge, and of which some were left unboxed."""

    def lenient(plan: SoftPass) -> SoftPass:
        network = plan.network and plan.network._replace(negative_weight=plan.network.negative_weight * _CROWD_WEIGHT)
        return replace(plan, negative_weight=plan.negative_weight * _CROWD_WEIGHT, network=network)

    return replace(
        recipe,
        passes=tuple(lenient(plan) if isinstance(plan, SoftPass) else plan for plan in recipe.passes),
        border_share=recipe.border_share * (3 if crowd.often_cut else 1),
    )


def _with_margins(recipe: Recipe, window: Size) -> Recipe:
    """A thin window has too few cells across to show an object's outline, so later passes see a little beyond it."""

    def widened(plan: SoftPass | StagedPass) -> SoftPass | StagedPass:
        if not isinstance(plan, SoftPass) or not plan.network or plan.margin:
            return plan
        blocks = tuple(each._replace(units=min(each.units, _MOST_UNITS_WITH_MARGIN)) for each in plan.network.blocks)
        margin, limit = min(plan.blank(window).window) // 4, max(plan.limit, _LEAST_LIMIT_WITH_MARGIN)
        return replace(plan, margin=margin, limit=limit, network=plan.network._replace(blocks=blocks))

    objects, held = (replace(each, tile=2.0) for each in (recipe.objects, recipe.held_objects))
    goals = structs.replace(recipe.goals, flash=max(recipe.goals.flash, _FLASH_WITH_MARGINS))
    return replace(recipe, passes=tuple(map(widened, recipe.passes)), objects=objects, held_objects=held, goals=goals)


def for_data(recipe: Recipe, job: Job) -> Recipe:
    recipe = _for_crowd(recipe, job.crowd) if job.crowd else recipe
    if max(job.window) >= 2 * min(job.window) and job.split.in_scenes and len(recipe.passes) > 1:
        recipe = _with_margins(recipe, job.window)
    assert isinstance(recipe.merge, Strongest)
    recipe = replace(recipe, merge=Strongest(min(max(recipe.merge.overlap, job.overlap), _MOST_OVERLAP)))
    length = sqrt(max(job.window) / min(job.window))  # a long object's ends move further for the same roll
    tilted = (_data_share(job) / length) ** 3  # it takes many objects to learn every angle
    objects, held = (
        replace(each, mirror=job.settings.mirror, roll=each.roll / length, tilted=each.tilted * tilted)
        for each in (recipe.objects, recipe.held_objects)
    )
    passes = tuple(_scaled(plan, job) if isinstance(plan, SoftPass) else plan for plan in recipe.passes)
    return replace(recipe, passes=passes, objects=objects, held_objects=held)


def _data_share(job: Job) -> float:
    """How much of a recipe's work this many objects repay, up to 1."""
    return float(min(max((len(job.objects) / _PLENTY) ** 0.3, _LEAST_SHARE), 1))


def _scaled(plan: SoftPass, job: Job) -> SoftPass:
    if plan.features == "gradients" and min(job.window) * plan.scale(job.window) < gradients.MIN_SIDE - 1:
        plan = replace(plan, features="log-pixels")  # the window is too thin for cells
    effort, data = job.settings.effort, _data_share(job)
    supply = max(len(job.objects) / _FEW_OBJECTS, job.backgrounds.pixels / FRAME_PIXELS / _FEW_FRAMES)
    small = min(max(supply**0.8, _LEAST_SMALL_SHARE) / min(effort, 1), 1)  # a low effort has already made this cut
    share, scarcity, few = effort * small * data, 1 / data, (1 - data) / (1 - _LEAST_SHARE)
    unscanned = max(job.least_width / job.window[0], 1) ** 2  # floors are set on all sizes, of which fewer will be used
    mining = effort * small * data**0.6  # few objects need nearly as many hard negatives as many do
    size = _QUICK_MOSAIC_SIZE if plan.network and share < 1 else 1
    # A network would learn few objects by heart, unless each of their parts has to count by itself.
    network = plan.network and plan.network._replace(
        steps=ceil(plan.network.steps * effort**0.7 * small**0.5 * data**1.25),
        # Where small objects went without a box, so did some others, and those are the hardest negatives.
        negative_weight=plan.network.negative_weight * (_UNBOXED_WEIGHT if job.least_width else 1 / data**2.5),
        dropout=plan.network.dropout * few,
    )
    return replace(
        plan,
        network=network,
        search=plan.search._replace(
            firsts=ceil(plan.search.firsts * data**0.75), sample=round(plan.search.sample * small**0.7)
        ),
        trees=round(plan.trees * min(effort, 1) ** 0.4),
        # Few objects are soon learnt, so the trees do better to spend themselves on the negatives.
        negative_weight=max(min(plan.negative_weight * scarcity**2.5, _NEGATIVE_WEIGHT_FOR_FEW), plan.negative_weight),
        # New objects differ more from a few than from many, so the floors must be laxer.
        price=round(max(plan.price, few * _PRICE_FOR_FEW) * unscanned),
        shrinkage=min(plan.shrinkage * scarcity**0.27, 1),
        background_mosaics=job.backgrounds.mosaics_for(plan.background_mosaics * mining / size, size),
        mosaic_size=size,
        object_mosaics=ceil(plan.object_mosaics * share),
        held_mosaics=max(ceil(plan.held_mosaics * min(sqrt(share * data**1.3), effort * small)), 3),
        capacity=ceil(plan.capacity * min(share, 1)),
        batch=ceil(plan.batch * min(share, 1)),
    )


def _shrunk(recipe: Recipe, share: float) -> Recipe:
    """The last pass gives up the most, as the earlier ones are what makes a detector fast."""

    def shrunk(plan: SoftPass) -> SoftPass:
        kept, network = share if plan is recipe.passes[-1] else sqrt(share), plan.network
        if network:  # a chip works out four units at a time
            blocks = tuple(each._replace(units=4 * max(round(each.units * kept / 4), 1)) for each in network.blocks)
            network = network._replace(blocks=blocks, hidden=4 * max(round(network.hidden * kept**0.5 / 4), 1))
        trees = max(round(plan.trees * kept), _FEWEST_TREES)
        return replace(plan, trees=trees, box_trees=ceil(plan.box_trees * kept), network=network)

    return replace(recipe, passes=tuple(shrunk(plan) if isinstance(plan, SoftPass) else plan for plan in recipe.passes))


def _largest_pass(plan: SoftPass, smallest_box: Size) -> Pass:
    """A pass as large as training can make it: its numbers span all that they may."""
    blank, rows, leaves = plan.blank(smallest_box), ROWS[plan.features], 2**plan.search.depth
    length, rng, network = rows.length(blank.window), np.random.default_rng(0), None

    def trees(count: int) -> tuple[Tree, ...]:
        splits = rng.integers((0, 0, -127), (length, length, 128), (count, leaves - 1, 3)).tolist()
        return tuple(rows.tree(row_tree(each, rng.uniform(-127, 127, leaves)), blank.window) for each in splits)

    pairs = zip(trees(plan.trees), rng.integers(-300, 300, plan.trees).tolist(), strict=True)
    stages = tuple(Stage((tree,), floor) for tree, floor in pairs)
    moves = Refinement(trees(plan.box_trees), trees(plan.box_trees), trees(plan.box_trees), plan.limit)
    if plan.network:
        network = Network(tuple(each.largest() for each in layouts(plan.network, blank)), 0, plan.limit)
    return structs.replace(blank, stages=stages, refinement=moves if plan.box_trees else None, network=network)
