"""The commands and the code that the README, the tutorial and the page on training show, on made-up pictures."""

import re
import shlex
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from cascadec.detector import detect, load_model
from support.building import STRICT, build_and_run
from support.commands import run
from support.models import random_picture
from support.shapes import photo, write_set
from support.videos import write_video

ROOT = Path(__file__).parents[1]
EFFORT = 0.02
MAIN = """
#include <stdio.h>
static const uint8_t frame[] = {%s};
int main(void)
{
    start_video();
    for (int n = 0; n < 20; n++) follow_valves(frame);
    return printf("%%d %%d", count_valves(frame), follow_valves(frame)) < 0;
}
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def run_commands(*pages):
    """What each `cascadec` command of these pages prints, by its name. Each must leave the files that it names."""
    lines = [line for page in pages for line in "".join(blocks(page, "sh")).splitlines() if line.startswith("cascadec")]
    printed = {}
    for line in dict.fromkeys(lines):
        _, command, *arguments = shlex.split(line, comments=True)
        printed[command] = run(command, *arguments, *(["--effort", EFFORT] if command == "train" else [])).stdout
        for output in re.findall(r"--(?:draw|report|out) (\S+)", line):
            assert Path(output).exists(), line
    return printed


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_set(Path("valves"), label="valve")
    write_set(Path("more-valves"), 3, "valve", first=100)
    Path("rooms").mkdir()
    for seed in range(200, 210):
        Image.fromarray(random_picture(seed, (160, 120))).save(f"rooms/{seed}.png")
    Image.fromarray(photo(300)[0]).save("photo.jpg")


def test_the_commands_of_the_readme_and_the_page_on_training():
    write_video(Path("door.mp4"), [photo(300)[0]] * 3)
    for path in write_set(Path("cells"), 12, "platelet").glob("*.png"):
        ImageOps.colorize(Image.open(path), "navy", "pink").save(path)
    printed = run_commands("README.md", "docs/training.md")
    assert printed.keys() >= {"detect", "track", "compile", "verify", "train"}
    assert {path.name for path in Path("face").glob("*.[ch]")} == {"face.c", "face.h"}
    assert all(word in printed["verify"].lower() for word in ("instructions", "flash", "ram"))
    assert load_model("valve.json").label == "valve" and load_model("platelet.json").color


def test_training_from_python(capsys):
    (code,) = blocks("docs/training.md", "python")
    exec(code.replace("Settings(", f"Settings(effort={EFFORT}, "), {})
    assert float(capsys.readouterr().out.split()[0]) > 0.8
    assert load_model("valve.json").training["max_flash"] == 30_000


def test_the_tutorial_ends_in_a_program_that_counts_and_follows_valves():
    pixels, valves = photo(400)
    write_video(Path("belt.mp4"), [pixels] * 20)
    printed = run_commands("docs/tutorial.md")
    assert "found 6 of 6" in printed["evaluate"] and "Followed 2 objects" in printed["track"]
    assert Path("live/index.html").exists()
    Path("main.c").write_text("".join(blocks("docs/tutorial.md", "c")) + MAIN % ",".join(map(str, pixels.ravel())))
    counted, followed = map(int, build_and_run(Path.cwd(), [*STRICT, "-Ivalve", "main.c", "valve/valve.c"]).split())
    assert counted == followed == len(detect("valve.json", pixels)) == len(valves)
