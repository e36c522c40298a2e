"""Training for a budget of RAM, and the sizes that a model remembers."""

from dataclasses import replace

import pytest
from PIL import Image

from cascadec.compiler import estimate_ram
from cascadec.detector import CheckError, InputError, Progress
from cascadec.trainer import Settings, train
from cascadec.trainer.job import prepare
from cascadec.trainer.memory import within_ram
from cascadec.trainer.presets import FAST
from cascadec.trainer.sizes import seen_sizes
from support import shapes


class Notes(Progress):
    def note(self, text):
        self.last = text


@pytest.fixture(scope="module")
def rings(tmp_path_factory):
    """Boxes of 28 to 43 pixels, in pictures of 160x120."""
    return shapes.write_set(tmp_path_factory.mktemp("rings"))


def test_less_ram_takes_detail_then_passes_then_small_objects(rings):
    job = prepare([rings], [], Settings(frame=(160, 120)), progress=(notes := Notes()))

    def chosen(budget, **more):
        sized, _ = within_ram(replace(job, settings=replace(job.settings, max_ram=budget, **more)), FAST, estimate_ram)
        assert "{}x{}".format(*sized.window) in notes.last
        return notes.last

    assert "preset's passes and a smallest box of 24x24. 0% " in chosen(10**6)
    assert "less detail" in chosen(10_000)
    assert "--preset tiny" in chosen(4000)
    assert " 0% " not in chosen(2200)
    with pytest.raises(CheckError, match="bytes short"):
        chosen(1500)  # which only boxes that are larger than every object would fit
    with pytest.raises(CheckError, match=r"bytes short.*--window"):
        chosen(2200, window=(24, 24))
    with pytest.raises(InputError, match="estimate_ram"):
        train(rings, settings=Settings(max_ram=10_000))


def test_sizes_follow_the_frame_and_crops_have_none(rings, tmp_path):
    whole, halved = (seen_sizes(prepare([rings], [], Settings(frame=frame))) for frame in (None, (80, 80)))
    assert halved.picture == (80, 60) and halved.widths == pytest.approx(whole.widths_in((80, 80)), abs=1)
    for seed in range(12):
        Image.fromarray(shapes.photo(seed, 1, (80, 80))[0]).save(tmp_path / f"{seed}.png")
    assert seen_sizes(prepare([tmp_path], [rings], Settings())) is None
