"""Trying to make a Cortex-M4 take more instructions than --max-work allows."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from ...detector.errors import CheckError
from ..lowering.cap import CapCode
from ..test_pictures.scenes import Sample


def costly_pictures(worst: Sample) -> Iterator[Sample]:
    """Beside the worst frame found. Blank rows fill the bucket, so that the rows after them can take most."""
    pixels = worst.pixels
    rows = np.arange(len(pixels)).reshape(-1, *[1] * (pixels.ndim - 1)) * 6 // len(pixels)
    for name, blank in (("its top half", rows < 3), ("all but its end", rows < 5), ("every other band", rows % 2 == 0)):
        yield Sample(f"{worst.name}, with {name} blank", np.where(blank, np.uint8(128), pixels))
    yield Sample("a whole frame of noise", np.random.default_rng(0).integers(0, 256, pixels.shape, np.uint8))


def check_deadlines(place: str, cap: CapCode, costs: Sequence[int], by_single_rows: bool) -> None:
    """`costs` are those of `_detect`, or of `_begin`, each `_rows` and `_end`."""
    bounds, rows = cap.row_bounds, costs[1:-1]
    found = [("instructions for the frame", sum(costs), cap.max_work)]
    if by_single_rows:
        # How long after its own row has come each call ends.
        late = accumulate(rows, lambda before, cost: max(before - bounds.period, 0) + cost)
        ring = min(1 - (-max(late) // bounds.period), len(rows))
        found += [
            ("instructions for one row", max(rows), bounds.row),
            ("instructions to end the frame", costs[-1], bounds.end),
            ("rows of a DMA ring", ring, bounds.ring),
        ]
    for what, taken, allowed in found:
        if taken > allowed:
            raise CheckError(f"the C takes {taken:,} {what} {place}, where --max-work allows {allowed:,}")
