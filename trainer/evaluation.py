"""How well detections agree with a set's true boxes."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, product, zip_longest
from math import frexp
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, NamedTuple

import numpy as np

from cascadec.detector.boxes import Box
from cascadec.detector.errors import InputError
from cascadec.detector.io.batch import MANY_PICTURES
from cascadec.detector.model import MAX_LABELS, Model, Size
from cascadec.detector.model.storage import ModelSource, load_model
from cascadec.detector.parallel import in_parallel
from cascadec.detector.progress import SILENT, Progress
from cascadec.detector.reference import Detector
from cascadec.detector.scanning.options import DEFAULT_SCAN, KEEP_ALL, Scan, check_frame, plan_search
from cascadec.detector.wording import listed

from .misses import Misses, count_misses
from .overlaps import overlap
from .points.errors import PointErrors, point_errors
from .sets import Dataset, Mark, check_color, describe_unlabelled, read_labelled
from .sets.text import folded, natural, quoted

MIN_OVERLAP = 0.5
USUAL_FALSE_POSITIVES = (0, 10, 31, 50, 100, 215)  # the counts at which papers on faces give their recall


class Verdict(NamedTuple):
    """What one detection counts as."""

    photo: int
    box: Box
    outcome: Literal["hit", "ignored", "false"]
    mark: int | None  # which of the photo's marks it lies on


class Point(NamedTuple):
    """What the boxes that score `threshold` or more amount to."""

    threshold: int
    found: int
    false_positives: int

    @property
    def precision(self) -> float:
        """The share of the boxes that are right, or 0 without boxes."""
        return self.found / max(self.found + self.false_positives, 1)


@dataclass(frozen=True)
class Curve:
    """Objects found against false positives, at every threshold that makes a difference."""

    objects: int
    verdicts: tuple[Verdict, ...]  # best score first
    points: tuple[Point, ...]  # strictest first; the first keeps no box

    def within(self, false_positives: int) -> Point:
        """The laxest point that has at most this many false positives."""
        return self.points[bisect_right(self.points, false_positives, key=lambda point: point.false_positives) - 1]

    def at(self, threshold: int) -> Point:
        """What a threshold gives."""
        last = bisect_right(self.points, -threshold, key=lambda point: -point.threshold) - 1
        return self.points[max(last, 0)]._replace(threshold=threshold)

    def recall(self, point: Point) -> float:
        return point.found / self.objects if self.objects else 0.0

    def recall_at(self, false_positives: int) -> float:
        """The share of the objects, from 0 to 1, that can be found with at most this many false positives."""
        return self.recall(self.within(false_positives))

    @property
    def average_precision(self) -> float:
        """The area under the curve of precision against recall, each point taking the best precision from there on."""
        best = np.maximum.accumulate([point.precision for point in reversed(self.points)])[::-1]
        return float(np.diff([self.recall(point) for point in self.points]) @ best[1:])


class GroupRecall(NamedTuple):
    """How many of the objects that share a value in some column were found."""

    objects: int
    found: int

    @property
    def recall(self) -> float:
        return self.found / self.objects


@dataclass(frozen=True)
class Evaluation:
    """How a model did on a set. With several labels, a box is a hit only on an object of its own."""

    model: Model
    scan: Scan
    dataset: Dataset
    curve: Curve
    by: str | None = None  # the column that the figures and the report break recall down by

    @property
    def point(self) -> Point:
        """What the scan's threshold gives."""
        return self.curve.at(self.scan.threshold)

    @cached_property
    def labels(self) -> dict[str, "Evaluation"]:
        """How it did on each of several labels."""
        parts = {}
        for label in self.dataset.labels:
            dataset = self.dataset.keeping(label)
            curve = match([photo.marks for photo in dataset.photos], self._boxes(KEEP_ALL, label))
            parts[label] = replace(self, dataset=dataset, curve=curve)
        return parts

    def mean(self, figure: Callable[["Evaluation"], float]) -> float:
        """A figure's mean over the labels of which the set has objects."""
        return fmean([figure(part) for part in self.labels.values() if part.curve.objects] or [0])

    @property
    def mean_average_precision(self) -> float:
        return self.mean(lambda part: part.curve.average_precision) if self.labels else self.curve.average_precision

    @property
    def confusions(self) -> dict[str, dict[str, int]]:
        """For each true label, how many of its objects got a box of each label at the scan's threshold."""
        photos, labels = self.dataset.photos, self.dataset.labels
        true = [self.dataset.labels_in(photo) for photo in photos]
        verdicts = match([photo.marks for photo in photos], self._boxes(self.scan.threshold)).verdicts
        pairs = Counter((true[v.photo][v.mark or 0], v.box.label) for v in verdicts if v.outcome == "hit")
        return {label: {found: pairs[label, found] for found in labels} for label in labels}

    def rescored(self, model: Model) -> "Evaluation":
        """What the same model with another zero would give, for one label."""
        shift = self.model.zero - model.zero
        boxes = [[box._replace(score=box.score + shift) for box in each] for each in self._boxes(KEEP_ALL)]
        return replace(self, model=model, curve=match([photo.marks for photo in self.dataset.photos], boxes))

    def _boxes(self, threshold: int, label: str | None = None) -> list[list[Box]]:
        boxes: list[list[Box]] = [[] for _ in self.dataset.photos]
        for photo, box, *_ in self.curve.verdicts:
            if box.score >= threshold and label in (None, box.label):
                boxes[photo].append(box)
        return boxes

    @property
    def recall(self) -> float:
        """At the scan's threshold."""
        return self.curve.recall(self.point)

    @property
    def count_error(self) -> float:
        """The mean over the pictures of the difference between the numbers of boxes and of objects."""
        errors = [-sum(not mark.ignore for mark in photo.marks) for photo in self.dataset.photos]
        for verdict in self.curve.verdicts:
            errors[verdict.photo] += verdict.outcome != "ignored" and verdict.box.score >= self.scan.threshold
        return sum(map(abs, errors)) / max(len(errors), 1)

    @cached_property
    def point_errors(self) -> PointErrors | None:
        """Of the objects found at the scan's threshold, if the model and the set have points of the same names."""
        hits = (
            (self.dataset.photos[photo], self.dataset.photos[photo].marks[mark or 0], box)
            for photo, box, outcome, mark in self.curve.verdicts
            if outcome == "hit" and box.score >= self.scan.threshold
        )
        return point_errors(self.model.point_names, hits) if self.model.points else None

    @property
    def min_size(self) -> int:
        """The width of the narrowest box that the scan looks for."""
        return plan_search(self.model, self.scan).min_size

    @property
    def misses(self) -> Misses:
        """The objects that the scan's threshold misses, by cause."""
        return count_misses(self.dataset.photos, self._hits(self.scan.threshold), plan_search(self.model, self.scan))

    def _hits(self, threshold: int) -> set[tuple[int, int | None]]:
        return {(v.photo, v.mark) for v in self.curve.verdicts if v.outcome == "hit" and v.box.score >= threshold}

    def recall_by(self, column: str, threshold: int | None = None) -> dict[str, GroupRecall]:
        """The recall for each value in a column of a CSV set, at this threshold or else the scan's."""
        hits = self._hits(self.scan.threshold if threshold is None else threshold)
        groups = _groups(self.dataset, column)
        return {value: GroupRecall(len(marks), len(hits.intersection(marks))) for value, marks in groups.items()}

    def choices(self, false_positives: Sequence[int] = USUAL_FALSE_POSITIVES) -> dict[int, Point]:
        """For each number of false positives, the strictest threshold that finds the most within it."""
        strictest = {point.found: point for point in reversed(self.curve.points)}
        return {count: strictest[self.curve.within(count).found] for count in false_positives}

    def figures(self) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        choices = self.choices()
        figures = {
            "label": self.dataset.label,
            "images": len(self.dataset.photos),
            "objects": self.curve.objects,
            **self.point._asdict(),
            "recall": self.recall,
            "precision": self.point.precision,
            "average_precision": self.curve.average_precision,
            "count_error": self.count_error,
            "misses": self.misses._asdict(),
            "recall_at": {str(count): self.curve.recall(point) for count, point in choices.items()},
            "threshold_at": {str(count): point.threshold for count, point in choices.items()},
        }
        if errors := self.point_errors:
            figures |= {
                "point_error": errors.mean,
                "point_errors": errors.by_name,
                "objects_with_points": errors.objects,
            }
        if self.labels:
            figures |= {
                "mean_average_precision": self.mean_average_precision,
                "mean_recall": self.mean(lambda part: part.recall),
                "labels": {label: part.figures() for label, part in self.labels.items()},
                "confusions": self.confusions,
            }
        if self.by is None:
            return figures
        within = {str(count): self.recall_by(self.by, point.threshold) for count, point in choices.items()}
        groups = {
            value: group._asdict() | {"recall": group.recall, "recall_at": {n: within[n][value].recall for n in within}}
            for value, group in self.recall_by(self.by).items()
        }
        return figures | {"by": self.by, "recall_by": groups}


