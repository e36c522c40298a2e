"""The small network that may end a pass of channels. docs/model-format.md states its arithmetic."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from .arrays import Ints, Pixels
from .errors import InputError
from .jit import hot_kernel, inlined
from .model import MAX_UNITS, Layer, Network, Points
from .model.turn import Turn


class _Packed(NamedTuple):
    inputs: NDArray[np.uint32]  # blocks, inputs
    weights: NDArray[np.int16]  # units, inputs
    biases: Ints
    gains: Ints
    shift: int
    units: int  # of each block


class Evaluator:
    """A network, packed for the kernel. Threads may share one."""

    def __init__(self, network: Network | Points) -> None:
        self._names, self._limits = tuple(network.outputs), np.array([*network.outputs.values()], np.int32)
        self._layers = tuple(
            _Packed(
                np.array(layer.inputs, np.uint32),
                np.array(layer.weights, np.int16),
                np.array(layer.biases, np.int32),
                np.array(layer.gains, np.int32),
                layer.shift,
                layer.block_units,
            )
            for layer in network.layers
        )

    def __call__(self, descriptions: Pixels) -> dict[str, Ints]:
        """Each output by name, clamped, for each description."""
        outputs = np.empty((len(self._limits), len(descriptions)), np.int32)
        scratch = np.empty(MAX_UNITS, np.int16), np.empty(MAX_UNITS, np.int32), np.empty(MAX_UNITS, np.uint8)
        _evaluate(descriptions, self._layers, self._limits, *scratch, outputs)
        return dict(zip(self._names, outputs, strict=True))


def choose_labels(network: Network, outputs: dict[str, Ints], boxes: Ints | None) -> tuple[Ints, Ints]:
    """The label of each box, which is in 64ths of a pixel if it has a size at all, and what that adds to its sum."""
    merits = np.stack([outputs[f"label{number}"] for number in range(len(network.offsets))], axis=1)
    highest = merits.max(axis=1)
    if network.sizes and boxes is not None:
        sides, (least, most) = (boxes[:, 2:3] + boxes[:, 3:4]) >> 7, np.transpose(network.sizes)
        merits -= network.misfit * ((sides < least) | (sides > most))
    labels = merits.argmax(axis=1).astype(np.int32)
    return labels, np.array(network.offsets, np.int32)[labels] + merits.max(axis=1) - highest


def check(network: Network | Points, length: int) -> None:
    """Raise an InputError unless the layers fit each other and a description of that length."""
    for number, layer in enumerate(network.layers):
        units = layer.units
        if len({len(row) for row in layer.inputs + layer.weights}) > 1:
            raise InputError(f"layers[{number}]: its lists of inputs and of weights are not all of one length")
        if units > MAX_UNITS:
            raise InputError(f"layers[{number}]: it has more than {MAX_UNITS} units")
        if units < len(layer.weights) or not len(layer.weights) == len(layer.biases) == len(layer.gains):
            raise InputError(f"layers[{number}]: each block needs as many units, and each unit a bias and a gain")
        if max(map(max, layer.inputs)) >= length:
            raise InputError(f"layers[{number}]: it has only {length} bytes to read")
        length = units
    if length != len(network.outputs) or len(network.layers[-1].inputs) > 1:
        raise InputError(f"the last layer is not one block of {len(network.outputs)} units")


def turned(network: Network, turn: Turn) -> Network:
    """The network that moves boxes in the turned picture. The pass's features undo the turn for it."""
    last, names = network.layers[-1], list(network.outputs)
    swapped = {"x": "y", "y": "x"} if turn.swap else {}
    flipped = {"x": turn.flip_x, "y": turn.flip_y, "stretch": turn.swap}
    order = [names.index(swapped.get(name, name)) for name in names]
    signs = [-1 if flipped.get(name) else 1 for name in names]
    reordered = Layer(
        last.inputs,
        tuple(last.weights[n] for n in order),
        tuple(last.biases[n] for n in order),
        tuple(last.gains[n] * sign for n, sign in zip(order, signs, strict=True)),
        last.shift,
    )
    return replace(network, layers=(*network.layers[:-1], reordered))


@hot_kernel
def _evaluate(
    descriptions: Pixels, layers: tuple[_Packed, ...], limits: Ints,
    gathered: NDArray[np.int16], units: Ints, clamped: Pixels, outputs: Ints,
) -> None:  # fmt: skip
    for row in range(len(descriptions)):
        values = descriptions[row]
        for layer in layers:
            _run_layer(values, layer, gathered, units)
            values = clamped
            for unit in range(len(layer.inputs) * layer.units):
                values[unit] = min(max(units[unit], 0), 255)
        for unit in range(len(limits)):
            outputs[unit, row] = min(max(units[unit], -limits[unit]), limits[unit])


@inlined
def _run_layer(values: Pixels, layer: _Packed, gathered: NDArray[np.int16], units: Ints) -> None:
    inputs, weights, biases, gains, shift, each = layer
    count = inputs.shape[1]
    for block in range(len(inputs)):
        for n in range(count):
            gathered[n] = values[inputs[block, n]]
        first = block * each % len(weights)
        for unit in range(first, first + each):
            total = np.int32(0)
            for n in range(count):
                total = np.int32(total + np.int32(gathered[n]) * np.int32(weights[unit, n]))
            units[block * each + unit - first] = ((total + biases[unit]) * gains[unit]) >> shift
