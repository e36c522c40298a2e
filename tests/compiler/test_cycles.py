"""Estimated cycles, against loops that are counted by hand from Arm's tables."""

import re
from dataclasses import replace

import numpy as np
import pytest

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import verify
from cascadec.compiler.checks.clock import Clock
from cascadec.compiler.chips import CHIPS, Call, Firmware, measure, profile
from cascadec.detector import InputError
from cascadec.detector.model import Goals, Grid
from support.models import model_of, random_pass, random_picture, small_model

FRAME = (48, 40)
PICTURE = random_picture(3, FRAME)
CORES = ("cortex-m0", "cortex-m3", "cortex-m4", "cortex-m33")

# Each body is followed by SUBS and a taken BNE: 1 + 3 cycles on the M0, and 1 + 2 on the others.
# r0 points at aligned zeros, r1 is 0, and the body starts at a multiple of four bytes.
EMPTY = {"cortex-m0": 4, "cortex-m3": 3, "cortex-m4": 3, "cortex-m33": 3}
BODIES = {  # cycles on the M0, the M3 and the M4; None where it cannot run that
    "": (0, 0, 0),
    "adds r2, #1; muls r2, r3; lsls r2, #1": (3, 3, 3),
    "ldr r2, [r0]": (2, 2, 2),
    "ldr r2, [r0]; ldrb r3, [r0, #1]; ldrh r2, [r0, r1]": (6, 2 + 1 + 1, 2 + 1 + 1),
    "ldr r2, [r0]; adds r3, #1; ldr r3, [r0]": (5, 5, 5),
    "ldr r2, [r0]; ldr r3, [r0, r2]": (4, 4, 4),  # the second waits for its address
    "movs r2, r0; ldr r3, [r2]": (3, 1 + 3, 1 + 3),  # and so does this
    "cmp r0, #0; ldr r3, [r0]": (3, 3, 3),
    "str r1, [r0, #4]": (2, 1, 1),
    "str r1, [r0, r1]; ldr r2, [r0]": (4, 4, 4),
    "ldr r2, [r0, r1]; str r2, [r0, r1]": (4, 3, 3),
    "push {r1, r2, r3}; pop {r1, r2, r3}": (8, 8, 8),
    "cmp r1, #0; bne 2f; nop; 2:": (3, 3, 3),
    "cmp r1, #0; beq 2f; nop; 2:": (1 + 3, 1 + 2, 1 + 2),
    "bl 2f; b 3f; 2: bx lr; 3:": (4 + 3 + 3, 2 + 3 + 2, 2 + 3 + 2),
    "bl 2f; b 3f; 2: push {r1, lr}; pop {r1, pc}; 3:": (4 + 3 + 6 + 3, 2 + 3 + 6 + 2, 2 + 3 + 6 + 2),
    "b 2f; .short 0xf000; 2: ldr r2, [r0]": (3 + 2, 2 + 2, 2 + 2),  # data that looks like half an instruction
    ".rept 700; ldr r2, [r0]; .endr": (None, 701, 701),  # Unicorn splits this block
    "b 2f; nop; 2: add.w r2, r2, #1": (None, 3, 3),
    "b 2f; nop; nop; 2: add.w r2, r2, #1": (None, 4, 4),  # a wide target that is not aligned
    "cmp r1, #0; ite eq; addeq r2, #1; addne r2, #2": (None, 3, 3),
    # Unicorn's hook on that load would leave the rest in the IT block.
    "cmp r1, #0; ite eq; ldreq r2, [r0]; addne r2, #1; b 2f; nop; 2: cmp r1, #1; bne 3f; nop; 3:": (None, 9, 9),
    "cmp.w r1, #0; it ne; addne r2, #1": (None, 3, 3),
    "ldrd r2, r3, [r0]; ldm r0, {r2, r3}; ldr r2, [r0]; strd r1, r1, [r0]": (None, 3 + 3 + 2 + 3, 3 + 3 + 2 + 3),
    "ldr r2, [r0, #2]": (None, 3, 3),
    "ldr r2, [r0, #1]; ldrh r2, [r0, #3]; ldrh r2, [r0, #2]": (None, 4 + 2 + 1, 4 + 2 + 1),
    "str r1, [r0, #3]": (None, 3, 3),
    "mla r2, r2, r3, r2; umull r2, r3, r2, r3; smlal r2, r3, r1, r1": (None, 2 + 5 + 7, 3),
    "udiv r2, r2, r0": (None, 12, 12),
    "tbb [pc, r1]; .byte 2, 2; nop; nop": (None, 6 + 1, 6 + 1),
}


def tiny_library(target, input="frame"):
    model = model_of(random_pass(np.random.default_rng(0), (8, 8), 3), grid=Grid(64, 2, 0), goals=Goals(0, 10**6))
    return generate(model, Options(target, FRAME, input=input))


