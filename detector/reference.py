"""The reference detector: the specification that the C is checked against."""

from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np

from . import merging
from .arrays import Ints
from .boxes import Box, Result, numbered_box, whole_boxes
from .budget import Budget
from .capped import CappedScan
from .io.pictures import Picture
from .model.storage import ModelSource, load_model
from .pixel_formats import Planes
from .points import PointFinder
from .scanning.kinds import level_kind
from .scanning.options import DEFAULT_SCAN, Scan, plan_search
from .scanning.pyramid import Pyramid
from .scanning.windows import Scanned, Scanner

TRACE_COLUMNS = ("level", "pass", "row", "column", "exit", "sum")


class Detector:
    """Finds a model's objects in pictures. Threads may share one."""

    def __init__(self, model: ModelSource, scan: Scan = DEFAULT_SCAN) -> None:
        self.search = plan_search(load_model(model), scan)
        self._scanner = Scanner(self.search.model)
        self._points = self.search.model.points and PointFinder(self.search.model.points)
        self._budget = lru_cache(1)(partial(Budget, self.search))

    def __call__(self, picture: Picture | Planes) -> list[Box]:
        """The objects in a picture, best first."""
        return self.result(picture).boxes

    def result(self, picture: Picture | Planes) -> Result:
        """The objects in a picture, and whether some had to go for lack of room or work."""
        search, model = self.search, self.search.model
        pyramid = Pyramid(*self.search.planes(picture))
        levels, capped = self._scan(pyramid)
        hits = [(level, whole_boxes(search, level.chain, found)) for level, found, _ in levels if len(found.sums)]
        objects, crowded = merging.merge(search, hits, pyramid.size, capped.budget.merging if capped else None)
        columns = level_kind(model.chain).reported(objects.boxes, pyramid.size), objects.sums - model.zero
        rows = np.column_stack([*columns, objects.labels])[columns[1] >= search.threshold]
        boxes = [numbered_box(model, *row) for row in rows[: search.max_boxes].tolist()]
        boxes, dropped = (capped.with_work_for_points(boxes), capped.dropped) if capped else (boxes, False)
        boxes = [self._points(pyramid, box) for box in boxes] if self._points else boxes
        return Result(boxes, dropped or crowded or len(boxes) < len(rows))

    def trace(self, picture: Picture | Planes) -> Ints:
        """One row of TRACE_COLUMNS for each window in each pass that saw it, sorted."""
        blocks = [np.empty((0, len(TRACE_COLUMNS)), np.int32)]
        for level_number, (_, _, visits) in enumerate(self._scan(Pyramid(*self.search.planes(picture)))[0]):
            for pass_number, visit in enumerate(visits):
                numbers = np.full_like(visit.places, level_number), np.full_like(visit.places, pass_number)
                blocks.append(np.stack([*numbers, *np.divmod(visit.places, visit.columns), *visit.outcome], axis=1))
        return np.concatenate(blocks)

    def work(self, picture: Picture | Planes) -> int:
        """The work that a capped scan of a picture takes, before merging. With no cap, it is that of the largest."""
        pyramid = Pyramid(*self.search.planes(picture))
        return CappedScan(self._scanner, pyramid, self._budget(pyramid.size)).spent

    def _scan(self, pyramid: Pyramid) -> tuple[Iterable[Scanned], CappedScan | None]:
        """Each level and, where the work is capped, how that went."""
        if self.search.max_work is None:
            return self._scanner.scan_all(pyramid, self.search.levels_for(pyramid.size)), None
        scan = CappedScan(self._scanner, pyramid, self._budget(pyramid.size))
        return scan.levels, scan


def detect(model: ModelSource, picture: Picture, scan: Scan = DEFAULT_SCAN) -> list[Box]:
    """The objects in one picture, best first. For many pictures, make one Detector."""
    return Detector(model, scan)(picture)
