"""`ssa predict --keywords` and `--probabilities`."""

import csv
import io
import json

import openpyxl
import pytest

import ssa_core
from ssa_core.corpus.key_words import key_words
from ssa_core.store import checkpoint
from tests.helpers import tiny_checkpoint

TEXTS = ["A lovely, lovely stay.", "The soup was cold, and the waiter rude.", "!" * 6000]
MODELS = """
import ssa_core
from tests.own_networks import wrap_network

def fussy(tokens):
    assert "rude." not in tokens
    return [1 / len(tokens)] * len(tokens), [0.0, 2.0]

models = [ssa_core.wrap(fussy, name="fussy"), wrap_network()]
"""


@pytest.fixture
def texts(tmp_path):
    rows = (json.dumps({"text": text, "keywords": "own"}) for text in TEXTS)
    (tmp_path / "t.jsonl").write_text("\n".join(rows))
    return tmp_path / "t.jsonl"


def records(done):
    return list(csv.DictReader(io.StringIO(done.out)))


def test_every_target_gets_its_key_words_and_probabilities(ssa, texts):
    *read, unread = records(ssa("predict", "aspects", texts, "--keywords", 2, "--probabilities"))
    model = ssa_core.load("aspects")
    for i, target in enumerate(model.targets):
        prefix, column = (f"{target} ", f"{target} keywords") if i else ("", "keywords (2)")
        for row, words in zip(read, key_words(model, TEXTS, target, 2), strict=False):
            assert row[column] == ", ".join(dict.fromkeys(each.word for each in words))
            for label, expected in model.analyze(row["text"]).answers[target].probabilities.items():
                found = float(row[f"{prefix}probability of {label}"])
                assert found == pytest.approx(expected, abs=1e-5)
    assert read[0]["keywords"] == "own"
    assert [name for name, cell in unread.items() if cell] == ["text", "keywords", "problem"]


def test_the_flags_add_columns_and_change_none(ssa, texts):
    plain = records(ssa("predict", "sentiment", texts))
    assert list(plain[0]) == ["text", "keywords", "prediction", "confidence", "problem"]
    full = records(ssa("predict", "sentiment", texts, "--keywords", 3, "--probabilities"))
    assert [{name: row[name] for name in plain[0]} for row in full] == plain


def test_a_key_word_is_no_formula_in_any_format(ssa, tmp_path):
    (tmp_path / "t.csv").write_text("text\n@user\n")
    for seed in range(20):  # until the one word supports the prediction
        checkpoint.write(tiny_checkpoint(("=a", "b"), seed=seed), tmp_path / "m.safetensors")
        if key_words(ssa_core.load(tmp_path / "m.safetensors"), ["@user"])[0]:
            break
    command = "predict", tmp_path / "m.safetensors", tmp_path / "t.csv", "--keywords", 1
    assert records(ssa(*command))[0]["keywords"] == "'@user"
    ssa(*command, "--probabilities", "--out", tmp_path / "a.jsonl")
    written = json.loads((tmp_path / "a.jsonl").read_text())
    assert written["keywords"] == "@user"
    assert written["probability of =a"] + written["probability of b"] == pytest.approx(1, abs=1e-5)
    ssa(*command, "--probabilities", "--out", tmp_path / "a.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert {name.value: cell.value for name, cell in zip(header, row, strict=True)} == written
    assert row[3].data_type == "s"


def test_a_wrapped_function_gives_what_it_can(ssa, texts, tmp_path, monkeypatch):
    (tmp_path / "models.py").write_text(MODELS)
    monkeypatch.setenv("SSA_MODELS", str(tmp_path / "models.py"))
    first, failed, _ = records(ssa("predict", "fussy", texts, "--probabilities"))
    assert float(first["probability of 1"]) == pytest.approx(0.880797)
    assert "raised" in failed["problem"]
    refused = ssa("predict", "fussy", texts, "--keywords", 3)
    assert (refused.failed, refused.out) == (True, "")
    assert "has no evidence" in refused.err
    assert records(ssa("predict", "mine", texts, "--keywords", 3))[1]["keywords (2)"]
