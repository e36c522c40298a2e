"""Seeded random models and pictures. Floors are set on such pictures, so that windows leave at every stage."""

import numpy as np
from msgspec.structs import replace

from cascadec.detector.cascade import Cascade
from cascadec.detector.features import gradients
from cascadec.detector.features.channels import describe_all, description_length
from cascadec.detector.model import (
    Goals,
    Grid,
    Layer,
    Model,
    Neighbors,
    Network,
    OpenCvScan,
    Pass,
    Points,
    Refinement,
    ScanDefaults,
    Stage,
    Strongest,
    Tree,
)
from cascadec.detector.model.checking import check_model

NO_FLOOR = -(2**30)


def random_picture(seed, size):
    """Blobs of several sizes, so that every octave has something to show."""
    random, (width, height) = np.random.default_rng(seed), size
    total = np.zeros((height, width))
    for side in (1, 2, 5, 11, 23):
        coarse = random.normal(0, 28, (height // side + 1, width // side + 1))
        total += coarse.repeat(side, 0).repeat(side, 1)[:height, :width]
    return np.clip(128 + total, 0, 255).astype(np.uint8)


def color_picture(seed, size):
    return np.dstack([random_picture(3 * seed + channel, size) for channel in range(3)])


def random_patches(random, source):
    """Of any pass: the rows of chroma are as random as the others."""
    rows, columns = source.patch_shape
    return random_picture(int(random.integers(2**31)), (columns, 300 * rows)).reshape(300, rows, columns)


def pixel_pair(random, window):
    return tuple(int(random.integers(side)) for side in window * 2)


def random_tree(random, window, depth, reach=100, feature=pixel_pair, spread=40):
    """Scores are within ±reach, and thresholds mostly within ±spread."""
    nodes = 2**depth - 1
    thresholds = np.where(random.random(nodes) < 0.03, random.integers(-8, 9, nodes), random.random(nodes) * 2 - 1)
    return Tree(
        tuple(feature(random, window) for _ in range(nodes)),
        tuple(int(share * spread) for share in thresholds),
        tuple(int(score) for score in random.integers(-reach, reach + 1, nodes + 1)),
    )


def random_pass(random, window, stages=6, learner=None, *, features="pixels", per_stage=1, limit=0, kept=0.1, **fields):
    """`learner(random, window)` makes each learner. A share `kept` of random windows gets through."""
    learner = learner or (lambda random, window: random_tree(random, window, 3))

    def group(most):
        return tuple(learner(random, window) for _ in range(random.integers(1, most + 1)))

    refinement = Refinement(group(3), group(3), group(3), limit) if limit else None
    fields = {"soft": True, "refinement": refinement} | fields
    made = Pass(features, window, tuple(Stage(group(per_stage), NO_FLOOR) for _ in range(stages)), **fields)
    patches = random_patches(random, made)
    done = []
    for stage in made.stages:
        exits, sums = Cascade(replace(made, stages=(*done, stage), refinement=None)).run_patches(patches)
        done.append(Stage(stage.learners, int(np.quantile(sums[exits > len(done)], 1 - kept ** (1 / stages)))))
    return replace(made, stages=tuple(done))


def channel_pass(random, window, views=(0,), color=False, **fields):
    def feature(random, window):
        if color and random.random() < 0.5:
            ends = description_length(window), description_length(window, color)
            return *random.integers(*ends, size=2).tolist(), int(random.choice(views))
        return *random.integers(description_length(window), size=2).tolist(), int(random.choice(views))

    def tree(random, window):
        return random_tree(random, window, 3, feature=feature)

    return random_pass(random, window, 8, tree, **{"features": "color-" * color + "channels", "kept": 0.3} | fields)


def gradient_pass(random, window, stages=8, **fields):
    """Its features name each channel about as often."""

    def place():
        channel = random.integers(4)
        places = [each for each in gradients.places(window) if each[2] == channel]
        return places[random.integers(len(places))]

    def tree(random, window):
        made = random_tree(random, window, 3, feature=lambda *_: place() + place())
        patch = random_picture(int(random.integers(2**31)), window)[None]
        bytes_at = dict(zip(gradients.places(window), gradients.describe_all(patch)[0].tolist(), strict=True))
        return replace(made, thresholds=tuple(bytes_at[each[:3]] - bytes_at[each[3:]] for each in made.features))

    return random_pass(random, window, stages, tree, features="gradients", **fields)


def with_network(random, source, shapes=((3, 21, 5), (1, 15, 7)), limit=96, kept=0.5, shared=False, **traits):
    """A pass of channels, ended by a network whose hidden layers have these blocks, inputs and units a block."""
    patches = random_patches(random, source)
    outputs = len(Network((), 0, limit, **traits).outputs)
    layers = random_layers(random, describe_all(patches, source.color), (*shapes, (1, None, outputs)), shared)
    made = replace(source, refinement=None, network=Network(layers, NO_FLOOR, limit, **traits))
    floor = int(np.quantile(Cascade(made).running_sums(patches)[-1], 1 - kept))
    return replace(made, network=replace(made.network, floor=floor))


def with_points(model, window=(16, 12), margin=1, names=("tip", "left side", "right side"), seed=0):
    random, (width, height) = np.random.default_rng(seed), window
    patches = random_picture(seed, (width, 300 * height)).reshape(300, height, width)
    layers = random_layers(random, describe_all(patches), ((3, 21, 5), (1, None, 2 * len(names))))
    shape = tuple(map(tuple, random.integers(-120, 120, (len(names), 2)).tolist()))
    check_model(model := replace(model, points=Points(names, shape, window, margin, layers)))
    return model


def random_layers(random, descriptions, shapes, shared=False):
    values, layers = descriptions.astype(np.int64), []
    for blocks, count, each in shapes:
        length = values.shape[1]
        inputs = np.sort([random.permutation(length)[:count] for _ in range(blocks)])
        copies = blocks if shared else 1
        if copies > 1 and not layers:  # as in a convolution; a later layer's blocks differ in shape
            inputs = np.sort(random.permutation(length // 2)[:count]) + random.integers(length // 2, size=(blocks, 1))
        weights = random.integers(-8, 8, (blocks * each // copies, inputs.shape[1]))
        totals = (values[:, inputs.repeat(each, 0)] * np.tile(weights, (copies, 1))).sum(axis=2)
        totals = totals.reshape(-1, len(weights))
        # Centred and spread so that units are clamped at both ends now and then.
        biases, gains = -np.median(totals, axis=0).astype(int), random.integers(-255, 256, len(weights))
        shift = max(int(totals.std(axis=0).mean()).bit_length(), 1)
        values = (((totals + biases) * gains) >> shift).clip(0, 255).reshape(300, -1)
        rows = (tuple(map(tuple, table.tolist())) for table in (inputs, weights))
        layers.append(Layer(*rows, tuple(biases.tolist()), tuple(gains.tolist()), shift, copies > 1))
    return tuple(layers)


def model_of(*passes, grid=None, **fields):
    grid = grid or Grid(32, 1, 0)
    scan = ScanDefaults(max(passes[0].window[0] * grid.shrink // 32, 1), 16384, 1260)
    defaults = {"label": "thing", "training": {}, "scan": scan, "merge": Strongest(30), "zero": 0}
    model = Model(**defaults | {"goals": Goals(60000, 32000)} | fields, grid=grid, passes=passes)
    check_model(model)
    return model


def as_imported(first, skip_stage=0, **fields):
    """A model that scans as OpenCV does."""
    return model_of(first, **{"grid": Grid(32, 2, 0, opencv=OpenCvScan(skip_stage)), "merge": Neighbors(1)} | fields)


def small_model(seed=0):
    """Shaped like `face`: a sparse, thinned gate with a refinement, and a verifier on larger patches."""
    random = np.random.default_rng(seed)
    gate = random_pass(random, (12, 12), 8, limit=96, kept=0.05)
    verifier = random_pass(random, (24, 24), 5, carry=4, kept=0.5)
    return model_of(gate, verifier, grid=Grid(64, 2, 1, thinned=True), zero=-200)


def network_model(seed=0, shapes=((3, 21, 5), (1, 15, 7)), color=False):
    """A gate, a sieve whose network moves the box, and a verifier that also scores borderline patches mirrored."""
    random = np.random.default_rng(seed)
    gate = gradient_pass(random, (12, 12), 4, limit=64, kept=0.2)
    sieve = channel_pass(random, (12, 10), color=color, kept=0.7, carry=8)
    sieve = with_network(random, sieve, ((2, 9, 3),) * (seed % 3), kept=0.7)
    verifier = channel_pass(random, (20, 20), color=color, kept=0.8, carry=4, margin=(2, 0, 5)[seed % 3])
    verifier = with_network(random, verifier, shapes, 200 * (seed % 2), 0.7, shared=seed % 4 < 2)
    borderline = verifier.network.floor - 20, verifier.network.floor + 60
    verifier = replace(verifier, network=replace(verifier.network, mirror_range=borderline))
    return model_of(gate, sieve, verifier, grid=Grid(64, 2, 1, thinned=True))


def labelled_model(seed=0, labels=("ring", "bar", "dot"), stretch=700, deciding=2, color=False):
    """One or two passes that decide, and then one that gives each box its label and its shape."""
    random = np.random.default_rng(seed)
    gate = gradient_pass(random, (12, 12), 4, limit=64, kept=0.02)
    verifier = with_network(random, channel_pass(random, (12, 10), kept=0.7, carry=8), kept=0.7)
    offsets = tuple(random.integers(-50, 50, len(labels)).tolist())
    last = channel_pass(random, (16, 16), color=color, kept=1, carry=16, margin=2 * color)
    last = with_network(random, last, limit=64 * (seed % 2), kept=0.9, stretch=stretch, offsets=offsets)
    if seed % 2 and labels:
        sizes = tuple((20 + 5 * n, 28 + 9 * n) for n in range(len(labels)))
        last = replace(last, network=replace(last.network, sizes=sizes, misfit=90))
    passes = *(gate, verifier)[:deciding], last
    return model_of(*passes, grid=Grid(64, 2, 1, thinned=True), label=labels or "thing")


def random_model(seed):
    """Any shape that trees of pixel pairs can have."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    def any_pass(smallest, largest, **fields):
        window = tuple(int(side) for side in random.integers(smallest, largest + 1, 2))
        reach, depths = pick(3, 100, 100, 32767), pick((1,), (2,), (4,), (1, 2, 3, 5))
        return random_pass(
            random,
            window,
            int(random.integers(1, 9)),
            lambda random, window: random_tree(random, window, pick(*depths), reach),
            per_stage=pick(1, 1, 3),
            limit=pick(0, 0, 40, 256),
            soft=pick(True, True, False),
            **fields,
        )

    passes = [any_pass(4, 16, kept=pick(0.02, 0.3))]
    for _ in range(pick(0, 1, 1, 2)):
        passes.append(any_pass(6, 26, kept=0.6, carry=pick(0, 5, 16)))
    border = int(random.integers((min(passes[0].window) + 1) // 2))
    grid = Grid(pick(16, 27, 32, 64, 77, 150), pick(1, 2, 2, 3, 4), border, pick(True, False))
    merge = Strongest(pick(0, 30, 60, 100), pick("area", "side"))
    return model_of(*passes, grid=grid, merge=merge, zero=pick(0, -50000))
