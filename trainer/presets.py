"""The presets' recipes, and what the options make of them.

The numbers of `fast` and `tiny` were chosen on held-out pictures. docs/papers.md explains those of the papers.
"""

from dataclasses import replace
from math import inf, sqrt
from typing import Any

from cascadec.detector.errors import InputError
from cascadec.detector.model import MAX_BINS, Goals, Overlapping, Strongest

from .recipe import Blocks, NetworkRecipe, Recipe, SoftPass, StagedPass, TreeSearch
from .samples.augmenting import Augmentation, BackgroundAugmentation, Lighting
from .settings import Settings

_HANDOVER_RATE = 1e-3  # the share of windows that a mixed cascade's Haar pass leaves to its covariance pass
_STAGED_FEATURES = ("haar", "haar45", "covariance", "haar+covariance")
_STAGED_LEARNERS = ("stump", "histogram", "fda", "tree")


def _augmented(strength: float, objects: Lighting, scenes: Lighting, tilted: float = 0) -> dict[str, Any]:
    """Held-out objects vary less, so that floors are set for what a camera commonly sees."""
    full = Augmentation(roll=8, stretch=0.07, lighting=objects, tilted=tilted)
    backgrounds = BackgroundAugmentation(turned=0.25, inverted=0.05, smooth=0.2, lighting=scenes)
    return {"objects": full.scaled(strength), "held_objects": full.scaled(0.65), "backgrounds": backgrounds}


def with_passes(recipe: Recipe, **changes: Any) -> Recipe:
    """The recipe with these fields changed in every pass."""
    return replace(recipe, passes=tuple(replace(plan, **changes) for plan in recipe.passes))


# Resampling smooths a copy, so it is sharpened more than it is blurred.
_LIGHTING = Lighting(
    blur=0.22, sharpen=0.55, gamma=0.55, contrast=0.4, side_light=0.3, noise=5, harsh=0.1, dim=0.15, defocused=0.08,
    white_balance=0.07,
)  # fmt: skip
# In logarithms a bright object has little contrast, so a gate rejects it unless it has seen many, and few such scenes.
_OBJECT_LIGHTING = replace(_LIGHTING, glare=0.25, gamma=0.85, contrast=0.45, dim=0.17, defocused=0.11)

# The limits of the moves set how many rows a chip keeps: these are the widest that stream 320×240 in 48 KB.
FAST = Recipe(
    passes=(
        SoftPass(
            "gate", "gradients", area=144, trees=80, search=TreeSearch(4, 72, 6, 6000), shrinkage=1, negative_weight=30,
            mine_at=(0, 0.08, 0.3), background_mosaics=600, object_mosaics=100, trees_per_batch=2, batch=80_000,
            tree_cost=26, survivor_cost=10_000, least_survivors=100, box_trees=8, limit=124, jitter=0.82,
        ),
        SoftPass(
            "sieve", "channels", area=256, trees=20, search=TreeSearch(4, 24, 3, 4000), shrinkage=0.6,
            negative_weight=30, mine_at=(0,), background_mosaics=1800, object_mosaics=500, trees_per_batch=4,
            tree_cost=38, survivor_cost=24_000, least_survivors=15, carry=8, limit=72, capacity=400_000,
            network=NetworkRecipe(
                (Blocks(4, 7 / 3, 8),), 16, 1400, negative_weight=0.3, box_weight=0.5, weight_decay=0.3, dropout=0.1
            ),
        ),
        SoftPass(
            "verifier", "channels", area=576, trees=100, search=TreeSearch(3, 24, 3, 3000), shrinkage=0.55,
            negative_weight=200, mine_at=(0, 0.4), background_mosaics=7000, object_mosaics=800, trees_per_batch=10,
            tree_cost=30, survivor_cost=0, carry=4, limit=200, capacity=600_000, batch=70_000,
            network=NetworkRecipe(
                (Blocks(3, 7 / 3, 20),), 24, 2000, negative_weight=10, box_weight=0.2, weight_decay=0.25, dropout=0.3
            ),
        ),
    ),
    step=2, scale_step=1414, merge=Strongest(40), goals=Goals(flash=60_000, ram=32_000),
    **_augmented(1, _OBJECT_LIGHTING, _LIGHTING, tilted=0.25),
)  # fmt: skip

