"""What a model is. These frozen types are also the schema of the model file: see docs/model-format.md."""

from itertools import takewhile
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct, field

FORMAT_VERSION = 2
MAX_SIDE = 16384  # of a picture or a box, so that positions in 64ths of a pixel leave room in 32 bits
MAX_WINDOW_SIDE = 128
MAX_TREE_DEPTH = 8
MAX_BINS = 256
MAX_NEIGHBORS = 10000
MAX_LEARNERS = 30000  # so that no sum of scores passes 2**30
MAX_INPUTS = 1024  # of a unit, so that no product passes 2**30
MAX_UNITS = 4096  # of a layer
MAX_SCORE = 32767  # of a learner or a network
MAX_POINTS = 128
MAX_OFFSET = 127  # of a point from its mean place, in 256ths of the box, so that a byte holds it
MAX_LABELS = 100
SIZE_REACH = 0.84  # an object is still found by a box that is wider or narrower by this ratio
MOVES = ("x", "y", "size")  # the ways in which a pass can move a box

Int32 = Annotated[int, Meta(ge=-(2**31), le=2**31 - 1)]
Word = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Sum = Annotated[int, Meta(ge=-(2**30), le=2**30)]
Score = Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
WindowSide = Annotated[int, Meta(ge=4, le=MAX_WINDOW_SIDE)]
Limit = Annotated[int, Meta(ge=0, le=256)]
LabelName = Annotated[str, Meta(max_length=1000)]
Weight = Annotated[int, Meta(ge=-8, le=7)]
Share = Annotated[int, Meta(ge=-256, le=256)]
FEW = Meta(min_length=1, max_length=MAX_INPUTS)

Size = tuple[int, int]  # width, height
Feature = tuple[Int32, ...]  # each kind in `features` says what its numbers mean
CodeSet = Annotated[tuple[Word, ...], Meta(min_length=8, max_length=8)]  # code c is bit c % 32 of word c // 32


def chroma_grid(window: Size) -> Size:
    """The columns and rows of chroma that a pass in colour samples over its window."""
    return (window[0] + 3) // 4, (window[1] + 3) // 4


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """Any part of a model."""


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


class OpenCvScan(Part, frozen=True):
    """Levels, windows and boxes as in OpenCV 4's detectMultiScale."""

    skip_stage: Annotated[int, Meta(ge=0)]  # a window that this stage rejects passes over the next in its row


class Grid(Part, frozen=True):
    """Where a gate puts its window."""

    shrink: Annotated[int, Meta(ge=16, le=32 * 256)]  # of the level from which scale steps count, in 32nds
    step: Annotated[int, Meta(ge=1, le=4)]  # between windows, in level pixels
    border: Annotated[int, Meta(ge=0, le=32)]  # level pixels by which a window may cross the picture's edge
    thinned: bool = False  # whether a window yields to a better one beside or above it
    opencv: OpenCvScan | None = None


class ScanDefaults(Part, frozen=True):
    """The scan that the model was calibrated for. Sizes are box widths."""

    min_size: Side
    max_size: Side
    scale_step: Annotated[int, Meta(ge=1030, le=2000)]  # in thousandths


class Strongest(Part, frozen=True, tag="strongest", tag_field="kind"):
    """Of boxes that overlap by more than `overlap` percent of the smaller one's area or side, the best stays."""

    overlap: Annotated[int, Meta(ge=0, le=100)]
    measure: Literal["area", "side"] = "area"


class Grouping(Part, frozen=True, kw_only=True):
    """Merging in which linked windows form a group. Its box is their mean, and its sum is their number."""

    room: Annotated[int, Meta(ge=1, le=1024)] = 12  # accepted windows that are kept, for each 1,024 scanned


class Overlapping(Grouping, frozen=True, tag="overlapping", tag_field="kind"):
    """Links windows that share more than `overlap` percent of the larger one's area. Viola and Jones have 0."""

    overlap: Annotated[int, Meta(ge=0, le=100)]


