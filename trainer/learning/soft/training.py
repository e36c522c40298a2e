"""Training a soft pass: rounds of mining and boosting, then its network, its floors and its box regression."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Floats, Pixels
from cascadec.detector.cascade import Cascade
from cascadec.detector.errors import InputError
from cascadec.detector.model import Model, Network, Pass, Refinement, Stage
from cascadec.detector.scanning.pyramid import halve

from ...calibrating.floor_search import OPEN
from ...calibrating.floors import with_floors
from ...checkpoints import State
from ...job import Job
from ...parallel import tracked
from ...recipe import Recipe, SoftPass
from ...samples.mining import Miner
from ...samples.pool import Samples, resampled, until_enough
from .boosting import SIGNS, Booster, row_scorer
from .float_network import ROUNDS
from .network import NetworkTrainer
from .trees import ROWS, regression_trees

_UNSHRUNK_TREES = 4  # as a cascade's first trees must reject all they can
_MOST_NEGATIVES = 4000  # taken from one mosaic
_LEAST_MOSAICS = 150  # before mining may stop early, so that a few photos do not fill a pool
_MIN_NEGATIVES = 200  # fewer teach nothing
_GATE_POSITIVES = 2000  # in one task
_POSITIVE_OVERLAP = 0.62  # with its object, of a later pass's positive
_REGRESSION_OVERLAP = 0.42  # with its object, from which a box should be moved onto it


class SoftTrainer:
    """Trains the next pass of `state`, and adds it there."""

    def __init__(self, job: Job, recipe: Recipe, plan: SoftPass, state: State) -> None:
        self._job, self._recipe, self._plan, self._state = job, recipe, plan, state
        self._blank, self._rows, self._is_gate = plan.blank(job.window), ROWS[plan.features], not state.passes
        self._booster = Booster(plan, self._rows.length(self._blank.window), state)
        self._random = partial(job.random, plan.name)

    def run(self) -> str | None:
        """Says why, if the pass could not be made."""
        job, plan = self._job, self._plan
        self._grow_trees()
        if not self._state.stages:
            return self._why_no_trees()
        grown = self._grown()
        if plan.network and (targets := self._box_targets(self._miner(self._blank))):
            job.progress.start(f"{plan.title}: training the network", ROUNDS)
            trainer = NetworkTrainer(plan.network, grown, self._booster, *targets, self._random("network"))
            grown = replace(grown, network=Network(trainer.layers(job.progress), OPEN, plan.limit))
        grown = with_floors(job, self._recipe, plan, self._model(grown))
        if plan.box_trees:
            model = self._model(grown if self._is_gate else self._blank)
            if targets := self._box_targets(Miner(model, model.grid)):
                groups = regression_trees(*targets, plan.box_trees, plan.search, self._random("refinement"))
                x, y, size = (tuple(self._rows.tree(tree, grown.window) for tree in group) for group in groups)
                grown = replace(grown, refinement=Refinement(x, y, size, plan.limit))
        self._state.passes.append(grown)
        return None

    def _grow_trees(self) -> None:
        """Grow the trees that the state lacks, and save it after each round. Ends early if samples run out."""
        job, plan, booster, stages = self._job, self._plan, self._booster, self._state.stages
        next_mosaic = int(self._random("turns").integers(2**20))
        for number, (title, trees, mosaics) in enumerate(plan.rounds(), 1):
            next_mosaic += mosaics
            if len(stages) >= (last := trees.stop):
                continue
            rng = self._random(number)
            job.progress.start(f"{title}: mining", plan.object_mosaics + mosaics)
            self._mine(next_mosaic - mosaics, mosaics, rng)
            if booster.pools[1].size < _MIN_NEGATIVES or not booster.pools[0].size:
                return
            job.progress.start(f"{title}: growing trees", len(trees))
            while (grown := len(stages)) < last:
                count = min(plan.trees_per_batch, last - grown, max(grown, 1))
                booster.boost(count, 1 if grown < _UNSHRUNK_TREES else plan.shrinkage, rng)
                job.progress.advance(count)
            if last == plan.trees and plan.refits:
                booster.refit(plan.trees // 20, plan.refits)
            job.checkpoint.save(self._state)

    def _mine(self, first_mosaic: int, mosaics: int, rng: np.random.Generator) -> None:
        """Add new samples to both pools."""
        job, plan, booster = self._job, self._plan, self._booster
        miner = self._miner(self._with_mining_floors() if self._is_gate else self._blank)
        boundary, score = booster.boundary(), row_scorer(self._state.stages, booster.length)

        def scan(sign: int, quota: int, task: tuple[int, np.random.Generator]) -> Samples:
            number, rng = task
            if sign < 0:
                mosaic = job.backgrounds.mosaic(rng, self._recipe.backgrounds, number, plan.mosaic_size)
                found = miner.negatives(mosaic, rng, _MOST_NEGATIVES)
            elif self._is_gate:
                found = Samples.of(self._gate_positives(rng))
            else:
                objects = job.objects.mosaic(rng, self._recipe.objects, miner.smallest_box)
                found, _ = miner.positives(objects, _POSITIVE_OVERLAP)
            rows = self._rows.describe(found.data)
            found = found._replace(data=rows, sums=found.sums + score(rows))
            return resampled([found], sign, boundary, quota, rng) if found.size > quota else found

        for sign, count in zip(SIGNS, (plan.object_mosaics, mosaics), strict=True):
            work = partial(scan, sign, max(3 * plan.capacity // count, 20))
            mined = tracked(work, enumerate(rng.spawn(count), first_mosaic), job.progress)
            # More would mostly push samples that are as good out of the pool.
            mined = until_enough(mined, sign, boundary, plan.capacity // 2, max(count // 2, _LEAST_MOSAICS))
            booster.add(sign, mined, boundary, rng)

    def _gate_positives(self, rng: np.random.Generator) -> Pixels:
        """Objects about as far off as they are from the grid's nearest window, and halved as the pyramid would."""
        recipe, (width, height), jitter, count = self._recipe, self._blank.window, self._plan.jitter, _GATE_POSITIVES
        centres = np.array([width, height]) + jitter * recipe.step * rng.uniform(-1, 1, (count, 2))
        widths = 2 * width * (recipe.scale_step / 1000) ** (jitter * rng.uniform(-0.5, 0.5, count))
        doubles = self._job.objects.copies(rng, recipe.objects, (2 * width, 2 * height), centres, widths)
        return halve(doubles.reshape(-1, 2 * width)).reshape(count, height, width)

    def _with_mining_floors(self) -> Pass:
        """Rough floors make mining quick, and drop only windows that the real ones will drop too."""
        if not (gate := self._grown()).stages:
            return gate
        patches = np.concatenate([self._gate_positives(rng) for rng in self._random("rough floors").spawn(5)])
        floors = np.quantile(Cascade(gate).running_sums(patches), self._plan.mining_loss, axis=1)
        stages = (replace(stage, floor=int(floor)) for stage, floor in zip(gate.stages, floors, strict=True))
        return replace(gate, stages=tuple(stages))

    def _box_targets(self, miner: Miner) -> tuple[Pixels, Floats] | None:
        """The rows of windows near objects, and the x, y and size, in 1024ths, that would put each on its object."""
        job, plan = self._job, self._plan

        def scan(rng: np.random.Generator) -> tuple[Pixels, Floats]:
            mosaic = job.objects.mosaic(rng, self._recipe.objects, miner.smallest_box)
            found, boxes = miner.positives(mosaic, _REGRESSION_OVERLAP)
            return self._rows.describe(found.data), mosaic.moves(boxes)

        job.progress.start(f"{plan.title}: finding boxes to place", 2 * plan.held_mosaics)
        scans = tracked(scan, self._random("moves").spawn(2 * plan.held_mosaics), job.progress)
        rows, moves = map(np.concatenate, zip(*scans, strict=True))
        return (rows, moves.clip(-plan.limit, plan.limit)) if len(rows) else None

    def _grown(self) -> Pass:
        trees = (self._rows.tree(tree, self._blank.window) for tree in self._booster.trees)
        return replace(self._blank, stages=tuple(Stage((tree,), OPEN) for tree in trees))

    def _model(self, last: Pass) -> Model:
        return self._recipe.model(self._job, [*self._state.passes, last])

    def _miner(self, last: Pass) -> Miner:
        return Miner(self._model(last))

    def _why_no_trees(self) -> str:
        if self._is_gate:
            raise InputError("the negatives hold too few windows that are clear of the objects: give more --negatives")
        name = self._plan.title.lower()
        if not self._booster.pools[0].size:
            return f"no object got as far as the {name}: their boxes may be wrong, or they vary too much"
        return (
            f"the negatives ran out: nearly all are rejected before the {name}. "
            "More --negatives, from where the camera will be, would cut false positives"
        )
