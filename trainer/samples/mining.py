"""Mining: scanning mosaics with the model so far, for hard negatives and for positives as it finds them."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cascadec.detector.arrays import Ints, Pixels
from cascadec.detector.model import Grid, Model, Pass, Stage, Tree
from cascadec.detector.scanning.candidates import Candidates, carried
from cascadec.detector.scanning.level import UNIT_RATIO, Level
from cascadec.detector.scanning.octaves import patch_sources
from cascadec.detector.scanning.options import plan_search
from cascadec.detector.scanning.pyramid import Pyramid
from cascadec.detector.scanning.windows import Scanner

from .backgrounds import BackgroundMosaic
from .objects import ObjectMosaic
from .pool import Samples, joined

_ACCEPT_ALL = Stage((Tree(((0, 0, 0, 0),), (0,), (0, 0)),), 0)  # of pixel features


class Miner:
    """Cuts out the windows that a model accepts, as its last pass sees them. Threads may share one.

    A last pass with no stages yet accepts all that reach it. A lone gate is not thinned unless `grid` says so.
    """

    def __init__(self, model: Model, grid: Grid | None = None) -> None:
        self._chain = model.chain
        *earlier, last = self._chain.passes
        self.grid = grid or replace(model.grid, thinned=model.grid.thinned and bool(earlier))
        # Where a pass moves boxes and ranks them, a badly placed one is a negative: it must not outscore a good one.
        self._most_overlap = 0.45 if earlier and last.soft else 0.3
        passes = [*earlier, replace(last, refinement=None)] if last.stages else earlier
        passes = passes or [Pass("pixels", last.window, (_ACCEPT_ALL,), soft=True)]
        scanned = replace(model, grid=self.grid, passes=tuple(passes))
        self._search, self._scanner = plan_search(scanned), Scanner(scanned)
        width, height = (round(side * self.grid.shrink / UNIT_RATIO) for side in self._chain.box)
        self.smallest_box = width, height
        self.nothing = Samples.of(np.empty((0, *last.patch_shape), np.uint8))

    def negatives(self, mosaic: BackgroundMosaic, rng: np.random.Generator, most: int | None = None) -> Samples:
        """The false positives on a mosaic: all of them, or a fair sample of about `most`."""
        pyramid, parts = Pyramid(mosaic.pixels, mosaic.chroma), [self.nothing]
        levels = list(self._scan(pyramid))
        share = min(most / max(sum(len(found.sums) for _, found in levels), 1), 1) if most else 1
        for level, found in levels:
            drawn = np.flatnonzero(rng.random(len(found.sums)) < share if most else np.ones(len(found.sums)))
            parts.append(self._cut(pyramid, level, found, drawn[mosaic.clear(found.boxes[drawn], self._most_overlap)]))
        return joined(parts)._replace(seen=round(share * mosaic.pixels.size))

    def positives(self, mosaic: ObjectMosaic, least_overlap: float) -> tuple[Samples, Ints]:
        """The windows that overlap one of a mosaic's objects by more than this, and their boxes."""
        pyramid, parts, boxes = Pyramid(mosaic.pixels, mosaic.chroma), [self.nothing], [np.empty((0, 4), np.int32)]
        for level, found in self._scan(pyramid, mosaic.widths):
            chosen = np.flatnonzero(mosaic.match(found.boxes)[1] > least_overlap)
            parts.append(self._cut(pyramid, level, found, chosen))
            boxes.append(found.boxes[chosen])
        return joined(parts), np.concatenate(boxes)

    def windows_in(self, pixels: Pixels) -> int:
        """How many windows a scan of this picture tries."""
        return self._search.window_count((pixels.shape[1], pixels.shape[0]))

    def _scan(self, pyramid: Pyramid, widths: tuple[float, float] = (0, np.inf)) -> Iterator[tuple[Level, Candidates]]:
        scans = self._scanner.scan_all(pyramid, self._search.levels_for(pyramid.size, widths))
        return ((level, found) for level, found, _ in scans if len(found.sums))

    def _cut(self, pyramid: Pyramid, level: Level, found: Candidates, chosen: NDArray[np.intp]) -> Samples:
        last = self._chain.last
        if not self._chain.later:
            views = sliding_window_view(level.pixels(pyramid, *map(range, level.size(pyramid.size))), last.window[::-1])
            views = views[:: level.step, :: level.step]
            return Samples.of(views[np.divmod(found.places[chosen], views.shape[1])])
        octave = patch_sources(self._chain, level.shrink)[-1]
        patches = pyramid.patches(octave, found.boxes[chosen], last)
        return Samples.of(patches, carried(found.sums[chosen], last.carry))
