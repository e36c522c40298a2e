"""`cascadec train`."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from .options import Images, Label, ModelOut, parse_size

if TYPE_CHECKING:
    from cascadec.trainer import Training


def run(
    *,
    positives: Annotated[
        list[Path], Option(metavar="SET", help="Annotated pictures, or a folder with one cropped object per picture.")
    ],
    negatives: Annotated[
        list[Path] | None, Option(metavar="SET", help="Pictures without the object.  [default: around the positives]")
    ] = None,
    out: ModelOut,
    preset: Annotated[
        str, Option(metavar="fast|tiny|jorgensen|shen", help="Defaults for the options below. Also jorgensen-single.")
    ] = "fast",
    window: Annotated[str | None, Option(metavar="WxH", help="[default: from the boxes' shape]")] = None,
    label: Label = None,
    max_positives: Annotated[int | None, Option(metavar="N", help="Draw this many objects at random.")] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same file.")] = 0,
    features: Annotated[str | None, Option(metavar="KIND", help="Such as haar, haar45 or covariance.")] = None,
    learner: Annotated[str | None, Option(metavar="stump|histogram|fda|tree", help="The weak learner.")] = None,
    bins: Annotated[int | None, Option(metavar="N", help="Of each histogram.")] = None,
    no_mirror: Annotated[bool, Option("--no-mirror", help="For objects with a handedness.")] = False,
    max_flash: Annotated[int | None, Option(metavar="BYTES", help="Make the best model of this size.")] = None,
    effort: Annotated[
        float, Option(metavar="RATIO", help="Scales the samples and the mining, and so the time: 0.1 is a quick try.")
    ] = 1.0,
    images: Images = None,
) -> None:
    """Learn a detector from pictures."""
    from cascadec.compiler import estimate_flash
    from cascadec.trainer import Settings, train

    from .progress import shown_progress

    settings = Settings(
        preset=preset,
        window=None if window is None else parse_size(window, "--window"),
        label=label,
        max_positives=max_positives,
        seed=seed,
        features=features,
        learner=learner,
        bins=bins,
        mirror=not no_mirror,
        max_flash=max_flash,
        effort=effort,
    )
    try:
        with shown_progress() as progress:
            training = train(positives, negatives or [], out, settings, progress, images=images, flash=estimate_flash)
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoint.", file=sys.stderr)
        raise
    print(f"Wrote {out}.", *training.lines(), sep="\n", flush=True)
    print(f"On a Cortex-M4: {_cost(training)}")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    model = os.path.join(os.curdir, out) if str(out).startswith("-") else str(out)  # noqa: PTH118 (Path drops "./")
    print("Next:", join(["cascadec", "compile", model, "--target", "cortex-m4", "--out", "detector"]))


def _cost(training: "Training") -> str:
    from cascadec.compiler import Options, generate
    from cascadec.compiler.chips import measure
    from cascadec.detector import CheckError, InputError

    try:
        cost = measure(generate(training.model, Options("cortex-m4", input="frame")), training.frames(4))
    except (CheckError, InputError) as error:  # the model is saved, and worth having all the same
        return f"not measured, as {error}"
    return f"{cost.mean:,} instructions a 320x240 frame, {cost.flash:,} bytes of flash and {cost.ram:,} of RAM."
