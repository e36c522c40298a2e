"""Setting a soft cascade's floors by the instructions that they save and the held-out objects that they lose.

An object is lost only when all of its windows are, so a floor may drop every window of an object but one.
"""

from collections.abc import Sequence
from math import ceil, sqrt

import numpy as np
from msgspec.structs import replace

from cascadec.detector.arrays import Flags, Ints
from cascadec.detector.cascade import Cascade
from cascadec.detector.model import Model, Pass
from cascadec.detector.reference import Detector
from cascadec.detector.scanning.options import KEEP_ALL, Scan

from ..job import Job
from ..parallel import tracked
from ..recipe import Recipe, SoftPass
from ..samples.mining import Miner
from ..samples.objects import ObjectMosaic
from ..settings import FRAME_PIXELS
from .floor_search import OPEN, choose_floors
from .threshold import false_scores, object_scores

_FOUND = 0.55  # the overlap with its object from which a window counts as finding it
_WEIGHT_COST = 1.3  # instructions for each product of a network
_LAST_WINDOWS = 3  # false windows a frame that pass the last floor, so that users can choose laxer thresholds
_LAXEST_IN_USE = 0.3  # false positives a frame; objects that are only found beyond this are not worth any cost
_MIRROR_SPAN = 1150  # in a network's scores, from there to about one false positive in 1,000 frames

Findable = tuple[ObjectMosaic, Flags]  # and which of its objects the whole model finds


def with_final_floors(job: Job, recipe: Recipe, model: Model) -> Model:
    """A finished model whose soft passes spend nothing on objects that it would not find in the end."""
    plans = {
        number: plan for number, plan in enumerate(recipe.passes[: len(model.passes)]) if isinstance(plan, SoftPass)
    }
    if not plans:
        return model
    detector, passes = Detector(model, Scan(threshold=KEEP_ALL)), list(model.passes)
    mosaics = job.held_backgrounds.mosaics_for(4 * plans[max(plans)].held_mosaics)
    job.progress.start("Trying the whole cascade", mosaics + plans[max(plans)].held_mosaics)
    false, _, frames = false_scores(detector, job.held_backgrounds, mosaics, job.random("tightening"), job.progress)
    allowed = int(frames * max(_LAXEST_IN_USE, _crowd_density(job)))
    bar = false[allowed] if len(false) > allowed else KEEP_ALL

    def with_found(rng: np.random.Generator) -> Findable:
        mosaic = job.held_objects.mosaic(rng, recipe.held_objects, job.window)
        return mosaic, object_scores(detector, mosaic) > bar

    findable = list(tracked(with_found, job.random("findable").spawn(plans[max(plans)].held_mosaics), job.progress))
    for number, plan in plans.items():
        passes[number] = with_floors(job, recipe, plan, recipe.model(job, passes[: number + 1]), findable)
    model = recipe.model(job, passes)
    return with_mirror_range(model, int(false[: allowed + 1].min())) if job.settings.mirror and len(false) else model


def _crowd_density(job: Job) -> float:
    """Users accept about as many false boxes as there are objects in a crowd."""
    return job.crowd.density if job.crowd else 0


def with_mirror_range(model: Model, laxest: int) -> Model:
    """A last network looks again, mirrored, at the windows near the thresholds that users choose from."""
    *earlier, last = model.passes
    network = last.network and replace(last.network, mirror_range=(laxest, laxest + _MIRROR_SPAN))
    return replace(model, passes=(*earlier, replace(last, network=network)))


