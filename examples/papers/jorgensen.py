"""Reruns the experiments of Jörgensen's thesis, "AdaBoost and Histograms for Fast Face Detection" (KTH, 2006)."""

from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any
from unittest.mock import patch

import numpy as np
from lab import Lab, main
from output import Panel, draw, numbered, table
from survey import Survey, recall_at, recalls, stage_sizes
from toys import error, error_curves, rings

from cascadec.compiler import Options, generate
from cascadec.compiler.chips import measure
from cascadec.detector import Model, read_picture
from cascadec.detector.cascade import Cascade
from cascadec.detector.model import Pass, Stage
from cascadec.trainer.checkpoints import State
from cascadec.trainer.learning.staged import haar
from cascadec.trainer.learning.staged.learners import Histograms
from cascadec.trainer.learning.staged.screening import Screen
from cascadec.trainer.learning.staged.training import StagedTrainer
from cascadec.trainer.presets import JORGENSEN, JORGENSEN_SINGLE, at_effort, with_passes
from cascadec.trainer.recipe import Recipe

FACES = 3175
COLLECTIONS = ("cfp", "congress")  # the frontal portraits, which are most like the thesis's
BINS = (4, 8, 16)
FALSE_POSITIVES = (10, 50, 100, 215, 500)


def variants(recipe: Recipe) -> dict[str, Recipe]:
    """Discrete AdaBoost with stumps, and Real AdaBoost with histograms. As in the thesis, no window crosses an edge."""
    recipe = replace(recipe, border=0)
    return {"DAB": with_passes(recipe, learner="stump")} | {
        f"RAB-{bins}": with_passes(recipe, bins=bins) for bins in BINS
    }


def simulation(lab: Lab) -> None:
    """Figure 2.3."""

    def averaged(bins: int) -> Any:
        rngs = map(np.random.default_rng, range(max(round(20 * lab.effort), 1)))
        runs = [error_curves(Histograms(bins), rings(rng, 500), rings(rng, 500), 100) for rng in rngs]
        return np.mean(runs, axis=0).round(2).tolist()

    errors = {f"{bins} bins": lab.kept(f"rings-{bins}", partial(averaged, bins)) for bins in BINS}
    rows = [(name, own[-1], min(other), other[-1]) for name, (own, other) in errors.items()]
    table("The 2-D simulation: error in %", ("", "training, at round 100", "test, at best", "test, at 100"), rows)
    _draw_errors(lab, "simulation", errors, ("Training", "Test"), 100, 12)


def singles(lab: Lab) -> None:
    """Figures 5.1 and 5.2."""
    single = with_passes(JORGENSEN_SINGLE, least_learners=max(round(200 * lab.effort), 3))
    errors, curves = {}, {}
    for name, recipe in variants(single).items():
        model = lab.model(f"single-{name}", FACES, recipe)
        errors[name] = lab.kept(f"single-{name}-errors", partial(_errors_by_round, lab, model, recipe))
        curves[name] = lab.kept(f"single-{name}", partial(_single_curve, lab, model))
    rows = [(name, *(each[:rounds][-1] for each in pair for rounds in (10, 30, 200))) for name, pair in errors.items()]
    header = [f"{side}, {rounds}" for side in ("training", "validation") for rounds in (10, 30, 200)]
    table("Single classifiers: error in % after so many rounds", ("", *header), rows)
    _draw_errors(lab, "errors", errors, ("Training", "Validation"), 30, 12)
    _show_curves(lab, "single", "Single classifiers of 200 features", curves)


def cascades(lab: Lab) -> None:
    """Table 5.1 and Figures 5.3 and 5.4."""
    models = _cascades(lab)
    found = {name: lab.kept(f"cascade-{name}", partial(_by_stage, lab, model)) for name, model in models.items()}
    stages = range(1, max(len(each["Weak learners"]) for each in found.values()) + 1)
    for title in ("Weak learners", "Windows evaluated", "False negatives", "False positives"):
        table(f"Table 5.1: {title}", ("stage", *stages), [(name, *each[title]) for name, each in found.items()])
    work = {name: np.multiply(each["Weak learners"], each["Windows evaluated"]) / 1e6 for name, each in found.items()}
    rows = [
        (name, sum(stage_sizes(model)), round(work[name].sum()), model.training["cpu_seconds"])
        for name, model in models.items()
    ]
    table("Totals", ("", "weak learners", "million evaluations", "CPU seconds to train"), rows)
    lines = {name: numbered(list(accumulate(each))) for name, each in work.items()}
    panel = Panel("Weak learners evaluated on MIT+CMU", "stage", "millions, so far", lines, marker=".")
    draw(lab.out / "jorgensen-evaluations.svg", [panel])
    _show_curves(lab, "cascades", "Cascades", {name: each["curve"] for name, each in found.items()})


