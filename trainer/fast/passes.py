"""Training one pass: rounds of mining and boosting, then its network or refinement, and its floors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Ints, Pixels
from cascadec.detector.cascade import Cascade
from cascadec.detector.model import Model, Network, Pass, Refinement, Tree

from ..backgrounds import Variety
from ..job import Job
from ..objects import Augmentation
from ..parallel import generator, tracked
from .boosting import OPEN, Booster, row_scorer
from .feeds import GateFeed, PatchFeed, Windows, soft_stages
from .networks import ROUNDS, Lesson, NetworkTrainer
from .pool import Pool, merged
from .pruning import pruned
from .recipes import Plan, Recipe
from .refining import Moves, fit_moves, wanted_moves
from .rows import ROWS

Source = Callable[[int, np.random.Generator], Windows]  # given its turn

_FULL_STRENGTH = 4  # trees that are not shrunk, as a cascade's first must reject all they can
_MOST_WINDOWS = 4000  # taken from one sheet
_MIN_NEGATIVES = 200  # fewer teach nothing
_NEAR = 0.42  # the overlap with its object from which a move should bring a box home


@dataclass(frozen=True)
class Changes:
    """The augmentation of a training."""

    objects: Augmentation
    backgrounds: Variety
    held_objects: Augmentation


class PassTrainer:
    """Trains the last pass of `model`, whose earlier passes are finished."""

    def __init__(self, job: Job, recipe: Recipe, changes: Changes, model: Model) -> None:
        self._job, self._recipe, self._changes, self._model = job, recipe, changes, model
        self._blank, self._first = model.passes[-1], len(model.passes) == 1
        self.plan: Plan = recipe.plans[len(model.passes) - 1]
        self._rows = ROWS[self.plan.features]
        self.booster = Booster(self._rows.length(self._blank.window), self.plan.capacity, self.plan.rarity)

    def rounds(self) -> Iterator[None]:
        """Grow the trees that the booster lacks, pausing after each round. Ends early if windows run out."""
        plan, booster, progress = self.plan, self.booster, self._job.progress
        ends = sorted({int(share * plan.trees) for share in plan.minings} | {plan.trees})
        turn = int(self._random("turns").integers(2**20))
        for number, (first, last) in enumerate(pairwise(ends), 1):
            tasks = {1: plan.scenes, -1: max(round(plan.sheets * (number / (len(ends) - 1)) ** 1.5), 1)}
            turn += tasks[-1]
            if len(booster.trees) >= last:
                continue
            rng, title = self._random(number), f"{plan.name.capitalize()}, round {number} of {len(ends) - 1}"
            progress.start(f"{title}: mining", sum(tasks.values()))
            centre, score = booster.centre(), row_scorer(booster.trees, booster.length)
            for sign, source in self._sources().items():
                mine = partial(self._mine, source, score, sign, centre, max(3 * plan.capacity // tasks[sign], 20))
                booster.take(
                    sign, tracked(mine, enumerate(rng.spawn(tasks[sign]), turn - tasks[-1]), progress), centre, rng
                )
            if len(booster.pools[-1].sums) < _MIN_NEGATIVES or not len(booster.pools[1].sums):
                return
            progress.start(f"{title}: growing trees", last - first)
            while (grown := len(booster.trees)) < last:
                count = min(plan.run, last - grown, max(grown, 1))
                booster.boost(count, plan.batch, plan.growth, 1 if grown < _FULL_STRENGTH else plan.shrinkage, rng)
                progress.advance(count)
            if last == plan.trees and plan.refits:
                booster.refit(plan.trees // 20, plan.refits)
            yield

    def finished(self) -> Pass:
        """The pass with all its parts."""
        grown = replace(self._blank, stages=soft_stages(self._trees()))
        if self.plan.network:
            grown = replace(grown, network=self._network(self.plan.network, grown))
        model = replace(self._model, passes=(*self._model.passes[:-1], grown))
        judged = pruned(self._job, self.plan, self._recipe.training_price, self._changes.held_objects, model)
        return replace(judged, refinement=self._refinement(judged)) if self.plan.refiners else judged

    def _random(self, *names: str | int) -> np.random.Generator:
        return generator(self._job.settings.seed, self.plan.name, *names)

    def _trees(self) -> list[Tree]:
        return [self._rows.tree(tree, self._blank.window) for tree in self.booster.trees]

    def _sources(self) -> dict[int, Source]:
        job, changes = self._job, self._changes
        feed = self._rough_gate() if self._first else PatchFeed(self._model)

        def negatives(turn: int, rng: np.random.Generator) -> Windows:
            sheet = job.backgrounds.sheet(rng, changes.backgrounds, turn, self.plan.sheet_size)
            return feed.negatives(sheet, _MOST_WINDOWS, rng)

        return {1: lambda _, rng: feed.positives(job.objects, changes.objects, rng), -1: negatives}

    def _rough_gate(self) -> GateFeed:
        """Rough floors make mining quick, and drop only windows that the real ones will drop too."""
        job, slack, trees = self._job, self._recipe.slack, self._trees()
        feed = GateFeed(self._model, soft_stages(trees), slack=slack)
        if not trees:
            return feed
        rngs = self._random("rough floors").spawn(5)
        patches = np.concatenate([feed.positives(job.objects, self._changes.objects, rng).patches for rng in rngs])
        floors = np.quantile(Cascade(feed.target).running_sums(patches), self.plan.rough_loss, axis=1)
        return GateFeed(self._model, soft_stages(trees, floors.astype(int).tolist()), slack=slack)

    def _mine(
        self,
        source: Source,
        score: Callable[[Pixels], Ints],
        sign: int,
        centre: float,
        quota: int,
        task: tuple[int, np.random.Generator],
    ) -> Pool:
        windows = source(*task)
        rows = self._rows.describe(windows.patches)
        found = Pool(rows, windows.starts + score(rows), np.ones(len(rows)), windows.seen)
        return merged([found], sign, centre, quota, task[1]) if len(rows) > quota else found

    def _moves(self, judged: Pass) -> Moves:
        job, plan = self._job, self.plan
        feed = GateFeed(self._model, judged.stages, thinned=True) if self._first else PatchFeed(self._model)
        job.progress.start(f"{plan.name.capitalize()}: finding boxes to place", 2 * plan.trials)
        work = partial(feed.shots, job.objects, self._changes.objects, _NEAR)
        shots = list(tracked(work, self._random("moves").spawn(2 * plan.trials), job.progress))
        wanted = np.concatenate([wanted_moves(each.boxes, each.truths) for each in shots])
        rows = self._rows.describe(np.concatenate([each.patches for each in shots]))
        return Moves(rows, wanted.clip(-plan.limit, plan.limit))

    def _refinement(self, judged: Pass) -> Refinement | None:
        plan, (rows, wanted) = self.plan, self._moves(judged)
        if not len(rows):
            return None
        groups = fit_moves(rows, wanted, plan.refiners, plan.growth, self._random("refinement"))
        x, y, size = (tuple(self._rows.tree(tree, judged.window) for tree in group) for group in groups)
        return Refinement(x, y, size, plan.limit)

    def _network(self, lesson: Lesson, grown: Pass) -> Network | None:
        moves, progress = self._moves(grown), self._job.progress
        if not len(moves.rows):
            return None
        progress.start(f"{self.plan.name.capitalize()}: training the network", ROUNDS)
        trainer = NetworkTrainer(lesson, grown.window, self.booster, moves, self._random("network"))
        return Network(trainer.layers(progress), OPEN, self.plan.limit)
