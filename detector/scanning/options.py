"""The options of a scan, which mean the same to Python and to C."""

from dataclasses import dataclass
from itertools import takewhile
from math import prod

from ..errors import InputError
from ..io.pictures import Picture, read_picture
from ..model import MAX_SIDE, Model, Size
from ..model.turn import Turn
from ..model.turning import turned_model
from ..pixel_formats import PIXEL_FORMATS, Planes, to_frame, to_planes
from ..work import MAX_WORK
from .kinds import level_kind
from .level import Level

KEEP_ALL = -(2**31)  # the threshold that no box is below


@dataclass(frozen=True)
class Scan:
    """What to look for. None stands for the model's own default. Sizes are box widths in the picture."""

    min_size: int | None = None
    max_size: int | None = None
    scale_step: float | None = None
    threshold: int = 0
    max_boxes: int | None = None
    rotate: int = 0  # objects appear turned clockwise by this many degrees…
    mirror: bool = False  # …after being mirrored left to right
    max_work: int | None = None  # for a frame; a Cortex-M4 takes no more instructions
    pixel_format: str | None = None  # the camera's: it counts towards max_work, and a colour model sees its colours


DEFAULT_SCAN = Scan()


@dataclass(frozen=True)
class Search:
    """A model and a scan with every default filled in: all that decides a result."""

    model: Model  # already turned
    min_size: int
    max_size: int
    threshold: int
    max_boxes: int | None
    scale_step: int  # in thousandths
    all_levels: tuple[Level, ...]  # at that step
    levels: tuple[Level, ...]  # those of them that answer for the sizes
    max_work: int | None
    pixel_format: str

    def levels_for(self, picture: Size, sizes: tuple[float, float] = (0, MAX_SIDE)) -> list[Level]:
        """The levels that a picture of this size has, of those that answer for some of these box widths."""
        fitting = list(takewhile(lambda level: level.fits(picture), self.levels))
        found = (level.among(fitting, picture) for level in fitting)
        return [level for level in found if level.answers_for(*sizes)]

    def planes(self, picture: Picture | Planes) -> Planes:
        """What the model sees of a picture. One that needs colour sees it as the camera would give it."""
        if isinstance(picture, Planes):
            _require(
                picture.chroma is not None or not self.model.color, "the frame is grey, and the model needs colour"
            )
            return picture
        if not self.model.color:
            return Planes(read_picture(picture))
        return to_planes(to_frame(read_picture(picture, color=True), self.pixel_format), self.pixel_format)

    def window_count(self, picture: Size) -> int:
        return sum(prod(level.windows(picture)) for level in self.levels_for(picture))


def plan_search(model: Model, scan: Scan = DEFAULT_SCAN) -> Search:
    """Check a scan's options and apply them to a model."""
    _require(scan.rotate in (0, 90, 180, 270), f"--rotate is 90, 180 or 270, not {scan.rotate}")
    _require(-(2**31) <= scan.threshold < 2**31, f"--threshold {scan.threshold} does not fit in 32 bits")
    _require(scan.max_boxes is None or scan.max_boxes > 0, f"--max-boxes is at least 1, not {scan.max_boxes}")
    _require(
        scan.max_work is None or 0 < scan.max_work <= MAX_WORK, f"--max-work is from 1 to 2147M, not {scan.max_work}"
    )
    pixel_format = scan.pixel_format or ("rgb888" if model.color else "gray")
    grey, *colored = PIXEL_FORMATS
    formats = ", ".join(colored)
    _require(
        pixel_format in PIXEL_FORMATS, f"--pixel-format {pixel_format!r} is unknown; choose from {grey}, {formats}"
    )
    _require(
        pixel_format != grey or not model.color,
        f"this model needs colour, which a grey camera lacks: give your camera's --pixel-format, one of {formats}; "
        "or train without --color",
    )
    model = turned_model(model, Turn.of(scan.rotate, scan.mirror))
    step = model.scan.scale_step / 1000 if scan.scale_step is None else scan.scale_step
    _require(1.03 <= step <= 2, f"--scale-step is a ratio from 1.03 to 2, not {step}")
    min_size = model.scan.min_size if scan.min_size is None else scan.min_size
    max_size = model.scan.max_size if scan.max_size is None else scan.max_size
    for option, size in (("--min-size", min_size), ("--max-size", max_size)):
        _require(1 <= size <= MAX_SIDE, f"{option} is from 1 to {MAX_SIDE} pixels, not {size}")
    _require(min_size <= max_size, f"--max-size {max_size} is below the smallest size scanned, {min_size}")
    thousandths = round(step * 1000)
    every = tuple(level_kind(model.chain).all(model.chain, thousandths))
    levels = tuple(level for level in every if level.answers_for(min_size, max_size))
    if not levels:
        raise InputError(_between_levels(every, min_size, max_size))
    limits = min_size, max_size, scan.threshold, scan.max_boxes
    return Search(model, *limits, thousandths, every, levels, scan.max_work, pixel_format)


def check_frame(frame: Size | None) -> None:
    """Refuse a camera's frame, if one is given, that has no pixels or too many."""
    if frame is not None and not all(1 <= side <= MAX_SIDE for side in frame):
        raise InputError(f"--frame has sides from 1 to {MAX_SIDE} pixels, not {frame[0]}x{frame[1]}")


def _between_levels(every: tuple[Level, ...], min_size: int, max_size: int) -> str:
    below = [level.largest for level in every if level.largest < min_size][-1:]
    above = [level.smallest for level in every if level.smallest > max_size][:1]
    if not below:
        return f"this model finds nothing as small as --max-size {max_size}"
    nearest = " or ".join(map(str, below + above))
    return f"this model has no box from {min_size} to {max_size} pixels wide: let the sizes take in {nearest}"


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise InputError(otherwise)
