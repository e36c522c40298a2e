"""The points of CSV, COCO and YOLO sets."""

import json

import pytest
from PIL import Image

from cascadec.trainer.sets import Mark, read_set
from support.sets import scene, write, write_picture

BOX = Mark(20, 10, 40, 40)
POINTS = {"eye_left": (30, 20), "eye_right": (50.5, 21), "nose": None}


def csv_set(root, headings="eye_left_x,eye_left_y,eye_right_x,eye_right_y,nose_x,nose_y", cells="30,20,50.5,21,,"):
    return write(root / "boxes.csv", f"image,x,y,width,height,{headings}\nimages/a.png,20,10,40,40,{cells}\n")


def coco_set(root, numbers=(30, 20, 2, 50.5, 21, 1, 40, 30, 0), names=tuple(POINTS), image=None):
    content = {
        "images": [image or {"id": 1, "file_name": "images/a.png"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": BOX[:4], "keypoints": numbers}],
        "categories": [{"id": 1, "name": "face", "keypoints": names}],
    }
    return write(root / "coco.json", json.dumps(content))


def yolo_set(root, keys="kpt_shape: [3, 3]\nkpt_names: {0: [eye_left, eye_right, nose]}", points=None):
    write(root / "labels" / "a.txt", f"0 .2 .3 .2 .4 {points or '.15 .2 2 .2525 .21 1 0 0 0'}")
    return write(root / "data.yaml", f"train: images\nnames: [face]\n{keys}\n")


def points(path, frame=None):
    (photo,) = (photo for photo in read_set(path).within(frame).photos if photo.marks)
    return photo.points_of(photo.marks[0])


@pytest.mark.parametrize("make", [csv_set, coco_set, yolo_set])
def test_every_format_gives_the_same_points(root, make):
    assert points(make(root)).places == POINTS
    assert points(make(root), (100, 100)).places == {"eye_left": (15, 10), "eye_right": (25.25, 10.5), "nose": None}


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("tipY,tipX", "20,30", {"tip": (30, 20)}),
        ("Top left.x,Top left.y", '"30,5",20', {"Top left": (30.5, 20)}),
        ("x1,y1,x2,y2", "30,20,-1,-1", {"point1": (30, 20), "point2": None}),
        ("a_x,a_y,a_v,b_x,b_y,b_visible,index", "30,20,2,40,20,0,7", {"a": (30, 20), "b": None}),
        ("center_x,center_y,b_x,b_y", "30,20,NaN,NA", {"center": (30, 20), "b": None}),
    ],
)
def test_columns_as_people_name_them(root, headings, cells, expected):
    assert points(csv_set(root, headings, cells)).places == expected


def test_yolo_points_without_names_or_visibility(root):
    read = points(yolo_set(root, "kpt_shape: [2, 2]\nflip_idx: [1, 0]", ".15 .2 0 0"))
    assert (read.places, read.flipped) == ({"point0": (30, 20), "point1": None}, (1, 0))


def test_points_turn_with_a_picture_that_was_labelled_as_stored(root):
    exif = Image.Exif()
    exif[274] = 6
    write_picture(root / "images" / "turned.jpg", scene([]), exif=exif)
    image = {"id": 1, "file_name": "images/turned.jpg", "width": 200, "height": 100}
    assert points(coco_set(root, image=image)).places["eye_left"] == (80, 30)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda root: csv_set(root, cells="30,,50,21,,"), "line 2: the point 'eye_left': a number is missing"),
        (lambda root: coco_set(root, (1, 2, 3, 4)), "annotations[0].keypoints: 4 numbers"),
        (lambda root: coco_set(root, "none"), "annotations[0].keypoints"),
        (lambda root: coco_set(root, names=("a", "b", "A")), "the same name"),
        (lambda root: yolo_set(root, "kpt_shape: [3, 3]\nflip_idx: [1, 2, 0]"), "flip_idx should swap pairs"),
        (lambda root: yolo_set(root, "kpt_shape: [5, 2]"), "line 1: 9 numbers"),
    ],
)
def test_faulty_points_do_not_stop_the_boxes(root, make, message):
    assert [photo.marks for photo in read_set(make(root)).photos if photo.marks] == [(BOX,)]
    assert message in points(make(root)).fault
