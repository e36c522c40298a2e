"""Reading the sets of objects, with the label or the labels that are asked for."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cascadec.detector.errors import InputError
from cascadec.detector.model import MAX_LABELS
from cascadec.detector.wording import listed

from .sets import Dataset, LabelledSet, read_labelled
from .sets.text import folded, natural, quoted
from .settings import Settings


def read_positives(
    paths: Sequence[Path | str], settings: Settings, images: Path | None
) -> tuple[list[Dataset], tuple[str, ...]]:
    """Each set with only the chosen boxes, and the model's labels."""
    sets = [read_labelled(path, images, settings.window) for path in paths]
    if len(settings.labels) > 1 or settings.all_labels:
        named = [_named(each) for each in sets] if len(sets) > 1 else sets
        labels = _chosen(named, settings.labels)
        if len(labels) > 1:
            for each in named:
                if not each.labels and any(map(each.everything.objects, each.everything.photos)):
                    raise InputError(f"{each.path}: its boxes have no labels, so they cannot be told apart")
            return [each.everything.keeping(*labels) for each in named], labels
    wanted = settings.labels[0] if settings.labels else None
    marked = [each.select(wanted) for each in sets]
    found = sorted({folded(each.label): each.label for each in marked if each.label}.values())
    if len(found) > 1:
        raise InputError(f"the --positives have several labels: give --label or --all-labels: {', '.join(found)}")
    return marked, (found[0] if found else wanted or "object",)


def _named(crops: LabelledSet) -> LabelledSet:
    """Cropped objects take the name of their folder or file."""
    if crops.everything.annotated:
        return crops
    name = crops.path.name if crops.path.is_dir() else crops.path.stem
    photos = tuple(replace(photo, labels=(folded(name),)) for photo in crops.everything.photos)
    return LabelledSet(crops.path, replace(crops.everything, photos=photos), {name: len(photos)})


def _chosen(sets: Sequence[LabelledSet], wanted: tuple[str, ...]) -> tuple[str, ...]:
    """The wanted labels as the sets spell them, or else all, in an order that more boxes would not change."""
    spelt = {folded(name): name for each in reversed(sets) for name in each.labels}
    known = listed(list(map(quoted, spelt.values())), MAX_LABELS) or "none"
    for name in wanted:
        if folded(name) not in spelt:
            raise InputError(f"the --positives have no label {quoted(name)}. Theirs are: {known}")
    chosen = list(map(folded, wanted)) or sorted(spelt, key=natural)
    for each in sets:
        if not each.everything.annotated and not set(map(folded, each.labels)) <= set(chosen):
            raise InputError(f"{each.path}: crops take their folder's name as their label, and no --label is that")
    if len(chosen) > MAX_LABELS:
        raise InputError(f"a model has at most {MAX_LABELS} labels, not {len(chosen):,}: choose some with --label")
    return tuple(spelt[name] for name in chosen)
