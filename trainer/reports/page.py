"""The evaluation as one HTML page that needs no other file and runs no script."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from cascadec.detector.boxes import Box
from cascadec.detector.io.files import stamp, write_whole
from cascadec.detector.model.storage import model_id
from cascadec.detector.progress import SILENT, Progress
from cascadec.detector.scanning.options import plan_search

from ..evaluation import MIN_OVERLAP, Evaluation, Point
from ..misses import scanned_width
from ..overlaps import overlap
from ..sets import Mark
from . import charts
from .crops import FALSE, IGNORED, TILE, TRUE, Cut, cut_tiles
from .rejection import StageCount, count_windows

GALLERY_SIZE = 120
_STAGE_ROWS = 25
_ROW_ENDS = (0, *(4**power for power in range(10)))
_FALSE_POSITIVES = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


class _Figure(NamedTuple):
    jpeg: str  # in base 64
    name: str
    place: str
    remark: str
    label: str | None


def write_report(evaluation: Evaluation, path: Path | str, progress: Progress = SILENT) -> None:
    """Write the curve, thresholds to choose from, rejection by stage, and crops of the misses and false positives."""
    import jinja2  # here, as only a report needs it and every command would wait for it

    curve, point = evaluation.curve, evaluation.point
    stages, sampled = count_windows(evaluation, progress)
    engine = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = engine.from_string(files("cascadec.templates").joinpath("report.html.j2").read_text("utf-8")).render(
        label=evaluation.dataset.label if evaluation.model.labels and not evaluation.labels else evaluation.model.title,
        model_id=model_id(evaluation.model),
        search=plan_search(evaluation.model, evaluation.scan),
        pictures=len(evaluation.dataset.photos),
        curve=curve,
        point=point,
        count_error=evaluation.count_error,
        labels=evaluation.labels,
        mean_recall=evaluation.mean(lambda part: part.recall),
        mean_average_precision=evaluation.mean_average_precision,
        confusions=evaluation.confusions,
        by=evaluation.by,
        groups={} if evaluation.by is None else evaluation.recall_by(evaluation.by),
        thresholds=_thresholds(evaluation),
        recall_chart=charts.recall_chart(curve, point),
        survival_chart=charts.survival_chart(stages),
        plot=(charts.WIDTH, charts.HEIGHT),
        stages=_grouped(stages),
        windows=stages[0].entered,
        learners_run=sum(stage.entered * stage.learners for stage in stages),
        sampled=sampled,
        misses=_misses(evaluation),
        false_positives=_false_positives(evaluation),
        tile=TILE,
    )
    write_whole(Path(path), f"{page}\n<!-- {stamp('report')} -->\n".encode(errors="backslashreplace"), "report")


def _thresholds(evaluation: Evaluation) -> list[Point]:
    curve = evaluation.curve
    # Without objects every threshold finds as many, so the laxest ones are of interest.
    choices = evaluation.choices(_FALSE_POSITIVES).values() if curve.objects else map(curve.within, _FALSE_POSITIVES)
    return sorted({*choices, evaluation.point}, reverse=True)


def _grouped(stages: Sequence[StageCount]) -> list[tuple[int, StageCount]]:
    """Rows with their last stage. In a long cascade they end at stages 1, 4, 16, 64 and so on of each pass."""
    rows: list[tuple[int, StageCount]] = []
    for stage in stages:
        if len(stages) > _STAGE_ROWS and stage.learners and stage.stage - 1 not in _ROW_ENDS:
            row = rows.pop()[1]
            rows.append((stage.stage, row._replace(learners=row.learners + stage.learners, passed=stage.passed)))
        else:
            rows.append((stage.stage, stage))
    return rows


def _misses(evaluation: Evaluation) -> list[_Figure]:
    """An even sample of the objects that were not found, each with the likely reason."""
    search, photos = plan_search(evaluation.model, evaluation.scan), evaluation.dataset.photos
    hits = {(each.photo, each.mark): each.box.score for each in evaluation.curve.verdicts if each.outcome == "hit"}
    missed = [
        (number, at)
        for number, photo in enumerate(photos)
        for at, mark in enumerate(photo.marks)
        if not mark.ignore and hits.get((number, at), search.threshold - 1) < search.threshold
    ]
    count = min(len(missed), GALLERY_SIZE)
    false: dict[int, list[Box]] = {}
    for each in evaluation.curve.verdicts:
        if each.outcome == "false" and each.box.score >= search.threshold:
            false.setdefault(each.photo, []).append(each.box)
    cuts, remarks, labels = [], [], []
    for number, at in (missed[n * len(missed) // count] for n in range(count)):
        mark = photos[number].marks[at]
        near = [box for box in false.get(number, []) if overlap(box, mark) > 0.1]
        cuts.append(Cut(photos[number], mark, [(mark, TRUE), *((box, FALSE) for box in near)]))
        labels.append(label := evaluation.dataset.labels_in(photos[number])[at])
        mistaken = [box.label for box in near if label not in (None, box.label) and overlap(box, mark) > MIN_OVERLAP]
        if mistaken:
            remarks.append(f"taken for {mistaken[0]}")
        elif (number, at) in hits:
            remarks.append(f"score {hits[number, at]}")
        elif not search.min_size <= (width := scanned_width(mark, search.model.chain)) <= search.max_size:
            remarks.append("below --min-size" if width < search.min_size else "above --max-size")
        else:
            remarks.append("box is off" if near else "rejected")
    return _figures(cuts, remarks, labels)


def _false_positives(evaluation: Evaluation) -> list[_Figure]:
    """The strongest ones, with the marks around them."""
    false = [each for each in evaluation.curve.verdicts if each.outcome == "false"]
    cuts = []
    for each in false[: min(evaluation.point.false_positives, GALLERY_SIZE)]:
        photo = evaluation.dataset.photos[each.photo]
        marks: list[tuple[Box | Mark, str]] = [(mark, IGNORED if mark.ignore else TRUE) for mark in photo.marks]
        cuts.append(Cut(photo, each.box, [*marks, (each.box, FALSE)]))
    boxes = [each.box for each in false[: len(cuts)]]
    return _figures(cuts, [f"score {box.score}" for box in boxes], [box.label for box in boxes])


def _figures(cuts: Sequence[Cut], remarks: Sequence[str], labels: Sequence[str | None]) -> list[_Figure]:
    figures = []
    for (photo, box, _), tile, remark, label in zip(cuts, cut_tiles(cuts), remarks, labels, strict=True):
        jpeg = io.BytesIO()
        tile.save(jpeg, "JPEG", quality=85, subsampling=0)
        place = f"{photo.path.parent.name}/{photo.path.name}: {box.width:g}×{box.height:g} at {box.x:g}, {box.y:g}"
        figures.append(_Figure(base64.b64encode(jpeg.getvalue()).decode(), photo.path.name, place, remark, label))
    return figures
