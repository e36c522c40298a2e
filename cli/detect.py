"""`cascadec detect`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import argument, command, option

from .options import model_argument, scan_options
from .terminal import say, tell

if TYPE_CHECKING:
    from cascadec.detector import Box, Detector, Found, Scan


@command("detect")
@model_argument
@argument(
    "pictures", type=Path, nargs=-1, required=True, metavar="IMAGE_OR_FOLDER...", help="Subfolders are searched too."
)
@option("--csv", type=Path, metavar="FILE", help="Write the boxes here instead of printing them.")
@option("--draw", type=Path, metavar="DIR", help="Write each picture here with its boxes drawn.")
@option("--all", "keep_all", is_flag=True, help="Keep the boxes below the threshold too.")
@scan_options
def run(
    model: str, pictures: tuple[Path, ...], csv: Path | None, draw: Path | None, keep_all: bool, **values: Any
) -> None:
    """Find objects in pictures."""
    from cascadec.detector import KEEP_ALL, Scan, detect_files, load_model, save_csv
    from cascadec.detector.io.files import check_output, is_stream
    from cascadec.detector.wording import counted

    from .progress import shown_progress

    if keep_all:
        values["threshold"] = KEEP_ALL
    scan = Scan(**values)
    if csv is not None:
        check_output(csv, "table")
    with shown_progress() as progress:
        results = detect_files(loaded := load_model(model), pictures, scan, draw, progress, for_many=hosted_detector)
        if csv is None:
            for found in results:
                cut = f", and {_left_out(found, scan)}" if found.truncated else ""
                boxes = (f"  {box_text(box)}" for box in found.boxes)
                say(f"{found.path}: {counted(len(found.boxes), 'object')}{cut}", *boxes)
        else:
            count = save_csv(_noting_truncation(results, scan), csv, loaded)
            (tell if is_stream(csv) else say)(f"Wrote {counted(count, 'box', 'boxes')} to {csv}")


def hosted_detector(model: Any, scan: "Scan") -> "Detector":
    from cascadec.compiler.checks import HostedDetector  # short jobs need not wait for the compiler to load

    return HostedDetector(model, scan)


def box_text(box: "Box") -> str:
    label = "" if box.label is None else f"  {box.label}"
    points = "".join(f"  {name} {x:.2f},{y:.2f}" for name, (x, y) in box.points.items())
    return f"x {box.x}  y {box.y}  {box.width}x{box.height}  score {box.score}{label}{points}"


def _left_out(found: "Found", scan: "Scan") -> str:
    if len(found.boxes) == scan.max_boxes:
        return "weaker ones beyond --max-boxes"
    if scan.max_work is not None:
        return "perhaps others, as --max-work or the room for candidates ran out"
    return "perhaps others, as there were too many candidates to keep (a larger --min-size gives fewer)"


def _noting_truncation(results: Iterable["Found"], scan: "Scan") -> Iterator["Found"]:
    """Pass the results on, and then name the pictures that lack boxes, as the CSV cannot."""
    from cascadec.detector.wording import listed

    truncated: dict[str, list[str]] = {}
    for found in results:
        if found.truncated:
            truncated.setdefault(_left_out(found, scan), []).append(str(found.path))
        yield found
    for cause, names in truncated.items():
        tell(f"{listed(names)}: the boxes are truncated, and lack {cause}")
