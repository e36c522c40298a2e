"""The C of models that give each box a label or a shape, against the reference."""

from dataclasses import replace

import numpy as np
import pytest

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector
from cascadec.compiler.chips.firmware import Firmware
from cascadec.compiler.chips.jobs import clip_jobs, picture_job
from cascadec.compiler.emitting.packages import package_files
from cascadec.compiler.reference import reference_tracker
from cascadec.detector import KEEP_ALL, Detector, Scan
from cascadec.detector.budget import Budget
from cascadec.detector.one_window import WindowScorer
from support.building import STRICT, build_and_run, write_files
from support.clips import random_clip
from support.models import color_picture, labelled_model, random_picture, small_model, with_points

FRAME = 120, 96
EVERYTHING = Scan(threshold=KEEP_ALL)
AWKWARD = ("count", "a-b", "A b", "a_b_2", "", "猫", "犬", 'x"); /* ??/ \\ */\n', "é1", "%s")


@pytest.mark.parametrize(
    ("model", "target", "rotate"),
    [
        (with_points(labelled_model(1)), "host", 90),
        (labelled_model(2, stretch=0, deciding=1), "cortex-m0", 0),
        (labelled_model(3, labels=(), stretch=1024), "generic", 0),
    ],
    ids=["both", "labels", "stretch"],
)
def test_c_equals_python(model, target, rotate):
    scan, picture = replace(EVERYTHING, rotate=rotate), random_picture(0, FRAME)
    libraries = [generate(model, Options(target, FRAME, scan=scan, input=kind)) for kind in ("rows", "video")]
    rows, video = (CompiledDetector(library, [*STRICT, "-O1"]) for library in libraries)
    wanted = Detector(model, scan).result(picture)
    assert rows.result(picture, Call(rows=1, garbage=1)) == video.result(picture) == wanted
    scorer = WindowScorer(rows.search.model)
    windows = [random_picture(seed, scorer.size) for seed in range(200)]
    scores = [scorer(window).score for window in windows]
    assert list(map(rows.score_window, windows)) == scores and len(set(scores)) > 1
    frames = random_clip(0, FRAME)
    scenes = list(map(reference_tracker(video.library, None), frames))
    assert list(video.track(frames, Call(garbage=1))) == scenes
    for boxes in (wanted.boxes, [each.box for scene in scenes for each in scene.objects]):
        assert len({box.label for box in boxes}) > 1 or not model.labels
        assert any(box.width != box.height for box in boxes) == bool(model.passes[-1].network.stretch)


def test_a_cortex_m4_gives_the_labels_within_the_work():
    model, picture, frames = labelled_model(1), random_picture(1, FRAME), random_clip(0, FRAME)[:8]
    scan = replace(EVERYTHING, max_work=Detector(model, EVERYTHING).work(picture))
    library, reference = generate(model, Options("cortex-m4", FRAME, scan=scan, input="video")), Detector(model, scan)
    still, *moving = Firmware(library).run([picture_job(library, picture, Call()), *clip_jobs(library, frames, Call())])
    assert still.result == reference.result(picture) and still.result.boxes
    assert sum(still.costs) <= reference.work(picture) + Budget(reference.search, FRAME).merging
    assert [answer.scene for answer in moving] == list(map(reference_tracker(library, None), frames))
    assert all(sum(answer.costs) <= answer.scene.work for answer in moving)


def test_labels_colour_and_points_go_together_under_a_cap():
    model, picture = with_points(labelled_model(1, color=True)), color_picture(1, FRAME)
    scan = replace(EVERYTHING, rotate=270, mirror=True, pixel_format="yuyv")
    scan = replace(scan, max_work=Detector(model, scan).work(picture))
    library = generate(model, Options("cortex-m4", FRAME, scan=scan, pixel_format="yuyv", input="all"))
    reference, frames = Detector(model, scan), [np.roll(picture, 2 * number, 1) for number in range(5)]
    stills = [picture_job(library, picture, Call(rows=rows, garbage=1)) for rows in (0, 1)]
    whole, by_rows, *moving = Firmware(library).run([*stills, *clip_jobs(library, frames, Call())])
    assert whole.result == by_rows.result == reference.result(picture) and whole.result.boxes and whole.result.truncated
    assert max(sum(whole.costs), sum(by_rows.costs)) <= scan.max_work
    assert [answer.scene for answer in moving] == list(map(reference_tracker(library, None), frames))
    assert moving[-1].scene.objects and all(sum(answer.costs) <= answer.scene.work for answer in moving)


def test_any_labels_stay_text_and_distinct(tmp_path):
    library = generate(labelled_model(labels=AWKWARD), Options("host", FRAME, name="it", package="cmake"))
    program = """#include <stdio.h>
        #include "it.h"
        int main(void) {
            const char *const names[IT_LABEL_COUNT] = IT_LABEL_NAMES;
            for (int n = 0; n < IT_LABEL_COUNT; n++) {
                for (const char *at = names[n]; *at; at++) printf("%02x", (unsigned char)*at);
                puts("");
            }
            return IT_LABEL_COUNT_0 || IT_LABEL_A_B_2 != 2 || IT_LABEL_5 != 5 || IT_LABEL_E1 != 8;
        }"""
    write_files(tmp_path, library.files, package_files(library), {"main.c": program + "\n"})
    printed = build_and_run(tmp_path, [*STRICT, "-xc", "main.c", "it.c"])
    assert tuple(bytes.fromhex(line).decode() for line in printed.splitlines()) == AWKWARD
    assert "box->label" in package_files(library)["examples/camera.c"]


def test_one_label_costs_nothing():
    text = "".join(generate(small_model(), Options(input="video")).files.values())
    assert not any(word in text for word in ("stretch", "LABEL", "->label", " label;"))
