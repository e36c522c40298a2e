"""Small and large inputs for timing.py, cut from the test pictures, which nothing was tuned on."""

import json
import shutil
import struct
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PIL import Image

from cascadec.detector.io.pictures import list_pictures
from cascadec.detector.io.video import DEFAULT_RATE, read_frames
from cascadec.detector.io.video_drawing import video_writer

PICTURES = {"thumbnail": (96, 72), "frame": (320, 240), "1.2-megapixel": (1265, 949), "12-megapixel": (4000, 3000)}
FOLDERS = (500, 5000)
FORMATS = {
    "folder": "pictures",
    "csv": "table.csv",
    "coco": "coco.json",
    "voc": "Annotations",
    "cvat": "cvat.xml",
    "yolo": "labels",
    "label-studio": "tasks.json",
    "info.dat": "info.dat",
    "vec": "crops.vec",
}

_TILE = 320, 240
_BOX = 80, 60, 80, 60


def make_inputs(data: Path, folder: Path) -> None:
    """Write each picture as NAME.jpg, and each set as set-COUNT, with one box a picture in every format.

    clip-COUNT.mp4 repeats the start of a test video, and the folder `three` holds three small negatives.
    """
    if (folder / f"clip-{FOLDERS[-1]}.mp4").exists():
        return
    tiles = [Image.open(path).convert("RGB").resize(_TILE) for path in list_pictures([data / "test_mit_cmu"])]
    for name, (width, height) in PICTURES.items():
        picture = Image.new("RGB", (width, height))
        corners = [(x, y) for y in range(0, height, _TILE[1]) for x in range(0, width, _TILE[0])]
        for corner, tile in zip(corners, cycle(tiles)):
            picture.paste(tile, corner)
        picture.save(folder / f"{name}.jpg", quality=90)
    for count in FOLDERS:
        _make_set(folder / f"set-{count}", list(islice(cycle(tiles), count)))
    (folder / "three").mkdir(exist_ok=True)
    for kind in ("houses", "outdoors", "rooms"):
        shutil.copyfile(
            path := list_pictures([data / "backgrounds" / kind])[3], folder / "three" / f"{kind}{path.suffix}"
        )
    frames = [Image.fromarray(frame) for frame in islice(read_frames(data / "videos/hall.mp4"), FOLDERS[0])]
    for count in FOLDERS:
        with video_writer(folder / f"clip-{count}.mp4", DEFAULT_RATE) as write:
            for frame in islice(cycle(frames + frames[::-1]), count):
                write(frame)


def _make_set(root: Path, pictures: list[Image.Image]) -> None:
    for name in ("pictures", "Annotations", "labels"):
        (root / name).mkdir(parents=True, exist_ok=True)
    corners = "<xmin>80</xmin><ymin>60</ymin><xmax>160</xmax><ymax>120</ymax>"
    voc = f"<annotation><object><name>face</name><bndbox>{corners}</bndbox></object></annotation>"
    for number, picture in enumerate(pictures):
        picture.save(root / "pictures" / f"{number}.jpg", comment=str(number))
        (root / "Annotations" / f"{number}.xml").write_text(voc)
        (root / "labels" / f"{number}.txt").write_text("0 0.375 0.375 0.25 0.25\n")
    for kind, text in _texts([f"{number}.jpg" for number in range(len(pictures))]).items():
        (root / FORMATS[kind]).write_text(text)
    crops = (np.asarray(picture.crop((80, 60, 104, 84)).convert("L"), "<i2").tobytes() for picture in pictures)
    (root / FORMATS["vec"]).write_bytes(b"\0".join([struct.pack("<ii4x", len(pictures), 24 * 24), *crops]))


def _texts(names: list[str]) -> dict[str, str]:
    """The formats that hold a whole set in one text file."""
    coco = {
        "images": [{"id": name, "file_name": name} for name in names],
        "annotations": [{"image_id": name, "bbox": _BOX} for name in names],
    }
    box = '<box label="face" xtl="80" ytl="60" xbr="160" ybr="120"/>'
    images = "".join(f'<image name="{name}">{box}</image>' for name in names)
    result = [{"value": {"x": 25, "y": 25, "width": 25, "height": 25, "rectanglelabels": ["face"]}}]
    tasks = [{"data": {"image": f"/upload/0a1b2c3d-{name}"}, "annotations": [{"result": result}]} for name in names]
    return {
        "csv": "image,x,y,width,height,label\n" + "".join(f"pictures/{name},80,60,80,60,face\n" for name in names),
        "coco": json.dumps(coco),
        "cvat": f"<annotations>{images}</annotations>",
        "label-studio": json.dumps(tasks),
        "info.dat": "".join(f"pictures/{name} 1 80 60 80 60\n" for name in names),
    }