class Neighbors(Grouping, frozen=True, tag="neighbors", tag_field="kind"):
    """OpenCV's grouping. A group of more than `min_neighbors` windows hides weaker ones inside it; 0 links nothing."""

    min_neighbors: Annotated[int, Meta(ge=0, le=MAX_NEIGHBORS)]


Merge = Strongest | Overlapping | Neighbors


class SeenSizes(Part, frozen=True):
    """How large the objects were that a model learnt from. It never affects a result."""

    picture: tuple[Side, Side]  # the usual size of their pictures
    widths: Annotated[tuple[Side, ...], FEW]  # of boxes in such a picture, rising; each stands for an equal share

    def widths_in(self, frame: Size) -> list[float]:
        """Once the picture has been shrunk to fit a frame."""
        scale = min(frame[0] / self.picture[0], frame[1] / self.picture[1], 1)
        return [width * scale for width in self.widths]

    def too_small(self, frame: Size, min_size: int) -> float:
        """The share of the objects that no box of at least that width would find."""
        return sum(width < SIZE_REACH * min_size for width in self.widths_in(frame)) / len(self.widths)

    def too_large(self, frame: Size, max_size: int) -> float:
        return sum(SIZE_REACH * width > max_size for width in self.widths_in(frame)) / len(self.widths)


class Goals(Part, frozen=True):
    """Bytes within which the compiler seeks the fastest code, where the user sets no budget."""

    flash: Annotated[int, Meta(ge=0, le=2**31 - 1)]
    ram: Annotated[int, Meta(ge=0, le=2**31 - 1)]  # beside a 320×240 frame


class Chain(NamedTuple):
    """A gate, and the later passes that judge what it lets through."""

    grid: Grid
    gate: Pass
    later: tuple[Pass, ...]
    points: Points | None = None

    @property
    def passes(self) -> tuple[Pass, ...]:
        return self.gate, *self.later

    @property
    def last(self) -> Pass:
        return self.passes[-1]

    @property
    def deciding(self) -> tuple[Pass, ...]:
        """The passes that tell objects from the background. Any after them mostly describe what these accept."""
        return tuple(takewhile(lambda each: not each.gives_traits, self.passes))

    @property
    def stretch(self) -> int:
        """The most by which a box is stretched, in 1024ths."""
        return max((each.network.stretch for each in self.later if each.network), default=0)

    @property
    def box(self) -> Size:
        """An object's size in a level's pixels."""
        return self.gate.window

    @property
    def color(self) -> bool:
        return any(each.color for each in self.later)

    @property
    def aspect(self) -> int:
        """A box's height over its width, in 1024ths."""
        return (1024 * self.box[1] + self.box[0] // 2) // self.box[0]


class Model(Part, frozen=True, kw_only=True):
    """A detector."""

    format: Literal["cascadec"] = "cascadec"
    version: int = FORMAT_VERSION
    label: LabelName | Annotated[tuple[LabelName, ...], Meta(min_length=2, max_length=MAX_LABELS)]
    training: dict[str, int | str]  # how it was made; never affects a result
    scan: ScanDefaults
    grid: Grid
    merge: Merge
    zero: Sum  # taken from each box's sum, so that 0 is the default threshold
    goals: Goals
    points: Points | None = None
    seen: SeenSizes | None = None
    passes: Annotated[tuple[Pass, ...], Meta(min_length=1, max_length=8)]

    @property
    def color(self) -> bool:
        """Whether it needs pictures in colour."""
        return any(each.color for each in self.passes)

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that its boxes can have. A model of one label gives them none."""
        return () if isinstance(self.label, str) else self.label

    @property
    def point_names(self) -> tuple[str, ...]:
        return self.points.names if self.points else ()

    @property
    def title(self) -> str:
        """What it finds, for a person."""
        return self.label if isinstance(self.label, str) else ", ".join(self.label)

    @property
    def chain(self) -> Chain:
        gate, *later = self.passes
        return Chain(self.grid, gate, tuple(later), self.points)
