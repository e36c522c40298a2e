"""Pictures that put a model to the test, made from the model alone. The same model always gives the same ones."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from ...detector.arrays import Pixels
from ...detector.model import Size
from ...detector.one_window import WindowScorer
from ...detector.scanning.options import Search
from ...detector.scanning.pyramid import Pyramid
from ...detector.scanning.windows import Scanner
from .canvases import padded, smallest_canvas
from .objects import Optimised, find_object, find_window, smooth_noise
from .optimiser import Optimiser

_OBJECTS = 12
_WORST_STEPS = 60
_WINDOWS = 20_000  # in most made pictures, which keeps dense scans and large frames quick


class Sample(NamedTuple):
    name: str
    pixels: Pixels
    typical: bool = False  # whether it costs roughly what a camera's frame does


class PictureGenerator:
    def __init__(self, search: Search, frame: Size) -> None:
        self._search, self._model, self._frame = search, search.model, frame
        self._scanner, self._color = Scanner(self._model), self._model.color
        self._depth = (3,) * self._color  # what a picture's shape has beyond its sides
        self._canvas = smallest_canvas(search, frame)
        self._size = self._size_with(_WINDOWS)

    def _size_with(self, windows: int) -> Size:
        """The frame, or a part with at most so many windows and not many more pixels. It always holds an object."""
        least = np.multiply(self._canvas.size, self._canvas.zoom)
        size = np.array(self._frame)
        while (size > least).any():
            part = int(size[0]), int(size[1])
            if self._search.window_count(part) <= windows and part[0] * part[1] <= 20 * windows:
                break
            size = np.maximum(size * 9 // 10, least)
        return int(size[0]), int(size[1])

    @cached_property
    def _objects(self) -> list[Optimised]:
        """Several, as each takes its own way through the weak learners. A few failures in a row end the search."""
        found: list[Optimised] = []
        while len(found) < _OBJECTS and sum(not each.accepted for each in found) < 4:
            found.append(find_object(self._canvas, len(found), 2 * len(found)))
        return sorted(found, key=lambda each: (each.accepted, each.accepted or len(each.by_exit)))[::-1]

    def pictures(self) -> Iterator[Sample]:
        """Small and telling ones first, as a slow simulator may not get to the others."""
        random, (width, height) = np.random.default_rng(0), self._size
        yield Sample("one object", self._canvas.zoomed(self._objects[0].best))
        yield Sample("one pixel", np.full((1, 1, *self._depth), 200, np.uint8))
        yield Sample("a strip of noise", self._noise(random, 256, (self._frame[0], min(height, 5))))
        yield Sample("a scene", self._scene(random), typical=True)
        for number, (across, down) in enumerate([(1, 3), (0, 0), (2, 1), (3, 2), (0, 0), (0, 0)]):
            yield Sample(f"crowd {number + 1}", self._crowd(random, (width - across, height - down)))
        for number, sheet in enumerate(self._sheets()):
            yield Sample(f"sheet {number + 1} of windows that leave at each stage", sheet)
        y, x = np.ogrid[:height, :width]
        patterns = {"black": x + y < 0, "white": x + y >= 0, "chequers": (x + y) % 2, "squares": (x // 5 + y // 5) % 2}
        for name, pattern in patterns.items():
            yield Sample(name, self._painted(pattern))
        yield Sample("noise", self._noise(random, 256, self._size))
        if self._color:
            yield Sample("the fullest colours", 255 * self._noise(random, 2, self._size))

    def _noise(self, random: np.random.Generator, levels: int, size: Size) -> Pixels:
        return random.integers(0, levels, (size[1], size[0], *self._depth), np.uint8)

    def _painted(self, pattern: np.ndarray) -> Pixels:
        """Black and white."""
        return np.asarray(255 * (np.dstack([pattern] * 3) if self._color else pattern), np.uint8)

    def windows(self) -> list[Sample]:
        """For the one-window call. Accepted ones come first."""
        scorer, canvas = WindowScorer.of(self._search), self._canvas
        hints = [(canvas, each.best) for each in self._objects[:4]]
        found = [find_window(scorer, hint, seed) for seed, hint in enumerate([*hints, None])]
        y, x = np.indices(scorer.size[::-1])
        patterns = [self._painted(pattern) for pattern in (x < 0, x >= 0, (x + y) % 2)]
        every = [each.best for each in found] + patterns + [window for each in found for window in each.by_exit]
        return [Sample(f"window {number + 1}", window) for number, window in enumerate(every)]

    def _sheets(self) -> Iterator[Pixels]:
        every = [each.best for each in self._objects] + [tile for each in self._objects for tile in each.by_exit]
        tiles = self._canvas.spaced(np.stack(every), across=True)
        width, height = (side // self._canvas.zoom for side in self._size)
        columns, rows = (max(side // tile, 1) for side, tile in ((width, tiles.shape[2]), (height, tiles.shape[1])))
        for first in range(0, len(tiles), columns * rows)[:8]:
            grid = np.resize(tiles[first:], (rows, columns, *tiles.shape[1:]))
            yield self._canvas.zoomed(np.hstack(list(np.hstack(list(grid))))[:height, :width])

    def _scene(self, random: np.random.Generator) -> Pixels:
        """A whole frame of overlapping shapes, as photographs have, with one object."""
        width, height = self._frame
        shapes = Image.fromarray(smooth_noise(random, 1, self._frame, self._color)[0])
        pen, count = ImageDraw.Draw(shapes), width * height // 200 + 1
        for reach in 4 * np.sqrt(count / np.arange(1, count + 1)):
            x, y = random.random(2) * self._frame
            across, down = random.uniform(0.2, 1, 2) * reach
            fill = tuple(random.integers(30, 226, self._depth or 1).tolist())
            pen.ellipse((x - across, y - down, x + across, y + down), fill)
        noise = self._noise(random, 5, self._frame)
        scene: Pixels = np.array(shapes.filter(ImageFilter.BoxBlur(1))) + noise
        target = self._canvas.zoomed(self._objects[0].best)
        scene[: target.shape[0], : target.shape[1]] = target
        return scene

    def _crowd(self, random: np.random.Generator, size: Size) -> Pixels:
        """Objects of every size, some faded or noisy, some overlapping, and some across the edges."""
        size = max(size[0], 1), max(size[1], 1)
        picture = Image.fromarray(smooth_noise(random, 1, size, self._color)[0])
        most = max(min(size[0] / self._canvas.size[0], size[1] / self._canvas.size[1]) / self._canvas.zoom, 1)
        for scale in self._canvas.zoom * most ** np.linspace(1, 0, int(2 * most**2) + 1) ** 3:
            source = self._objects[random.integers(len(self._objects)) // 2].best
            spoilt = 128 + (source - 128.0) * random.uniform(0.7, 1.2) + random.normal(0, 4, source.shape)
            width, height = (round(side * scale) for side in self._canvas.size)
            tile = Image.fromarray(spoilt.clip(0, 255).astype(np.uint8)).resize((width, height))
            x, y = (int(random.uniform(-b / 4, a - b * 3 / 4 + 1)) for a, b in zip(size, tile.size, strict=True))
            picture.paste(tile, (x, y))
        return np.array(picture)

    def work(self, picture: Pixels) -> int:
        """A rough measure of a picture's cost: weak learners run, and pixels resampled for later passes."""
        pyramid, total = Pyramid(*self._search.planes(picture)), 0
        for _, _, visits in self._scanner.scan_all(pyramid, self._search.levels_for(pyramid.size)):
            total += sum(int(costs[each.outcome.exits].sum()) for costs, each in zip(self._costs, visits, strict=False))
        return total

    @cached_property
    def _costs(self) -> list[np.ndarray]:
        """For each pass, the work by exit."""
        costs = []
        for number, each in enumerate(self._canvas.chain.passes):
            ends = np.cumsum([len(group) for group in each.groups])
            # A network's weight costs about a thirtieth of a tree.
            weights = each.network.products if each.network else 0
            by_exit = np.append(ends[: len(each.stages)], [ends[-1] + weights // 30] * 2)
            costs.append(by_exit + (number > 0) * each.window[0] * each.window[1])
        return costs

    def worst(self) -> Sample:
        """The frame with the most work that a short search finds: a tile, repeated."""
        canvas, name = self._canvas, "the worst frame found"
        width, height = self._size_with(_WINDOWS // 16)

        def repeated(tile: Pixels, size: Size) -> Pixels:
            return padded(canvas.zoomed(tile), "wrap", (0, size[1]), (0, size[0]))[: size[1], : size[0]]

        def total_work(tiles: Pixels) -> np.ndarray:
            return np.array([self.work(repeated(tile, (width, height))) for tile in tiles], np.int64)

        starts = [
            canvas.cropped(each.best, (reach, reach), (round(box_width), round(box_height)))[None]
            for each in self._objects[:3]
            for reach in (0.5, 0.7, 0.85, 1, 1.2)
            for scale in (1, 1.2, 1.5)
            for box_width, box_height in [np.multiply(canvas.box, reach * scale).clip(2)]
        ]
        optimiser = Optimiser(total_work, max(starts, key=lambda start: int(total_work(start)[0])), 0, tries=12)
        for _ in range(_WORST_STEPS):
            optimiser.step()
        return Sample(name, repeated(optimiser.picture, self._frame))
