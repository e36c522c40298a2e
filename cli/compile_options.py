"""The options that `compile` and `verify` share."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import option

from .options import scan_options, size, together

if TYPE_CHECKING:
    from cascadec.compiler import Options

# By their files, as importing the compiler would keep help waiting.
_TARGET_FILES = sorted((Path(__file__).parents[1] / "compiler" / "targets").glob("[!_]*.py"))
_TARGETS = ", ".join(file.stem.replace("_", "-") for file in _TARGET_FILES) + "."
_INPUTS = (
    "Which calls to generate: for whole frames, for rows, for both, for frames and the tracker (video), for all three, "
    "or only for one window.  [default: both; some packages add the tracker]"
)

# Each is the field of Options with the same name.
compile_options = together(
    option("--target", default="generic", metavar="TARGET", help=_TARGETS),
    option(
        "--frame", type=size, default="320x240", metavar="WxH", help="The largest frame that the code will be given."
    ),
    option("--name", metavar="NAME", help="The prefix of the files and C names.  [default: the model's name]"),
    scan_options,
    option("--input", metavar="frame|rows|both|video|all|window", help=_INPUTS),
    option("--max-flash", type=int, metavar="BYTES", help="Make the fastest code that fits this flash."),
    option("--max-ram", type=int, metavar="BYTES", help="Make the fastest code that fits this RAM."),
    option("--package", metavar="arduino|cmake|esp-idf|web", help="Add build files and examples, or a live web page."),
)


def as_options(**values: Any) -> "Options":
    """Options from the values of `compile_options`."""
    from cascadec.compiler import Options
    from cascadec.detector import Scan

    names = {field.name for field in fields(Scan)} - {field.name for field in fields(Options)}
    scan = Scan(**{name: values.pop(name) for name in names & values.keys()})
    return Options(scan=scan, pixel_format=values.pop("pixel_format") or "gray", **values)
