import numpy as np
import pytest

from cascadec.compiler import Options
from cascadec.compiler.checks import build_detector
from cascadec.detector import Detector, Scan
from cascadec.detector.model import Grid
from support.models import channel_pass, model_of, random_pass, random_picture


@pytest.mark.parametrize(("first", "views", "rotate"), [(False, [0], 0), (False, [0, 3, 6], 90), (True, [0, 1], 0)])
def test_c_equals_python(first, views, rotate):
    random = np.random.default_rng(1)
    gate = [] if first else [random_pass(random, (10, 8), 4, limit=64)]
    model = model_of(*gate, channel_pass(random, (14, 10), views), grid=Grid(48, 2, 1))
    scan, picture = Scan(rotate=rotate), random_picture(2, (90, 70))
    expected = Detector(model, scan).trace(picture)
    assert (expected[:, 1] == len(gate)).sum() > 50
    assert np.array_equal(build_detector(model, Options(frame=(90, 70), scan=scan)).trace(picture), expected)
