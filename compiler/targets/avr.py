from ..tools.programs import Program
from ..tools.simulators import Simavr
from ..tools.toolchains import AvrGcc
from ._eight_bit import eight_bit
from ._target import Chip, SizeScale, Timer

_GCC = AvrGcc(Program(("avr-gcc",), "gcc-avr avr-libc"), ("-O2", "-mmcu=atmega328p"), ("-nostartfiles",))
_TIMER = Timer(Simavr(), ("They come from the cycles that simavr counts. Interrupts add to them.",))

TARGET = eight_bit(
    "avr",
    "8-bit AVR",
    Chip((_GCC,), (Simavr(),), "atmega(168|328)(p|pb)?", "cycles", max_pixel_bytes=20_000, timer=_TIMER),
    kernels=("avr", "eight_bit"),
    pointer_bytes=2,
    goal_percent=150,
    size_scale=SizeScale(logic=2, unrolled=2, stack=0.8, extra_stack=-60),
)
