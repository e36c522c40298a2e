import numpy as np
import pytest

from cascadec.compiler import Options, generate
from cascadec.compiler.checks import Call, CompiledDetector, build_detector
from cascadec.compiler.chips import Firmware
from cascadec.compiler.chips.jobs import picture_job
from cascadec.detector import Detector, Scan
from cascadec.detector.model import Grid
from support.models import channel_pass, model_of, random_pass, random_picture

CHIPS = ("cortex-m0", "cortex-m3", "cortex-m4", "avr")  # each has its own code for texture


@pytest.mark.parametrize(("first", "views", "rotate"), [(False, [0], 0), (False, [0, 3, 6], 90), (True, [0, 1], 0)])
def test_c_equals_python(first, views, rotate):
    random = np.random.default_rng(1)
    gate = [] if first else [random_pass(random, (10, 8), 4, limit=64)]
    model = model_of(*gate, channel_pass(random, (14, 10), views), grid=Grid(48, 2, 1))
    scan, picture = Scan(rotate=rotate), random_picture(2, (90, 70))
    expected = Detector(model, scan).trace(picture)
    assert (expected[:, 1] == len(gate)).sum() > 50
    assert np.array_equal(build_detector(model, Options(frame=(90, 70), scan=scan)).trace(picture), expected)


@pytest.mark.parametrize("target", ["host", *(pytest.param(chip, marks=pytest.mark.tools) for chip in CHIPS)])
def test_texture_that_passes_the_end_of_its_table(target):
    random = np.random.default_rng(2)
    model = model_of(channel_pass(random, (12, 10)), grid=Grid(32, 4, 0))
    # Black and white, with grey here and there, so that one channel of a cell saturates and the next does not.
    picture = np.choose(random.integers(0, 5, (30, 40)), [0, 255, 0, 255, 128]).astype(np.uint8)
    picture[15:] = picture[15]
    library = generate(model, Options(target, (40, 30)))
    if target == "host":
        trace = CompiledDetector(library).trace(picture)
    else:
        trace = Firmware(library, traced=True).run([picture_job(library, picture, Call())])[0].trace
    assert np.array_equal(trace, Detector(model).trace(picture))
