import numpy as np

from cascadec.detector import Progress
from cascadec.trainer import Settings
from cascadec.trainer.checkpoints import State
from cascadec.trainer.preparation import prepare
from support.shapes import write_set


def test_a_checkpoint_is_used_or_set_aside_and_it_says_which(tmp_path):
    folder, path = write_set(tmp_path / "set", 10), tmp_path / "saved"

    def prepared(seed):
        notes, progress = [], Progress()
        progress.note = notes.append
        job = prepare([folder], [], Settings(seed=seed), checkpoint=path, progress=progress)
        return job.checkpoint, notes[-1]

    checkpoint, first = prepared(0)
    checkpoint.save(State(3, (), {"sums": np.arange(4)}))
    (same, again), (other, changed) = prepared(0), prepared(1)
    assert first.startswith("Learning") and again.startswith("Going on") and changed.endswith("starts afresh.")
    assert same.load().arrays["sums"].tolist() == [0, 1, 2, 3] and other.load() is None
