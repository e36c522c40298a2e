"""One pass, with its features, learners and network in the forms that the C uses."""

from dataclasses import dataclass

from ...detector.features.channels import description_length
from ...detector.model import Pass, Size, chroma_grid
from ...detector.scanning.pyramid import chroma_pitch, reciprocal
from ..targets import Target
from .features import features_of
from .features.kind import FeatureCode, Usage
from .integers import Range
from .learners import learners_of
from .learners.kind import LearnerCode, LoweredLearner
from .network import NetworkCode, lower_network
from .sums import Sums, partial_sums, score_range


@dataclass(frozen=True)
class LoweredStage:
    learners: tuple[LoweredLearner, ...]
    floor: int
    scores: Range  # of its learners together


@dataclass(frozen=True, eq=False)
class LoweredPass:
    number: int
    target: Target
    kind: str  # of its features
    window: Size
    per_pixel: Size  # 2^14 over each side of its box
    chroma: tuple[int, ...]  # the columns and rows of its grid of chroma, and their pitches; empty without colour
    features: FeatureCode
    learners: LearnerCode
    stages: tuple[LoweredStage, ...]
    soft: bool  # whether a stage goes on from the sum of the one before
    carry: int  # 16ths of the last pass's sum that it starts from
    sums: Sums
    refinement: tuple[tuple[LoweredLearner, ...], ...]  # for x, y and size; empty if nothing would read its box
    move_type: str  # of the refinement's sums
    move_limit: int
    network: NetworkCode | None
    gives_traits: bool
    misfit: int  # what a label loses where the box is not of its sizes

    @property
    def name(self) -> str:
        return f"pass{self.number}"

    @property
    def moves(self) -> bool:
        """Whether it moves the boxes that it accepts."""
        return bool(self.refinement or (self.network and self.move_limit) or self.gives_traits)


def lower_pass(
    number: int, source: Pass, sums: Sums, target: Target, largest: Size, low_ram: bool, refines: bool
) -> LoweredPass:
    """`largest` is the size of the largest level or patch that it is given."""
    network = lower_network(f"pass{number}", source.network, target) if source.network else None
    reserved = network.scratch_bytes(description_length(source.window, source.color)) if network else 0
    every = tuple(feature for group in source.groups for learner in group for feature in learner.features)
    usage = Usage(f"pass{number}", source.window, every, target, largest, low_ram, reserved)
    features = features_of(source.features, usage)
    learners = learners_of(source.stages[0].learners[0], features)
    stages = (
        LoweredStage(tuple(map(learners.lower, stage.learners)), floor, score_range(stage.learners))
        for stage, floor in zip(source.stages, sums.floors, strict=False)
    )
    axes = source.groups[len(source.stages) :] if refines else ()
    return LoweredPass(
        number=number,
        target=target,
        kind=source.features,
        window=source.window,
        per_pixel=(reciprocal(source.box[0]), reciprocal(source.box[1])),
        chroma=(*chroma_grid(source.window), *chroma_pitch(source)) * source.color,
        features=features,
        learners=learners,
        stages=tuple(stages),
        soft=source.soft,
        carry=source.carry,
        sums=sums,
        refinement=tuple(tuple(map(learners.lower, group)) for group in axes),
        move_type=Range.of([0, *(end for group in axes for end in partial_sums(group))]).computed,
        move_limit=source.limit,
        network=network,
        gives_traits=source.gives_traits,
        misfit=source.network.misfit if source.network and source.network.sizes else 0,
    )
