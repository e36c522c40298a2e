"""Augmentation: drawing changed copies of objects and of backgrounds."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cascadec.detector.arrays import Floats, Ints, Pixels, Reals
from cascadec.detector.jit import hot_kernel, inlined
from cascadec.detector.model import Size
from cascadec.detector.pixel_formats import CHROMA_STEP, chroma

_NOISE = np.random.default_rng(0).standard_normal(2**18, np.float32)
# The columns of what `Lighting.draw` gives.
_BLUR, _BEND, _GAIN, _LIFT, _FROM_SIDE, _FROM_BELOW, _NOISY, _GRAIN, _DEFOCUS = range(9)
_PIVOT = 0.45  # the shade that a gain leaves as it is
_MOST_SATURATION = 1.3
_WIDEST_ROLL = 35  # degrees
_RUN = 1024  # pixels that are warped together

# For each of those: its x and y in the source, its top left pixel, and the two above and the two below it.
Run = tuple[Reals, Reals, NDArray[np.uint32], NDArray[np.uint16], NDArray[np.uint16]]


@dataclass(frozen=True)
class Lighting:
    """How far copies stray from the original in their light. All zeros leave them as they are."""

    blur: float = 0.0  # the largest weight of a pixel's neighbours
    gamma: float = 0.0  # the deviation of the logarithm of a gamma-like bend
    contrast: float = 0.0  # the deviation of the logarithm of the gain
    side_light: float = 0.0  # the deviation of the change in brightness across the copy
    noise: float = 0.0  # the mean standard deviation, in grey levels
    sharpen: float | None = None  # the largest weight taken from a pixel's neighbours; by default a third of `blur`
    harsh: float = 0.0  # the share of copies with several times the contrast, as in print and drawings
    dim: float = 0.0  # the share of copies that are underexposed, and so near the sensor's noise
    defocused: float = 0.0  # the share of the other copies that are blurred by up to 1.5 pixels
    glare: float = 0.0  # the share of copies that are overexposed, or washed out as by haze or a light behind them
    white_balance: float = 0.0  # the deviation of the logarithms of the gains of red and of blue

    def draw(self, rng: np.random.Generator, count: int) -> Reals:
        """One row of `_relight`'s settings for each copy."""
        gain = np.exp(self.contrast * (rng.standard_normal(count).clip(-2.5, 2) - 0.3))
        sharpen = 0.33 * self.blur if self.sharpen is None else self.sharpen
        if self.harsh:
            gain = np.where(rng.random(count) < self.harsh, rng.uniform(1.5, 4, count), gain)
        columns = (
            rng.uniform(-sharpen, self.blur, count) * (rng.random(count) < 0.6),
            np.exp(self.gamma * rng.standard_normal(count)) - 1,
            gain,
            60 * self.contrast * rng.standard_normal(count) * (gain < 1),
            self.side_light * rng.standard_normal(count),
            self.side_light * rng.standard_normal(count) / 2,
            self.noise * rng.exponential(1, count).clip(0, 4) * np.minimum(gain, 1),
            rng.integers(len(_NOISE) // 2, size=count),
        )
        lights = np.stack([*columns, np.zeros(count)], axis=1).astype(np.float32)
        if self.glare:
            bright = rng.random(count) < self.glare
            exposure = 2 ** rng.uniform(-1.8, 1, bright.sum())
            black = (1 - exposure).clip(0) * rng.uniform(0.5, 1.1, bright.sum())
            lights[bright, _NOISY] *= np.minimum(exposure, 1)
            lights[bright, _GAIN], lights[bright, _LIFT] = exposure, 255 * (black + _PIVOT * (exposure - 1))
        if self.dim or self.defocused:
            dim = rng.random(count) < self.dim
            lights[dim, _NOISY] = rng.uniform(0.3, 1.5, dim.sum())
            exposure = 2 ** rng.uniform(-3.4, -0.7, dim.sum())
            lights[dim, _GAIN], lights[dim, _LIFT] = exposure, 255 * _PIVOT * (exposure - 1)  # black stays black
            lights[:, _DEFOCUS] = rng.integers(1, 5, count) * (~dim & (rng.random(count) < self.defocused))
        return lights

    def color_gains(self, rng: np.random.Generator, lights: Reals) -> Floats:
        """Of each copy's red, green and blue. Colours fade with its contrast, but harsh light leaves them."""
        balance = np.exp(self.white_balance * rng.standard_normal((len(lights), 3)).clip(-2.5, 2.5) * (1, 0, 1))
        return np.asarray(balance * np.minimum(lights[:, _GAIN, None], _MOST_SATURATION))


@dataclass(frozen=True)
class Augmentation:
    """How far copies of an object stray from it. The defaults leave it as it is."""

    mirror: bool = False
    roll: float = 0.0  # the standard deviation of the turn, in degrees
    stretch: float = 0.0  # the deviation of the logarithm of the aspect ratio, and of the shear
    lighting: Lighting = Lighting()
    tilted: float = 0.0  # the share of copies whose roll is spread evenly up to _WIDEST_ROLL instead
    tile: float = 1.6  # of each copy in a mosaic, in boxes; a pass's margin must not reach the next one

    def angles(self, rng: np.random.Generator, count: int) -> Floats:
        """Each copy's roll, in degrees."""
        usual = self.roll * rng.standard_normal(count).clip(-2.5, 2.5)
        if not self.tilted:
            return np.asarray(usual)
        return np.where(rng.random(count) < self.tilted, rng.uniform(-_WIDEST_ROLL, _WIDEST_ROLL, count), usual)

    def scaled(self, share: float) -> "Augmentation":
        lighting = Lighting(*(full and share * full for full in astuple(self.lighting)))
        return Augmentation(
            self.mirror, share * self.roll, share * self.stretch, lighting, share * self.tilted, self.tile
        )


@dataclass(frozen=True)
class BackgroundAugmentation:
    """How views of a background differ from it. The defaults only mirror, shift and zoom it."""

    turned: float = 0.0  # the share of views at any angle
    inverted: float = 0.0  # the share of mosaics with black and white swapped
    zoom: float = 1.3  # the most by which a view is enlarged, and so blurred
    smooth: float = 0.0  # the share of mosaics that are enlarged beyond that, like scenes that are out of focus
    lighting: Lighting = Lighting()


def placements(linear: Floats, sources: Floats, targets: Floats) -> Floats:
    """Maps (count, 2, 3) from a copy's x, y, 1 to its source's x, y, which take `targets` to `sources`."""
    offset = sources - (linear * targets[:, None, :]).sum(axis=2)
    return np.concatenate([linear, offset[:, :, None]], axis=2)


def turns(angles: Floats, x_scales: Floats, y_scales: Floats) -> Floats:
    """Linear maps (count, 2, 2) that turn by `angles`, in radians, and then scale."""
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([cos * x_scales, -sin * x_scales, sin * y_scales, cos * y_scales], axis=1).reshape(-1, 2, 2)


def render(sources: Pixels, picks: Ints, maps: Floats, lights: Reals, size: Size) -> Pixels:
    """Copies (count, height, width) of `sources[picks]`. Past its edges a source goes on as its mirror image."""
    copies = np.empty((len(picks), size[1], size[0]), np.uint8)
    if 1 in sources.shape[1:]:  # blending needs two pixels along each side
        sources = np.tile(sources, (1, *(1 + (side == 1) for side in sources.shape[1:])))
    grey, spare = np.empty((2, size[1] + 2, size[0] + 2), np.float32)
    kinds = np.float32, np.float32, np.uint32, np.uint16, np.uint16
    run: Any = tuple(np.empty(_RUN, kind) for kind in kinds)
    height, width = sources.shape[1:]
    flat = np.ascontiguousarray(sources).reshape(len(sources), height * width)
    _render(flat, width, picks, maps.astype(np.float32), lights, _NOISE, run, grey, grey.reshape(-1), spare, copies)
    return copies


def render_chroma(
    sources: Pixels, picks: Ints, maps: Floats, lights: Reals, gains: Floats, size: Size, across: int = 1
) -> Pixels:
    """The chroma of a mosaic of such copies, `across` to a row. Its sources are RGB."""
    rows, columns = -(-len(picks) // across * size[1] // CHROMA_STEP), (across * size[0] + 2) // CHROMA_STEP
    colors = np.empty((3, rows, columns), np.float32)
    _sample_colors(sources, picks, maps, lights, gains, _NOISE, *size, across, colors)
    return np.stack(chroma(*colors.astype(np.int32)), axis=2).clip(0, 255).astype(np.uint8)


def reflected(position: Floats, side: int) -> Floats:
    """Where a position past a picture's edge lies within it, as `render` sees it."""
    return np.asarray(side - np.abs(position % (2 * side) - side))


@inlined
def _reflect(positions: Reals, side: int) -> None:
    """Take positions into the picture, and count them from its first pixel's centre. Short loops overlap better."""
    half, period, last = np.float32(0.5), np.float32(2 * side), np.float32(side - 1) * np.float32(1 - 2**-23)
    for n in range(len(positions)):
        within = abs(positions[n] - period * np.rint(positions[n] * (np.float32(1) / period)))
        positions[n] = min(max(within - half, np.float32(0)), last)


@inlined
def _warp(upper: Pixels, width: int, where: Reals, run: Run, across: int, flat: Reals) -> None:
    """The result has a rim of one pixel for the blur. Both are flat rows, so that all but the look-ups vectorise."""
    height, lower, half, columns = len(upper) // width, upper[width:], np.float32(0.5), np.float32(across)
    x_across, x_down, x_start = where[0, 0], where[0, 1], where[0, 2]
    y_across, y_down, y_start = where[1, 0], where[1, 1], where[1, 2]
    xs, ys, corners, above, below = run
    for start in range(0, len(flat), _RUN):
        target, (top_row, offset) = flat[start : start + _RUN], divmod(start, across)
        for n in range(len(target)):
            centre = np.float32(np.int32(offset + n)) + half
            rows = np.floor(centre * (np.float32(1) / columns))
            column, row = centre - rows * columns - np.float32(1), rows + (np.float32(top_row) - half)
            xs[n], ys[n] = x_across * column + x_down * row + x_start, y_across * column + y_down * row + y_start
        _reflect(xs[: len(target)], width)
        _reflect(ys[: len(target)], height)
        for n in range(len(target)):
            left, top = np.floor(xs[n]), np.floor(ys[n])
            corners[n], xs[n], ys[n] = np.int32(top) * np.int32(width) + np.int32(left), xs[n] - left, ys[n] - top
        for n in range(len(target)):
            first = np.uint64(corners[n])
            second = first + np.uint64(1)
            above[n], below[n] = upper[first] | upper[second] << 8, lower[first] | lower[second] << 8
        for n in range(len(target)):
            high, low = _blend(above[n], xs[n]), _blend(below[n], xs[n])
            target[n] = (high + (low - high) * ys[n]) * np.float32(1 / 255)


@inlined
def _blend(pair: int, weight: np.float32) -> np.float32:
    first, second = np.float32(np.uint8(pair)), np.float32(np.uint8(pair >> 8))
    return first + (second - first) * weight


@inlined
def _relight(grey: Reals, light: Reals, noise: Reals, line: Reals, out: Pixels) -> None:
    height, width = out.shape
    blur, bend, gain, lift = light[_BLUR], light[_BEND], light[_GAIN], light[_LIFT]
    one, half, full = np.float32(1), np.float32(0.5), np.float32(255)
    middle, slope = one - blur - blur, light[_FROM_SIDE] / np.float32(width)
    base = full * (one - gain) * np.float32(_PIVOT) + lift + half
    for row in range(height):
        above, level, below, target = grey[row], grey[row + 1], grey[row + 2], out[row]
        for n in range(width + 2):
            line[n] = (above[n] + below[n]) * blur + level[n] * middle
        lamp = one - light[_FROM_SIDE] * half + light[_FROM_BELOW] * (np.float32(row) / np.float32(height) - half)
        grain = noise[(int(light[_GRAIN]) + row * 1031) % (len(noise) // 2) :]
        for n in range(width):
            shade = ((line[n] + line[n + 2]) * blur + line[n + 1] * middle) * (lamp + slope * np.float32(np.int16(n)))
            line[n] = min(max(shade, np.float32(0)), one)
        for n in range(width):
            shade = line[n] * (one + bend) / (one + line[n] * bend)
            target[n] = np.int32(min(max(shade * full * gain + base + grain[n] * light[_NOISY], np.float32(0)), full))


@inlined
def _defocus(grey: Reals, spare: Reals) -> None:
    """Blur by a variance of half a pixel along each axis. The rim stays as it is."""
    for row in range(len(grey)):
        level, target = grey[row], spare[row]
        for n in range(len(level) - 2):
            target[n] = level[n] + level[n + 1] + level[n + 1] + level[n + 2]
    for row in range(1, len(grey) - 1):
        above, level, below, target = spare[row - 1], spare[row], spare[row + 1], grey[row, 1:]
        for n in range(len(level) - 2):
            target[n] = (above[n] + level[n] + level[n] + below[n]) * np.float32(1 / 16)


@hot_kernel
def _render(
    sources: Pixels, width: int, picks: Ints, maps: Reals, lights: Reals, noise: Reals,
    run: Run, grey: Reals, flat: Reals, spare: Reals, copies: Pixels,
) -> None:  # fmt: skip
    """`flat` is `grey` as one row."""
    for n in range(len(picks)):
        _warp(sources[picks[n]], width, maps[n], run, grey.shape[1], flat)
        for _ in range(int(lights[n, _DEFOCUS])):
            _defocus(grey, spare)
        _relight(grey, lights[n], noise, spare[0], copies[n])


@hot_kernel
def _sample_colors(
    sources: Pixels,
    picks: Ints,
    maps: Floats,
    lights: Reals,
    gains: Floats,
    noise: Reals,
    width: int,
    height: int,
    across: int,
    colors: Reals,
) -> None:
    """Single pixels with no blending, as a chip takes them from its frame."""
    for row in range(colors.shape[1]):
        for column in range(colors.shape[2]):
            (down, y), (along, x) = divmod(CHROMA_STEP * row, height), divmod(CHROMA_STEP * column, width)
            n = down * across + along
            source_x = _nearest(maps[n, 0], x, y, sources.shape[2])
            pixel = sources[picks[n], _nearest(maps[n, 1], x, y, sources.shape[1]), source_x]
            grain = (int(lights[n, _GRAIN]) + 1031 * y + x) % (len(noise) // 2)
            for part in range(3):
                colors[part, row, column] = pixel[part] * gains[n, part] + noise[grain + part] * lights[n, _NOISY]


@inlined
def _nearest(axis: Floats, x: int, y: int, side: int) -> int:
    index = int(np.floor(axis[0] * (x + 0.5) + axis[1] * (y + 0.5) + axis[2]))
    index = index if 0 <= index < side else index % (2 * side)
    return min(index, 2 * side - 1 - index)
