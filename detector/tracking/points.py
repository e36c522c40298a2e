"""Finding the points of the objects that are reported, again whenever they may have moved."""

from ..points import PointFinder
from . import rates
from .searching import Searcher
from .settings import TrackSettings
from .tracks import Tracks

OVERDUE = 4  # frames after which an object's points go before the following


def renew_points(
    settings: TrackSettings, tracks: Tracks, searcher: Searcher, finder: PointFinder, least_age: int
) -> None:
    """The oldest go first. Any but the first must leave a quarter of the work."""
    kept, quarter = 0, searcher.work_left >> 2
    while searcher.work_left >= (choosing := rates.COMPARISON * (len(tracks.all) + 2)):
        searcher.work_left -= choosing
        due = (track for track in tracks.all if track.points_age >= least_age and tracks.reported(track))
        if not (oldest := max(due, key=lambda track: track.points_age, default=None)):
            return
        box = tracks.box(oldest)
        if searcher.work_left < (work := settings.points_work(box.width, box.height)) + kept:
            return
        searcher.work_left, kept = searcher.work_left - work, quarter
        oldest.offsets, oldest.points_age = finder.offsets(searcher.pyramid, box), 0
