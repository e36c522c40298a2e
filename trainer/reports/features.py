"""Drawing features of any kind, by finding out which pixels they respond to."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from cascadec.detector import features
from cascadec.detector.arrays import Floats, Ints
from cascadec.detector.cascade import feature_rows
from cascadec.detector.features.kind import enter, value
from cascadec.detector.jit import kernel
from cascadec.detector.model import Feature, Model, Pass

from .sheets import sheet

SHOWN = 16
_TRIALS = 24
_TILE = 144
_PAPER, _RAISES, _LOWERS, _EITHER = np.array([(236, 236, 236), (215, 48, 39), (33, 102, 200), (20, 140, 70)])


def draw_features(model: Model) -> Image.Image:
    """The first feature of each pass's first learners, on its window."""
    sections = []
    for number, each in enumerate(model.passes, 1):
        firsts = [learner.features[0] for stage in each.stages for learner in stage.learners][:SHOWN]
        zoom = max(_TILE // max(each.patch_shape), 1)
        tiles = [(_coloured(changes, zoom), f"learner {n}") for n, changes in enumerate(responses(each, firsts), 1)]
        sections.append((f"Pass {number}: {each.features}, {each.window[0]}x{each.window[1]}", tiles))
    key = (
        "A brighter pixel raises the feature where it is red and lowers it where blue. Where green, either may happen."
    )
    keys = [key, *["The strip below a window is its grid of colours, with blueness and redness in turn."] * model.color]
    return sheet([*sections, *((line, []) for line in keys)], SHOWN // 2)


def responses(source: Pass, probed: Sequence[Feature]) -> Floats:
    """How each feature changes as one pixel of a noisy window goes from black to white: (feature, trial, y, x)."""
    height, width = source.patch_shape
    rows, columns = feature_rows(probed), np.arange(width)
    noise = np.random.default_rng(0).integers(0, 256, (_TRIALS, height, width), np.uint8)
    changes = np.empty((len(probed), _TRIALS, height, width))
    for trial, window in enumerate(noise):
        for y in range(height):
            windows = np.tile(window, (2, width, 1, 1))
            windows[:, columns, y, columns] = [[0], [255]]
            reader = features.KINDS[source.features].reader(windows.reshape(-1, width), source.window, rows)
            values = np.empty((len(probed), 2 * width), np.int32)
            _read(reader, height, values)
            changes[:, trial, y] = values[:, width:].astype(float) - values[:, :width]
    return changes


@kernel
def _read(reader: Any, height: int, values: Ints) -> None:
    for window in range(values.shape[1]):
        place = enter(reader, 0, window * height)
        for feature in range(values.shape[0]):
            values[feature, window] = value(reader, place, np.uint64(feature))


def _coloured(changes: Floats, zoom: int) -> Image.Image:
    size, drift = np.abs(changes).mean(axis=0)[..., None], changes.mean(axis=0)[..., None]
    ink = np.where(np.abs(drift) < 0.8 * size, _EITHER, np.where(drift > 0, _RAISES, _LOWERS))
    colours = _PAPER + (ink - _PAPER) * size / (size.max() or 1)
    return Image.fromarray(colours.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1))
