"""The tracker's recall, false boxes, ids and Cortex-M4 instructions, beside detecting afresh in every frame.

    python benchmarks/video.py [MODEL] [--made N]

It takes the face clips and the empty ones of the test videos, with sensor noise added; for `person`, the street.
With --made it takes N clips of each kind that made_clips.py makes instead.
A scene on the chip that is not Python's is an error.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
from chips_frames import DATA
from made_clips import KINDS, made_clip, with_sensor_noise

from cascadec.compiler import Options, generate
from cascadec.compiler.chips import Call, Firmware, measure
from cascadec.compiler.chips.jobs import clip_jobs
from cascadec.detector import Detector, Tracker, load_model
from cascadec.detector.io.video import read_frames

sys.path.append(str(DATA.parent / "tools"))
from score_tracks import figures

HEADINGS = "frame", "id", "x", "y", "width", "height"


def saved(path, last_heading, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([(*HEADINGS, last_heading), *rows])
    return path


def clips(made, folder, people):
    """Each one's name, frames and file of true boxes."""
    for kind in KINDS:
        for seed in range(made):
            frames, truths = made_clip(kind, seed)
            rows = [(n, id, *box[:4], int(box[4])) for n, truth in enumerate(truths) for id, box in truth.items()]
            yield f"{kind} {seed}", frames, saved(folder / f"{kind}{seed}.csv", "ignore", rows)
    for seed, path in enumerate([] if made else sorted((DATA / "videos").glob("*.mp4"))):
        if (path.stem == "street") == people:
            yield path.stem, list(with_sensor_noise(read_frames(path), seed)), path.with_suffix(".csv")


def main(model, made, folder):
    people = load_model(model).label == "person"
    size = (640, 480) if people else (320, 240)
    video, single = (Firmware(generate(model, Options("cortex-m4", size, input=way))) for way in ("video", "frame"))
    detector, tracked, afresh = Detector(model), [], []
    costs, fresh_costs, still_costs, ram = [], [], [], 0
    for name, frames, truth in clips(made, folder, people):
        answers = video.run(clip_jobs(video.library, frames, Call()))
        if [answer.scene for answer in answers] != list(map(Tracker(model), frames)):
            sys.exit(f"{model} differs from Python in {name}")
        rows = [(n, id, *box) for n, answer in enumerate(answers) for box, id in answer.scene.objects]
        tracked.append((truth, saved(folder / f"{name}-tracked.csv", "score", rows)))
        rows = [(n, 1, *box) for n, frame in enumerate(frames) for box in detector(frame)]
        afresh.append((truth, saved(folder / f"{name}-afresh.csv", "score", rows)))
        own = [answer.costs[0] for answer in answers]
        costs += own
        fresh_costs += np.repeat(measure(single, frames[::10]).frames, 10)[: len(frames)].tolist()
        ram = max(ram, *(answer.memory + answer.stack for answer in answers))
        # The middle frame held still, once its first scan is over.
        still = video.run(clip_jobs(video.library, with_sensor_noise([frames[len(frames) // 2]] * 50, 1), Call()))
        still_costs += [answer.costs[0] for answer in still[15:]]
        print(f"{name:14} {np.mean(own) / 1e6:.3f} M  {figures(tracked[-1:])}", flush=True)
    fresh = figures(afresh)
    print(f"afresh:  {np.mean(fresh_costs) / 1e6:.2f} M (every tenth frame), {fresh['recall']=}, {fresh['false']=}")
    print(f"tracked: {np.mean(costs) / 1e6:.3f} M, at most {max(costs) / 1e6:.3f} M, {figures(tracked)}")
    print(f"when nothing moves: {np.mean(still_costs) / 1e6:.3f} M; flash {video.footprint.flash:,} B, RAM {ram:,} B")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", nargs="?", default="face")
    parser.add_argument("--made", type=int, default=0, metavar="N")
    with tempfile.TemporaryDirectory() as scratch:
        main(**vars(parser.parse_args()), folder=Path(scratch))
