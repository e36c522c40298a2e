"""Every model's C under the compilers and flags of real projects: no warning, no C library, and Python's results.

    python benchmarks/build_matrix.py [--count 200] [--seed 0] [--only TEXT]

The matrix is every model × compiler and processor × optimisation level × further flags, in an order that the seed
shuffles. Each build also draws a pixel format and whether it has the tracker and a cap, and one in five takes the C of
another target. --count stops early.
"""

import argparse
import random
import subprocess
import sys
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from chips_frames import tuning_frames

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector
from cascadec.compiler.chips import Firmware
from cascadec.compiler.chips.firmware import chip_for
from cascadec.compiler.chips.jobs import SELF_TEST_JOB, picture_job
from cascadec.compiler.emitting.self_test import self_test_files
from cascadec.compiler.reference import reference_detector
from cascadec.compiler.targets import TARGETS
from cascadec.compiler.tools.programs import ZIG, Program
from cascadec.compiler.tools.toolchains import Gcc, read_elf
from cascadec.detector import KEEP_ALL, CheckError, InputError, Scan, shipped_models
from cascadec.detector.pixel_formats import PIXEL_FORMATS
from cascadec.trainer.opencv import import_cascade

WARNINGS = (
    "-std=c99 -pedantic -Wall -Wextra -Wcast-qual -Wshadow -Wundef -Wstrict-prototypes -Wmissing-prototypes "
    "-Wpointer-arith -Wdouble-promotion -Wredundant-decls -Wswitch-default -Wvla -Wcast-align -Wformat=2 -Werror"
)
LEVELS = ("-O0", "-Og", "-O1", "-O2", "-O3", "-Os")
ANYWHERE = (
    "-fomit-frame-pointer",
    "-fno-omit-frame-pointer",
    "-flto",
    "-DCASCADEC_PLAIN_C",
    "-std=gnu11 -ffunction-sections -fdata-sections -fno-common -fno-strict-aliasing -fshort-enums -fsigned-char",
)
ON_ARM = ("-fPIC", "-fPIE -fno-omit-frame-pointer", "-ffixed-r9 -fno-omit-frame-pointer", "-mno-unaligned-access")
ARM_CORES = {  # the target for each, and its floating-point unit
    "cortex-m0": ("cortex-m0", ""),
    "cortex-m0plus": ("cortex-m0", ""),
    "cortex-m23": ("cortex-m0", ""),
    "cortex-m3": ("cortex-m3", ""),
    "cortex-m4": ("cortex-m4", "-mfpu=fpv4-sp-d16"),
    "cortex-m7": ("cortex-m7", "-mfpu=fpv5-d16"),
    "cortex-m33": ("cortex-m33", "-mfpu=fpv5-sp-d16"),
    "cortex-m55": ("cortex-m55", " "),
    "cortex-r5 -marm": ("generic", "-mfpu=vfpv3-d16"),
    "cortex-r5 -mthumb": ("generic", ""),
}
FRAME, EVERY_BOX = (72, 56), Scan(threshold=KEEP_ALL)
CASCADES = ("haarcascades/haarcascade_frontalface_alt2.xml", "lbpcascades/lbpcascade_frontalface.xml")


class Build(NamedTuple):
    compiler: str
    tuned: str  # the target that suits the processor
    flags: str

    def __str__(self):
        return f"{self.compiler} {' '.join(self.flags.split())}"


def processors():
    """Each with the further flags that it may get."""
    for compiler, (core, (tuned, fpu)) in product(("gcc", "clang", "ziglang"), ARM_CORES.items()):
        further = [*ON_ARM, *["-mpure-code"] * ("-m" in core[:8] and (compiler == "gcc" or "m0" not in core))]
        further += ["-fPIC -msingle-pic-base -mpic-register=r9 -mno-pic-data-is-text-relative"] * (compiler == "gcc")
        for abi in ("soft", "softfp", "hard") if fpu else ("soft",):
            yield Build(compiler, tuned, f"-mcpu={core} -mfloat-abi={abi} {fpu * (abi != 'soft')}"), further
    for tuned, mode in product(("generic", "host"), ("-marm", "-mthumb")):
        yield Build("linux-gcc", tuned, f"-mcpu=cortex-a7 -mfpu=neon-vfpv4 {mode}"), ON_ARM
    for compiler, tuned in product(("gcc", "clang", "ziglang"), ("generic", "host")):
        yield Build(compiler, tuned, ""), []
    yield from ((Build(compiler, "rv32", "-march=rv32imc"), ["-fPIC"]) for compiler in ("gcc", "ziglang"))
    yield Build("gcc", "avr", "-mmcu=atmega328p"), ["-mcall-prologues"]
    yield from ((Build("gcc", tuned, "-mlongcalls"), ["-mtext-section-literals"]) for tuned in ("esp32", "esp8266"))


