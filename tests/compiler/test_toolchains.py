"""Finding a compiler that works, and building with a user's flags."""

import os
import shutil
from dataclasses import replace

import pytest

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import verify, verify_library
from cascadec.compiler.chips import CHIPS, Call, Firmware, measure
from cascadec.compiler.chips.firmware import chip_for
from cascadec.compiler.tools.programs import ZIG, host_compiler
from cascadec.detector import CheckError, Detector, InputError, save_model
from cascadec.detector.pixel_formats import PIXEL_FORMATS
from support.commands import run
from support.firmware import edited
from support.models import network_model, random_model, random_picture, small_model

FRAME = (48, 40)
PICTURE = random_picture(3, FRAME)
HARD_FLOATS = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os"


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("stub", ["echo 'No developer tools were found' >&2; exit 1", "exit 0"])
def test_a_cc_that_builds_nothing_is_passed_over(stub, tmp_path, monkeypatch):
    script(tmp_path / "cc", stub)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    assert host_compiler() == ZIG


@pytest.mark.tools
def test_an_arm_gcc_without_newlib_is_passed_over(tmp_path, monkeypatch):
    library = generate(small_model(), Options("cortex-m4", FRAME))
    assert Firmware(library).toolchain.program.name == "arm-none-eabi-gcc"
    script(tmp_path / "arm-none-eabi-gcc", f'exec {shutil.which("arm-none-eabi-gcc")} -nostdinc "$@"')
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert Firmware(library).toolchain.program.name == "ziglang"


def test_cc_may_hold_backslashes_and_spaces(tmp_path, monkeypatch):
    spaced = str(script(tmp_path / "Program Files" / "clang", "exit 0"))
    for text, words in {
        r"C:\tools\gcc.exe -m64": (r"C:\tools\gcc.exe", "-m64"),
        r'"C:\Program Files\LLVM\bin\clang.exe" -IC:\x': (r"C:\Program Files\LLVM\bin\clang.exe", r"-IC:\x"),
        spaced: (spaced,),
        f"{spaced} -m64": (spaced, "-m64"),
    }.items():
        monkeypatch.setenv("CC", text)
        assert host_compiler() == words


def test_the_flags_choose_the_chip():
    assert chip_for("generic", ["-mcpu=cortex-m0plus"]) is CHIPS["cortex-m0"]
    assert chip_for("cortex-m7", ["-march=armv7e-m+fp"]) is CHIPS["cortex-m7"]
    assert chip_for("cortex-m4", ["-Os"]) is CHIPS["cortex-m4"]
    assert chip_for("generic", ["-march=native"]) is chip_for("host", ["-mcpu=cortex-a72"]) is None
    assert not chip_for("avr", ["-mmcu=atmega2560"]).simulators


@pytest.mark.parametrize(
    ("target", "flags"),
    [("host", "-O1 -Wall -Werror"), ("cortex-m4", HARD_FLOATS), ("generic", "-marm -mcpu=cortex-r5")],
)
def test_verify_builds_with_the_users_flags(target, flags):
    library = generate(small_model(), Options(target, FRAME, input="window"))
    picky = edited(library, "#include", "#ifdef BROKEN\n#error the flags came through\n#endif\n#include")
    verified = verify_library(picky, cflags=flags)
    assert target == "host" or (flags in str(verified) and verified.chip.self_tested)
    with pytest.raises(CheckError, match="the flags came through"):
        verify_library(picky, cflags=f"{flags} -DBROKEN")


def test_ziglang_and_unicorn_take_gccs_flags():
    chip = CHIPS["cortex-m4"]
    chip = replace(chip, toolchains=chip.toolchains[-1:], simulators=chip.simulators[-1:])
    firmware = Firmware(generate(small_model(), Options("cortex-m4", FRAME)), chip, flags=HARD_FLOATS.split())
    assert measure(firmware, [PICTURE]).results == (Detector(small_model()).result(PICTURE),)


@pytest.mark.parametrize(
    ("target", "flags", "message"),
    [
        ("cortex-m4", "-mfloat-abi=firm", "nothing builds with --cflags -mfloat-abi=firm"),
        ("generic", "-mthumb -mfloat-abi=hard", "name it with --target or -mcpu"),
        ("host", "-fsanitize=undefined,address", "cannot be loaded into Python"),
        ("host", '-DNAME="open', "quotation mark is not closed"),
    ],
)
def test_flags_that_build_nothing_are_bad_input(target, flags, message):
    with pytest.raises(InputError, match=message):
        verify(small_model(), [], Options(target, FRAME, input="window"), cflags=flags)


@pytest.mark.tools
def test_code_that_no_simulator_runs_is_only_compiled(tmp_path):
    save_model(small_model(), tmp_path / "m.json")
    done = run(
        "verify", tmp_path / "m.json", "--target", "avr", "--input", "window", "--cflags", "-Os -mmcu=atmega2560"
    )
    assert "compiled with avr-gcc -Os -mmcu=atmega2560, but not run" in done.stdout


MISCOMPILED = """#include <stdint.h>
typedef struct { int32_t x, y, width, height; int row; } box;
int least, other(int);
void place(int *unused, int x, int y, box *found)
{
    const int32_t shrink = (int32_t)x << y;
    int32_t width;
    found->row = y / 2;
    found->width = 24 * shrink;
    found->height = 20 * shrink;
    width = (found->width + 32) >> 6;
    least = other(width);
}
"""


@pytest.mark.tools
def test_the_sum_that_sdcc_gets_wrong_is_noticed(tmp_path):
    """SDCC 4.2 keeps the product in registers across the second one, in an order that the sum then overwrites."""
    (tmp_path / "sum.c").write_text(MISCOMPILED)
    with pytest.raises(CheckError, match=r"wrongly.*found->width \+ 32"):
        CHIPS["mcs51"].toolchains[0].compile(tmp_path, "sum.c")


@pytest.mark.tools
@pytest.mark.parametrize("seed", range(8))
def test_no_library_has_such_a_sum(seed):
    model = (network_model if seed % 4 == 0 else random_model)(seed)
    pixel_format, input = sorted(PIXEL_FORMATS)[seed % 7], ("both", "rows", "frame")[seed % 3]
    Firmware(generate(model, Options("mcs51", (80, 72), input=input, pixel_format=pixel_format)))


@pytest.mark.tools
def test_an_unaligned_access_is_a_fault_on_the_cortex_m7():
    library = generate(small_model(), Options("cortex-m4", FRAME))
    assert measure(library, [PICTURE], Call(offset=1)).results
    with pytest.raises(CheckError):
        measure(Firmware(library, CHIPS["cortex-m7"]), [PICTURE], Call(offset=1))
