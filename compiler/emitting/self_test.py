"""The self-test that goes out with a library: inputs that reach every stage, and what the reference makes of them."""

from ...detector.aligning import align
from ...detector.one_window import WindowScorer
from ...detector.scanning.options import KEEP_ALL
from ...detector.tracking import Scene
from ..library import Library
from ..reference import RunOptions, reference_detector, reference_tracker
from ..targets import TARGETS
from ..test_pictures.camera import camera_frame
from ..test_pictures.canvases import smallest_canvas
from ..test_pictures.objects import find_object, find_window
from .rendering import render
from .runtime import pasted

_TRIES = 3
_EXTRA_STEPS = 8
_VIDEO_FRAMES = 4
_PATCH = 3, 2  # the size of an aligned one


def self_test_files(library: Library) -> dict[str, str]:
    """By path within the output folder."""
    name, options, search = library.name, library.options, library.search
    canvas = smallest_canvas(search, options.frame)
    for seed in range(_TRIES):
        picture, accepted, _ = find_object(canvas, seed, _EXTRA_STEPS)
        if accepted:
            break
    scorer = WindowScorer.of(search)
    window = find_window(scorer, (canvas, picture), 0).best
    values: dict[str, object] = {
        "window": camera_frame(window, options.pixel_format).ravel().tolist(),
        "score": scorer(window).score,
        "scene": None,
        "video": None,
    }
    if options.scans:
        scene, zoomed = camera_frame(picture, options.pixel_format), canvas.zoomed(picture)
        # Where rows check the scan, a frame that would crowd a small chip is left out.
        room = TARGETS[options.target].max_object // 8
        every_box = RunOptions(KEEP_ALL, search.min_size, search.max_size)
        values |= {
            "scene": scene.ravel().tolist(),
            "size": canvas.size,
            "zoom": canvas.zoom,
            "boxes": (boxes := reference_detector(library, every_box)(zoomed)),
            "patch": align(search.model, search.planes(zoomed)[0], boxes[0], _PATCH)
            if boxes and library.aligns
            else None,
            "frames": options.takes_frames and (not options.takes_rows or scene.size * canvas.zoom**2 <= room),
            "rows": options.takes_rows,
            "labels": search.model.labels,
            "points": search.model.points,
            "counts_work": options.counts_work,
        }
        if options.takes_video and TARGETS[options.target].words:  # an 8-bit chip has no room for more
            tracker = reference_tracker(library, every_box)
            values["video"] = [_digest(tracker(zoomed)) for _ in range(_VIDEO_FRAMES)]
    values |= {"name": name, "NAME": name.upper(), "portable": pasted(["flash.h"], TARGETS[options.target].kernels)}
    return {
        f"self_test/{name}_self_test.{suffix}": render(f"self_test/self_test.{suffix}.j2", **values).rstrip() + "\n"
        for suffix in "hc"
    }


def _digest(scene: Scene) -> int:
    """The work depends on every window that the tracker judged, so one sum tells nearly any difference."""
    points = sum(x + 3 * y for box, _ in scene.objects for x, y in box.quarters)
    return (scene.work + points + sum(box.x + box.y + box.width + box.score + id for box, id in scene.objects)) % 2**32
