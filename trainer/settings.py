"""The options of training."""

from collections.abc import Sequence
from dataclasses import dataclass

from cascadec.detector.errors import InputError
from cascadec.detector.model import Size
from cascadec.detector.scanning.options import check_frame

from .sets.reading import MAX_LABEL_LENGTH
from .sets.text import folded

FRAME_PIXELS = 320 * 240  # costs and false positives are counted by frames of this size
MIN_WINDOW_SIDE = 8
MAX_WINDOW_SIDE = 100


@dataclass(frozen=True)
class Settings:
    """How to train. None stands for what the preset and the data suggest."""

    preset: str = "fast"
    window: Size | None = None  # the smallest box that the model finds by default
    label: str | Sequence[str] | None = None  # several make one model that tells them apart
    max_positives: int | None = None
    seed: int = 0
    features: str | None = None
    learner: str | None = None
    bins: int | None = None
    mirror: bool = True  # whether a mirrored object is an object too
    max_flash: int | None = None
    effort: float = 1.0  # scales the samples drawn and the pictures mined, and so the time taken
    frame: Size | None = None  # the camera's, which each picture is shrunk to fit
    color: bool = False  # whether later passes see colours too
    all_labels: bool = False  # all that the positives have
    max_ram: int | None = None  # beside a frame of the camera
    points: bool = False  # whether the sets' points are learnt too

    def __post_init__(self) -> None:
        check_frame(self.frame)
        if self.window and not all(MIN_WINDOW_SIDE <= side <= MAX_WINDOW_SIDE for side in self.window):
            sides = f"{MIN_WINDOW_SIDE} to {MAX_WINDOW_SIDE} pixels"
            raise InputError(f"--window has sides of {sides}, not {self.window[0]}x{self.window[1]}")
        for option, number, least in (
            ("--max-positives", self.max_positives, 1),
            ("--max-flash", self.max_flash, 1),
            ("--max-ram", self.max_ram, 1),
            ("--bins", self.bins, 2),
            ("--seed", self.seed, 0),
        ):
            if number is not None and number < least:
                raise InputError(f"{option} is at least {least}, not {number}")
        if (longest := max(map(len, self.labels), default=0)) > MAX_LABEL_LENGTH:
            raise InputError(f"--label has at most {MAX_LABEL_LENGTH} characters, not {longest:,}")
        if self.labels and self.all_labels:
            raise InputError("give --label or --all-labels, not both")
        if not 0.01 <= self.effort <= 10:
            raise InputError(f"--effort is from 0.01 to 10, not {self.effort}")

    @property
    def camera(self) -> Size:
        """The frame that costs are worked out for."""
        return self.frame or (320, 240)

    @property
    def labels(self) -> tuple[str, ...]:
        """Those that `label` names, each once."""
        given = [self.label] if isinstance(self.label, str) else self.label or ()
        return tuple({folded(name): name for name in given}.values())
