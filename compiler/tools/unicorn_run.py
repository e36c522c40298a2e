"""Running firmware in Unicorn, which comes from pip. runtime_c/checks/board_unicorn.h is the other end."""

import ctypes
import io
import struct
from functools import cache
from pathlib import Path
from typing import Any

import cffi
import numpy as np
from unicorn import arm_const, riscv_const
from unicorn import unicorn_const as const
from unicorn.unicorn_py3.unicorn import Uc, UcError, uclib

from ...detector.errors import CheckError
from .code_tables import code_table
from .programs import RUNTIME
from .shared import SharedLibrary
from .simulators import Costs
from .timings import Timings
from .toolchains import Memory, read_elf

_PORTS = 0x4000_0000
_READ, _WRITE, _START, _STOP, _CLOSE = range(0, 20, 4)
_PAGE = 0x10000
_SECTIONS = (".text", ".data", ".stack", ".bss")


@cache
def _hook() -> tuple[Any, SharedLibrary]:
    ffi = cffi.FFI()
    ffi.cdef((RUNTIME / "count_blocks.cdef").read_text(encoding="utf-8"))
    return ffi, SharedLibrary(ffi, lambda folder: [str(RUNTIME / "count_blocks.c")])


def run(cpu: str, memory: Memory, image: Path, timings: Timings | None) -> Costs:
    elf = read_elf(image)
    engine = _engine(cpu, memory, elf)
    ffi, start = _hook()[0], memory.flash
    code = code_table(elf, timings)
    spent = np.zeros(len(code), np.uint64)
    tables = ffi.from_buffer(code), ffi.from_buffer("uint64_t[]", spent)
    calls = (ctypes.cast(call, ctypes.c_void_p).value for call in (uclib.uc_reg_read, uclib.uc_reg_write))
    counter = ffi.new("counter *", (*tables, start, len(code), *calls, arm_const.UC_ARM_REG_CPSR))
    _add_hook(engine, const.UC_HOOK_BLOCK, "count_block", counter)
    if timings and timings.overlaps:  # the other cores have no unaligned access
        _add_hook(engine, const.UC_HOOK_MEM_READ | const.UC_HOOK_MEM_WRITE, "count_access", counter)
    ports = _Ports(image.with_name("jobs").read_bytes(), counter)
    engine.mmio_map(_PORTS, _PAGE, None, None, ports.written, None)
    try:
        engine.emu_start(elf["e_entry"], 0)
    except UcError as error:
        raise CheckError(f"the firmware crashed in Unicorn: {error}") from None
    image.with_name("answers").write_bytes(ports.answers)
    by_address = {start + 2 * int(at): int(spent[at]) for at in np.flatnonzero(spent)}
    return Costs(ports.instructions, by_address, ports.cycles if timings else None)


def _engine(cpu: str, memory: Memory, elf: Any) -> Any:
    arm = cpu.startswith("ARM")
    # UC_MODE_MCLASS would make every chip a Cortex-M33.
    kind = (const.UC_ARCH_ARM, const.UC_MODE_THUMB) if arm else (const.UC_ARCH_RISCV, const.UC_MODE_RISCV32)
    engine: Any = Uc(*kind)
    engine.ctl_set_cpu_model(getattr(arm_const if arm else riscv_const, f"UC_CPU_{cpu}"))
    if cpu == "ARM_MAX":  # switch the floating-point unit on
        engine.reg_write(arm_const.UC_ARM_REG_C1_C0_2, 0xF00000)
        engine.reg_write(arm_const.UC_ARM_REG_FPEXC, 0x4000_0000)
    text, data, stack, bss = map(elf.get_section_by_name, _SECTIONS)
    engine.mem_map(memory.flash, _pages(text["sh_size"]), const.UC_PROT_READ | const.UC_PROT_EXEC)
    ram = _pages(bss["sh_addr"] + bss["sh_size"] - memory.ram)
    engine.mem_map(memory.ram, ram, const.UC_PROT_READ | const.UC_PROT_WRITE)
    for section in filter(None, (text, data)):
        engine.mem_write(section["sh_addr"], section.data())
    pointer = arm_const.UC_ARM_REG_SP if arm else riscv_const.UC_RISCV_REG_SP
    engine.reg_write(pointer, stack["sh_addr"] + stack["sh_size"])
    return engine


def _pages(size: int) -> int:
    return (size // _PAGE + 1) * _PAGE


def _add_hook(engine: Any, kind: int, name: str, counter: Any) -> None:
    """Unicorn's Python layer takes only Python hooks, so this calls its C library."""
    ffi, hook = _hook()
    function, state = (int(ffi.cast("uintptr_t", pointer)) for pointer in (getattr(hook.calls, name), counter))
    if uclib.uc_hook_add(engine._uch, ctypes.byref(ctypes.c_size_t()), kind, function, state, 1, 0):
        raise CheckError("Unicorn took no hook for counting instructions")


class _Ports:
    def __init__(self, jobs: bytes, counter: Any) -> None:
        self._jobs, self._counter = io.BytesIO(jobs), counter
        self.answers = bytearray()
        self.instructions: list[int] = []
        self.cycles: list[int] = []

    def written(self, engine: Any, port: int, size: int, value: int, unused: None) -> None:
        if port in (_READ, _WRITE):
            address, count = struct.unpack("<II", engine.mem_read(value, 8))
            if port == _READ:
                engine.mem_write(address, self._jobs.read(count))
            else:
                self.answers += engine.mem_read(address, count)
        elif port == _CLOSE:
            engine.emu_stop()
        else:
            counter = self._counter
            if port == _STOP:
                self.instructions.append(counter.instructions)
                self.cycles.append(counter.cycles)
            counter.instructions, counter.cycles, counter.counting = 0, 0, port == _START
