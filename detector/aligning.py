"""Cutting out an object upright, by its points. docs/model-format.md states the arithmetic."""

from typing import NamedTuple

import numpy as np

from .arrays import Pixels
from .boxes import Box
from .errors import InputError
from .io.pictures import Picture, read_picture
from .model import Model, Size
from .model.storage import ModelSource, load_model
from .model.turn import Turn
from .points import view_axes

MAX_PATCH_SIDE = 512
MAX_BOXES_ACROSS = 8  # a patch, so that its corners' places fit 32 bits
MOST_REACH = 2**25  # of a fitted box's side along an axis, in 4096ths of a pixel
_MOST_WEIGHT = 2**14  # of all points together, in 1024ths, so that a fit's sums fit 32 bits


class Fit(NamedTuple):
    """How the mean shape is fitted to a box's points, by least squares."""

    # For each point, two complex numbers in 1024ths. They give the box's upper side, as an arrow, and its centre.
    weights: list[list[int]]
    mirrored: bool  # whether objects appear so


def shape_fit(model: Model, mirror: bool = False) -> Fit | None:
    """None if the model has no points, or if they lie too close together to show a direction."""
    if not (points := model.points):
        return None
    width, height = Turn(bool(points.view & 1), False, False).size(model.chain.box)
    mirrored = bool(mirror != (np.linalg.det(view_axes(points)) < 0))
    shape = np.array(points.shape) @ [1, (-1j if mirrored else 1j) * height / width] / 256
    arms = shape - shape.mean()
    sides = arms.conj() / max((abs(arms) ** 2).sum(), 1e-9)
    weights = np.rint(1024 * np.column_stack([sides, 1 / len(shape) - shape.mean() * sides]).view(float)).astype(int)
    totals = abs(weights).reshape(-1, 2, 2).sum(axis=(0, 2))
    return Fit(weights.tolist(), mirrored) if totals.min() > 0 and totals.max() <= _MOST_WEIGHT else None


def align(
    model: ModelSource, picture: Picture, box: Box, size: Size, box_width: int | None = None, mirror: bool = False
) -> Pixels:
    """A grey patch of `size`, turned and scaled so that the box's points lie as near to their mean places as they can.

    The object's box is in its middle, and is `box_width` pixels wide, or as wide as the patch. `mirror` is the scan's.
    """
    model, (width, height) = load_model(model), size
    box_width = width if box_width is None else box_width
    if not model.points or not (fit := shape_fit(model, mirror)):
        raise InputError("aligning needs a model with at least two points, an eighth of its box or more apart")
    if not set(model.points.names) <= set(box.points):
        raise InputError("the box lacks this model's points")
    if not (0 < min(size) <= max(*size, box_width) <= MAX_PATCH_SIDE and max(size) <= MAX_BOXES_ACROSS * box_width):
        limits = f"sides from 1 to {MAX_PATCH_SIDE} pixels, and of {MAX_BOXES_ACROSS} boxes at most"
        raise InputError(f"an aligned patch has {limits}: not {width}x{height} with a box {box_width} wide")
    points = np.rint(4 * np.array([complex(*box.points[name]) for name in model.points.names]))
    side, centre = (points - points[0]) @ np.array(fit.weights, float).view(complex)
    side, centre = (np.clip([each.real, each.imag], -MOST_REACH, MOST_REACH).astype(int) for each in (side, centre))
    centre += 1024 * np.array([points[0].real, points[0].imag], int) - 2048
    # A patch that shrinks the picture takes the mean of 4 or 16 samples for each pixel.
    fine = sum(int(abs(side).max()) > limit * box_width for limit in (6144, 12288))
    along = np.sign(side) * (abs(side) // (box_width << fine))
    down = np.array([-along[1], along[0]]) * (-1 if fit.mirrored else 1)
    across, rows = width << fine, height << fine
    first = centre - ((across - 1) * along + (rows - 1) * down >> 1)
    xs, ys = (first[n] + np.arange(across) * along[n] + np.arange(rows)[:, None] * down[n] for n in (0, 1))
    sums = _samples(read_picture(picture), xs, ys).reshape(height, 1 << fine, width, 1 << fine).sum(axis=(1, 3))
    return np.asarray(sums + (128 << 2 * fine) >> 8 + 2 * fine, np.uint8)


def _samples(pixels: Pixels, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """In 256ths of a grey level, from places in 4096ths of a pixel. Past the picture, its edge is repeated."""
    xs, ys = (np.clip(at + 128 >> 8, 0, 16 * (side - 1)) for at, side in zip((xs, ys), pixels.shape[::-1], strict=True))
    upper, lower = (
        pixels[y, xs >> 4] * (16 - (xs & 15)) + pixels[y, xs + 15 >> 4] * (xs & 15) for y in (ys >> 4, ys + 15 >> 4)
    )
    return np.asarray(upper * (16 - (ys & 15)) + lower * (ys & 15))
