import dataclasses
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from cascadec.compiler import estimate_flash
from cascadec.detector import CheckError, Detector, InputError, Progress, load_model
from cascadec.trainer import Mark, Settings, train
from cascadec.trainer.evaluation import match
from cascadec.trainer.learning.soft.sizing import fitted
from cascadec.trainer.presets import FAST, PRESETS, recipe_for
from cascadec.trainer.samples.augmenting import BackgroundAugmentation
from cascadec.trainer.schedule import forecast
from support.shapes import photo, write_set

QUICK = Settings(effort=0.02)


@pytest.fixture(scope="module")
def rings(tmp_path_factory):
    return write_set(tmp_path_factory.mktemp("rings"))


@pytest.fixture(scope="module")
def trained(rings, tmp_path_factory):
    out = tmp_path_factory.mktemp("out") / "rings.json"
    train(rings, out=out, settings=QUICK)
    return out


class Log(Progress):
    """Keeps what it is told, and interrupts the task that starts with `stop`."""

    def __init__(self, stop="never"):
        self.stop, self.tasks, self.notes = stop, [], []

    def start(self, task, total):
        self.bar, self.left = task, total

    def advance(self, steps=1):
        self.left -= steps

    def describe(self, task):
        self.tasks.append(task)
        if task.startswith(self.stop):
            raise KeyboardInterrupt

    def note(self, message):
        self.notes.append(message)


