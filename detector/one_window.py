"""Judging one picture that is just one window, as NAME_score_window does."""

from math import prod
from typing import NamedTuple

import numpy as np

from .arrays import Pixels
from .errors import InputError
from .io.pictures import Picture
from .model import Chain, Grouping, Model, Size
from .model.storage import ModelSource, load_model
from .pixel_formats import Planes
from .scanning.candidates import carried, moved
from .scanning.options import DEFAULT_SCAN, KEEP_ALL, Scan, Search, plan_search
from .scanning.pyramid import Pyramid
from .scanning.windows import Scanner

REJECTED = KEEP_ALL  # below every score


class Verdict(NamedTuple):
    score: int  # 0 or more means yes; REJECTED if a stage turned the window away
    passes: list[tuple[int, int]]  # the exit and the sum of each pass that saw it


def window_size(chain: Chain) -> Size:
    """The size of the picture, which the object fills: that of the largest box of a pass."""
    return max((each.box for each in chain.passes), key=prod)


def first_box(chain: Chain) -> tuple[int, int, int, int]:
    """The object's centre and size in that picture, in 64ths of a pixel."""
    (width, height), (across, down) = window_size(chain), chain.box
    return 32 * width, 32 * height, 64 * width, 64 * width * down // across


def window_zero(model: Model, chain: Chain) -> int:
    """What is taken from the sum. Where a box's score counts windows, any window that gets through is a yes."""
    return chain.last.floors[-1] if isinstance(model.merge, Grouping) else model.zero


def check_window(size: Size, picture: Pixels) -> None:
    if picture.shape[1::-1] != size:
        raise InputError("this model's window is {}x{} pixels, not {}x{}".format(*size, *picture.shape[1::-1]))


class WindowScorer:
    """Scores pictures of `size` with a model. A scan's sizes and caps do not count."""

    def __init__(self, model: ModelSource, scan: Scan = DEFAULT_SCAN) -> None:
        self.search = plan_search(load_model(model), scan)
        self.model = self.search.model
        self.chain = self.model.chain
        self.size = window_size(self.chain)
        self.scanner = Scanner(self.model)

    @classmethod
    def of(cls, search: Search) -> "WindowScorer":
        return cls(search.model, Scan(pixel_format=search.pixel_format))

    def __call__(self, picture: Picture | Planes) -> Verdict:
        pyramid = Pyramid(*self.search.planes(picture))
        check_window(self.size, pyramid.octave(0))
        box, sums = np.array([first_box(self.chain)], np.int32), np.zeros(1, np.int32)
        passes = []
        for source in self.chain.passes:
            cascade = self.scanner.cascade(source)
            patch = pyramid.patches(0, box, source) if self.chain.later else pyramid.octave(0)[None]
            exits, sums, moves, *_ = cascade.judge(patch, carried(sums, source.carry))
            passes.append((int(exits[0]), int(sums[0])))
            if exits[0] < cascade.depth:
                return Verdict(REJECTED, passes)
            box = moved(box, moves)
        return Verdict(int(sums[0]) - window_zero(self.model, self.chain), passes)


def score_window(model: ModelSource, picture: Picture, scan: Scan = DEFAULT_SCAN) -> int:
    """The score of one window. For many, make one WindowScorer."""
    return WindowScorer(model, scan)(picture).score
