"""The C of colour models against the reference, in each of the cameras' formats."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector, verify
from cascadec.compiler.chips import measure
from cascadec.compiler.emitting.self_test import self_test_files
from cascadec.compiler.pixel_formats import to_planes
from cascadec.detector import KEEP_ALL, Detector, InputError, Scan, Tracker
from cascadec.detector.model import Grid
from cascadec.detector.one_window import WindowScorer
from cascadec.detector.pixel_formats import PIXEL_FORMATS
from support.building import STRICT
from support.models import channel_pass, color_picture, model_of, network_model, random_pass, random_picture

FRAME = (90, 130)


@pytest.mark.parametrize(
    ("seed", "pixel_format", "target", "scan"),
    [
        (0, "yuyv", "cortex-m4", Scan(max_size=40)),
        (1, "uyvy", "avr", Scan(rotate=90)),
        (2, "rgb565le", "cortex-m0", Scan(rotate=270, mirror=True, min_size=10)),
        (3, "rgb565be", "cortex-m4", Scan(max_work=3_000_000)),
        (4, "rgb888", "host", Scan(rotate=180)),
        (5, "bgr888", "generic", Scan(max_size=30, max_work=2_000_000)),
    ],
)
def test_c_equals_python(seed, pixel_format, target, scan):
    model, scan = network_model(seed, color=True), dataclasses.replace(scan, threshold=KEEP_ALL)
    options = Options(target, FRAME, scan=scan, pixel_format=pixel_format, input="all")
    compiled = CompiledDetector(generate(model, options), [*STRICT, "-O0"])
    reference = Detector(model, options.scan)
    for size in (FRAME, (61, 47)):
        picture = color_picture(seed, size)
        trace = reference.trace(picture)
        assert not np.array_equal(reference.trace(picture[..., ::-1]), trace) and (trace[:, 1] == 2).any()
        # Any bytes at all are a frame, though not all are some RGB picture's.
        frame = random_picture(seed, (size[0] * PIXEL_FORMATS[pixel_format].bytes, size[1]))
        for call in (Call(garbage=1, padding=3, offset=1), Call(rows=1 + seed, garbage=2)):
            assert np.array_equal(compiled.trace(picture, call), trace)
            assert compiled.camera_result(frame, call) == reference.result(to_planes(frame, pixel_format))
    clip = [np.roll(color_picture(seed, FRAME), 2 * number, 1) for number in range(4)]
    scenes = list(map(Tracker(model, options.scan), clip))
    assert list(compiled.track(clip)) == scenes != list(map(Tracker(model, options.scan), np.flip(clip, 3)))
    scorer = WindowScorer(model, options.scan)
    windows = [color_picture(number, scorer.size) for number in range(100)]
    passes = [scorer(window).passes for window in windows]
    assert [list(map(tuple, compiled.trace_window(window)[:, 4:])) for window in windows] == passes
    assert max(map(len, passes)) == 3


@pytest.mark.parametrize("seed", range(4))
def test_rows_keep_enough_chroma_however_boxes_move(seed):
    random = np.random.default_rng(seed)
    windows = (2 * random.integers(4, 14, (2, 2))).tolist()
    later = [channel_pass(random, tuple(each), (0, 3), color=True, limit=256, margin=seed % 3) for each in windows]
    grid = Grid((16, 27, 64, 150)[seed], 1 + seed % 2, 2)
    model = model_of(random_pass(random, (8, 7), 3, limit=256, kept=0.05), *later, grid=grid)
    scan = Scan(threshold=KEEP_ALL, max_size=12 * grid.shrink // 32, max_work=10**8 if seed % 2 else None)
    options, picture = Options(frame=FRAME, scan=scan, pixel_format="yuyv", input="rows"), color_picture(seed, FRAME)
    compiled = CompiledDetector(generate(model, options), [*STRICT, "-O0"])
    trace = Detector(model, options.scan).trace(picture)
    assert (trace[:, 1] == 1).any() and np.array_equal(compiled.trace(picture, Call(rows=1, garbage=1)), trace)


def test_the_self_test_notices_swapped_colours():
    library = generate(network_model(color=True), Options(frame=(48, 40), pixel_format="rgb888", input="window"))
    files = library.files | self_test_files(library)
    swapped = {path: text.replace("out, out + rows);", "out + rows, out);") for path, text in files.items()}
    outcomes = [
        CompiledDetector(dataclasses.replace(library, files=each), STRICT).self_test() for each in (files, swapped)
    ]
    assert outcomes[0] == 0 != outcomes[1]


def test_a_grey_camera_is_refused():
    with pytest.raises(InputError, match=r"needs colour.*--pixel-format"):
        generate(network_model(color=True))


def test_a_grey_model_has_no_code_for_colour():
    library = generate(network_model(), Options(pixel_format="rgb565le", input="all"))
    assert not any("chroma" in text or "tint_" in text for text in library.files.values())


@pytest.mark.tools
def test_verify_keeps_a_cortex_m4_within_its_cap():
    model = network_model(1, color=True)
    model = replace(model, passes=model.passes[::2])
    options = Options("cortex-m4", (48, 40), scan=Scan(max_work=900_000), pixel_format="rgb565be", input="all")
    assert verify(model, options=options).coverage.accepted


@pytest.mark.tools
@pytest.mark.parametrize(("target", "pixel_format"), [("avr", "rgb565le"), ("mcs51", "yuyv")])
def test_on_8_bit_chips(target, pixel_format):
    model, picture = network_model(1, color=True), color_picture(0, (40, 36))
    model = replace(model, passes=model.passes[:2])
    options = Options(target, (40, 36), scan=Scan(threshold=KEEP_ALL), pixel_format=pixel_format, input="rows")
    result = Detector(model, options.scan).result(picture)
    assert result.boxes and measure(generate(model, options), [picture], Call(rows=1)).results == (result,)
