"""What the reference makes of a picture, and saying exactly where the C differs from it."""

import numpy as np

from ...detector.arrays import Ints, Pixels
from ...detector.boxes import Result
from ...detector.errors import CheckError
from ...detector.one_window import WindowScorer
from ...detector.reference import TRACE_COLUMNS, Detector
from ...detector.scanning.options import KEEP_ALL
from ..chips.calls import PLAIN, Call
from ..library import Library
from ..reference import RunOptions, reference_detector


class Reference:
    """The answers that a library has to give, for each way of calling it."""

    def __init__(self, library: Library) -> None:
        self._library, self._scorer = library, WindowScorer.of(library.search)
        self._detectors: dict[RunOptions | None, Detector] = {}

    @property
    def inputs(self) -> list[bool]:
        """For each of the library's ways of input, whether it is by rows."""
        options = self._library.options
        return [False] * options.takes_frames + [True] * options.takes_rows

    def calls(self, rows: bool) -> list[Call]:
        """The plain call first. The others vary all that must not matter, and then the options too."""
        search = self._library.search
        levels = search.levels_for(self._library.options.frame) or search.levels
        widths = [level.smallest for level in levels[1:] or levels]
        least, most = np.clip([widths[0], widths[len(widths) * 2 // 3]], search.min_size, search.max_size).tolist()
        work = (cap.least + cap.max_work) // 2 if (cap := self._library.cap) else 0
        plain = Call(rows=int(rows), garbage=1)
        unaligned = Call(rows=7 * rows, padding=3, offset=1, garbage=2, threshold=KEEP_ALL)
        limited = Call(2 * rows, 4, 2, threshold=KEEP_ALL, min_size=least, max_size=most, max_work=work)
        return [plain, unaligned, limited]

    def result(self, picture: Pixels, call: Call) -> Result:
        return self._detector(call).result(picture)

    def trace(self, picture: Pixels, call: Call = PLAIN) -> Ints:
        """Under a cap even the threshold counts, as a box below it spends no work on points."""
        return self._detector(call).trace(picture)

    def window(self, picture: Pixels) -> tuple[int, Ints]:
        """The score, and the trace."""
        verdict = self._scorer(picture)
        rows = [(-1, number, 0, 0, *outcome) for number, outcome in enumerate(verdict.passes)]
        return verdict.score, np.array(rows, np.int32)

    def _detector(self, call: Call) -> Detector:
        options = call.options(self._library)
        if options not in self._detectors:
            self._detectors[options] = reference_detector(self._library, options)
        return self._detectors[options]


def same_trace(place: str, got: Ints, wanted: Ints) -> None:
    if np.array_equal(got, wanted):
        return
    common = min(len(got), len(wanted))
    first = int(np.append(np.flatnonzero((got[:common] != wanted[:common]).any(axis=1)), common)[0])
    in_c, in_python = (
        ", ".join(f"{column} {value}" for column, value in zip(TRACE_COLUMNS, rows[first], strict=True))
        if first < len(rows)
        else "no more windows"
        for rows in (got, wanted)
    )
    raise CheckError(f"C and Python differ {place}, first at this window:\n  C:      {in_c}\n  Python: {in_python}")


def same_result(place: str, got: Result, wanted: Result) -> None:
    for number in range(max(len(got.boxes), len(wanted.boxes))):
        in_c, in_python = (each.boxes[number] if number < len(each.boxes) else "no box" for each in (got, wanted))
        same_value(f"{place}, at box {number + 1}", in_c, in_python)
    same_value(f"{place}, in `truncated`", got.truncated, wanted.truncated)


def same_value(place: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise CheckError(f"C and Python differ {place}:\n  C:      {got}\n  Python: {wanted}")
