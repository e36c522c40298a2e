"""The page of `--package web`, in Chromium with a fake camera."""

import base64
import io
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from skimage.data import astronaut

from cascadec.compiler import Options, compile_model
from cascadec.detector import Box, CheckError, Detector, InputError, Scan, Tracker, load_model
from cascadec.detector.io.pictures import read_picture
from cascadec.detector.pixel_formats import to_frame, to_grey
from support.kinds import kind_pass
from support.models import (
    as_imported,
    color_picture,
    labelled_model,
    network_model,
    random_picture,
    small_model,
    with_points,
)
from support.videos import write_video

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
FAKE_CAMERA, ALLOWED = "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"
RECORDER = """
window.scenes = [];
document.addEventListener("scene", ({ detail }) => scenes.push({ ...detail, frame: detail.frame.toDataURL() }));
"""
PHONE = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = wanted => (window.facing = wanted.video.facingMode, open(wanted));
navigator.mediaDevices.enumerateDevices = async () => [{ kind: "videoinput" }, { kind: "videoinput" }];
MediaStreamTrack.prototype.getSettings = () => ({ facingMode: facing });
"""
# The frame is grey, so whatever has a colour was drawn on it.
HAS_BLUE = """id => {
    const canvas = document.getElementById(id);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height - 2);
    return data.some((red, at) => at % 4 == 0 && red + 10 < data[at + 1] && data[at + 1] + 10 < data[at + 2]);
}"""
PORTRAIT = Image.fromarray(astronaut()).resize((360, 360))
PAN = [np.array(PORTRAIT.crop((shift, 0, shift + 320, 240)).convert("L")) for shift in (*range(20), *range(20, 0, -1))]


@pytest.fixture(scope="module")
def face_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    compile_model("face", folder, Options(package="web"))
    return shutil.move(folder / "index.html", tmp_path_factory.mktemp("alone") / "index.html")


@contextmanager
def opened(path, *flags, script=""):
    """It also checks that the page had no errors, kept to its own policy, and asked for nothing but itself."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, *flags]).new_page()
        faults, requests = [], []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.add_init_script(RECORDER + script)
        page.goto(path.as_uri())
        yield page
        assert not faults and [url for url in requests if not url.startswith("blob:")] == [path.as_uri()]


def scenes(page, count):
    """The next scenes that the page showed: the frame, the objects as Python has them, and the work."""
    page.wait_for_function("count => scenes.length >= count", arg=count)
    for scene in page.evaluate("count => scenes.splice(0, count)", count):
        frame = np.array(Image.open(io.BytesIO(base64.b64decode(scene["frame"].partition(",")[2]))).convert("L"))
        yield frame, [(as_box(each), each["id"]) for each in scene["objects"]], scene["work"]


def as_box(shown):
    points = {each["name"]: (each["x"], each["y"]) for each in shown["points"]}
    return Box(*(shown[name] for name in Box._fields), shown.get("name"), points)


def boxes(page):
    return [box for _, objects, _ in scenes(page, 1) for box, _ in objects]


def check_tracking(page, tracker, count):
    """A busy browser skips frames, so Python is given those that the page took."""
    shown = list(scenes(page, count))
    for frame, objects, work in shown:
        scene = tracker(frame)
        assert (objects, work) == (scene.objects, scene.work)
    assert shown[-1][1]
    return [frame for frame, _, _ in shown]


@pytest.mark.tools
def test_the_camera_gives_pythons_boxes_ids_and_work(face_page, tmp_path):
    camera = write_video(tmp_path / "camera.y4m", PAN, "wrapped_avframe")
    with opened(face_page, FAKE_CAMERA, ALLOWED, f"--use-file-for-fake-video-capture={camera}", script=PHONE) as page:
        for frame in check_tracking(page, Tracker("face"), 20):
            assert min(np.abs(frame.astype(int) - given).mean() for given in PAN) < 1
        for canvas in ("view", "plot"):  # the tiles and the bars
            page.wait_for_function(HAS_BLUE, arg=canvas)
        page.click("#flip")
        expect(page.locator("#flip")).to_be_visible()
        assert page.evaluate("facing") == "environment"
        page.evaluate("scenes.length = 0")
        page.wait_for_function("() => scenes.length")
        page.click("#pause")
        with page.expect_download() as saved:
            page.click("#save")
        last = list(scenes(page, page.evaluate("scenes.length")))[-1][0]
        assert np.array_equal(read_picture(saved.value.path()), last)


