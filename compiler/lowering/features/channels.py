"""Texture and shade: differences between the bytes of a description that is made once for each window."""

from typing import NamedTuple

from ....detector.features.channels import SHADE, TEXTURE, description_length, view_geometry
from ....detector.model import Feature, chroma_grid
from ...targets import Target
from ..network import OVERREAD
from ..tables import Array, Needs, Table
from . import pixels
from .kind import Usage


def logarithm_tables(target: Target) -> tuple[Table, ...]:
    """Those of texture and shade; and then, where a look-up is the quickest way, the size of each difference."""
    logarithms = Table("logarithms_of", {"texture": [TEXTURE.tolist()], "shade": [SHADE.tolist()]})
    if target.words and not target.packed_bytes and not target.ample_memory:
        return logarithms, Table("sizes_of", {"gap": [[abs(gap) for gap in range(-255, 256)]]})
    return (logarithms,)


class View(NamedTuple):
    """The window turned or mirrored, which has a description of its own."""

    width: int
    height: int
    first: int  # the offset in the window of its top left pixel,
    along: int  # and from one of its pixels to the next across
    down: int  # and down

    @property
    def in_place(self) -> bool:
        return (self.first, self.along, self.down) == (0, self.height, 1)


class Features(pixels.Features):
    template = "features/channels.c.j2"
    byte_source = "description"
    color = False

    def __init__(self, usage: Usage) -> None:
        super().__init__(usage)
        (width, height), target = usage.window, usage.target
        self.length = description_length(usage.window, self.color)
        self.grey_length, self.grid = description_length(usage.window), chroma_grid(usage.window)
        self._numbers = sorted({view for _, _, view in usage.features})
        self.views = [self._view(number) for number in self._numbers]
        self.grid_views = [self._grid_view(number) for number in self._numbers]
        self.mirrors_y = bool(usage.features[0][2] & 1)  # whether the view's x is the window's y
        copies = sum(not view.in_place for view in self.views)
        scratch = (
            Array("description", "uint8_t", len(self.views) * self.length + OVERREAD * bool(usage.network_bytes)),
            Array(
                "blocks", "uint16_t", max(2 * (width // 2 - 1) * (height // 2 - 1) + 2, -(-usage.network_bytes // 2))
            ),
            *[Array("turned", "uint8_t", width * height)] * bool(copies),
        )
        tables = logarithm_tables(target)
        self.looks_up = len(tables) > 1
        view_bytes = 590 if target.packed_bytes else 1000 if target.words else 750
        code_bytes = (view_bytes + 130 * self.color) * len(self.views) + 60 * copies
        self.needs = Needs(("channels.h", *["tint.h"] * self.color), tables, (), scratch, code_bytes, 30)

    def fields(self, feature: Feature) -> tuple[int, ...]:
        a, b, view = feature
        start = self._numbers.index(view) * self.length
        return start + a, start + b

    def negated(self, feature: Feature) -> Feature | None:
        a, b, view = feature
        return b, a, view

    def _view(self, number: int) -> View:
        width, height, *points = view_geometry(number, self.usage.window)
        return View(width, height, *(self.usage.offset(*points[n : n + 2]) for n in (0, 2, 4)))

    def _grid_view(self, number: int) -> View:
        """Each column of the grid of chroma holds its Cb, and then its Cr."""
        columns, rows, *points = view_geometry(number, self.grid)
        return View(columns, rows, *(2 * self.grid[1] * points[n] + points[n + 1] for n in (0, 2, 4)))
