"""What the PC and runtime_c/checks/firmware.c say to each other."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...detector.arrays import Ints, Pixels
from ...detector.boxes import Result, numbered_box
from ...detector.errors import CheckError, InputError
from ...detector.model import Model
from ...detector.one_window import check_window
from ...detector.tracking import Scene, TrackedObject
from ..library import Library
from ..test_pictures.camera import camera_frame
from ..tools.simulators import Costs
from .calls import Call, sorted_trace

_END, _DETECT, _STREAM, _WINDOW, _SELF_TEST, _TRACK = range(6)
_DONE, _BOX, _ID, _WORK, _LABEL, _POINT = range(-2, -8, -1)
_HEADER = struct.Struct("<12i")
LAST_JOB = _HEADER.pack(_END, *[0] * 11)


class Job(NamedTuple):
    message: bytes
    calls: int  # whose costs are measured
    room: int  # bytes that the firmware needs for the pixels


SELF_TEST_JOB = Job(_HEADER.pack(_SELF_TEST, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0), 1, 0)


class Answer(NamedTuple):
    """What a chip made of one job."""

    result: Result
    trace: Ints  # empty unless the firmware is traced
    costs: list[int]  # of `_detect`; or of `_begin`, each `_rows` and `_end`
    memory: int  # bytes of workspace or stream
    stack: int  # bytes, at the deepest
    scene: Scene | None  # of `_track`
    cycles: list[int]  # the costs in cycles of the clock; empty where the simulator has none

    @property
    def value(self) -> int:
        """What `_score_window` or `_self_test` gave."""
        return self.result.boxes[0].score


def picture_job(library: Library, picture: Pixels, call: Call) -> Job:
    rows = call.rows_for(library, (picture.shape[1], picture.shape[0]))
    return _job(_STREAM if rows else _DETECT, library, picture, call, rows)


def window_job(library: Library, picture: Pixels, call: Call) -> Job:
    check_window(library.window, picture)
    return _job(_WINDOW, library, picture, call, 0)


def clip_jobs(library: Library, frames: Iterable[Pixels], call: Call) -> list[Job]:
    """One for each frame of a video."""
    return [
        _job(_TRACK, library, frame, replace(call, garbage=None) if number else call, int(not number))
        for number, frame in enumerate(frames)
    ]


def _job(kind: int, library: Library, picture: Pixels, call: Call, rows: int) -> Job:
    height, width = picture.shape[:2]
    frame = np.pad(
        camera_frame(picture, library.options.pixel_format), ((0, 0), (0, call.padding)), constant_values=0x5A
    )
    stride, options = frame.shape[1], call.options(library)
    garbage = 0 if call.garbage is None else call.garbage % 255 + 1
    head = (kind, width, height, stride, call.offset, rows, garbage, options is not None)
    message = _HEADER.pack(*head, *(options or (0, 0, 0, 0))) + frame.tobytes()
    rows *= kind == _STREAM
    return Job(message, 2 + -(-height // rows) if rows else 1, call.offset + stride * min(rows or height, height))


def answers(content: bytes, jobs: list[Job], costs: Costs, model: Model) -> Iterator[Answer]:
    """The costs start with that of measuring nothing."""
    records = np.frombuffer(content, "<i4").reshape(-1, 6)
    ends = np.flatnonzero(records[:, 0] == _DONE)
    if len(ends) != len(jobs):
        raise CheckError(f"the firmware answered {len(ends)} of {len(jobs)} jobs")
    spent, cycles = (iter([cost - each[0] for cost in each[1:]]) for each in (costs.calls, costs.cycles or []))
    for job, block in zip(jobs, np.split(records, ends + 1), strict=False):
        _, status, truncated, stack, overflowed, memory = block[-1].tolist()
        if overflowed:
            raise CheckError(f"the stack overflowed its {stack} bytes")
        if status:
            raise InputError(f"the C refused a picture with status {status}")
        ids, work, labels = (block[block[:, 0] == kind, -1].tolist() for kind in (_ID, _WORK, _LABEL))
        rows, points = block[block[:, 0] == _BOX, 1:].tolist(), iter(block[block[:, 0] == _POINT, -2:].tolist())
        boxes = [numbered_box(model, *row, *labels[n : n + 1], quarters=points) for n, row in enumerate(rows)]
        result = Result(boxes, bool(truncated))
        scene = Scene(list(map(TrackedObject, result.boxes, ids)), result.truncated, *work) if work else None
        trace = sorted_trace(block[block[:, 0] > _DONE])
        yield Answer(result, trace, [*islice(spent, job.calls)], memory, stack, scene, [*islice(cycles, job.calls)])
