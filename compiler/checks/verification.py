"""Showing that the C equals the reference: every window's exit and sum, and then the boxes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
from PIL import Image

from ...detector.aligning import align
from ...detector.arrays import Pixels
from ...detector.errors import InputError
from ...detector.io.pictures import Picture, read_picture
from ...detector.model.storage import ModelSource
from ...detector.progress import SILENT, Progress
from ..chips.calls import Call
from ..chips.firmware import chip_for, timer_of
from ..emitting.self_test import self_test_files
from ..generating import generate
from ..library import Library
from ..options import DEFAULT_OPTIONS, Options
from ..test_pictures.clips import made_clips
from ..test_pictures.scenes import PictureGenerator, Sample
from ..tools.programs import split_words
from ..tools.shared import check_host_flags
from .clock import Clock
from .comparing import Reference, same_result, same_trace, same_value
from .coverage import CoverageMeter
from .host import CompiledDetector
from .on_chip import ChipCheck
from .report import Verification
from .video import VideoCheck, given_clips

_QUICK_BUILD = ("-O1",)  # for this machine's copy of C that is meant for a chip
_BATCH = 16  # pictures to a start of the simulator


def verify(
    model: ModelSource,
    pictures: Sequence[Picture] = (),
    options: Options = DEFAULT_OPTIONS,
    progress: Progress = SILENT,
    cflags: str | Sequence[str] = (),
    clock: float | None = None,
) -> Verification:
    """Check a model's C on this machine, and in a simulator if the target is a chip. A difference is a CheckError.

    With no pictures it makes its own. For a tracker they may be videos, or folders of frames.
    Pictures larger than the frame are shrunk to fit it.
    `cflags` go to the chip's compiler, or to this machine's if neither they nor the target name a chip.
    With the chip's `clock`, in MHz, costs are given in cycles and milliseconds too.
    """
    return verify_library(generate(model, options), pictures, progress, cflags, clock)


def verify_library(
    library: Library,
    pictures: Sequence[Picture] = (),
    progress: Progress = SILENT,
    cflags: str | Sequence[str] = (),
    clock: float | None = None,
) -> Verification:
    """The same for C that is already generated."""
    library = replace(library, files=self_test_files(library) | library.files)
    options = library.options
    if len(pictures) and not options.scans:
        raise InputError("C that is compiled with --input window takes no pictures: leave them out")
    videos, pictures = (pictures, ()) if options.takes_video else ((), pictures)
    progress.start("Building the C", 1)
    reference, generator = Reference(library), PictureGenerator(library.search, options.frame)
    flags = split_words(cflags) if isinstance(cflags, str) else cflags
    processor = chip_for(options.target, flags)
    timed = None if clock is None else Clock(clock, timer_of(processor).assumptions)
    chip = ChipCheck(library, reference, generator.work, flags, bool(timed)) if processor else None
    running = chip if chip and chip.runs else None
    host = _HostCheck(library, reference, _QUICK_BUILD if chip else flags)

    progress.start("Making inputs that reach every stage", 1)
    worst = cache(generator.worst)
    with ThreadPoolExecutor() as pool:  # the C compilers run meanwhile
        builds = [pool.submit(build) for build in (host.compiled.build, *([running.build] if running else []))]
        windows = generator.windows()
        made = list(generator.pictures()) if options.scans and not len(pictures) else []
        if running and options.scans:
            worst()
        for build in builds:
            build.result()
    progress.start("Comparing on this machine" if made else "Comparing", 1 + len(made) + len(pictures))
    for sample in windows:
        host.window(sample, counts=not len(pictures))
    progress.advance()
    for sample in made:
        host.picture(sample)
        progress.advance()
    given = host.fitted(pictures)
    while batch := list(islice(given, _BATCH)):
        for sample in batch:
            host.picture(sample)
            progress.advance()
        if running:
            running.given(batch)

    if running:
        progress.start(f"Comparing on {options.target}", 3)
        running.windows(windows)
        progress.advance()
        running.made(made)
        progress.advance()
        if options.scans:
            running.worst(worst())
        running.self_test(next(generator.pictures()))
        progress.advance()
    same_value("on this machine, in the self-test", host.compiled.self_test(), 0)
    video = None
    if options.takes_video:
        check = VideoCheck(host.compiled, running.firmware if running else None)
        own = [clip._replace(typical=clip.typical and not len(videos)) for clip in made_clips(made, worst())]
        video = check.compare([*given_clips(videos, host.fit, library.search.model.color), *own], progress)
    counts = len(made) + len(pictures), not len(pictures), host.shrunk, host.windows, host.boxes, len(windows)
    on_chip = chip.report() if chip else None
    return Verification(library.name, *counts, host.meter.coverage, on_chip, library.cap_lines, video, timed)


class _HostCheck:
    def __init__(self, library: Library, reference: Reference, flags: Sequence[str]) -> None:
        check_host_flags(flags)
        self._options, self._reference = library.options, reference
        self.compiled = CompiledDetector(library, flags)
        self.meter = CoverageMeter(library.search)
        self.windows = self.boxes = self.shrunk = self._pictures = 0

    def fitted(self, pictures: Sequence[Picture]) -> Iterator[Sample]:
        for number, picture in enumerate(pictures):
            name = f"picture {number + 1}" if isinstance(picture, np.ndarray) else str(picture)
            pixels = self.fit(whole := read_picture(picture, color=self.compiled.search.model.color))
            self.shrunk += pixels.shape != whole.shape
            yield Sample(name, pixels, True)

    def fit(self, pixels: Pixels) -> Pixels:
        image = Image.fromarray(pixels)
        image.thumbnail(self._options.frame)
        return np.array(image)

    def picture(self, sample: Sample) -> None:
        pixels, reference = sample.pixels, self._reference
        trace, results = reference.trace(pixels), {}
        for rows in reference.inputs:
            for number in (0, 1 + self._pictures % 2):
                call = reference.calls(rows)[number]
                place = f"on this machine, in {sample.name} {call}"
                if number == 0:
                    same_trace(place, self.compiled.trace(pixels, call), trace)
                if number not in results:
                    results[number] = reference.result(pixels, call)
                same_result(place, self.compiled.result(pixels, call), results[number])
        for box in results[number].boxes[: self.compiled.library.aligns]:
            search, size = self.compiled.search, (5 + self._pictures % 40, 21)
            wanted = align(search.model, search.planes(pixels)[0], box, size)
            same_value(
                f"{place}, in the patch of {box}", self.compiled.align(pixels, box, size).tolist(), wanted.tolist()
            )
        self.meter.add_picture(pixels)
        self.windows += int(np.count_nonzero(trace[:, 1] == 0))
        self.boxes += sum(len(result.boxes) for result in results.values())
        self._pictures += 1

    def window(self, sample: Sample, counts: bool) -> None:
        call, place = Call(padding=1, garbage=1), f"on this machine, in made {sample.name}"
        score, trace = self._reference.window(sample.pixels)
        same_trace(place, self.compiled.trace_window(sample.pixels, call), trace)
        same_value(place, self.compiled.score_window(sample.pixels, call), score)
        if counts:
            self.meter.add_window(sample.pixels)
