"""A network's floating-point form with its optimiser, and its quantisation to integers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from cascadec.detector.arrays import Floats, Pixels, Reals
from cascadec.detector.jit import hot_kernel
from cascadec.detector.model import Layer
from cascadec.detector.parallel import in_parallel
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
_AT_ONCE = 2  # batches, so each one's gradients are those of the weights one step before


class Batch(NamedTuple):
    """What one step learns from."""

    rows: Pixels  # descriptions
    slopes: Callable[[Reals], Reals]  # of the loss, given their outputs
    whole: int = 0  # how many of the last rows dropout spares, as it would bias the moves that they teach


class Parameters(NamedTuple):
    """Those of each layer at one moment. Later steps leave them as they are."""

    weights: list[Reals]
    biases: list[Reals]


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
        self._weights: list[Reals] = [rng.standard_normal(each, np.float32) * 0.6 / sqrt(each[1]) for each in shapes]
        self._biases: list[Reals] = [np.zeros((shape[0], 1, shape[2]), np.float32) for shape in shapes]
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

        def with_present(batch: Batch) -> tuple[Batch, Parameters, Reals]:
            shown = self._rng.random((len(batch.rows), len(self._means))) >= recipe.dropout
            gains = np.divide(shown, 1 - recipe.dropout, dtype=np.float32)
            gains[len(gains) - batch.whole :] = 1
            return batch, self.parameters(), gains

        def gradients_of(task: tuple[Batch, Parameters, Reals]) -> list[Reals]:
            batch, parameters, gains = task
            values = self.forward(self.gathered(batch.rows, gains), parameters)
            return self.gradients(values, parameters.weights, batch.slopes(values[-1]))

        # One thread of BLAS is the quickest on such small matrices, and gives the same sums on any number of cores.
        with threadpool_limits(1):
            for number in range(ROUNDS):
                self.quantising = number >= _FIRST_QUANTISED
                tasks = map(with_present, islice(batches(), recipe.steps))
                for gradients, rate in zip(in_parallel(gradients_of, tasks, _AT_ONCE), rates[number], strict=True):
                    self.step(gradients, float(rate), recipe.weight_decay)
                progress.advance()

    def outputs(self, rows: Pixels) -> Reals:
        """For any number of descriptions, on all cores."""
        parameters = self.parameters()

        def run(many: Pixels) -> Reals:
            parts = np.split(many, range(_SLICE, len(many), _SLICE))
            return np.concatenate([self.forward(self.gathered(part), parameters)[-1] for part in parts])

        return in_slices(run, rows, 32 * _SLICE)

    def gathered(self, rows: Pixels, gains: Reals | None = None) -> Reals:
        """The first layer's inputs. `gains` has a factor for each block of each row."""
        return _gathered(rows, self._inputs[0], self._means, gains)

    def parameters(self) -> Parameters:
        weights = [np.multiply(*_quantise(each)) for each in self._exact()] if self.quantising else self._exact()
        return Parameters(weights, self._biases)

    def forward(self, gathered: Reals, parameters: Parameters) -> list[Reals]:
        """The inputs of each layer, and then the outputs, shaped (rows, outputs)."""
        values = [gathered]
        for number, (matrix, biases) in enumerate(zip(*parameters, strict=True), 1):
            units, last = np.empty((*values[-1].shape[:2], matrix.shape[2]), np.float32), number == len(self._inputs)
            np.matmul(_grouped(values[-1], matrix.shape), matrix, out=_grouped(units, matrix.shape))
            _activate(units.reshape(-1, biases.size), biases.ravel(), -np.inf if last else 0.0)
            flat = units.reshape(len(units), -1)
            if last:
                values.append(flat)
            elif len(inputs := self._inputs[number]) > 1:
                values.append(_gathered(flat, inputs, np.zeros(inputs.shape, np.float32)))
            else:
                values.append(flat[:, None])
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
                slopes = np.zeros((len(spread), len(before.inputs) * before.units), np.float32)
                _scatter(spread, inputs, self._inputs[number], before.units, slopes)
        return [self._whitening @ of_weights[0], *of_weights[1:], *of_biases]

    def step(self, gradients: list[Reals], rate: float, decay: float) -> None:
        """The optimiser: Muon (Jordan et al.), which orthogonalises the momentum, for weights, and Adam for biases."""
        self._steps += 1
        weights: list[Reals] = []
        biases: list[Reals] = []
        count = len(self._weights)
        for momentum, gradient in zip(self._momenta, gradients, strict=True):
            momentum += (1 - _MOMENTUM) * (gradient - momentum)
        for matrix, momentum, gradient in zip(self._weights, self._momenta, gradients, strict=False):
            direction = _orthogonal(momentum + (1 - _MOMENTUM) * (gradient - momentum))
            weights.append(matrix * (1 - rate * decay) - rate * _MATRIX_RATE * sqrt(matrix.shape[1]) * direction)
        for own, squares, momentum, gradient in zip(
            self._biases, self._squares, self._momenta[count:], gradients[count:], strict=True
        ):
            squares += 0.01 * (gradient * gradient - squares)
            biases.append(own - rate * sqrt(1 - 0.99**self._steps) * momentum / (np.sqrt(squares) + 1e-9))
        self._weights, self._biases = weights, biases

    def quantised(self, output_units: Floats) -> tuple[Layer, ...]:
        """In integers, with so many to one of each output. Hidden units are scaled so that the largest fill a byte."""
        with threadpool_limits(1):
            hidden, exact = self.forward(self.gathered(self._sample), self.parameters())[1:-1], self._exact()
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


def _gathered(rows: Pixels | Reals, inputs: NDArray[np.uint32], means: Reals, gains: Reals | None = None) -> Reals:
    gathered = np.empty((len(rows), *inputs.shape), np.float32)
    _gather(rows, inputs, means, np.ones(gathered.shape[:2], np.float32) if gains is None else gains, gathered)
    return gathered


@hot_kernel
def _gather(rows: Pixels | Reals, inputs: NDArray[np.uint32], means: Reals, gains: Reals, gathered: Reals) -> None:
    for number in range(len(rows)):
        for block in range(len(inputs)):
            row, places, middle, target = rows[number], inputs[block], means[block], gathered[number, block]
            gain = gains[number, block]
            for n in range(len(target)):
                target[n] = (np.float32(row[places[n]]) - middle[n]) * gain


@hot_kernel
def _activate(sums: Reals, biases: Reals, least: float) -> None:
    for number in range(len(sums)):
        row = sums[number]
        for n in range(len(row)):
            row[n] = max(row[n] + biases[n], np.float32(least))


@hot_kernel
def _scatter(slopes: Reals, values: Reals, inputs: NDArray[np.uint32], run: int, scattered: Reals) -> None:
    """From the slopes in a layer's inputs to those in the sums of the units before, which it reads in whole runs."""
    for number in range(len(slopes)):
        for block in range(len(inputs)):
            for start in range(0, inputs.shape[1], run):
                own, on = slopes[number, block, start:], values[number, block, start:]
                target = scattered[number, inputs[block, start] :]
                for n in range(run):
                    target[n] += own[n] * (on[n] > 0)
