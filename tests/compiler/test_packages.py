"""Each package, built as its users would build it."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image
from skimage.data import astronaut

from cascadec.compiler import Options, compile_model, generate
from cascadec.compiler.emitting.packages import package_files
from cascadec.compiler.test_pictures.canvases import smallest_canvas
from cascadec.compiler.test_pictures.objects import find_object
from cascadec.detector import KEEP_ALL, Detector, Scan, Tracker, load_model
from cascadec.detector.pixel_formats import to_frame, to_grey
from cascadec.detector.scanning.options import DEFAULT_SCAN, plan_search
from support.firmware import shell
from support.models import color_picture, labelled_model, small_model, with_points

SUPPORT = Path(__file__).parents[1] / "support"
EXAMPLE = Path(__file__).parents[2] / "examples" / "firmware"
ARDUINO = "-include", SUPPORT / "arduino_core.h", "-xc++"
PORTRAIT = np.array(Image.fromarray(astronaut()).convert("L").resize((200, 200)))
# A face goes from left to right, and then lies on its side.
PAN = [PORTRAIT[:96, left : left + 96].copy() for left in range(70, 28, -2)]
PAN += [np.rot90(PAN[10], -1).copy()] * 12
ONE_CROSSING = "1 to the right, 0 to the left"


def lines_of(frames, *title):
    lines = [",".join(map(str, (number, *title, *row))) for number, rows in enumerate(frames) for row in rows]
    assert lines
    return lines


def tracked(frames, scan=DEFAULT_SCAN):
    return [scene.objects for scene in map(Tracker("face-tiny", scan), frames)]


def rows_of(scenes):
    return [[(number, *box) for box, number in objects] for objects in scenes]


def newcomers(scenes):
    rows = rows_of(scenes)
    earlier = [{row[0] for frame in rows[:end] for row in frame} for end in range(len(rows))]
    return [[row for row in frame if row[0] not in known] for frame, known in zip(rows, earlier, strict=True)]


def add_freertos(folder):
    (folder / "freertos").mkdir()
    (folder / "freertos" / "FreeRTOS.h").touch()
    (folder / "freertos" / "task.h").write_text("#define vTaskDelay(ticks)\n#define app_main main\n")


@pytest.mark.parametrize("package", ["arduino", "cmake", "esp-idf"])
def test_examples_need_only_the_calls_that_are_there(package):
    for input, absent in (("window", "detect rows track"), ("rows", "detect track"), ("frame", "rows track")):
        text = "".join(package_files(generate(small_model(), Options(input=input, package=package))).values())
        assert "thing" in text and not any(f"thing_{call}(" in text for call in absent.split())


def test_the_esp32_example_asks_for_the_frame_that_was_compiled_for():
    library = generate(small_model(), Options(package="arduino"))
    sizes = {(240, 240): "240X240", (128, 128): "128X128", (176, 144): "QCIF", (800, 600): "SVGA", (200, 130): "QQVGA"}
    for frame, name in sizes.items():
        files = package_files(replace(library, options=replace(library.options, frame=frame)))
        assert f"FRAMESIZE_{name};" in files["examples/Esp32Cam/Esp32Cam.ino"]


def test_bgr888_has_blue_first():
    red_and_blue = np.array([[0, 0, 255, 255, 0, 0]], np.uint8)
    assert to_grey(red_and_blue, "bgr888").tolist() == [[77, 29]]


def test_a_package_gets_the_tracker_by_default_only_where_there_is_room():
    for options in Options(package="esp-idf"), Options("esp32", package="arduino"), Options("host", package="cmake"):
        assert options.takes_video and options.takes_frames and options.takes_rows
    limits = {"max_flash": 50000}, {"max_ram": 50000}, {"scan": Scan(max_work=10**6)}, {"input": "both"}
    others = Options("esp32"), Options(package="arduino"), Options("cortex-m4", package="cmake")
    assert {each.input for each in (*others, *(Options(package="esp-idf", **limit) for limit in limits))} == {"both"}


def test_the_scan_keeps_its_speed_beside_the_tracker():
    alone, beside = (generate("face-tiny", Options("esp32", input=input)).summary for input in ("both", "all"))
    assert int(beside.split()[0]) >= max(int(alone.split()[0]) - 1, 1)  # unrolled stages


@pytest.mark.tools
@pytest.mark.parametrize("input", ["rows", "frame", "video"])
def test_wake_on_object_runs_on_a_core_without_macros_or_an_led(tmp_path, input):
    compile_model("face-tiny", tmp_path, Options(frame=(96, 96), name="thing", input=input, package="arduino"))
    frames = [PAN[15]] * 30
    np.stack(frames).tofile(tmp_path / "frames")
    shell("gcc", "-c", "thing.c", folder=tmp_path)
    shell("g++", "-I.", "thing.o", *ARDUINO, *tmp_path.glob("*/Wake*/*.ino"), folder=tmp_path)
    printed = shell("./a.out", folder=tmp_path).splitlines()
    if input == "video":
        news = newcomers(tracked(frames))
        assert [line.split()[:-1] for line in printed] == [[str(at) for row in new for at in row] for new in news]
        awake = [any(news[max(number - 9, 0) : number + 1]) for number in range(len(frames))]
        assert [line.endswith("awake") for line in printed] == awake and any(awake) and not awake[-1]
    else:
        box = " ".join(map(str, Detector("face-tiny")(frames[0])[0]))
        assert printed == [f"{box} asleep"] * 2 + [f"{box} awake"] * 28


@pytest.mark.tools
def test_two_cmake_packages_track_side_by_side_in_a_cpp_program(tmp_path):
    scans = {"upright": Scan(), "sideways": Scan(rotate=90)}
    for name, scan in scans.items():
        options = Options(frame=(96, 96), name=name, scan=scan, input="video", package="cmake")
        compile_model("face-tiny", tmp_path / name, options)
    np.stack(PAN).tofile(tmp_path / "frames")
    shell("cmake", "-S", EXAMPLE, "-B", tmp_path / "both", f"-DDETECTORS={tmp_path}")
    shell("cmake", "--build", tmp_path / "both")
    *printed, count = shell(tmp_path / "both" / "two_detectors", tmp_path / "frames").splitlines()
    for name, scan in scans.items():
        wanted = lines_of(newcomers(tracked(PAN, scan)), name)
        assert [line for line in printed if name in line] == wanted
    assert count == ONE_CROSSING


@pytest.mark.tools
@pytest.mark.parametrize("input", ["rows", "video"])
def test_the_cmake_package_builds_alone(tmp_path, input):
    compile_model("face-tiny", tmp_path, Options(frame=(96, 96), name="thing", input=input, package="cmake"))
    np.stack(PAN).tofile(tmp_path / "frames")
    shell("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Debug", folder=tmp_path)
    shell("cmake", "--build", "build", "--target", "all", "test", folder=tmp_path)
    printed = shell("sh", "-c", "build/thing_camera frames 2> counts", folder=tmp_path).split()
    if input == "video":
        assert printed == lines_of(rows_of(tracked(PAN)))
        assert (tmp_path / "counts").read_text().splitlines()[-1] == ONE_CROSSING
    else:
        assert printed == lines_of(map(Detector("face-tiny"), PAN))


@pytest.mark.tools
@pytest.mark.parametrize("input", [None, "frame"])
def test_the_esp32_examples_run_against_a_stand_in_camera(tmp_path, input):
    for package in ("arduino", "esp-idf"):
        compile_model(
            "face-tiny", tmp_path / package, Options("esp32", (96, 96), "thing", input=input, package=package)
        )
    for manifest in (tmp_path / "esp-idf").rglob("idf_component.yml"):
        assert yaml.safe_load(manifest.read_text())["dependencies"]
    add_freertos(tmp_path)
    np.stack(PAN).tofile(tmp_path / "frames")
    boxes = [line.partition(",")[2] for line in lines_of(map(Detector("face-tiny"), PAN))]
    wanted = boxes if input else lines_of(rows_of(tracked(PAN)))
    shell("gcc", "-c", "esp-idf/thing.c", folder=tmp_path)
    builds = ("g++", *ARDUINO, "arduino/examples/Esp32Cam/Esp32Cam.ino"), ("gcc", "esp-idf/examples/camera/main/main.c")
    for (compiler, *source), memory in product(builds, ("PSRAM", "DRAM")):
        flags = f"-DROOM_IN=CAMERA_FB_IN_{memory}", f"-I{SUPPORT}", "-I.", "-Iesp-idf"
        shell(compiler, *flags, "thing.o", *source, folder=tmp_path)
        assert shell("./a.out", folder=tmp_path).split() == wanted


@pytest.mark.tools
@pytest.mark.parametrize("input", ["frame", "video"])
def test_the_examples_run_with_labels_colour_and_points(tmp_path, input):
    model = with_points(labelled_model(1, color=True))
    scan = Scan(threshold=KEEP_ALL, pixel_format="rgb565be")
    for package in ("arduino", "cmake", "esp-idf"):
        options = Options("esp32", (96, 96), "thing", scan, pixel_format="rgb565be", input=input, package=package)
        compile_model(model, tmp_path / package, options)
    frames = [np.roll(color_picture(0, (96, 96)), 2 * number, 1) for number in range(6)]
    np.stack([to_frame(frame, "rgb565be") for frame in frames]).tofile(tmp_path / "frames")
    if input == "video":
        found = [[((id,), box) for box, id in scene.objects] for scene in map(Tracker(model, scan), frames)]
    else:
        found = [[((), box) for box in boxes] for boxes in map(Detector(model, scan), frames)]
    rows = [[(*id, *box, model.labels.index(box.label)) for id, box in each] for each in found]
    wanted = lines_of(rows)

    shell("cmake", "-S", "cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Debug", folder=tmp_path)
    shell("cmake", "--build", "build", "--target", "all", "test", folder=tmp_path)
    assert shell("sh", "-c", "build/thing_camera frames 2> counts", folder=tmp_path).split() == wanted

    add_freertos(tmp_path)
    flags = "-DROOM_IN=CAMERA_FB_IN_DRAM", f"-I{SUPPORT}", "-I.", "-Icmake", *tmp_path.glob("build/**/thing.c.o")
    builds = ("g++", *ARDUINO, "arduino/examples/Esp32Cam/Esp32Cam.ino"), ("gcc", "esp-idf/examples/camera/main/main.c")
    for compiler, *source in builds:
        shell(compiler, *flags, *source, folder=tmp_path)
        printed = shell("./a.out", folder=tmp_path).split()
        assert printed == (wanted if input == "video" else [line.partition(",")[2] for line in wanted])
    shell("g++", *flags, *ARDUINO, *tmp_path.glob("arduino/*/Wake*/*.ino"), folder=tmp_path)
    assert " ".join(map(str, next(filter(None, rows))[0])) in shell("./a.out", folder=tmp_path)


@pytest.mark.tools
def test_the_arduino_library_runs_on_an_uno(tmp_path):
    model, scan, frame = load_model("face-tiny"), Scan(min_size=64), (160, 120)
    options = Options("avr", frame, "face", scan, input="rows", package="arduino")
    compile_model(model, tmp_path / "libraries" / "face", options)
    shell("gcc", "-O2", SUPPORT / "run_uno.c", "-lsimavr", "-lelf", "-o", tmp_path / "run_uno")

    canvas = smallest_canvas(plan_search(model, scan), frame)
    face = canvas.zoomed(find_object(canvas, 0, 100).best)
    seen = np.pad(face, ((0, frame[1] - len(face)), (0, frame[0] - face.shape[1])), "edge")
    np.stack([seen, seen, seen, 0 * seen]).tofile(tmp_path / "frames")

    def printed_by(sketch, lines):
        shell(
            *("arduino-builder", "-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
            *("-tools", "/usr/bin", "-fqbn", "arduino:avr:uno", "-libraries", tmp_path / "libraries"),
            # Debian's Arduino core uses a macro that Debian's avr-gcc lacks.
            *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=17", "-build-path", tmp_path / "build"),
            tmp_path / "libraries" / "face" / "examples" / sketch / f"{sketch}.ino",
        )
        printed = shell(tmp_path / "run_uno", f"build/{sketch}.ino.elf", "frames", frame[0], lines, folder=tmp_path)
        return printed.split("serial:\n")[1].splitlines()

    (tmp_path / "build").mkdir()
    assert printed_by("SelfTest", 1) == ["passed"]
    box = " ".join(map(str, Detector(model, scan)(seen)[0]))
    assert printed_by("WakeOnObject", 4) == [f"{box} asleep", f"{box} asleep", f"{box} awake", "asleep"]
