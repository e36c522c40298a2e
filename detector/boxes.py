"""Results, and the boxes in whole pixels that they are made from."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints
from .model import Chain, Model
from .scanning.candidates import Candidates
from .scanning.kinds import level_kind
from .scanning.options import Search

Places = Mapping[str, tuple[float, float]]  # the x and y of each point, by its name


class _Numbers(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    score: int


class Box(_Numbers):
    """One object. It may reach a little past the picture's edge. It always unpacks to its five numbers."""

    label: str | None = None  # from a model with several
    points: Places = MappingProxyType({})  # from a model that has them

    def __new__(
        cls, x: int, y: int, width: int, height: int, score: int, label: str | None = None, points: Places | None = None
    ) -> Self:
        box = super().__new__(cls, x, y, width, height, score)
        if label is not None:
            box.label = label
        if points:
            box.points = points
        return box

    @property
    def quarters(self) -> list[tuple[int, int]]:
        """The points as the C has them."""
        return [(round(4 * x), round(4 * y)) for x, y in self.points.values()]

    def _asdict(self) -> dict[str, Any]:
        return super()._asdict() | vars(self)

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | changes)

    def __eq__(self, other: object) -> bool:
        return tuple.__eq__(self, other) is True and (not isinstance(other, Box) or vars(self) == vars(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __repr__(self) -> str:
        return f"Box({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


def numbered_box(
    model: Model, x: int, y: int, width: int, height: int, score: int, label: int = 0, *, quarters: Iterable[Any] = ()
) -> Box:
    """A box whose label is given by its place among the model's, and whose points in quarters of a pixel."""
    points = {name: (right / 4, down / 4) for name, (right, down) in zip(model.point_names, quarters, strict=False)}
    return Box(x, y, width, height, score, model.labels[label] if model.labels else None, points)


class Result(NamedTuple):
    boxes: list[Box]  # best first
    truncated: bool  # whether weaker ones had to go for lack of room


class Hits(NamedTuple):
    """Accepted windows, or the objects that they were merged into."""

    boxes: Ints  # x, y, width, height
    sums: Ints
    labels: Ints

    @classmethod
    def joined(cls, parts: Iterable["Hits"]) -> "Hits":
        none = np.empty((0, 4), np.int32), np.empty(0, np.int32), np.empty(0, np.int32)
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    def take(self, chosen: NDArray[np.integer | np.bool_] | slice) -> "Hits":
        return Hits(*(column[chosen] for column in self))

    def ranked_by(self, merits: Ints) -> "Hits":
        """By falling merit, then by y, x, width, height and label."""
        x, y, width, height = self.boxes.T
        return self.take(np.lexsort((self.labels, height, width, x, y, -merits)))

    def best_first(self) -> "Hits":
        """The one order of boxes."""
        return self.ranked_by(self.sums)


def whole_boxes(search: Search, chain: Chain, found: Candidates) -> Hits:
    """From centres and sizes in 64ths. Widths keep to the sizes asked for, until they are stretched."""
    fine, (labels, stretches) = found.boxes, found.traits.T
    width = np.minimum(np.maximum((fine[:, 2] + 32) >> 6, search.min_size), search.max_size)
    height = level_kind(chain).heights(chain, width, fine[:, 3] >> 6)
    width, height = stretched(width, stretches), stretched(height, -stretches)
    x, y = (fine[:, 0] - 32 * width + 32) >> 6, (fine[:, 1] - 32 * height + 32) >> 6
    return Hits(np.stack([x, y, width, height], axis=1).astype(np.int32), found.sums, labels)


def stretched(side: Any, stretch: Any) -> Any:
    """One or many sides, times nearly e to the power of `stretch`, which is in 1024ths. None falls to 0."""
    return (side * (512 + ((1024 + stretch) ** 2 >> 11)) + 512) >> 10
