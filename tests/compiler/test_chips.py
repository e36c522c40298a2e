"""The C on each chip: equal to the reference, and rightly measured."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import verify
from cascadec.compiler.chips import CHIPS, Call, Firmware, measure, profile
from cascadec.compiler.chips.jobs import SELF_TEST_JOB, picture_job, window_job
from cascadec.compiler.targets import TARGETS
from cascadec.compiler.test_pictures.objects import find_window
from cascadec.detector import KEEP_ALL, CheckError, Detector, InputError, Scan, features, learners
from cascadec.detector.features.channels import description_length
from cascadec.detector.io.pictures import list_pictures, read_picture
from cascadec.detector.model import Goals, Grid
from cascadec.detector.one_window import WindowScorer
from support.firmware import edited, with_self_test
from support.kinds import hard_pictures, random_learner
from support.models import model_of, random_pass, random_picture, random_tree, small_model

FRAME = (48, 40)
PICTURE = random_picture(3, FRAME)
RUNNING = [name for name, chip in CHIPS.items() if chip.simulators]
EVERY_BOX = Scan(threshold=KEEP_ALL)


def tiny_library(target, input="frame"):
    model = model_of(random_pass(np.random.default_rng(0), (8, 8), 3), grid=Grid(64, 2, 0), goals=Goals(0, 10**6))
    return generate(model, Options(target, FRAME, input=input))


def before_detect(library, code):
    """The library with some C at the start of its call for frames."""
    source = library.files["thing.c"]
    start = source.index("thing_status thing_detect(")
    head = source[start : source.index("{", start) + 1]
    return edited(library, head, head + code)


def test_every_target_but_the_pcs_is_a_chip():
    assert set(TARGETS) - set(CHIPS) == {"generic", "host"}


@pytest.mark.parametrize(
    ("target", "package"),
    [("avr", "gcc-avr"), ("mcs51", "sdcc"), ("esp32", "gcc-xtensa"), ("cortex-m55", "qemu-system")],
)
def test_a_missing_tool_is_named_with_its_package(target, package, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=f"is not on PATH.*apt install {package}"):
        Firmware(tiny_library(target))


@pytest.mark.parametrize("target", ["cortex-m0", "rv32"])
def test_ziglang_and_unicorn_give_the_references_boxes(target):
    chip = replace(CHIPS[target], toolchains=CHIPS[target].toolchains[-1:], simulators=CHIPS[target].simulators[-1:])
    library = generate(small_model(), Options(target, FRAME, scan=EVERY_BOX, input="rows"))
    cost = measure(Firmware(library, chip), [PICTURE], Call(rows=1))
    assert cost.results[0] == Detector(small_model(), EVERY_BOX).result(PICTURE)
    assert 0 < cost.row < cost.mean and 0 < cost.end < cost.mean


def test_a_profile_adds_up_to_the_total():
    found = profile(tiny_library("cortex-m4"), [PICTURE])
    assert 0 <= found.cost.mean - sum(found.functions.values()) < 10
    assert 0 <= sum(found.lines.values()) - found.cost.mean < 30


SPINS = {  # a loop, and what 5,000,000 or 200 turns of it cost
    "cortex-m": (
        '{ int n = 5000000; __asm__ volatile(".syntax unified\\n1: subs %0, #1\\n bne 1b" : "+l"(n)); }',
        10**7,
    ),
    "rv32": ('{ int n = 5000000; __asm__ volatile("1: addi %0, %0, -1\\n bnez %0, 1b" : "+r"(n)); }', 10**7),
    "avr": ("__builtin_avr_delay_cycles(600);", 600),
    "mcs51": ('__asm__("mov b,#200\\n00999$: djnz b,00999$");', 400),
}


@pytest.mark.tools
@pytest.mark.parametrize("target", RUNNING)
def test_each_simulator_counts_a_known_loop_and_stack(target):
    spin, cost = SPINS["cortex-m" if target.startswith("cortex") else target]
    deep = "{ volatile char *top = __builtin_alloca(1000); top[0] = 1; }" * (target != "mcs51")
    library = tiny_library(target)
    stub = replace(library, files=library.files | {"thing.c": STUB})
    for simulator in CHIPS[target].simulators:
        chip = replace(CHIPS[target], simulators=(simulator,))
        found = measure(Firmware(before_detect(stub, spin + deep), chip), [PICTURE[:1, :1]])
        assert cost <= found.mean <= cost + 120
        assert 1000 <= found.stack <= 1040 if deep else 2 <= found.stack <= 12


STUB = """#include "thing.h"
thing_status thing_detect(thing_workspace *w, const thing_image *i, const thing_options *o, thing_result *r)
{ return THING_OK; }
thing_status thing_score_window(thing_window_workspace *w, const uint8_t *p, int s, int32_t *c) { return THING_OK; }
"""


@pytest.mark.tools
def test_a_crash_is_a_failed_check():
    misaligned = before_detect(
        tiny_library("cortex-m0"), "volatile uintptr_t odd = (uintptr_t)workspace + 1;*(volatile int *)odd = 0;"
    )
    for simulator in CHIPS["cortex-m0"].simulators:
        with pytest.raises(CheckError):
            measure(Firmware(misaligned, replace(CHIPS["cortex-m0"], simulators=(simulator,))), [PICTURE])


@pytest.mark.tools
@pytest.mark.parametrize("target", CHIPS)
def test_a_gate_and_verifier_scan_as_the_reference_does(target):
    library = with_self_test(generate(small_model(), Options(target, FRAME, scan=EVERY_BOX)))
    firmware = Firmware(library)
    assert firmware.footprint.flash > 2000
    if firmware.simulator:
        for call in (Call(offset=1), Call(rows=1, garbage=1)):
            cost = measure(firmware, [PICTURE], call)
            assert cost.results[0] == Detector(small_model(), EVERY_BOX).result(PICTURE)
            assert cost.results[0].boxes
        assert firmware.run([SELF_TEST_JOB])[0].value == 0


def channel_tree(random, window, color=False):
    def feature(random, window):
        return *random.integers(color * description_length(window), description_length(window, color), 2).tolist(), 0

    return random_tree(random, window, 2, feature=feature)


@cache
def one_of_each_kind():
    """Each pass carries its sum to the next, so the last score depends on all of them."""
    random = np.random.default_rng(1)
    pairs = {"haar": "histogram", "haar-opencv": "tree", "lbp": "subset", "covariance": "tree"}
    makers = {kind: random_learner(kind, learner) for kind, learner in pairs.items()}
    makers |= {"pixels": None, "channels": channel_tree, "color-channels": partial(channel_tree, color=True)}
    assert set(features.KINDS) - set(makers) == {"log-pixels", "gradients"}  # which no later pass can have
    passes = [
        random_pass(random, (10, 10), 2, maker, features=kind, kept=0.7, carry=16 * (number > 0))
        for number, (kind, maker) in enumerate(makers.items())
    ]
    assert {type(each.stages[0].learners[0]) for each in passes} == set(learners.KINDS)
    scorer = WindowScorer(model_of(*passes), Scan(pixel_format="rgb888"))
    accepted = [find_window(scorer, None, seed).best for seed in range(3)]
    assert min(scorer(window).score for window in accepted) > KEEP_ALL
    return scorer, accepted + [np.dstack([grey] * 3) for grey in hard_pictures(random, scorer.size)]


@pytest.mark.tools
@pytest.mark.parametrize("target", RUNNING)
def test_every_kind_of_feature_and_learner_scores_as_the_reference_does(target):
    scorer, windows = one_of_each_kind()
    library = generate(scorer.model, Options(target, pixel_format="rgb888", input="window"))
    answers = Firmware(library).run([window_job(library, window, Call(garbage=1)) for window in windows])
    assert [answer.value for answer in answers] == [scorer(window).score for window in windows]


def test_verify_says_when_the_simulator_is_too_slow_for_the_self_test(monkeypatch):
    monkeypatch.setattr("cascadec.compiler.checks.on_chip._SECONDS", 0)
    verified = verify(tiny_library("avr").search.model, [PICTURE], Options("cortex-m0", FRAME))
    assert "self-test    NOT run" in str(verified)


@pytest.mark.tools
@pytest.mark.parametrize("level", ["-O2", "-O3", "-Os"])
def test_helium_takes_every_window_of_face_as_the_reference_does(level):
    """Its lists are closed in assembly, which must hold wherever the compiler moves what is around it."""
    library, picture = generate("face", Options("cortex-m55")), random_picture(0, (200, 60))
    (answer,) = Firmware(library, traced=True, flags=[level]).run([picture_job(library, picture, Call())])
    assert np.array_equal(answer.trace, Detector("face").trace(picture))


@pytest.mark.tools
def test_verify_reports_cycles_and_compiles_what_it_cannot_run():
    model = tiny_library("avr").search.model
    verified = verify(model, [PICTURE], Options("avr", FRAME, input="rows"))
    chip = verified.chip
    assert "self-test    passed" in str(verified)
    assert chip.rows.cost.unit == "cycles" and chip.rows.cost.row < chip.rows.mean < chip.rows.worst
    assert "but not run" in str(verify(model, [PICTURE], Options("esp32", FRAME)))


@pytest.mark.tools
@pytest.mark.shared
def test_face_tiny_does_its_job_on_an_atmega328p_and_an_8051():
    scan, size = Scan(min_size=48), (160, 120)
    paths = list_pictures([Path(__file__).parents[3] / "shared" / "data" / "frames"])
    frames = [np.array(ImageOps.fit(Image.fromarray(read_picture(path)), size)) for path in paths]
    reference = Detector("face-tiny", scan)
    frames.sort(key=lambda frame: not reference(frame))  # the 8051 is slow, and gets one frame with a face
    wanted = tuple(map(reference.result, frames))
    avr, mcs51 = (
        measure(generate("face-tiny", Options(target, size, scan=scan, input="rows")), frames[:count], Call(rows=1))
        for target, count in (("avr", 16), ("mcs51", 1))
    )
    assert avr.results == wanted and mcs51.results == wanted[:1] and wanted[0].boxes
    assert avr.flash <= 32_000 and avr.ram <= 1800 and avr.mean <= 2_000_000
    assert mcs51.flash <= 32_000 and mcs51.ram <= 4000
