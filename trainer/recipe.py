"""What can be chosen about a training. `presets` has the values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod, sqrt
from typing import NamedTuple

from cascadec.detector.features import channels
from cascadec.detector.model import MAX_SIDE, Goals, Grid, Merge, Model, Pass, ScanDefaults, Size
from cascadec.detector.scanning.level import UNIT_RATIO

from .job import Job
from .samples.augmenting import Augmentation, BackgroundAugmentation
from .settings import FRAME_PIXELS


class TreeSearch(NamedTuple):
    """The depth of the trees, and how hard each node is searched."""

    depth: int
    firsts: int  # first bytes tried in each of two rounds
    partners: int  # finalists for each of them
    sample: int  # rows that screen them


class Blocks(NamedTuple):
    """A layer whose units each see a square: of cells in the first layer, and of blocks in a later one."""

    side: int
    stride: float  # from one square to the next, roughly, as they are spread evenly
    units: int  # of each block
    shared: bool = False  # whether all blocks have the same weights, which makes it a convolution


class NetworkRecipe(NamedTuple):
    """A network's layout, and how it is trained."""

    blocks: tuple[Blocks, ...]
    hidden: int  # units of the layer that reads the last of those whole
    steps: int  # in each round
    negative_weight: float  # all negatives weigh this much more than all positives
    box_weight: float  # of the box regression's loss, beside the score's
    weight_decay: float
    dropout: float  # the share of blocks hidden in each step, so that no one part of the object decides


@dataclass(frozen=True)
class SoftPass:
    """A soft cascade, in which each tree is a stage. The numbers are for plenty of data."""

    name: str  # seeds its random numbers
    features: str
    area: int  # of its window, in pixels
    trees: int
    search: TreeSearch
    shrinkage: float
    negative_weight: float  # against each positive; the more, the sooner hard positives are given up
    mine_at: tuple[float, ...]  # the shares of the trees at which both pools take in new samples
    background_mosaics: int  # scanned in the last round of mining; earlier ones scan fewer, and any may stop at half
    object_mosaics: int  # scanned in each round
    trees_per_batch: int
    tree_cost: int  # roughly, in instructions
    survivor_cost: int  # of a window that goes on to the next pass
    least_survivors: int = 0  # negatives a frame that go on while the next pass is trained
    price: int = 92_000  # instructions a frame that are worth spending to find one more object in a hundred
    training_price: int = 500_000  # the same while later passes learn from what gets through
    held_mosaics: int = 60  # of held-out objects, that floors are set by
    mosaic_size: int = 1  # larger mosaics waste less time between kernels, but each shows only one photo
    jitter: float = 1.0  # the share of the grid's steps, in place and in size, by which a gate's positives are off
    mining_loss: float = 0.004  # the share of positives below each floor that a gate mines with
    carry: int = 0
    margin: int = 0  # pixels of the object's surroundings on each side of the window, beyond `area`
    refits: int = 0  # sweeps over the scores at the end; they make the whole better and its first trees worse
    box_trees: int = 0  # regression trees for each of x, y and size
    network: NetworkRecipe | None = None  # follows the trees, and moves the box in place of regression trees
    limit: int = 0  # of the move
    capacity: int = 200_000  # of each pool
    batch: int = 40_000  # samples of each class that trees are grown on

    @property
    def title(self) -> str:
        ordinals = {"gate": "First", "sieve": "Second", "verifier": "Third", "judge": "Fourth"}
        return f"{ordinals[self.name]} pass" if self.name in ordinals else self.name

    def rounds(self) -> Iterator[tuple[str, range, int]]:
        """Each round's title, the trees that it grows, and the background mosaics that it mines first."""
        ends = sorted({int(share * self.trees) for share in self.mine_at} | {self.trees})
        for number, (first, last) in enumerate(pairwise(ends), 1):
            mosaics = max(round(self.background_mosaics * (number / (len(ends) - 1)) ** 1.5), 1)
            yield f"{self.title}, round {number} of {len(ends) - 1}", range(first, last), mosaics

    def scale(self, smallest_box: Size) -> float:
        """From a box to the window. Its area is fixed, so a larger box raises the smallest size and not the cost."""
        return min(sqrt(self.area / (smallest_box[0] * smallest_box[1])), 1)

    def blank(self, smallest_box: Size) -> Pass:
        """The pass with no stages."""
        even = self.features in ("channels", "color-channels", "gradients")
        multiple, least = (channels.SIDE_MULTIPLE, channels.MIN_SIDE) if even else (1, 4)
        scale = self.scale(smallest_box)
        if self.features == "gradients":  # a gate gives boxes their shape, so its long side follows its short one
            scale = multiple * round(min(smallest_box) * scale / multiple) / min(smallest_box)
        width, height = (max(multiple * round(side * scale / multiple), least) for side in smallest_box)
        window = width + 2 * self.margin, height + 2 * self.margin
        return Pass(self.features, window, (), soft=True, margin=self.margin, carry=self.carry)


