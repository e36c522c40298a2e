"""All that follows from a model and the options before any budget is spent."""

from dataclasses import dataclass, replace

from ...detector.errors import InputError
from ...detector.model import Size
from ...detector.one_window import first_box, window_size, window_zero
from ...detector.scanning.options import Search
from ..options import Options
from ..targets import TARGETS, Target
from .cap import CapCode, lower_cap
from .integers import Range, round_up
from .merging import lower_merge
from .merging.kind import MergeCode, MergeInput
from .network import NetworkCode
from .passes import LoweredPass, lower_pass
from .points import PointsCode, lower_points
from .scans import lower_scan
from .scans.kind import ScanCode
from .sums import analyse_sums
from .tracking import TrackingCode, lower_tracking
from .unrolling import UnrolledStage, unrolled_stages
from .work import WorkCode, check_rated, lower_work


@dataclass(frozen=True, eq=False)
class Program:
    """With `--input window` the scan has no levels, and there is no merge."""

    options: Options
    target: Target
    label: str  # all of them, for a person
    labels: tuple[str, ...]  # none, unless there are several
    stretches: bool  # whether a box's shape follows its object
    zero: int  # taken from each box's sum
    threshold: int
    sizes: Range  # of the boxes' widths
    aspect: int  # a box's height over its width, in 1024ths
    max_boxes: int
    flash_goal: int
    ram_goal: int  # beside a 320×240 frame
    scan: ScanCode
    gate: LoweredPass
    unrollable: tuple[UnrolledStage, ...]  # the gate's first stages, of which the plan takes as many as fit
    later: tuple[LoweredPass, ...]
    merge: MergeCode | None
    points: PointsCode | None
    work: WorkCode | None  # where it is counted
    cap: CapCode | None  # on each single frame
    tracking: TrackingCode | None
    window: Size  # the one-window call's picture,
    window_box: tuple[int, int, int, int]  # the object's centre and size in it, in 64ths of a pixel,
    window_zero: int  # and what it takes from the sum

    @property
    def passes(self) -> tuple[LoweredPass, ...]:
        return self.gate, *self.later

    @property
    def converts(self) -> bool:
        """Whether the camera's pixels have to be made grey."""
        return self.options.pixel_format != "gray"

    @property
    def color(self) -> bool:
        return any(each.chroma for each in self.later)

    @property
    def sum_type(self) -> str:
        """It holds any sum, also less any floor."""
        low, high = Range.of(end for each in self.passes for end in each.sums.anywhere)
        return "int" if Range(low - high - 1, high - low + 1).fits(16) else "int32_t"

    @property
    def position_type(self) -> str:
        """It holds any place in a frame, in 64ths of a pixel."""
        longest = max(*self.options.frame, *self.window) + 2 * self.scan.border + 2
        return Range(0, 64 * longest + 512 * (self.scan.border + 1)).computed

    @property
    def thinned_sums(self) -> Range | None:
        """Where windows yield to better neighbours: the gate's sums, and one below them for a rejected window."""
        return self.gate.sums.accepted.plus(Range(-1, 0)) if self.scan.thinned and self.merge else None

    @property
    def gate_patch(self) -> Size:
        """The one-window call resamples the gate's window too, if it can as the top left of a later pass's patch."""
        (width, height), later = self.gate.window, (each.window for each in self.later)
        return next((window for window in later if window[0] >= width and window[1] >= height), (width, height))

    @property
    def patches(self) -> list[Size]:
        """The sizes that are resampled, each by its own function."""
        windows = [*(each.window for each in self.later), self.gate_patch] if self.later else []
        return list(dict.fromkeys(windows + ([self.points.source.window] if self.points else [])))

    @property
    def networks(self) -> list[NetworkCode]:
        return [each.network for each in (*self.later, self.points) if each and each.network]

    @property
    def offset_bytes(self) -> int:
        """With row input, each cell of the merge keeps its box's points."""
        if self.points and self.merge and self.options.takes_rows:
            return round_up(2 * len(self.points.source.names) * self.merge.max_boxes, 4)
        return 0


def lower(search: Search, options: Options, low_ram: bool = False) -> Program:
    """With `low_ram`, features give up speed for RAM."""
    model, target = search.model, TARGETS[options.target]
    chain = model.chain
    levels = search.levels_for(options.frame) if options.scans else []
    # The tracker's stand-in for a level may be a little smaller than it.
    fits = levels and (not options.takes_video or levels[0].from_octave().fits(options.frame))
    if options.scans and not fits:
        raise InputError(
            "--frame {}x{} is too small for boxes {} pixels wide: give a larger one or a smaller --min-size".format(
                *options.frame, search.min_size
            )
        )
    sizes, sums = Range(search.min_size, search.max_size), analyse_sums(chain)
    cap = lower_cap(search, options)
    scan = lower_scan(chain, levels, sizes, options)
    work = lower_work(chain, scan, target) if options.counts_work else None
    low_ram &= not (work and work.rated)
    tracking = lower_tracking(search, options.frame, target) if options.takes_video else None
    scan = replace(scan, room=tracking.largest) if tracking else scan
    refines = options.scans or bool(chain.later)
    gate, *later = (
        lower_pass(number, each, sums[number], target, each.window if number else scan.largest, low_ram, refines)
        for number, each in enumerate(chain.passes)
    )
    max_unrolled = min(gate.features.max_unrolled_bytes, target.max_unrolled_bytes) if options.scans else 0
    max_unrolled = target.max_flash if work and work.unrolled else max_unrolled
    hits = MergeInput(search, options.frame, scan, sums[-1].accepted)
    merge = lower_merge(model.merge, hits) if options.scans else None
    max_boxes = merge.max_boxes if merge else 1
    program = Program(
        options=options,
        target=target,
        label=model.title,
        labels=model.labels,
        stretches=bool(chain.stretch),
        zero=model.zero,
        threshold=search.threshold,
        sizes=sizes,
        aspect=chain.aspect,
        max_boxes=min(search.max_boxes or max_boxes, max_boxes),
        flash_goal=model.goals.flash,
        ram_goal=model.goals.ram,
        scan=scan,
        gate=gate,
        unrollable=tuple(unrolled_stages(gate, scan.exits_early, max_unrolled)),
        later=tuple(later),
        merge=merge,
        points=lower_points(search, options, target, scan),
        work=work,
        cap=cap,
        tracking=tracking,
        window=window_size(chain),
        window_box=first_box(chain),
        window_zero=window_zero(model, chain),
    )
    if work and work.rated:
        check_rated(program.networks)
    return program
