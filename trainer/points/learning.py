"""Training the network that places points, on boxes that stray as a detector's do."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod, sqrt
from typing import NamedTuple

import numpy as np

from cascadec.detector.arrays import Floats, Pixels, Reals
from cascadec.detector.features.channels import describe_all
from cascadec.detector.model import Pass, Points, Size
from cascadec.detector.progress import Progress

from ..learning.soft.float_network import ROUNDS, Batch, FloatNetwork
from ..learning.soft.layouts import Layout, layouts
from ..recipe import Blocks, NetworkRecipe
from ..samples.augmenting import Augmentation, Lighting, placements, render, turns
from ..schedule import POINTS_TASK
from .examples import Examples

_UNIT = 32  # 256ths of a box, to one of the network's outputs
_BATCH = 128
_PLENTY = 10_000  # objects for which a recipe's steps are meant
_LEAST_SHARE = 0.15  # of those steps
_FEWEST_STEPS = 40
_SHIFT, _SCALE = 0.06, 0.1  # the deviations of a found box's centre, in its sides, and of the logarithm of its size
_RATE = 9e-3
_COPIES = Augmentation(
    roll=9,
    stretch=0.05,
    tilted=0.12,
    lighting=Lighting(0.16, 0.3, 0.25, 0.2, noise=3, sharpen=0.3, harsh=0.02, dim=0.08, defocused=0.06),
)


class PointRecipe(NamedTuple):
    window: Size
    margin: int
    network: NetworkRecipe
    objects: Augmentation = _COPIES

    @property
    def box(self) -> Size:
        return self.window[0] - 2 * self.margin, self.window[1] - 2 * self.margin

    def shaped(self, shape: Size) -> "PointRecipe":
        """From square objects to those of that shape. Sides are multiples of four, which is quickest."""
        ratio = sqrt(shape[0] / shape[1])
        sides = (4 * round((self.box[0] * share + 2 * self.margin) / 4) for share in (ratio, 1 / ratio))
        width, height = (min(max(side, 12), 72) for side in sides)
        length = max(ratio, 1 / ratio)  # a long object's ends move further for the same roll
        objects = replace(self.objects, roll=self.objects.roll / length, tilted=self.objects.tilted / length**3)
        return self._replace(window=(width, height), objects=objects)

    def fitted(self, count: int, effort: float) -> "PointRecipe":
        """For that many objects."""
        share = min(max(count / _PLENTY, _LEAST_SHARE), 1)
        steps = max(round(self.network.steps * share * effort), _FEWEST_STEPS)
        return self._replace(network=self.network._replace(steps=steps))

    def layouts(self, points: int) -> list[Layout]:
        return layouts(self.network, Pass("channels", self.window, (), soft=True), 2 * points)

    def largest(self, names: tuple[str, ...]) -> Points:
        """Points that take as much flash as any that it can give."""
        layers = tuple(each.largest() for each in self.layouts(len(names)))
        return Points(names, tuple((128 * (-1) ** n, 0) for n in range(len(names))), self.window, self.margin, layers)


def _network(*blocks: Blocks, hidden: int, steps: int) -> NetworkRecipe:
    return NetworkRecipe(blocks, hidden, steps, negative_weight=0, box_weight=0, weight_decay=0.1, dropout=0)


USUAL = PointRecipe(
    (32, 32), 2, _network(Blocks(2, 2, 12, True), Blocks(3, 2, 24, True), Blocks(2, 1, 40), hidden=48, steps=3000)
)
SMALL = PointRecipe((20, 20), 1, _network(Blocks(3, 2.5, 8), hidden=16, steps=1500))


def learn_points(
    examples: Examples, recipe: PointRecipe, shape: Size | None, rng: np.random.Generator, progress: Progress
) -> Points:
    """For a model whose boxes have that shape, or else each object's own."""
    copies = partial(_copies, examples, recipe, shape, rng)
    patches, places = copies(4000)
    mean = np.rint(256 * np.ma.masked_invalid(places).mean(axis=0).filled(0)).clip(-256, 256)
    network = FloatNetwork(recipe.layouts(len(mean)), describe_all(patches), rng)
    metric = np.array(recipe.box) / sqrt(prod(recipe.box))

    def batches() -> Iterator[Batch]:
        while True:
            patches, places = copies(_BATCH)
            yield Batch(describe_all(patches), partial(_slopes, (256 * places - mean) / _UNIT, metric))

    progress.start(POINTS_TASK, ROUNDS)
    network.fit(recipe.network, batches, progress, _RATE)
    layers = network.quantised(np.full(mean.size, _UNIT))
    return Points(examples.names, tuple((int(x), int(y)) for x, y in mean), recipe.window, recipe.margin, layers)


def _copies(
    examples: Examples, recipe: PointRecipe, shape: Size | None, rng: np.random.Generator, count: int
) -> tuple[Pixels, Floats]:
    """Patches, and their points in sides of the box from its centre."""
    change, objects = recipe.objects, examples.objects
    picks = rng.integers(len(objects), size=count, dtype=np.int32)
    places, sizes = examples.places[picks], examples.sizes[picks]
    if shape:
        sizes = np.sqrt(sizes.prod(axis=1, keepdims=True) / prod(shape)) * shape
    scale, stretch, shear, *shift = rng.standard_normal((5, count)).clip(-2.5, 2.5)
    flip = np.ones(count)
    if examples.flipped:
        flip[::2], places[::2] = -1, places[::2, examples.flipped]
    # From sides of the box to pixels of the cut-out.
    across, down = np.exp(_SCALE * scale + np.outer((0.5, -0.5), change.stretch * stretch))
    linear = turns(np.radians(change.angles(rng, count)), flip * across, down)
    linear[:, 0] += linear[:, 1] * (change.stretch * shear[:, None] / 2)
    linear *= sizes[:, None, :]
    centres = _SHIFT * np.transpose(shift) * sizes
    middle, targets = np.array(objects.cutouts.shape[:0:-1]) / 2, np.tile(np.array(recipe.window) / 2, (count, 1))
    maps = placements(linear / recipe.box, middle + centres, targets)
    patches = render(objects.cutouts, picks, maps, change.lighting.draw(rng, count), recipe.window)
    return patches, (places - centres[:, None]) @ np.linalg.inv(linear).swapaxes(1, 2)


def _slopes(wanted: Floats, metric: Floats, outputs: Reals) -> Reals:
    """Of the mean distance, which a few wrong labels sway less than they would its square."""
    misses = np.nan_to_num(outputs.reshape(wanted.shape) - wanted) * metric
    slopes = misses * metric / np.sqrt((misses**2).sum(axis=2, keepdims=True) + 0.01)
    return np.asarray(slopes / misses[..., 0].size, np.float32).reshape(outputs.shape)
