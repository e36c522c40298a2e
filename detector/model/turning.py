"""Turning a model for a sensor that is mounted turned or mirrored, so that no pixel has to move."""

from msgspec.structs import replace

from .. import features, network
from .basics import MAX_SIDE
from .passes import Learner, Pass
from .schema import Model, SeenSizes
from .turn import Turn


def turned_model(model: Model, turn: Turn) -> Model:
    """A model for the same objects as they appear after `turn`."""
    if not any(turn):
        return model
    box = model.chain.box  # which the default sizes are widths of

    def width_after(width: int) -> int:
        return width if width == MAX_SIDE else min(max(width * turn.size(box)[0] // box[0], 1), MAX_SIDE)

    scan = replace(model.scan, min_size=width_after(model.scan.min_size), max_size=width_after(model.scan.max_size))
    if seen := model.seen:
        model = replace(model, seen=SeenSizes(turn.size(seen.picture), tuple(map(width_after, seen.widths))))
    if points := model.points:
        view = features.KINDS["channels"].turned((0, 0, points.view), points.window, turn)[2]
        model = replace(model, points=replace(points, window=turn.size(points.window), view=view))
    return replace(model, scan=scan, passes=tuple(_turned_pass(each, turn) for each in model.passes))


def _turned_pass(original: Pass, turn: Turn) -> Pass:
    kind = features.KINDS[original.features]

    def turned(group: tuple[Learner, ...], negate: bool = False) -> tuple[Learner, ...]:
        return tuple(
            replace(
                learner,
                features=tuple(kind.turned(feature, original.window, turn) for feature in learner.features),
                scores=tuple(-score if negate else score for score in learner.scores),
            )
            for learner in group
        )

    refinement = original.refinement
    if refinement:
        x, y = (refinement.y, refinement.x) if turn.swap else (refinement.x, refinement.y)
        refinement = replace(
            refinement, x=turned(x, turn.flip_x), y=turned(y, turn.flip_y), size=turned(refinement.size)
        )
    return replace(
        original,
        window=turn.size(original.window),
        stages=tuple(replace(stage, learners=turned(stage.learners)) for stage in original.stages),
        refinement=refinement,
        network=network.turned(original.network, turn) if original.network else None,
    )