@dataclass(frozen=True, kw_only=True)
class StagedPass:
    """A classic cascade, whose stages each keep `detection` of the positives and `false_rate` of the negatives."""

    features: str
    learner: str
    bins: int = 8
    regions: int = 7000  # sampled for covariance features
    feature_share: float = 1.0  # of the Haar features or regions, drawn at random

    positives: int  # in the training set, and in the validation set if there is one
    negatives: int
    validated: bool  # whether floors are set on a second set of samples, or on the training set
    balanced: bool  # whether the classes start with equal weight, or the samples
    shift: float = 0.0  # by which a positive is off at most, in window pixels
    scale: float = 0.0  # the same, as a share of its size
    turn: float = 0.0  # the same, in degrees

    detection: float
    false_rate: float
    least_learners: int = 1
    most_learners: int = 200
    patience: int | None = None  # learners for each stage so far, from which a stage need only keep `eased_detection`
    eased_detection: float = 0.99
    least_detection: float = 0.95  # down to which a stage that has `most_learners` gives up positives
    lenient: bool = False  # whether a finished stage's floor drops as far as `false_rate` allows
    final_rate: float  # the pass ends when the product of all stages' false positive rates is below this
    mining_budget: float  # the windows that its stages may, together, scan for negatives

    def blank(self, smallest_box: Size) -> Pass:
        """The pass with no stages."""
        return Pass("haar" if self.features == "haar45" else self.features, smallest_box, (), soft=False)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A gate that slides over the pyramid, then passes that each look harder at fewer boxes."""

    passes: tuple[SoftPass | StagedPass, ...]
    objects: Augmentation = Augmentation()  # noqa: RUF009 (frozen)
    held_objects: Augmentation = Augmentation()  # noqa: RUF009 (frozen)
    backgrounds: BackgroundAugmentation = BackgroundAugmentation()  # noqa: RUF009 (frozen)
    step: int
    scale_step: int  # in thousandths
    border: int | None = None  # in pixels
    border_share: float = 1 / 12  # of the gate's window, if that is not given
    merge: Merge
    goals: Goals

    def model(self, job: Job, passes: Sequence[Pass]) -> Model:
        """These passes on the recipe's grid, with the job's window as the smallest box."""
        gate, *later = (plan.blank(job.window) for plan in self.passes)
        shrink = round(UNIT_RATIO * job.window[0] / gate.window[0])
        border = max(round(min(gate.window) * self.border_share), 1) if self.border is None else self.border
        last, methods = self.passes[-1], dict[str, int | str]()
        if isinstance(last, StagedPass):
            methods = {"features": "+".join(plan.features for plan in self.passes), "learner": last.learner}
            methods |= {"bins": last.bins} if last.learner == "histogram" else {}
        # A goal is for 320×240, and grows with a larger frame.
        allowed = (job.settings.max_ram or 0) * FRAME_PIXELS // max(prod(job.settings.camera), FRAME_PIXELS)
        ram = min(allowed or self.goals.ram, self.goals.ram)
        return Model(
            label="",
            training=methods,
            scan=ScanDefaults(job.window[0], MAX_SIDE, self.scale_step),
            grid=Grid(shrink, self.step, border, thinned=gate.soft and bool(later)),
            merge=self.merge,
            zero=0,
            goals=Goals(min(job.settings.max_flash or self.goals.flash, self.goals.flash), ram),
            passes=tuple(passes),
        )
