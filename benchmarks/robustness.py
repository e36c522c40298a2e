"""The model card's tables, from the pictures that training held out: python benchmarks/robustness.py [MODEL…]

It holds for models trained with the model card's sets and seed.
"""

import sys

import numpy as np
from chips_frames import DATA
from PIL import Image, ImageFilter

from cascadec.detector import KEEP_ALL, Detector, Progress, Scan
from cascadec.detector.parallel import in_parallel
from cascadec.trainer import Mark, Settings, read_set
from cascadec.trainer.calibrating.threshold import false_scores
from cascadec.trainer.evaluation import match
from cascadec.trainer.samples.backgrounds import Backgrounds
from cascadec.trainer.settings import FRAME_PIXELS
from cascadec.trainer.split import split_data

SHEETS = 7000  # some 30,000 frames
WIDTHS = range(24, 81)  # of the faces that count
FALSE_POSITIVES = 20


def unchanged(image, marks):
    return image, marks


def rolled(degrees):
    def change(image, marks):
        middle, turn = complex(*image.size) / 2, np.exp(-1j * np.radians(degrees))
        centres = [(complex(m.x + m.width / 2, m.y + m.height / 2) - middle) * turn + middle for m in marks]
        inside = [0 < centre.real < image.width and 0 < centre.imag < image.height for centre in centres]
        return image.rotate(degrees, Image.Resampling.BICUBIC), [
            Mark(centre.real - m.width / 2, centre.imag - m.height / 2, m.width, m.height, m.ignore or not seen)
            for m, centre, seen in zip(marks, centres, inside, strict=True)
        ]

    return change


def blurred(sigma):
    return lambda image, marks: (image.filter(ImageFilter.GaussianBlur(sigma)), marks)


def exposed(gain, noise, offset=0):
    def change(image, marks):
        grey = np.array(image) * gain + np.random.default_rng(image.size).normal(offset, noise, image.size[::-1])
        return Image.fromarray(grey.round().clip(0, 255).astype(np.uint8)), marks

    return change


CHANGES = {
    "as they are": unchanged,
    **{f"light 1/{part}": exposed(1 / part, noise=1) for part in (4, 8)},
    "blurred, sigma 1.5 px": blurred(1.5),
    **{f"rolled {degrees}°": rolled(degrees) for degrees in (20, 30)},
    "noise, sigma 10": exposed(1, noise=10),
    "haze: contrast 1/4": exposed(1 / 4, noise=0, offset=48),
    "glare: contrast 2/5": exposed(0.4, noise=0, offset=140),
}


def curve(detector, photos, change, widths=WIDTHS):
    def scan(photo):
        image, marks = change(Image.fromarray(photo.pixels()), photo.marks)
        return [m._replace(ignore=m.ignore or int(m.width) not in widths) for m in marks], detector(np.array(image))

    return match(*zip(*in_parallel(scan, photos), strict=True))


def main(models):
    portraits, photos, backgrounds = (read_set(DATA / n) for n in ("faces_portraits", "faces_photos", "backgrounds"))
    split = split_data([portraits, photos], [backgrounds, photos], Settings())
    people = [photo for photo in split.held_backgrounds if photo.marks]
    empty = [photo for photo in split.held_backgrounds if not photo.marks]
    frames = sum(photo.width * photo.height for photo in empty) / FRAME_PIXELS
    for model in models:
        detector = Detector(model, Scan(threshold=KEEP_ALL))
        plain = curve(detector, people, unchanged, range(2**14))
        print(f"{model}: {plain.objects} faces in {len(people)} photos; backgrounds of {frames:,.0f} frames")
        for name, change in CHANGES.items():
            found = curve(detector, people + empty, change)
            usual, recall = found.at(0), found.recall_at(FALSE_POSITIVES)
            print(f"  {name}: {recall:.1%} of {found.objects} at {FALSE_POSITIVES} false positives;", end=" ")
            print(f"{found.recall(usual):.1%} and {usual.false_positives} of them at threshold 0", flush=True)
        scores, _, viewed = false_scores(detector, Backgrounds(empty), SHEETS, np.random.default_rng(1), Progress())
        print(f"  {(scores >= 0).sum()} in {viewed:,.0f} frames of mirrored, shifted and zoomed views of them")
        for every in (100, 1000, 10_000):
            threshold = int(scores[int(viewed / every)]) + 1
            print(f"  one in {every:,} frames: threshold {threshold}, recall {plain.recall(plain.at(threshold)):.1%}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["face", "face-wild", "face-tiny"])
