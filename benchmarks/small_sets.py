"""Training on small sets: python benchmarks/small_sets.py [cars|faces|photos|signs|cells…]"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from chips_frames import DATA

from cascadec.compiler import Options, estimate_ram, generate
from cascadec.compiler.chips import measure
from cascadec.detector.io.pictures import list_pictures, read_picture
from cascadec.trainer import Settings, evaluate, train


def some_photos(folder, count=200):
    """A boxes.csv of photos drawn at random from faces_photos."""
    head, *rows = (DATA / "faces_photos/boxes.csv").read_text().splitlines()
    drawn = set(np.random.default_rng(0).choice(sorted({row.split(",")[0] for row in rows}), count, replace=False))
    (folder / "boxes.csv").write_text("\n".join([head, *(row for row in rows if row.split(",")[0] in drawn)]))
    return folder / "boxes.csv"


def signs():
    return train(DATA / "signs", settings=Settings(all_labels=True, mirror=False))


def cells():
    settings = Settings(all_labels=True, color=True, frame=(320, 240), max_ram=64_000)
    return train(DATA / "cells", settings=settings, ram=estimate_ram)


def label_lines(evaluation, false_positives):
    """Each label's figures, and the cost on the benchmark's frames or, as those are grey, on the test pictures."""
    for label, part in evaluation.labels.items():
        yield (
            f"{label}: {part.curve.recall_at(false_positives):.1%} at {false_positives} false positives, AP "
            f"{part.curve.average_precision:.1%}; by default {part.recall:.1%}, count error {part.count_error:.2f}"
        )
    recall = evaluation.mean(lambda part: part.curve.recall_at(false_positives))
    yield f"mean: {recall:.1%}, {evaluation.mean_average_precision:.1%}, count error {evaluation.count_error:.2f}"
    if color := evaluation.model.color:
        frames = [photo.pixels(color) for photo in evaluation.dataset.photos[:16]]
    else:
        frames = [read_picture(path) for path in list_pictures([DATA / "frames"])]
    options = Options("cortex-m4", pixel_format="rgb565be" if color else "gray", input="frame")
    cost = measure(generate(evaluation.model, options), frames)
    yield f"Cortex-M4: {cost.mean:,} instructions, {cost.flash:,} bytes of flash, {cost.ram:,} of RAM"


def main(names, folder):
    backgrounds, faces = DATA / "backgrounds", DATA / "test_mit_cmu"
    cases = {
        "cars": (lambda: train(DATA / "cars/positives", [DATA / "cars/negatives", backgrounds]), DATA / "cars/test", 5),
        "faces": (lambda: train(DATA / "faces_portraits", backgrounds, None, Settings(max_positives=250)), faces, 10),
        "photos": (lambda: train(some_photos(folder), images=DATA / "faces_photos"), faces, 10),
        "signs": (signs, DATA / "test_signs", 5),
        "cells": (cells, DATA / "test_cells", 5),
    }
    for name in names or cases:
        learn, test, false_positives = cases[name]
        wall, cpu = time.perf_counter(), time.process_time()
        training = learn()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        evaluation = evaluate(training.model, test)
        recall = evaluation.curve.recall_at(false_positives)
        print(f"{name}: {recall:.1%} at {false_positives} false positives, in {wall:.0f} s ({cpu:.0f} s of CPU)")
        lines = [*(label_lines(evaluation, false_positives) if evaluation.labels else ()), *training.lines()]
        print(*(f"  {line}" for line in lines), sep="\n", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch))
