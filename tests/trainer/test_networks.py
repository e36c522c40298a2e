from dataclasses import replace

import numpy as np
import pytest

from cascadec.detector import Progress
from cascadec.detector.features.channels import description_length
from cascadec.detector.model import Network, Pass
from cascadec.detector.network import Evaluator, check
from cascadec.trainer.checkpoints import State
from cascadec.trainer.learning.soft.boosting import Booster
from cascadec.trainer.learning.soft.float_network import Batch, FloatNetwork
from cascadec.trainer.learning.soft.layouts import layouts
from cascadec.trainer.learning.soft.network import NetworkTrainer
from cascadec.trainer.presets import FAST
from cascadec.trainer.recipe import Blocks, NetworkRecipe
from cascadec.trainer.samples.pool import Samples

WINDOW = 14, 8
RECIPE = NetworkRecipe((Blocks(3, 7 / 3, 8),), 12, 200, negative_weight=1, box_weight=0.5, weight_decay=0.3, dropout=0)
CONVOLUTIONS = RECIPE._replace(blocks=(Blocks(2, 1, 8, shared=True), Blocks(2, 1, 6, shared=True), Blocks(2, 1, 4)))
LENGTH = description_length(WINDOW)


def blank(window, features="channels"):
    return Pass(features, window, (), soft=True)


def some_rows(random, count):
    return random.integers(60, 200, (count, LENGTH), np.uint8)


def stirred_network(random, rows, recipe):
    """Some steps in random directions, so that no bias is zero."""
    network = FloatNetwork(layouts(recipe, blank(WINDOW)), rows, random)
    for _ in range(10):
        values = network.forward(network.gathered(rows), network.parameters())
        slopes = random.standard_normal((len(rows), 4), np.float32)
        network.step(network.gradients(values, network.parameters().weights, slopes), 0.03, 0)
    return network


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("cells", [3, 4])
@pytest.mark.parametrize("window", [(24, 24), (16, 16), (8, 8), (38, 14), (10, 26), (72, 8)])
def test_blocks_see_every_texture_and_no_byte_twice(window, cells, shared):
    first = layouts(RECIPE._replace(blocks=(Blocks(cells, 7 / 3, 8, shared),)), blank(window))[0]
    inputs, shades = first.inputs, window[0] * window[1] // 4
    textures = description_length(window) - 1 - shades
    assert set(range(textures)) <= set(inputs.flat) and textures < inputs.max() < textures + shades
    assert all(len(set(block)) == len(block) for block in inputs.tolist())


@pytest.mark.parametrize(("recipe", "layer"), [(RECIPE, 1), (RECIPE, 2), (CONVOLUTIONS, 1), (CONVOLUTIONS, 2)])
def test_gradients_are_the_slopes_of_the_loss(recipe, layer):
    random = np.random.default_rng(0)
    rows = some_rows(random, 50)
    network, slopes = stirred_network(random, rows, recipe), random.standard_normal((50, 4), np.float32)
    gathered, (weights, biases) = network.gathered(rows), network.parameters()
    gradient = network.gradients(network.forward(gathered, (weights, biases)), weights, slopes)[layer]

    def loss(step):
        moved = [matrix + step * gradient if number == layer else matrix for number, matrix in enumerate(weights)]
        return (network.forward(gathered, (moved, biases))[-1] * slopes).sum()

    assert (loss(1e-5) - loss(-1e-5)) / 2e-5 == pytest.approx((gradient**2).sum(), rel=0.02)


@pytest.mark.parametrize("recipe", [RECIPE, CONVOLUTIONS])
@pytest.mark.parametrize("seed", range(3))
def test_the_integers_give_what_training_saw(seed, recipe):
    random = np.random.default_rng(seed)
    rows, units = some_rows(random, 2000), np.array([192, 100, 100, 100])
    network = stirred_network(random, rows, recipe)
    network.quantising = True
    saved = Network(network.quantised(units), 0, 256)
    check(saved, LENGTH)
    expected = network.outputs(rows) * units
    expected[:, 1:] = expected[:, 1:].clip(-256, 256)
    assert (
        np.abs(np.transpose([*Evaluator(saved)(rows).values()]) - expected).mean(axis=0)
        < 0.5 + expected.std(axis=0) / 25
    ).all()


def fitted_outputs(whole, dropout):
    """On some rows, of a network that was taught the difference of two bytes."""
    random = np.random.default_rng(0)
    rows = some_rows(random, 2000)
    wanted = (rows[:, 5:9].astype(np.float32) - rows[:, 40:44]) / 100

    def batches():
        while True:
            picks = random.integers(len(rows), size=64)
            yield Batch(rows[picks], lambda outputs, picks=picks: (outputs - wanted[picks]) / 64, whole)

    network = FloatNetwork(layouts(RECIPE, blank(WINDOW)), rows, random)
    network.fit(RECIPE._replace(steps=10, dropout=dropout), batches, Progress())
    return network.outputs(rows)


def test_dropout_spares_the_whole_rows():
    plain = fitted_outputs(0, dropout=0)
    assert np.array_equal(fitted_outputs(64, dropout=0.5), plain)
    assert not np.allclose(fitted_outputs(32, dropout=0.5), plain, atol=0.01)


def test_the_number_of_threads_does_not_change_what_is_learnt(monkeypatch):
    learnt = []
    for threads in (1, 5):
        monkeypatch.setattr("cascadec.detector.parallel.THREADS", threads)
        learnt.append(fitted_outputs(16, dropout=0.2))
    assert np.array_equal(*learnt)


def test_it_learns_a_score_and_a_move_that_hold_on_new_rows():
    random = np.random.default_rng(0)
    rows = some_rows(random, 31_000)
    # No one difference tells the classes apart.
    positive = np.abs(rows[:, 3].astype(int) - rows[:, 40]) < 40
    wanted = rows[:, [5, 50, 20]].astype(float) - rows[:, [9, 31, 2]]
    pools = [Samples.of(rows[:30_000][side[:30_000]]) for side in (positive, ~positive)]
    booster = Booster(replace(FAST.passes[-1], negative_weight=1), LENGTH, State(pools=pools))
    layers = NetworkTrainer(RECIPE, blank(WINDOW), booster, rows[:30_000], wanted[:30_000], random).layers(Progress())
    outputs = np.transpose([*Evaluator(Network(layers, 0, 256))(rows[30_000:]).values()])
    assert np.mean((outputs[:, 0] > np.median(outputs[:, 0])) == positive[30_000:]) > 0.9
    assert np.std(outputs[:, 1:] - wanted[30_000:]) < wanted.std() / 3
