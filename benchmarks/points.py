"""What a model's points cost on a Cortex-M4, and their error on faces: python benchmarks/points.py [MODEL]"""

import sys

import numpy as np
from chips_frames import DATA
from msgspec.structs import replace
from PIL import Image
from skimage.data import astronaut

from cascadec.compiler import Options, generate
from cascadec.compiler.chips import measure
from cascadec.detector import detect, load_model
from cascadec.trainer import evaluate

HEAD = 225, 125  # its centre in the portrait
ZOOMS = 0.35, 0.6, 1.2


def portrait(zoom):
    left, top = HEAD[0] - 160 / zoom, HEAD[1] - 120 / zoom
    image = Image.fromarray(astronaut()).convert("L")
    return np.array(image.transform((320, 240), Image.AFFINE, (1 / zoom, 0, left, 0, 1 / zoom, top), Image.BICUBIC))


def main(name="face-wild"):
    model = load_model(name)
    print(evaluate(model, DATA / "test_points").point_errors)
    for way in ("frame", "rows"):
        libraries = [generate(each, Options("cortex-m4", input=way)) for each in (model, replace(model, points=None))]
        for frame in map(portrait, ZOOMS):
            (whole, bare), widths = (
                (measure(each, [frame]) for each in libraries),
                [box.width for box in detect(model, frame)],
            )
            print(f"{way}: {whole.mean - bare.mean:,} instructions for boxes of {widths}")
        print(f"{way}: {whole.flash - bare.flash:,} bytes of flash and {whole.ram - bare.ram:,} of RAM")


if __name__ == "__main__":
    main(*sys.argv[1:])
