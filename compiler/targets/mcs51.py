from ..tools.programs import Program
from ..tools.simulators import S51
from ..tools.toolchains import Sdcc
from ._eight_bit import eight_bit
from ._target import Chip, SizeScale, Timer

_SDCC = Sdcc(Program(("sdcc",), "sdcc"), ("-mmcs51", "--model-large"))
_TIMER = Timer(S51(), ("A machine cycle is 12 of the clock's, as on a classic 8051. Many newer chips need fewer.",))

TARGET = eight_bit(
    "mcs51",
    "8051",
    Chip((_SDCC,), (S51(),), unit="machine cycles", max_pixel_bytes=20_000, timer=_TIMER),
    kernels=("mcs51", "eight_bit"),
    pointer_bytes=3,
    tiny_stack=True,
    max_unrolled_bytes=700,
    size_scale=SizeScale(logic=6.05, unrolled=9.5, stack=0.7, extra_stack=270),
)
