"""verify: it passes right C, fails wrong C, and says truly what it covered."""

import os
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector, verify, verify_library
from cascadec.compiler.checks.coverage import CoverageMeter, Share
from cascadec.compiler.test_pictures.camera import camera_frame
from cascadec.compiler.test_pictures.canvases import smallest_canvas
from cascadec.compiler.test_pictures.objects import find_object
from cascadec.compiler.test_pictures.scenes import PictureGenerator
from cascadec.detector import KEEP_ALL, CheckError, Detector, InputError, Scan, load_model, save_model, shipped_models
from cascadec.detector.model import Goals, Pass, Stage, Tree
from cascadec.detector.pixel_formats import PIXEL_FORMATS, to_grey
from cascadec.detector.scanning.options import plan_search
from support.commands import run
from support.firmware import edited, with_self_test
from support.models import model_of, random_picture, small_model

FRAME = (80, 60)


def two_stumps():
    """Passes a window whose first pixel is 11 above its second, and its third 21 above its fourth."""
    stumps = Tree(((0, 0, 1, 0),), (10,), (-5, 31)), Tree(((2, 0, 3, 0),), (20,), (-7, 77))
    stages = Stage(stumps[:1], 0), Stage(stumps[1:], 50)
    return model_of(Pass("pixels", (4, 4), stages, soft=True), goals=Goals(0, 10**6))


def one_lower(library, number):
    """The library with a score of its model changed."""
    stages = library.files["thing.c"].split("The model: its tables", 1)[1]
    return edited(library, stages, re.sub(rf"(?<=[{{,= ]){number}(?=[,;}}])", str(number - 1), stages, count=1))


def test_made_pictures_reach_every_stage():
    options = Options(frame=FRAME, pixel_format="rgb565be", scan=Scan(rotate=90, mirror=True, max_boxes=2))
    found = verify(small_model(), [], options)
    assert found.coverage.reached == Share(13, 13)
    assert found.coverage.scores.done > 0.9 * found.coverage.scores.of
    assert found.boxes and found.coverage.accepted and not found.chip


@pytest.mark.parametrize("name", shipped_models())
def test_the_optimiser_gets_through_each_shipped_model(name):
    model = load_model(name)
    canvas = smallest_canvas(plan_search(model, Scan(min_size=48)), (160, 120))
    found = find_object(canvas, 0, 0)
    trace = Detector(model, Scan(min_size=48)).trace(canvas.zoomed(found.best))
    assert found.accepted
    assert [len(model.passes) - 1, len(model.passes[-1].floors)] in trace[:, [1, 4]].tolist()


def test_coverage_counts_stages_exits_and_scores():
    meter = CoverageMeter(plan_search(two_stumps()))
    seen = []
    for row in ([0, 0, 0, 0], [11, 0, 0, 0], [11, 0, 21, 0]):
        meter.add_picture(np.array([row] * 4, np.uint8))
        coverage = meter.coverage
        seen.append((coverage.reached.done, coverage.rejecting.done, coverage.scores.done, coverage.accepted))
    assert seen == [(1, 1, 1, 0), (2, 2, 3, 0), (2, 2, 4, 1)]


@pytest.mark.parametrize("number", [31, -5], ids=["a box's score", "a rejected window's sum"])
def test_one_changed_number_fails(number):
    library = generate(two_stumps(), Options(frame=(24, 16)))
    with pytest.raises(CheckError, match=r"C and Python differ on this machine.*\n  C: .*sum -?\d+\n  Python: "):
        verify_library(one_lower(library, number))


def test_a_fault_on_the_chip_alone_fails():
    library = generate(two_stumps(), Options("cortex-m0", (24, 16)))
    only_there = "#ifdef __arm__\n#undef MODEL_ZERO\n#define MODEL_ZERO 1\n#endif\ntypedef thing_private_ring"
    with pytest.raises(CheckError, match="differ on cortex-m0"):
        verify_library(edited(library, "typedef thing_private_ring", only_there))


def test_the_self_test_sees_a_changed_number():
    library = with_self_test(generate(two_stumps(), Options(frame=(24, 16))))
    assert CompiledDetector(library, ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]).self_test() == 0
    assert CompiledDetector(one_lower(library, 31)).self_test() == 2
    other_boxes = {name: text.replace("box[0].x == ", "box[0].x == 1 + ") for name, text in library.files.items()}
    assert CompiledDetector(replace(library, files=other_boxes)).self_test() == 3


def test_large_pictures_are_shrunk_and_poor_coverage_is_said(tmp_path):
    save_model(two_stumps(), tmp_path / "m.json")
    Image.new("L", (400, 100)).save(tmp_path / "black.png")
    printed = run("verify", tmp_path / "m.json", tmp_path / "black.png", "--frame", "24x16").stdout
    assert "in 1 picture (1 shrunk to fit --frame)" in printed
    assert "1 of 2 stages reached" in printed and "NOT checked" in printed


def test_the_one_window_call_alone_needs_no_frame():
    options = Options(frame=(1, 1), input="window")
    assert verify(two_stumps(), [], options).coverage.scores == Share(4, 4)
    with pytest.raises(InputError, match="takes no pictures"):
        verify(two_stumps(), [random_picture(0, (4, 4))], options)


def test_the_worst_frame_is_far_worse_than_a_scene():
    generator = PictureGenerator(plan_search(small_model()), FRAME)
    scene = next(sample for sample in generator.pictures() if sample.typical)
    assert generator.work(generator.worst().pixels) > 2 * generator.work(scene.pixels)


@pytest.mark.parametrize("pixel_format", PIXEL_FORMATS)
def test_camera_frames_have_exactly_the_greys_asked_for(pixel_format):
    picture = np.arange(256, dtype=np.uint8)[:, None].repeat(32, 1)
    assert np.array_equal(to_grey(camera_frame(picture, pixel_format), pixel_format), picture)


def test_the_compiled_detector_takes_any_array_up_to_its_frame():
    options = Options(frame=FRAME, scan=Scan(threshold=KEEP_ALL))
    compiled, reference = CompiledDetector(generate(small_model(), options)), Detector(small_model(), options.scan)
    large = random_picture(0, (200, 200))
    for view in (large[3:63, 5:85], large[:120:2, :160:2], large[59::-1, :80], large[:80, :60].T):
        assert compiled(view) == reference(view) != []
    with pytest.raises(InputError, match="200x200 picture is larger than the compiled --frame 80x60"):
        compiled(large)
    with pytest.raises(InputError, match="--input frame has no such call"):
        CompiledDetector(replace(compiled.library, options=replace(options, input="frame"))).result(view, Call(rows=1))


def test_pip_packages_alone_suffice(tmp_path):
    save_model(small_model(), tmp_path / "m.json")
    environment = {name: value for name, value in os.environ.items() if name != "CC"} | {"PATH": str(tmp_path)}
    command = [sys.executable, "-m", "cascadec.cli", "verify", "m.json", "--target", "cortex-m4", "--frame", "48x40"]
    done = subprocess.run([*command, "--clock", "64"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "(ziglang, Unicorn)" in done.stdout and re.search(r"mean +[\d,]+ instructions", done.stdout)
    assert re.search(r"mean .*\n +about [\d,]+ cycles, or [\d.]+ ms", done.stdout)
