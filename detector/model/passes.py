"""The parts of a model that are learnt: its passes, with their learners and networks, and its points."""

from typing import Annotated

from msgspec import Meta, field

from .basics import (
    FEW,
    MAX_BINS,
    MAX_LABELS,
    MAX_OFFSET,
    MAX_POINTS,
    MAX_SCORE,
    MOVES,
    CodeSet,
    Feature,
    Int32,
    Limit,
    Part,
    Score,
    Share,
    Side,
    Size,
    Sum,
    Weight,
    WindowSide,
)


def chroma_grid(window: Size) -> Size:
    """The columns and rows of chroma that a pass in colour samples over its window."""
    return (window[0] + 3) // 4, (window[1] + 3) // 4


class Tree(Part, frozen=True, tag="tree", tag_field="kind"):
    """A complete binary tree; a stump is a tree of one node.

    Node n leads to node 2n+2 where its feature is above its threshold, and otherwise to node 2n+1.
    """

    features: tuple[Feature, ...]
    thresholds: tuple[Int32, ...]
    scores: tuple[Score, ...]  # of the leaves, left to right


class Histogram(Part, frozen=True, tag="histogram", tag_field="kind"):
    """Equal bins of one feature from `low` to `high`. A value outside them counts for the nearest bin."""

    features: tuple[Feature]
    low: Int32
    high: Int32
    scores: Annotated[tuple[Score, ...], Meta(min_length=2, max_length=MAX_BINS)]


class Subset(Part, frozen=True, tag="subset", tag_field="kind"):
    """A tree whose node n leads to node 2n+2 where the low byte of its feature is in its set; usually a stump."""

    features: tuple[Feature, ...]
    sets: tuple[CodeSet, ...]
    scores: tuple[Score, ...]


Learner = Tree | Histogram | Subset


class Stage(Part, frozen=True):
    """Adds its learners' scores to a sum, and rejects the window if the sum is then below the floor."""

    learners: tuple[Learner, ...]
    floor: Sum


class Refinement(Part, frozen=True):
    """Three sums that move and resize a box, in 1024ths of its size, each clamped to ±limit."""

    x: tuple[Learner, ...]
    y: tuple[Learner, ...]
    size: tuple[Learner, ...]
    limit: Limit


class Layer(Part, frozen=True, omit_defaults=True):
    """Units that each give ((the weighted sum of their inputs + bias) × gain) >> shift.

    They are dealt out evenly and in order to blocks, and the units of a block read the same bytes.
    """

    inputs: Annotated[tuple[Annotated[tuple[Annotated[int, Meta(ge=0)], ...], FEW], ...], FEW]  # of each block
    weights: Annotated[tuple[tuple[Weight, ...], ...], FEW]  # of each unit
    biases: tuple[Annotated[int, Meta(ge=-(2**21), le=2**21)], ...]
    gains: tuple[Annotated[int, Meta(ge=-255, le=255)], ...]
    shift: Annotated[int, Meta(ge=0, le=30)]
    shared: bool = False  # whether every block has all the units instead, as in a convolution

    @property
    def block_units(self) -> int:
        return len(self.weights) if self.shared else len(self.weights) // len(self.inputs)

    @property
    def units(self) -> int:
        return len(self.inputs) * self.block_units


class Network(Part, frozen=True, omit_defaults=True):
    """One more stage, which reads the whole of a window's description, and moves the box as a refinement does.

    The first layer reads the description, and each later one the units before it, clamped to bytes.
    The last one's units are the `outputs`.
    """

    layers: Annotated[tuple[Layer, ...], Meta(min_length=1, max_length=8)]
    floor: Sum
    limit: Limit
    # A window whose sum is from the first of these to below the second is scored by the mean with its mirror image.
    mirror_range: tuple[Sum, Sum] | None = field(default=None, name="doubt")
    stretch: Annotated[int, Meta(ge=0, le=1024)] = 0  # the limit of an output that widens the box and lowers it
    # One for each of several labels. That with the highest output is the box's, and its offset is added to the sum.
    offsets: Annotated[tuple[Score, ...], Meta(max_length=MAX_LABELS)] = ()
    # Each label's least and most mean side. Beyond them its output is lowered by `misfit`, which the sum pays for too.
    sizes: tuple[tuple[Side, Side], ...] = ()
    misfit: Annotated[int, Meta(ge=0, le=MAX_SCORE)] = 0

    @property
    def outputs(self) -> dict[str, int]:
        """The name of each unit of the last layer, in order, with the limit that it is clamped to."""
        stretch = {"stretch": self.stretch} if self.stretch else {}
        labels = {f"label{number}": MAX_SCORE for number in range(len(self.offsets))}
        return {"score": MAX_SCORE} | dict.fromkeys(MOVES, self.limit) | stretch | labels

    @property
    def weight_count(self) -> int:
        return sum(len(weights) for layer in self.layers for weights in layer.weights)

    @property
    def products(self) -> int:
        """The multiplications of one run."""
        return sum(layer.units * len(layer.inputs[0]) for layer in self.layers)


