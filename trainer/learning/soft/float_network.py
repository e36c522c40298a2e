"""A network's floating-point form with its optimiser, and its quantisation to integers."""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from cascadec.detector.arrays import Floats, Pixels, Reals
from cascadec.detector.jit import kernel
from cascadec.detector.model import Layer
from cascadec.detector.progress import Progress

from ...parallel import in_slices
from ...recipe import NetworkRecipe
from .layouts import Layout

ROUNDS = 8  # each may draw its samples by how hard they are by then
_FIRST_QUANTISED = 5  # the round from which weights have four bits
_RATE = 3e-3
_WARM_UP_STEPS = 100
_WEIGHTS = (-8, 7)
_WEIGHT_STEP = 0.36  # of a unit's root mean square weight; the largest are clipped, so that the rest are finer
_MOMENTUM = 0.9
_MATRIX_RATE = 0.3  # the mean size of a step in one weight, beside a bias's
_SLICE = 256  # rows whose values stay in the cache

Batch = tuple[Pixels, Callable[[Reals], Reals]]  # descriptions, and the loss's slopes given their outputs


class FloatNetwork:
    """Each layer's weights have its layout's shape, and its inputs are shaped (rows, blocks, inputs of a block)."""

    def __init__(self, layouts: Sequence[Layout], sample: Pixels, rng: np.random.Generator) -> None:
        """`sample` holds some thousands of typical descriptions."""
        self.quantising = False  # whether weights count as the four bits that they will be
        self._layouts, self._sample, self._rng = layouts, sample, rng
        self._inputs = [layout.inputs.astype(np.uint32) for layout in layouts]
        shapes, means = [layout.shape for layout in layouts], sample.mean(axis=0, dtype=np.float32)[layouts[0].inputs]
        self._means = np.tile(means.mean(axis=0), (len(means), 1)) if layouts[0].shared else means
        with threadpool_limits(1):
            self._whitening = _half_whitening(_grouped(self.gathered(sample), shapes[0]))
        self._weights = [rng.standard_normal(shape, np.float32) * 0.6 / sqrt(shape[1]) for shape in shapes]
        self._biases = [np.zeros((shape[0], 1, shape[2]), np.float32) for shape in shapes]
        self._momenta = [np.zeros_like(part) for part in self._weights + self._biases]
        self._squares = [np.zeros_like(biases) for biases in self._biases]
        self._steps = 0

    def fit(
        self,
        recipe: NetworkRecipe,
        batches: Callable[[], Iterable[Batch]],
        progress: Progress,
        peak_rate: float = _RATE,
    ) -> None:
        """Train for ROUNDS rounds. Each calls `batches` for the recipe's steps, and advances the progress once."""
        done = np.arange(ROUNDS * recipe.steps).reshape(ROUNDS, -1) + 1
        rates = peak_rate * np.minimum(done / _WARM_UP_STEPS, 1) * (1 - done / done.size)
        # One thread of BLAS is the quickest on such small matrices, and gives the same sums on any number of cores.
        with threadpool_limits(1):
            for number in range(ROUNDS):
                self.quantising = number >= _FIRST_QUANTISED
                for rate, (rows, slopes) in zip(rates[number].tolist(), batches(), strict=False):
                    gathered, weights = self.gathered(rows), self.weights()
                    if recipe.dropout:
                        shown = self._rng.random((*gathered.shape[:2], 1)) > recipe.dropout
                        gathered *= shown / np.float32(1 - recipe.dropout)
                    values = self.forward(gathered, weights)
                    self.step(self.gradients(values, weights, slopes(values[-1])), rate, recipe.weight_decay)
                progress.advance()

    def outputs(self, rows: Pixels) -> Reals:
        """For any number of descriptions, on all cores."""
        weights = self.weights()

        def run(many: Pixels) -> Reals:
            parts = np.split(many, range(_SLICE, len(many), _SLICE))
            return np.concatenate([self.forward(self.gathered(part), weights)[-1] for part in parts])

        return in_slices(run, rows, 32 * _SLICE)

    def gathered(self, rows: Pixels) -> Reals:
        """The first layer's inputs."""
        return _gather(rows, self._inputs[0], self._means)

    def weights(self) -> list[Reals]:
        """As `forward` and `gradients` take them."""
        return [np.multiply(*_quantise(each)) for each in self._exact()] if self.quantising else self._exact()

    def forward(self, gathered: Reals, weights: list[Reals]) -> list[Reals]:
        """The inputs of each layer, and then the outputs, shaped (rows, outputs)."""
        values = [gathered]
        for number, (matrix, biases) in enumerate(zip(weights, self._biases, strict=True), 1):
            units = np.empty((*values[-1].shape[:2], matrix.shape[2]), np.float32)
            np.matmul(_grouped(values[-1], matrix.shape), matrix, out=_grouped(units, matrix.shape))
            flat = units.reshape(len(units), -1)
            _activate(units.reshape(-1, biases.size), biases.ravel(), 0 if number < len(weights) else -np.inf)
            if number == len(weights):
                values.append(flat)
            else:
                inputs = self._inputs[number]
                values.append(
                    _gather(flat, inputs, np.zeros(inputs.shape, np.float32)) if len(inputs) > 1 else flat[:, None]
                )
        return values

    def gradients(self, values: list[Reals], weights: list[Reals], slopes: Reals) -> list[Reals]:
        """Of the weights and then of the biases, given the slope of the loss in each output."""
        of_weights: list[Reals] = []
        of_biases: list[Reals] = []
        for number in reversed(range(len(weights))):
            matrix, inputs = weights[number], values[number]
            by_block = _grouped(slopes.reshape(*inputs.shape[:2], -1), matrix.shape)
            of_weights.insert(0, _grouped(inputs, matrix.shape).swapaxes(1, 2) @ by_block)
            of_biases.insert(0, np.ones((1, by_block.shape[1]), np.float32) @ by_block)
            if number:
                spread, before = np.empty_like(inputs), self._layouts[number - 1]
                np.matmul(by_block, matrix.swapaxes(1, 2), out=_grouped(spread, matrix.shape))
                slopes = _scatter(spread, inputs, self._inputs[number], len(before.inputs) * before.units, before.units)
        return [self._whitening @ of_weights[0], *of_weights[1:], *of_biases]

    def step(self, gradients: list[Reals], rate: float, decay: float) -> None:
        """The optimiser: Muon (Jordan et al.), which orthogonalises the momentum, for weights, and Adam for biases."""
        self._steps += 1
        for momentum, gradient in zip(self._momenta, gradients, strict=True):
            momentum += (1 - _MOMENTUM) * (gradient - momentum)
        for matrix, momentum, gradient in zip(self._weights, self._momenta, gradients, strict=False):
            ahead = momentum + (1 - _MOMENTUM) * (gradient - momentum)
            matrix *= 1 - rate * decay
            matrix -= rate * _MATRIX_RATE * sqrt(matrix.shape[1]) * _orthogonal(ahead)
        first = len(self._weights)
        for biases, squares, momentum, gradient in zip(
            self._biases, self._squares, self._momenta[first:], gradients[first:], strict=True
        ):
            squares += 0.01 * (gradient * gradient - squares)
            biases -= rate * sqrt(1 - 0.99**self._steps) * momentum / (np.sqrt(squares) + 1e-9)

    def quantised(self, output_units: Floats) -> tuple[Layer, ...]:
        """In integers, with so many to one of each output. Hidden units are scaled so that the largest fill a byte."""
        with threadpool_limits(1):
            hidden, exact = self.forward(self.gathered(self._sample), self.weights())[1:-1], self._exact()
        scales = [np.array(255 / max(float(np.quantile(values, 0.9999)), 1e-3)) for values in hidden]
        layers = []
        for number, (layout, matrix, scale_in, scale_out) in enumerate(
            zip(self._layouts, exact, [np.array(1.0), *scales], [*scales, output_units], strict=True)
        ):
            whole, step = _quantise(matrix)
            centring = 0 if number else self._means[: len(matrix), None] @ whole
            biases, gains = self._biases[number] * scale_in / step - centring, (step / scale_in * scale_out).ravel()
            shift = int(np.clip(np.floor(np.log2(255 / gains.max())), 0, 30))
            layers.append(
                Layer(
                    inputs=_tuples(layout.inputs),
                    weights=_tuples(whole.swapaxes(1, 2).reshape(-1, matrix.shape[1])),
                    # Half a unit more, as the shift rounds down.
                    biases=_tuples(np.rint(biases.ravel() + 0.5 / gains).clip(-(2**21), 2**21)[None])[0],
                    gains=_tuples(np.rint(gains * 2**shift).clip(0, 255)[None])[0],
                    shift=shift,
                    shared=layout.shared,
                )
            )
        return tuple(layers)

    def _exact(self) -> list[Reals]:
        return [self._whitening @ self._weights[0], *self._weights[1:]]


