"""Saving work under way, so that the same command goes on after an interruption."""

import hashlib
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from cascadec import detector
from cascadec.detector.io.files import remove, replacing, stamp
from cascadec.detector.model import Pass, Stage
from cascadec.detector.progress import Progress

from .parallel import tracked
from .samples.pool import Samples
from .sets import Photo
from .settings import Settings
from .split import Split


@dataclass
class State:
    """How far training has come: all that it needs to go on as if it had never stopped."""

    passes: list[Pass] = field(default_factory=list)  # the finished ones
    stages: list[Stage] = field(default_factory=list)  # of the pass under way
    pools: list[Samples] = field(default_factory=list)  # that it learns from
    scanned: int = 0  # windows that it has scanned for negatives
    mosaics: int = 0  # of background, that all passes have scanned
    false_rate: float = 1.0  # the product of the stages' false positive rates, where they are measured


class Checkpoint:
    """One file, good only for the data and settings that `key` stands for. With no path, nothing is kept."""

    def __init__(self, path: Path | None = None, key: str = "") -> None:
        self.path, self._key = path, key

    def load(self) -> State:
        """The state saved last, or a new one if there is none for this key."""
        return self._read(with_pools=True) or State()

    def describe(self) -> str | None:
        """What will become of the file, if there is one."""
        if self.path is None or not self.path.exists():
            return None
        if self._read(with_pools=False):
            return f"Going on from {self.path}."
        return f"{self.path} is damaged, or from other data, options or code, so training starts again."

    def _read(self, with_pools: bool) -> State | None:
        if self.path is None:
            return None
        try:
            with self.path.open("rb") as file, np.load(file) as saved:
                key, state, seen = msgspec.json.decode(saved["header"].tobytes())
                if key != self._key:
                    return None
                pools = [
                    Samples(saved[f"arr_{3 * n}"], saved[f"arr_{3 * n + 1}"], saved[f"arr_{3 * n + 2}"], count)
                    for n, count in enumerate(seen if with_pools else ())
                ]
                return replace(msgspec.convert(state, State), pools=pools)
        except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, msgspec.DecodeError):
            return None

    def save(self, state: State) -> None:
        if self.path is not None:
            header = msgspec.json.encode([self._key, replace(state, pools=[]), [pool.seen for pool in state.pools]])
            arrays = (array for pool in state.pools for array in (pool.data, pool.sums, pool.counts))
            with replacing(self.path, "checkpoint") as file:
                np.savez(file, *arrays, allow_pickle=False, header=np.frombuffer(header, np.uint8))
                file.write(stamp("checkpoint").encode())

    def discard(self) -> None:
        if self.path is not None:
            remove(self.path, "checkpoint")


def checkpoint_key(settings: Settings, split: Split, cutouts: list[memoryview], progress: Progress) -> str:
    """A hash of all that decides the result: the settings, the pixels, and the code that trains."""
    digest = hashlib.sha256(repr((settings, len(split.backgrounds), [part.shape for part in cutouts])).encode())
    for part in cutouts:
        digest.update(part)
    for room in (__file__, detector.__file__):
        for source in sorted(Path(room).parent.rglob("*.py")):
            digest.update(source.read_bytes())
    photos = split.backgrounds + split.held_backgrounds
    progress.start("Checking the backgrounds", len(photos))
    for fingerprint in tracked(partial(_fingerprint, settings.color), photos, progress):
        digest.update(fingerprint)
    return digest.hexdigest()


def _fingerprint(color: bool, photo: Photo) -> bytes:
    return repr((zlib.crc32(photo.pixels(color).tobytes()), photo.width, photo.marks)).encode()
