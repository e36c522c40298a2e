"""From a model to a library: lower, plan, emit. Where the user sets a budget, also build and measure."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from msgspec import structs

from ..detector.errors import CheckError, InputError
from ..detector.model import Grouping, Model, Size
from ..detector.model.storage import ModelSource, load_model, model_id
from ..detector.scanning.options import Search, plan_search
from .advice import lost_share
from .emitting.sources import source_files
from .library import Library
from .lowering.program import Program, lower
from .options import DEFAULT_OPTIONS, Options, default_name
from .planning.budgets import choose_plan, hard_limits, is_short_of_ram, smallest_plan
from .planning.plan import Plan, Speedups
from .planning.sizes import Overhead

_MAX_BUILDS = 4


def generate(model: ModelSource, options: Options = DEFAULT_OPTIONS) -> Library:
    """Compile a model in memory. Raise a CheckError if it cannot fit the budgets."""
    loaded = load_model(model)
    name = options.name or default_name(model, loaded.title)
    identity, options = model_id(loaded), replace(_possible(options, loaded), name=name)
    search = _search(loaded, options)
    program, emit = _lowered(search, options), partial(_library, search, name, identity)
    plan = choose_plan(program)
    if program.target.chip and (options.max_flash or options.max_ram):
        plan = _measured(plan, emit)
    if not hard_limits(program).hold(plan.sizes):
        raise CheckError(_shortfall(loaded, plan))
    return emit(plan)


def estimate_flash(model: Model) -> int:
    """The least flash that a model needs to fit any of the usual targets, with both inputs and 320×240 frames."""
    return max(_least(model, Options(target)).sizes.flash for target in ("generic", "cortex-m0", "cortex-m4"))


def estimate_ram(model: Model, frame: Size) -> int:
    """The same for RAM and this frame, with room for a C compiler that takes a quarter more stack."""
    plan = _least(model, Options("generic", frame))  # whose stack is the deepest of those
    return plan.sizes.ram + plan.estimate.stack // 4


def _least(model: Model, options: Options) -> Plan:
    options = replace(_possible(options, model), pixel_format=usual_format(model))
    return smallest_plan(lower(plan_search(model, options.scan), options))


def _search(model: Model, options: Options) -> Search:
    """A library that gives no boxes needs no points."""
    return plan_search(model if options.scans else structs.replace(model, points=None), options.scan)


def _possible(options: Options, model: Model) -> Options:
    """Several inputs stand for those that the model can take: the points of a group's mean need the whole frame."""
    without_rows = {"both": "frame", "all": "video"}.get(options.input or "", options.input)
    return replace(options, input=without_rows) if model.points and isinstance(model.merge, Grouping) else options


def usual_format(model: Model) -> str:
    """The pixel format that estimates take: grey, or for a colour model what most small cameras give."""
    return "rgb565be" if model.color else "gray"


def _lowered(search: Search, options: Options) -> Program:
    """Features give up speed only where that brings RAM nearer to a limit that is otherwise passed."""
    program = lower(search, options)
    if not is_short_of_ram(program):
        return program
    return min(program, lower(search, options, low_ram=True), key=lambda each: smallest_plan(each).sizes.ram)


def _library(search: Search, name: str, identity: str, plan: Plan) -> Library:
    program, files = plan.program, source_files(plan, name, identity)
    return Library(
        name,
        program.label,
        files,
        search,
        program.options,
        program.max_boxes,
        program.window,
        *plan.sizes,
        plan.summary,
        program.cap,
        program.tracking,
    )


def _measured(plan: Plan, emit: Callable[[Plan], Library]) -> Plan:
    """Build the plan, and plan again with the estimate corrected, until a plan comes again.

    While none fits, the correction is the worst error yet. So the search ends, if need be at the smallest plan.
    """
    from .chips.overhead import measure_correction  # the simulators are slow to import

    program, fitting = plan.program, list[Plan]()
    tried: dict[tuple[Speedups, int], Plan] = {}
    while (key := (plan.speedups, plan.memory.frame.bytes if plan.memory.frame else 0)) not in tried:
        tried[key] = plan = replace(plan, correction=measure_correction(plan, emit))
        if hard_limits(program).hold(plan.sizes):
            fitting.append(plan)
        if fitting and len(tried) >= _MAX_BUILDS:
            break
        worst = Overhead(*map(max, zip(*(each.correction for each in tried.values()), strict=True)))
        plan = choose_plan(program, plan.correction if fitting else worst)
    return max(fitting, key=lambda each: each.sizes) if fitting else tried[key]


def _shortfall(model: Model, smallest: Plan) -> str:
    options, hard, least = smallest.program.options, hard_limits(smallest.program), smallest.sizes
    problems = []
    for what, needed, limit, given in (
        ("flash", least.flash, hard.flash, options.max_flash),
        ("RAM", least.ram, hard.ram, options.max_ram),
    ):
        if needed > limit:
            source = f"--max-{what.lower()} {limit}"
            source = source if given == limit else f"the {limit:,} that {options.target} can address"
            problems.append(
                f"the smallest code needs {needed:,} bytes of {what}, {needed - limit:,} more than {source}"
            )
    smaller = "a smaller model, trained with --max-flash or --max-ram"
    smaller += ", or face-tiny" * (model.label == "face" and len(model.passes) > 1)
    remedies = [*_remedies(model, smallest), smaller]
    return "; ".join(problems) + ". What would fit: " + "; ".join(remedies)


def _remedies(model: Model, smallest: Plan) -> list[str]:
    """Each change of one setting with which the budgets hold, found by trying."""
    options, search = smallest.program.options, plan_search(model, smallest.program.options.scan)
    levels = search.levels_for(options.frame) if smallest.program.merge else []

    def fits(changed: Options) -> bool:
        try:
            program = _lowered(_search(model, changed), changed)
            return hard_limits(program).hold(smallest_plan(program, smallest.correction).sizes)
        except (InputError, CheckError):
            return False

    def cost(changed: Options) -> str:
        lost = lost_share(plan_search(model, changed.scan), changed.frame)
        return f", which loses {lost:.0%} of the objects that the model learnt from" if model.seen else ""

    found = []
    sizes = [level.smallest for level in levels[1:] if level.smallest <= search.max_size]
    larger = [replace(options, scan=replace(options.scan, min_size=size)) for size in sizes]
    if (at := bisect_left(larger, True, key=fits)) < len(larger):
        found.append(f"--min-size {sizes[at]}{cost(larger[at])}")
    frames = [
        (options.frame[0] * eighths // 8 or 1, options.frame[1] * eighths // 8 or 1) for eighths in (6, 4, 3, 2, 1)
    ]
    if frame := next((frame for frame in frames if levels and fits(replace(options, frame=frame))), None):
        found.append("--frame {}x{}".format(*frame) + cost(replace(options, frame=frame)))
    if options.scan.max_work and fits(replace(options, scan=replace(options.scan, max_work=None))):
        found.append("no --max-work, which takes quicker code and memory for all sizes at once")
    inputs = ("frame", "rows", "window") if options.input in ("both", "all") else ("window",) * bool(levels)
    inputs = () if options.package == "web" else inputs
    return found + [f"--input {name}" for name in inputs if fits(replace(options, input=name))][:1]
