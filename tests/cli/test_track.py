import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cascadec.detector import Scan, Tracker, save_model
from cascadec.detector.io.video import read_frames
from support import sets
from support.commands import run
from support.videos import write_video

FRAMES = [sets.scene([(20 + 2 * step, 25, 40, 40)]) for step in range(40)]
TRACK = "track", "valve.json"
OUTPUTS = "--csv", "tracks.csv", "--draw", "drawn.mp4"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(sets.square_model(), "valve.json")
    write_video(Path("clip.mkv"), FRAMES, "ffv1", "gray", full_range=True)


def rows():
    heading, *rest = csv.reader(Path("tracks.csv").read_text().splitlines())
    assert heading == ["frame", "id", "x", "y", "width", "height", "score"]
    return [tuple(map(int, row)) for row in rest]


def expected(frames):
    scenes = map(Tracker("valve.json"), frames)
    found = [(at, number, *box) for at, scene in enumerate(scenes) for box, number in scene.objects]
    assert found
    return found


def test_a_colour_cameras_work_is_counted():
    grey, colour = (Tracker("valve.json", Scan(pixel_format=name)) for name in ("gray", "rgb565le"))
    least, mean = (sum(tracker(frame).work for frame in FRAMES) // len(FRAMES) for tracker in (grey, colour))
    assert least < mean and f"{mean:,} in the mean" in run(*TRACK, "clip.mkv", "--pixel-format", "rgb565le").stdout


def test_the_csv_the_drawing_and_the_count_are_the_trackers():
    for _ in range(2):
        assert "1 forward, 0 backward" in run(*TRACK, "clip.mkv", *OUTPUTS, "--line", "80,100,80,0").stdout
    assert rows() == expected(FRAMES)
    drawn = [np.array(frame.colours(), int) for frame in read_frames("drawn.mp4").frames()]
    at, _, x, y, _, height, _ = rows()[-1]
    assert len(drawn) == len(FRAMES) and np.ptp(drawn[at][y + height // 2, x]) > 50
    assert run(*TRACK, "clip.mkv").stdout.count("  id ") == len(rows())


def test_a_folder_whose_frames_change_size():
    frames = FRAMES[:12] + [frame[:-7, :-9] for frame in FRAMES[12:24]]
    Path("frames").mkdir()
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(f"frames/{number}.png")
    run(*TRACK, "frames", *OUTPUTS)
    assert rows() == expected(frames) and len(list(read_frames("drawn.mp4"))) == len(frames)


def test_a_cut_video_keeps_its_good_frames_and_one_with_none_keeps_the_earlier_outputs():
    content = Path("clip.mkv").read_bytes()
    Path("clip.mkv").write_bytes(content[: len(content) * 3 // 4])
    message = run(*TRACK, "clip.mkv", *OUTPUTS, status=2).stderr
    good = len(list(read_frames("drawn.mp4")))
    assert f"cut off after {good} good frames" in message and rows() == expected(FRAMES[:good])
    Path("frames").mkdir()
    Path("frames/0.png").write_text("text")
    assert "0.png" in run(*TRACK, "frames", *OUTPUTS, status=2).stderr
    assert rows() == expected(FRAMES[:good])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("clip.mkv --draw mine.mp4", "is no video that cascadec wrote"),
        ("mine.mp4 --draw mine.mp4", "the video itself"),
        ("clip.mkv --csv clip.mkv", "would overwrite"),
        ("clip.mkv --draw drawn.gif", ".mp4"),
        ("clip.mkv --line 1,2,3", "two points"),
        ("lost.mp4", "no such file"),
    ],
)
def test_bad_input(arguments, message):
    write_video(Path("mine.mp4"), FRAMES[:2])
    assert message in run(*TRACK, *arguments.split(), status=2).stderr


def test_verify_says_what_a_video_needs():
    write_video(Path("belt.mp4"), FRAMES[:2])
    assert "belt.mp4 is a video: add --input video" in run("verify", "valve.json", "belt.mp4", status=2).stderr