def evaluate(
    model: ModelSource,
    dataset: Dataset | Path | str,
    scan: Scan = DEFAULT_SCAN,
    label: str | None = None,
    images: Path | str | None = None,
    progress: Progress = SILENT,
    *,
    held_out: bool = False,
    by: str | None = None,
    frame: Size | None = None,
    for_many: Callable[[ModelSource, Scan], Detector] = Detector,
) -> Evaluation:
    """Run a model on a set, on all cores. Among a set's labels, the model's own are the default.

    A plain folder has no objects, so it measures false positives alone. `held_out` keeps to the set's own validation
    and test splits. `by` names a column of a CSV set, for each of whose values recall is given too. `frame`
    shrinks each picture, with its boxes, to fit a camera's frame. `for_many` is as for `detect_files`.
    """
    check_frame(frame)
    model = load_model(model)
    plan_search(model, scan)  # to refuse a bad threshold too
    if not isinstance(dataset, Dataset):
        labelled = read_labelled(dataset, images, attribute=by or "")
        own = model.title if len(labelled.labels) > 1 and labelled.has(model.title) else None
        label = own if label is None else label
        dataset = labelled.everything if model.labels and label is None else labelled.select(label)
    elif label is None:
        label = dataset.label
    dataset = (_of_labels(dataset, model.labels, label) if model.labels else dataset).within(frame)
    if held_out:
        dataset = replace(dataset, photos=tuple(photo for photo in dataset.photos if photo.split == "held-out"))
        if not dataset.photos:
            raise InputError("--held-out: the set has no splits of its own: it needs a train part, and val or test")
    if by is not None:
        _groups(dataset, by)  # to refuse a wrong name before the long part
    for line in describe_unlabelled(dataset.unlabelled):
        progress.note(f"Leaving out {line}")
    if model.color:
        check_color(dataset.photos, "the model needs colour, and most of the pictures are grey")
    make = for_many if len(dataset.photos) >= MANY_PICTURES else Detector
    detector = make(model, replace(scan, threshold=KEEP_ALL))
    progress.start("Evaluating", len(dataset.photos))
    detections = []
    for boxes in in_parallel(lambda photo: detector(photo.pixels(model.color)), dataset.photos):
        detections.append([box for box in boxes if not dataset.label or box.label in (None, dataset.label)])
        progress.advance()
    labels = [dataset.labels_in(photo) for photo in dataset.photos]
    return Evaluation(model, scan, dataset, match([photo.marks for photo in dataset.photos], detections, labels), by)


