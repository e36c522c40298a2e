"""Training with --color."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from cascadec.compiler import Options, estimate_ram, generate
from cascadec.detector import InputError
from cascadec.detector.pixel_formats import to_frame, to_planes
from cascadec.trainer import Settings, evaluate, train
from cascadec.trainer.samples.augmenting import Lighting, render_chroma
from support import shapes
from support.models import color_picture, random_picture

RED, GREEN = (200, 90, 90), (70, 150, 115)  # equally bright


def write_discs(folder, seeds, clutter):
    """Each picture has a red disc, which is the object, and a green one."""
    folder.mkdir()
    rows = ["image,x,y,width,height"]
    for seed in seeds:
        random = np.random.default_rng(seed)
        image = Image.fromarray((40 + clutter * random_picture(seed, (160, 120))).astype(np.uint8)).convert("RGB")
        for left, fill in zip(random.permutation([0, 80]), (GREEN, RED), strict=True):
            side = random.integers(28, 44)
            x, y = left + random.integers(4, 76 - side), random.integers(4, 116 - side)
            ImageDraw.Draw(image).ellipse((x, y, x + side - 1, y + side - 1), fill, "white", 3)
        image.save(folder / f"{seed}.png")
        rows.append(f"{seed}.png,{x},{y},{side},{side}")
    (folder / "boxes.csv").write_text("\n".join(rows))
    return folder


@pytest.mark.parametrize(("clutter", "ram"), [(0.7, 30_000), (0, 12_000)])
def test_an_object_that_differs_only_in_colour_is_learnt_within_a_budget_of_ram(tmp_path, clutter, ram):
    learnt = write_discs(tmp_path / "train", range(40), clutter)
    settings = Settings(color=True, effort=0.01, frame=(160, 120), max_ram=ram)
    model = train(learnt, settings=settings, ram=estimate_ram).model
    assert generate(model, Options(frame=settings.frame, pixel_format="yuyv", max_ram=ram)).ram_rows <= ram
    assert model.seen.picture == (160, 120) and (model.seen.widths[0], model.seen.widths[-1]) == (28, 43)
    point = evaluate(model, write_discs(tmp_path / "test", range(100, 130), clutter)).point
    assert model.color and point.found >= 28 and point.false_positives <= 1
    with pytest.raises(InputError, match="needs colour"):
        evaluate(model, shapes.write_set(tmp_path / "grey", 3))


def test_grey_sets_and_presets_without_later_passes_are_refused(tmp_path):
    grey, discs = shapes.write_set(tmp_path / "grey", 12), write_discs(tmp_path / "discs", range(12), 0)
    for positives, negatives, preset, cause in (
        (grey, (), "fast", r"--positives are grey, such as .*png"),
        (discs, shapes.write_set(tmp_path / "rooms", 3, first=50), "fast", "negatives are grey"),
        (discs, (), "tiny", "--preset fast"),
    ):
        with pytest.raises(InputError, match=cause):
            train(positives, negatives, settings=Settings(preset, color=True))


def test_a_mosaics_chroma_is_that_of_its_picture_until_the_white_balance_strays():
    sources, picks, random = (
        np.stack([color_picture(n, (13, 9)) for n in range(4)]),
        [2, 0, 3, 1],
        np.random.default_rng(0),
    )
    whole = np.vstack([np.hstack(sources[picks[:2]]), np.hstack(sources[picks[2:]])])
    wanted = to_planes(to_frame(whole, "rgb888"), "rgb888").chroma

    def rendered(lighting):
        lights, maps = lighting.draw(random, 4), np.tile(np.eye(2, 3), (4, 1, 1))
        gains = lighting.color_gains(random, lights)
        return render_chroma(sources, np.array(picks, np.int32), maps, lights, gains, (13, 9), 2)

    assert np.array_equal(rendered(Lighting()), wanted)
    assert 1 < np.abs(rendered(Lighting(white_balance=0.1)) - wanted.astype(int)).mean() < 15


def test_the_preset_wild_learns_in_colour_and_sees_around_the_box(tmp_path):
    model = train(
        write_discs(tmp_path / "train", range(40), 0.7), settings=Settings("wild", color=True, effort=0.01)
    ).model
    point = evaluate(model, write_discs(tmp_path / "test", range(100, 130), 0.7)).point
    assert all(each.margin for each in model.passes[1:]) and len(model.passes) > 2
    assert point.found >= 28 and point.false_positives <= 1
