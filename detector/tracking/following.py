"""Checking the known objects, each from where it was heading."""

from contextlib import suppress

from ..scanning.windows import Region
from . import rates
from .changes import Changes
from .searching import OutOfWork, Searcher
from .settings import TrackSettings
from .tracks import COASTING, NO_POINTS, PATIENCE, Candidate, Track, Tracks

RECHECK = 8  # frames after which an object is checked although nothing has changed


class Follower:
    def __init__(self, settings: TrackSettings, tracks: Tracks, changes: Changes, searcher: Searcher) -> None:
        self._settings, self._tracks, self._changes, self._searcher = settings, tracks, changes, searcher
        self._turn = 0  # the track that is next

    def predict(self) -> None:
        """Move on each track under which the frame has changed."""
        changes, (width, height) = self._changes, self._settings.frame
        for track in self._tracks.all:
            changed = changes.touch(track.x, track.y, track.width, track.height)
            track.age, track.waited = min(track.age + 1, 255), min(track.waited + (changed or track.waited > 0), 255)
            track.points_age += (changed or track.points_age > 0) and track.points_age < NO_POINTS - 1
            if changed and changes.cut:
                track.waited, track.steady = PATIENCE + 1, False
            if changed and track.age <= RECHECK:
                track.x = min(max(track.x + track.dx, 0), 64 * width)
                track.y = min(max(track.y + track.dy, 0), 64 * height)

    def follow(self) -> None:
        """Check those that need it in turn, until five eighths of the work is spent."""
        tracks, searcher = self._tracks.all, self._searcher
        count, least_left = len(tracks), (searcher.work_left >> 3) * 3
        for _ in range(count):
            self._turn = self._turn if self._turn < count else 0
            track = tracks[self._turn]
            if self._needs_check(track, count) and (searcher.work_left < least_left or not self._check(track)):
                return
            self._turn += 1

    def mark_changes(self) -> None:
        """What changes within a sure object needs no scan, until the object is about to be lost."""
        for track in self._tracks.all:
            if track.misses == COASTING or self._tracks.sure(track):
                self._changes.mark(track.x, track.y, track.width * 3 >> 2, track.height * 7 >> 3, bool(track.misses))

    def _needs_check(self, track: Track, count: int) -> bool:
        if track.misses > COASTING:  # a look with the last pass is cheap; a search is left to the scan
            return bool(track.waited and self._settings.recheck >= 0)
        if not track.age:
            return False
        if track.misses or not track.id:
            return True
        if track.waited:
            return track.age > 1 or not track.steady
        return track.age >= min(max(RECHECK, 4 * count), 255)

    def _check(self, track: Track) -> bool:
        """Look with the last passes, and failing that search around. Return whether there was work enough to begin."""
        later, misses = self._settings.recheck >= 0, track.misses
        track.misses = min(misses + 1, COASTING + 1)  # until it is seen
        if later:
            box = Candidate(track.x, track.y, track.width, track.height, track.entry, 0, self._settings.recheck)
            try:
                if self._searcher.judge(box):
                    self._tracks.observe(box, track)
            except OutOfWork:
                track.misses = misses
                return False
        if not later or (0 < track.misses <= COASTING and track.id and not self._changes.cut):
            self._search_around(track)
        if track.misses > COASTING:
            track.waited = 0
        return True

    def _search_around(self, track: Track) -> None:
        """Where the work runs out, it makes do with what it has found."""
        settings, searcher = self._settings, self._searcher
        shift = 2 if track.misses == 1 and settings.recheck < 0 else 1
        across, down = track.width >> shift, track.height >> shift
        judging = settings.queue_work(settings.queue_room) + 2 * settings.observation_work(len(self._tracks.all))
        judging = min(judging, searcher.work_left)
        searcher.first_queued, searcher.work_left = len(searcher.queue), searcher.work_left - judging
        with suppress(OutOfWork):
            for level in reversed(settings.levels):
                searcher.spend(rates.LEVEL)
                low, high = sorted((2 * settings.chain.box[0] * level.shrink, track.width))
                if high <= (low >> 4) * settings.size_reach:
                    columns = settings.windows_between(level, 0, track.x - across, track.x + across)
                    searcher.scan(
                        level, Region(columns, settings.windows_between(level, 1, track.y - down, track.y + down))
                    )
        searcher.work_left += judging
        with suppress(OutOfWork):
            searcher.judge_queue()
        del searcher.queue[searcher.first_queued :]
        searcher.first_queued = 0
