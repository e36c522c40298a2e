"""Text, numbers and names as people and their tools write them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cascadec.detector.errors import InputError

MAX_JSON_BYTES = 1_000_000_000
MAX_TEXT_BYTES = 200_000_000
MAX_YAML_BYTES = 250_000

FORMATS = "export COCO JSON, Pascal VOC, YOLO or CSV"

# A file with such words records how pictures were taken or stored, so its numbers are no boxes.
CAMERA_WORDS = re.compile(r"exposure|gains?\b|shutter|(?<![a-z])(lux|iso|bytes)(?![a-z])|temperature|latitude|focal")

_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?")
YES = frozenset({"true", "t", "yes", "y", "x"})
NO = frozenset({"", "false", "f", "no", "n", "unspecified", "-1"})


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    with opened(path) as file:
        if file.seek(0, 2) > limit:
            raise InputError(f"{path}: too large: such a file holds at most {limit:,} bytes")
        file.seek(0)
        return file.read()


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: not UTF-8 text: save the file as UTF-8") from error


def read_start(path: Path, length: int = 4096) -> str:
    """Enough of a file to tell its kind by, whatever it holds."""
    with opened(path) as file:
        return file.read(length).decode("utf-8-sig", "replace")


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """The place and the stripped text of each line that is neither blank nor a # comment."""
    for count, line in enumerate(read_text(path).splitlines(), 1):
        if (text := line.strip()) and not text.startswith("#"):
            yield f"{path}: line {count}", text


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def number(text: str | None, place: str) -> float:
    """A number with a decimal point or comma."""
    text = (text or "").strip().replace("−", "-")
    if not is_number(text):
        raise InputError(f"{place}: {quoted(text)} is not a number" if text else f"{place}: a number is missing")
    return float(text.replace(",", "."))


def flag(text: str | None, place: str) -> bool:
    word = folded(text or "")
    if word in YES or word in NO:
        return word in YES
    if not is_number(word) or number(word, place) not in (0, 1):
        raise InputError(f"{place}: {quoted(text or '')} is neither 0 nor 1")
    return number(word, place) == 1


def folded(name: str) -> str:
    """Equal for names that differ only in letter case, in spacing or in how their letters are stored."""
    return unicodedata.normalize("NFKC", " ".join(name.casefold().split()))


def natural(name: str) -> str:
    """A key that sorts names by their letters and by the values of their numbers."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), folded(name))


def quoted(text: str) -> str:
    """A user's text for a message: short, and with no control characters."""
    return repr(text if len(text) <= 120 else f"{text[:60]}…{text[-60:]}")
