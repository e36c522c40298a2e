import shutil
from dataclasses import replace

import pytest

from cascadec.detector import InputError
from cascadec.trainer.sets import Dataset, Mark, Photo, read_set
from cascadec.trainer.settings import Settings
from cascadec.trainer.split import split_data, window_for
from support.sets import scene, write, write_picture


def photos_of(origins, first=0, **fields):
    marks = (Mark(5, 5, 50, 20),)
    return tuple(Photo(f"{n}.png", 100, 100, marks, origin, **fields) for n, origin in enumerate(origins, first))


def test_copies_of_one_picture_fall_on_one_side():
    dataset = Dataset(photos_of([str(n // 3) for n in range(150)]), "x", annotated=True)
    split = split_data([dataset], [], Settings())
    held = {photo.origin for photo, _ in split.held_objects}
    assert len(held) == 5 and held == {photo.origin for photo in split.held_backgrounds}
    assert not held & {photo.origin for photo in split.backgrounds + [photo for photo, _ in split.objects]}
    assert window_for([mark for _, marks in split.objects for mark in marks]) == (38, 16)


def test_a_crowded_picture_is_never_held_out():
    dataset = Dataset(photos_of(["tray"] * 70 + ["other"]), "x", annotated=True)
    assert all(len(split_data([dataset], [], Settings(seed=seed)).objects) == 70 for seed in range(4))


def test_copies_of_a_single_sheet_do_not_judge_each_other():
    marks = tuple(Mark(x, 5, 9, 9) for x in range(20))
    copies = tuple(replace(photo, marks=marks) for photo in photos_of(["sheet"] * 3))
    split = split_data([Dataset(copies, "x", annotated=True)], [], Settings())
    trained, held = ([mark for _, found in side for mark in found] for side in split[:2])
    assert sorted(trained + held) == list(marks) and len(held) == 2


@pytest.mark.parametrize(
    "photos", [photos_of(["one"] * 30), photos_of("ab", split="train") + photos_of(range(30), 2, split="held-out")]
)
def test_too_few_to_learn_from_are_refused(photos):
    with pytest.raises(InputError, match="too few objects are left"):
        split_data([Dataset(photos, "x", annotated=True)], [], Settings())


def test_a_file_in_two_sets_falls_on_one_side():
    positives, negatives = (Dataset(photos_of(f"{top}{n}" for n in range(50)), "x", True) for top in ("", "all/"))
    split = split_data([positives], [negatives], Settings())
    assert {photo.path for photo, _ in split.held_objects} == {photo.path for photo in split.held_backgrounds}


def test_a_folder_of_negatives_with_the_positives_in_it_gives_no_object():
    boxed, crops = photos_of(map(str, range(20))), photos_of("abc", 20)
    everything = tuple(replace(photo, marks=()) for photo in boxed + crops + photos_of("xyz", 23))
    positives = Dataset(boxed, "x", annotated=True), Dataset(everything[20:23], None, annotated=False)
    split = split_data(positives, [Dataset(everything, None, annotated=False)], Settings())
    assert set(split.backgrounds + split.held_backgrounds) == {*boxed, *everything[23:]}


def test_copies_among_the_negatives_keep_their_boxes_and_their_side(tmp_path):
    pictures = [write_picture(tmp_path / "set" / f"{n}.png", scene([(n, 9, 40, 40)], n)) for n in range(12)]
    write(tmp_path / "set" / "boxes.csv", "image,x,y,w,h\n" + "".join(f"{n}.png,{n},9,40,40\n" for n in range(12)))
    write_picture(tmp_path / "rooms" / "11.jpg", scene([(11, 9, 40, 40)], 11), quality=85)
    write_picture(tmp_path / "rooms" / "10.png", scene([], 10))
    for n in range(10):
        shutil.copy(pictures[n], tmp_path / "rooms" / f"copy {n}.png")
    split = split_data([read_set(tmp_path / "set")], [read_set(tmp_path / "rooms")], Settings())
    found = {photo.path.name: [mark.x for mark in photo.marks] for photo in split.backgrounds + split.held_backgrounds}
    assert found == {"11.jpg": [11], "10.png": []} | {f"copy {n}.png": [n] for n in range(10)}
    held = {marks[0] for _, marks in split.held_objects}
    assert not held & {mark for photo in split.backgrounds for mark in photo.marks}


def test_small_objects_get_a_small_window():
    assert window_for([Mark(0, 0, 14, 12)] * 5 + [Mark(0, 0, 70, 60)] * 5) == (14, 12)
    assert window_for([Mark(0, 0, 32, 8)] * 5, [Mark(0, 0, 20, 80)] * 500) == (16, 16)  # of two labels


def test_a_set_keeps_its_own_split_and_max_positives_counts_all():
    photos = photos_of(map(str, range(20)), split="train") + photos_of("abcdefg", 20, split="held-out")
    dataset = Dataset(photos, "x", annotated=True)
    assert [photo.origin for photo, _ in split_data([dataset], [], Settings()).held_objects] == list("abcdefg")
    split = split_data([dataset], [], Settings(max_positives=12))
    assert len(split.objects) + len(split.held_objects) == 12
