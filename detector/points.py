"""Finding the points of a final box. docs/model-format.md states the arithmetic."""

from collections.abc import Sequence

import numpy as np

from .arrays import Ints
from .boxes import Box
from .features import channels
from .model import Points
from .network import Evaluator
from .scanning.pyramid import Pyramid

_CORNER = np.zeros(1, np.int32)


class PointFinder:
    """A model's points, packed for the kernels. Threads may share one."""

    def __init__(self, points: Points) -> None:
        self._points, self._network, self._view = points, Evaluator(points), np.array([[0, 0, points.view]], np.int32)

    def __call__(self, pyramid: Pyramid, box: Box) -> Box:
        return self.placed(box, self.offsets(pyramid, box))

    def offsets(self, pyramid: Pyramid, box: Box) -> list[int]:
        """The network's outputs: how far each point lies from its mean place."""
        points, octave = self._points, self._points.octave(box.width, box.height)
        if not min(pyramid.size) >> octave:
            return [0] * len(points.outputs)
        fine = np.array([[2 * box.x + box.width, 2 * box.y + box.height, 2 * box.width, 2 * box.height]], np.int32) * 32
        patch = pyramid.grey_patches(octave, fine, points.window, points.margin)[0]
        description = channels.descriptions(channels.reader(patch, points.window, self._view), _CORNER, _CORNER)
        return [int(output[0]) for output in self._network(description).values()]

    def placed(self, box: Box, offsets: Sequence[int]) -> Box:
        """The box with its points, in whole quarters of a pixel."""
        shares = (np.reshape(offsets, (-1, 2)) + self._points.shape) @ view_axes(self._points)
        quarters = np.multiply(4, box[:2]) + ((128 + shares) * box[2:4] + 32 >> 6)
        return box._replace(points=dict(zip(self._points.names, map(tuple, (quarters / 4).tolist()), strict=True)))


def view_axes(points: Points) -> Ints:
    """Where the x and the y of their view point in the picture, one a row."""
    return np.reshape(channels.view_geometry(points.view, points.window)[4:], (2, 2))
