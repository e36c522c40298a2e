"""Showing that NAME_track equals the reference tracker over whole clips, and keeps to its cap."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, tee
from pathlib import Path

import numpy as np

from ...detector.arrays import Pixels
from ...detector.errors import CheckError
from ...detector.io.pictures import Picture, is_picture, read_picture
from ...detector.progress import Progress
from ...detector.scanning.options import KEEP_ALL
from ...detector.tracking import Scene
from ..chips.calls import Call
from ..chips.firmware import Firmware
from ..chips.jobs import Answer, clip_jobs
from ..chips.measuring import cost_of
from ..reference import reference_tracker
from ..test_pictures.clips import Clip
from .comparing import same_value
from .host import CompiledDetector
from .report import InputReport, VideoReport

_SECONDS = 3  # of simulation, roughly, for each clip
_MAX_BYTES = 100_000_000  # of a clip's frames that go to a simulator


@dataclass(frozen=True)
class _Frames:
    """Those of a video, a folder or some pictures, read again each time so that memory stays flat."""

    sources: Sequence[Picture]
    fit: Callable[[Pixels], Pixels]
    color: bool

    def __iter__(self) -> Iterator[Pixels]:
        from ...detector.io.video import read_frames  # PyAV is slow to import

        for source in self.sources:
            if isinstance(source, np.ndarray):
                yield self.fit(read_picture(source, color=self.color))
            else:
                yield from map(self.fit, read_frames(source).in_color() if self.color else read_frames(source))


def given_clips(sources: Sequence[Picture], fit: Callable[[Pixels], Pixels], color: bool) -> Iterator[Clip]:
    """Each video or folder is a clip, and so are pictures that follow each other."""
    for single, run in groupby(sources, lambda source: isinstance(source, np.ndarray) or is_picture(Path(source))):
        for group in [list(run)] if single else ([source] for source in run):
            yield Clip("the pictures given" if single else str(group[0]), _Frames(group, fit, color), typical=True)


class VideoCheck:
    def __init__(self, host: CompiledDetector, firmware: Firmware | None) -> None:
        assert host.library.tracking
        self._host, self._firmware, self._tracking = host, firmware, host.library.tracking
        self._frames = self._objects = 0

    def compare(self, clips: Sequence[Clip], progress: Progress) -> VideoReport:
        """Each made clip is run again with other options, and with changes to all that must not matter."""
        typical: list[Answer] = []
        every: list[Answer] = []
        progress.start("Comparing the tracker", len(clips))
        for number, clip in enumerate(clips):
            work = (self._tracking.least_work + self._tracking.max_work) // 2 * (number % 2)
            varied = Call(padding=3, offset=1, garbage=2, threshold=KEEP_ALL, max_work=work)
            for call in (Call(garbage=1), *[varied] * (not isinstance(clip.frames, _Frames))):
                wanted = self._on_host(clip, call)
                answers = self._on_chip(self._firmware, clip, call, wanted) if self._firmware else []
                every += answers
                typical += answers * (clip.typical and call is not varied)
            progress.advance()
        chip, given = None, sum(isinstance(clip.frames, _Frames) for clip in clips)
        if self._firmware and every:
            chip = InputReport(cost_of(self._firmware, every), cost_of(self._firmware, typical) if typical else None)
        return VideoReport(len(clips), given, self._frames, self._objects, self._tracking.max_work, len(every), chip)

    def _on_host(self, clip: Clip, call: Call) -> list[Scene]:
        """Return the scenes of as many frames as a simulator may be given."""
        tracker = reference_tracker(self._host.library, call.options(self._host.library))
        frames, again = tee(clip.frames)
        scenes: list[Scene] = []
        for number, (frame, got) in enumerate(zip(frames, self._host.track(again, call), strict=True)):
            same_value(f"on this machine, in frame {number} of {clip.name} {call}", got, wanted := tracker(frame))
            self._frames, self._objects = self._frames + 1, self._objects + len(wanted.objects)
            if len(scenes) == number < _MAX_BYTES // frame.size:
                scenes.append(wanted)
        return scenes

    def _on_chip(self, firmware: Firmware, clip: Clip, call: Call, wanted: list[Scene]) -> list[Answer]:
        """The clip's first frames, as far as the chip has the memory and the simulator the time."""
        assert firmware.simulator
        library, allowed = firmware.library, _SECONDS * firmware.simulator.speed
        count = int(np.searchsorted(np.cumsum([scene.work for scene in wanted]), allowed))
        jobs = clip_jobs(library, islice(clip.frames, count), call)
        if not jobs or max(job.room for job in jobs) >= firmware.chip.max_pixel_bytes:
            return []
        answers, cap = firmware.run(jobs), call.max_work or self._tracking.max_work
        for number, (answer, scene) in enumerate(zip(answers, wanted, strict=False)):
            place = f"on {library.options.target}, in frame {number} of {clip.name} {call}"
            same_value(place, answer.scene, scene)
            if firmware.rated and answer.costs[0] > cap:
                raise CheckError(f"{place}, the C takes {answer.costs[0]:,} instructions, above its cap of {cap:,}")
        return answers
