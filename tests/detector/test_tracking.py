import numpy as np
import pytest

from cascadec.detector import Box, InputError, LineCounter, Scan, TrackedObject, Tracker, detect
from cascadec.detector.tracking.settings import TrackSettings
from cascadec.trainer.overlaps import overlap
from support.clips import head, noisy, random_clip, with_faces
from support.models import random_model, small_model, with_points

CAP = 1_000_000
FACE = 150, 90, 48


def tracked(frames, model="face", scan=Scan()):  # noqa: B008
    return list(map(Tracker(model, scan), noisy(frames)))


def ids_on(scene, x, y, side):
    return [id for box, id in scene.objects if overlap(box, (x, y, side, side)) > 0.5]


@pytest.mark.parametrize("side", [26, 48, 110])
@pytest.mark.parametrize("start", [9, 12, 15])
def test_a_face_is_reported_within_8_frames_and_dropped_within_10(start, side):
    """Something else keeps moving, so the scan is never idle."""
    frames = [with_faces(*[(150, 70, side)] * (start <= n < start + 20)).copy() for n in range(start + 32)]
    for number, frame in enumerate(frames):
        frame[200:, 4 * number :][:, :20] = 255
    counts = [len(scene.objects) for scene in tracked(frames)]
    assert not any(counts[:start]) and counts[start + 8 : start + 20] == [1] * 12 and not any(counts[start + 30 :])


@pytest.mark.parametrize("start", [1, 3, 10])
def test_a_face_is_reported_within_8_frames_of_a_cut(start):
    scenes = tracked([with_faces((40, 40, 40))] * start + [with_faces((250, 180, 26), ground="rocket.jpg")] * 9)
    assert [len(ids_on(scenes[-1], 250, 180, 26)), len(scenes[-1].objects)] == [1, 1]
    late = 3 if start == 1 else 0  # the first frame is all change, so a cut after it does not stand out
    assert not any(ids_on(scene, 40, 40, 40) for scene in scenes[start + late :])


def test_a_still_face_is_kept_for_a_fraction_of_the_work():
    scenes = tracked([with_faces(FACE)] * 300)[8:]
    assert all(ids_on(scene, *FACE) == [1] and len(scene.objects) == 1 for scene in scenes)
    assert np.mean([scene.work for scene in scenes]) < 100_000


def test_ids_last_through_a_passing_hand_and_a_pan():
    other, frames = (270, 60, 36), []
    for number in range(70):
        frames.append(with_faces(FACE, other, pan=number).copy())
        frames[-1][70:170, max(8 * number - 100, 0) : max(8 * number - 40, 0)][:, :] = 140
    scenes = tracked(frames)
    for x, y, side in FACE, other:
        seen = [ids_on(scene, x - number, y, side) for number, scene in enumerate(scenes)]
        assert len({id for ids in seen for id in ids}) == 1 and all(seen[-12:]) and all(seen[8:20])
    assert not all(ids_on(scene, FACE[0] - number, *FACE[1:]) for number, scene in enumerate(scenes[8:], 8))


def test_work_that_does_not_fit_waits_and_is_not_lost():
    tiled = np.tile(head(32)[12:52, 12:52], (6, 8))
    scenes = tracked([tiled] * 60)
    assert CAP // 2 < max(scene.work for scene in scenes) <= CAP
    assert len(scenes[0].objects) < len(detect("face", tiled)) == 48
    assert sorted(id for _, id in scenes[-1].objects) == list(range(1, 49))
    few = tracked([tiled] * 20, scan=Scan(max_boxes=5))
    assert len(few[-1].objects) == 5 and any(scene.truncated for scene in few)


def test_the_least_cap_still_finds_and_a_lower_one_is_refused():
    with pytest.raises(InputError, match=r"--max-work 9,000 is too little .* at least [\d,]+$") as refusal:
        tracked([with_faces()], scan=Scan(max_work=9000))
    least = int(str(refusal.value).split()[-1].replace(",", ""))
    scenes = tracked([with_faces(FACE, (30, 190, 26))] * 60, scan=Scan(max_work=least))
    assert len(scenes[-1].objects) == 2 and max(scene.work for scene in scenes) <= least


@pytest.mark.parametrize("model", ["face-tiny", "face-jorgensen"])
def test_models_of_one_pass_follow_too(model):
    scenes = tracked([with_faces((100 + 2 * number, 90, 48)) for number in range(40)], model)
    assert all(ids_on(scene, 100 + 2 * number, 90, 48) == [1] for number, scene in enumerate(scenes[8:], 8))


def test_a_reset_forgets_and_another_size_keeps_counting_ids():
    tracker, frame = Tracker("face"), with_faces(FACE)
    first = [tracker(frame) for _ in range(8)]
    assert [id for _, id in [tracker(frame[:200]) for _ in range(8)][-1].objects] == [2]
    tracker.reset()
    assert [tracker(frame) for _ in range(8)] == first


@pytest.mark.parametrize("seed", range(8))
def test_any_model_keeps_to_the_cap_the_threshold_and_the_sizes(seed):
    tracker = Tracker(random_model(seed), Scan(max_size=90, threshold=-5, max_boxes=20, max_work=3_000_000))
    for scene in map(tracker, random_clip(seed, (120, 100))):
        assert 0 < scene.work <= 3_000_000 and len({id for _, id in scene.objects}) == len(scene.objects) <= 20
        assert all(box.score >= -5 and tracker.search.min_size <= box.width <= 90 for box, _ in scene.objects)


def crossings(path, line=(0, 100, 200, 100)):
    counter = LineCounter(*line)
    for place in path:
        counter.update([TrackedObject(Box(place[0] - 16, place[1] - 16, 32, 32, 0), 7)] if place else [])
    return counter.forward, counter.backward


def test_crossings_are_counted_by_direction_between_the_ends():
    assert crossings([(50, 80), (50, 120)]) == (1, 0)
    assert crossings([(50, 80), (50, 120)], (200, 100, 0, 100)) == (0, 1)
    assert crossings([(50, 80), None, None, (50, 120), (60, 70)]) == (1, 1)
    assert crossings([(250, 80), (250, 120), (150, 120)]) == (0, 0)


def test_standing_on_the_line_is_no_crossing():
    assert crossings([(50, 80), *[(50, 97), (50, 103)] * 5, (50, 80)]) == (0, 0)
    assert crossings([(50, 80), *[(50, 97), (50, 103)] * 5, (50, 120)]) == (1, 0)
    with pytest.raises(InputError, match="two different points"):
        LineCounter(5, 5, 5, 5)


def test_the_default_cap_grows_with_the_cost_of_an_object():
    def settings(model):
        return TrackSettings(Tracker(model).search, (96, 96))

    costly = settings(with_points(small_model(), (96, 96)))
    assert settings(small_model()).default_work == CAP < 5 * costly.network_work < costly.default_work
