"""Plans, estimates, and what is refused."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from cascadec.compiler import Options, estimate_flash, generate
from cascadec.compiler.chips import Call, measure
from cascadec.compiler.lowering.program import lower
from cascadec.compiler.options import default_name
from cascadec.compiler.planning.budgets import choose_plan
from cascadec.compiler.targets import TARGETS, SizeScale
from cascadec.detector import KEEP_ALL, CheckError, Detector, InputError, Scan
from cascadec.detector.model import Goals, Grid, SeenSizes, Stage
from cascadec.detector.scanning.options import plan_search
from support.models import NO_FLOOR, model_of, random_pass, random_picture, random_tree, small_model

M4 = Options("cortex-m4", input="frame")


def planned(model, options):
    """By the estimates alone."""
    return choose_plan(lower(plan_search(model), options))


def test_each_budget_is_kept_and_used():
    model = small_model()
    fastest, least = planned(model, M4).sizes, planned(structs.replace(model, goals=Goals(0, 0)), M4).sizes
    assert least.flash < fastest.flash and least.ram_frame < 0.7 * fastest.ram_frame
    for flash in np.linspace(least.flash + 100, fastest.flash, 6).astype(int).tolist():
        assert flash - 500 < planned(model, replace(M4, max_flash=flash)).sizes.flash <= flash
    sweeps = []
    for ram in np.linspace(least.ram_frame, fastest.ram_frame, 5).astype(int).tolist():
        plan = planned(model, replace(M4, max_ram=ram))
        assert plan.sizes.ram_frame <= ram
        sweeps.append(len(plan.memory.frame.sweeps))
    assert sweeps == sorted(sweeps, reverse=True) and sweeps[0] > sweeps[-1] == 1


@pytest.mark.parametrize("error", [0.6, 1.5])
def test_a_users_budgets_hold_in_the_linked_code_however_wrong_the_estimate(monkeypatch, error):
    monkeypatch.setitem(TARGETS, "cortex-m4", replace(TARGETS["cortex-m4"], size_scale=SizeScale(error, error, error)))
    library = generate("face-tiny", replace(M4, max_flash=13_000, max_ram=5000))
    cost = measure(library, [random_picture(0, M4.frame)])
    assert 12_000 < cost.flash == library.flash <= 13_000
    assert 4000 < cost.ram <= library.ram_frame <= 5000


def test_a_budget_gets_a_margin_where_the_chips_compiler_is_missing(monkeypatch):
    monkeypatch.setenv("PATH", "")
    plain, limited = (generate(small_model(), Options("avr", input="window", max_flash=n)) for n in (None, 60_000))
    assert plain.summary == limited.summary and limited.flash > 1.05 * plain.flash


@pytest.mark.parametrize("target", ["generic", "cortex-m0"])
def test_a_model_compiles_within_the_flash_that_training_allowed_for(target):
    flash = estimate_flash(small_model())
    assert generate(small_model(), Options(target, max_flash=flash)).flash <= flash


def test_no_program_is_run_without_a_budget(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert generate(small_model(), M4).flash


def test_a_budget_overrules_the_models_goal():
    model = structs.replace(small_model(), goals=Goals(0, 10**6))
    assert generate(model, M4).summary.startswith("0 of")
    assert planned(model, replace(M4, max_flash=10**6)).summary.startswith("8 of")
    most = max(generate(model, Options(target)).flash for target in ("generic", "cortex-m0", "cortex-m4"))
    assert 0 <= estimate_flash(model) - most < 100  # the table of sweeps


def test_a_budget_that_cannot_be_met_says_by_how_much_and_names_settings_that_fit():
    model, options = small_model(), Options("cortex-m4", max_ram=15000)
    with pytest.raises(CheckError) as caught:
        generate(model, options)
    message = str(caught.value)
    needed, excess = (int(n.replace(",", "")) for n in re.search(r"([\d,]+) bytes of RAM, ([\d,]+)", message).groups())
    assert needed - excess == 15000 and "--max-ram" in message and "face-tiny" not in message
    assert generate(model, replace(options, max_ram=needed)).ram_rows <= needed
    min_size, frame = int(re.search(r"--min-size (\d+)", message)[1]), re.search(r"--frame (\d+)x(\d+)", message)
    generate(model, replace(options, scan=Scan(min_size=min_size)))
    generate(model, replace(options, frame=(int(frame[1]), int(frame[2]))))
    generate(model, replace(options, input=re.search(r"--input (\w+)", message)[1]))
    with pytest.raises(CheckError, match="bytes of flash"):
        generate(model, replace(M4, max_flash=2000))


def test_only_a_model_of_faces_is_offered_face_tiny():
    with pytest.raises(CheckError, match="face-tiny"):
        generate("face", Options(max_flash=2000))


def test_a_model_says_what_a_frame_a_size_or_a_budget_costs_in_recall():
    model = structs.replace(small_model(), seen=SeenSizes((1280, 720), tuple(range(40, 240, 2))))
    assert not generate(model, Options(frame=(1280, 720))).size_lines
    (line,) = generate(model).size_lines  # boxes from 24 pixels find the objects of 82 and more
    assert re.match(r"at 320x240, 21% .* 1280x720, .* --min-size 24\. .* 12 would leave 1%", line)
    assert not generate(model, Options(scan=Scan(min_size=12))).size_lines
    turned = generate(model, Options(frame=(240, 320), scan=Scan(max_size=42, rotate=90))).size_lines
    assert "21% " in turned[0] and re.search(r" 19% .* --max-size 42", turned[1])
    with pytest.raises(CheckError, match=r"--min-size \d+, which loses \d\d% .*--frame \d+x\d+, which loses \d\d%"):
        generate(model, Options(max_ram=15000))


def many_trees(count):
    random = np.random.default_rng(0)
    first = random_pass(random, (8, 8), 2, kept=0.3)
    more = tuple(Stage((random_tree(random, (8, 8), 5, 20),), NO_FLOOR) for _ in range(count))
    return model_of(structs.replace(first, stages=first.stages + more), grid=Grid(256, 4, 0), goals=Goals(0, 0))


def test_what_an_8_bit_chip_cannot_address_is_refused():
    with pytest.raises(CheckError, match=r"RAM.*avr can address.*--frame"):
        generate(small_model(), Options("avr", (640, 480)))
    with pytest.raises(CheckError, match=r"flash.*avr can address"):
        generate(many_trees(560), Options("avr", input="window"))


@pytest.mark.tools
def test_more_than_32767_table_entries_and_pixels_where_int_has_16_bits():
    model, scan, picture = many_trees(300), Scan(threshold=KEEP_ALL), random_picture(0, (260, 260))
    cost = measure(generate(model, Options("avr", (260, 260), scan=scan, input="rows")), [picture], Call(rows=1))
    assert cost.flash > 40000
    assert cost.results[0].boxes and cost.results[0] == Detector(model, scan).result(picture)


@pytest.mark.tools
@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("face", Options("cortex-m4")),
        ("face", Options("cortex-m0")),
        ("face-tiny", Options("cortex-m4")),
        ("face-tiny", Options("cortex-m55")),
        ("face-tiny", Options("rv32")),
        ("face-tiny", Options("avr", (160, 120), scan=Scan(min_size=48), input="rows")),
    ],
)
def test_estimates_are_within_a_tenth_and_never_too_low(model, options):
    library, rows = generate(model, options), int(options.input == "rows")
    cost = measure(library, [random_picture(0, options.frame)], Call(rows=rows))
    assert cost.flash <= library.flash <= 1.1 * cost.flash
    assert cost.ram <= (library.ram_rows if rows else library.ram_frame) <= 1.1 * cost.ram


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        *(({"name": name}, "--name") for name in ("", "2nd", "my-face", "é", "_face", "face\n", "stdint", "x" * 49)),
        ({"target": "z80"}, "cortex-m4"),
        ({"pixel_format": "bayer"}, "yuyv"),
        ({"input": "lines"}, "rows"),
        ({"package": "npm"}, "cmake"),
        ({"frame": (0, 10)}, "--frame"),
        ({"frame": (16385, 10)}, "--frame"),
        ({"frame": (15, 15)}, "too small"),
        ({"max_ram": 0}, "--max-ram"),
    ],
)
def test_bad_options_are_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        generate(small_model(), Options(**fields))


def test_default_names():
    sources = "face-tiny", "out/My Cat.json", "3d.json", "string.json", "猫.json"
    names = ["face_tiny", "my_cat", "detector_3d", "detector_string", "detector"]
    assert [default_name(source, "") for source in sources] == names
    assert default_name(small_model(), "Number plate!") == "number_plate"
