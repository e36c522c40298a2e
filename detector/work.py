"""Work: what each step of a scan counts for, by the model's own rules, and so alike in Python and on every target.

Each rate is the most instructions that a Cortex-M4 takes for the step. benchmarks/work.py sets them beside a count.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import ceil, prod
from typing import NamedTuple

import numpy as np

from .arrays import Ints
from .model import Chain, Feature, Histogram, Layer, Learner, Network, Pass, Points, Size, Subset, Tree, chroma_grid

MAX_WORK = 2**31 - 1
# For each pixel format, the work of turning a pixel to grey.
CONVERSIONS = {"gray": 0, "yuyv": 6, "uyvy": 6, "rgb565le": 18, "rgb565be": 18, "rgb888": 14, "bgr888": 14}
KEPT_CHROMA = 28  # keeping one sample of it, as rows pass
_MOST_UNROLLED = 1000  # features
_USUAL_SPAN = 2  # the pixels across an octave, to one of a patch, that a later pass's rates allow for
_FOUR_READ = 14  # four of those
_COUNTING = 4  # taking a window's work from what is left
_HIT = 1400  # handing a box to the merge, whose list may be a heap


class GateWork(NamedTuple):
    windows: Ints  # of a window by its exit, with the refinement in the accepted one
    row: int  # for each row of windows
    column: int  # for each level pixel across, in each row of windows
    start: int  # for each level pixel of the first window-height rows, when a rectangle of a level is begun
    level_row: int  # more, for each row of a level that is made,
    pixel: int  # for each of its pixels,
    look_up: int  # and to put one through a table, unless unrolled code does that as it makes it

    @property
    def worst(self) -> int:
        return int(self.windows[-1])


class PassWork(NamedTuple):
    patches: Ints  # of a box by its exit, with resampling, description and network
    mirrored: int  # more, where the network also scores the mirror image

    @property
    def worst(self) -> int:
        return int(self.patches[-1]) + self.mirrored


class PointsWork(NamedTuple):
    """Of one box's points in a scan. From a frame, the part that its patch covers is halved again."""

    points: Points
    network: int  # with the patch and its description
    once: int  # more in a scan
    row: int  # of that part,
    four_pixels: int  # and for each four pixels of it

    def of(self, width: int, height: int, picture: Size = (MAX_WORK, MAX_WORK)) -> int:
        octave = self.points.octave(width, height)
        columns, rows = self.points.span(width >> octave, height >> octave)
        columns, rows = min(columns + 10 << octave, picture[0]), min(rows << octave, picture[1])
        return self.network + self.once + rows * (self.row + self.four_pixels * (columns >> 2)) * (octave > 0)


class _Kind(NamedTuple):
    """What a kind of feature takes before any feature is read. The fields mean the same as in GateWork."""

    window: int
    row: int = 0
    column: int = 0
    start: int = 0
    level_row: int = 0
    pixel: int = 0
    look_up: int = 0


def gate_work(chain: Chain) -> GateWork:
    gate, unrolled, kind = chain.gate, unrolled_stages(chain), _kind(chain.gate)
    stages = [_stage(gate, stage.learners, number < unrolled) for number, stage in enumerate(gate.stages)]
    windows = _by_exit(_COUNTING + kind.window, stages, 150 + _refinement(gate) + _HIT * (not chain.later))
    afresh = kind.start * gate.window[1] * (chain.grid.step > 2)  # integral images grow by two rows at most
    return GateWork(windows, 120 + kind.row, kind.column + afresh, kind.start, *kind[4:])


def pass_work(later: Pass) -> PassWork:
    (width, height), kind = later.window, _kind(later)
    columns, rows = chroma_grid(later.window)
    resampled = _resampling(later.window) + (60 + rows * (30 + 46 * columns)) * later.color
    entered = kind.window + kind.row + width * (kind.column + kind.start * height)
    stages = [_stage(later, stage.learners, unrolled=False) for stage in later.stages]
    network = [_network(later.network)] if later.network else []
    patches = _by_exit(resampled + entered, stages + network, 40 + _refinement(later))
    mirrors = later.network and later.network.mirror_range
    return PassWork(patches, 4 * prod(later.patch_shape) + entered + network[0] if mirrors else 0)


def points_work(points: Points, conversion: int) -> PointsWork:
    network = 300 + _resampling(points.window) + _description(points.window, points.view) + _layers(points.layers)
    converted = points.window[1] * _converting(points.span(*points.largest)[0], conversion)
    placing = 500 + 50 * len(points.names)
    return PointsWork(points, network + 20 * len(points.names), placing + converted, 130, 9 + 4 * conversion)


def reading_work(chain: Chain, number: int, scale: float, conversion: int) -> int:
    """What later pass `number`, from 0, takes in a scan beyond its rates: for a wide box, for colour and for merging.

    `scale` is the pixels of the octave that it reads to one of the gate's window.
    """
    width, height = chain.later[number].window
    scale *= width / chain.later[number].box[0]
    span = ceil(chain.box[0] * scale * prod(1 + each.limit / 1024 for each in chain.passes[: number + 1]))
    wider = _FOUR_READ * max(span - _USUAL_SPAN * width, 0) // 4
    return 60 + height * (wider + _converting(span, conversion)) + _HIT * (number == len(chain.later) - 1)


