"""Boxes with labels and shapes of their own, in the reference."""

import pickle

import numpy as np
import pytest
from msgspec.structs import replace

from cascadec.detector import Box, InputError, merging
from cascadec.detector.boxes import Hits, stretched
from cascadec.detector.model import Overlapping
from cascadec.detector.model.checking import check_model
from cascadec.detector.model.turn import Turn
from cascadec.detector.network import Evaluator, choose_labels, turned
from cascadec.detector.scanning.options import plan_search
from support.models import labelled_model


def test_a_labelled_box_unpacks_to_five_numbers_and_differs_by_its_label():
    box = Box(1, 2, 3, 4, 5, "ring")
    assert tuple(box) == (1, 2, 3, 4, 5) and box != Box(*box) and box != Box(*box, "bar")
    assert pickle.loads(pickle.dumps(box)) == box == box._replace(x=9)._replace(x=1)


@pytest.mark.parametrize(("label", "side", "stays"), [(0, 30, False), (1, 30, True), (1, 70, False)])
def test_only_a_small_object_of_another_label_stays_on_a_large_one(label, side, stays):
    search = plan_search(labelled_model())
    rows = (search.levels[4], [10, 10, 90, 90], 9, 0), (search.levels[0], [20, 20, side, side], 5, label)
    hits = [(level, Hits(*(np.array([each], np.int32) for each in hit))) for level, *hit in rows]
    assert merging.merge(search, hits, (200, 200)).objects.sums.tolist() == [9, 5][: 1 + stays]


def test_a_box_s_size_settles_its_label_unless_its_look_leaves_no_doubt():
    network = replace(labelled_model().passes[-1].network, offsets=(0, 7), sizes=((50, 90), (10, 30)), misfit=100)
    outputs = {"label0": np.array([60, 60, 160], np.int32), "label1": np.zeros(3, np.int32)}
    boxes = 64 * np.array([[0, 0, side, side] for side in (50, 30, 30)], np.int32)
    assert np.array(choose_labels(network, outputs, boxes)).tolist() == [[0, 1, 0], [0, 7 - 60, -100]]
    assert not np.any(choose_labels(network, outputs, None))


def test_a_stretch_keeps_the_area_and_a_quarter_turn_reverses_it():
    stretches = np.arange(-500, 501)
    assert np.allclose(stretched(1000, stretches) * stretched(1000, -stretches), 10**6, rtol=0.02)
    assert (stretched(1, -1024), stretched(40, 0), stretched(40, 1024)) == (1, 40, 100)
    network, rows = (
        labelled_model().passes[-1].network,
        np.random.default_rng(0).integers(256, size=(9, 999), dtype=np.uint8),
    )
    before, after = (Evaluator(each)(rows)["stretch"] for each in (network, turned(network, Turn.of(90, False))))
    assert abs(before + after).max() <= 1 < abs(before).max()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"label": ("a", "b")}, "an offset for each"),
        ({"label": "a"}, "an offset for each"),
        ({"label": ("a", "b", "a")}, "listed twice"),
        ({"merge": Overlapping(50)}, "strongest"),
    ],
)
def test_labels_that_do_not_fit_the_model_are_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        check_model(replace(labelled_model(), **change))
