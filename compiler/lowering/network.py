"""A network as the two tables that runtime_c/network.h reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...detector.errors import CheckError
from ...detector.model import Layer, Network, Points
from ..targets import Target
from .integers import round_up
from .tables import Needs, Table

OVERREAD = 3  # bytes past the description, which get no weight
_ORDER = (0, 2, 1, 3)  # in which four bytes become inputs


class NetworkCode(NamedTuple):
    needs: Needs
    outputs: dict[str, int]  # the name of each, in order, and the limit that it is clamped to
    inputs_at: int  # in the pass's scratch, after every layer's units
    steps: tuple[int, ...]  # of eight inputs, in a block of each layer
    small: bool  # whether no unit's weighted sum needs more than 20 bits
    signed_top: bool  # whether the top nibble of four weights is signed
    output_room: int  # the last layer's units, with their padding

    def scratch_bytes(self, description: int) -> int:
        """What it needs before a description of that length, which only the first layer has to spare."""
        return self.inputs_at + max(16 * self.steps[0], 16 * max(self.steps) - description)


class _Four(NamedTuple):
    """Neighbouring bytes that are read together."""

    start: int
    inputs: list[int]  # which of its block's inputs each is, or -1


def lower_network(name: str, network: Network | Points, target: Target) -> NetworkCode:
    plan: list[int] = []
    words: list[int] = []
    all_steps, units_at, signed_top = [], 0, target.packed_bytes or target.vectors
    places = list(range(max(map(max, network.layers[0].inputs)) + 1))
    for layer in network.layers:
        blocks = [_fours([places[n] for n in inputs]) for inputs in layer.inputs]
        if layer.shared and len({str([four.inputs for four in fours]) for fours in blocks}) > 1:
            layer = _unshared(layer)
        steps, each = -(-max(map(len, blocks)) // 2), layer.block_units
        padded = round_up(each, 4)
        plan += [len(blocks), steps, padded, layer.shift, units_at, int(layer.shared)]
        for block, fours in enumerate(blocks):
            fours += [_Four(0, [-1] * 4)] * (2 * steps - len(fours))
            plan += [four.start for four in fours]
            if not (layer.shared and block):
                words += _block_words(layer, range(block * each, (block + 1) * each), fours, signed_top)
        places = [block * padded + unit for block in range(len(blocks)) for unit in range(each)]
        all_steps.append(steps)
        units_at += len(blocks) * padded
    heaviest = max(sum(map(abs, row)) for layer in network.layers for row in layer.weights)
    if max(4 * len(words), 2 * len(plan) + 2) > target.max_object or max(plan) >= 2**15:
        raise CheckError(f"one of this model's networks is too large for {target.name}: train with a lower --max-flash")
    tables = (
        Table(f"{name}_layers", {"numbers": [[*plan, 0]]}, numbers="int16_t"),
        Table(f"{name}_weights", {"words": [words]}, words="uint32_t"),
    )
    traits = bool(network.offsets) + bool(network.stretch) if isinstance(network, Network) else 0
    needs = Needs(("network.h",), (*tables, *_label_tables(name, network)), code_bytes=100 + 150 * traits)
    return NetworkCode(needs, network.outputs, units_at, tuple(all_steps), 255 * heaviest < 2**19, signed_top, padded)


def _label_tables(name: str, network: Network | Points) -> list[Table]:
    if isinstance(network, Points) or not network.offsets:
        return []
    sizes = dict(zip(("least", "most"), map(list, zip(*network.sizes, strict=True)), strict=False))
    return [Table(f"{name}_labels", {"offset": list(network.offsets)} | sizes)]


def _unshared(layer: Layer) -> Layer:
    """With a copy of the weights for each block, as their order follows that in which a block's bytes are read."""
    copies = len(layer.inputs)
    return Layer(layer.inputs, layer.weights * copies, layer.biases * copies, layer.gains * copies, layer.shift)


def _fours(places: Sequence[int]) -> list[_Four]:
    """As few as hold each input once."""
    fours: list[_Four] = []
    for number in sorted(range(len(places)), key=places.__getitem__):
        place = places[number]
        if not fours or place > fours[-1].start + 3 or fours[-1].inputs[place - fours[-1].start] >= 0:
            fours.append(_Four(place, [-1] * 4))
        fours[-1].inputs[place - fours[-1].start] = number
    return fours


def _block_words(layer: Layer, units: range, fours: Sequence[_Four], signed_top: bool) -> list[int]:
    inputs = [four.inputs[n] for four in fours for n in _ORDER]
    spare = (0, -len(units) % 4)
    weights = np.pad([layer.weights[unit] for unit in units], (spare, (0, 1)))[:, inputs].reshape(-1, 4, len(inputs))
    halves = ((weights + 8) << np.array([0, 4, 8, 12])[:, None]).sum(axis=1) ^ 0x8000 * signed_top
    ends = np.pad([(layer.biases[unit] << 9 | layer.gains[unit] & 511) % 2**32 for unit in units], spare)
    return [int(word) for word in np.hstack([halves[:, ::2] | halves[:, 1::2] << 16, ends.reshape(-1, 4)]).ravel()]
