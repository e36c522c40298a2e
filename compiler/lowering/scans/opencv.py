"""OpenCV's scan. Each level is resized straight from the frame, as its rows come."""

from collections.abc import Sequence
from dataclasses import replace

from ....detector.model import Chain
from ....detector.pixel_formats import PIXEL_FORMATS
from ....detector.scanning.opencv import STRIPE_COLUMNS, OpenCvLevel
from ...options import Options
from ..integers import Range
from ..tables import Array, Needs, Table
from .kind import LevelBounds, ScanCode


class OpenCvScan(ScanCode):
    stripe_columns = STRIPE_COLUMNS


def lower(chain: Chain, levels: Sequence[OpenCvLevel], sizes: Range, options: Options) -> ScanCode:
    bounds, records = [], []
    for level in levels:
        (numerator, denominator), (width, height) = level.scale.as_integer_ratio(), level.box
        size = replace(level, missed_rows=0).covered(options.frame)  # a narrower frame may miss none
        columns = level.windows(options.frame)[0]
        bounds.append(LevelBounds(size, columns, level.cell, Range(width, width), Range(height, height), {0: 1}))
        records.append(
            {"numerator": numerator, "denominator": denominator, "width": width, "height": height, "step": level.step}
        )
    runtime = ("opencv_scales.h", *["blend_bytes.h"] * options.takes_rows)
    return OpenCvScan(
        "scans/opencv.c.j2",
        chain.gate.window,
        tuple(bounds),
        Needs(runtime, (Table.of_rows("levels", records),), code_bytes=1190) if levels else Needs(),
        row_bytes=options.frame[0] * PIXEL_FORMATS[options.pixel_format].bytes,  # kept as the camera gave it
        skip_stage=OpenCvLevel.skip_stage(chain),
        exits_early=True,  # which spares OpenCV's cascades a fifth of their learners
        own_heights=chain.box[0] != chain.box[1],
        level_members=(
            Array("step", "uint8_t"),
            Array("across", "int16_t"),
            Array("down", "int16_t"),
            Array("due", "int32_t"),
        ),
    )
