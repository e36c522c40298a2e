"""What a model is. These types and those in `passes` are also the schema of its file: see docs/model-format.md."""

from itertools import takewhile
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from .basics import (
    FEW,
    FORMAT_VERSION,
    MAX_LABELS,
    MAX_NEIGHBORS,
    SIZE_REACH,
    LabelName,
    Part,
    Side,
    Size,
    Sum,
)
from .passes import Pass, Points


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
