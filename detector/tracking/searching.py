"""Finding objects within the work that is left. The gate queues candidates, and later passes take the best first."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..jit import hot_kernel
from ..scanning.candidates import Candidates
from ..scanning.octaves import OctaveLevel
from ..scanning.pyramid import Pyramid
from ..scanning.windows import Region, Scanner
from . import rates
from .settings import LOCAL_CANDIDATES, TrackSettings
from .tracks import Candidate, Tracks

MAX_GROUP = 1000  # windows that count towards one candidate's score


class OutOfWork(Exception):
    """The next step might not fit. Nothing of it has been done."""


class Cursor(NamedTuple):
    """The next window of a level that the scan of changes comes to."""

    row: int = 0
    column: int = 0


class Searcher:
    def __init__(self, settings: TrackSettings, scanner: Scanner, tracks: Tracks) -> None:
        self._settings, self._scanner, self._tracks = settings, scanner, tracks
        self.pyramid: Pyramid  # of the frame at hand
        self.work_left = 0
        self.progressed = False  # whether a window or a candidate has been judged since this was cleared
        self.cursor = Cursor()
        self.queue: list[Candidate] = []
        self.first_queued = 0  # a search around a track leaves the scan's candidates before this place alone

    def spend(self, work: int, more: int = 0) -> None:
        """Pay for a step, if that leaves enough for the most that must follow it."""
        if self.work_left < work + more:
            raise OutOfWork
        self.work_left -= work

    def scan(self, level: OctaveLevel, region: Region, runs: Callable[[int], Iterator[range]] | None = None) -> None:
        """Run the gate on a region. The scan of changes gives each row's `runs` of columns, and moves the cursor."""
        settings, (columns, rows) = self._settings, region
        pixels = (len(columns) - 1) * level.step + settings.chain.box[0]
        row_work, skip = settings.window_row_work(level, pixels), settings.skip_stage
        self.spend(settings.rectangle_work(level, pixels), row_work + settings.window_work)
        found, visit = self._scanner.slide(self.pyramid, level, region, thin=False)  # the queue thins
        accepted = dict(zip(found.places.tolist(), np.column_stack([found.boxes, found.sums]).tolist(), strict=True))
        for row, exits in zip(rows, visit.outcome.exits.reshape(len(rows), -1), strict=True):
            self.spend(row_work)
            for run in runs(row) if runs else [columns]:
                at, end = run.start - columns.start, run.stop - columns.start
                while at < end:
                    if runs and len(self.queue) == settings.queue_room:
                        self.judge_queue()
                    self.spend(rates.SLIDE, settings.window_work)
                    stop = min(at + self.work_left // settings.window_work, end)
                    at, work = _slide(exits, at, stop, settings.gate.windows, -1 if skip is None else skip)
                    self.work_left, self.progressed = self.work_left - work, True
                    if at < stop:
                        self._enqueue(Candidate(*accepted[(row - rows.start) * len(columns) + at]))
                        at += 1
                    if runs:
                        self.cursor = Cursor(row, columns.start + at)
            if runs:
                self.cursor = Cursor(row + 1)

    def judge_queue(self) -> None:
        """Take each candidate through the later passes to the tracks, unless a track covers it by then."""
        settings, queue, tracks = self._settings, self.queue, self._tracks
        while len(queue) > self.first_queued:
            self.spend(settings.queue_work(len(queue)) + rates.COMPARISON * len(tracks.all))
            best = max(range(self.first_queued, len(queue)), key=lambda number: queue[number].sum)
            if not tracks.covers(queue[best]) and self.judge(queue[best]):
                tracks.observe(queue[best])
            queue[best], self.progressed = queue[-1], True
            queue.pop()

    def judge(self, box: Candidate) -> bool:
        """Whether the later passes that are left accept the box. If so, its observation is paid for."""
        settings = self._settings
        observing = settings.observation_work(len(self._tracks.all))
        while (number := box.next_pass) < len(settings.later):
            (widest, tallest), rate, octave = settings.largest_patches[number], settings.later[number], 0
            while box.width >> octave > widest or box.height >> octave > tallest:
                octave += 1
            if not min(settings.frame) >> octave:
                return False
            size = settings.patch_size(number, box.width >> octave, box.height >> octave)
            self.spend(settings.patch_work(octave, size), rate.worst + observing)
            numbers = np.array([[box.x, box.y, box.width, box.height, box.sum]], np.int32)
            one = Candidates.of(np.zeros(1, np.int32), numbers[:, :4].copy(), numbers[:, 4])
            left, visit = self._scanner.judge(self.pyramid, settings.chain.later[number], octave, one)
            self.work_left -= int(rate.patches[visit.outcome.exits[0]]) + rate.mirrored * bool(visit.mirrored)
            if not len(left.sums):
                return False
            box.x, box.y, box.width, box.height = left.boxes[0].tolist()
            if settings.chain.later[number].gives_traits:
                box.label, box.stretch = left.traits[0].tolist()
            box.entry = box.sum if number == settings.recheck else box.entry
            box.sum, box.next_pass, self.progressed = int(left.sums[0]), number + 1, True
        self.spend(observing)
        return True

    def _enqueue(self, new: Candidate) -> None:
        """Of windows that are nearly alike the best stays, or, where a score counts windows, their mean."""
        settings, queued = self._settings, self.queue[self.first_queued :]
        self.work_left -= settings.queue_work(len(queued))
        for number, old in enumerate(queued, self.first_queued):
            dx, dy, growth = new.x - old.x, new.y - old.y, new.width - old.width
            if max(abs(dx), abs(dy)) <= old.width >> 2 and abs(growth) <= old.width * 3 >> 3:
                if settings.grouped:
                    old.sum = count = min(old.sum + 1, MAX_GROUP)
                    old.x, old.y, old.width = (
                        old.x + int(dx / count),
                        old.y + int(dy / count),
                        old.width + int(growth / count),
                    )
                elif new.sum > old.sum and not old.next_pass:
                    self.queue[number] = new
                return
        if len(self.queue) < settings.queue_room + LOCAL_CANDIDATES:
            new.sum = 1 if settings.grouped else new.sum
            self.queue.append(new)


@hot_kernel
def _slide(exits: Ints, at: int, stop: int, work_by_exit: Ints, skip_stage: int) -> tuple[int, int]:
    """Go along a row up to the first window that is accepted. Return its place, or else `stop`, and the work."""
    work = 0
    while at < stop:
        work += work_by_exit[exits[at]]
        if exits[at] == len(work_by_exit) - 1:
            break
        at = min(at + (2 if exits[at] == skip_stage else 1), stop)
    return at, work
