"""The reference's results, from this machine's build of the C where a job is long enough to repay the build."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import numpy as np

from ...detector.arrays import Pixels
from ...detector.boxes import Result
from ...detector.errors import CheckError, InputError
from ...detector.io.pictures import Picture, read_picture
from ...detector.model import Size, Strongest
from ...detector.model.storage import ModelSource
from ...detector.pixel_formats import Planes
from ...detector.reference import Detector
from ...detector.scanning.options import Scan, Search
from ...detector.tracking import Scene, Tracker
from ..options import Options
from ..tools.programs import ZIG, host_compiler
from .host import CompiledDetector, build_detector

_LONGEST_SIDE = 1280  # on larger pictures, the reference spends next to no time in Python


class HostedDetector(Detector):
    """A Detector that leaves pictures to the C where it can."""

    def __init__(self, model: ModelSource, scan: Scan) -> None:
        super().__init__(model, scan)
        # Otherwise the result depends on the frame that the C is compiled for.
        any_frame = scan.max_work is None and isinstance(self.search.model.merge, Strongest)
        self.compiled = _built(model, scan, self.search, (_LONGEST_SIDE,) * 2, "frame") if any_frame else None

    def result(self, picture: Picture | Planes) -> Result:
        if self.compiled and not isinstance(picture, Planes):
            picture = read_picture(picture)
            if max(picture.shape) <= _LONGEST_SIDE:
                return self.compiled.result(picture)
        return super().result(picture)


class HostedTracker(Tracker):
    """A Tracker that leaves a video to the C for as long as its frames have the size of the first."""

    def __init__(self, model: ModelSource, scan: Scan) -> None:
        self._source = model, scan
        super().__init__(model, scan)

    def reset(self) -> None:
        super().reset()
        self.scenes: Iterator[Scene] | None = None
        self._latest: Pixels | None = None

    def __call__(self, picture: Picture | Planes) -> Scene:
        if isinstance(picture, Planes) or self.search.model.color:
            return super().__call__(picture)
        before, self._latest = self._latest, read_picture(picture)
        if before is None:
            compiled = _built(*self._source, self.search, (self._latest.shape[1], len(self._latest)), "video")
            self.scenes = compiled.track(np.asarray(self._latest) for _ in count()) if compiled else None
        elif before.shape != self._latest.shape:
            self.scenes = None
        if not self.scenes:
            return super().__call__(self._latest)
        scene = next(self.scenes)
        self._last_id = max([self._last_id, *(each.id for each in scene.objects)])
        return scene


def _built(model: ModelSource, scan: Scan, search: Search, frame: Size, calls: str) -> CompiledDetector | None:
    """None if the C would see other pixels or lack points, or there is no compiler that starts quickly."""
    if search.pixel_format == "gray" and not search.model.points and host_compiler() != ZIG:
        with suppress(CheckError, InputError):
            compiled = build_detector(model, Options("host", frame, scan=scan, input=calls))
            compiled(np.zeros(frame[::-1], np.uint8))  # which builds it
            return compiled
    return None
