"""Time each command and the Python function behind it, on small and large inputs.

    python benchmarks/timing.py
    python benchmarks/timing.py --list "*"
    python benchmarks/timing.py help "detect face *" "inspect *"

Without patterns it prints the table of docs/benchmarks.md. Every case together takes hours. A command is timed from
start to exit, and a function without its imports. A case under three seconds is run again, and its best time counts.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import NamedTuple

from timing_inputs import FOLDERS, FORMATS, PICTURES, make_inputs

from cascadec.compiler import Options, compile_model, estimate_flash
from cascadec.compiler.checks import HostedDetector, HostedTracker, build_detector, verify
from cascadec.detector import detect, detect_files, load_model, read_picture, save_model, shipped_models, track_video
from cascadec.trainer import Settings, train
from cascadec.trainer.evaluation import evaluate
from cascadec.trainer.opencv import import_cascade
from cascadec.trainer.presets import PRESETS
from cascadec.trainer.reports import inspect, write_report
from cascadec.trainer.sets import read_set

IMPORTED = "imported.json"
CASCADEC = (sys.executable, "-m", "cascadec.cli")
MAX_REPEATED_SECONDS = 3
TABLE = (
    "help", "first-run detect *", "import", "detect face *", "detect_files face *", "track face *", "evaluate face 500",
    "compile * generic", "compile face *", "verify face *", "train small", "first-run train",
)  # fmt: skip


class Case(NamedTuple):
    name: str
    command: tuple[str, ...] | None  # run in the folder of inputs
    function: Callable[[], object] | None
    cold: bool = False  # whether numba's cache is empty, as on the first run after installing


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cases(data: Path, cascade: Path) -> Iterator[Case]:
    command: tuple[str, ...]
    yield Case("help", ("--help",), None)
    yield Case("first-run detect face", ("detect", "face", "frame.jpg"), None, cold=True)
    yield Case("import", ("import", str(cascade), "--out", "out/model.json"), partial(import_cascade, cascade, 3))
    for picture in PICTURES:
        yield Case(f"read_picture {picture}", None, partial(read_picture, f"{picture}.jpg"))
    for count in FOLDERS:
        for kind, name in FORMATS.items():
            path = f"set-{count}/{name}"
            yield Case(f"read_set {kind} {count}", None, partial(read_set, path))
        path = f"set-{count}/table.csv"
        draw = "out/sheet.png"
        yield Case(f"inspect set {count}", ("inspect", path, "--draw", draw), partial(inspect, path, draw=draw))
        folder, drawn = f"set-{count}/pictures", "out/drawn"
        command = ("detect", "face", folder, "--draw", drawn)
        yield Case(f"draw {count}", command, partial(_detect_all, "face", folder, drawn))
    for model in (*shipped_models(), IMPORTED):
        yield from _model_cases(model, model.removesuffix(".json"))
    faces, backgrounds = data / "faces_portraits", data / "backgrounds"
    command = ("train", "--max-positives", "20", "--positives", str(faces), "--negatives", "three")
    command += ("--out", "out/model.json")
    yield Case("first-run train", command, None, cold=True)
    yield Case("train small", command, None)
    for preset in PRESETS:
        for count in (20, 20000):
            command = ("train", "--preset", preset, "--max-positives", str(count), "--out", "out/model.json")
            command += ("--positives", str(faces), "--negatives", str(backgrounds))
            function = partial(train, faces, backgrounds, None, Settings(preset=preset, max_positives=count))
            yield Case(f"train {preset} {count}", command, function)


def _model_cases(model: str, name: str) -> Iterator[Case]:
    command: tuple[str, ...]
    yield Case(f"load_model {name}", None, partial(load_model, model))
    yield Case(f"save_model {name}", None, lambda: save_model(load_model(model), "out/model.json"))
    draw = "out/features.png"
    yield Case(f"inspect {name}", ("inspect", model, "--draw", draw), partial(inspect, model, draw=draw))
    for picture in PICTURES:
        path = f"{picture}.jpg"
        yield Case(f"detect {name} {picture}", ("detect", model, path), partial(detect, model, path))
    for count in FOLDERS:
        folder, table = f"set-{count}/pictures", f"set-{count}/table.csv"
        command = ("detect", model, folder, "--csv", "out/found.csv")
        yield Case(f"detect_files {name} {count}", command, partial(_detect_all, model, folder))
        clip, csv = f"clip-{count}.mp4", "out/tracks.csv"
        function = partial(track_video, model, clip, csv=csv, for_many=HostedTracker)
        yield Case(f"track {name} {count}", ("track", model, clip, "--csv", csv), function)
        yield Case(f"evaluate {name} {count}", ("evaluate", model, table), partial(evaluate, model, table))
    table, page = f"set-{FOLDERS[0]}/table.csv", "out/report.html"
    command = ("evaluate", model, table, "--report", page)
    yield Case(f"report {name}", command, lambda: write_report(evaluate(model, table), page))
    yield Case(f"build_detector {name}", None, lambda: build_detector(model)("frame.jpg"))
    yield Case(f"estimate_flash {name}", None, lambda: estimate_flash(load_model(model)))
    for target in ("generic", "cortex-m4"):
        options = Options(target=target)
        command = ("compile", model, "--out", "out/c", "--target", target)
        yield Case(f"compile {name} {target}", command, partial(compile_model, model, "out/c", options))
        command = ("verify", model, "--target", target)
        yield Case(f"verify {name} {target}", command, partial(verify, model, (), options))


def _detect_all(model: str, folder: str, draw: str | None = None) -> int:
    return sum(len(found.boxes) for found in detect_files(model, [folder], draw=draw, for_many=HostedDetector))


def time_command(case: Case, arguments: tuple[str, ...]) -> Cost:
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | ({"NUMBA_CACHE_DIR": empty} if case.cold else {})
        start = time.perf_counter()
        # A small process starts it, as a child's peak memory counts what its parent had.
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, *CASCADEC, *arguments]
        usage = subprocess.run(launcher, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
        cpu_seconds, megabytes = map(float, usage.split())
        return Cost(time.perf_counter() - start, cpu_seconds, megabytes)


_LAUNCHER = """
import os, subprocess, sys
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
if done.returncode:
    sys.exit(done.stderr)
