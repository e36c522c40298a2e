"""The points of the C, and its aligned patches, against the reference."""

import re
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector
from cascadec.compiler.checks.verification import verify_library
from cascadec.compiler.chips import Firmware
from cascadec.compiler.chips.jobs import clip_jobs, picture_job
from cascadec.compiler.emitting.self_test import self_test_files
from cascadec.compiler.reference import reference_tracker
from cascadec.detector import KEEP_ALL, Box, CheckError, Detector, InputError, Scan, align
from cascadec.detector.budget import Budget
from cascadec.detector.model import Goals, Grid, Overlapping
from support.building import STRICT
from support.clips import random_clip
from support.firmware import edited
from support.models import model_of, network_model, random_model, random_pass, random_picture, small_model, with_points

FRAME = 110, 121
EVERYTHING = Scan(threshold=KEEP_ALL)
FLAGS = [*STRICT, "-O1"]


def grouped_model():
    gate = random_pass(np.random.default_rng(0), (12, 10), kept=0.02)
    return with_points(model_of(gate, grid=Grid(64, 2, 1), merge=Overlapping(50)))


def check_pictures(model, options):
    compiled, reference = CompiledDetector(generate(model, options), FLAGS), Detector(model, options.scan)
    picture = random_picture(1, FRAME)
    assert len({tuple(box.quarters) for box in reference(picture)}) > 1
    for part in (picture, picture[7:, 20:], picture[:40, :33], picture[:9, :50]):
        for call in (Call(garbage=1, padding=3, offset=1), Call(rows=3, garbage=2))[
            : 1 + compiled.library.options.takes_rows
        ]:
            assert compiled.result(part, call) == reference.result(part)
    return compiled


def short_scan(model, share):
    """With that share of the work that the picture takes beyond the least."""
    detector = Detector(model, EVERYTHING)
    least = Budget(detector.search, FRAME).least
    return replace(EVERYTHING, max_work=least + int(share * (detector.work(random_picture(1, FRAME)) - least)))


@pytest.mark.parametrize(
    ("seed", "window", "margin", "target", "pixel_format", "rotate", "mirror"),
    [
        (1, (16, 12), 1, "host", "gray", 0, False),
        (2, (10, 22), 2, "generic", "rgb565be", 90, True),
        (3, (32, 32), 0, "cortex-m0", "yuyv", 180, False),
        (6, (8, 8), 2, "avr", "gray", 0, True),
    ],
)
def test_frames_and_rows_give_pythons_points(seed, window, margin, target, pixel_format, rotate, mirror):
    model, scan = with_points(random_model(seed), window, margin), replace(EVERYTHING, rotate=rotate, mirror=mirror)
    compiled = check_pictures(model, Options(target, FRAME, scan=scan, pixel_format=pixel_format))
    random, picture = np.random.default_rng(seed), random_picture(2, FRAME)
    for reach in (20, 100, 400, 8000):  # whatever a caller puts in a box
        places = (random.integers(-4 * reach, 4 * reach, (3, 2)) + 200) / 4
        box = Box(0, 0, 9, 9, 0, points=dict(zip(model.point_names, places.tolist(), strict=True)))
        size, box_width = random.integers(1, 60, 2).tolist(), int(random.integers(8, 70))
        wanted = align(model, picture, box, size, box_width, mirror)
        assert np.array_equal(compiled.align(picture, box, size, box_width, Call(padding=1)), wanted)
    with pytest.raises(InputError, match="status 2"):
        compiled.align(picture, box, (90, 9), 10)


@pytest.mark.parametrize(
    ("make", "share"),
    [(lambda: with_points(network_model()), 0.6), (lambda: with_points(random_model(7)), 0.6), (grouped_model, 2)],
)
def test_a_cap_leaves_the_same_boxes_with_their_points(make, share):
    model = make()
    scan = short_scan(model, share)
    assert Detector(model, scan).result(random_picture(1, FRAME)).truncated
    check_pictures(model, Options("host", FRAME, scan=scan))


def test_the_mean_of_a_group_gets_its_points_from_frames_alone():
    assert not check_pictures(grouped_model(), Options("host", FRAME, scan=EVERYTHING)).library.ram_rows
    with pytest.raises(InputError, match="--input rows cannot give this model's points"):
        generate(grouped_model(), Options(input="rows"))


