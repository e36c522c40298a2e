"""Following objects through a video, and writing down what was found."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from ..errors import InputError, naming
from ..model.storage import ModelSource
from ..progress import SILENT, Progress
from ..scanning.options import DEFAULT_SCAN, Scan
from ..tracking import Scene, Tracker
from .batch import MANY_PICTURES, box_cells, box_columns, csv_rows
from .drawing import draw_objects
from .files import check_output, is_stream


def track_video(
    model: ModelSource,
    source: Path | str,
    scan: Scan = DEFAULT_SCAN,
    csv: Path | str | None = None,
    draw: Path | str | None = None,
    progress: Progress = SILENT,
    on_scene: Callable[[Scene], None] | None = None,
    *,
    for_many: Callable[[ModelSource, Scan], Tracker] | None = None,
) -> None:
    """Follow the objects in a video or a folder of frames. `on_scene` is called for each frame in turn.

    If the video is damaged, the files `csv` and `draw` are written up to there, and then InputError is raised.
    `for_many` makes the tracker if the frames are many. `cascadec.compiler.checks.HostedTracker` is a faster one.
    """
    from .video import read_frames  # here, as every other command would wait for PyAV to load
    from .video_drawing import video_writer

    tracker, video, damage = Tracker(model, scan), read_frames(source), None
    _check_outputs(Path(source), csv, draw)
    tracker = for_many(model, scan) if for_many and (video.count or 0) >= MANY_PICTURES else tracker
    if color := tracker.search.model.color:
        video.check_color()
    progress.start("Tracking", video.count or 0)
    with naming(Path(source)), ExitStack() as stack:
        headings = "frame", "id", *box_columns(tracker.search.model)
        write_rows = csv and stack.enter_context(csv_rows(Path(csv), headings))
        write_frame = draw and stack.enter_context(video_writer(Path(draw), video.rate))
        done = 0
        try:
            for frame in video.frames():
                scene = tracker(frame.rgb() if color else frame.grey)
                if write_rows:
                    write_rows((done, each.id, *box_cells(each.box)) for each in scene.objects)
                if write_frame:
                    write_frame(draw_objects(frame.colours(), scene.objects))
                if on_scene:
                    on_scene(scene)
                done += 1
                progress.advance()
        except InputError as error:
            if not done:  # there is nothing to keep, so earlier outputs stay
                raise
            damage = error
    if damage:
        raise damage


def _check_outputs(source: Path, csv: Path | str | None, draw: Path | str | None) -> None:
    if csv:
        check_output(Path(csv), "table")
    if draw:
        if Path(draw).suffix.lower() != ".mp4" or is_stream(Path(draw)):
            raise InputError(f"{draw}: --draw takes the name of an .mp4 file")
        if Path(draw).resolve() in (source.resolve(), csv and Path(csv).resolve()):
            raise InputError(f"{draw}: --draw would overwrite the video itself, or the CSV")
        check_output(Path(draw), "video")
