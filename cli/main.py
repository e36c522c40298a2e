"""The `cascadec` command. Commands import the other rooms only when they run, so that help appears at once."""

import atexit
import functools
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any

import typer

from . import compile, detect, evaluate, importing, inspect, train, verify

COMMANDS: dict[str, Callable[..., None]] = {
    "train": train.run,
    "detect": detect.run,
    "evaluate": evaluate.run,
    "compile": compile.run,
    "verify": verify.run,
    "import": importing.run,
    "inspect": inspect.run,
}


def _with_exit_status(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        from cascadec.detector import CheckError, InputError

        try:
            command(**arguments)
        except (CheckError, InputError, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise  # Typer ends quietly
            print(f"cascadec: {error}", file=sys.stderr)
            raise typer.Exit(1 if isinstance(error, CheckError) else 2) from None
        except SystemError as error:
            if not isinstance(error.__cause__, KeyboardInterrupt):
                raise
            raise error.__cause__ from None  # Ctrl-C as a compiled kernel returns

    return run


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cascadec {version('cascadec')}")
        raise typer.Exit


def _top(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Learn an object detector from pictures, and compile it to integer-only C for small chips."""


app = typer.Typer(
    callback=_top,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _name, _command in COMMANDS.items():
    app.command(_name)(_with_exit_status(_command))


def main() -> None:
    # Names may hold letters that a Windows pipe's code page lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Pillow warns of sizes that are within our limits, and of damaged metadata that we do not use.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its own would only spin beside ours
    gc.set_threshold(200_000)  # numba makes many objects as it loads, and next to no garbage
    atexit.register(gc.freeze)  # a last collection of numba's objects would take a third of a short command's time
    app(prog_name="cascadec")
