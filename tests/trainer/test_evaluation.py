import runpy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cascadec.detector import Box
from cascadec.trainer.evaluation import Point, match
from cascadec.trainer.overlaps import from_centres, overlap
from cascadec.trainer.sets import Mark

SCORE = Path(__file__).parents[3] / "shared" / "tools" / "score.py"
PLACE = st.tuples(st.integers(0, 6), st.integers(0, 2), st.integers(8, 10), st.integers(8, 10))
MARKS = st.lists(st.builds(lambda place, ignore: Mark(*place, ignore), PLACE, st.booleans()), max_size=4)
BOXES = st.lists(st.builds(lambda place, score: Box(*place, score), PLACE, st.integers(-2, 2)), max_size=6)


def test_overlap_of_one_box_with_many():
    others = [(0, 0, 10, 10), (5, 0, 10, 10), (20, 20, 5, 5), (2, 2, 0, 0), (9, 9, -4, -4)]
    assert overlap(Box(0, 0, 10, 10, 7), others).tolist() == [1, 1 / 3, 0, 0, 0]
    assert overlap(Mark(1, 1, 0, 0), Mark(1, 1, 0, 0)) == 0
    assert from_centres([(5, 6, 4, 2)]).tolist() == [[3, 5, 4, 2]]


def test_verdicts_and_curve():
    marks = [[Mark(0, 0, 10, 10), Mark(50, 0, 10, 10, ignore=True)], [Mark(0, 0, 10, 10), Mark(50, 0, 10, 10)]]
    first = [Box(1, 0, 10, 10, 9), Box(0, 0, 10, 10, 5), Box(50, 0, 10, 10, 8), Box(51, 0, 10, 10, 7)]
    second = [Box(0, 0, 10, 20, 3), Box(50, 0, 10, 10, 3)]  # the first shares exactly half
    curve = match(marks, [first, second])
    assert [each.outcome for each in curve.verdicts] == ["hit", "ignored", "ignored", "false", "hit", "false"]
    assert [curve.recall_at(count) for count in (0, 1, 2, 9)] == [1 / 3, 1 / 3, 2 / 3, 2 / 3]
    assert [curve.at(threshold) for threshold in (99, 5, 4, -9)] == [(99, 0, 0), (5, 1, 1), (4, 1, 1), (-9, 2, 2)]


def test_nothing_marked_and_nothing_found():
    curve = match([[]], [[]])
    assert (curve.recall_at(0), curve.at(0)) == (0, Point(0, 0, 0))


@pytest.mark.shared
def test_the_curve_is_the_yardsticks():
    yardstick = runpy.run_path(str(SCORE))

    @settings(max_examples=300, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.tuples(MARKS, BOXES), max_size=3))
    def check(photos):
        photos = [([Mark(0, 0, 9, 9)], []), *photos]
        truth = {str(n): [(mark[:4], mark.ignore) for mark in marks] for n, (marks, _) in enumerate(photos)}
        found = [(box.score, str(n), box[:4]) for n, (_, boxes) in enumerate(photos) for box in boxes]
        curve = match(*zip(*photos, strict=True))
        assert [(each.false_positives, curve.recall(each)) for each in curve.points] == yardstick["curve"](truth, found)

    check()
