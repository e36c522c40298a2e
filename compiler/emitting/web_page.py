"""The page that shows a library at work in a browser. It holds the library's own C as WebAssembly."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from ...detector.work import MAX_WORK
from ..library import Library
from ..lowering.tracking import TrackingCode
from ..tools.programs import ZIG, run_tool
from .rendering import render

PAGE = "index.html"

# Newer features of WebAssembly would shut out older phones. Bulk memory stands in for memset and memcpy.
_WASM_FLAGS = ("--target=wasm32-freestanding", "-mcpu=mvp+bulk_memory", "-O2", "-nostdlib", "-s", "-Wl,--no-entry")
_CALLS = "page-calls.c"  # no library's name has a hyphen


def page_files(library: Library) -> dict[str, str]:
    """By path within the output folder. None without `--package web`."""
    options, search, tracking = library.options, library.search, library.tracking
    if options.package != "web" or not tracking:
        return {}
    script, style = render("packages/web/page.js"), render("packages/web/page.css")
    reach = 4 * tracking.constants["SCORE_MARGIN"]  # from the default threshold to the laxest that changes anything
    page = render(
        "packages/web/index.html.j2",
        library=library,
        label=library.label,
        thresholds=(min(-reach, search.threshold), max(4 * reach, search.threshold)),
        sizes=(search.min_size, max(search.min_size, min(search.max_size, min(options.frame) * 2 // 3))),
        build={
            "frame": options.frame,
            "labels": search.model.labels,
            "points": search.model.point_names,
            "caps": _caps(tracking),
            "format": options.pixel_format,
            "color": search.model.color,
            "wasm": b64encode(_wasm(library)).decode(),
        },
        script=script,
        style=style,
        script_hash=_policy_hash(script),
        style_hash=_policy_hash(style),
    )
    return {PAGE: page}


def _wasm(library: Library) -> bytes:
    labels, points = library.search.model.labels, library.search.model.point_names
    calls = render(
        "packages/web/calls.c.j2", name=library.name, NAME=library.name.upper(), labels=labels, points=points
    )
    with TemporaryDirectory(prefix="cascadec-") as name:
        folder = Path(name)
        for path, text in (library.files | {_CALLS: calls}).items():
            (folder / path).write_text(text, encoding="utf-8")
        run_tool([*ZIG, *_WASM_FLAGS, _CALLS, "-o", "page.wasm"], folder)
        return (folder / "page.wasm").read_bytes()


def _caps(tracking: TrackingCode) -> list[int]:
    """The stops of the slider: the compiled cap, and round numbers from the least to ten times that."""
    round_numbers = (digits * 10**power for power in range(9) for digits in (10, 12, 15, 20, 25, 30, 40, 50, 60, 80))
    most = min(10 * tracking.max_work, MAX_WORK)
    return sorted({tracking.max_work, *(cap for cap in round_numbers if tracking.least_work <= cap <= most)})


def _policy_hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
