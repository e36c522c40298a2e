"""The generated C, built for this machine and called through cffi."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

import cffi
import numpy as np

from ...detector.arrays import Ints, Pixels
from ...detector.boxes import Box, Result, numbered_box
from ...detector.errors import CheckError, InputError
from ...detector.io.pictures import Picture, read_picture
from ...detector.model import Size
from ...detector.model.storage import ModelSource
from ...detector.one_window import check_window
from ...detector.pixel_formats import PIXEL_FORMATS
from ...detector.reference import TRACE_COLUMNS
from ...detector.tracking import Scene, TrackedObject
from ..chips.calls import PLAIN, Call, sorted_trace
from ..chips.sources import lay_out, self_test_sources
from ..emitting.rendering import render
from ..generating import generate
from ..library import Library
from ..options import Options
from ..test_pictures.camera import camera_frame
from ..tools.shared import SharedLibrary

_FOR_HOST = Options(target="host")


@cache
def _ffi(declarations: str) -> Any:
    ffi = cffi.FFI()
    ffi.cdef(declarations)
    return ffi


class _Build(SharedLibrary):
    def __init__(self, ffi: Any, library: Library, flags: Sequence[str], compiler: Sequence[str], traced: bool) -> None:
        drivers = ["bridge.c", *self_test_sources(library)]
        super().__init__(ffi, lambda folder: [*drivers, lay_out(library, folder, traced)], flags, compiler)
        self._ffi, self.of_thread = ffi, threading.local()

    def memory(self, call: Call) -> tuple[Any, Any]:
        """This thread's workspace and result."""
        if not hasattr(self.of_thread, "memory"):
            ffi = self._ffi
            blocks = (_aligned(self.calls.rig_memory_size()), _aligned(self.calls.rig_result_size()))
            self.of_thread.memory = ffi.from_buffer(blocks[0]), ffi.from_buffer("result *", blocks[1])
        memory, result = self.of_thread.memory
        if call.garbage is not None:
            self._ffi.buffer(memory)[:] = np.random.default_rng(call.garbage).bytes(len(memory))
        return memory, result


def _aligned(size: int, offset: int = 0) -> Pixels:
    block = np.zeros(size + offset + 64, np.uint8)
    return block[-block.ctypes.data % 64 + offset :][:size]


