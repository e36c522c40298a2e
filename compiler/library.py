"""What the compiler gives."""

from dataclasses import dataclass

from ..detector.aligning import shape_fit
from ..detector.model import Size
from ..detector.scanning.options import Search
from .advice import size_advice
from .lowering.cap import CapCode
from .lowering.tracking import TrackingCode
from .lowering.work import RATED_TARGET
from .options import Options


@dataclass(frozen=True)
class Library:
    """Generated C, and estimates in bytes of what it needs. RAM counts the stack, but not the frame or the result."""

    name: str
    label: str
    files: dict[str, str]  # by path within the output folder
    search: Search
    options: Options  # with the name filled in
    max_boxes: int
    window: Size  # what NAME_score_window takes
    flash: int
    ram_frame: int  # 0 where those calls are not generated
    ram_rows: int
    ram_window: int
    ram_video: int
    summary: str  # what the plan chose, in a line
    cap: CapCode | None = None  # if --max-work holds for each single frame

    tracking: TrackingCode | None = None

    @property
    def result_bytes(self) -> int:
        """The size of NAME_result, at most."""
        model = self.search.model
        return 8 + (12 + 4 * bool(model.labels) + 4 * len(model.point_names)) * self.max_boxes

    @property
    def aligns(self) -> bool:
        """Whether it has NAME_align."""
        return self.options.takes_frames and shape_fit(self.search.model) is not None

    @property
    def size_lines(self) -> list[str]:
        """What the frame and the sizes cost in recall, for the user."""
        return size_advice(self.search, self.options.frame) if self.options.scans else []

    @property
    def cap_lines(self) -> tuple[str, ...]:
        """What --max-work promises, for the user."""
        if not self.cap:
            return ()
        bounds, meaning = self.cap.row_bounds, "so at most that many instructions"
        if self.options.target != RATED_TARGET:
            meaning = f"which bounds instructions only with --target {RATED_TARGET}"
        by_rows = (
            f"at most {bounds.row:,} for one row, and {bounds.end:,} for _end",
            f"a DMA ring needs {bounds.ring:,} rows, if the chip does {bounds.period:,} in the time of a row",
        )
        return f"at most {self.cap.max_work:,} a frame, {meaning}", *(by_rows if self.options.takes_rows else ())