if os.name != "posix":
    print("nan nan")
else:
    import resource
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""


def time_function(function: Callable[[], object]) -> Cost:
    start, cpu_start = time.perf_counter(), time.process_time()
    function()
    return Cost(time.perf_counter() - start, time.process_time() - cpu_start, float("nan"))


def best_of(measure: Callable[[], Cost], runs: int) -> Cost:
    """The first run fills the caches. A long one is not repeated."""
    costs: list[Cost] = []
    while len(costs) < runs and (not costs or costs[-1].seconds < MAX_REPEATED_SECONDS):
        shutil.rmtree("out", ignore_errors=True)
        costs.append(measure())
    return min(costs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=TABLE, help="the cases to run, with * as a wildcard")
    parser.add_argument("--list", action="store_true", help="print the cases' names and run nothing")
    parser.add_argument("--only", choices=("commands", "functions"))
    parser.add_argument("--runs", type=int, default=2, help="of each short case; the best counts")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--cascade", type=Path, default="/usr/share/opencv4/lbpcascades/lbpcascade_frontalface.xml")
    parser.add_argument("--inputs", type=Path, default=Path(__file__).parents[1] / "build" / "timing")
    given = parser.parse_args()
    data, cascade = given.data.absolute(), given.cascade.absolute()
    chosen = [case for case in cases(data, cascade) if any(fnmatch(case.name, each) for each in given.patterns)]
    if not chosen:
        parser.error("no case matches: --list shows them")
    if given.list:
        print(*(case.name for case in chosen), sep="\n")
        return
    given.inputs.mkdir(parents=True, exist_ok=True)
    os.chdir(given.inputs)
    make_inputs(data, Path())
    if any("imported" in case.name for case in chosen):
        subprocess.run([*CASCADEC, "import", cascade, "--out", IMPORTED], check=True, stdout=subprocess.DEVNULL)
    for model in (*shipped_models(), IMPORTED):  # a run that fills numba's cache may be too long to be repeated
        if any(model in (case.command or ()) for case in chosen):
            subprocess.run([*CASCADEC, "detect", model, "frame.jpg"], check=True, stdout=subprocess.DEVNULL)
    if any(case.name.startswith("verify") for case in chosen):
        subprocess.run([*CASCADEC, "verify", "face"], check=True, stdout=subprocess.DEVNULL)
    for case in chosen:
        if case.name == "train small" and case.command:
            time_command(case, case.command)
    print("| case | command, s | its CPU, s | its peak, MB | function, s | its CPU, s |\n" + "| --- " * 6 + "|")
    failed = False
    for case in chosen:
        cells = [case.name, "", "", "", "", ""]
        if case.command and given.only != "functions":
            try:
                cost = best_of(partial(time_command, case, case.command), given.runs)
                cells[1:4] = f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}", f"{cost.megabytes:.0f}"
            except subprocess.CalledProcessError:  # its message is on standard error, and hours of cases may follow
                cells[1], failed = "failed", True
        if case.function and given.only != "commands" and cells[1] != "failed":
            cost = best_of(partial(time_function, case.function), given.runs)
            cells[4:] = f"{cost.seconds:.3f}", f"{cost.cpu_seconds:.3f}"
        print(f"| {' | '.join(cells)} |", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
