"""What a user can ask of the compiler."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..detector.errors import InputError
from ..detector.model import Size
from ..detector.model.storage import ModelSource
from ..detector.pixel_formats import PIXEL_FORMATS, PixelFormat
from ..detector.scanning.options import DEFAULT_SCAN, Scan, check_frame
from .targets import TARGETS

INPUTS = ("frame", "rows", "both", "video", "all", "window")
PACKAGES = ("arduino", "cmake", "esp-idf", "web")
MAX_NAME_LENGTH = 48

# NAME.h would hide a system header from whatever has its folder on the include path, or is a device on Windows.
_TAKEN = re.compile(
    r"std(int|bool|def|io|lib|arg)|strings?|limits|math|time|assert|ctype|errno|float|signal|features|arduino"
    r"|con|prn|aux|nul|(com|lpt)[0-9]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Options:
    """How to compile. Only `scan` and `pixel_format` have a say in the result."""

    target: str = "generic"
    frame: Size = (320, 240)  # the largest that the code will be given
    name: str | None = None  # starts every C name; by default the model's own
    scan: Scan = DEFAULT_SCAN
    pixel_format: str = "gray"
    input: str | None = None  # which calls are generated beside the one-window call; "window" for that one alone
    max_flash: int | None = None
    max_ram: int | None = None
    package: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "input", self._default_input() if self.input is None else self.input)
        for option, value, known in (
            ("--target", self.target, TARGETS),
            ("--pixel-format", self.pixel_format, PIXEL_FORMATS),
            ("--input", self.input, INPUTS),
            ("--package", self.package or PACKAGES[0], PACKAGES),
        ):
            if value not in known:
                raise InputError(f"{option} {value!r} is unknown; choose from {', '.join(known)}")
        check_frame(self.frame)
        for option, budget in (("--max-flash", self.max_flash), ("--max-ram", self.max_ram)):
            if budget is not None and budget < 1:
                raise InputError(f"{option} is a number of bytes above 0, not {budget}")
        if self.package == "web" and not self.takes_video:
            raise InputError(f"--package web runs the tracker, which --input {self.input} lacks: leave out --input")
        if self.name is not None:
            _check_name(self.name)
        object.__setattr__(self, "scan", replace(self.scan, pixel_format=self.pixel_format))

    def _default_input(self) -> str:
        """A package gets the tracker too where its flash cannot matter, and no limit can come to fail."""
        if self.package == "web":
            return "video"
        ample_flash = self.package == "esp-idf" or (self.package and self.target in ("esp32", "host"))
        return "all" if ample_flash and not (self.max_flash or self.max_ram or self.scan.max_work) else "both"

    @property
    def layout(self) -> PixelFormat:
        return PIXEL_FORMATS[self.pixel_format]

    @property
    def takes_frames(self) -> bool:
        """Whether NAME_detect is generated."""
        return self.input in ("frame", "both", "video", "all")

    @property
    def takes_rows(self) -> bool:
        """Whether NAME_begin, NAME_rows and NAME_end are generated."""
        return self.input in ("rows", "both", "all")

    @property
    def scans(self) -> bool:
        """Whether there is any call but the one-window call."""
        return self.input != "window"

    @property
    def takes_video(self) -> bool:
        """Whether NAME_reset and NAME_track are generated."""
        return self.input in ("video", "all")

    @property
    def counts_work(self) -> bool:
        """Whether the passes count their work, and NAME_options has `max_work`."""
        return self.takes_video or (self.scans and self.scan.max_work is not None)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"--name {name!r} is no C identifier that a library may use: it takes a letter, then up to "
            f"{MAX_NAME_LENGTH - 1} letters, digits and underscores"
        )
    if _TAKEN.fullmatch(name):
        raise InputError(f"--name {name!r} is taken: {name}.h is a system's own name")


DEFAULT_OPTIONS = Options()


def default_name(source: ModelSource, label: str) -> str:
    """A C identifier from the name of the shipped model or file, or else from the label."""
    text = Path(source).stem if isinstance(source, Path | str) else label
    name = "_".join(re.findall(r"[a-z0-9]+", text.lower()))[: MAX_NAME_LENGTH - len("detector_")]
    return name if name[:1].isalpha() and not _TAKEN.fullmatch(name) else f"detector_{name}".rstrip("_")