@pytest.mark.tools
def test_files_and_controls_after_a_refused_camera(face_page, tmp_path):
    with opened(face_page, FAKE_CAMERA, f"{ALLOWED}=deny") as page:
        expect(page.locator("#message")).to_contain_text("The camera was refused")
        (tmp_path / "<b>.mp4").write_text("no video")
        page.set_input_files("#file", tmp_path / "<b>.mp4")
        expect(page.locator("#message")).to_contain_text("<b>.mp4 is damaged")

        exif, photo = Image.Exif(), PORTRAIT.crop((20, 0, 320, 230))
        exif[0x112] = 6  # a phone's way of saying that it was held upright
        photo.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=exif)
        page.set_input_files("#file", tmp_path / "turned.jpg")
        ((frame, objects, _),) = scenes(page, 1)
        assert np.array_equal(frame, read_picture(tmp_path / "turned.jpg"))
        assert objects and [box for box, _ in objects] == Detector("face")(frame)
        page.fill("#threshold", str(objects[0][0][-1] + 1))
        assert not boxes(page)
        page.fill("#threshold", "-500")
        assert boxes(page) == Detector("face", Scan(threshold=-500))(frame)
        page.fill("#size", "120")
        assert boxes(page) == Detector("face", Scan(threshold=-500, min_size=120))(frame)

        page.fill("#size", "40")
        page.fill("#cap", "0")
        page.evaluate("scenes.length = 0")
        cap = int(page.inner_text("#flags").split()[-1])
        upright = [np.array(Image.fromarray(frame[:, 40:220]).resize((360, 480))) for frame in PAN]
        video = base64.b64encode(write_video(tmp_path / "upright.mp4", upright).read_bytes()).decode()
        drop = """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(atob(text), letter => letter.charCodeAt(0))], "video"));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
        page.evaluate(drop, video)
        frames = check_tracking(page, Tracker("face", Scan(threshold=-500, min_size=40, max_work=cap)), 15)
        assert frames[0].shape == (240, 180) and cap < 1_000_000


@pytest.mark.tools
def test_an_imported_model_with_any_label_target_and_pixel_format(tmp_path):
    label = "</script><img src=x> & {{ 猫 }} <!--"
    haar = kind_pass(np.random.default_rng(0), "haar", "histogram", (12, 12), stages=2, per_stage=1)
    model = as_imported(haar, label=label)
    compile_model(model, tmp_path, Options("cortex-m4", (64, 48), "page", pixel_format="rgb565be", package="web"))
    picture = random_picture(3, (40, 40))
    Image.fromarray(picture).save(tmp_path / "picture.png")
    over_http = "delete Navigator.prototype.mediaDevices;"
    with opened(tmp_path / "index.html", script=over_http) as page:
        expect(page.locator("#message")).to_contain_text("https")
        assert page.text_content("#label") == label
        page.set_input_files("#file", tmp_path / "picture.png")
        wanted = Detector(model)(to_grey(to_frame(picture, "rgb565be"), "rgb565be"))
        assert wanted and boxes(page) == wanted


@pytest.mark.tools
def test_a_colour_model_gets_its_cameras_colours(tmp_path):
    model, picture = network_model(color=True), color_picture(0, (95, 80))
    options = Options(frame=(96, 80), scan=Scan(threshold=-5000), pixel_format="uyvy", package="web")
    compile_model(model, tmp_path, options)
    Image.fromarray(picture).save(tmp_path / "picture.png")
    with opened(tmp_path / "index.html", script="delete Navigator.prototype.mediaDevices;") as page:
        expect(page.locator("#message")).to_contain_text("https")
        page.set_input_files("#file", tmp_path / "picture.png")
        wanted = Detector(model, options.scan)(picture)
        assert wanted and boxes(page) == wanted


def test_the_page_is_replaced_or_removed_only_while_it_is_unchanged(tmp_path):
    page, options = tmp_path / "index.html", Options(frame=(64, 48), package="web")
    compile_model(small_model(), tmp_path, options)
    written = page.read_bytes()
    for content, cause in ((b"<p>mine", "is no code"), (written.replace(b"live", b"mine"), "has changed")):
        page.write_bytes(content)
        with pytest.raises(InputError, match=f"index.html: {cause}"):
            compile_model(small_model(), tmp_path, options)
        compile_model(small_model(), tmp_path)
        assert page.read_bytes() == content
    page.write_bytes(written)
    compile_model(small_model(), tmp_path)
    assert not page.exists()


def test_options_that_the_page_cannot_run_with(tmp_path):
    with pytest.raises(InputError, match="leave out --input"):
        Options(input="rows", package="web")
    with pytest.raises(CheckError, match="bytes of flash"):
        compile_model(small_model(), tmp_path, Options(frame=(64, 48), package="web", max_flash=100))


@pytest.mark.tools
def test_the_page_gives_pythons_points(tmp_path):
    model = with_points(load_model("face"))
    compile_model(model, tmp_path / "web", Options(package="web"))
    Image.fromarray(PAN[0]).save(tmp_path / "portrait.png")
    with opened(tmp_path / "web" / "index.html", FAKE_CAMERA, f"{ALLOWED}=deny") as page:
        page.set_input_files("#file", tmp_path / "portrait.png")
        shown = boxes(page)
    assert shown == Detector(model)(PAN[0]) and len(shown[0].points) == 3


@pytest.mark.tools
def test_the_page_gives_pythons_labels_as_text(tmp_path):
    model, picture = labelled_model(1, ("</script><b>", "&amp;", "")), random_picture(0, (120, 96))
    compile_model(model, tmp_path / "web", Options(frame=(120, 96), package="web"))
    Image.fromarray(picture).save(tmp_path / "picture.png")
    with opened(tmp_path / "web" / "index.html", FAKE_CAMERA, f"{ALLOWED}=deny") as page:
        page.set_input_files("#file", tmp_path / "picture.png")
        shown = boxes(page)
    assert shown == Detector(model)(picture) and len({box.label for box in shown}) > 1