def _grouped(values: Reals, shape: tuple[int, ...]) -> Reals:
    """A view of (rows, blocks, any) with one matrix for each block that has its own weights of that shape."""
    return values.reshape(-1, shape[0], values.shape[2]).swapaxes(0, 1)


def _tuples(table: ArrayLike) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, np.asarray(table, int).tolist()))


def _quantise(matrix: Reals) -> tuple[Reals, Reals]:
    """Whole weights, and the step that each unit's count in."""
    step = np.sqrt((matrix * matrix).mean(axis=1, keepdims=True)) * _WEIGHT_STEP + 1e-9
    return np.rint(matrix / step).clip(*_WEIGHTS), step


def _half_whitening(gathered: Reals) -> Reals:
    """For each block, a matrix that damps the few directions, such as brightness, in which its bytes vary most."""
    variances, axes = np.linalg.eigh(gathered.swapaxes(1, 2) @ gathered / gathered.shape[1])
    variances = np.maximum(variances, np.median(variances) + 1)
    factors = variances**-0.25 / np.sqrt(np.sqrt(variances).mean())
    return np.asarray((axes * factors[:, None]) @ axes.swapaxes(1, 2), np.float32)


def _orthogonal(matrices: Reals) -> Reals:
    """The same matrices with their singular values near 1, by Newton-Schulz steps."""
    result = matrices / (np.linalg.norm(matrices, axis=(1, 2), keepdims=True) + 1e-12)
    for _ in range(4):
        square = result.swapaxes(1, 2) @ result
        result = 3.4445 * result + result @ (2.0315 * square @ square - 4.775 * square)
    return np.asarray(result)


