import itertools
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image

from cascadec.detector import KEEP_ALL, Box, Detector, InputError, Scan, detect
from cascadec.detector.scanning.octaves import OctaveLevel
from cascadec.detector.scanning.pyramid import Pyramid
from cascadec.trainer.overlaps import overlap
from support.models import random_picture, small_model

FACE = Box(87, 37, 50, 50, 0)  # on the portrait at half its size


@pytest.fixture(scope="module")
def portrait():
    return np.array(Image.open(str(files("skimage") / "data" / "astronaut.png")).convert("L").reduce(2))


def stretched(pixels, ratio, border, count):
    """Rows blended as docs/model-format.md says, worked out in floating point."""
    centres = (np.arange(count) - border + 0.5) * ratio / 32 - 0.5
    quarters = np.floor(4 * centres + 0.5).clip(0, 4 * (len(pixels) - 1)) / 4
    low, share = quarters.astype(int), quarters[:, None] % 1
    return np.floor(pixels[low] * (1 - share) + pixels[np.ceil(quarters).astype(int)] * share)


def test_levels_follow_the_written_rounding():
    picture, model = random_picture(0, (101, 77)), small_model()
    for level in OctaveLevel.all(model.chain, 1130)[:22]:
        source = picture.astype(int)
        for _ in range(level.octave):
            source = source[: len(source) // 2 * 2, : source.shape[1] // 2 * 2]
            source = (source[:, ::2] + source[:, 1::2]) // 2
            source = (source[::2] + source[1::2]) // 2
        width, height = level.size((101, 77))
        expected = stretched(stretched(source, level.ratio, 1, height).T, level.ratio, 1, width).T
        assert np.array_equal(level.pixels(Pyramid(picture), range(width), range(height)), expected)


@pytest.mark.parametrize("step", [1030, 1100, 1260, 2000])
def test_levels_answer_for_every_size(step):
    levels = OctaveLevel.all(small_model().chain, step)
    assert all(a.shrink < b.shrink and b.smallest <= a.largest + 1 for a, b in itertools.pairwise(levels))
    assert 64 in [level.shrink for level in levels]


@pytest.mark.parametrize("name", ["face", "face-tiny"])
def test_the_portrait_has_one_face(portrait, name):
    (box,) = detect(name, portrait)
    assert overlap(box, FACE) > 0.65


@pytest.mark.parametrize("cut", [np.s_[:, 93:], np.s_[43:], np.s_[:, :131], np.s_[:81]])
def test_a_face_that_crosses_the_edge_is_found(portrait, cut):
    (box,) = detect("face", portrait[cut])
    height, width = portrait[cut].shape
    assert min(box.x, box.y, width - box.x - box.width, height - box.y - box.height) < 0


@pytest.mark.parametrize(("rotate", "mirror"), list(itertools.product([0, 90, 180, 270], [False, True])))
def test_a_turned_sensor_finds_the_same_face(portrait, rotate, mirror):
    def turned(pixels):
        return np.rot90(pixels[:, ::-1] if mirror else pixels, -rotate // 90)

    mask = np.zeros_like(portrait)
    mask[FACE.y : FACE.y + FACE.height, FACE.x : FACE.x + FACE.width] = 1
    top, left = np.argwhere(turned(mask))[0]
    (box,) = detect("face", turned(portrait), Scan(rotate=rotate, mirror=mirror))
    assert overlap(box, FACE._replace(x=left, y=top)) > 0.65


def test_threshold_and_max_boxes_only_cut_the_list():
    picture, model = random_picture(1, (200, 150)), small_model()
    every = detect(model, picture, Scan(threshold=KEEP_ALL))
    assert len(every) > 8 and every == sorted(every, key=lambda box: -box.score)
    bar = every[4].score
    assert detect(model, picture, Scan(threshold=bar)) == [box for box in every if box.score >= bar]
    assert Detector(model, Scan(threshold=KEEP_ALL, max_boxes=3)).result(picture) == (every[:3], True)


def test_boxes_keep_to_the_sizes_asked_for():
    boxes = detect(small_model(), random_picture(1, (400, 300)), Scan(40, 60, threshold=KEEP_ALL))
    assert boxes and all(40 <= box.width <= 60 for box in boxes)


@pytest.mark.parametrize("size", [(1, 1), (5, 300), (300, 5), (15, 15)])
def test_pictures_smaller_than_the_window_hold_nothing(size):
    assert detect(small_model(), random_picture(0, size), Scan(threshold=KEEP_ALL)) == []


@pytest.mark.parametrize(
    "scan",
    [Scan(0), Scan(50, 40), Scan(scale_step=1.0), Scan(scale_step=float("nan")), Scan(rotate=45), Scan(max_boxes=0)],
)
def test_bad_scans_name_their_option(scan):
    with pytest.raises(InputError, match=r"^--"):
        Detector(small_model(), scan)
