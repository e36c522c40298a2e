"""The table in docs/chips.md, each shipped model on each target: python benchmarks/chips.py --write"""

import argparse
import re
import sys
from itertools import product
from pathlib import Path

from chips_frames import DATA, fitted

from cascadec.compiler import Options, generate
from cascadec.compiler.chips import CHIPS, Call, Firmware, measure
from cascadec.compiler.chips.jobs import window_job
from cascadec.compiler.chips.measuring import cost_of
from cascadec.compiler.targets import TARGETS
from cascadec.detector import CheckError, Detector, Scan, shipped_models
from cascadec.detector.io.pictures import list_pictures
from cascadec.detector.one_window import WindowScorer
from cascadec.detector.parallel import in_parallel

DOCS = Path(__file__).resolve().parents[1] / "docs" / "chips.md"
SECONDS = 3  # of simulation for each line, after the first frame; a costly model gets fewer frames
SMALL = Scan(min_size=48)
HEAD = ["model", "target", "job", "flash", "RAM", "RAM, rows", "mean cost", "of"]


def options_for(model, target):
    """The papers' models cost far more, so each step down in job comes one chip sooner for them."""
    quick, wide = model not in ("face-jorgensen", "face-shen"), TARGETS[target].int_bytes > 2
    if quick and wide:
        return Options(target), "320×240"
    if quick or wide:
        return Options(target, (160, 120), scan=SMALL, input="both" if wide else "rows"), "160×120"
    return Options(target, input="window"), "one window"


def scan_costs(model, firmware):
    """RAM for frames and for rows, and the cost. Any box that is not Python's is an error."""
    options = firmware.library.options
    frames = fitted(list_pictures([DATA / "frames"]), options.frame)
    call = Call(rows=int(not options.takes_frames))
    cost = measure(firmware, frames[:1], call)
    if (count := SECONDS * firmware.simulator.speed // cost.mean) > 1:
        cost = measure(firmware, frames[:count], call)
    if list(cost.results) != list(map(Detector(model, options.scan).result, frames[: len(cost.results)])):
        sys.exit(f"{model} differs from Python on {options.target}")
    if call.rows:
        return None, cost.ram, cost
    return cost.ram, measure(firmware, frames[:1], Call(rows=1)).ram, cost


def window_costs(model, firmware):
    scorer = WindowScorer(model)
    windows = fitted(list_pictures([DATA / "frames"])[:4], scorer.size)
    answers = firmware.run([window_job(firmware.library, window, Call()) for window in windows])
    if [answer.value for answer in answers] != [scorer(window).score for window in windows]:
        sys.exit(f"{model} differs from Python on {firmware.library.options.target}")
    cost = cost_of(firmware, answers)
    return cost.ram, None, cost


def line(model, target, estimates):
    options, job = options_for(model, target)
    try:
        library = generate(model, options)
    except CheckError:
        return [f"`{model}`", target, job, "does not fit", "", "", "", ""]
    firmware = Firmware(library)
    ram, ram_rows, spent, count = None, None, "compiled only", ""
    if firmware.simulator:
        ram, ram_rows, cost = (window_costs if options.input == "window" else scan_costs)(model, firmware)
        spent, count = f"{cost.mean / 1e6:,.2f} M {cost.unit}", str(len(cost.frames))
    measured = firmware.footprint.flash, ram, ram_rows
    guessed = library.flash, library.ram_frame or library.ram_window, library.ram_rows
    sizes = [
        f"{size:,}" + f" ({guess / size - 1:+.1%})" * estimates if size else ""
        for size, guess in zip(measured, guessed, strict=True)
    ]
    return [f"`{model}`", target, job, *sizes, spent, count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=shipped_models())
    parser.add_argument("--targets", nargs="+", default=list(CHIPS))
    extra = parser.add_mutually_exclusive_group()
    extra.add_argument("--estimates", action="store_true", help="show by how much compile's estimates are too high")
    extra.add_argument("--write", action="store_true", help="put the table in docs/chips.md")
    given = parser.parse_args()
    rows = [HEAD, ["---"] * 3 + ["---:"] * 5]
    rows += in_parallel(lambda pair: line(*pair, given.estimates), product(given.models, given.targets))
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print(table, end="")
    if given.write:
        text = DOCS.read_text(encoding="utf-8")
        DOCS.write_text(re.sub(r"\| model \| target .*\n(\|.*\n)+", lambda _: table, text), encoding="utf-8")


if __name__ == "__main__":
    main()
