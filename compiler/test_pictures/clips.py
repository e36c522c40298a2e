"""Short videos that put a tracker through all that it does, made from the test pictures."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...detector.arrays import Pixels
from .scenes import Sample

_FRAMES = 24


class Clip(NamedTuple):
    name: str
    frames: Iterable[Pixels]  # which can be gone through more than once
    typical: bool = False  # whether it costs roughly what a camera's frames do


def made_clips(pictures: Sequence[Sample], worst: Sample) -> Iterator[Clip]:
    """The first of the pictures is one object, and one of them is a typical scene."""
    random, target = np.random.default_rng(0), pictures[0].pixels
    scene = np.flip(next(each.pixels for each in pictures if each.typical), (0, 1))
    height, width = scene.shape[:2]

    def noisy(picture: Pixels, gain: float = 1) -> Pixels:
        return np.asarray((gain * picture + random.normal(0, 1, picture.shape)).round().clip(0, 255), np.uint8)

    def with_object(number: int) -> Pixels:
        """It moves, is hidden for a while, and stops."""
        frame, x, y = scene.copy(), min(2 * number, _FRAMES, width - target.shape[1]), min(8, height - len(target))
        if not 8 <= number < 12:
            frame[y : y + len(target), x : x + target.shape[1]] = target
        return noisy(frame)

    def with_flashes(number: int) -> Pixels:
        """So that the changes are scattered over many small places."""
        lit = (random.random((height // 8 + 1, width // 8 + 1)) < 0.02 * (1 + number % 4)).repeat(8, 0).repeat(8, 1)
        frame = worst.pixels.copy()
        frame[lit[:height, :width]] ^= 255
        return frame

    yield Clip("a moving object", [*map(with_object, range(2 * _FRAMES))], typical=True)
    yield Clip(
        "cuts", [frame for each in pictures for frame in (each.pixels, noisy(each.pixels), noisy(each.pixels, 0.9))]
    )
    yield Clip(f"a pan over {worst.name}", [np.roll(worst.pixels, number // 2 * 2, 1) for number in range(2 * _FRAMES)])
    yield Clip(f"flashes on {worst.name}", [*map(with_flashes, range(_FRAMES))])
    yield Clip("a changing exposure", [noisy(scene, 1 - number % 6 / 8) for number in range(_FRAMES // 2)])
    yield Clip("static", list(random.integers(0, 256, (_FRAMES // 2, *scene.shape), np.uint8)))