class Pass(Part, frozen=True):
    """A cascade with one kind of feature and one kind of learner.

    A gate slides over the pyramid. Each later pass sees the boxes that are left, resampled to its window.
    """

    features: str
    window: tuple[WindowSide, WindowSide]
    stages: tuple[Stage, ...]
    soft: bool  # whether a stage goes on from the sum of the one before, or starts from zero
    margin: Annotated[int, Meta(ge=0)] = 0  # pixels of a later pass's window on each side of the box
    carry: Annotated[int, Meta(ge=0, le=16)] = 0  # 16ths of the last pass's sum that the first stage starts from
    refinement: Refinement | None = None
    network: Network | None = None  # follows the stages of a later pass of channels, in place of a refinement

    @property
    def box(self) -> Size:
        """The part of the window that the object fills."""
        return self.window[0] - 2 * self.margin, self.window[1] - 2 * self.margin

    @property
    def color(self) -> bool:
        return self.features == "color-channels"

    @property
    def patch_shape(self) -> tuple[int, int]:
        """The rows and columns of bytes that it judges: the window, and below that any chroma."""
        return self.window[1] + self.color * chroma_grid(self.window)[1], self.window[0]

    @property
    def floors(self) -> tuple[int, ...]:
        """Those of the stages, then the network's. A window is accepted if it gets past them all."""
        return tuple(stage.floor for stage in self.stages) + ((self.network.floor,) if self.network else ())

    @property
    def limit(self) -> int:
        """How far the pass may move a box, in 1024ths of its size."""
        mover = self.refinement or self.network
        return mover.limit if mover else 0

    @property
    def gives_traits(self) -> bool:
        """Whether it gives each box a label or a stretch."""
        return bool(self.network and (self.network.offsets or self.network.stretch))

    @property
    def groups(self) -> tuple[tuple[Learner, ...], ...]:
        """The learners of each stage, then those of the refinement's x, y and size."""
        moves = (self.refinement.x, self.refinement.y, self.refinement.size) if self.refinement else ()
        return tuple(stage.learners for stage in self.stages) + moves


class Points(Part, frozen=True):
    """A network that reads the channels of a patch around each final box, and gives where its points lie."""

    names: Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(min_length=1, max_length=MAX_POINTS)]
    shape: tuple[tuple[Share, Share], ...]  # each one's mean place, in 256ths of the box from its centre
    window: tuple[WindowSide, WindowSide]
    margin: Annotated[int, Meta(ge=0)]  # as a pass's
    layers: Annotated[tuple[Layer, ...], Meta(min_length=1, max_length=8)]
    view: Annotated[int, Meta(ge=0, le=7)] = 0  # as that of channels; the shape and the outputs are in this view

    @property
    def box(self) -> Size:
        return self.window[0] - 2 * self.margin, self.window[1] - 2 * self.margin

    @property
    def outputs(self) -> dict[str, int]:
        """As a Network's: how far each point lies to the right of its mean place, and how far below."""
        return {f"{name}_{axis}": MAX_OFFSET for name in self.names for axis in "xy"}

    @property
    def largest(self) -> Size:
        """The largest box that is read from an octave without going on to the next."""
        return (3 * self.box[0] - 1) // 2, (3 * self.box[1] - 1) // 2

    @property
    def spread(self) -> Size:
        """A patch's sides in 16ths of its box's, at most."""
        return -(-16 * self.window[0] // self.box[0]), -(-16 * self.window[1] // self.box[1])

    def span(self, width: int, height: int) -> Size:
        """The most pixels of an octave that are read for a box that has so many whole ones."""
        return (width + 1) * self.spread[0] // 16 + 3, (height + 1) * self.spread[1] // 16 + 3

    def octave(self, width: int, height: int) -> int:
        """The one that is read for a box."""
        return max(width // (self.largest[0] + 1), height // (self.largest[1] + 1)).bit_length()
