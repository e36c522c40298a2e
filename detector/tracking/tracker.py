"""The reference tracker: the specification that NAME_track is checked against."""

from typing import NamedTuple

from ..boxes import Box
from ..io.pictures import Picture
from ..model.storage import ModelSource, load_model
from ..pixel_formats import Planes
from ..points import PointFinder
from ..scanning.options import DEFAULT_SCAN, Scan, plan_search
from ..scanning.windows import Scanner
from .changes import Changes
from .following import Follower
from .points import OVERDUE, renew_points
from .sampling import SparsePyramid
from .scheduling import Scheduler
from .searching import Searcher
from .settings import TrackSettings
from .tracks import NO_POINTS, Tracks


class TrackedObject(NamedTuple):
    box: Box
    id: int  # from 1


class Scene(NamedTuple):
    objects: list[TrackedObject]
    truncated: bool  # whether an object had to go for lack of room
    work: int  # that the frame took


class Tracker:
    """Follows a model's objects through the frames of one video, which it is called with in order."""

    def __init__(self, model: ModelSource, scan: Scan = DEFAULT_SCAN) -> None:
        self.search = plan_search(load_model(model), scan)
        self._scanner = Scanner(self.search.model)
        self.reset()

    def reset(self) -> None:
        """Forget the video so far. Ids start from 1 again."""
        self._last_id = 0
        self._video: _Video | None = None

    def __call__(self, picture: Picture | Planes) -> Scene:
        """The objects in the next frame. One of another size starts afresh, but its ids go on."""
        pyramid, video = SparsePyramid(*self.search.planes(picture)), self._video
        if not video or video.settings.frame != pyramid.size:
            settings = TrackSettings(self.search, pyramid.size)
            self._video = video = _Video(settings, self._scanner, video.tracks.last_id if video else self._last_id)
        return video.next_frame(pyramid)


class _Video:
    """The state that goes from one frame to the next."""

    def __init__(self, settings: TrackSettings, scanner: Scanner, last_id: int) -> None:
        self.settings, self.tracks, self._max_work = settings, Tracks(settings, last_id), settings.max_work
        self._changes, self._searcher = Changes(settings.frame), Searcher(settings, scanner, self.tracks)
        self._follower = Follower(settings, self.tracks, self._changes, self._searcher)
        self._scheduler = Scheduler(settings, self._changes, self._searcher)
        self._finder = settings.chain.points and PointFinder(settings.chain.points)

    def next_frame(self, pyramid: SparsePyramid) -> Scene:
        searcher, tracks, finder = self._searcher, self.tracks, self._finder
        searcher.pyramid, tracks.crowded = pyramid, False
        self._changes.compare(pyramid.octave(0))
        searcher.work_left = self._max_work - self.settings.frame_work(len(tracks.all), self._changes.count)
        self._follower.predict()
        if not self._scheduler.starved:
            self._renew_points(OVERDUE)
            self._follower.follow()
            self._renew_points(1)
        self._follower.mark_changes()
        self._changes.schedule()
        self._scheduler.scan()
        self._renew_points(1)
        tracks.forget()
        objects = [
            TrackedObject(finder.placed(tracks.box(track), track.offsets) if finder else tracks.box(track), track.id)
            for track in tracks.all
            if tracks.reported(track) and not (finder and track.points_age == NO_POINTS)
        ]
        return Scene(objects, tracks.crowded, self._max_work - searcher.work_left)

    def _renew_points(self, least_age: int) -> None:
        if self._finder:
            renew_points(self.settings, self.tracks, self._searcher, self._finder, least_age)
