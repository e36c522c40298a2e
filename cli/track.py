"""`cascadec track`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import BadParameter, argument, command, option

from .detect import box_text
from .options import model_argument, scan_options
from .terminal import say, tell

if TYPE_CHECKING:
    from cascadec.detector import LineCounter, Scan, Scene, Tracker


def line(text: str) -> tuple[int, int, int, int]:
    """Two points from X1,Y1,X2,Y2."""
    match = re.fullmatch(",".join([r"\s*([0-9]{1,9})\s*"] * 4), text)
    if not match:
        raise BadParameter(f"{text!r} is not two points in whole pixels, such as 0,120,320,120")
    return int(match[1]), int(match[2]), int(match[3]), int(match[4])


@command("track")
@model_argument
@argument("video", type=Path, metavar="VIDEO_OR_FOLDER", help="A video file, or a folder with one frame a picture.")
@option("--csv", type=Path, metavar="FILE", help="Write the boxes here instead of printing them.")
@option("--draw", type=Path, metavar="FILE.mp4", help="Write the video here with boxes and ids drawn.")
@option("--line", "ends", type=line, metavar="X1,Y1,X2,Y2", help="Count the objects that cross this line.")
@scan_options
def run(
    model: str, video: Path, csv: Path | None, draw: Path | None, ends: tuple[int, int, int, int] | None, **scan: Any
) -> None:
    """Follow objects through a video."""
    from cascadec.detector import InputError, LineCounter, Scan, track_video
    from cascadec.detector.io.files import is_stream

    from .progress import shown_progress

    tally = _Tally(LineCounter(*ends) if ends else None, prints=csv is None)
    show = tell if csv and is_stream(csv) else say
    try:
        with shown_progress() as progress:
            track_video(model, video, Scan(**scan), csv, draw, progress, tally.add, for_many=_hosted)
    except InputError:
        tally.report(show)  # of the frames before the damage
        raise
    tally.report(show)


def _hosted(model: Any, scan: "Scan") -> "Tracker":
    from cascadec.compiler.checks import HostedTracker  # short jobs need not wait for the compiler to load

    return HostedTracker(model, scan)


class _Tally:
    def __init__(self, counter: "LineCounter | None", prints: bool) -> None:
        self._counter, self._prints = counter, prints
        self._frames = self._truncated = self._work = self._most_work = 0
        self._ids: set[int] = set()

    def add(self, scene: "Scene") -> None:
        for box, number in scene.objects:
            self._ids.add(number)
            if self._prints:
                say(f"frame {self._frames}  id {number}  {box_text(box)}")
        if self._counter:
            self._counter.update(scene.objects)
        self._frames, self._truncated = self._frames + 1, self._truncated + scene.truncated
        self._work, self._most_work = self._work + scene.work, max(self._most_work, scene.work)

    def report(self, show: Callable[[str], None]) -> None:
        from cascadec.detector.wording import counted

        if not self._frames:
            return
        show(f"Followed {counted(len(self._ids), 'object')} through {counted(self._frames, 'frame')}.")
        show(f"Work for a frame: {self._work // self._frames:,} in the mean, and {self._most_work:,} at most.")
        if self._counter:
            show(f"Crossings of the line: {self._counter.forward:,} forward, {self._counter.backward:,} backward.")
        if self._truncated:
            tell(f"{counted(self._truncated, 'frame')} had more objects than the tracker has room for (--max-boxes).")
