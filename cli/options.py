"""Arguments and options that several commands take. The library checks the values, for Python's callers too."""

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from click import BadParameter, argument, option

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
    """Several options as one decorator."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def size(text: str) -> tuple[int, int]:
    """Width and height from WxH."""
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if not match:
        raise BadParameter(f"{text!r} is not a width and a height such as 320x240")
    return int(match[1]), int(match[2])


def work(text: str) -> int:
    """A number from 1500000, 1.5M or 800k."""
    match = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})\s*([kmg]?)\s*", text.lower())
    number = match and Fraction(match[1]) * 1000 ** ("", "k", "m", "g").index(match[2])
    if number is None or number.denominator != 1:
        raise BadParameter(f"{text!r} is not a whole amount of work such as 1500000, 1.5M or 800k")
    return int(number)


model_argument = argument("model", help="A model file, or a shipped model such as face.")
out_option = option("--out", type=Path, required=True, metavar="MODEL.json", help="The model file to write.")
label_option = option("--label", metavar="NAME", help="Which boxes to use, in a set with several labels.")
images_option = option(
    "--images", type=Path, metavar="DIR", help="Where the pictures are, if the set does not say so itself."
)
camera_option = option("--frame", type=size, metavar="WxH", help="Shrink each picture to fit the camera's frame.")
json_option = option("--json", "as_json", is_flag=True, help="Print one JSON object.")

_FORMATS = "What the camera gives: gray, yuyv, uyvy, rgb565le, rgb565be, rgb888 or bgr888."
# Each is the field of Scan with the same name.
scan_options = together(
    option(
        "--min-size",
        type=int,
        metavar="PX",
        help="The narrowest box to look for. Raise it to save time.  [default: the model's]",
    ),
    option("--max-size", type=int, metavar="PX", help="The widest box to look for.  [default: the model's]"),
    option(
        "--scale-step",
        type=float,
        metavar="RATIO",
        help="From one size of box to the next, 1.03 to 2.  [default: the model's]",
    ),
    option("--threshold", default=0, metavar="SCORE", help="Drop boxes that score less."),
    option("--max-boxes", type=int, metavar="N", help="Keep only the best N boxes of a picture."),
    option(
        "--max-work", type=work, metavar="N", help="The most instructions for a frame on a Cortex-M4, such as 1.5M."
    ),
    option("--pixel-format", metavar="FORMAT", help=_FORMATS),
    option("--rotate", default=0, metavar="90|180|270", help="Objects appear turned clockwise by this angle."),
    option("--mirror", is_flag=True, help="Objects appear mirrored left to right."),
)
