"""Recall, instructions, cycles, flash and RAM of every shipped model, and its time on this machine beside OpenCV's.

    python benchmarks/models.py [MODEL…] [--write]

--write records the figures in benchmarks/figures.json, which a test holds later changes to, and redraws
docs/recall-against-instructions.svg.
"""

import argparse
import json
import sys
from pathlib import Path

import cv2
from chips_frames import DATA
from matplotlib import rc_context
from matplotlib.figure import Figure
from opencv_import import FACES, milliseconds, peer

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import build_detector
from cascadec.compiler.chips import Call, Firmware, measure
from cascadec.detector import Detector, list_pictures, read_picture, shipped_models
from cascadec.trainer import evaluate

RECORD = Path(__file__).with_name("figures.json")
PLOT = Path(__file__).resolve().parents[1] / "docs" / "recall-against-instructions.svg"
FALSE_POSITIVES = {
    "test_mit_cmu": ("", (0, 10, 31, 50, 100, 215)),
    "test_faces_wild": (", wild", (10, 50)),
    "test_people": (", people", (29,)),
}
TESTS = dict.fromkeys(["face", "face-wild"], ("test_mit_cmu", "test_faces_wild")) | {"person": ("test_people",)}
SLOW = 50_000_000  # instructions a frame, past which estimating the cycles takes too long
# Recall at 10 false positives, and Cortex-M4 instructions, on the same pictures and frames.
PEERS = {"pico, step 1.1": (70.6, 55.3e6), "pico, step 1.2": (68.2, 31.2e6), "YuNet-s, at least": (94.9, 31e6)}
PEERS_ON_A_PC = {"OpenCV Haar alt2": 89.0, "OpenCV LBP": 69.8}


def frames():
    return [read_picture(path) for path in list_pictures([DATA / "frames"])]


def exact_figures(model):
    """All that does not depend on the machine. A box on a chip that is not Python's is an error."""
    figures = {}
    for test in TESTS.get(model, ["test_mit_cmu"]):
        curve, (suffix, counts) = evaluate(model, DATA / test).curve, FALSE_POSITIVES[test]
        figures |= {f"recall at {count}{suffix}": round(100 * curve.recall_at(count), 1) for count in counts}
    pictures = frames()
    for target in ("cortex-m4", "cortex-m0"):
        firmware = Firmware(generate(model, Options(target)))
        cost = measure(firmware, pictures)
        if list(cost.results) != list(map(Detector(model).result, pictures)):
            sys.exit(f"{model} differs from Python on {target}")
        figures |= {f"{target} instructions": cost.mean, f"{target} flash": cost.flash, f"{target} RAM": cost.ram}
        if figures["cortex-m4 instructions"] < SLOW:
            figures[f"{target} cycles"] = measure(Firmware(firmware.library, timed=True), pictures).cycles.mean
        if target == "cortex-m4":
            figures[f"{target} RAM by rows"] = measure(firmware, pictures[:2], Call(rows=1)).ram
            for level in ("-O2", "-Os") if model == "face" else ():
                hard = Firmware(firmware.library, flags=[level, "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"])
                figures[f"{target} instructions, hard floats {level}"] = measure(hard, pictures).mean
    return figures


def plot(record):
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    ours = {
        name: (figures["recall at 10"], figures["cortex-m4 instructions"])
        for name, figures in record.items()
        if "recall at 10" in figures
    }
    for points, colour in ((ours, "tab:blue"), (PEERS, "dimgrey")):
        for name, (recall, instructions) in points.items():
            axes.plot(instructions / 1e6, recall, "o", color=colour)
            axes.annotate(name, (instructions / 1e6, recall), (6, -3), textcoords="offset points", color=colour)
    for name, recall in PEERS_ON_A_PC.items():
        axes.axhline(recall, color="silver", linestyle="--", zorder=0)
        axes.text(0.01, recall + 0.4, f"{name}, on a PC", transform=axes.get_yaxis_transform(), color="dimgrey")
    axes.set(xscale="log", xlabel="million Cortex-M4 instructions a 320×240 frame")
    axes.set(ylabel="MIT+CMU recall at 10 false positives, %")
    axes.margins(x=0.25, y=0.1)
    axes.xaxis.set_major_formatter("{x:g}")
    with rc_context({"svg.hashsalt": "cascadec", "svg.fonttype": "none"}):
        figure.savefig(PLOT, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", default=shipped_models())
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    record = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    for model in given.models:
        record[model] = exact_figures(model)
        print(model, *(f"  {name}: {figure:,}" for name, figure in record[model].items()), sep="\n")
        print(f"  this machine: {milliseconds(build_detector(model, Options('host')), frames()):.2f} ms", flush=True)
    for path in FACES:
        print(f"OpenCV {cv2.__version__}, {path.stem}: {milliseconds(peer(path, 3, 24), frames()):.2f} ms")
    if given.write:
        RECORD.write_text(json.dumps(record, indent=2) + "\n")
        plot(record)


if __name__ == "__main__":
    main()
