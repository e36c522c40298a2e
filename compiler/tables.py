"""Constant tables, which stay in flash, and arrays, which go in the workspace."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple, cast

from .integers import TYPE_BYTES, Range, literal, round_up
from .targets import Target

Column = Sequence[int] | Sequence[Sequence[int]]  # a number for each record, or an array of one length for each


class Array(NamedTuple):
    """A member of the workspace."""

    name: str
    type: str
    length: int

    @property
    def bytes(self) -> int:
        return TYPE_BYTES[self.type] * self.length


class Table:
    """An array of records called `name`, of the type `record`. Each column takes the narrowest type that holds it."""

    def __init__(self, name: str, columns: Mapping[str, Column], type: str = "") -> None:
        """A `type` is that of every column, for C that needs it so."""
        self.name, self.record = name, f"{name}_record"
        self.length = len(next(iter(columns.values())))
        self._scalars = {column for column, cells in columns.items() if isinstance(cells[0], int)}
        self._cells = {
            column: cast(Sequence[Sequence[int]], [[cell] for cell in cells] if column in self._scalars else cells)
            for column, cells in columns.items()
        }
        members = (
            Array(column, type or Range.of(chain.from_iterable(cells)).stored, len(cells[0]))
            for column, cells in self._cells.items()
        )
        # Widest first leaves no holes.
        self._members = {each.name: each for each in sorted(members, key=lambda each: -TYPE_BYTES[each.type])}

    def read(self, column: str, record: str = "record", index: str = "") -> str:
        """C for a column's value, where `record` is a pointer. Anything narrower than int comes as an int."""
        return self.reading(column, f"{record}->{column}" + (f"[{index}]" if index else ""))

    def reading(self, column: str, place: str) -> str:
        """The same, however the place is found."""
        return f"READ_{self._members[column].type.removesuffix('_t').upper()}({place})"

    def type(self, column: str) -> str:
        return self._members[column].type

    def bytes(self, target: Target) -> int:
        widest = min(max(TYPE_BYTES[member.type] for member in self._members.values()), target.alignment)
        return self.length * round_up(sum(member.bytes for member in self._members.values()), widest)

    @property
    def text(self) -> str:
        """The C that defines it."""
        members = "".join(
            f"    {type} {name}{'' if name in self._scalars else f'[{length}]'};\n"
            for name, type, length in self._members.values()
        )
        columns = [[self._cell_text(name, cell) for cell in self._cells[name]] for name in self._members]
        records = ["{" + ", ".join(cells) + "}," for cells in zip(*columns, strict=True)]
        per_line = max(110 // (max(map(len, records)) + 1), 1)
        lines = "".join(f"    {' '.join(records[n : n + per_line])}\n" for n in range(0, len(records), per_line))
        lines = re.sub(r"(.{110}[^,\n]*,)(?=.{10})", r"\1\n     ", lines)
        return (
            f"typedef struct {{\n{members}}} {self.record};\n"
            f"static const {self.record} {self.name}[{self.length}] IN_FLASH = {{\n{lines}}};"
        )

    def _cell_text(self, column: str, cell: Sequence[int]) -> str:
        numbers = ",".join(map(literal, cell))
        return numbers if column in self._scalars else f"{{{numbers}}}"
