"""What every way of merging provides."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..boxes import Hits
from ..model import Size
from ..scanning.level import Level
from ..scanning.options import Search

LevelHits = Sequence[tuple[Level, Hits]]


class Merged(NamedTuple):
    objects: Hits  # best first
    truncated: bool  # whether hits had to go for lack of room


class MergeKind(Protocol):
    """The modules that `KINDS` names are these."""

    def objects(self, settings: Any, search: Search, hits: LevelHits, picture: Size, work: int | None) -> Merged:
        """Turn hits into objects. The result must not depend on the order of the hits."""

    def fixed_work(self, search: Search, picture: Size) -> int:
        """What merging takes with no `work` at all."""


def reached(hits: Hits, search: Search) -> int:
    """How many reach the threshold."""
    return int(np.count_nonzero(hits.sums - search.model.zero >= search.threshold))


def reported(merged: Merged, search: Search, most: int) -> Merged:
    """The first `most` objects, so that a chip's list of results can be short."""
    cut = reached(merged.objects.take(slice(most, None)), search) > 0
    return Merged(merged.objects.take(slice(most)), merged.truncated or cut)
