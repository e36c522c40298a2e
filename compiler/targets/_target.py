"""What the compiler, the toolchain and the simulator need to know of a chip."""

from dataclasses import dataclass, field

from ..tools.simulators import Simulator
from ..tools.toolchains import Toolchain


@dataclass(frozen=True)
class Timer:
    """A simulator that gives clock cycles, and what a user must know of them."""

    simulator: Simulator
    assumptions: tuple[str, ...]


@dataclass(frozen=True)
class Chip:
    """How a target's C is built and run on a PC. The first toolchain and the first simulator that work are used."""

    toolchains: tuple[Toolchain, ...]
    simulators: tuple[Simulator, ...] = ()  # none where the C can only be compiled
    processors: str = ""  # a pattern for the values of -mcpu, -march or -mmcu whose code the simulators run
    unit: str = "instructions"  # what the simulators count
    max_pixel_bytes: int = 12_000_000  # of one call, in the simulator
    timer: Timer | None = None


@dataclass(frozen=True)
class SizeScale:
    """From bytes on a Cortex-M4 to bytes here. benchmarks/compiler_sizes.py measures these."""

    logic: float = 1
    unrolled: float = 1
    stack: float = 1
    extra_stack: int = 0  # bytes, with any static variables


@dataclass(frozen=True)
class Target:
    """The C for any target is portable, and gives the same result everywhere. These settings only tune it."""

    name: str
    description: str
    chip: Chip | None = None  # None where the PC's own compiler builds the C
    kernels: tuple[str, ...] = ()  # folders of runtime_c whose files replace the portable ones; the first wins

    int_bytes: int = 4
    pointer_bytes: int = 4
    alignment: int = 4  # the most that any member asks for
    max_object: int = 2**31 - 1  # bytes in one array or structure
    max_flash: int = 2**31 - 1  # bytes that plain pointers reach
    ample_memory: bool = False  # whether a model's goals for flash and RAM can be ignored, as on a PC
    tiny_stack: bool = False  # whether it has only a hundred bytes or so
    goal_percent: int = 100  # of a model's goal for flash, which is for 32-bit code

    words: bool = True  # whether it pays to work on four pixels in a 32-bit word
    packed_bytes: bool = False  # whether it has SIMD instructions for such words
    vectors: bool = False  # whether it has vectors of sixteen pixels
    vector_trees: int = 0  # how many of the first trees take a row's windows a vector at a time
    tiled_trees: int = 0  # how many of those test every node instead, as its vectors cannot gather
    short_offsets: bool = False  # whether a load reaches only 31 bytes from its pointer
    window_pointers: int = 1  # 32 bytes apart, for unrolled trees, where loads that reach further are longer or slower
    assembly_from: int | None = None  # the stage from which unrolled trees are Thumb assembly, which is smaller
    max_unrolled_bytes: int = 2**31  # that its C compiler gets through in good time
    size_scale: SizeScale = field(default_factory=SizeScale)
