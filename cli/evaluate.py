"""`cascadec evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import argument, command, option

from .detect import hosted_detector
from .options import camera_option, images_option, json_option, label_option, model_argument, scan_options
from .terminal import say

if TYPE_CHECKING:
    from cascadec.trainer.evaluation import Evaluation


@command("evaluate")
@model_argument
@argument("dataset", type=Path, metavar="SET", help="Annotated pictures, or a folder without the object.")
@label_option
@images_option
@camera_option
@option("--held-out", is_flag=True, help="Keep to the set's own validation and test splits.")
@option("--by", metavar="COLUMN", help="Also give the recall for each value in this column of a CSV set.")
@json_option
@option("--report", type=Path, metavar="FILE.html", help="Write a page that shows misses and false positives.")
@scan_options
def run(
    model: str,
    dataset: Path,
    label: str | None,
    images: Path | None,
    frame: tuple[int, int] | None,
    held_out: bool,
    by: str | None,
    as_json: bool,
    report: Path | None,
    **scan: Any,
) -> None:
    """Measure recall and false positives on a set."""
    from cascadec.detector import Scan
    from cascadec.detector.io.files import check_output
    from cascadec.trainer.evaluation import evaluate

    from .progress import shown_progress

    if report is not None:
        check_output(report, "report")
    with shown_progress() as progress:
        evaluation = evaluate(
            model,
            dataset,
            Scan(**scan),
            label,
            images,
            progress,
            held_out=held_out,
            by=by,
            frame=frame,
            for_many=hosted_detector,
        )
        if report is not None:
            from cascadec.trainer.reports import write_report

            write_report(evaluation, report, progress)
            progress.note(f"Wrote {report}")
    say(*([json.dumps(evaluation.figures())] if as_json else _summary(evaluation)))


def _summary(evaluation: "Evaluation") -> list[str]:
    from cascadec.detector.wording import counted

    curve, point = evaluation.curve, evaluation.point
    false = (
        f"{counted(point.false_positives, 'false positive')} in {counted(len(evaluation.dataset.photos), 'picture')}"
    )
    if not curve.objects:
        return [f"The set marks no objects. At threshold {point.threshold}: {false}."]
    found = f"{point.found:,} of {counted(curve.objects, 'object')} ({curve.recall(point):.1%})"
    lines = [
        f"At threshold {point.threshold}: found {found}, with {false}.",
        f"Precision is {point.precision:.1%}, average precision {curve.average_precision:.1%}, "
        f"and a picture's count is off by {evaluation.count_error:.2f} on average.",
        *_point_lines(evaluation),
        *evaluation.misses.advice(evaluation.min_size),
        *(["", *_label_table(evaluation), "", "All labels together:"] if evaluation.labels else [""]),
    ]
    lines += ["false positives  recall  threshold"]
    for count, choice in evaluation.choices().items():
        lines.append(f"{f'at most {count}':>15}  {curve.recall(choice):6.1%}  {choice.threshold:9}")
    if evaluation.by is not None:
        groups = {value or "(blank)": group for value, group in evaluation.recall_by(evaluation.by).items()}
        width = max(map(len, [evaluation.by, *groups]))
        lines += ["", f"{evaluation.by:{width}}  objects    found  recall"]
        for value, group in groups.items():
            lines.append(f"{value:{width}}  {group.objects:7,}  {group.found:7,}  {group.recall:6.1%}")
    return lines


def _point_lines(evaluation: "Evaluation") -> list[str]:
    from cascadec.detector.wording import listed

    if errors := evaluation.point_errors:
        return [errors.describe(), *(f"  {name}: {error:.1%}" for name, error in errors.by_name.items())]
    names = listed(evaluation.model.point_names)
    return [f"No object that was found has any of the model's points: {names}."] if names else []


def _label_table(evaluation: "Evaluation") -> list[str]:
    width = max(map(len, ["label", *evaluation.labels]))
    lines = [f"{'label':{width}}  objects  recall  false positives  average precision  count error"]
    for label, part in evaluation.labels.items():
        lines.append(
            f"{label:{width}}  {part.curve.objects:7,}  {part.recall:6.1%}  {part.point.false_positives:15,}  "
            f"{part.curve.average_precision:17.1%}  {part.count_error:11.2f}"
        )
    recall = evaluation.mean(lambda part: part.recall)
    lines.append(f"{'mean':{width}}  {recall:15.1%}  {evaluation.mean_average_precision:34.1%}")
    for true, row in evaluation.confusions.items():
        lines += [
            f"Of {true}, {count:,} got the label {label}." for label, count in row.items() if count and label != true
        ]
    return lines
