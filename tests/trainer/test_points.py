"""Learning points, and all that gives them out."""

import csv
import json
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw

from cascadec.compiler import estimate_flash
from cascadec.detector import Detector, InputError, Progress, Scan, Tracker, align, load_model
from cascadec.trainer import Settings, add_points, evaluate, read_set, train
from cascadec.trainer.points.examples import examples_of
from support.commands import run
from support.models import random_picture

NAMES = "eye_left", "eye_right", "mouth"
PLACES = np.array([-0.2 - 0.15j, 0.2 - 0.15j, 0.25j])
QUICK = Settings(effort=0.02, points=True)


def mask(seed, lopsided=False):
    """A bright disc with three dark dots that stray by themselves, its box, and the dots."""
    random, image = np.random.default_rng(seed), Image.fromarray(random_picture(seed, (96, 80)) // 2)
    side, (x, y) = int(random.integers(36, 48)), random.integers(8, 26, 2).tolist()
    strays = random.uniform(-0.08, 0.08, (3, 2)) @ [1, 1j]
    dots = complex(x, y) + side * (0.5 + 0.5j + (PLACES + strays) * np.exp(1j * random.uniform(-0.2, 0.2)))
    pen = ImageDraw.Draw(image)
    pen.ellipse((x, y, x + side - 1, y + side - 1), fill=210)
    if lopsided:
        pen.rectangle((x, y, x + side // 3, y + side), fill=0)
    for dot in dots:
        pen.ellipse((dot.real - 3, dot.imag - 3, dot.real + 3, dot.imag + 3), fill=20)
    return np.array(image), (x, y, side, side), np.column_stack([dots.real, dots.imag])


def write_masks(folder, seeds, names=NAMES, change=lambda places, box: places, lopsided=False):
    """Every third lacks its last point."""
    folder.mkdir(exist_ok=True)
    rows = [["image", "x", "y", "width", "height", *(f"{name}_{axis}" for name in names for axis in "xy")]]
    for seed in seeds:
        pixels, box, places = mask(seed, lopsided)
        Image.fromarray(pixels).save(folder / f"{seed}.png")
        cells = [f"{value:.2f}" for value in change(places, box).ravel()][: 2 * len(names)]
        rows.append([f"{seed}.png", *box, *(cells[:-2] if seed % 3 == 0 else cells)])
    with (folder / "boxes.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("masks")
    training = train(
        write_masks(folder / "set", range(90)), out=folder / "masks.json", settings=Settings(effort=0.04, points=True)
    )
    assert any(line.startswith("The points are off by") for line in training.lines())
    return folder / "masks.json"


def test_evaluate_finds_the_points_nearer_than_their_mean_places(trained, tmp_path):
    unseen = write_masks(tmp_path, range(100, 120))
    evaluation, errors = evaluate(trained, unseen), []
    for seed in range(100, 120):
        pixels, true, places = mask(seed)
        found = np.array([*Detector(trained)(pixels)[0].points.values()])
        errors += [*np.hypot(*(found - places).T)[: 2 if seed % 3 == 0 else 3] / true[2]]
    figures = json.loads(json.dumps(evaluation.figures()))
    assert figures["point_error"] == pytest.approx(np.mean(errors), abs=1e-3)
    assert figures["point_error"] < 0.045  # the dots stray by 0.06
    assert (tuple(figures["point_errors"]), figures["objects_with_points"]) == (NAMES, 20)


@pytest.mark.parametrize(("rotate", "mirror"), [(90, False), (0, True), (270, True)])
def test_a_turned_camera_gives_the_same_points_and_an_upright_patch(trained, rotate, mirror):
    def turned(pixels):
        return np.rot90(pixels[:, ::-1] if mirror else pixels, -rotate // 90).copy()

    pixels, _, places = mask(101)
    box = Detector(trained, Scan(rotate=rotate, mirror=mirror))(turned(pixels))[0]
    rows, columns = (turned(each) for each in np.indices(pixels.shape))
    back = [(columns[int(y), int(x)] + 0.5, rows[int(y), int(x)] + 0.5) for x, y in box.points.values()]
    assert abs(back - places).max() < 4
    upright = box._replace(points=dict(zip(NAMES, back, strict=True)))
    patch, wanted = (
        align(trained, turned(pixels), box, (32, 32), mirror=mirror),
        align(trained, pixels, upright, (32, 32)),
    )
    assert abs(patch.astype(int) - wanted).mean() < 8 < abs(patch.astype(int) - wanted[::-1]).mean()


def test_a_patch_undoes_a_turn_and_a_zoom(trained):
    model, pixels = load_model(trained), np.array(Image.fromarray(random_picture(0, (16, 16))).resize((64, 64)))
    box = Detector(model)(mask(101)[0])[0]
    for zoom, angle in ((1, 0), (2, 35), (5, -120)):
        picture = (
            Image.fromarray(np.pad(pixels, 16))
            .resize((96 * zoom, 96 * zoom), Image.BICUBIC)
            .rotate(angle, Image.BICUBIC)
        )
        places = zoom * (48 + 48j + np.array(model.points.shape) @ [1, 1j] / 4 * np.exp(-1j * np.radians(angle)))
        moved = box._replace(points={name: (at.real, at.imag) for name, at in zip(NAMES, places, strict=True)})
        assert abs(align(model, np.array(picture), moved, (64, 64)).astype(int) - pixels).mean() < 2
    with pytest.raises(InputError, match="at least two points"):
        align("face", pixels, box, (8, 8))


def test_the_commands_give_the_points(trained, tmp_path):
    (frames := tmp_path / "frames").mkdir()
    for number in range(4):
        Image.fromarray(pixels := mask(101)[0]).save(frames / f"{number}.png")
    tracker = Tracker(trained)
    box, (*_, scene) = Detector(trained)(pixels)[0], [tracker(pixels) for _ in range(4)]
    assert len(box) == 5 and pickle.loads(pickle.dumps(box)) == box
    assert abs(np.subtract(scene.objects[0].box.quarters, box.quarters)).max() < 12
    for command, wanted in (("detect", box), ("track", scene.objects[0].box)):
        run(command, trained, frames, "--csv", tmp_path / "found.csv")
        headings, *_, last = csv.reader((tmp_path / "found.csv").read_text().splitlines())
        assert headings[-7:] == ["score", *(f"{name}_{axis}" for name in NAMES for axis in "xy")]
        assert last[-6:] == [f"{value:.2f}" for place in wanted.points.values() for value in place]
    run("detect", trained, frames / "0.png", "--draw", tmp_path / "drawn")
    drawn = Image.open(tmp_path / "drawn" / "0.png")
    assert {drawn.getpixel((int(x), int(y))) for x, y in box.points.values()} == {(0, 224, 80)}


def test_points_are_added_to_a_finished_model_and_count_towards_the_flash(tmp_path):
    masks = write_masks(tmp_path, range(20))
    added = add_points("face-jorgensen", masks, Settings("tiny", effort=0.01))
    assert (added.point_names, added.passes) == (NAMES, load_model("face-jorgensen").passes)
    settings = Settings("tiny", effort=0.01, points=True, max_flash=18_000)
    assert 15_000 < estimate_flash(train(masks, settings=settings, flash=estimate_flash).model) <= 18_000


def read_examples(folder):
    dataset = read_set(folder)
    return examples_of([(photo, dataset.objects(photo)) for photo in dataset.photos], (12, 12), True, Progress())


@pytest.mark.parametrize(
    ("names", "flipped"),
    [(("LeftEye", "RightEye", "lip"), (1, 0, 2)), (("reye", "leye", "lip"), (1, 0, 2)), (("a", "b", "c"), None)],
)
def test_pairs_are_told_by_their_names_or_else_nothing_is_mirrored(tmp_path, names, flipped):
    assert read_examples(write_masks(tmp_path, range(12), names)).flipped == flipped


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"names": ("a", "b", "c"), "lopsided": True}, "not clear what becomes of 'a', 'b' in a mirror"),
        ({"names": ()}, "no object of the --positives has points"),
        ({"change": lambda places, box: places * 9}, "most points lie far from their boxes"),
    ],
)
def test_points_that_cannot_be_learnt_are_refused_before_training(tmp_path, more, message):
    with pytest.raises(InputError, match=message):
        train(write_masks(tmp_path, range(12), **more), settings=QUICK)
