import re
import subprocess
from pathlib import Path

import pytest

from cascadec.detector import LineCounter, Tracker
from cascadec.detector.io.video import read_frames
from support.commands import run

EXAMPLE = Path(__file__).parents[1] / "examples" / "people"
STREET = Path(__file__).parents[2] / "shared" / "data" / "videos" / "street.mp4"


@pytest.mark.shared
@pytest.mark.tools
def test_the_example_counts_the_people_that_python_counts(tmp_path):
    run("compile", "person", "--target", "host", "--frame", "640x480", "--input", "video", "--out", tmp_path)
    program = tmp_path / "count"
    subprocess.run(
        ["cc", "-O1", f"-I{tmp_path}", EXAMPLE / "count.c", tmp_path / "person.c", "-o", program], check=True
    )
    frames, tracker, line = list(read_frames(STREET)), Tracker("person"), LineCounter(320, 480, 320, 0)
    for frame in frames:
        line.update(tracker(frame).objects)
    printed = subprocess.run([program], input=b"".join(map(bytes, frames)), capture_output=True, check=True).stdout
    assert [int(count) for count in re.findall(rb"\d+", printed)] == [line.forward, line.backward]
    assert line.forward and line.backward
