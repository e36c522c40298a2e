"""How much boxes overlap. A box is x, y, width and height along an array's last axis, and arrays of them broadcast."""

import numpy as np
from numpy.typing import ArrayLike

from cascadec.detector.arrays import Floats


def overlap(first: ArrayLike, second: ArrayLike) -> Floats:
    """Intersection over union. What follows a box's four numbers, such as a score, is passed over."""
    a, b = np.asarray(first, np.float64), np.asarray(second, np.float64)
    shared = shared_area(a, b)
    union = a[..., 2] * a[..., 3] + b[..., 2] * b[..., 3] - shared
    return np.asarray(shared / np.where(shared > 0, union, 1))


def shared_area(first: ArrayLike, second: ArrayLike) -> Floats:
    a, b = np.asarray(first, np.float64), np.asarray(second, np.float64)
    across, down = (
        np.minimum(a[..., at] + a[..., at + 2], b[..., at] + b[..., at + 2]) - np.maximum(a[..., at], b[..., at])
        for at in (0, 1)
    )
    return np.asarray(np.maximum(across, 0) * np.maximum(down, 0))


def from_centres(boxes: ArrayLike) -> Floats:
    """Boxes from centre x, centre y, width and height."""
    centred = np.asarray(boxes, np.float64)
    sizes = centred[..., 2:4]
    return np.concatenate([centred[..., :2] - sizes / 2, sizes], axis=-1)
