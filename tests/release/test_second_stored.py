"""Exports and the list of transformers, as releases wrote them. Never write these files anew.

`export-1-*` are of the first release, and `export-2-*` and `transformers/` of the second.
"""

import json
import os
import shutil
from hashlib import sha256

import numpy as np
import pytest

import ssa_core
from ssa_core.results.file_reading import read_views
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures"
TEXT, OTHER = "The food was slow, zzyzx.", "not good"
EXPORTS = [
    *(
        f"export-{n}-{kind}.{end}"
        for n in (1, 2)
        for kind in ("result", "comparison")
        for end in ("json", "npz")
    ),
    "export-2-stack.json",
]
LISTED = "sentence-transformers/all-MiniLM-L6-v2"


def made_today(name):
    one, two = (ssa_core.load(FIXTURES / f"format-{n}.safetensors", "cpu") for n in (1, 2))
    model = one if name.startswith("export-1") else two
    if "comparison" in name:
        return ssa_core.compare(TEXT, model, one)
    if "stack" in name:
        return ssa_core.stack(model.analyze_many([TEXT, OTHER]))
    return model.analyze(TEXT)


def read(path):
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    with np.load(path, allow_pickle=False) as arrays:
        found = {key: array.tolist() for key, array in arrays.items()}
    nested = [key for key in found if key.endswith(("answers", "profile"))]
    return found | {key: json.loads(found[key]) for key in nested}


def sides_in(path):
    whole = read(path)
    if isinstance(whole, list):
        return whole
    right = {k.removeprefix("right_"): v for k, v in whole.items() if k.startswith("right_")}
    right = whole.pop("right", right)
    left = {k: v for k, v in whole.items() if k != "verdict" and not k.startswith("right_")}
    return [left, right] if right else [left]


def check_holds(now, stored, where):
    """A later release may add keys."""
    assert type(now) is type(stored), where
    if isinstance(stored, dict):
        assert stored.keys() <= now.keys(), where
        for key, value in stored.items():
            check_holds(now[key], value, f"{where}.{key}")
    elif isinstance(stored, list):
        assert len(now) == len(stored), where
        for index, value in enumerate(stored):
            check_holds(now[index], value, f"{where}[{index}]")
    else:
        assert now == (pytest.approx(stored, abs=1e-4) if type(stored) is float else stored), where


@pytest.mark.parametrize("name", EXPORTS)
def test_a_stored_export_opens_whole(name, tmp_path):
    views, sides = read_views(name, (FIXTURES / name).read_bytes()), sides_in(FIXTURES / name)
    assert len(views) == len(sides) == (1 if "result" in name else 2)
    for view, stored in zip(views, sides, strict=True):
        assert {"label", "evidence", "M"} <= stored.keys()
        view.save(tmp_path / name)
        check_holds(read(tmp_path / name), stored, name)


@pytest.mark.parametrize("name", EXPORTS)
def test_todays_export_has_the_keys_and_numbers_of_the_stored_one(name, tmp_path):
    made_today(name).save(tmp_path / name)
    now, stored = read(tmp_path / name), read(FIXTURES / name)
    if name.startswith("export-1-comparison"):  # the second release reworded this sentence
        stored["verdict"] = now["verdict"]
    if name.startswith("export-2-comparison"):  # it set answers to two questions against each other
        stored["verdict"] = stored["verdict"].replace(
            " against yes", ", and the other predicts yes"
        )
    check_holds(now, stored, name)


def test_a_stored_list_of_transformers_is_read_and_can_be_shortened(ssa, home, minilm):
    shutil.copytree(FIXTURES / "transformers", home / "transformers")
    assert minilm == LISTED
    assert LISTED in ssa("fetch").out
    assert not ssa("fetch", "--forget", LISTED).failed
    assert LISTED not in ssa("fetch").out


@pytest.mark.usefixtures("minilm")
def test_a_listed_folder_is_read(ssa, home, tmp_path):
    """Its entry is an absolute path, so no fixture can hold it."""
    (folder := tmp_path / "small").mkdir()
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (folder / name).write_text("{}")
    (home / "transformers").mkdir(parents=True)
    entry = os.fsencode(folder)
    (home / "transformers" / f"{sha256(entry).hexdigest()[:16]}.txt").write_bytes(entry)
    assert "small (folder)" in ssa("fetch").out
