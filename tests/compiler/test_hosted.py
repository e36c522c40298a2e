import numpy as np
import pytest
from PIL import Image

from cascadec.compiler.checks import HostedDetector, HostedTracker
from cascadec.compiler.tools.programs import ZIG, host_compiler
from cascadec.detector import KEEP_ALL, Detector, Scan, Tracker, detect_files, track_video
from cascadec.detector.io import batch, tracking
from cascadec.trainer import evaluation
from support import sets

pytestmark = pytest.mark.skipif(host_compiler() == ZIG, reason="needs a C compiler on PATH")

MODEL = sets.square_model()
FRAMES = [sets.scene([(20 + 2 * step, 25, 40, 40)]) for step in range(8)]


@pytest.mark.parametrize("scan", [Scan(mirror=True, max_boxes=3), Scan(threshold=KEEP_ALL)])
def test_the_detector_gives_the_references_boxes_at_any_size(scan):
    hosted, reference = HostedDetector(MODEL, scan), Detector(MODEL, scan)
    assert hosted.compiled
    for picture in (FRAMES[0], FRAMES[0][:5], np.tile(FRAMES[0], (2, 3)), np.tile(FRAMES[0], (1, 20))):
        assert hosted.result(picture) == reference.result(picture)
    assert hosted(FRAMES[0])


def test_the_tracker_gives_the_references_scenes_and_its_ids_go_on_at_a_new_size():
    hosted, reference = HostedTracker(MODEL, Scan()), Tracker(MODEL)
    assert [hosted(frame) for frame in FRAMES] == [reference(frame) for frame in FRAMES]
    assert hosted.scenes
    larger = [np.pad(frame, 8, "edge") for frame in FRAMES]
    scenes = [hosted(frame) for frame in larger]
    assert scenes == [reference(frame) for frame in larger]
    assert [each.id for each in scenes[-1].objects] == [2]


def test_the_reference_serves_where_the_c_cannot(monkeypatch):
    assert not HostedDetector(MODEL, Scan(max_work=10**7)).compiled
    monkeypatch.setenv("CC", "no-such-compiler")
    assert HostedDetector(MODEL, Scan())(FRAMES[0]) == Detector(MODEL)(FRAMES[0])
    assert HostedTracker(MODEL, Scan())(FRAMES[0]) == Tracker(MODEL)(FRAMES[0])


@pytest.mark.parametrize("count", [2, 3])
def test_only_many_pictures_are_handed_over(tmp_path, monkeypatch, count):
    for module in (batch, tracking, evaluation):
        monkeypatch.setattr(module, "MANY_PICTURES", 3)
    for number in range(count):
        Image.fromarray(FRAMES[number]).save(tmp_path / f"{number}.png")
    made = []
    list(detect_files(MODEL, [tmp_path], for_many=lambda *given: made.append("detector") or Detector(*given)))
    track_video(MODEL, tmp_path, for_many=lambda *given: made.append("tracker") or Tracker(*given))
    evaluation.evaluate(MODEL, tmp_path, for_many=lambda *given: made.append("evaluator") or Detector(*given))
    assert made == ["detector", "tracker", "evaluator"] * (count == 3)
