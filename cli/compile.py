"""`cascadec compile`."""

from pathlib import Path
from typing import Any

from click import command, option

from .compile_options import as_options, compile_options
from .options import model_argument
from .terminal import say


@command("compile")
@model_argument
@option("--out", type=Path, required=True, metavar="DIR", help="The folder to write the library to.")
@compile_options
def run(model: str, out: Path, **values: Any) -> None:
    """Turn a model into integer-only C."""
    from cascadec.compiler import compile_model

    from .progress import shown_progress

    options = as_options(**values)
    with shown_progress() as progress:
        library = compile_model(model, out, options, progress)
    name, (width, height) = library.name, options.frame
    say(f"Wrote {out / name}.c and {name}.h for {options.target}, frames up to {width}x{height}.")
    say(f"Plan: {library.summary}.")
    say(f"Flash: about {library.flash:,} bytes")
    for size, use in (
        (library.ram_frame, f"{name}_detect, beside the frame"),
        (library.ram_rows, f"{name}_rows, with no frame"),
        (library.ram_video, f"{name}_track, beside the frame"),
        (library.ram_window, f"{name}_score_window"),
    ):
        if size:
            say(f"RAM: about {size:,} bytes for {use}")
    for line in library.cap_lines:
        say(f"Work: {line}")
    if library.ram_frame or library.ram_rows:
        say(f"Result: {library.result_bytes:,} bytes more, with room for {library.max_boxes:,} boxes (--max-boxes)")
    if tracking := library.tracking:
        say(
            f"Tracking: up to {tracking.max_objects:,} objects, in a work of {tracking.max_work:,} a frame (--max-work)"
        )
    for line in library.size_lines:
        say(f"Recall: {line}")
    if options.package == "web":
        say(f"Open {out / 'index.html'} in a browser to see it at work.")
