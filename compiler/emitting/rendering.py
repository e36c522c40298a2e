"""Filling in templates, and the filters that they use."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from textwrap import fill, indent
from typing import Any
from unicodedata import normalize

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined

_LONGEST_CONSTANT = 30  # as C99 tells names apart by their first 63 characters


def render(template: str, **values: object) -> str:
    """Fill in a file of templates/."""
    return _environment().get_template(template).render(values)


def as_comment(text: str) -> str:
    """Users' text, fit for a C comment: anything that could end it, or continue its line, is spelled as a number."""
    return re.sub(r"[^A-Za-z0-9 _.,:;()+=<>!#&'-]", lambda match: f"[U+{ord(match[0]):04X}]", text)


def _string_literal(text: str) -> str:
    """Users' text as a C string. Octal escapes end by themselves, and leave no trigraph or comment."""
    escaped = re.sub(rb"[^A-Za-z0-9 _.,:;()+=<>!&'-]", lambda match: b"\\%03o" % match[0][0], text.encode())
    return f'"{escaped.decode()}"'


def _label_constants(labels: Sequence[str]) -> list[str]:
    """The end of a C identifier for each label. One that would be empty or taken gets the label's number."""
    taken = dict.fromkeys(["", "COUNT", "NAMES"])
    for number, label in enumerate(labels):
        letters = normalize("NFKD", label).upper().encode("ascii", "ignore").decode()
        constant = "_".join(re.findall("[A-Z0-9]+", letters))[:_LONGEST_CONSTANT].rstrip("_")
        while constant in taken:
            constant = f"{constant}_{number}".lstrip("_")
        taken[constant] = None
    return list(taken)[-len(labels) :]


def _literal(value: int) -> str:
    """A constant that keeps its sign and value whatever the width of int."""
    return "(-2147483647 - 1)" if value == -(2**31) else f"{value}u" if 2**31 <= value < 2**32 else str(value)


def _initialisers(records: Sequence[Any]) -> str:
    """Nested numbers in braces. Lines break between short records, and within long ones."""

    def braced(value: Any) -> str:
        if isinstance(value, int):
            return _literal(value)
        parts = [*map(braced, value)]
        return "{" + ("," if sum(map(len, parts)) < 100 else ", ").join(parts) + "}"

    return fill(", ".join(map(braced, records)), 116, break_long_words=False, break_on_hyphens=False)


def _lines(text: str, depth: int = 0) -> str:
    """Whole lines at that depth, or nothing. The preprocessor's stay at the margin."""
    text = text.strip("\n")
    return indent(text + "\n", " " * depth, lambda line: line[0] not in "#\n") if text else ""


def _paragraph(text: str) -> str:
    return _lines(text) + "\n" if text else ""


class _Macros:
    """The macros of a kind's template, with the kind as their first argument. One that it lacks gives nothing."""

    def __init__(self, kind: Any) -> None:
        self._kind, self._module = kind, _environment().get_template(kind.template).module

    def __getattr__(self, name: str) -> Callable[..., str]:
        return partial(getattr(self._module, name, lambda *_: ""), self._kind)

    def known_value(self, feature: tuple[int, ...]) -> str:
        """For a kind of feature: the value of one feature, in unrolled code."""
        return self.unrolled(feature) or self.value(self._kind.fields(feature))


class _OptionalCache(FileSystemBytecodeCache):
    """A full disk only costs time."""

    def dump_bytecode(self, bucket: Any) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("cascadec.templates", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.do"],
    )
    with suppress(OSError, RuntimeError):  # there may be no temporary folder that can be written to
        environment.bytecode_cache = _OptionalCache()
    environment.filters.update(
        comment=as_comment,
        literal=_literal,
        string_literal=_string_literal,
        label_constants=_label_constants,
        initialisers=_initialisers,
        lines=_lines,
        paragraph=_paragraph,
        macros=_Macros,
    )
    return environment
