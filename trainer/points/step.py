"""Adding points to a finished detector."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from cascadec.detector.errors import InputError
from cascadec.detector.model import Model, Size
from cascadec.detector.model.storage import ModelSource, load_model
from cascadec.detector.progress import SILENT, Progress

from ..parallel import generator
from ..positives import read_positives
from ..sets import box_fault
from ..settings import Settings
from ..split import Found
from .examples import examples_of
from .learning import SMALL, USUAL, learn_points

_AMPLE = 60_000  # bytes of flash or RAM, from which the usual network leaves the detector enough


class PointStep:
    """It is made before the detector is trained, so that a fault in the points costs no time."""

    def __init__(self, found: Found, shape: Size, settings: Settings, progress: Progress) -> None:
        small = settings.preset == "tiny" or min(settings.max_flash or _AMPLE, settings.max_ram or _AMPLE) < _AMPLE
        recipe = (SMALL if small else USUAL).shaped(shape)
        self._examples, self._seed = examples_of(found, recipe.box, settings.mirror, progress), settings.seed
        self._recipe = recipe.fitted(len(self._examples.objects), settings.effort)
        self._largest = self._recipe.largest(self._examples.names)

    def counted_in(self, estimate: Callable[..., int]) -> Callable[..., int]:
        """An estimate of a model's flash or RAM, with the most that the points to come can add."""
        return lambda model, *more: estimate(replace(model, points=self._largest), *more)

    def added(self, model: Model, progress: Progress) -> Model:
        chain, rng = model.chain, generator(self._seed, "points")
        points = learn_points(self._examples, self._recipe, None if chain.stretch else chain.box, rng, progress)
        return replace(
            model, points=points, training=model.training | {"objects_with_points": len(self._examples.objects)}
        )


def add_points(
    model: ModelSource,
    positives: Sequence[Path | str] | Path | str,
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    progress: Progress = SILENT,
    *,
    images: Path | None = None,
) -> Model:
    """The model with the points of these sets, learnt from all their objects. Their boxes should lie as its own do."""
    model = load_model(model)
    if model.grid.opencv:
        raise InputError("a cascade from OpenCV cannot have points")
    sets, _ = read_positives([positives] if isinstance(positives, Path | str) else positives, settings, images)
    found = [
        (photo, [mark for mark in each.objects(photo) if not box_fault(mark, photo)])
        for each in sets
        for photo in each.within(settings.frame).photos
    ]
    return PointStep(found, model.chain.box, settings, progress).added(model, progress)