# Each pass places the box for the next, so that the last ones need not learn every view at every offset.
_GATE, _SIEVE, _VERIFIER = (
    replace(plan, price=240_000, training_price=700_000) for plan in FAST.passes if isinstance(plan, SoftPass)
)
# Objects in all poses and lights need less variation added, and more would leave many beyond recognition.
_WILD_LIGHTING = Lighting(
    blur=0.05, sharpen=0.8, gamma=0.7, contrast=0.3, side_light=0.2, noise=2, harsh=0.05, dim=0.1, defocused=0.02,
    glare=0.24, white_balance=0.07,
)  # fmt: skip
_WILD_OBJECTS = Augmentation(roll=6, stretch=0.07, lighting=_WILD_LIGHTING, tilted=0.1, tile=1.9)
WILD = replace(
    FAST,
    passes=(
        replace(_GATE, trees=128, negative_weight=10, limit=160),
        replace(
            _SIEVE, margin=2, limit=160, survivor_cost=30_000,
            network=NetworkRecipe(
                (Blocks(4, 7 / 3, 8),), 24, 1400, negative_weight=0.3, box_weight=0.5, weight_decay=0.3, dropout=0.1
            ),
        ),
        replace(
            _VERIFIER, margin=2, trees=60, negative_weight=30, mine_at=(0,), background_mosaics=4000,
            survivor_cost=100_000, least_survivors=15,
            network=NetworkRecipe(
                (Blocks(3, 7 / 3, 12),), 24, 1400, negative_weight=0.5, box_weight=0.3, weight_decay=0.25, dropout=0.1
            ),
        ),
        replace(
            _VERIFIER, name="judge", margin=4, trees=20, negative_weight=30, mine_at=(0,), background_mosaics=24_000,
            object_mosaics=1600, capacity=800_000,
            network=NetworkRecipe(
                (Blocks(3, 7 / 3, 16),), 32, 1600, negative_weight=3, box_weight=0.3, weight_decay=0.25, dropout=0.1
            ),
        ),
    ),
    goals=Goals(flash=105_000, ram=44_000),
    objects=_WILD_OBJECTS,
    held_objects=_WILD_OBJECTS.scaled(0.65),
    # Far objects are blurred, so negatives must be too, or every smudge would pass for one.
    backgrounds=replace(FAST.backgrounds, zoom=1.8, smooth=0, lighting=replace(_LIGHTING, defocused=0.3)),
)  # fmt: skip

_TINY_LIGHTING = Lighting(
    blur=0.18, sharpen=0.55, gamma=0.35, contrast=0.3, side_light=0.25, noise=3, harsh=0.05, dim=0.06
)
# The window and the scale step are the largest and the finest whose rows fit an ATmega328P's RAM.
TINY = Recipe(
    passes=(
        SoftPass(
            "gate", "log-pixels", area=144, trees=232, search=TreeSearch(3, 60, 5, 5000), shrinkage=1.0,
            negative_weight=30_000, mine_at=(0, 0.08, 0.2, 0.4, 0.7), background_mosaics=3000, object_mosaics=200,
            trees_per_batch=6, tree_cost=35, survivor_cost=0, price=380_000, training_price=2_000_000,
            refits=3, mining_loss=0.015, batch=60_000, capacity=300_000,
        ),
    ),
    step=1, scale_step=1440, merge=Strongest(40), goals=Goals(flash=12_000, ram=4_096),
    # A small model cannot learn every look, so its objects vary less.
    **_augmented(0.65, replace(_TINY_LIGHTING, glare=0.2, gamma=0.7), _TINY_LIGHTING),
)  # fmt: skip

