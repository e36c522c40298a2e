"""Training a recipe's passes, one after the other."""

import dataclasses
from math import sqrt

from msgspec.structs import replace

from cascadec.detector.errors import InputError
from cascadec.detector.model import Pass

from ..backgrounds import Variety
from ..checkpoints import State
from ..job import Job, Preset, Trained
from ..objects import Augmentation
from ..rendering import Lighting
from ..settings import Settings
from .layout import blank_model
from .passes import Changes, PassTrainer
from .pruning import tightened
from .recipes import FAST, TINY, Recipe
from .sizing import fitted

_STRETCH = 0.07
_MILDER = 0.65  # floors are set for what a camera commonly sees


@dataclasses.dataclass(frozen=True)
class SoftCascade:
    """A preset that follows a recipe."""

    recipe: Recipe

    def check(self, settings: Settings) -> None:
        if settings.features not in (None, "pixels", "channels") or settings.learner not in (None, "tree"):
            raise InputError("pixel pairs and channels are tested by trees: use --learner tree, or other --features")
        if settings.features == "channels" and len(self.recipe.plans) == 1:
            raise InputError("channels are too costly for a sliding window, which is all that this preset has")
        if settings.bins is not None:
            raise InputError("--bins is for --learner histogram")

    def train(self, job: Job) -> Trained:
        recipe = fitted(self.recipe, job)
        changes = _changes(job, recipe)
        saved, ending = job.checkpoint.load(), "every pass has all its trees"
        done = saved.passes[: saved.step] if saved else ()
        model = blank_model(recipe, job.window)
        while len(done) < len(recipe.plans):
            trainer = PassTrainer(job, recipe, changes, replace(model, passes=(*done, model.passes[len(done)])))
            if saved and saved.arrays:
                trainer.booster.restore(saved.passes[-1], saved.arrays)
            saved = None
            for _ in trainer.rounds():
                grown, arrays = trainer.booster.state()
                job.checkpoint.save(State(len(done), (*done, grown), arrays))
            if not trainer.booster.trees:
                ending = _early_ending(trainer, done)
                break
            done = (*done, trainer.finished())
            job.checkpoint.save(State(len(done), done, {}))
        model, plans = replace(model, passes=done), recipe.plans[: len(done)]
        return Trained(tightened(job, plans, recipe.price, changes.held_objects, model), ending)


PRESETS: dict[str, Preset] = {"fast": SoftCascade(FAST), "tiny": SoftCascade(TINY)}


def _early_ending(trainer: PassTrainer, done: tuple[Pass, ...]) -> str:
    """Why a pass could grow no tree. If it is the first, there is no model."""
    if not done:
        raise InputError("the negatives hold too few windows that are clear of the objects: give more --negatives")
    if not len(trainer.booster.pools[1].sums):
        return f"no object got as far as the {trainer.plan.name}: their boxes may be wrong, or they vary too much"
    return (
        f"the negatives ran out: nearly all are rejected before the {trainer.plan.name}. "
        "More --negatives, from where the camera will be, would cut false positives"
    )


def _changes(job: Job, recipe: Recipe) -> Changes:
    def augmentation(share: float) -> Augmentation:
        lighting = Lighting(*(share * full for full in dataclasses.astuple(recipe.lighting)))
        # A long object's ends move further for the same turn.
        roll = 8 / sqrt(max(job.window) / min(job.window))
        return Augmentation(job.settings.mirror, share * roll, share * _STRETCH, lighting)

    backgrounds = Variety(turned=0.25, inverted=0.05, lighting=recipe.lighting)
    return Changes(augmentation(recipe.changes), backgrounds, augmentation(_MILDER))
