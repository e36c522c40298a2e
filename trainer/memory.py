"""Choosing the smallest box and the passes so that the compiled detector fits a budget of RAM."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from cascadec.detector.errors import CheckError, InputError
from cascadec.detector.model import Model, SeenSizes, Size

from .job import Job, with_window
from .learning.soft.sizing import for_data, largest_model
from .learning.traits import with_largest_traits
from .presets import TINY
from .recipe import Recipe, SoftPass
from .sets.text import quoted
from .settings import MAX_WINDOW_SIDE
from .sizes import narrowed_scan, seen_sizes

RamEstimate = Callable[[Model, Size], int]  # for a frame; the caller gets one from the compiler

# Smaller windows let later passes read smaller octaves, whose rows take less room. With each area, and for the
# single pass, comes a guess of the share of the preset's recall that is left.
_AREAS, _TINY_SHARE = ((256, 0.95), (144, 0.85)), 0.7
_GROWTH = 1.06  # from one window that is tried to the next


class _Choice(NamedTuple):
    recall: float  # roughly, beside the preset's with every object large enough
    recipe: Recipe
    window: Size
    passes: str  # for the user


def within_ram(job: Job, recipe: Recipe, ram: RamEstimate) -> tuple[Job, Recipe]:
    """The choice that fits and should find most. It says what that costs, or raises a CheckError if none fits."""
    budget, frame, needs = job.settings.max_ram or 0, job.settings.camera, []
    sizes = _by_label(job).values()

    def large_enough(window: Size) -> float:
        """Each label counts alike. Crops do not tell, so smaller boxes are simply taken to find more."""
        return fmean([1 - each.too_small(frame, window[0]) for each in sizes] or [sqrt(job.window[0] / window[0])])

    windows = [job.window] if job.settings.window else _windows(job.window)
    choices = [
        _Choice(share * large_enough(window), lean, window, passes)
        for share, lean, passes in _recipes(job, recipe)
        for window in windows
    ]
    choices = [each for each in choices if each.recall] or choices  # a detector that finds nothing is no way to fit
    for choice in sorted(choices, key=lambda each: -each.recall):
        with suppress(InputError):  # the window may be too large for the frame
            needs.append(ram(_largest(dataclasses.replace(job, window=choice.window), choice.recipe), frame))
            if needs[-1] <= budget:
                job = with_window(job, choice.window)
                job.progress.note(_describe(job, choice))
                return job, choice.recipe
    if not needs:
        raise InputError("a frame of {}x{} is too small for these objects: give a larger --frame".format(*frame))
    remedy = "a smaller --frame" + (", or leave out --window" if job.settings.window else "")
    short = f"{min(needs) - budget:,} bytes short: the smallest detector takes {min(needs):,}"
    raise CheckError(f"--max-ram {budget} is {short}. Give {remedy}")


def _recipes(job: Job, recipe: Recipe) -> list[tuple[float, Recipe, str]]:
    gate, *later = (plan for plan in recipe.passes if isinstance(plan, SoftPass))
    found = [(1.0, recipe, "the preset's passes")]
    for area, share in _AREAS if later else ():
        passes = gate, *(dataclasses.replace(plan, area=min(plan.area, area)) for plan in later)
        found.append((share, dataclasses.replace(recipe, passes=passes), "later passes that see less detail"))
    return found + [(_TINY_SHARE, TINY, "the single pass of --preset tiny")] * bool(later and not job.settings.color)


def _windows(smallest: Size) -> list[Size]:
    """RAM does not fall steadily as the window grows, so each has to be tried."""
    found, scale = [smallest], 1.0
    while max(smallest) * (scale := scale * _GROWTH) <= MAX_WINDOW_SIDE:
        width, height = (2 * round(side * scale / 2) for side in smallest)
        found.append((width, height))
    return list(dict.fromkeys(found))


def _largest(job: Job, recipe: Recipe) -> Model:
    model = largest_model(for_data(recipe, job), job)
    model = with_largest_traits(job, recipe, model) if job.has_traits else model
    return replace(model, scan=narrowed_scan(job, model.scan))


def _describe(job: Job, choice: _Choice) -> str:
    (width, height), frame = job.window, job.settings.camera
    line = f"To fit --max-ram {job.settings.max_ram} at {frame[0]}x{frame[1]}, the model has {choice.passes}"
    line += f" and a smallest box of {width}x{height}."
    if not (seen := seen_sizes(job)):
        return line
    overall = seen.too_small(frame, width)
    line += f" {overall:.0%} of the objects will be too small to find"
    shares = {name: own.too_small(frame, width) for name, own in _by_label(job).items()}
    worst = max(shares, key=shares.__getitem__)
    return line + (f", and {shares[worst]:.0%} of {quoted(worst)}." if shares[worst] > overall else ".")


def _by_label(job: Job) -> dict[str, SeenSizes]:
    return {name: seen for number, name in enumerate(job.labels) if (seen := seen_sizes(job, number))}