@pytest.mark.parametrize(("make", "target"), [(lambda: with_points(network_model()), "host"), (grouped_model, "avr")])
def test_the_tracker_gives_pythons_points(make, target):
    library = generate(make(), Options(target, (80, 64), scan=Scan(max_boxes=6, rotate=270), input="video"))
    compiled, frames = CompiledDetector(library, FLAGS), random_clip(0, (80, 64), 24)
    for work in (library.tracking.least_work, 10**8):
        call = Call(garbage=1, threshold=KEEP_ALL, max_work=work)
        wanted = list(map(reference_tracker(library, call.options(library)), frames))
        assert list(compiled.track(frames, call)) == wanted
        assert {len(box.points) for scene in wanted for box, _ in scene.objects} == {3}


@pytest.mark.parametrize("pixel_format", ["gray", "rgb565le"])
def test_a_cortex_m4_takes_no_more_than_the_work(pixel_format):
    model, picture = with_points(small_model(), (24, 24), 2), random_picture(1, FRAME)
    scan = replace(EVERYTHING, pixel_format=pixel_format, min_size=40, max_boxes=8, max_work=4_000_000)
    library = generate(model, Options("cortex-m4", FRAME, scan=scan, pixel_format=pixel_format, input="all"))
    firmware, reference = Firmware(library), Detector(model, scan)
    for rows in (0, 1):
        (answer,) = firmware.run([picture_job(library, picture, Call(rows=rows))])
        assert answer.result == reference.result(picture) and answer.result.boxes
        assert sum(answer.costs) <= reference.work(picture) + Budget(reference.search, FRAME).merging
    answers = firmware.run(clip_jobs(library, random_clip(0, FRAME, 6), Call()))
    assert any(answer.scene.objects for answer in answers)
    assert all(sum(answer.costs) <= answer.scene.work for answer in answers)


def test_verify_compares_points_and_patches():
    library = generate(with_points(small_model()), Options("host", (64, 48), scan=EVERYTHING, input="frame"))
    for old, new, place in (("offsets[n + 1] - 128", "offsets[n + 1] - 120", "at box 1"), ("at + 128", "at", "patch")):
        with pytest.raises(CheckError, match=place):
            verify_library(edited(library, old, new), [random_picture(0, (64, 48))])


def test_verify_knows_that_under_a_cap_the_threshold_changes_which_windows_are_tried():
    model, picture = with_points(small_model()), random_picture(1, FRAME)
    scan = replace(short_scan(model, 0.3), threshold=10**6)  # so that no work goes to points
    traces = (Detector(model, replace(scan, threshold=each)).trace(picture) for each in (scan.threshold, KEEP_ALL))
    assert not np.array_equal(*traces)
    assert verify_library(generate(model, Options("cortex-m4", FRAME, scan=scan, input="frame")), [picture]).chip


def test_an_8051_is_refused_as_its_stack_would_overflow():
    with pytest.raises(CheckError, match="more stack than mcs51 has"):
        generate(with_points(small_model()), Options("mcs51"))


def test_a_build_that_gives_no_boxes_pays_nothing_for_points():
    model, options = with_points(small_model()), Options("cortex-m4", input="window")
    assert generate(model, options).flash == generate(structs.replace(model, points=None), options).flash
    with pytest.raises(CheckError, match="--input window"):
        generate(model, Options(max_ram=generate(model, Options(input="window")).ram_window + 300))


@pytest.mark.tools
@pytest.mark.parametrize("target", ["avr", "cortex-m0"])
def test_small_chips_give_pythons_points_and_pass_the_self_test(target):
    gate = random_pass(np.random.default_rng(0), (12, 12), kept=0.05)
    model = with_points(model_of(gate, grid=Grid(64, 2, 1), goals=Goals(0, 0)), (12, 12))
    library = generate(model, Options(target, (40, 36), scan=replace(EVERYTHING, max_boxes=3)))
    assert "patch_is_right" in "".join(self_test_files(library).values())
    assert verify_library(library, [random_picture(0, (40, 36))]).boxes


def test_names_stay_text_and_no_private_name_ends_as_a_public_one():
    model = with_points(small_model(), names=('*/ "a"', "names", "ü\\"))
    library = generate(model, Options("host", (64, 48), "zq", scan=Scan(max_work=10**7), input="all"))
    assert CompiledDetector(library, FLAGS)(random_picture(0, (64, 48))) == Detector(model)(random_picture(0, (64, 48)))
    code = re.sub(r'/\*.*?\*/|"[^"]*"', "", "".join(library.files.values()), flags=re.DOTALL)
    words = set(re.findall(r"\b[A-Za-z]\w*", code))
    endings = tuple(word[2:] for word in words if word.startswith(("zq_", "ZQ_")))
    assert "_point" in endings and not [word for word in words if word[:2].lower() != "zq" and word.endswith(endings)]
