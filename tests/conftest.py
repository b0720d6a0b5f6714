"""Shared fixtures. Nothing here may need more than torch, numpy and safetensors to import."""

import contextlib
import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import ssa_core
from ssa_core.store import checkpoint
from tests.helpers import downloaded, tiny_checkpoint

# Before `home` moves the cache, so that a transformer is downloaded once and not for every run.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser()
os.environ.setdefault("HF_HOME", str(_CACHE / "huggingface"))

with contextlib.suppress(ImportError):
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own checkpoints."""
    monkeypatch.setenv("SSA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    return tmp_path / "home"


@pytest.fixture
def tiny_file(tmp_path):
    path = tmp_path / "tiny.safetensors"
    checkpoint.write(tiny_checkpoint(), path)
    return path


@pytest.fixture(scope="session")
def sentiment():
    return ssa_core.load("sentiment")


@pytest.fixture(scope="session")
def sentiment_off():
    return ssa_core.load("sentiment-off")


@pytest.fixture(scope="session")
def minilm():
    return downloaded("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def distilbert():
    return downloaded("distilbert/distilbert-base-uncased-finetuned-sst-2-english")


@pytest.fixture(scope="session")
def distilgpt2():
    return downloaded("distilbert/distilgpt2")


@pytest.fixture
def ssa(monkeypatch, capsys):
    """Run the command in this process. Any exception but an exit fails the test."""
    from ssa_core.cli.main import main

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["ssa", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setenv("COLUMNS", "160")
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        code = stopped.value.code
        return SimpleNamespace(
            out=out, err=err + (code if isinstance(code, str) else ""), failed=bool(code)
        )

    return run