def _of_labels(dataset: Dataset, labels: tuple[str, ...], chosen: str | None) -> Dataset:
    """The boxes of a model's several labels, or of the one that is chosen, spelt as the model spells them."""
    known, spelt = listed(list(map(quoted, labels)), MAX_LABELS), {folded(name): name for name in labels}
    if chosen is not None:
        if folded(chosen) not in spelt:
            raise InputError(f"--label: the model has no label {quoted(chosen)}, only {known}")
        return dataset.keeping(spelt[folded(chosen)])
    pairs = (pair for photo in dataset.photos for pair in zip_longest(photo.marks, photo.labels, fillvalue=None))
    present = {name for mark, name in pairs if mark and not mark.ignore}
    if present and present.isdisjoint(spelt):
        raise InputError(f"the set's boxes have none of the model's labels, {known}: name theirs with --label")
    return dataset.keeping(*labels)


def match(
    marks: Sequence[Sequence[Mark]], detections: Sequence[Sequence[Box]], labels: Sequence[Sequence[str | None]] = ()
) -> Curve:
    """Judge each photo's detections by its marks. Given the marks' `labels`, one that has one takes no other's box.

    Best score first, a detection takes the mark that it overlaps most among those not yet found. It is false unless
    they share more than half of their union, so a second box on one object is false. Ignored marks are never used up.
    """
    photos = enumerate(zip(marks, labels or [[None] * len(each) for each in marks], detections, strict=True))
    verdicts = [verdict for number, photo in photos for verdict in _judge(number, *photo)]
    verdicts.sort(key=lambda verdict: -verdict.box.score)
    points = [Point(verdicts[0].box.score + 1 if verdicts else 0, 0, 0)]
    for score, tied in groupby(verdicts, key=lambda verdict: verdict.box.score):
        outcomes = [verdict.outcome for verdict in tied]
        last = points[-1]
        points.append(Point(score, last.found + outcomes.count("hit"), last.false_positives + outcomes.count("false")))
    return Curve(sum(not mark.ignore for true in marks for mark in true), tuple(verdicts), tuple(points))


