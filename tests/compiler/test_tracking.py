"""NAME_track against the reference tracker: its objects, ids and work in every frame."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import verify, verify_library
from cascadec.compiler.checks.host import CompiledDetector
from cascadec.compiler.chips import Call, Firmware
from cascadec.compiler.chips.jobs import clip_jobs
from cascadec.compiler.emitting.self_test import self_test_files
from cascadec.compiler.reference import reference_tracker
from cascadec.detector import KEEP_ALL, Box, CheckError, InputError, LineCounter, Scan, TrackedObject
from cascadec.detector.model import Goals, Grid, Overlapping
from support.building import SANITIZED, STRICT, build_and_run, write_files
from support.clips import head, noisy, random_clip, with_faces
from support.kinds import kind_pass
from support.models import as_imported, model_of, network_model, random_model, small_model

FRAME = 120, 96
FEW = Scan(max_boxes=12)


def other_kind(name):
    random = np.random.default_rng(3)
    if name == "covariance":
        return model_of(
            kind_pass(random, name, "tree", (12, 12), kept=0.05), grid=Grid(64, 2, 1), merge=Overlapping(50), zero=2
        )
    if name == "haar":
        return model_of(kind_pass(random, name, "histogram", (12, 14), kept=0.01), grid=Grid(40, 2, 2))
    return as_imported(kind_pass(random, name, "subset" if name == "lbp" else "tree", (20, 16), kept=0.02), zero=2)


def scenes_wanted(library, frames, call):
    return list(map(reference_tracker(library, call.options(library)), frames))


@pytest.mark.parametrize(
    ("model", "target", "pixel_format"),
    [
        *((seed, ("host", "generic", "avr")[seed % 3], "gray") for seed in range(1, 7)),
        ("network", "host", "gray"),
        ("network", "generic", "rgb565be"),
        ("haar", "host", "yuyv"),
        ("haar-opencv", "generic", "gray"),
        ("lbp", "host", "gray"),
        ("covariance", "host", "gray"),
    ],
)
def test_the_c_follows_as_python_does(model, target, pixel_format):
    model = (
        network_model() if model == "network" else other_kind(model) if isinstance(model, str) else random_model(model)
    )
    options = Options(
        target, (64, 56) if target == "avr" else FRAME, scan=FEW, pixel_format=pixel_format, input="video"
    )
    library, frames = generate(model, options), random_clip(0, options.frame)
    compiled, objects = CompiledDetector(library, ["-O1"]), 0
    narrow = Call(padding=3, offset=1, threshold=KEEP_ALL, min_size=library.search.levels[1].smallest)
    for call in (
        Call(garbage=1),
        replace(narrow, max_work=library.tracking.least_work),
        Call(threshold=KEEP_ALL, max_work=10**9),
    ):
        wanted = scenes_wanted(library, frames, call)
        assert list(compiled.track(frames, call)) == wanted
        objects += sum(len(scene.objects) for scene in wanted)
    assert objects > 20


@pytest.mark.tools
@pytest.mark.parametrize(
    ("model", "target", "pixel_format"),
    [
        (network_model(), "host", "gray"),
        (random_model(6), "cortex-m0", "rgb888"),
        (other_kind("haar-opencv"), "generic", "gray"),
    ],
    ids=["network", "colour", "imported"],
)
def test_misuse_random_videos_and_crossings_under_the_sanitizers(tmp_path, model, target, pixel_format):
    library = generate(model, Options(target, FRAME, scan=FEW, pixel_format=pixel_format, input="video"))
    write_files(tmp_path, library.files)
    output = build_and_run(tmp_path, [*STRICT, *SANITIZED, Path(__file__).with_name("tracking.c"), "thing.c"], ["gcc"])
    (objects, size), *steps = ([int(word) for word in line.split()] for line in output.splitlines())
    assert objects > 0 and (target != "host" or size < library.ram_video < size + 1500)
    counter = LineCounter(10, 80, 90, 20, room=12)
    for id, x, y, side, *counts in steps:
        counter.update([TrackedObject(Box(x, y, side, side, 0), id)])
        assert [counter.forward, counter.backward] == counts
    assert min(counter.forward, counter.backward) > 10


@pytest.mark.tools
@pytest.mark.parametrize("target", ["cortex-m0", "cortex-m7", "cortex-m55", "rv32", "avr", "mcs51"])
def test_chips_follow_as_python_does(target):
    small = target in ("avr", "mcs51")
    model = small_model()
    if target == "mcs51":  # whose 64 KB leave no room for a second pass
        model = model_of(model.chain.gate, grid=Grid(64, 2, 1), goals=Goals(0, 0))
    library = generate(model, Options(target, (48, 40) if small else FRAME, scan=Scan(max_boxes=4), input="video"))
    frames, call = random_clip(1, library.options.frame, 12 if small else 40), Call(garbage=1, threshold=KEEP_ALL)
    wanted = scenes_wanted(library, frames, call)
    assert [answer.scene for answer in Firmware(library).run(clip_jobs(library, frames, call))] == wanted
    assert any(scene.objects for scene in wanted)


@pytest.mark.tools
@pytest.mark.parametrize("model", ["face", "face-tiny"])
def test_a_cortex_m4_takes_no_more_instructions_than_the_work(model):
    library, random = generate(model, Options("cortex-m4", input="video")), np.random.default_rng(0)
    tiled = np.tile(head(24)[11:38, 11:38], (9, 14))[:240]
    frames = [with_faces((100 + 3 * number, 70, 30 + 4 * number)) for number in range(25)]
    frames += [tiled[:, :320]] * 60 + [tiled[:, number : number + 320] for number in range(20)]
    frames += [*random.integers(0, 256, (10, 240, 320), np.uint8), *[np.zeros((240, 320), np.uint8)] * 20]
    answers = Firmware(library).run(clip_jobs(library, noisy(frames), Call()))
    assert all(answer.costs[0] <= answer.scene.work <= library.tracking.max_work for answer in answers)
    assert max(len(answer.scene.objects) for answer in answers) > 40
    ram = max(answer.memory + answer.stack for answer in answers)
    assert ram <= library.ram_video <= 1.05 * ram


def test_the_self_test_runs_the_tracker():
    library = generate(small_model(), Options(frame=(64, 48), input="video"))
    files = library.files | self_test_files(library)
    assert CompiledDetector(replace(library, files=files), ["-O0"]).self_test() == 0
    files["thing.c"] = files["thing.c"].replace("#define SLIDE_WORK", "#define SLIDE_WORK 0 //")
    assert CompiledDetector(replace(library, files=files), ["-O0"]).self_test() == 5


def test_a_frame_that_only_opencvs_own_level_fits_is_refused():
    model = as_imported(kind_pass(np.random.default_rng(0), "lbp", "set", (24, 24), stages=1))
    options = Options(frame=(31, 31), scan=Scan(min_size=30, scale_step=1.3))
    assert generate(model, options).ram_frame
    with pytest.raises(InputError, match="--frame 31x31 is too small"):
        generate(model, replace(options, input="video"))


def test_verify_compares_clips_and_sees_a_changed_rule():
    options = Options(frame=(64, 48), input="video")
    report = verify(small_model(), random_clip(0, (128, 96), 8), options)
    assert report.video.given == 1 and report.video.objects > 0 and "tracked boxes" in str(report)
    library = generate(small_model(), options)
    changed = library.files["thing.c"].replace("#define SCAN_PERIOD 7", "#define SCAN_PERIOD 6")
    with pytest.raises(CheckError, match=r"differ on this machine, in frame \d+ of a moving object"):
        verify_library(replace(library, files=library.files | {"thing.c": changed}))