def unrolled_stages(chain: Chain) -> int:
    """How many of a gate's first stages the rates take to be unrolled. Their code is about half the model's size."""
    learners = [learner for stage in chain.gate.stages for learner in stage.learners]
    if chain.gate.features == "covariance" or any(isinstance(each, Subset) and _depth(each) > 1 for each in learners):
        return 0
    features = sum(len(_features(each)) for each in chain.passes)
    weights = sum(each.network.weight_count for each in chain.later if each.network)
    totals = accumulate(sum(len(learner.features) for learner in stage.learners) for stage in chain.gate.stages)
    return sum(total <= min((features + weights // 8) // 8, _MOST_UNROLLED) for total in totals)


def _converting(span: int, conversion: int) -> int:
    """Making grey the two rows of the frame that one row of a patch reads."""
    return (2 * conversion + 4) * (span + 3) + 60 if conversion else 0


def _resampling(window: Size) -> int:
    width, height = window
    read = _FOUR_READ * (_USUAL_SPAN * width + 3) * height // 4
    return 200 + 22 * (width + height) + read + width * height * (6 if height % 4 else 1)


def _description(window: Size, view: int) -> int:
    across, down = (side // 2 - 2 for side in window)  # cells
    pixel = (4 if any(side % 4 for side in window) else 2) + 6 * bool(view)
    return 56 * across * down + 40 * max(across, down) + pixel * prod(window)


def _by_exit(first: int, stages: Sequence[int], accepted: int) -> Ints:
    return np.array([min(total, MAX_WORK) for total in accumulate([first, *stages, accepted])][1:], np.int32)


def _features(source: Pass) -> list[Feature]:
    return [feature for group in source.groups for learner in group for feature in learner.features]


def _kind(source: Pass) -> _Kind:
    match source.features:
        case "pixels":
            return _Kind(10)
        case "log-pixels":
            return _Kind(10, level_row=10, look_up=6)
        case "gradients":
            return _Kind(10, level_row=40, pixel=8, look_up=6)
        case "channels" | "color-channels":
            views = {feature[2] for feature in _features(source)}
            tint = 28 * prod(chroma_grid(source.window)) * source.color
            return _Kind(40 + sum(_description(source.window, view) + tint for view in views))
        case "lbp":
            return _Kind(14, 100, 14, 7)
        case "covariance":
            return _Kind(20, 700)
        case "haar" | "haar-opencv":
            tilted = len({feature[0] for feature in _features(source)} - {0})
            return _Kind(80, 100, 30 + 30 * tilted, 11 + 13 * tilted)
    raise NotImplementedError(f"features of the kind {source.features} have no rates of work")


def _refinement(source: Pass) -> int:
    return sum(10 + _stage(source, group, unrolled=False) for group in source.groups[len(source.stages) :])


def _stage(source: Pass, learners: Sequence[Learner], unrolled: bool) -> int:
    if unrolled:
        return 2 + sum(_learner(source.features, learner, _depth(learner), unrolled) for learner in learners)
    depth = max(_depth(learner) for group in source.groups for learner in group)  # a table pads trees to one depth
    return 6 + sum(_learner(source.features, learner, depth, unrolled) for learner in learners)


def _depth(learner: Learner) -> int:
    return len(learner.features).bit_length()


def _learner(kind: str, learner: Learner, depth: int, unrolled: bool) -> int:
    bins = 2 * len(learner.scores).bit_length() + 4 if unrolled else 16
    node = {Tree: 2, Subset: 12, Histogram: bins}[type(learner)]
    costliest = max(_feature(kind, feature, unrolled) for feature in learner.features)
    wide = max(map(abs, learner.scores)) > 1000  # and so may not fit in the instruction that adds it
    return depth * (costliest + node) + (2 + 2 * wide if unrolled else 5)


def _feature(kind: str, feature: Feature, unrolled: bool) -> int:
    match kind:
        case "pixels" | "log-pixels" | "gradients" | "channels" | "color-channels":
            return 3 if unrolled else 6
        case "lbp":
            return 80 if unrolled else 105
        case "covariance":
            return 1200 + feature[2] * (30 + 100 * feature[3])
        case "haar" | "haar-opencv":
            rectangles = len(feature) // 5
            return 4 + 9 * rectangles if unrolled else 8 + 21 * rectangles
    raise NotImplementedError(f"features of the kind {kind} have no rates of work")


def _network(network: Network) -> int:
    return 100 * bool(network.stretch) + 20 * len(network.offsets) + 20 * len(network.sizes) + _layers(network.layers)


def _layers(layers: Sequence[Layer]) -> int:
    return 100 + sum(map(_layer, layers, [MAX_WORK, *(layer.block_units for layer in layers)]))


def _layer(layer: Layer, run: int) -> int:
    """Inputs are read four neighbours at a time, for four units at once. Bytes are neighbours within each `run`."""

    def fours(inputs: Sequence[int]) -> int:
        places = sorted(inputs)
        ends = [n for n, (a, b) in enumerate(pairwise(places), 1) if b != a + 1 or b % run == 0]
        return sum(-(-(end - start) // 4) for start, end in pairwise([0, *ends, len(places)]))

    steps, units = -(-max(map(fours, layer.inputs)) // 2), -(-layer.block_units // 4)
    return 40 + len(layer.inputs) * (40 + 16 * steps + units * (70 + 33 * steps))