def with_floors(job: Job, recipe: Recipe, plan: SoftPass, model: Model, findable: Sequence[Findable] = ()) -> Pass:
    """The model's last pass with new floors: final ones for the `findable` objects, or else laxer ones for training."""
    *earlier, last = model.passes
    miner, cascade = Miner(replace(model, passes=(*earlier, plan.blank(job.window)))), Cascade(last)

    def on_objects(task: Findable | np.random.Generator) -> tuple[Ints, Ints]:
        if isinstance(task, tuple):
            mosaic, counted = task
        else:
            mosaic, counted = job.held_objects.mosaic(task, recipe.held_objects, job.window), None
        found, boxes = miner.positives(mosaic, _FOUND)
        tiles = mosaic.match(boxes)[0]
        kept = slice(None) if counted is None else counted[tiles]
        return cascade.running_sums(found.data[kept]) + found.sums[kept], tiles[kept]

    def on_backgrounds(rng: np.random.Generator) -> tuple[Ints, int]:
        found = miner.negatives(job.held_backgrounds.mosaic(rng), rng, 1200)
        return cascade.running_sums(found.data) + found.sums, found.seen

    mosaics, rng = job.held_backgrounds.mosaics_for(3 * plan.held_mosaics), job.random("floors", len(model.passes))
    title = f"{plan.title}: setting {'final floors' if findable else 'floors'}"
    tasks: Sequence[Findable | np.random.Generator] = findable or rng.spawn(plan.held_mosaics)
    job.progress.start(title, len(tasks) + mosaics)
    objects = list(tracked(on_objects, tasks, job.progress))
    backgrounds = list(tracked(on_backgrounds, rng.spawn(mosaics), job.progress))
    positives, negatives = (np.hstack([sums for sums, _ in side]) for side in (objects, backgrounds))
    if not positives.size or not negatives.size:
        return last
    owners = np.concatenate([tiles + (number << 16) for number, (_, tiles) in enumerate(objects)])
    per_frame = negatives.shape[1] * FRAME_PIXELS / sum(seen for _, seen in backgrounds)
    least = OPEN
    if not plan.survivor_cost:
        windows = _LAST_WINDOWS * max(2 * _crowd_density(job), 1)
        least = int(np.quantile(negatives[-1], max(1 - windows / per_frame, 0)))
        # Backgrounds that are too easy say nothing of where objects end.
        least = min(least, int(np.quantile(positives[-1], 0.9)))
    costs = [plan.tree_cost] * len(last.stages) + ([_WEIGHT_COST * last.network.products] if last.network else [])
    price = 100 * (plan.price if findable else plan.training_price) / per_frame
    tail = 0.05 + 1 / sqrt(len(job.held_objects))
    floors = choose_floors(negatives, positives, owners, tail, price, [*costs, plan.survivor_cost], least)
    if not findable:
        floors = lax_enough(floors, negatives, positives, costs, plan.least_survivors / per_frame)
    stages = tuple(replace(stage, floor=floor) for stage, floor in zip(last.stages, floors, strict=False))
    return replace(last, stages=stages, network=last.network and replace(last.network, floor=floors[-1]))


def lax_enough(floors: list[int], negatives: Ints, positives: Ints, costs: Sequence[float], share: float) -> list[int]:
    """Floors that this share of the negatives pass, so that the next pass has some to learn from.

    Few backgrounds are soon all rejected, but those that the camera will see are not. The less a stage and those before
    it cost, the more negatives it keeps for later stages to choose from.
    """
    enough = (negatives >= np.array(floors)[:, None]).all(axis=0).mean() >= min(share, 1)
    if enough or not np.ptp(negatives[-1]):  # negatives that all score alike, as blank ones do, hold no hard ones
        return floors
    # Some floors are low only as earlier ones left them nothing to reject, which no longer holds.
    passing = positives[:, (positives >= np.array(floors)[:, None]).all(axis=0)]
    highest = passing.min(axis=1) if passing.size else floors
    lax, alive = [], np.arange(negatives.shape[1])
    for sums, floor, spent in zip(negatives, highest, np.cumsum(costs), strict=True):
        kept = min(ceil(share * len(sums) * sum(costs) / spent), len(alive))
        lax.append(int(min(np.partition(sums[alive], -kept)[-kept], floor)))
        alive = alive[sums[alive] >= lax[-1]]
    return lax
