"""`cascadec verify`."""

from pathlib import Path
from typing import Any

from click import UsageError, argument, command, option

from .compile_options import as_options, compile_options
from .options import model_argument
from .terminal import say

_VIDEOS = (".avi", ".mkv", ".mov", ".mp4", ".webm")


@command("verify")
@model_argument
@argument(
    "pictures",
    type=Path,
    nargs=-1,
    metavar="[IMAGE_OR_FOLDER]...",
    help="Pictures, or videos with --input video. Without any, verify makes its own.",
)
@compile_options
@option(
    "--cflags",
    default="",
    show_default=False,
    metavar="FLAGS",
    help='Your own C compiler flags, such as "-Os -mfloat-abi=hard".',
)
@option("--clock", type=float, metavar="MHZ", help="Also estimate cycles and milliseconds at this clock.")
def run(model: str, pictures: tuple[Path, ...], cflags: str, clock: float | None, **values: Any) -> None:
    """Check that the C equals the Python reference, bit for bit."""
    from cascadec.compiler.checks import verify
    from cascadec.detector.io.pictures import list_pictures

    from .progress import shown_progress

    with shown_progress() as progress:
        options = as_options(**values)
        videos = [path for path in pictures if path.suffix.lower() in _VIDEOS and path.is_file()]
        if videos and not options.takes_video:
            raise UsageError(f"{videos[0]} is a video: add --input video to check the tracker on it")
        verification = verify(
            model, pictures if options.takes_video else list_pictures(pictures), options, progress, cflags, clock
        )
    say(*str(verification).split("\n"))
