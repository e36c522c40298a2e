"""What is known of each object, and how a new sighting changes that."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..boxes import Box, numbered_box, stretched
from .settings import SCORE_LIMIT, TrackSettings

CONFIRMATIONS = 3  # sightings after which an object that is not sure is reported or forgotten
COASTING = 2  # misses through which a steady object is still reported, and is searched for
MEMORY = 48  # frames for which a lost object keeps its id
PATIENCE = 8  # frames for which an object is reported while the check of a change waits
VOTES = 3  # the most sightings with another label that it takes to change an object's
UNLABELLED = 255
NO_POINTS = 255  # the age of those that have not been found yet


@dataclass(slots=True)
class Candidate:
    """A box on its way through the passes. Its centre and size are in 64ths of a pixel."""

    x: int
    y: int
    width: int
    height: int
    sum: int
    entry: int = 0  # the sum that the last deciding pass started from
    next_pass: int = 0  # of the later ones
    label: int = UNLABELLED
    stretch: int = 0


@dataclass(slots=True, eq=False)
class Track:
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0
    score: int = 0  # a running mean
    entry: int = 0
    dx: int = 0  # a frame
    dy: int = 0
    id: int = 0  # until it is first reported
    sightings: int = 0
    misses: int = 0  # in a row
    age: int = 0  # frames since the last sighting
    waited: int = 0  # frames since the first change under it that has not been checked
    steady: bool = False  # whether it was slow and sure at the last sighting
    label: int = UNLABELLED
    votes: int = 0  # by which its label is ahead
    stretch: int = 0
    offsets: Sequence[int] = ()  # of its points
    points_age: int = NO_POINTS  # frames since they may have moved


class Tracks:
    def __init__(self, settings: TrackSettings, last_id: int = 0) -> None:
        self._settings, self.last_id = settings, last_id
        self.threshold = clamped(settings.search.threshold)
        self.all: list[Track] = []
        self.crowded = False  # whether an object had to go for lack of room in this frame

    def covers(self, box: Candidate) -> bool:
        """Whether a sure object lies there already."""
        return any(self.sure(track) and self._overlap(track, box) for track in self.all)

    def sure(self, track: Track) -> bool:
        return not track.misses and track.score >= self.threshold + self._settings.margin

    def observe(self, box: Candidate, track: Track | None = None) -> None:
        """Take in a box that every pass accepted. Without a `track`, it is that of a lost one nearby, or a new one."""
        settings, score = self._settings, clamped(box.sum - self._settings.zero)
        self._keep_to_sizes(box)
        track = track or self._nearest_lost(box)
        hidden = [other for other in self.all if other is not track and not other.misses and self._overlap(other, box)]
        if any(score <= other.score + settings.margin for other in hidden):
            return
        if score < self.threshold - settings.margin * (2 if track and track.misses == 1 else 1):
            return
        for other in hidden:
            other.misses, track = COASTING + 1, track or other
        if track := track or self._free_track(score):
            self._update(track, box, score)

    def reported(self, track: Track) -> bool:
        in_view = not track.misses or (track.steady and track.misses <= COASTING)
        return bool(track.id) and track.score >= self.threshold and in_view and track.waited <= PATIENCE

    def box(self, track: Track) -> Box:
        width = (track.width + 32) >> 6
        height = max((width * self._settings.chain.aspect + 512) >> 10, 1)
        width, height = stretched(width, track.stretch), stretched(height, -track.stretch)
        x, y = (track.x - 32 * width + 32) >> 6, (track.y - 32 * height + 32) >> 6
        return numbered_box(self._settings.search.model, x, y, width, height, track.score, track.label)

    def forget(self) -> None:
        self.all = [track for track in self.all if _is_kept(track)]

    def _update(self, track: Track, box: Candidate, score: int) -> None:
        margin = self._settings.margin
        if track.misses > COASTING or not track.sightings:
            track.x, track.y, track.width, track.height, track.score = box.x, box.y, box.width, box.height, score
            track.dx = track.dy = track.votes = 0
            track.stretch, track.points_age = box.stretch, NO_POINTS
        elif track.waited or track.misses > 1 or not track.id:  # or else nothing has moved
            across, down, lag = box.x - track.x, box.y - track.y, min(max(track.age, 1), 3)
            track.x, track.dx = track.x + across - (across >> 2), track.dx + (across >> lag)
            track.y, track.dy = track.y + down - (down >> 2), track.dy + (down >> lag)
            track.width, track.height = (track.width + box.width) >> 1, (track.height + box.height) >> 1
            track.stretch = (track.stretch + box.stretch) >> 1
        track.votes = min(track.votes + 1, VOTES) if box.label == track.label else track.votes - 1
        if track.votes <= 0:
            track.label, track.votes = box.label, 1
        track.score += (score - track.score) >> (2 if track.id else 1)
        track.entry, track.sightings = box.entry, min(track.sightings + 1, CONFIRMATIONS)
        track.misses = track.age = track.waited = 0
        track.points_age = max(track.points_age, 1)
        track.steady = score >= self.threshold + 2 * margin and abs(track.dx) + abs(track.dy) <= track.width >> 4
        needed = margin >> 1 if track.sightings == CONFIRMATIONS else 2 * margin
        if not track.id and track.score >= self.threshold + needed:
            track.id = self.last_id = self.last_id % (2**32 - 1) + 1

    def _free_track(self, score: int) -> Track | None:
        """Where there is no room, it takes the place of a lost track, or of a much weaker one."""
        if len(self.all) < self._settings.room:
            self.all.append(Track())
            return self.all[-1]
        weakest = min(self.all, key=lambda other: -2 * SCORE_LIMIT if other.misses > COASTING else other.score)
        if weakest.misses <= COASTING:
            self.crowded |= min(score, weakest.score) >= self.threshold
            if score <= weakest.score + self._settings.margin:
                return None
        weakest.id = weakest.sightings = 0
        return weakest

    def _nearest_lost(self, box: Candidate) -> Track | None:
        nearest, least = None, box.width
        for track in self.all:
            distance = max(abs(track.x - box.x), abs(track.y - box.y))
            if track.misses > COASTING and self._differ(track, box):
                continue
            if track.misses and distance < least and box.width >> 1 < track.width < 2 * box.width:
                nearest, least = track, distance
        return nearest

    def _differ(self, track: Track, box: Candidate) -> bool:
        return bool(self._settings.search.model.labels) and track.label != box.label

    def _overlap(self, track: Track, box: Candidate) -> bool:
        across = min(((track.width + box.width) >> 1) - abs(track.x - box.x), track.width, box.width) >> 6
        down = min(((track.height + box.height) >> 1) - abs(track.y - box.y), track.height, box.height) >> 6
        if self._differ(track, box):
            larger = (max(track.width, box.width) >> 6) * (max(track.height, box.height) >> 6)
            return across > 0 and down > 0 and across * down > (larger >> 4) * self._settings.other_overlap
        smaller = (min(track.width, box.width) >> 6) * (min(track.height, box.height) >> 6)
        return across > 0 and down > 0 and across * down > (smaller >> 4) * self._settings.overlap

    def _keep_to_sizes(self, box: Candidate) -> None:
        search, levels = self._settings.search, self._settings.levels
        box.width = max(min(box.width, 64 * min(search.max_size, levels[-1].largest)), 64 * search.min_size)
        box.height = max((box.width >> 4) * self._settings.chain.aspect >> 6, 64)


def _is_kept(track: Track) -> bool:
    if track.id:
        return not track.misses or track.age < MEMORY
    return not track.misses and track.sightings < CONFIRMATIONS


def clamped(score: int) -> int:
    return min(max(score, -SCORE_LIMIT), SCORE_LIMIT)
