"""The generated C against the reference: every window's exit and sum, and then the boxes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector
from cascadec.detector import KEEP_ALL, Detector, Scan
from cascadec.detector.model import Goals, Grid, Overlapping, Strongest
from cascadec.detector.one_window import REJECTED, WindowScorer
from cascadec.detector.pixel_formats import PIXEL_FORMATS, to_frame, to_grey
from support.building import STRICT
from support.kinds import random_learner
from support.models import model_of, random_model, random_pass, random_picture, small_model

FRAME = (150, 131)
EVERYTHING = Scan(threshold=KEEP_ALL)


def compiled(model, options, flags=()):
    return CompiledDetector(generate(model, options), [*STRICT, "-O1", *flags])


def check_equal(detector, reference, picture, **how):
    trace, result = reference.trace(picture), reference.result(picture)
    options = detector.library.options
    for rows in [0] * options.takes_frames + [1, 7] * options.takes_rows:
        call = Call(rows=rows, **{"garbage": rows} | how)
        assert np.array_equal(detector.trace(picture, call), trace)
        assert detector.result(picture, call) == result
    return trace, result


@pytest.mark.parametrize("seed", [*range(1, 11), 12, 14])  # those whose last pass sees a window
def test_random_models(seed):
    model = random_model(seed)
    if seed % 3 == 0:  # the smallest code, and as many sweeps as help
        model = structs.replace(model, goals=Goals(0, 0))
    scan = Scan(threshold=KEEP_ALL, scale_step=(None, 1.1, 2)[seed // 2 % 3], max_boxes=(None, 3)[seed % 5 == 0])
    target, inputs = ("host", "cortex-m0", "cortex-m55", "cortex-m4")[seed % 4], ("both", "rows", "frame")[seed // 5]
    detector, reference = compiled(model, Options(target, FRAME, scan=scan, input=inputs)), Detector(model, scan)
    trace, _ = check_equal(detector, reference, random_picture(seed, FRAME))
    assert trace[:, 1].max() == len(model.passes) - 1
    check_equal(detector, reference, random_picture(seed, (FRAME[0] - seed, FRAME[1] - 2 * seed)), offset=1, padding=3)
    scorer = WindowScorer(model)
    for picture in (random_picture(number, scorer.size) for number in range(40)):
        verdict = scorer(picture)
        assert detector.score_window(picture, Call(garbage=seed, padding=1)) == verdict.score
        assert list(map(tuple, detector.trace_window(picture)[:, 4:])) == verdict.passes


@cache
def small_pair(target):
    model = small_model()
    return compiled(model, Options(target, FRAME, scan=EVERYTHING)), Detector(model, EVERYTHING)


@pytest.mark.parametrize("target", ["host", "avr"])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, FRAME[0]), st.integers(1, FRAME[1]), st.integers(0, 9), st.integers(0, 7))
def test_any_frame_size_stride_and_address(target, width, height, padding, offset):
    check_equal(*small_pair(target), random_picture(width, (width, height)), padding=padding, offset=offset)


@pytest.mark.parametrize("target", ["host", "avr"])
def test_black_white_and_chequered_frames(target):
    y, x = np.indices(FRAME[::-1])
    for pattern in (x < 0, x >= 0, (x + y) % 2, (x // 2 + y // 2) % 2, (x // 9 + y // 7) % 2):
        check_equal(*small_pair(target), (255 * pattern).astype(np.uint8))


def test_options_at_run_time_mean_what_a_scan_does():
    detector, _ = small_pair("host")
    picture, seen = random_picture(3, FRAME), set()
    for threshold, sizes in ((KEEP_ALL, (24, 16384)), (450, (24, 16384)), (KEEP_ALL, (33, 50)), (KEEP_ALL, (41, 41))):
        result = Detector(small_model(), Scan(*sizes, threshold=threshold)).result(picture)
        for rows in (0, 4):
            assert (
                detector.result(picture, Call(rows=rows, threshold=threshold, min_size=sizes[0], max_size=sizes[1]))
                == result
            )
        seen.add(tuple(result.boxes))
    assert len(seen) == 4


@pytest.mark.parametrize("max_boxes", [None, 5])
def test_a_frame_packed_with_objects(max_boxes):
    random = np.random.default_rng(0)
    model = model_of(random_pass(random, (8, 8), 1, kept=1, limit=256), grid=Grid(64, 1, 3), merge=Strongest(100))
    scan = replace(EVERYTHING, max_boxes=max_boxes)
    detector = compiled(model, Options("generic", FRAME, scan=scan))
    _, result = check_equal(detector, Detector(model, scan), random_picture(0, FRAME))
    assert result.truncated == bool(max_boxes)
    assert len(result.boxes) > 0.9 * detector.library.max_boxes


@pytest.mark.parametrize("frame", [(16384, 70), (70, 16384), (1500, 1400)])
def test_the_longest_frames_and_boxes_too_large_for_a_byte(frame):
    model, scan = small_model(), replace(EVERYTHING, min_size=50 if 70 in frame else 200)
    picture = (
        random_picture(1, (-(-frame[0] // 4), -(-frame[1] // 4))).repeat(4, 0).repeat(4, 1)[: frame[1], : frame[0]]
    )
    _, result = check_equal(compiled(model, Options("generic", frame, scan=scan)), Detector(model, scan), picture)
    assert result.boxes


@pytest.mark.parametrize("pixel_format", list(PIXEL_FORMATS)[1:])
def test_cameras_formats(pixel_format):
    # The levels of one model read the frame itself, and for the other it is only halved.
    model = small_model() if "565" in pixel_format else model_of(small_model().passes[0], grid=Grid(64, 2, 0))
    target = "avr" if pixel_format in ("uyvy", "rgb565le") else "cortex-m4"
    detector = compiled(model, Options(target, FRAME, scan=EVERYTHING, pixel_format=pixel_format))
    frame = to_frame(np.stack([random_picture(seed, (149, 131)) for seed in range(3)], axis=-1), pixel_format)
    result = Detector(model, EVERYTHING).result(to_grey(frame, pixel_format))
    assert result.boxes
    for call in (Call(garbage=1), Call(rows=2, offset=1, padding=1, garbage=2)):
        assert detector.camera_result(frame, call) == result


@pytest.mark.parametrize("pixel_format", PIXEL_FORMATS)
def test_grey_is_the_luma_of_bt_601(pixel_format):
    colours = np.random.default_rng(0).integers(0, 256, (50, 40, 3)).astype(np.uint8)
    colours[0, :2] = [[0] * 3, [255] * 3]
    grey = to_grey(to_frame(colours, pixel_format), pixel_format)
    assert np.abs(grey - colours @ [0.299, 0.587, 0.114]).max() < (6 if "565" in pixel_format else 1)
    assert grey[0, :2].tolist() == [0, 255]


def test_a_turned_and_mirrored_sensor():
    model, scan = random_model(2), replace(EVERYTHING, rotate=90, mirror=True)
    detector = compiled(model, Options("generic", FRAME, scan=scan))
    _, result = check_equal(detector, Detector(model, scan), random_picture(2, FRAME))
    assert result.boxes


def test_the_one_window_call_alone():
    model = model_of(random_pass(np.random.default_rng(0), (9, 14), 4, kept=0.5, limit=50), zero=7)
    detector, scorer = (
        compiled(model, Options("avr", input="window", pixel_format="yuyv"), ["-Wno-unused-parameter"]),
        WindowScorer(model),
    )
    pictures = [random_picture(seed, (9, 14)) for seed in range(30)]
    scores = [detector.score_window(picture) for picture in pictures]
    assert scores == [scorer(picture).score for picture in pictures]
    assert REJECTED in scores and len(set(scores)) > 3
    # With one pass, that is the window that a scan of the same picture sees.
    exit, total = Detector(model, Scan(max_size=9)).trace(pictures[0])[0, 4:]
    assert scorer(pictures[0]).passes == [(exit, total)]


def test_a_window_that_gets_through_is_a_yes_where_boxes_count_windows():
    model = model_of(random_pass(np.random.default_rng(0), (9, 14), 4, kept=0.5), merge=Overlapping(0), zero=999)
    detector, scorer = compiled(model, Options(frame=(9, 14))), WindowScorer(model)
    pictures = [random_picture(seed, (9, 14)) for seed in range(30)]
    scores = [detector.score_window(picture) for picture in pictures]
    assert scores == [scorer(picture).score for picture in pictures]
    assert max(scores) > 0 and all(score >= 0 or score == REJECTED for score in scores)


@pytest.mark.parametrize("target", ["avr", "cortex-m0"])
def test_tabled_trees_of_a_feature_that_is_no_difference_of_bytes(target):
    random, trees = np.random.default_rng(0), random_learner("haar", "tree", (0,))
    source = random_pass(random, (12, 12), 4, trees, features="haar", per_stage=4)
    assert any(len(tree.scores) == 4 for stage in source.stages for tree in stage.learners)
    model = model_of(source, goals=Goals(0, 10**6))
    detector = compiled(model, Options(target, (40, 40), scan=EVERYTHING))
    check_equal(detector, Detector(model, EVERYTHING), random_picture(0, (40, 40)))
