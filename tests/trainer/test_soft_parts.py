import itertools

import numpy as np
import pytest

from cascadec.detector.features import gradients
from cascadec.detector.model import Stage
from cascadec.trainer.calibrating.floor_search import OPEN, choose_floors
from cascadec.trainer.calibrating.floors import lax_enough
from cascadec.trainer.calibrating.threshold import choose_threshold
from cascadec.trainer.learning.soft.boosting import row_scorer
from cascadec.trainer.learning.soft.trees import TreeGrower, regression_trees, row_tree
from cascadec.trainer.presets import FAST
from cascadec.trainer.recipe import TreeSearch
from cascadec.trainer.samples.pool import Samples, priority_sample, until_enough


@pytest.mark.parametrize("seed", range(4))
def test_a_node_takes_the_split_that_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    rows, weights = random.integers(0, 60, (400, 6), np.uint8), random.random(400)
    positive = rows @ random.normal(size=6) + random.normal(0, 20, 400) > 0
    positive ^= random.random(400) < 0.1

    def z(above):
        return sum(
            np.sqrt(weights[side & positive].sum() * weights[side & ~positive].sum()) for side in (above, ~above)
        )

    splits = itertools.product(range(6), range(6), range(-60, 60))
    least = min(z(rows[:, a].astype(int) - rows[:, b] > threshold) for a, b, threshold in splits)
    assert z(TreeGrower(rows, TreeSearch(1, 12, 6, 400)).grow(positive, weights, random)[1] == 1) == pytest.approx(
        least
    )


def test_screening_finds_one_telling_pair_among_many():
    random = np.random.default_rng(0)
    rows = random.integers(0, 200, (4000, 500), np.uint8)
    splits, _ = TreeGrower(rows, TreeSearch(1, 40, 2, 1000)).grow(rows[:, 77] > rows[:, 400], np.ones(4000), random)
    assert splits == [(77, 400, 0)]


def test_the_reference_detector_reaches_the_leaves_that_training_saw():
    random = np.random.default_rng(0)
    rows = random.integers(0, 256, (500, 20), np.uint8)
    splits, leaves = TreeGrower(rows, TreeSearch(4, 4, 2, 100)).grow(random.random(500) < 0.5, np.ones(500), random)
    assert np.array_equal(row_scorer([Stage((row_tree(splits, np.arange(16)),), OPEN)], 20)(rows), leaves)


def test_refining_trees_explain_a_linear_move():
    random = np.random.default_rng(0)
    rows = random.integers(0, 200, (3000, 10), np.uint8)
    wanted = (rows[:, [1]].astype(float) - rows[:, [4]]) / 2
    (trees,) = regression_trees(rows, wanted, 8, TreeSearch(4, 8, 3, 500), random)
    assert np.std(row_scorer([Stage(tuple(trees), OPEN)], 10)(rows) - wanted[:, 0]) < wanted.std() / 5


def test_priority_sampling_keeps_the_heavy_and_the_total():
    random = np.random.default_rng(0)
    weights = np.exp(random.normal(0, 2, 5000))
    draws = [priority_sample(weights, 300, random) for _ in range(100)]
    assert all(len(kept) == 300 and weights.argmax() in kept for kept, _ in draws)
    assert np.mean([weights[kept] @ factors for kept, factors in draws]) == pytest.approx(weights.sum(), rel=0.01)


@pytest.mark.parametrize(("hard", "least", "taken"), [(100, 1, 3), (100, 5, 5), (10, 1, 26), (1, 1, 40)])
def test_mining_stops_once_it_has_enough_hard_negatives(hard, least, taken):
    part = Samples.of(np.zeros((100, 1), np.uint8), np.where(np.arange(100) < hard, 2000, -2000))
    mined = itertools.repeat(part, 40)
    assert len(list(until_enough(mined, -1, 0, 255, least))) == taken
    assert len(list(mined)) == 40 - taken


def test_floors_for_training_let_hard_negatives_through_and_drop_the_others_early():
    negatives = np.random.default_rng(0).integers(-50, 50, (40, 5000)).cumsum(axis=0)
    positives = np.full((40, 10), 60).cumsum(axis=0)
    floors = np.array(lax_enough([55] + [OPEN] * 39, negatives, positives, [1] * 40, 0.02))[:, None]
    alive = np.logical_and.accumulate(negatives >= floors)
    assert 0.02 <= alive[-1].mean() < 0.021 and (positives >= floors).all()
    assert np.median(negatives[-1, alive[-1]]) > np.quantile(negatives[-1], 0.95)
    assert alive.sum(axis=0).mean() < 4


def test_floors_for_training_stay_when_no_negative_is_harder_than_another():
    sums = np.full((3, 100), 127).cumsum(axis=0)
    assert lax_enough([-126, OPEN, OPEN], -sums, sums, [1] * 3, 0.02) == [-126, OPEN, OPEN]


def test_floors_keep_one_window_of_each_object_and_drop_the_rest():
    random = np.random.default_rng(0)
    negatives = np.cumsum(random.integers(-12, 3, (10, 2000)), axis=0).astype(np.int32)
    strong = np.cumsum(random.integers(5, 12, (10, 200)), axis=0)
    positives = np.hstack([strong, negatives[:, :200]]).astype(np.int32)
    floors = np.array(choose_floors(negatives, positives, np.tile(np.arange(200), 2), 0.01, 1000, [1] * 10 + [50]))
    assert (strong >= floors[:, None]).all() and (negatives[0] < floors[0]).all()
    assert choose_floors(negatives, negatives, np.arange(2000), 0.01, 1e6, [1] * 10 + [0]) == [OPEN] * 10


@pytest.mark.parametrize(
    ("found", "unwanted", "threshold"),
    [
        ([0, 50, 90], [20, 10], 21),
        ([100, 150, 190], [19], 60),
        ([100, 110, 190], [], 80),
        ([7, 7, 7], [7], 7),
        ([], [3], 4),
    ],
)
def test_the_threshold_leaves_room_for_new_objects(found, unwanted, threshold):
    assert choose_threshold(np.array(found), np.array(unwanted, int)) == threshold


@pytest.mark.parametrize("box", [(24, 24), (38, 15), (15, 37), (29, 20), (9, 9), (11, 13)])
def test_a_gate_of_gradients_has_even_sides_in_nearly_the_shape_of_the_box(box):
    width, height = FAST.passes[0].blank(box).window
    gradients.check_window((width, height))
    assert width / height == pytest.approx(box[0] / box[1], rel=0.07)
