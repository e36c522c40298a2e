import numpy as np
import pytest

from cascadec.trainer.samples.augmenting import BackgroundAugmentation, Lighting, render
from cascadec.trainer.samples.backgrounds import Backgrounds
from cascadec.trainer.sets import Mark, Photo
from support.models import random_picture


def test_a_plain_copy_is_the_picture_and_then_its_mirror_image():
    picture, lights = random_picture(0, (20, 10)), Lighting().draw(np.random.default_rng(0), 1)
    (copy,) = render(picture[None], np.zeros(1, np.int32), np.eye(2, 3)[None], lights, (40, 10))
    assert np.array_equal(copy, np.hstack([picture, picture[:, ::-1]]))


@pytest.mark.parametrize("seed", range(6))
def test_no_view_offers_an_object_as_a_negative(seed):
    class Marked(Photo):
        def pixels(self, color=False):
            pixels = np.zeros((90, 1400 if seed % 2 else 120), np.uint8)
            pixels[32:48, 22:38] = 255  # the middle of the object
            return pixels

    photo = Marked(None, 1400 if seed % 2 else 120, 90, (Mark(10, 20, 40, 40),), "a")
    mosaic = Backgrounds([photo]).mosaic(np.random.default_rng(seed), BackgroundAugmentation(turned=0.5))
    y, x = np.indices(mosaic.pixels.shape).reshape(2, -1)[:, ::7]
    side = 40 / np.hypot(*mosaic.maps[:, :, 0].T)[y // (len(mosaic.pixels) // len(mosaic.maps))]
    clear = mosaic.clear((64 * np.stack([x + 0.5, y + 0.5, side, side], axis=1)).astype(np.int32))
    on_object = mosaic.pixels[y, x] == 255
    assert clear.mean() > 0.8 and not clear[on_object].any()
    assert on_object.any() or seed % 2  # views of the wide photo may miss it


def test_few_photos_are_not_scanned_without_end():
    few, many = (Backgrounds([Photo(None, 300, 200, (), "a")] * count) for count in (1, 100))
    assert (few.mosaics_for(1000), many.mosaics_for(1000)) == (80, 1000)
    assert few.mosaics_for(1000, size=2) == 40


def test_large_photos_are_mined_in_fewer_mosaics():
    small, large = (Backgrounds([Photo(None, *size, (), "a")]) for size in ((640, 480), (4000, 3000)))
    assert (small.mosaics_for(80), large.mosaics_for(80), large.mosaics_for(80, size=2)) == (80, 10, 20)


def test_dim_copies_keep_their_ratios_and_get_a_sensors_noise():
    halves = np.repeat(np.uint8([100, 200]), 20)[None].repeat(40, 0)
    lights = Lighting(contrast=0.4, dim=1).draw(np.random.default_rng(0), 200)
    copies = render(halves[None], np.zeros(200, np.int32), np.tile(np.eye(2, 3), (200, 1, 1)), lights, (40, 40))
    dark, bright = copies[:, :, :20].mean(axis=(1, 2)), copies[:, :, 20:].mean(axis=(1, 2))
    assert bright.min() < 200 / 8 and bright.max() < 130
    assert bright / dark == pytest.approx(2, abs=0.03)
    assert copies[:, :, :20].std(axis=(1, 2)).mean() == pytest.approx(1, abs=0.2)


def test_glare_either_overexposes_a_copy_or_lifts_its_black():
    thirds = np.repeat(np.uint8([0, 50, 100]), 10)[None].repeat(10, 0)
    lights = Lighting(glare=1).draw(np.random.default_rng(0), 300)
    copies = render(thirds[None], np.zeros(300, np.int32), np.tile(np.eye(2, 3), (300, 1, 1)), lights, (30, 10))
    black, _, grey = copies[:, 5, 5::10].T.astype(int)
    overexposed = grey - black > 101
    assert 0.2 < overexposed.mean() < 0.5 and not black[overexposed].any() and grey[overexposed].max() > 190
    assert (grey >= 100).all() and (grey - black).min() < 100 / 3 and black.max() > 160


def test_a_share_of_the_mosaics_is_enlarged_until_it_is_smooth():
    class Grey(Photo):
        def pixels(self, color=False):
            return np.zeros((100, 100), np.uint8)

    backgrounds, random = Backgrounds([Grey(None, 100, 100, (), "a")]), np.random.default_rng(0)

    def zooms(smooth):
        maps = [backgrounds.mosaic(random, BackgroundAugmentation(smooth=smooth)).maps[0] for _ in range(60)]
        return np.array([1 / np.hypot(*each[:, 0]) for each in maps])

    assert zooms(0).max() < 1.5
    assert 0.25 < np.mean((some := zooms(0.5)) > 1.5) < 0.6 and 3 < some.max() < 4.6


def test_defocus_spreads_an_edge_where_it_is():
    halves = np.repeat(np.uint8([0, 255]), 10)[None].repeat(20, 0)
    lights = Lighting(defocused=1).draw(np.random.default_rng(0), 30)
    copies = render(halves[None], np.zeros(30, np.int32), np.tile(np.eye(2, 3), (30, 1, 1)), lights, (20, 20))
    slopes, places = np.diff(copies[:, 10].astype(int)) / 255, np.arange(-9, 10)
    assert slopes @ places == pytest.approx(0, abs=0.02)
    assert set(np.round(slopes @ places**2, 1)) == {0.5, 1, 1.5, 2}
