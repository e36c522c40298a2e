import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from cascadec.detector import Detector, InputError, load_model, model_id, save_model, shipped_models
from support.models import random_model, random_picture, small_model


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    save_model(small_model(), path)
    return path.read_text()


@pytest.mark.parametrize("seed", range(4))
def test_a_saved_model_loads_whole_and_holds_no_fraction(tmp_path, seed):
    model = replace(random_model(seed), label='{"learners": é')
    save_model(model, tmp_path / "m.json")
    assert load_model(tmp_path / "m.json") == model
    json.loads((tmp_path / "m.json").read_bytes(), parse_float=pytest.fail)


def test_a_file_saved_by_notepad_loads(tmp_path, document):
    (tmp_path / "m.json").write_text(json.dumps(json.loads(document), indent=2), "utf-8-sig", newline="\r\n")
    assert model_id(load_model(tmp_path / "m.json")) == model_id(small_model())


@pytest.mark.parametrize("name", shipped_models())
def test_shipped_models_load_by_name(name):
    assert load_model(name).label == name.split("-")[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":2', '"version":3', "version 3 is newer"),
        ('"format":"cascadec"', '"format":"other"', "not a cascadec model"),
        ('"zero":-200', '"zero":0.5', r"Expected `int`, got `float` - at `\$.zero`"),
        ('"zero":-200', '"zero":0,"zer0":1', "unknown field `zer0`"),
        ('"features":"pixels"', '"features":"sift"', r"passes\[0\]: unknown features 'sift'"),
        ('"window":[12,12]', '"window":[6,6]', r"passes\[0\]: stages\[0\].learners\[0\]: .* within the window"),
        ('"scores":[', '"scores":[1,', "not 9"),
        ('"training":', '"training":' + "[" * 100_000, "damaged"),
        ("}]}\n", "", "damaged"),
    ],
    ids=range(9),
)
def test_damage_is_named(tmp_path, document, old, new, cause):
    assert old in document
    (tmp_path / "m.json").write_text(document.replace(old, new, 1))
    with pytest.raises(InputError, match=f"m.json: .*{cause}"):
        load_model(tmp_path / "m.json")


def test_a_missing_model_lists_the_shipped_ones():
    with pytest.raises(InputError, match=r"fcae: No such file.*face, "):
        load_model("fcae")


def numbers_in(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(child, dict | list):
            yield from numbers_in(child[:2] if key in ("stages", "features") else child)
        elif type(child) is int:
            yield node, key


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.data(), st.sampled_from([-(2**40), -1, 0, 1, 3, 17, 129, 20000, 2**30, 2**70]))
def test_any_changed_number_is_refused_or_runs(tmp_path_factory, document, data, number):
    changed, path = json.loads(document), tmp_path_factory.getbasetemp() / "changed.json"
    places = list(numbers_in(changed))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = number
    path.write_text(json.dumps(changed))
    try:
        detector = Detector(path)
    except InputError as error:
        assert str(error)
    else:
        assert all(box.width >= detector.search.min_size for box in detector(random_picture(0, (60, 50))))


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m.json").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        save_model(small_model(), tmp_path / "m.json")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("m.json", "old")]
