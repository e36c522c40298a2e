"""What both papers' experiments share: the data, and an output folder that keeps finished work."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cascadec.detector import Model, Progress, load_model, save_model
from cascadec.detector.io.files import write_whole
from cascadec.trainer.checkpoints import Checkpoint
from cascadec.trainer.job import Job
from cascadec.trainer.learning import learn
from cascadec.trainer.parallel import generator
from cascadec.trainer.presets import at_effort
from cascadec.trainer.recipe import Recipe
from cascadec.trainer.samples.backgrounds import Backgrounds
from cascadec.trainer.samples.objects import Objects, cut_objects
from cascadec.trainer.sets import Photo, read_set
from cascadec.trainer.settings import Settings
from cascadec.trainer.split import Split

WINDOW = 24, 24


class Notes(Progress):
    def note(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)


class Lab:
    """Faces come from the named folders of faces_portraits, and are not mirrored."""

    def __init__(self, data: Path, out: Path, effort: float, collections: Sequence[str]) -> None:
        self.data, self.effort, self._collections = data, effort, collections
        self.out = out if effort == 1 else out / f"effort-{effort}"
        self.out.mkdir(parents=True, exist_ok=True)

    @cached_property
    def test_photos(self) -> Sequence[Photo]:
        """A trial takes the smallest few."""
        photos = sorted(read_set(self.data / "test_mit_cmu").photos, key=lambda photo: photo.width * photo.height)
        return photos[: max(round(len(photos) * self.effort), 2)]

    @cached_property
    def _everything(self) -> Job:
        sheets = read_set(self.data / "faces_portraits").photos
        found = [(sheet, sheet.marks) for sheet in sheets if sheet.path.parent.name in self._collections]
        faces = cut_objects(found, WINDOW, Notes(), edges=False)
        faces = Objects(generator(0, "faces").permutation(faces.cutouts), faces.box)
        photos = list(read_set(self.data / "backgrounds").photos)
        split = Split(found, found, photos, photos, same_backgrounds=True, scenes=[], held_scenes=[])
        return Job(
            settings=Settings(mirror=False),
            window=WINDOW,
            objects=faces,
            held_objects=faces,
            backgrounds=Backgrounds(photos),
            held_backgrounds=Backgrounds(photos),
            labels=("face",),
            split=split,
            progress=Notes(),
            checkpoint=Checkpoint(),
        )

    def job(self, faces: int, first: int = 0) -> Job:
        """Each smaller set of faces is part of each larger one."""
        every = self._everything.objects
        return replace(self._everything, objects=Objects(every.cutouts[first : first + faces], every.box))

    def model(self, name: str, faces: int, recipe: Recipe) -> Model:
        """Train a model unless the folder has it. Its record holds the CPU seconds since training last started."""
        path, recipe = self.out / f"{name}.json", at_effort(recipe, self.effort)
        if not path.exists():
            job = replace(self.job(faces), checkpoint=Checkpoint(self.out / f"{name}.checkpoint", repr(recipe)))
            job.progress.note(f"Training {name}")
            start = time.process_time()
            model, ending = learn(job, recipe)
            model.training.update(faces=faces, ending=ending, cpu_seconds=round(time.process_time() - start))
            save_model(model, path)
            job.checkpoint.discard()
        return load_model(path)

    def kept(self, name: str, compute: Callable[[], Any]) -> Any:
        """A result as JSON, computed unless the folder has it."""
        path = self.out / f"{name}.result.json"
        if not path.exists():
            write_whole(path, json.dumps(compute()).encode(), "report")
        return json.loads(path.read_bytes())


def main(description: str, collections: Sequence[str], parts: dict[str, Callable[[Lab], None]]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder with faces_portraits, backgrounds, test_mit_cmu and frames")
    parser.add_argument("out", type=Path, help="for models, results and figures; what it holds is not made again")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts), help="run just these experiments")
    parser.add_argument("--effort", type=float, default=1.0, help="below 1, a smaller and quicker trial")
    arguments = parser.parse_args()
    lab = Lab(arguments.data, arguments.out, arguments.effort, collections)
    for part in arguments.only:
        parts[part](lab)
