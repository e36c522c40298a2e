"""The rules of a model that its types cannot state."""

from .. import features, learners, network
from ..errors import InputError
from ..features.channels import description_length
from ..features.gradients import STRIDE
from ..scanning.kinds import level_kind
from .basics import MAX_LEARNERS
from .passes import Network, Pass, Points
from .schema import Chain, Model, Strongest

_OF_LEVELS = ("log-pixels", "gradients")


def check_model(model: Model) -> None:
    """Raise an InputError that names the first broken rule and its place."""
    if sum(len(group) for each in model.passes for group in each.groups) > MAX_LEARNERS:
        raise InputError(f"more than {MAX_LEARNERS} weak learners")
    if model.scan.min_size > model.scan.max_size:
        raise InputError("scan.min_size is above scan.max_size")
    chain = model.chain
    if 2 * chain.grid.border >= min(chain.gate.window):
        raise InputError("grid.border is half of the first window or more")
    if chain.gate.carry or chain.gate.margin or chain.gate.network:
        raise InputError("only a later pass can carry a sum, or have a margin or a network")
    # Any picture that is scanned is then two pixels wide, and so has chroma.
    if chain.gate.color or (chain.color and min(chain.gate.window) - 2 * chain.grid.border < 3):
        raise InputError("only a later pass can have colour, and grid.border must leave 3 pixels of the first")
    _check_shared(chain)
    level_kind(chain).check(chain, model.merge)
    _check_traits(model)
    for number, each in enumerate(model.passes):
        try:
            _check_pass(each)
        except InputError as error:
            raise InputError(f"passes[{number}]: {error}") from None
    try:
        if model.points:
            _check_points(model, model.points)
    except InputError as error:
        raise InputError(f"points: {error}") from None


def _check_points(model: Model, points: Points) -> None:
    if model.grid.opencv:
        raise InputError("they are not for OpenCV's scan")
    if not len(points.names) == len(set(points.names)) == len(points.shape):
        raise InputError("each needs a name of its own, and a place in the shape")
    _check_margin(points)
    features.KINDS["channels"].check_window(points.window)
    network.check(points, description_length(points.window))


def _check_margin(checked: Pass | Points) -> None:
    if min(checked.box) < 4 or 4 * checked.margin > min(checked.window):
        raise InputError("the margin leaves too little of the window")


def _check_traits(model: Model) -> None:
    networks = [each.network for each in model.passes if each.network and each.gives_traits]
    if len(networks) > 1 or (networks and not (isinstance(model.merge, Strongest) and model.merge.measure == "area")):
        raise InputError("only one network can have offsets or a stretch, and the merge must then be strongest by area")
    if sum(len(each.offsets) for each in networks) != len(model.labels):
        raise InputError("a list of labels needs a network with an offset for each, and offsets need such a list")
    if len(set(model.labels)) < len(model.labels):
        raise InputError("a label is listed twice")


def _check_shared(chain: Chain) -> None:
    """Some features are worked out once for a whole level of the pyramid."""
    if any(each.features in _OF_LEVELS for each in (chain.passes if chain.grid.opencv else chain.later)):
        raise InputError(f"{' and '.join(_OF_LEVELS)} are only for a first pass, and not for OpenCV's scan")
    if chain.gate.features == "gradients" and chain.grid.step % STRIDE:
        raise InputError("gradients need an even grid.step")


def _check_pass(checked: Pass) -> None:
    if checked.features not in features.KINDS:
        raise InputError(f"unknown features {checked.features!r}; known: {', '.join(features.KINDS)}")
    if not checked.stages or not all(checked.groups):
        raise InputError("it needs at least one stage, and a learner in each stage and refinement")
    if len({type(learner) for group in checked.groups for learner in group}) > 1:
        raise InputError("its learners are not all of one kind")
    _check_margin(checked)
    kind = features.KINDS[checked.features]
    kind.check_window(checked.window)
    names = [f"stages[{n}].learners" for n in range(len(checked.stages))]
    names += ["refinement.x", "refinement.y", "refinement.size"]
    for name, group in zip(names, checked.groups, strict=False):
        for number, learner in enumerate(group):
            try:
                learners.KINDS[type(learner)].check(learner)
                for feature in learner.features:
                    kind.check(feature, checked.window)
            except InputError as error:
                raise InputError(f"{name}[{number}]: {error}") from None
    if checked.network:
        _check_network(checked, checked.network)


def _check_network(checked: Pass, ending: Network) -> None:
    if len(ending.sizes) not in (0, len(ending.offsets)):
        raise InputError("a network has sizes for each of its offsets, or for none")
    if not checked.features.endswith("channels") or checked.refinement or not checked.soft:
        raise InputError("a network needs a soft pass of channels with no refinement")
    if len({feature[2] for group in checked.groups for learner in group for feature in learner.features}) > 1:
        raise InputError("a network reads the view that its pass's features have, and they differ")
    try:
        network.check(ending, description_length(checked.window, checked.color))
    except InputError as error:
        raise InputError(f"network: {error}") from None
