"""Closed, full and overlong things give a message, and no traceback."""

import shlex
import subprocess
import sys

import pytest

from tests.helpers import ROOT

SSA = shlex.join([sys.executable, "-c", "from ssa_core.cli.main import main; main()"])
LONG = "n" * 300


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("analyze <&-", "There is no text to read"),
        ("data app/sample-reviews.csv --label-column topic --json >/dev/full", "No space left"),
        ("--help >/dev/full", "No space left"),
        ("data app/sample-reviews.csv --label-column topic >&-", ""),
        ("data missing.csv 2>&-", ""),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
def test_a_closed_or_full_stream(command, said):
    done = subprocess.run(f"{SSA} {command}", shell=True, cwd=ROOT, capture_output=True, text=True)
    assert said in done.stderr
    assert len(done.stderr.splitlines()) == bool(said)


@pytest.mark.parametrize(
    "command",
    [
        f"data {LONG}",
        f"analyze --file {LONG}",
        f"analyze fine --model {LONG}",
        f"analyze fine --model {LONG}.safetensors",
        f"analyze fine --out {LONG}.svg",
        f"predict sentiment TABLE --out {LONG}.csv",
        f"train TABLE --out {LONG}.safetensors",
        f"train TABLE --out {LONG}/m.safetensors --resume",
        f"train TABLE --out {LONG[:240]}.safetensors",
        f"train TABLE --out m.safetensors --vectors {LONG}",
        f"train TABLE --out m.safetensors --init {LONG}",
    ],
    ids=range(11),
)
def test_an_overlong_name_is_refused_before_any_training(ssa, table, monkeypatch, command):
    monkeypatch.chdir(table.parent)
    done = ssa(*command.replace("TABLE", table.name).split())
    assert done.failed
    assert "nnnn" in done.err
    assert "loss" not in done.err


def test_windows_is_not_left_to_expand_a_text(ssa, monkeypatch):
    from ssa_core.cli import main

    seen = {}
    monkeypatch.setattr(main, "ssa", lambda **options: sys.exit(seen.update(options)))
    ssa("analyze", "5* for $HOME")
    assert seen == {"windows_expand_args": False}
