from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cascadec.detector import Box, Scan
from cascadec.detector.model import ScanDefaults
from cascadec.detector.scanning.options import plan_search
from cascadec.trainer import Settings
from cascadec.trainer.calibrating.scenes import balanced_threshold, likely_unboxed
from cascadec.trainer.crowds import crowd_in, nearest_overlaps, usual_overlap
from cascadec.trainer.evaluation import Evaluation, match
from cascadec.trainer.job import prepare
from cascadec.trainer.learning.soft.sizing import fitted
from cascadec.trainer.misses import Misses, count_misses
from cascadec.trainer.overlaps import shared_area
from cascadec.trainer.presets import FAST
from cascadec.trainer.sets import Dataset, Mark, Photo
from cascadec.trainer.sizes import narrowed_scan
from support import sets
from support.models import labelled_model, small_model

MARKS = st.lists(st.builds(Mark, *[st.integers(0, 40)] * 2, *[st.integers(1, 30)] * 2), max_size=12)
# Three pairs that share three fifths of each box, and one of them at the edge.
PAIRS = [(x + shift, 30, 20, 20) for x in (0, 40, 80) for shift in (0, 8)]


def photo(*marks):
    return Photo("a.png", 320, 240, tuple(Mark(*mark) for mark in marks), "a")


@settings(derandomize=True, database=None)
@given(MARKS)
def test_nearest_overlaps_are_those_of_trying_every_pair(marks):
    def share(a, b):
        return shared_area(a, b) / min(a.width * a.height, b.width * b.height)

    wanted = [max((share(a, b) for b in marks[:n] + marks[n + 1 :]), default=0) for n, a in enumerate(marks)]
    assert list(nearest_overlaps(marks, range(len(marks)))) == pytest.approx(wanted)


def test_a_crowd_is_many_objects_in_the_mean_picture():
    assert crowd_in([photo(*PAIRS)]) == pytest.approx((6, 1 / 6)) and usual_overlap([photo(*PAIRS)]) == 60
    assert crowd_in([photo(*PAIRS), photo()]) is crowd_in([]) is None
    assert crowd_in([photo(*[(*box, True) for box in PAIRS])]) is None


def test_only_whole_pictures_make_a_crowd_and_the_recipe_follows(tmp_path):
    rows = ["image,x,y,width,height"]
    for seed in range(12):
        sets.write_picture(tmp_path / "tray" / f"{seed}.png", sets.scene(PAIRS, seed, (160, 120)))
        rows += [",".join(map(str, (f"{seed}.png", *box))) for box in PAIRS]
    sets.write(tmp_path / "tray" / "boxes.csv", "\n".join(rows))
    sets.write_picture(tmp_path / "room" / "room.png", sets.scene([], 99))
    tray, sheets = (prepare([tmp_path / "tray"], negatives, Settings()) for negatives in ([], [tmp_path / "room"]))
    assert sheets.crowd is None and fitted(FAST, sheets).merge == FAST.merge
    crowded, usual = (fitted(FAST, job).model(job, []) for job in (tray, sheets))
    assert crowded.merge.overlap == 60 and crowded.grid.border > usual.grid.border
    assert not set(tray.split.scenes) & set(tray.split.held_scenes) and tray.split.held_scenes


def test_the_balanced_threshold_lies_between_the_objects_and_the_false_boxes():
    marks = [Mark(20 * n, 0, 10, 10) for n in range(40)]
    hits = [Box(*mark[:4], 100 + n) for n, mark in enumerate(marks[1:])] + [Box(*marks[0][:4], -50)]
    false = [Box(20 * n, 50, 10, 10, 60 - n) for n in range(9)] + [Box(0, 90, 10, 10, 500)]
    assert balanced_threshold(match([marks], [hits + false])) == 80
    assert balanced_threshold(match([marks[:9]], [hits])) is balanced_threshold(match([marks], [false])) is None


def test_each_miss_has_one_cause_and_the_common_ones_get_advice():
    marks = (0, 0, 9, 9), (0, 50, 30, 30), (100, 50, 30, 30), (110, 50, 30, 30), (200, 50, 30, 30), (5, 5, 5, 5, True)
    plain, stretching = (plan_search(model, Scan(min_size=24)) for model in (small_model(), labelled_model()))
    assert count_misses([photo(*marks), photo()], {(0, 3)}, plain) == Misses(small=1, cut=1, crowded=1, other=1)
    wide, tall = [photo(Mark(9, 9, 40, 10))], [photo(Mark(9, 9, 20, 40))]
    assert [count_misses(each, (), search).small for search in (plain, stretching) for each in (wide, tall)] == [
        0,
        1,
        1,
        0,
    ]
    edge, small = Misses(small=4, cut=5, crowded=0, other=1).advice(24)
    assert "10 missed, 5 were at the picture's edge" in edge and "24 pixels" in small
    assert Misses(0, 0, 0, 0).advice(24) == []


def test_only_sure_boxes_far_from_any_mark_are_listed_as_unboxed():
    picture = photo((0, 0, 20, 20))
    boxes = [Box(0, 0, 20, 20, 50), Box(8, 0, 20, 20, 90), Box(99, 7, 20, 20, 60), Box(200, 0, 20, 20, 40)]
    dataset, curve = Dataset((picture,), None, annotated=True), match([picture.marks], [boxes])
    assert likely_unboxed(Evaluation(sets.square_model(), Scan(), dataset, curve))[1:] == ["  a.png: 20x20 at 99, 7"]


@pytest.mark.parametrize(
    ("widths", "least", "sizes"),
    [(None, 0, (24, 999)), (None, 40, (40, 999)), ((50, 100), 0, (40, 125)), ((10, 30), 0, (24, 48))],
)
def test_the_scan_keeps_to_the_sizes_that_the_camera_saw(widths, least, sizes):
    scan = narrowed_scan(SimpleNamespace(widths=widths, least_width=least), ScanDefaults(24, 999, 1414))
    assert scan == ScanDefaults(*sizes, 1414)