def loop(body):
    code = f".syntax unified; mov r0, %0; mov r4, %1; movs r1, #0; .balign 4; 1: {body}; subs r4, #1; bne 1b"
    code = code.replace("; ", "\\n")
    changed = '"r0", "r1", "r2", "r3", "r4", "lr", "cc", "memory"'
    return f'__asm__ volatile("{code}" :: "r"(zeros), "r"(i->height) : {changed});'


def cycles_of_a_turn(target, toolchain):
    """A picture's width chooses the loop, and its height is the number of turns."""
    bodies = [body for body, cycles in BODIES.items() if target != "cortex-m0" or cycles[0] is not None]
    functions = "".join(
        f"static __attribute__((noinline)) void loop{n}(const thing_image *i) {{ {loop(body)} }}\n"
        for n, body in enumerate(bodies)
    )
    source = f"""#include "thing.h"
static uint32_t zeros[4];
{functions}
static void (*const loops[])(const thing_image *) = {{{", ".join(f"loop{n}" for n in range(len(bodies)))}}};
thing_status thing_detect(thing_workspace *w, const thing_image *i, const thing_options *o, thing_result *r)
{{ loops[i->width - 1](i); return THING_OK; }}
thing_status thing_score_window(thing_window_workspace *w, const uint8_t *p, int s, int32_t *c) {{ return THING_OK; }}
"""
    library, chip = tiny_library(target), CHIPS[target]
    library = replace(library, files=library.files | {"thing.c": source})
    firmware = Firmware(library, replace(chip, toolchains=chip.toolchains[toolchain:]), timed=True)
    pictures = [PICTURE[:turns, : n + 1] for n in range(len(bodies)) for turns in (1, 11)]
    once, eleven = np.reshape(measure(firmware, pictures).cycles.frames, (-1, 2)).T
    return dict(zip(bodies, (eleven - once) / 10, strict=True))


@pytest.mark.parametrize("toolchain", [pytest.param(0, marks=pytest.mark.tools, id="gcc"), pytest.param(1, id="zig")])
@pytest.mark.parametrize("target", CORES)
def test_loops_take_the_cycles_of_arms_tables(target, toolchain):
    column = min(CORES.index(target), 2)
    wanted = {body: cycles[column] + EMPTY[target] for body, cycles in BODIES.items() if cycles[column] is not None}
    assert cycles_of_a_turn(target, toolchain) == wanted


def test_timing_changes_no_other_figure_and_a_profile_adds_up():
    library, call = tiny_library("cortex-m4", "rows"), Call(rows=1)
    plain, timed = (profile(library, [PICTURE], call, timed=timed) for timed in (False, True))
    cycles = timed.cost.cycles
    assert plain.cost == replace(timed.cost, cycles=None)
    assert plain.cost.mean < cycles.mean and plain.cost.row < cycles.row and plain.cost.end < cycles.end
    assert sum(timed.functions.values()) == pytest.approx(cycles.mean, rel=0.02)


@pytest.mark.parametrize(("input", "times"), [("both", 2 + 4 + 1), ("video", 2 + 2 + 1)])
def test_verify_gives_the_time_of_every_call(input, times):
    checked = verify(small_model(), [PICTURE], Options("cortex-m0", FRAME, input=input), clock=48)
    report = checked.video.chip if input == "video" else checked.chip.frame
    assert report.mean < report.cycles.mean <= report.cycles.worst < 3 * report.worst
    shown = re.findall(r"about ([\d,]+) cycles, or ([\d.]+) ms", str(checked))
    assert len(shown) == times and "an estimate for 48 MHz" in str(checked) and "no wait states" in str(checked)
    assert int(shown[0][0].replace(",", "")) == pytest.approx(report.cycles.mean, rel=0.005)
    assert float(shown[0][1]) == pytest.approx(report.cycles.mean / 48_000, rel=0.005)


@pytest.mark.tools
@pytest.mark.parametrize(("target", "clocks"), [("avr", 1), ("mcs51", 12)])
def test_simulators_that_count_cycles_give_those_of_the_clock(target, clocks):
    cost = measure(Firmware(tiny_library(target), timed=True), [PICTURE[:10, :10]])
    assert cost.cycles.mean == clocks * cost.mean


def test_times_have_three_digits():
    assert Clock(64, ()).time(6_036_291) == "about 6,040,000 cycles, or 94.3 ms"
    assert Clock(0.5, ()).time(6_036_291) == "about 6,040,000 cycles, or 12,100 ms"


@pytest.mark.parametrize(
    ("target", "clock", "message"),
    [
        *((target, 64, "needs one of the targets avr, cortex-m0") for target in ("generic", "rv32", "cortex-m7")),
        *(("cortex-m4", clock, "--clock is in MHz") for clock in (0, -1, 64e6, float("nan"))),
    ],
)
def test_a_clock_that_cannot_be_used_is_refused(target, clock, message):
    with pytest.raises(InputError, match=message):
        verify(small_model(), [], Options(target, FRAME), clock=clock)
