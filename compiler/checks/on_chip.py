"""Comparing the C with the reference on a simulated chip, and noting what it costs there."""

from collections.abc import Callable, Sequence
from functools import cached_property

from ...detector.arrays import Pixels
from ...detector.errors import CheckError
from ...detector.scanning.options import KEEP_ALL
from ..chips.calls import Call
from ..chips.firmware import Firmware
from ..chips.jobs import SELF_TEST_JOB, Answer, Job, picture_job, window_job
from ..chips.measuring import cost_of
from ..library import Library
from ..test_pictures.scenes import Sample
from .comparing import Reference, same_result, same_trace, same_value
from .deadlines import check_deadlines, costly_pictures
from .report import ChipReport, InputReport

_SECONDS = 12  # of simulation, roughly, that verify spends on each kind of picture that it made


class ChipCheck:
    """Costs come from the C as it ships. A second build, with the trace hook, gives each window's exit and sum."""

    def __init__(
        self, library: Library, reference: Reference, work: Callable[[Pixels], int], flags: Sequence[str], timed: bool
    ) -> None:
        self._library, self._reference, self._work = library, reference, work
        self._flags = flags
        self.firmware = Firmware(library, flags=flags, timed=timed)
        self.runs = self.firmware.simulator is not None
        self._cap = library.cap if self.firmware.rated else None
        self._inputs = reference.inputs
        self._usual: dict[bool, list[Answer]] = {False: [], True: []}  # by whether rows were fed
        self._others: dict[bool, list[Answer]] = {False: [], True: []}
        self._worst: set[bool] = set()
        self._windows: list[Answer] = []
        self._pictures, self._self_tested = 0, False
        self._largest, self._cost_of_work = 0, 0.0  # of the largest picture so far

    @cached_property
    def _traced(self) -> Firmware:
        return Firmware(self._library, traced=True, flags=self._flags)

    def build(self) -> object:
        """Do now what compiling the comparisons will need."""
        return self._traced.objects, self.firmware.objects

    def windows(self, samples: Sequence[Sample]) -> None:
        """The first is run alone, to learn how many more there is time for."""
        self._compare_windows(samples[:1])
        self._cost_of_work = self._cost_of_work or self._windows[0].costs[0] / self._size(samples[0])
        room = self._allowance() // (2 * self._windows[0].costs[0] + 100 * samples[0].pixels.size)
        self._compare_windows(samples[1:][: min(room, 200)])

    def given(self, samples: Sequence[Sample]) -> None:
        self._compare(samples)

    def made(self, samples: Sequence[Sample]) -> None:
        """As many as there is time for. The first, one object, tells better how fast the others will be."""
        self._compare([sample for sample in samples[:1] if self._guess(sample) <= self._allowance()])
        left, chosen = self._allowance(), []
        for sample in samples[1:]:
            if (cost := self._guess(sample) * (2 + len(self._inputs))) <= left:
                left -= cost
                chosen.append(sample)
            elif sample.typical:
                self._measure(sample)
        self._compare(chosen)

    def worst(self, sample: Sample) -> None:
        self._worst = self._measure(sample)
        for each in (sample, *costly_pictures(sample)) if self._cap else ():
            self._measure(each, KEEP_ALL)  # which gives merging most to do

    def self_test(self, like: Sample) -> None:
        """If there is time for a picture `like` the one that it scans."""
        if not self._inputs or self._guess(like) <= self._allowance():
            (answer,) = self.firmware.run([SELF_TEST_JOB])
            same_value(f"on {self._library.options.target}, in the self-test", answer.value, 0)
            self._self_tested = True

    def report(self) -> ChipReport:
        firmware, options = self.firmware, self._library.options
        compiler = " ".join([firmware.toolchain.program.name, *self._flags])
        report = ChipReport(options.target, compiler, None, firmware.footprint.flash)
        if firmware.simulator:
            frame, rows = map(self._input_report, (False, True))
            counts = self._pictures, len(self._windows)
            results = *counts, frame, rows, cost_of(firmware, self._windows), self._self_tested
            report = ChipReport(options.target, compiler, firmware.simulator.name, report.flash, *results)
        costs = [each.cost for each in (report.frame, report.rows) if each]
        ram = max((cost.ram for cost in (*costs, report.window) if cost), default=0)
        for option, budget, used in (("flash", options.max_flash, report.flash), ("ram", options.max_ram, ram)):
            if budget is not None and used > budget:
                raise CheckError(f"built with {compiler}, the C takes {used:,} bytes, above --max-{option} {budget}")
        return report

    def _input_report(self, rows: bool) -> InputReport | None:
        every = self._usual[rows] + self._others[rows]
        if not every:
            return None
        typical = cost_of(self.firmware, self._usual[rows]) if self._usual[rows] else None
        return InputReport(cost_of(self.firmware, every), typical, rows in self._worst)

    def _allowance(self) -> int:
        assert self.firmware.simulator
        return _SECONDS * self.firmware.simulator.speed

    def _guess(self, sample: Sample) -> int:
        guess = round(self._cost_of_work * self._size(sample))
        return min(guess, self._cap.max_work) if self._cap else guess

    def _size(self, sample: Sample) -> int:
        return self._work(sample.pixels) + sample.pixels.size + 100

    def _job(self, sample: Sample, call: Call) -> Job | None:
        """None for a whole frame that no such chip has the memory for."""
        job = picture_job(self._library, sample.pixels, call)
        return job if job.room < self.firmware.chip.max_pixel_bytes else None

    def _place(self, sample: Sample, call: Call) -> str:
        return f"on {self._library.options.target}, in {sample.name} {call}"

    def _measure(self, sample: Sample, threshold: int | None = None) -> set[bool]:
        """Compare only the boxes of a large picture. Returns the inputs that there was time and room for."""
        done = set()
        for rows in self._inputs:
            call = Call(rows=int(rows), threshold=threshold)
            if self._guess(sample) <= 3 * self._allowance() and (job := self._job(sample, call)):
                self._take(sample, call, self.firmware.run([job])[0], True)
                done.add(rows)
        return done

    def _take(self, sample: Sample, call: Call, answer: Answer, counts: bool) -> None:
        same_result(self._place(sample, call), answer.result, self._reference.result(sample.pixels, call))
        if self._cap:
            check_deadlines(self._place(sample, call), self._cap, answer.costs, call.rows == 1)
        if counts:
            (self._usual if sample.typical else self._others)[call.rows > 0].append(answer)
            if sample.pixels.size > self._largest:
                self._largest, self._cost_of_work = sample.pixels.size, sum(answer.costs) / self._size(sample)

    def _compare(self, samples: Sequence[Sample]) -> None:
        plain, traced = [], []
        for sample in samples:
            ways = [calls for calls in map(self._reference.calls, self._inputs) if self._job(sample, calls[1])]
            if ways:
                # The inputs take turns at the unusual calls and the trace.
                turn = self._pictures
                plain += [(sample, calls[0], True) for calls in ways]
                plain.append((sample, ways[turn // 2 % len(ways)][1 + turn % 2], False))
                traced.append((sample, ways[turn % len(ways)][1]))
                self._pictures += 1
        if not plain:
            return
        answers = self.firmware.run([picture_job(self._library, sample.pixels, call) for sample, call, _ in plain])
        traces = self._traced.run([picture_job(self._library, sample.pixels, call) for sample, call in traced])
        for (sample, call), answer in zip(traced, traces, strict=True):
            same_trace(self._place(sample, call), answer.trace, self._reference.trace(sample.pixels, call))
        for (sample, call, counts), answer in zip(plain, answers, strict=True):
            self._take(sample, call, answer, counts)

    def _compare_windows(self, samples: Sequence[Sample]) -> None:
        calls = [Call(padding=number % 2 * 3, offset=number % 4, garbage=number) for number in range(len(samples))]
        jobs = [window_job(self._library, sample.pixels, call) for sample, call in zip(samples, calls, strict=True)]
        for sample, call, answer, traced in zip(
            samples, calls, self.firmware.run(jobs), self._traced.run(jobs), strict=True
        ):
            score, trace = self._reference.window(sample.pixels)
            same_trace(self._place(sample, call), traced.trace, trace)
            same_value(self._place(sample, call), answer.value, score)
            self._windows.append(answer)