class CompiledDetector:
    """Called like the reference Detector, on pictures up to the compiled frame. Threads may share one.

    `flags` go to the C `compiler`, which is found if not given.
    The plain and the traced C are each built when first needed.
    """

    def __init__(self, library: Library, flags: Sequence[str] = (), compiler: Sequence[str] = ()) -> None:
        self.library = library
        self.search = library.search
        self._flags, self._compiler = flags, compiler
        self._pixel_bytes = PIXEL_FORMATS[library.options.pixel_format].bytes
        self._ffi = _ffi(render("checks/bridge.cdef.j2", model=library.search.model))
        self._tracing = threading.Lock()

    @cached_property
    def _plain(self) -> _Build:
        return _Build(self._ffi, self.library, self._flags, self._compiler, traced=False)

    @cached_property
    def _traced(self) -> _Build:
        return _Build(self._ffi, self.library, self._flags, self._compiler, traced=True)

    def build(self) -> object:
        """Build both now."""
        return self._traced, self._plain

    def __call__(self, picture: Picture) -> list[Box]:
        """The objects in a picture, best first."""
        return self.result(picture).boxes

    def result(self, picture: Picture, call: Call = PLAIN) -> Result:
        """The objects in a picture, and whether the list was cut."""
        return self._run(self._plain, self._frame(picture), call)

    def camera_result(self, frame: Pixels, call: Call = PLAIN) -> Result:
        """The same for a frame in the compiled pixel format, shaped (height, width × bytes to a pixel)."""
        if frame.dtype != np.uint8 or frame.ndim != 2 or frame.shape[1] % self._pixel_bytes:
            raise InputError(f"a camera's frame is rows of uint8, {self._pixel_bytes} to a pixel, not {frame.shape}")
        return self._run(self._plain, frame, call)

    def track(self, frames: Iterable[Picture], call: Call = PLAIN) -> Iterator[Scene]:
        """What NAME_track gives for each frame of one video."""
        if not self.library.tracking:
            raise InputError("C that was compiled without --input video has no tracker")
        ffi, calls, options = self._ffi, self._plain.calls, self._options(call)
        memory = ffi.from_buffer(_aligned(calls.rig_memory_size()))
        ffi.buffer(memory)[:] = np.random.default_rng(call.garbage).bytes(len(memory))
        scene = ffi.new("scene *", {"objects": self.library.tracking.max_objects})
        calls.rig_track(memory, 0, 0, 0, 0, options, scene)
        for picture in frames:
            frame = self._frame(picture)
            size, frame = (frame.shape[1] // self._pixel_bytes, len(frame)), _placed(frame, call)
            if (work := calls.rig_track(memory, frame.ctypes.data, *size, frame.strides[0], options, scene)) < 0:
                raise InputError(f"the C refused a {size[0]}x{size[1]} frame with status {-work}: {call}")
            objects = [TrackedObject(self._box(each.box), each.id) for each in scene.objects[0 : scene.count]]
            yield Scene(objects, scene.truncated, work)

    def trace(self, picture: Picture, call: Call = PLAIN) -> Ints:
        """One row of TRACE_COLUMNS for each window in each pass that saw it, sorted."""
        frame = self._frame(picture)
        return self._logged(lambda: self._run(self._traced, frame, call), 2 * frame.size)

    def score_window(self, picture: Picture, call: Call = PLAIN) -> int:
        """What NAME_score_window gives."""
        return self._score(self._plain, self._read(picture), call)

    def trace_window(self, picture: Picture, call: Call = PLAIN) -> Ints:
        """The trace of NAME_score_window: one row for each pass that saw the window."""
        return self._logged(lambda: self._score(self._traced, self._read(picture), call), 8)

    def align(self, picture: Picture, box: Box, size: Size, box_width: int | None = None, call: Call = PLAIN) -> Pixels:
        """What NAME_align gives."""
        if not self.library.aligns:
            raise InputError("this C has no NAME_align, which needs frames, and a model with points that lie apart")
        ffi, rows, patch = self._ffi, self._frame(picture), np.empty(size[::-1], np.uint8)
        frame = _placed(rows, call)
        image = frame.ctypes.data, rows.shape[1] // self._pixel_bytes, len(rows), frame.strides[0]
        own, out = ffi.new("box *", {"points": box.quarters}), ffi.from_buffer("uint8_t[]", patch)
        if status := self._plain.calls.rig_align(*image, own, out, *size, box_width or 0):
            raise InputError(f"the C refused a {size[0]}x{size[1]} patch with status {status}")
        return patch

    def self_test(self) -> int:
        """What NAME_self_test gives. The self-test must be among the library's files."""
        return int(self._plain.calls.rig_self_test(self._plain.memory(Call(garbage=1))[0]))

    def _read(self, picture: Picture) -> Pixels:
        return read_picture(picture, color=self.search.model.color)

    def _frame(self, picture: Picture) -> Pixels:
        return camera_frame(self._read(picture), self.library.options.pixel_format)

    def _options(self, call: Call) -> Any:
        options = call.options(self.library)
        return self._ffi.new("options *", options) if options else self._ffi.NULL

    def _logged(self, work: Callable[[], object], guess: int) -> Ints:
        room, count = -1, guess
        with self._tracing:
            while count > room:
                room = count
                log = np.empty((room, len(TRACE_COLUMNS)), np.int32)
                self._traced.calls.rig_trace_into(self._ffi.from_buffer("int32_t[]", log), room)
                try:
                    work()
                finally:
                    count = self._traced.calls.rig_trace_into(self._ffi.NULL, 0)
        return sorted_trace(log[:count])

    def _score(self, build: _Build, pixels: Pixels, call: Call) -> int:
        check_window(self.library.window, pixels)
        frame, score = _placed(self._frame(pixels), call), self._ffi.new("int32_t *")
        if status := build.calls.rig_score(build.memory(call)[0], frame.ctypes.data, frame.strides[0], score):
            raise CheckError(f"the C refused a window with status {status}")
        return int(score[0])

    def _run(self, build: _Build, frame: Pixels, call: Call) -> Result:
        height, width = len(frame), frame.shape[1] // self._pixel_bytes
        rows = call.rows_for(self.library, (width, height))
        frame = _placed(frame, call)
        memory, result = build.memory(call)
        options = self._options(call)
        status = build.calls.rig_run(memory, frame.ctypes.data, width, height, frame.strides[0], rows, options, result)
        if status:
            raise InputError(f"the C refused a {width}x{height} picture with status {status}: {call}")
        return Result(list(map(self._box, result.boxes[0 : result.count])), result.truncated)

    def _box(self, box: Any) -> Box:
        numbers = box.x, box.y, box.width, box.height, box.score, getattr(box, "label", 0)
        return numbered_box(
            self.search.model, *numbers, quarters=[(each.x, each.y) for each in getattr(box, "points", ())]
        )


def _placed(rows: Pixels, call: Call) -> Pixels:
    """Rows of bytes where the call wants them. A region of a larger array needs no copy."""
    height, length = rows.shape
    if not (call.padding or call.offset) and rows.strides[1] == 1 and rows.strides[0] >= length:
        return rows
    frame = _aligned(height * (length + call.padding), call.offset).reshape(height, length + call.padding)
    frame[:, :length], frame[:, length:] = rows, 0x5A
    return frame


def build_detector(model: ModelSource, options: Options = _FOR_HOST) -> CompiledDetector:
    """Generate a model's C and load it. The boxes are those of the reference, and come sooner."""
    return CompiledDetector(generate(model, options))
