"""The Python file that SSA_MODELS names."""

import json

import pytest

import ssa_core
from ssa_core import SSAError
from ssa_core.models.models_file import user_models
from ssa_core.store import registry

MODELS = """
import ssa_core

def forward(tokens):
    return [1 / len(tokens)] * len(tokens), [0.0, tokens.count("good") - 0.5]

models = [ssa_core.wrap(forward, labels=["no", "yes"], name=name) for name in {names}]
print("It ran.")
assert __name__ != "__main__"
"""


@pytest.fixture
def models_file(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "names_in_use", set())

    def write(source):
        (tmp_path / "my models.py").write_text(source, "utf-8")
        monkeypatch.setenv("SSA_MODELS", str(tmp_path / "my models.py"))

    return write


def test_the_commands_know_its_models_and_run_it_once(models_file, ssa, tmp_path):
    models_file(MODELS.format(names=["counter"]))
    (tmp_path / "t.csv").write_text("text,label\ngood soup,yes\ncold soup,no\nnot good,no\n")
    listed, scored = ssa("models"), ssa("evaluate", "counter", tmp_path / "t.csv")
    assert "counter" in listed.out
    assert "66.7%" in scored.out
    assert "It ran." in listed.err
    assert "It ran." not in scored.out + scored.err
    ssa("analyze", "good soup", "--model", "counter", "--out", tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["A"] == [[0.5, 0.5]]
    with pytest.raises(SSAError, match="no checkpoint"):
        ssa_core.load("counter")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (MODELS.format(names=["sentiment"]), "sentiment.* is taken by a checkpoint"),
        (MODELS.format(names=["a", "a"]), "taken by an earlier model"),
        ("x = 1\nx / 0", "Line 2 raised .*ZeroDivisionError"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("", "`models` is missing"),
        ("models = []", "`models` is empty"),
        ("models = [print]", r"models\[0\]"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(models_file, ssa, source, cause):
    models_file(source)
    with pytest.raises(SSAError, match=f"my models.py.*{cause}"):
        user_models()
    assert ssa("app").failed