def controls(lab: Lab) -> None:
    """Whether our stages are longer than the thesis's because of screening, or because of the faces."""
    recipe = variants(JORGENSEN)["RAB-8"]
    models = {"as above": lab.model("cascade-RAB-8", FACES, recipe)}
    with patch.object(haar, "SCREENS", [Screen(draws=8192, bins=8, kept=500, task=512)]):
        models["hardly screened"] = lab.model("control-unscreened", FACES, with_passes(recipe, final_rate=0.03))
    studio = Lab(lab.data, lab.out, lab.effort, ["congress"])
    models["studio portraits only"] = studio.model("control-studio", FACES, recipe)
    sizes = {name: stage_sizes(model) for name, model in models.items()}
    stages = range(1, max(map(len, sizes.values())) + 1)
    table("RAB-8: weak learners", ("stage", *stages), [(name, *each) for name, each in sizes.items()])


def chip(lab: Lab) -> None:
    """What the thesis could not measure."""
    frames = [read_picture(path) for path in sorted((lab.data / "frames").glob("*.pgm"))]

    def cost(model: Model) -> list[float]:
        library = generate(model, Options(target="cortex-m0", input="frame"))
        measured = measure(library, frames[: max(round(len(frames) * lab.effort), 1)])
        return [round(measured.mean / 1e6, 1), measured.flash, measured.ram]

    rows = [(name, *lab.kept(f"chip-{name}", partial(cost, model))) for name, model in _cascades(lab).items()]
    table("Cortex-M0, 320×240", ("", "million instructions a frame", "flash", "RAM"), rows)


def _cascades(lab: Lab) -> dict[str, Model]:
    return {name: lab.model(f"cascade-{name}", FACES, recipe) for name, recipe in variants(JORGENSEN).items()}


def _by_stage(lab: Lab, model: Model) -> dict[str, Any]:
    survey = Survey(model, lab.test_photos, least=1)
    missed, false = survey.mistakes()
    return {
        "Weak learners": stage_sizes(model),
        "Windows evaluated": survey.entering[:-1],
        "False negatives": missed,
        "False positives": false,
        "curve": recalls(survey.curve(survey.stages - 1), 600),  # the last stage ranks, and rejects nothing
    }


def _single_curve(lab: Lab, model: Model) -> list[float]:
    return recalls(Survey(model, lab.test_photos, least=1).curve(1), 600)


def _errors_by_round(lab: Lab, model: Model, recipe: Recipe) -> list[list[float]]:
    """On the very sets that the model was trained and validated on."""
    recipe = at_effort(recipe, lab.effort)
    training = StagedTrainer(lab.job(FACES), recipe, *recipe.passes, State())
    training.refill()
    alone = [Pass("haar", (24, 24), (Stage((each,), 0),), False) for each in model.chain.gate.stages[0].learners]
    curves = []
    for windows, positives in training.sets():
        sums = accumulate(Cascade(each).run_patches(windows).sums for each in alone)
        curves.append([round(error(each, positives), 2) for each in sums])
    return curves


def _draw_errors(lab: Lab, name: str, errors: dict[str, Any], sides: tuple[str, str], rounds: int, top: float) -> None:
    panels = [
        Panel(side, "round", "error, %", {k: numbered(pair[n][:rounds]) for k, pair in errors.items()}, None, (0, top))
        for n, side in enumerate(sides)
    ]
    draw(lab.out / f"jorgensen-{name}.svg", panels)


def _show_curves(lab: Lab, name: str, title: str, curves: dict[str, list[float]]) -> None:
    rows = [(label, *(recall_at(curve, false) for false in FALSE_POSITIVES)) for label, curve in curves.items()]
    table(f"{title}: recall in % on MIT+CMU", ("false positives", *FALSE_POSITIVES), rows)
    lines = {label: numbered(curve, 0) for label, curve in curves.items()}
    draw(lab.out / f"jorgensen-{name}.svg", [Panel(title, "false positives", "recall, %", lines, (0, 600), (40, 95))])


PARTS = {"simulation": simulation, "singles": singles, "cascades": cascades, "chip": chip, "controls": controls}

if __name__ == "__main__":
    main(__doc__, COLLECTIONS, PARTS)
