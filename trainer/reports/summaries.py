"""The figures that `inspect` gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from cascadec.detector.model import Model, Size
from cascadec.detector.model.storage import model_id

from ..sets import Dataset, survey_boxes

MinMedianMax = tuple[float, float, float]


@dataclass(frozen=True)
class PassSummary:
    features: str
    learner: str
    window: Size
    stages: list[int]  # the number of weak learners in each
    refinement: int  # weak learners that move and resize the box
    network: int  # the weights of the network that ends the pass, if one does


@dataclass(frozen=True)
class ModelSummary:
    label: str
    labels: list[str]  # none, unless there are several
    points: list[str]
    id: str
    stages: list[int]  # of all passes
    passes: list[PassSummary]
    min_size: int
    max_size: int
    scale_step: float
    merge: str
    training: dict[str, int | str]


@dataclass(frozen=True)
class SetSummary:
    annotated: bool
    images: int
    source_images: int
    images_without_objects: int
    held_out: int
    unlabelled: int  # pictures that are left out
    objects: int
    ignored: int
    labels: dict[str, int]
    image_width: MinMedianMax
    image_height: MinMedianMax
    box_width: MinMedianMax | None  # of the boxes that have a size
    box_height: MinMedianMax | None
    box_aspect: MinMedianMax | None
    empty: int
    outside: int
    small: int
    faults: list[str]  # the last three, and the unlabelled pictures, in words


def summarise_model(model: Model) -> ModelSummary:
    passes = [
        PassSummary(
            each.features,
            str(each.stages[0].learners[0].__struct_config__.tag),
            each.window,
            [len(stage.learners) for stage in each.stages],
            sum(map(len, each.groups[len(each.stages) :])),
            each.network.weight_count if each.network else 0,
        )
        for each in model.passes
    ]
    stages = [count for each in passes for count in each.stages]
    scan = model.scan.min_size, model.scan.max_size, model.scan.scale_step / 1000
    merge = str(model.merge.__struct_config__.tag)
    return ModelSummary(
        model.title,
        list(model.labels),
        list(model.point_names),
        model_id(model),
        stages,
        passes,
        *scan,
        merge,
        dict(model.training),
    )


def summarise_set(dataset: Dataset, labels: dict[str, int]) -> SetSummary:
    photos, survey = dataset.photos, survey_boxes(dataset)
    objects = [mark for photo in photos for mark in dataset.objects(photo)]
    sized = [mark for mark in objects if mark.width > 0 and mark.height > 0]
    return SetSummary(
        annotated=dataset.annotated,
        images=len(photos),
        source_images=len({photo.origin for photo in photos}),
        images_without_objects=sum(not dataset.objects(photo) for photo in photos),
        held_out=sum(photo.split == "held-out" for photo in photos),
        unlabelled=len(dataset.unlabelled),
        objects=len(objects),
        ignored=sum(mark.ignore for photo in photos for mark in photo.marks),
        labels=labels,
        image_width=_min_median_max([photo.width for photo in photos]),
        image_height=_min_median_max([photo.height for photo in photos]),
        box_width=_min_median_max([mark.width for mark in sized]) if sized else None,
        box_height=_min_median_max([mark.height for mark in sized]) if sized else None,
        box_aspect=_min_median_max([mark.width / mark.height for mark in sized]) if sized else None,
        empty=len(survey.empty),
        outside=len(survey.outside),
        small=len(survey.small),
        faults=survey.describe(),
    )


def _min_median_max(values: Sequence[float]) -> MinMedianMax:
    return round(min(values), 2), round(median(values), 2), round(max(values), 2)
