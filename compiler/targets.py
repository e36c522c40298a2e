"""The chips that code is tuned for. The C for any of them is portable, and gives the same result everywhere."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Target:
    """What the plan needs to know of a chip."""

    name: str
    description: str
    int_bytes: int = 4
    pointer_bytes: int = 4
    alignment: int = 4  # the most that any member asks for
    words: bool = True  # whether it pays to work on four pixels at a time
    packed_bytes: bool = False  # whether it has instructions for those
    short_offsets: bool = False  # whether a load reaches only 31 bytes from its pointer
    window_pointers: int = 1  # 32 bytes apart, for printed trees, where loads that reach further are longer or slower
    vectors: bool = False  # whether it works on sixteen pixels at a time
    lane_trees: int = 0  # for how many trees it pays to take a row's windows together, as ever fewer are left
    tiled_trees: int = 0  # for how many of those it tests every node instead, as its vectors cannot gather
    roomy: bool = False  # whether a model's goals for flash and RAM are beside the point
    has_internal_ram: bool = False  # whether functions have to share out the 8051's 256 bytes
    most_printed_bytes: int = 2**31  # that its compiler gets through in good time
    max_object: int = 2**31 - 1  # bytes in one array or structure
    max_flash: int = 2**31 - 1  # bytes that plain pointers reach
    goal_percent: int = 100  # of a model's goal for flash, which is for 32-bit code
    weighed_as: tuple[str, ...] = ()  # where it has no column in part_weights.py, the heaviest of these counts


_EIGHT_BITS = Target("", "", int_bytes=2, alignment=1, words=False, max_object=32767, max_flash=65535)
_M4 = Target("cortex-m4", "Arm Cortex-M4", packed_bytes=True, window_pointers=3)
_ANY = ("cortex-m0", "cortex-m4", "rv32")

TARGETS: dict[str, Target] = {
    target.name: target
    for target in (
        Target("generic", "any chip with a C99 compiler", weighed_as=_ANY),
        Target("host", "a PC", pointer_bytes=8, alignment=8, vectors=True, lane_trees=24, tiled_trees=16, roomy=True),
        Target("cortex-m0", "Arm Cortex-M0 and M0+", short_offsets=True, window_pointers=4),
        Target("cortex-m3", "Arm Cortex-M3", window_pointers=3),
        _M4,
        replace(_M4, name="cortex-m7", description="Arm Cortex-M7", weighed_as=("cortex-m4",)),
        replace(_M4, name="cortex-m33", description="Arm Cortex-M33", weighed_as=("cortex-m4",)),
        Target("cortex-m55", "Arm Cortex-M55 with Helium", packed_bytes=True, vectors=True, lane_trees=24),
        Target("rv32", "32-bit RISC-V (RV32IMC)"),
        Target("esp32", "Espressif ESP32 (Xtensa)"),
        replace(_EIGHT_BITS, name="avr", description="8-bit AVR", pointer_bytes=2, goal_percent=150),
        replace(
            _EIGHT_BITS,
            name="mcs51",
            description="8051",
            pointer_bytes=3,
            has_internal_ram=True,
            most_printed_bytes=700,
        ),
    )
}
