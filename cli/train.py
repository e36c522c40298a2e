"""`cascadec train`."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import command, option

from .options import camera_option, images_option, out_option, size
from .terminal import say, tell

if TYPE_CHECKING:
    from cascadec.trainer import Training

_POSITIVES = "Annotated pictures, or a folder with one cropped object per picture."
_NEGATIVES = "Pictures without the object.  [default: the positives, outside their boxes]"
_PRESETS = "The kind of model: fast, wild (for many poses), tiny, jorgensen, jorgensen-single or shen."
_EFFORT = "Train for a shorter or longer time, from 0.01 to 10. 0.1 is a quick try."


@command("train")
@option("--positives", type=Path, multiple=True, required=True, metavar="SET", help=_POSITIVES)
@option("--negatives", type=Path, multiple=True, metavar="SET", help=_NEGATIVES)
@out_option
@option("--preset", default="fast", metavar="NAME", help=_PRESETS)
@option("--window", type=size, metavar="WxH", help="The smallest box to find.  [default: from your boxes]")
@camera_option
@option("--label", multiple=True, metavar="NAME", help="Which boxes to learn. Several make one model for them all.")
@option("--all-labels", is_flag=True, help="Make one model for all the labels of the positives.")
@option("--max-positives", type=int, metavar="N", help="Learn from only N objects, chosen at random.")
@option("--seed", default=0, metavar="N", help="The same seed gives the same file.")
@option("--features", metavar="KIND", help="The kind of feature, such as haar, haar45 or covariance.")
@option("--learner", metavar="stump|histogram|fda|tree", help="The weak learner.")
@option("--bins", type=int, metavar="N", help="The number of bins in each histogram.")
@option("--no-mirror", is_flag=True, help="Do not learn from mirrored copies, as of letters or arrows.")
@option("--color", is_flag=True, help="Learn from colours too. The model then needs a colour camera.")
@option("--points", is_flag=True, help="Learn the points of the positives too, such as eyes or corners.")
@option("--max-flash", type=int, metavar="BYTES", help="Make the best model that fits in this flash.")
@option("--max-ram", type=int, metavar="BYTES", help="Make the best model that scans --frame in this RAM.")
@option("--effort", default=1.0, metavar="RATIO", help=_EFFORT)
@images_option
def run(
    positives: tuple[Path, ...],
    negatives: tuple[Path, ...],
    out: Path,
    no_mirror: bool,
    images: Path | None,
    **values: Any,  # the fields of Settings with the same names
) -> None:
    """Learn a detector from pictures."""
    from cascadec.compiler import estimate_flash, estimate_ram
    from cascadec.compiler.generating import usual_format
    from cascadec.trainer import Settings, train

    from .progress import shown_progress

    settings = Settings(mirror=not no_mirror, **values)
    try:
        with shown_progress() as progress:
            training = train(
                positives, negatives, out, settings, progress, images=images, flash=estimate_flash, ram=estimate_ram
            )
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from the last checkpoint.")
        raise
    say(f"Wrote {out}.", *training.lines())
    say(f"On a Cortex-M4: {_cost(training)}")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    model = os.path.join(os.curdir, out) if str(out).startswith("-") else str(out)  # noqa: PTH118 (Path drops "./")
    flags = ["--frame", "{}x{}".format(*settings.frame)] if settings.frame else []
    flags += ["--pixel-format", usual_format(training.model)] if training.model.color else []
    flags += ["--max-ram", str(settings.max_ram)] if settings.max_ram else []
    say("Next: " + join(["cascadec", "compile", model, "--target", "cortex-m4", *flags, "--out", "detector"]))


def _cost(training: "Training") -> str:
    from cascadec.compiler import Options, generate
    from cascadec.compiler.chips import measure
    from cascadec.compiler.generating import usual_format
    from cascadec.detector import CheckError, InputError

    try:
        options = Options("cortex-m4", frame=training.frame, pixel_format=usual_format(training.model), input="frame")
        cost = measure(generate(training.model, options), training.frames(4))
    except (CheckError, InputError) as error:  # the model is saved, and worth having all the same
        return f"not measured, as {error}"
    frame = "{}x{}".format(*training.frame)
    return f"{cost.mean:,} instructions a {frame} frame, {cost.flash:,} bytes of flash and {cost.ram:,} of RAM."