def judged(model, light=1):
    photos, detector = [photo(seed) for seed in range(100, 120)], Detector(model)
    return match(
        [[Mark(*box) for box in boxes] for _, boxes in photos], [detector(pixels // light) for pixels, _ in photos]
    ).at(0)


@pytest.mark.parametrize("light", [1, 8])
def test_it_finds_new_objects_and_little_else_even_in_an_eighth_of_the_light(trained, light):
    point = judged(trained, light)
    assert point.found >= 36 and point.false_positives <= 2
    assert load_model(trained).label == "ring" and list(trained.parent.iterdir()) == [trained]


@pytest.mark.parametrize("preset", ["fast", "jorgensen"])
def test_one_bar_covers_every_task_and_ends_full(rings, preset):
    log, settings = Log(), Settings(preset, effort=0.01)
    job = train(rings, settings=settings, progress=log).job
    assert (log.bar, log.left) == ("Training", 0)
    assert log.tasks == [task for task in forecast(fitted(recipe_for(settings), job)) if task in log.tasks]


def test_the_command_gives_the_same_file_on_one_thread(rings, trained, tmp_path):
    command = [
        sys.executable,
        "-m",
        "cascadec.cli",
        "train",
        "--positives",
        rings,
        "--effort",
        "0.02",
        "--out",
        "m.json",
    ]
    environment = os.environ | {"NUMBA_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert (tmp_path / "m.json").read_bytes() == trained.read_bytes()
    assert all(part in done.stdout for part in ("ended because", "Recall", "instructions", "cascadec compile m.json"))


@pytest.mark.parametrize("stop", ["First pass, round 3", "Second pass, round 1", "Third pass: training"])
def test_an_interrupted_training_goes_on_to_the_same_file(rings, trained, tmp_path, stop):
    out, log = tmp_path / "m.json", Log()
    with pytest.raises(KeyboardInterrupt):
        train(rings, out=out, settings=QUICK, progress=Log(stop))
    assert not out.exists()
    train(rings, out=out, settings=QUICK, progress=log)
    assert out.read_bytes() == trained.read_bytes()
    assert not any(task.startswith("First pass, round 1") for task in log.tasks)


@pytest.mark.parametrize("change", ["seed", "pixels", "checkpoint"])
def test_a_checkpoint_of_other_work_is_not_used(tmp_path, change):
    folder, out = write_set(tmp_path / "set", 10), tmp_path / "m.json"
    with pytest.raises(KeyboardInterrupt):
        train(folder, out=out, settings=QUICK, progress=Log("First pass, round 2"))
    if change == "pixels":
        Image.fromarray(photo(3)[0] // 2).save(folder / "3.png")
    if change == "checkpoint":
        checkpoint = tmp_path / "m.json.checkpoint"
        checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
    settings = dataclasses.replace(QUICK, seed=int(change == "seed"))
    with pytest.raises(KeyboardInterrupt):
        train(folder, out=out, settings=settings, progress=Log("First pass, round 1"))


def test_blank_negatives_run_out_and_it_says_so(rings, tmp_path, monkeypatch):
    # The preset's noise would make up endless negatives.
    monkeypatch.setitem(PRESETS, "fast", dataclasses.replace(FAST, backgrounds=BackgroundAugmentation()))
    Image.fromarray(np.full((100, 100), 128, np.uint8)).save(tmp_path / "blank.png")
    training = train(rings, tmp_path, settings=QUICK)
    assert "negatives ran out" in training.ending and "backgrounds that it trained on" in training.lines()[2]
    # It knows only that rings are not blank, so where its boxes fall in a whole photo is chance.
    detector, photos = Detector(training.model), map(photo, range(100, 120))
    crops = [Image.fromarray(pixels).crop((x, y, x + w, y + h)) for pixels, boxes in photos for x, y, w, h in boxes]
    assert np.mean([bool(detector(np.array(crop.resize((24, 24))))) for crop in crops]) > 0.9
    assert not detector(np.full((24, 24), 128, np.uint8))


def test_boxes_with_nothing_in_common_get_advice(tmp_path):
    folder = write_set(tmp_path, 30)
    for seed in range(30):
        Image.fromarray(photo(seed, count=0)[0]).save(folder / f"{seed}.png")
    assert "bend or turn" in train(folder, settings=dataclasses.replace(QUICK, preset="tiny")).lines()[-1]


def test_max_flash_is_met_or_refused(rings):
    model = train(rings, settings=dataclasses.replace(QUICK, max_flash=5500), flash=estimate_flash).model
    assert 4000 < estimate_flash(model) <= 5500
    with pytest.raises(CheckError, match="bytes short"):
        train(rings, settings=dataclasses.replace(QUICK, max_flash=900), flash=estimate_flash)


def test_bad_boxes_and_damaged_pictures_are_named_before_training(tmp_path):
    folder, log = write_set(tmp_path, 10), Log("First pass")
    with (folder / "boxes.csv").open("a") as file:
        file.write("1.png,500,500,30,30,ring,0\n2.png,5,5,0,0,ring,0\n")
    for name in ("4.png", "7.png"):
        (folder / name).write_bytes((folder / name).read_bytes()[:3000])
    with pytest.raises(InputError, match=r"(?s)2 pictures.*[47]\.png.*[47]\.png"):
        train(folder, settings=QUICK, progress=log)
    assert "1 box of zero size" in log.notes[0] and "outside the picture" in log.notes[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "quick"}, "--preset is one of"),
        ({"preset": "tiny", "learner": "fda"}, "tested by trees"),
        ({"window": (4, 4)}, "--window"),
        ({"max_positives": 3}, "too few"),
    ],
)
def test_bad_settings_leave_the_output_alone(rings, tmp_path, options, cause):
    (tmp_path / "m.json").write_text(old := '{"format":"cascadec"}')
    with pytest.raises(InputError, match=cause):
        train(rings, out=tmp_path / "m.json", settings=Settings(**options))
    assert (tmp_path / "m.json").read_text() == old


@pytest.mark.parametrize("given", ["boxes.csv", ""])
def test_labels_are_not_written_over(rings, given):
    with pytest.raises(InputError, match="would overwrite"):
        train(rings / given, out=rings / "boxes.csv", settings=QUICK)


def test_features_pixels_is_heeded(rings):
    model = train(rings, settings=dataclasses.replace(QUICK, features="pixels")).model
    assert len(model.passes) > 1 and {each.features for each in model.passes} == {"pixels"}


def test_max_flash_shrinks_the_networks_before_it_gives_up_passes(rings):
    model = train(rings, settings=dataclasses.replace(QUICK, max_flash=26_000), flash=estimate_flash).model
    assert model.passes[-1].network and 20_000 < estimate_flash(model) <= 26_000


@pytest.mark.parametrize("mirror", [True, False])
def test_borderline_windows_are_scored_mirrored_unless_the_object_has_a_handedness(rings, tmp_path, mirror):
    for seed in range(200, 210):
        Image.fromarray(photo(seed, count=1)[0]).save(tmp_path / f"{seed}.png")  # sure to give false positives
    model = train(rings, tmp_path, settings=dataclasses.replace(QUICK, mirror=mirror)).model
    assert bool(model.passes[-1].network.mirror_range) == mirror
