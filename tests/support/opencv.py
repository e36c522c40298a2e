"""Asking OpenCV and the reference about the same windows."""

from pathlib import Path

import cv2
import numpy as np

from cascadec.detector import Detector
from cascadec.detector.cascade import Cascade
from cascadec.detector.model import MAX_SIDE
from cascadec.trainer.opencv import import_cascade

DEBIAN = Path("/usr/share/opencv4")


def accepted_by_each(path, model, picture):
    """The corners, at even places of the picture as it is, that the model accepts, and those that OpenCV does."""
    first = model.passes[0]
    (width, height), cascade, peer = first.window, Cascade(first), _classifier(path)
    grid = np.mgrid[0 : picture.shape[0] - height + 1 : 2, 0 : picture.shape[1] - width + 1 : 2]
    ys, xs = grid.reshape(2, -1).astype(np.int32)
    kept = cascade.run(cascade.reader(picture), xs, ys, np.zeros_like(xs)).exits == len(first.stages)
    ours = set(zip(xs[kept].tolist(), ys[kept].tolist(), strict=True))
    theirs = {(x, y) for x, y, _, _ in peer.detectMultiScale(picture, 1.1, 0, 0, first.window, first.window)}
    # OpenCV's scan skips the window after one that fails the first stage, so those are put to it alone.
    skipped = {(x, y) for x, y in ours - theirs if len(peer.detectMultiScale(picture[y:, x:][:height, :width], 1.1, 0))}
    return ours, theirs | skipped


def boxes_of_each(path, pictures, min_neighbors, scan):
    """The imported cascade's boxes and OpenCV's, each as its picture's number, x, y, width, height and count."""
    model, peer = import_cascade(path, min_neighbors), _classifier(path)
    detector = Detector(model, scan)
    sizes = (detector.search.min_size, 0), (detector.search.max_size, MAX_SIDE)
    ours, theirs = set(), set()
    for number, picture in enumerate(pictures):
        ours |= {(number, *box[:4], box.score + model.zero) for box in detector(picture)}
        boxes, counts = peer.detectMultiScale2(picture, scan.scale_step or 1.1, min_neighbors, 0, *sizes)
        counts = counts if min_neighbors else [1] * len(boxes)
        theirs |= {(number, *box.tolist(), int(count)) for box, count in zip(boxes, counts, strict=True)}
    return ours, theirs


def _classifier(path):
    cv2.setNumThreads(1)
    return cv2.CascadeClassifier(str(path))
