"""The sizes of a job's objects, which its model remembers."""

import numpy as np

from cascadec.detector.model import MAX_SIDE, SeenSizes

from .job import Job
from .sets import Photo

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
    widths = np.sqrt(areas * job.window[0] / job.window[1]) * (usual / pictures).min(axis=1)
    quantiles = np.quantile(widths, (np.arange(_SHARES) + 0.5) / _SHARES).round().clip(1, MAX_SIDE)
    return SeenSizes((int(usual[0]), int(usual[1])), tuple(map(int, quantiles)))


def _is_scene(photo: Photo) -> bool:
    sizes = {(mark.width, mark.height) for mark in photo.marks}
    return len(sizes) > 1 or 0 < len(photo.marks) <= _SHEET
