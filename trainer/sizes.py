"""The sizes of a job's objects, which its model remembers and keeps its scan to."""

from math import ceil, floor

import numpy as np
from msgspec.structs import replace

from cascadec.detector.model import MAX_SIDE, Model, ScanDefaults, SeenSizes

from .job import Job
from .sets import Photo
from .shapes import equal_widths

_SIZE_SLACK, _LABEL_SLACK = 1.25, 1.15
_MISFIT = 768  # six in the logarithm of a label's odds, so that a box whose look leaves no doubt keeps its label
_SHARES = 100
_SHEET = 10  # more boxes than this, all of one size, are tiles and no scene


def seen_sizes(job: Job, label: int | None = None) -> SeenSizes | None:
    """As boxes of the window's shape, in the median picture. None where all objects are crops or tiles."""
    rows = np.array(
        [
            (scene, photo.width, photo.height, mark.width * mark.height)
            for photo, marks in job.split.objects
            for scene in [_is_scene(photo)]
            for mark in marks
        ]
    )
    rows = rows if label is None or job.objects.labels is None else rows[job.objects.labels == label]
    if not len(rows := rows[rows[:, 0] > 0]):
        return None
    pictures, areas = rows[:, 1:3], rows[:, 3]
    usual = pictures[np.argsort(pictures.prod(axis=1))[len(pictures) // 2]]
    widths = equal_widths(areas, job.window) * (usual / pictures).min(axis=1)
    quantiles = np.quantile(widths, (np.arange(_SHARES) + 0.5) / _SHARES).round().clip(1, MAX_SIDE)
    return SeenSizes((int(usual[0]), int(usual[1])), tuple(map(int, quantiles)))


def _is_scene(photo: Photo) -> bool:
    sizes = {(mark.width, mark.height) for mark in photo.marks}
    return len(sizes) > 1 or 0 < len(photo.marks) <= _SHEET


def narrowed_scan(job: Job, scan: ScanDefaults) -> ScanDefaults:
    """The scan, without the sizes that the camera's objects never had."""
    scan = replace(scan, min_size=max(scan.min_size, job.least_width))
    if job.widths is None:
        return scan
    least, most = floor(np.min(job.widths) / _SIZE_SLACK), ceil(np.max(job.widths) * _SIZE_SLACK)
    least = max(least, scan.min_size)
    return ScanDefaults(least, min(max(most, 2 * least), MAX_SIDE), scan.scale_step)


def with_sizes(job: Job, model: Model) -> Model:
    """The model that keeps to the sizes that the camera saw, and that goes by a box's size in choosing its label."""
    *earlier, last = model.passes
    if job.widths is not None and model.labels and last.network:
        sides = job.widths * (1 / _LABEL_SLACK, _LABEL_SLACK) * sum(job.window) / (2 * job.window[0])
        sizes = tuple((least, most) for least, most in sides.round().clip(1, MAX_SIDE).astype(int).tolist())
        last = replace(last, network=replace(last.network, sizes=sizes, misfit=_MISFIT))
    return replace(model, scan=narrowed_scan(job, model.scan), passes=(*earlier, last))
