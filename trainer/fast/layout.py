"""The windows and the grid that a recipe gives to objects of some shape."""

from math import sqrt

from cascadec.detector.model import MAX_SIDE, Grid, Model, Pass, ScanDefaults, Size, Strongest

from .feeds import soft_stages
from .recipes import Plan, Recipe
from .rows import ROWS

_MERGE = Strongest(overlap=40)


def blank_model(recipe: Recipe, window: Size) -> Model:
    """The model with every pass, but no trees. Its smallest box is `window`."""
    passes = tuple(_blank_pass(plan, window) for plan in recipe.plans)
    gate = passes[0]
    border = max(round(min(gate.window) / 12), 1)
    return Model(
        label="",
        training={},
        scan=ScanDefaults(window[0], MAX_SIDE, recipe.scale_step),
        grid=Grid(round(32 * window[0] / gate.window[0]), recipe.step, border, thinned=len(passes) > 1),
        merge=_MERGE,
        zero=0,
        goals=recipe.goals,
        passes=passes,
    )


def _blank_pass(plan: Plan, window: Size) -> Pass:
    """A plan's area is in pixels, so a larger `window` raises the smallest size and not the cost."""
    rows, scale = ROWS[plan.features], min(sqrt(plan.area / (window[0] * window[1])), 1)
    width, height = (max(rows.multiple * round(side * scale / rows.multiple), rows.least_side) for side in window)
    return Pass(plan.features, (width, height), soft_stages([]), soft=True, carry=plan.carry)
