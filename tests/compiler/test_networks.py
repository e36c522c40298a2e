"""The C of networks against the reference, through each of its dot products."""

import numpy as np
import pytest
from msgspec.structs import replace

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector
from cascadec.compiler.chips import measure
from cascadec.detector import KEEP_ALL, CheckError, Detector, Scan
from cascadec.detector.model import Grid, Layer, Network
from cascadec.detector.one_window import REJECTED, WindowScorer
from cascadec.detector.work import MAX_WORK
from support.building import STRICT
from support.models import NO_FLOOR, channel_pass, model_of, network_model, random_pass, random_picture

FRAME = (110, 90)
EVERYTHING = Scan(threshold=KEEP_ALL)
WIDE = ((2, 300, 6), (3, 8, 2), (1, 6, 9))
WAYS = {"vectors": [], "words": ["-U__SSE2__", "-U__ARM_NEON"], "bytes": ["-U__BYTE_ORDER__"]}


def extreme_model():
    """The largest sums that weights can give, on inputs that are all 255, of which one is read many times."""
    random = np.random.default_rng(0)
    full = Layer(((0,),), ((0,),) * 520, (255,) * 520, (1,) * 520, 0)
    inputs = (*range(520), *[7] * 8)
    weights = tuple((weight,) * len(inputs) for weight in (7, -8, 7, -8, -8, 7, -8, 7))
    biases = tuple(-255 * sum(row) + 30 * number + 9 for number, row in enumerate(weights))
    last = Layer((tuple(range(8)),), ((1, 2, 3, 4, 5, 6, 7, -8),) * 4, (0, 2**21, -(2**21), 0), (3, 255, 255, -255), 2)
    network = Network((full, Layer((inputs,), weights, biases, (1,) * 8, 0), last), NO_FLOOR, 50)
    return model_of(
        random_pass(random, (12, 12), 4, kept=0.003), replace(channel_pass(random, (8, 8)), network=network)
    )


@pytest.mark.parametrize(
    ("seed", "target", "way", "rotate"),
    [
        (0, "host", "vectors", 0),
        (1, "cortex-m0", "vectors", 90),
        (2, "cortex-m0", "words", 0),
        (3, "cortex-m4", "words", 180),
        (4, "avr", "bytes", 0),
    ],
)
def test_c_equals_python(seed, target, way, rotate):
    model, scan = network_model(seed, *[WIDE] * (seed % 2)), Scan(threshold=KEEP_ALL, rotate=rotate)
    library = generate(model, Options(target, FRAME, scan=scan))
    detector, reference = CompiledDetector(library, [*STRICT, "-O1", *WAYS[way]]), Detector(model, scan)
    picture = random_picture(seed, FRAME)
    trace = reference.trace(picture)
    assert {8, 9} <= set(trace[trace[:, 1] == 2, 4])  # the last network both rejects and accepts
    sure = replace(model.passes[2], network=replace(model.passes[2].network, mirror_range=None))
    assert not np.array_equal(Detector(replace(model, passes=(*model.passes[:2], sure)), scan).trace(picture), trace)
    for rows in (0, 1):
        assert np.array_equal(detector.trace(picture, Call(rows=rows, garbage=rows)), trace)
        assert detector.result(picture, Call(rows=rows, garbage=2)) == reference.result(picture)
    scorer = WindowScorer(library.search.model)
    windows = [random_picture(number, scorer.size) for number in range(150)]
    scores = [scorer(window).score for window in windows]
    assert list(map(detector.score_window, windows)) == scores and set(scores) - {REJECTED}


@pytest.mark.parametrize("way", WAYS)
def test_the_largest_sums(way):
    model, picture = extreme_model(), random_picture(0, FRAME)
    detector = CompiledDetector(generate(model, Options("host", FRAME, scan=EVERYTHING)), [*STRICT, "-O1", *WAYS[way]])
    result = Detector(model, EVERYTHING).result(picture)
    assert result.boxes and detector.result(picture) == result


def layered_model(shapes, weight=1, labels=()):
    """Every window reaches a network whose layers have these inputs and units, and only that weight."""
    random = np.random.default_rng(0)
    layers = tuple(
        Layer((tuple(inputs),), ((weight,) * len(inputs),) * units, (0,) * units, (1,) * units, 8)
        for inputs, units in (*shapes, (range(4), 4 + len(labels)))
    )
    network = Network(layers, NO_FLOOR, 0, offsets=(0,) * len(labels))
    passes = random_pass(random, (8, 8), 1, kept=1), replace(channel_pass(random, (28, 28), kept=1), network=network)
    return model_of(*passes, grid=Grid(32, 4, 0), label=labels or "thing")


@pytest.mark.tools
@pytest.mark.parametrize(("inputs", "weight", "labels"), [(4, 1, ("a", "b")), (256, -8, ()), (1000, 2, ())])
def test_many_units_take_no_more_than_their_work(inputs, weight, labels):
    model = layered_model([(range(inputs), 4), *[(range(4), 4096)] * 4], weight, labels)
    scan, picture = Scan(threshold=KEEP_ALL, max_work=MAX_WORK), random_picture(0, (8, 8))
    cost = measure(generate(model, Options("cortex-m4", (8, 8), scan=scan, input="frame")), [picture])
    assert cost.results[0].boxes and cost.frames[0] <= Detector(model, scan).work(picture)


@pytest.mark.parametrize(("inputs", "weight"), [(range(264), -8), ([0] * 257, 1)])
def test_a_cap_is_refused_where_the_rates_of_networks_do_not_hold(inputs, weight):
    model, capped = layered_model([(inputs, 4)], weight), Scan(max_work=MAX_WORK)
    for options in ({"scan": capped}, {"input": "video"}):
        with pytest.raises(CheckError, match="more instructions than its cap"):
            generate(model, Options("cortex-m4", FRAME, **options))
    assert generate(model, Options("cortex-m3", FRAME, scan=capped)).cap
    assert generate(model, Options("cortex-m4", FRAME))


@pytest.mark.tools
@pytest.mark.parametrize("target", ["cortex-m0", "cortex-m3", "cortex-m4", "cortex-m55", "rv32", "avr"])
def test_on_chips(target):
    for model, frame in ((network_model(1, WIDE), (70, 60)), (extreme_model(), FRAME)):
        picture = random_picture(0, frame)
        result = Detector(model, EVERYTHING).result(picture)
        assert result.boxes
        assert measure(generate(model, Options(target, frame, scan=EVERYTHING)), [picture]).results == (result,)


@pytest.mark.tools
def test_the_8051s_stack_holds_a_scan():
    model, picture = network_model(1), random_picture(0, (40, 36))
    model = replace(model, passes=model.passes[:2])
    library = generate(model, Options("mcs51", (40, 36), scan=EVERYTHING, input="rows"))
    result = Detector(model, EVERYTHING).result(picture)
    assert result.boxes and measure(library, [picture], Call(rows=1)).results == (result,)
