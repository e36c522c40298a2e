"""Which bytes each block of a network's layers reads."""

from math import ceil, prod
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cascadec.detector.arrays import Ints
from cascadec.detector.features.channels import CHANNELS, description_length
from cascadec.detector.model import MOVES, Layer, Pass, Size, chroma_grid

from ...recipe import Blocks, NetworkRecipe

SCORE_AND_MOVES = 1 + len(MOVES)
_WORD = 4  # bytes, which a chip reads at once


class Layout(NamedTuple):
    """One layer."""

    inputs: Ints  # blocks, inputs of a block
    units: int  # of each block
    shared: bool = False  # whether the blocks have the same weights

    @property
    def shape(self) -> tuple[int, int, int]:
        """Of its weights: the blocks that have their own, and the inputs and units of one."""
        return 1 if self.shared else len(self.inputs), self.inputs.shape[1], self.units

    def largest(self) -> Layer:
        """A layer whose numbers span all that they may."""
        groups, count, units = self.shape
        inputs, total = tuple(map(tuple, self.inputs.tolist())), groups * units
        return Layer(inputs, ((-8,) * count,) * total, (2**20,) * total, (255,) * total, 12, self.shared)


def layouts(recipe: NetworkRecipe, source: Pass, outputs: int = SCORE_AND_MOVES) -> list[Layout]:
    """The recipe's layers of blocks, then a hidden layer that reads them all, then the outputs."""
    first, *deeper = recipe.blocks
    inputs, grid = _over_description(source.window, first)
    if source.color:
        columns, rows = chroma_grid(source.window)
        chroma = description_length(source.window) + np.arange(2 * columns * rows, dtype=np.int32)
        inputs = np.hstack([inputs, _rectangles(chroma.reshape(rows, columns, 2), (2, 2), grid)])
    found = [Layout(inputs, first.units, first.shared)]
    for blocks in deeper:
        units = np.arange(prod(grid) * found[-1].units, dtype=np.int32).reshape(*grid, -1)
        grid = _grid(grid, blocks)
        found.append(Layout(_rectangles(units, (blocks.side, blocks.side), grid), blocks.units, blocks.shared))
    for count in (recipe.hidden, outputs):
        found.append(Layout(np.arange(len(found[-1].inputs) * found[-1].units, dtype=np.int32)[None], count))
    return found


def _over_description(window: Size, blocks: Blocks) -> tuple[Ints, Size]:
    """For each block, the textures of about a square of cells and the shades under them; and the rows and columns.

    Units that each see one part of the object learn more for their size than units that see all of it.
    """
    across, down, cells = window[0] // 2, window[1] // 2, blocks.side
    textures = np.arange(CHANNELS * (across - 2) * (down - 2), dtype=np.int32).reshape(down - 2, across - 2, CHANNELS)
    shades = textures.size + np.arange(across * down, dtype=np.int32).reshape(down, across, 1)
    grid = _grid((down - 2, across - 2), blocks)
    if blocks.shared:
        parts = _rectangles(textures, (cells, cells), grid)
    else:  # a block need not begin at a cell then, so it takes whole words
        parts = _rectangles(textures.reshape(down - 2, -1, 1), (cells, _WORD * ceil(CHANNELS * cells / _WORD)), grid)
    spare = max(min(cells + 2, across) - _WORD, 0) * blocks.shared
    return np.hstack(
        [parts, _rectangles(shades[:, spare // 2 : across - (spare + 1) // 2], (cells + 2, _WORD), grid)]
    ), grid


def _grid(sides: Size, blocks: Blocks) -> Size:
    rows, columns = (1 + max(round((side - blocks.side) / blocks.stride), side > blocks.side) for side in sides)
    return rows, columns


def _rectangles(plane: Ints, shape: Size, grid: Size) -> Ints:
    """The numbers in rectangles that are spread evenly over a plane of (rows, columns, channels)."""
    parts = sliding_window_view(plane, (*np.minimum(shape, plane.shape[:2]), plane.shape[2]))
    ys, xs = (np.linspace(0, parts.shape[axis] - 1, grid[axis]).round().astype(int) for axis in (0, 1))
    return np.asarray(parts[np.ix_(ys, xs)].reshape(prod(grid), -1))
