"""Training and judging one model for several labels."""

import csv
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from cascadec.detector import Box, Found, InputError, Scan, load_model, save_csv
from cascadec.trainer import Dataset, Mark, Photo, Settings, evaluate, write_report
from cascadec.trainer.evaluation import Evaluation, match
from cascadec.trainer.job import prepare
from cascadec.trainer.learning.soft.sizing import largest_model
from cascadec.trainer.learning.traits import with_largest_traits
from cascadec.trainer.overlaps import overlap
from cascadec.trainer.presets import FAST
from support.commands import run
from support.models import labelled_model, random_picture
from support.shapes import write_set

RING, WIDE, TALL = "=ring", "<b>wide", "tall"
SHAPES = {RING: (1, 1), WIDE: (1.6, 0.62), TALL: (0.62, 1.6)}


def write_shapes(folder, seeds):
    """Each picture has a ring, a wide slab and a tall one."""
    folder.mkdir()
    rows = ["image,x,y,width,height,label"]
    for seed in seeds:
        random, image = np.random.default_rng(seed), Image.fromarray(random_picture(seed, (210, 90)))
        for number, label in enumerate(random.permutation(list(SHAPES))):
            width, height = (np.array(SHAPES[label]) * random.uniform(28, 38)).astype(int)
            x, y = 70 * number + random.integers(3, 67 - width), random.integers(3, 87 - height)
            draw = ImageDraw.Draw(image).ellipse if label == RING else ImageDraw.Draw(image).rectangle
            draw((x, y, x + width - 1, y + height - 1), fill=30, outline=230, width=4)
            rows.append(f"{seed}.png,{x},{y},{width},{height},{label}")
        image.save(folder / f"{seed}.png")
    (folder / "boxes.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return write_shapes(tmp_path_factory.mktemp("shapes") / "set", range(30))


def test_one_model_finds_each_label_in_its_own_shape(shapes, tmp_path):
    model, new, table = tmp_path / "m.json", write_shapes(tmp_path / "new", range(100, 112)), tmp_path / "found.csv"
    assert "  tall: " in run("train", "--positives", shapes, "--all-labels", "--effort", 0.02, "--out", model).stdout
    assert load_model(model).labels == (WIDE, RING, TALL)
    evaluation = evaluate(model, new)
    assert all(part.recall > 0.8 and part.point.false_positives < 4 for part in evaluation.labels.values())
    hits = [each for each in evaluation.curve.verdicts if each.outcome == "hit"]
    assert np.median([overlap(box, evaluation.dataset.photos[n].marks[at]) for n, box, _, at in hits]) > 0.8
    alone = json.loads(run("evaluate", model, new, "--label", "TALL", "--json").stdout)
    assert alone == evaluation.figures()["labels"][TALL] and "mean" in run("evaluate", model, new).stdout
    run("detect", model, new, "--csv", table)
    assert {row["label"] for row in csv.DictReader(table.read_text().splitlines())} == {"'" + RING, WIDE, TALL}
    write_report(evaluation, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert 'id="confusions"' in page and "&lt;b&gt;wide" in page and WIDE not in page


def test_estimates_take_the_stretch_from_the_first_pass_s_shape_as_training_does(shapes):
    """The RAM for rows can double with a little more of it."""
    jobs = [prepare([shapes], [], Settings(all_labels=True, window=window)) for window in ((44, 36), (48, 40))]
    first, second = (with_largest_traits(job, FAST, largest_model(FAST, job)).chain for job in jobs)
    assert first.box == second.box and first.stretch == second.stretch > 0


def test_a_box_is_a_hit_only_under_its_object_s_label(tmp_path):
    marks = *(Mark(20 * n, 0, 10, 10) for n in range(3)), Mark(60, 0, 10, 10, ignore=True)
    photo = Photo(tmp_path, 100, 10, marks, "", columns=({},) * 4, labels=("ring", "ring", "bar", "other"))
    dataset = Dataset((photo,), None, annotated=True).keeping("Ring", "bar", "dot")
    boxes = [Box(20 * n, 0, 10, 10, 9 - n, label) for n, label in enumerate(("Ring", "bar", "bar", "dot"))]
    curve = match([marks], [boxes], [dataset.labels_in(photo)])
    figures = Evaluation(labelled_model(), Scan(), dataset, curve).figures()
    assert [each.outcome for each in curve.verdicts] == ["hit", "false", "hit", "ignored"]
    assert [part["average_precision"] for part in figures["labels"].values()] == [0.5, 0.5, 0]
    assert (figures["mean_average_precision"], figures["mean_recall"]) == (0.5, 0.75)  # the set has no dots
    assert [list(row.values()) for row in figures["confusions"].values()] == [[1, 1, 0], [0, 1, 0], [0, 0, 0]]


def test_the_labels_come_from_several_sets_and_from_the_names_of_folders(shapes, tmp_path):
    rings = write_set(tmp_path / "rings", 8, label="Coil")
    (tmp_path / "dots").mkdir()
    for seed in range(12):
        Image.fromarray(random_picture(seed, (30, 30))).save(tmp_path / "dots" / f"{seed}.png")
    job = prepare([shapes, rings, tmp_path / "dots"], [], Settings(label=["tall", "dots", "coil", "TALL"]))
    assert job.labels == (TALL, "dots", "Coil")
    assert np.bincount(np.append(job.objects.labels, job.held_objects.labels)).tolist() == [30, 12, 16]
    alone = prepare([rings], [], Settings(all_labels=True))
    assert alone.labels == ("Coil",) and not alone.has_traits


def test_labels_that_cannot_be_learnt_or_judged_are_named(shapes, tmp_path):
    few = write_set(tmp_path / "few", 1, label="rare")
    for sets, settings, cause in (
        ([shapes], Settings(label=[TALL, "short"]), "no label 'short'"),
        ([shapes, few], Settings(all_labels=True), "'rare' has too few objects"),
        ([shapes, write_set(tmp_path / "blank", 2, label="")], Settings(all_labels=True), "blank: its boxes have no"),
    ):
        with pytest.raises(InputError, match=cause):
            prepare(sets, [], settings)
    with pytest.raises(InputError, match="not both"):
        Settings(label="a", all_labels=True)
    with pytest.raises(InputError, match="none of the model's labels"):
        evaluate(labelled_model(), shapes)
    with pytest.raises(InputError, match="the model has no label 'tall'"):
        evaluate(labelled_model(), shapes, label=TALL)


def test_a_table_keeps_labels_as_distinct_text_and_has_their_column_without_boxes(tmp_path):
    boxes, path = [Box(0, 0, 1, 1, 0, label) for label in ("=1", "'=1", 'a,"b"')], tmp_path / "t.csv"
    save_csv([Found(tmp_path, [], False), Found(tmp_path, boxes, False)], path)
    assert [row["label"] for row in csv.DictReader(path.read_text().splitlines())] == ["'=1", "''=1", 'a,"b"']
    save_csv([], path, labelled_model())
    assert path.read_text().strip() == "image,x,y,width,height,score,label"
