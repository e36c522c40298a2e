"""One progress bar for a whole training, from a forecast of what each task takes."""

from itertools import accumulate
from math import ceil, log

from cascadec.detector.progress import Progress

from .recipe import Recipe, SoftPass, StagedPass

TRAIT_TASKS = "Labels and shapes: mining", "Labels and shapes: training the network"
POINTS_TASK = "Learning the points"


class WholeRun(Progress):
    """Shows a recipe's tasks as parts of one task of 100 steps. A task that was not foreseen leaves the bar still."""

    def __init__(self, shown: Progress, recipe: Recipe, traits: bool = False, points: bool = False) -> None:
        costs = forecast(recipe)
        if traits:
            threshold, share = costs.pop("Choosing the threshold"), sum(costs.values()) / 15
            costs |= dict.fromkeys(TRAIT_TASKS, share) | {"Choosing the threshold": threshold}
        costs |= {POINTS_TASK: sum(costs.values()) / 6} if points else {}
        ends = [100 * end / sum(costs.values()) for end in accumulate(costs.values())]
        self._spans = dict(zip(costs, zip([0.0, *ends], ends, strict=False), strict=True))
        self._shown, self._percent = shown, 0
        self._at = self._end = self._step = 0.0
        shown.start("Training", 100)

    def start(self, task: str, total: int) -> None:
        self._at, self._end = self._spans.get(task, (self._at, self._at))
        self._step = (self._end - self._at) / max(total, 1)
        self._shown.describe(task)

    def advance(self, steps: int = 1) -> None:
        self._at = min(self._at + steps * self._step, self._end)
        if (percent := round(self._at)) > self._percent:
            self._shown.advance(percent - self._percent)
            self._percent = percent

    def note(self, message: str) -> None:
        self._shown.note(message)


def forecast(recipe: Recipe) -> dict[str, float]:
    """Each task's title, in order, and roughly its CPU seconds on a PC."""
    soft = [plan for plan in recipe.passes if isinstance(plan, SoftPass)]
    costs = {task: cost for plan in soft for task, cost in _soft_tasks(plan).items()}
    if isinstance(last := recipe.passes[-1], StagedPass):
        return costs | _staged_tasks(last) | {"Choosing the threshold": last.mining_budget**0.5 / 1000}
    costs["Trying the whole cascade"] = 0.1 * last.held_mosaics
    costs |= {f"{plan.title}: setting final floors": 0.05 * plan.held_mosaics for plan in soft}
    return costs | {"Choosing the threshold": min(0.5 * last.held_mosaics, 11)}


def _soft_tasks(plan: SoftPass) -> dict[str, float]:
    name, costs = plan.title, {}
    tree = 2**plan.search.depth * plan.search.firsts * plan.search.sample / 4e7 + plan.batch / 4.5e5
    for title, trees, mosaics in plan.rounds():
        costs[f"{title}: mining"] = 0.013 * (plan.object_mosaics + plan.mosaic_size * mosaics)
        costs[f"{title}: growing trees"] = tree * len(trees)
    if plan.network:
        costs[f"{name}: finding boxes to place"] = 0.04 * plan.held_mosaics
        costs[f"{name}: training the network"] = 0.0017 * plan.network.steps * plan.network.blocks[0].units
    costs[f"{name}: setting floors"] = 0.06 * plan.held_mosaics
    return costs | ({f"{name}: finding boxes to place": 0.12 * plan.held_mosaics} if plan.box_trees else {})


def _staged_tasks(plan: StagedPass) -> dict[str, float]:
    """Each stage has a few more learners than the last, and its negatives are rarer."""
    final, costs = min(max(plan.final_rate, plan.negatives / plan.mining_budget), plan.false_rate), {}
    for number in range(1, ceil(log(final) / log(plan.false_rate)) + 1):
        costs[f"Stage {number}: finding negatives"] = 3e-7 * plan.negatives / plan.false_rate ** (number - 1)
        costs[f"Stage {number}: boosting"] = 0.1 * plan.feature_share * max(5 * number, plan.least_learners)
    return costs
