"""What the trainer takes from whole labelled pictures, and how it weighs several sets of negatives."""

import numpy as np
import pytest

from cascadec.trainer import Settings
from cascadec.trainer.job import prepare
from cascadec.trainer.learning.soft.sizing import fitted
from cascadec.trainer.presets import FAST, WILD
from cascadec.trainer.samples.backgrounds import BackgroundMosaic
from cascadec.trainer.sets import Mark, Photo
from support import sets


def street(folder, pictures, width, size=(320, 240)):
    boxes, rows = [(10 + 70 * n, 40, width, 2.5 * width) for n in range(4)], ["image,x,y,width,height"]
    for seed in range(pictures):
        sets.write_picture(folder / f"{seed}.png", sets.scene([tuple(map(int, box)) for box in boxes], seed, size))
        rows += [",".join(map(str, (f"{seed}.png", *box))) for box in boxes]
    sets.write(folder / "boxes.csv", "\n".join(rows))
    return folder


@pytest.mark.parametrize(
    ("pictures", "width", "size", "least"),
    [
        (60, 28, (320, 240), 28),
        (60, 50, (320, 240), 32),  # twice the window's
        (60, 20, (320, 240), 0),
        (20, 28, (320, 240), 0),  # too few to tell
        (60, 28, (640, 480), 0),  # the camera may see them much smaller
    ],
)
def test_only_many_large_objects_in_small_pictures_raise_the_smallest_size(tmp_path, pictures, width, size, least):
    job = prepare([street(tmp_path, pictures, width, size)], [], Settings(window=(16, 40)))
    assert job.least_width == least


def test_what_is_smaller_than_any_box_is_a_negative_only_on_an_object_or_in_an_unlabelled_picture():
    boxes = 64 * np.array([(200, 50, 10, 25), (200, 100, 30, 75), (30, 60, 10, 25)], np.int32)

    def clear(*marks):
        photo, pixels = Photo(None, 320, 240, marks, "a"), np.zeros((240, 320), np.uint8)
        return BackgroundMosaic(pixels, photo, np.eye(2, 3)[None], least_boxed=28 * 70).clear(boxes).tolist()

    assert clear(Mark(10, 10, 40, 100)) == [False, True, True] and clear() == [True] * 3


def test_thin_objects_get_margins_only_where_their_surroundings_are_real(tmp_path):
    people, room = street(tmp_path / "people", 6, 28), tmp_path / "room"
    sets.write_picture(room / "room.png", sets.scene([], 99))

    def margins(recipe, negatives, window):
        return [plan.margin for plan in fitted(recipe, prepare([people], negatives, Settings(window=window))).passes]

    assert margins(FAST, [], (16, 40)) == [0, 2, 4] and margins(WILD, [], (16, 40)) == [0, 2, 2, 4]
    assert margins(FAST, [room], (16, 40)) == margins(FAST, [], (20, 30)) == [0, 0, 0]


def test_a_set_of_negatives_counts_by_the_square_root_of_its_size(tmp_path):
    for name, count in (("few", 5), ("many", 80)):
        for seed in range(count):
            sets.write_picture(tmp_path / name / f"{seed}.png", sets.scene([], 1000 * count + seed, (96, 96)))
    job = prepare([street(tmp_path / "people", 6, 28)], [tmp_path / "few", tmp_path / "many"], Settings())
    drawn = [job.backgrounds.mosaic(np.random.default_rng(0), number=n).photo.path.parent.name for n in range(60)]
    assert drawn.count("few") / len(drawn) == pytest.approx(1 / 5, abs=0.05)
