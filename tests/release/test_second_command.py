"""The second release's flags, output and environment. Add to them, and never take away."""

import io
import json
import os
import shutil

import pandas as pd
import pytest
from typer.main import get_command

import ssa_core
from ssa_core.cli.main import ssa as command
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures"
TABLE = FIXTURES / "format-1.csv"
READER = "--text-column --encoding --sheet --delimiter"
RELEASED = {
    "app": "--read-only --device",
    "models": "",
    "analyze": "text --file --encoding --model --against --target --lines --out --json --show "
    "--hops --hop --right-hops --square --width --dpi --device",
    "predict": f"model table {READER} --out --device",
    "data": f"table {READER} --label-column --json",
    "evaluate": f"model table {READER} --label-column --map --faithfulness --json --device",
    "train": f"table {READER} --label-column --json --out --pair --penalty --term --empty-cost "
    "--side-targets --preset --hops --d-a --units --head --pooling --epochs --learning-rate --seed "
    "--language --init --vectors --encoder --dev --resume --overwrite --device",
    "site": "--model --out --text",
    "fetch": "transformer --forget",
}


@pytest.fixture
def unset(monkeypatch):
    """The command writes these, so have them put back even if they were absent."""
    for name in ("SSA_DEVICE", "SSA_READ_ONLY", "GOMP_SPINCOUNT", "OMP_WAIT_POLICY"):
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)


@pytest.mark.parametrize("name", RELEASED)
def test_each_command_keeps_its_arguments_and_flags(name):
    present = [word for p in get_command(command).commands[name].params for word in p.opts]
    released = RELEASED[name].split()
    assert set(released) <= set(present)
    assert [w for w in present if w[0] != "-"] == [w for w in released if w[0] != "-"]


def test_analyze_keeps_its_defaults_lines_and_target(ssa, sentiment, tmp_path):
    assert json.loads(ssa("analyze", "--json", stdin=b"Cold soup").out)["checkpoint"] == "sentiment"
    options = ["--lines", "--model", "aspects", "--target", "food", "--json"]
    lines = json.loads(ssa("analyze", "Cold soup\nFine tea", *options).out)
    assert [(one["text"], one["target"]) for one in lines] == [
        ("Cold soup", "food"),
        ("Fine tea", "food"),
    ]
    for flags, options in [("", {}), ("--hops 2,5 --width 4", {"hops": [1, 4], "width": 4})]:
        ssa("analyze", "Cold soup", "--out", tmp_path / "a.svg", *flags.split())
        sentiment.analyze("Cold soup").save(tmp_path / "b.svg", **options)
        assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_predict_keeps_its_columns(ssa):
    table = pd.read_csv(io.StringIO(ssa("predict", "aspects", TABLE).out))
    assert list(table)[:2] == ["text", "label"]
    assert {"prediction", "confidence", "problem", "food prediction", "food confidence"} <= set(
        table
    )
    assert table["text"].tolist() == pd.read_csv(TABLE)["text"].tolist()


def test_the_json_keeps_its_fields_and_training_its_defaults(ssa, tmp_path):
    table, out = tmp_path / "two.csv", tmp_path / "m.safetensors"
    pd.read_csv(TABLE).assign(again=lambda rows: rows["label"]).to_csv(table, index=False)
    both = [table, "--label-column", "label", "--label-column", "again", "--json"]
    assert {"targets", "notes"} <= json.loads(ssa("data", *both).out).keys()
    trained = json.loads(ssa("train", *both, "--out", out, "--init=none", "--epochs=1").out)
    assert {"notes", "skipped"} <= trained.keys()
    (made,) = trained["checkpoints"]
    assert {"path", "accuracy", "overlap", "history", "scores"} <= made.keys()
    sizes = {"r": 8, "d_a": 100, "u": 96, "head": "full", "pooling": "attention"}
    assert sizes.items() <= made["config"].items()
    settings = {"term": "frobenius", "empty_cost": 0, "learning_rate": 0.003, "seed": 0}
    assert settings.items() <= made["settings"].items()
    scored = json.loads(ssa("evaluate", out, *both).out)
    assert {"macro_recall", "labels", "skipped"} <= scored.keys()
    assert list(scored["answers"]) == ["label", "again"]


def test_site_writes_the_page_of_everyday(ssa, tmp_path):
    assert '"everyday"' in ssa("site", "--out", tmp_path / "a.html", "--text", "Odd gnocchi").err
    assert "Odd gnocchi" in (tmp_path / "a.html").read_text("utf-8")


def test_ssa_home_holds_ones_own_checkpoints(ssa, home):
    home.mkdir()
    shutil.copy(FIXTURES / "format-2.safetensors", home / "own.safetensors")
    assert ssa_core.available()[-1] == "own"
    assert "\nown " in ssa("models").out


@pytest.mark.usefixtures("unset")
@pytest.mark.parametrize(
    ("given", "spins"),
    [({}, "2000"), ({"GOMP_SPINCOUNT": "5"}, "5"), ({"OMP_WAIT_POLICY": "passive"}, None)],
)
def test_the_command_sets_the_spin_count_unless_the_user_has(ssa, monkeypatch, given, spins):
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    ssa("--help")
    assert os.environ.get("GOMP_SPINCOUNT") == spins


@pytest.mark.usefixtures("unset")
def test_the_apps_flags_are_its_variables_and_the_rest_goes_to_streamlit(ssa, monkeypatch):
    passed = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda words, **_: passed.extend(words))
    assert not ssa("app", "--read-only", "--device", "cpu", "--server.port", "8600").failed
    assert (os.environ["SSA_READ_ONLY"], os.environ["SSA_DEVICE"]) == ("1", "cpu")
    assert passed[-2:] == ["--server.port", "8600"]