def builds():
    return [
        build._replace(flags=f"{build.flags} {level} {more}")
        for build, further in processors()
        for level in (*LEVELS, *["-Oz"] * (build.compiler in ("clang", "ziglang")))
        for more in (*ANYWHERE, *further)
    ]


def drawn_target(build, draw):
    """An 8-bit chip has no room for the C of most other targets."""
    return draw.choice(sorted(TARGETS)) if build.tuned != "avr" and draw.random() < 0.2 else build.tuned


def chip_of(build):
    flags = build.flags.split()
    if not (chip := chip_for(build.tuned.replace("host", "generic"), flags)):
        return None
    toolchain = chip.toolchains[-1 if build.compiler == "ziglang" or not chip.simulators else 0]
    if build.compiler == "linux-gcc":  # its code runs as well with no Linux around it
        program = Program(("arm-linux-gnueabihf-gcc",), "gcc-arm-linux-gnueabihf")
        toolchain = Gcc(program, (), ("-static", "-nostdlib", "memory.c", "-lgcc", "-Wl,--defsym=raise=main"))
    if build.compiler == "clang":  # Debian's has no support library for these chips, so it borrows GCC's
        core = [flag for flag in flags if flag.startswith(("-mcpu", "-mfloat", "-mfpu"))]
        libgcc = subprocess.check_output(["arm-none-eabi-gcc", "-mthumb", *core, "-print-libgcc-file-name"], text=True)
        own = ("--target=arm-none-eabi", "-Qunused-arguments", "-fuse-ld=lld")
        toolchain = Gcc(Program(("clang",), "clang lld"), own, ("-nostdlib", "memory.c", libgcc.strip()))
    return replace(chip, toolchains=(toolchain,))


def check(library, build, picture):
    """Raises a CheckError. The library's files must include the self-test."""
    flags = [*WARNINGS.split(), *build.flags.split()]
    calls = [Call(offset=1, padding=1), Call(rows=3, garbage=1)]
    if chip := chip_of(build):
        firmware = Firmware(library, chip, flags=flags)
        if not {"-flto", "-DCASCADEC_PLAIN_C"} & set(flags) and (needed := from_the_c_library(firmware)):
            raise CheckError(f"it needs {', '.join(sorted(needed))}")
        if not firmware.simulator:
            return
        jobs = [picture_job(library, picture, call) for call in calls]
        *answers, tested = firmware.run([*jobs, SELF_TEST_JOB])
        results, outcome = [answer.result for answer in answers], tested.value
    else:
        compiled = CompiledDetector(library, flags, ZIG if build.compiler == "ziglang" else (build.compiler,))
        results, outcome = [compiled.result(picture, call) for call in calls], compiled.self_test()
    if outcome or results != [reference_detector(library).result(picture)] * 2:
        raise CheckError(f"it differs from Python; the self-test gives {outcome}")


def from_the_c_library(firmware):
    tables = (read_elf(firmware.folder / name).get_section_by_name(".symtab") for name in firmware.objects)
    needed = {each.name for table in tables for each in table.iter_symbols() if each["st_shndx"] == "SHN_UNDEF"}
    return {name for name in needed if "mem" in name}


def library_for(model, target, pixel_format, frame=FRAME, everything=False):
    """`everything` adds the tracker, which the self-test runs, and a cap on the work."""
    scan, calls = (replace(EVERY_BOX, max_work=10**9), "all") if everything else (EVERY_BOX, "both")
    library = generate(model, Options(target, frame, "thing", scan, pixel_format, calls))
    return replace(library, files=library.files | self_test_files(library))


@cache
def named_library(name, target, pixel_format, everything):
    model = import_cascade(Path("/usr/share/opencv4") / name) if name in CASCADES else name
    return library_for(model, target, pixel_format, everything=everything)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="only builds whose model, compiler or flags hold this text")
    given = parser.parse_args()
    draw, (picture,) = random.Random(given.seed), tuning_frames(FRAME, 1)
    matrix = [pair for pair in product([*shipped_models(), *CASCADES], builds()) if given.only in "{} {}".format(*pair)]
    draw.shuffle(matrix)
    failed = passed = 0
    for name, build in matrix[: given.count]:
        target, pixel_format = drawn_target(build, draw), draw.choice(sorted(PIXEL_FORMATS))
        everything = draw.random() < 0.4
        title = f"{name} for {target} in {pixel_format}{', with the tracker' * everything}: {build}"
        try:
            library = named_library(name, target, pixel_format, everything)
        except CheckError:
            print(f"too large  {title}", flush=True)
            continue
        try:
            check(library, build, picture)
            print(f"ok         {title}", flush=True)
            passed += 1
        except (CheckError, InputError) as error:
            print(f"FAILED     {title}\n{error}", flush=True)
            failed += 1
    print(f"{passed:,} passed and {failed:,} failed, of {len(matrix):,} in the matrix")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