@kernel
def _gather(rows: Pixels | Reals, inputs: NDArray[np.uint32], means: Reals) -> Reals:
    gathered = np.empty((len(rows), *inputs.shape), np.float32)
    places, middle = inputs.reshape(-1), means.reshape(-1)
    for number in range(len(rows)):
        row, target = rows[number], gathered[number].reshape(-1)
        for n in range(len(target)):
            target[n] = np.float32(row[places[n]]) - middle[n]
    return gathered


@kernel
def _activate(sums: Reals, biases: Reals, least: float) -> None:
    for row in sums:
        for n in range(len(row)):
            row[n] = max(row[n] + biases[n], np.float32(least))


@kernel
def _scatter(slopes: Reals, values: Reals, inputs: NDArray[np.uint32], length: int, run: int) -> Reals:
    """From the slopes in a layer's inputs to those in the sums of the units before, which it reads in whole runs."""
    scattered, places = np.zeros((len(slopes), length), np.float32), inputs.reshape(-1)
    for number in range(len(slopes)):
        row, active = slopes[number].reshape(-1), values[number].reshape(-1)
        for start in range(0, len(places), run):
            target, own, on = scattered[number, places[start] :], row[start:], active[start:]
            for n in range(run):
                target[n] += own[n] * (on[n] > 0)
    return scattered