def _judge(photo: int, marks: Sequence[Mark], labels: Sequence[str | None], boxes: Sequence[Box]) -> list[Verdict]:
    boxes = sorted(boxes, key=lambda box: (box.score, box), reverse=True)
    found: set[tuple[object, ...]] = set()  # by place, so that a mark that is listed twice is found once
    verdicts = []
    for box, overlapping in zip(boxes, _overlapping(marks, boxes), strict=True):
        own = [(share, n) for share, n in overlapping if labels[n] in (None, box.label)]
        free = [(share, marks[n], n) for share, n in own if (marks[n][:4], labels[n]) not in found]
        if not free:
            verdicts.append(Verdict(photo, box, "false", None))
            continue
        _, mark, number = max(free)
        verdicts.append(Verdict(photo, box, "ignored" if mark.ignore else "hit", number))
        if not mark.ignore:
            found.add((mark[:4], labels[number]))
    return verdicts


def _overlapping(marks: Sequence[Mark], boxes: Sequence[Box]) -> Iterator[list[tuple[float, int]]]:
    """For each box, the overlap and the number of each mark that it overlaps enough.

    Such a mark holds the box's centre and is within twice its size. So marks are filed in grids, one for each power
    of two, and a box is compared only with those in three cells.
    """

    def level(box: Mark | Box) -> int:
        return frexp(max(box.width, box.height, 1))[1]

    cells = defaultdict(list)
    for number, mark in enumerate(marks):
        side = 2 ** level(mark)
        columns, rows = ({at // side, (at + length) // side} for at, length in (mark[0:4:2], mark[1:4:2]))
        for column, row in product(columns, rows):
            cells[side, column, row].append(number)
    for box in boxes:
        x, y = box.x + box.width / 2, box.y + box.height / 2
        sides = (2 ** (level(box) + step) for step in (-1, 0, 1))
        near = [number for side in sides for number in cells.get((side, x // side, y // side), [])]
        shares = overlap(box, [marks[number][:4] for number in near]).tolist() if near else []
        yield [(share, number) for share, number in zip(shares, near, strict=True) if share > MIN_OVERLAP]


def _groups(dataset: Dataset, column: str) -> dict[str, list[tuple[int, int]]]:
    """For each value in a column, in natural order, the numbers of the photo and of the mark of each object."""
    headings = dict.fromkeys(heading for photo in dataset.photos for cells in photo.columns for heading in cells)
    wanted = [heading for heading in headings if folded(heading) == folded(column)]
    if not wanted:
        others = f"only {listed(list(map(quoted, headings)), 30)}" if headings else "as it is not a CSV of boxes"
        raise InputError(f"--by: the set has no column {quoted(column)}, {others}")
    groups, spellings = defaultdict(list), dict[str, str]()
    for number, photo in enumerate(dataset.photos):
        for at, (mark, cells) in enumerate(zip(photo.marks, photo.columns, strict=True)):
            if not mark.ignore:
                value = next((cells[heading] for heading in wanted if heading in cells), "")
                groups[spellings.setdefault(folded(value), value)].append((number, at))
    in_order = sorted(groups, key=lambda value: (not value, natural(value)))
    return {value: groups[value] for value in in_order}
