"""A colour model on files and videos."""

import pytest
from PIL import Image

from cascadec.detector import KEEP_ALL, Detector, InputError, Scan, Tracker, detect_files, track_video
from support.models import color_picture, network_model
from support.videos import write_video

EVERYTHING = Scan(threshold=KEEP_ALL)


def test_files_give_what_arrays_do_and_grey_ones_are_refused(tmp_path):
    model, picture, scenes = network_model(color=True), color_picture(0, (96, 80)), []
    for name in "123":
        Image.fromarray(picture).save(tmp_path / f"{name}.png")
    assert next(detect_files(model, [tmp_path], EVERYTHING)).boxes == Detector(model, EVERYTHING)(picture) != []
    track_video(model, tmp_path, EVERYTHING, on_scene=scenes.append)
    assert scenes == list(map(Tracker(model, EVERYTHING), [picture] * 3))
    Image.fromarray(picture[..., 0]).save(tmp_path / "grey.png")
    with pytest.raises(InputError, match=r"grey\.png: the picture is grey"):
        list(detect_files(model, [tmp_path]))
    with pytest.raises(InputError, match="needs colour"):
        Detector(model)(picture[..., 0])
    with pytest.raises(InputError, match=r"grey\.mp4: the video is grey"):
        track_video(model, write_video(tmp_path / "grey.mp4", [picture[..., 0].copy()] * 3))