# The last pass of a model with several labels or shapes. It is a network alone.
TRAITS = SoftPass(
    "traits", "channels", area=400, margin=2, trees=0, search=TreeSearch(1, 0, 0, 0), shrinkage=1, negative_weight=1,
    mine_at=(), background_mosaics=600, object_mosaics=200, trees_per_batch=0, tree_cost=0, survivor_cost=0,
    carry=16, limit=128, mosaic_size=2,
    network=NetworkRecipe(
        (Blocks(3, 7 / 3, 8),), 32, 500, negative_weight=1, box_weight=0.3, weight_decay=0.3, dropout=0.2
    ),
)  # fmt: skip
SMALL_TRAITS = replace(
    TRAITS, area=144, margin=0,
    network=NetworkRecipe((Blocks(3, 1, 8),), 16, 500, negative_weight=1, box_weight=0.3, weight_decay=0.3, dropout=0),
)  # fmt: skip

JORGENSEN = Recipe(
    passes=(
        StagedPass(
            features="haar", learner="histogram", positives=3175, negatives=5000, validated=True, balanced=False,
            shift=1, scale=0.05, turn=5, detection=0.999, false_rate=0.4, final_rate=1e-4, mining_budget=1e9,
        ),
    ),
    step=2, scale_step=1250, border=2, merge=Strongest(10, "side"), goals=Goals(flash=64_000, ram=64_000),
)  # fmt: skip
JORGENSEN_SINGLE = with_passes(JORGENSEN, least_learners=200, final_rate=inf)
# In a mixed set some objects are beyond recognition, and keeping them would make every stage several times as long.
_JORGENSEN_EASING = with_passes(JORGENSEN, patience=10)
_JORGENSEN_THOROUGH = replace(
    with_passes(JORGENSEN, scale=0.08, detection=0.99, most_learners=100),
    backgrounds=BackgroundAugmentation(turned=0.3),
)

_SHEN_LIGHTING = Lighting(blur=0.3, gamma=0.25, contrast=0.25, side_light=0.2, noise=3)
SHEN = Recipe(
    passes=(
        StagedPass(
            features="covariance", learner="fda", positives=2500, negatives=2000, validated=False, balanced=True,
            shift=0.5, scale=0.08, detection=0.995, false_rate=0.5, final_rate=0, mining_budget=1e8,
        ),
    ),
    objects=Augmentation(roll=4, stretch=0.04, lighting=_SHEN_LIGHTING),
    backgrounds=BackgroundAugmentation(turned=0.3, lighting=_SHEN_LIGHTING),
    step=1, scale_step=1200, border=2, merge=Overlapping(50), goals=JORGENSEN.goals,
)  # fmt: skip
# A mixed cascade is meant for a chip, so it tries a quarter of the windows: too few to score by their number.
_SHEN_MIXED = replace(with_passes(SHEN, shift=1), step=2, merge=Strongest(30))

PRESETS = {
    "fast": FAST,
    "wild": WILD,
    "tiny": TINY,
    "jorgensen": _JORGENSEN_EASING,
    "jorgensen-single": JORGENSEN_SINGLE,
    "shen": SHEN,
}


def preset_name(settings: Settings) -> str:
    """The preset, or the paper's one if the options ask `fast` for that paper's methods."""
    if settings.preset not in PRESETS:
        raise InputError(f"--preset is one of {', '.join(PRESETS)}, not {settings.preset!r}")
    if settings.preset != "fast" or settings.features in ("pixels", "channels"):
        return settings.preset
    if "covariance" in (settings.features or "") or (settings.features, settings.learner) == (None, "fda"):
        return "shen"
    return "jorgensen" if settings.features or settings.bins or settings.learner not in (None, "tree") else "fast"


