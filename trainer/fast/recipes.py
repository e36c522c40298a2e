"""The settings of the presets `fast` and `tiny`. They were chosen on pictures held out of training."""

from dataclasses import dataclass, replace

from cascadec.detector.model import Goals

from ..rendering import Lighting
from .growing import Growth
from .networks import Lesson
from .wiring import Wiring


@dataclass(frozen=True)
class Plan:
    """How one pass is trained, given plenty of data."""

    name: str
    features: str
    area: int  # of its window, in pixels
    trees: int
    growth: Growth
    shrinkage: float
    rarity: float  # negatives that count against each positive; the more, the sooner hard positives are given up
    minings: tuple[float, ...]  # the shares of the trees at which both pools take in new windows
    sheets: int  # of background, scanned in the last mining; earlier ones scan fewer
    scenes: int  # sheets of objects in each mining
    run: int  # trees grown on one batch
    tree_cost: int  # roughly, in instructions
    survivor_cost: int  # of a window that goes on to the next pass
    least_survivors: int = 0  # negatives a frame that go on while the next pass is trained
    trials: int = 80  # sheets of held-out objects that floors are set by
    sheet_size: int = 1  # larger sheets waste less time between kernels, but each shows only one photo
    rough_loss: float = 0.004  # the share of positives below each floor that a gate mines with
    carry: int = 0
    refits: int = 0  # sweeps over the scores at the end; they make the whole better and its first trees worse
    refiners: int = 0  # trees for each of x, y and size
    network: Lesson | None = None  # follows the trees, and moves the box in place of refiners
    limit: int = 0  # of the move
    capacity: int = 200_000  # of each pool
    batch: int = 40_000  # windows of each class that trees are grown on


@dataclass(frozen=True)
class Recipe:
    """A gate that slides over the pyramid, then passes that each look harder at fewer boxes."""

    plans: tuple[Plan, ...]
    step: int
    scale_step: int
    slack: float  # the share of the grid's steps, in place and in size, by which the gate's positives are off
    price: int  # instructions a frame that are worth spending to find one more object in a hundred
    training_price: int  # the same while later passes learn from what gets through
    lighting: Lighting  # resampling smooths a copy, so it is sharpened more than it is blurred
    changes: float  # scales the objects' augmentation, as a small model cannot learn every look
    goals: Goals


# The refinements' limits set how many rows a chip keeps: these are the widest that stream 320×240 in 48 KB.
FAST = Recipe(
    plans=(
        Plan(
            "gate", "pixels", area=144, trees=96, growth=Growth(4, 72, 6, 6000), shrinkage=1.0, rarity=30,
            minings=(0, 0.08, 0.3), sheets=600, scenes=100, run=2, tree_cost=26, survivor_cost=10_000,
            refiners=8, limit=152, batch=80_000, least_survivors=100,
        ),
        Plan(
            "sieve", "channels", area=256, trees=20, growth=Growth(4, 24, 3, 4000), shrinkage=0.6, rarity=30,
            minings=(0,), sheets=900, scenes=500, run=4, tree_cost=38, survivor_cost=24_000,
            carry=8, limit=96, sheet_size=2, least_survivors=15, capacity=400_000,
            network=Lesson(Wiring(4, 8, 16), steps=900, rarity=0.3, placing=0.5, decay=0.3, dropout=0.1),
        ),
        Plan(
            "verifier", "channels", area=576, trees=100, growth=Growth(3, 24, 3, 3000), shrinkage=0.55, rarity=200,
            minings=(0, 0.4), sheets=8000, scenes=800, run=10, tree_cost=30, survivor_cost=0,
            carry=4, limit=200, batch=70_000, capacity=600_000, sheet_size=2,
            network=Lesson(Wiring(3, 20, 24), steps=1400, rarity=10, placing=0.2, decay=0.25, dropout=0.3),
        ),
    ),
    step=2,
    scale_step=1414,
    slack=0.82,
    price=450_000,
    training_price=1_000_000,
    lighting=Lighting(blur=0.22, sharpen=0.55, gamma=0.55, contrast=0.4, side_light=0.3, noise=5, harsh=0.1),
    changes=1.0,
    goals=Goals(flash=60_000, ram=32_000),
)  # fmt: skip

# The window and the scale step are the largest and the finest whose rows fit an ATmega328P's RAM.
TINY = Recipe(
    plans=(
        Plan(
            "gate", "pixels", area=144, trees=240, growth=Growth(3, 60, 5, 5000), shrinkage=1.0, rarity=30_000,
            minings=(0, 0.08, 0.2, 0.4, 0.7), sheets=3000, scenes=200, run=6, tree_cost=35, survivor_cost=0,
            refits=3, rough_loss=0.015, batch=60_000, capacity=300_000,
        ),
    ),
    step=1,
    scale_step=1440,
    slack=1.0,
    price=2_000_000,
    training_price=2_000_000,
    lighting=Lighting(blur=0.18, sharpen=0.55, gamma=0.35, contrast=0.3, side_light=0.25, noise=3, harsh=0.05),
    changes=0.65,
    goals=Goals(flash=12_000, ram=4_096),
)  # fmt: skip


def with_pixels_alone(recipe: Recipe) -> Recipe:
    """Networks read channels, so more trees take their place, and those that another pass follows move its boxes."""

    def changed(plan: Plan) -> Plan:
        refiners = 10 if plan.survivor_cost else 0
        return replace(plan, features="pixels", network=None, trees=6 * plan.trees, refiners=refiners)

    return replace(recipe, plans=tuple(changed(plan) if plan.network else plan for plan in recipe.plans))