def recipe_for(settings: Settings) -> Recipe:
    """The preset's recipe as the options change it. Options that do not go together raise an InputError."""
    name = preset_name(settings)
    if settings.color and (name not in ("fast", "wild") or settings.features == "pixels"):
        raise InputError("--color needs later passes of channels: use --preset fast or wild, with its own --features")
    if settings.max_ram and name not in ("fast", "wild", "tiny"):
        raise InputError("--max-ram needs the preset fast, wild or tiny. For another, give --max-ram to `compile`")
    recipe = _JORGENSEN_THOROUGH if name == "jorgensen" and settings.effort > 1 else PRESETS[name]
    recipe = _SHEN_MIXED if (name, settings.features) == ("shen", "haar+covariance") else recipe
    if isinstance(last := recipe.passes[-1], StagedPass):
        return at_effort(replace(recipe, passes=(_with_methods(last, settings),)), settings.effort)
    if settings.features not in (None, "pixels", "channels") or settings.learner not in (None, "tree"):
        raise InputError("pixel pairs and channels are tested by trees: use --learner tree, or other --features")
    if settings.features == "channels" and len(recipe.passes) == 1:
        raise InputError("channels are too costly for a sliding window, which is all that this preset has")
    if settings.bins is not None:
        raise InputError("--bins is for --learner histogram")
    if settings.color:
        gate, *later = recipe.passes
        return replace(recipe, passes=(gate, *(replace(plan, features="color-channels") for plan in later)))
    if settings.features != "pixels":
        return recipe
    return with_passes(replace(recipe, passes=tuple(map(_without_network, recipe.passes))), features="pixels")


def _without_network(plan: SoftPass | StagedPass) -> SoftPass | StagedPass:
    """Networks read channels, so more trees take their place, and move the boxes if another pass follows."""
    if not isinstance(plan, SoftPass) or not plan.network:
        return plan
    return replace(plan, network=None, trees=6 * plan.trees, box_trees=10 * bool(plan.survivor_cost))


def _with_methods(plan: StagedPass, settings: Settings) -> StagedPass:
    features, bins = settings.features or plan.features, settings.bins
    usual = "stump" if plan.learner == "fda" and "covariance" not in features else plan.learner  # Shen's baseline
    learner = settings.learner or ("histogram" if bins else usual)
    for option, choice, known in (("--features", features, _STAGED_FEATURES), ("--learner", learner, _STAGED_LEARNERS)):
        if choice not in known:
            raise InputError(f"with this preset, {option} is one of {', '.join(known)}; not {choice!r}")
    if learner == "fda" and "covariance" not in features:
        raise InputError(
            f"--learner fda projects a vector, and a {features} feature is a single number: "
            "use --learner stump, or --features covariance"
        )
    if bins and learner != "histogram":
        raise InputError(f"--bins is for --learner histogram; {learner} has no bins")
    if bins and bins > MAX_BINS:
        raise InputError(f"--bins is at most {MAX_BINS}, not {bins}")
    return replace(plan, features=features, learner=learner, bins=bins or plan.bins)


def at_effort(recipe: Recipe, effort: float) -> Recipe:
    """A paper's recipe with more or less work, and with a pass for each kind of feature in `haar+covariance`."""
    (plan,) = recipe.passes
    assert isinstance(plan, StagedPass)
    plan = replace(
        plan,
        feature_share=plan.feature_share * min(effort, 1),
        positives=max(round(plan.positives * effort), 100),
        negatives=max(round(plan.negatives * min(effort, sqrt(effort))), 100),  # each also gets dearer to find
        final_rate=plan.final_rate / effort,
        mining_budget=max(plan.mining_budget * effort * min(effort, 1), 2e6),
    )
    # Haar features have nothing to project, so in front of Fisher's discriminants they get histograms.
    learner = "histogram" if plan.learner == "fda" else plan.learner
    handover = max(_HANDOVER_RATE / plan.feature_share, plan.final_rate**0.5)
    *earlier, last = plan.features.split("+")
    gates = (replace(plan, features=features, learner=learner, final_rate=handover) for features in earlier)
    return replace(recipe, passes=(*gates, replace(plan, features=last)))
