"""Shared fixtures. Nothing here may need more than torch, numpy and safetensors to import."""

import contextlib
import io
import os
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import ssa_core
from ssa_core.store import checkpoint
from tests.helpers import missing, tiny_checkpoint

LOOPBACK = ("localhost", "127.0.0.1", "::1", None)

# Before `home` moves the cache, so that a transformer is downloaded once and not for every run.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser()
os.environ.setdefault("HF_HOME", str(_CACHE / "huggingface"))

with contextlib.suppress(ImportError):
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


def pytest_addoption(parser):
    about = "leave out the tests that need a browser or a download, and those marked slow"
    parser.addoption("--quick", action="store_true", help=about)


def pytest_collection_modifyitems(config, items):
    def is_quick(item):
        needs = {"browser", "from_hub"}.intersection(item.fixturenames)
        return not needs and not item.get_closest_marker("slow")

    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
        items[:] = filter(is_quick, items)


@pytest.fixture(autouse=True)
def home(tmp_path, tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own checkpoints."""
    monkeypatch.setenv("SSA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def offline(request, monkeypatch):
    """Fail a test that looks up another machine, unless it uses the fixture `from_hub`."""
    look_up = socket.getaddrinfo

    def checked(host, *arguments, **options):
        if host not in LOOPBACK and "from_hub" not in request.fixturenames:
            pytest.fail(f"The test tried to reach {host}.")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", checked)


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
def from_hub(pytestconfig):
    """A function that downloads a real transformer, unless it is cached, and returns its name."""
    from ssa_core.common.progress import ProgressBar
    from ssa_core.pretrained.downloading import find_or_download

    if pytestconfig.getoption("quick"):  # a test that asks for its fixtures as it runs
        pytest.skip("--quick downloads nothing")

    def fetch(name):
        try:
            return find_or_download(name, ProgressBar(False)).name
        except ssa_core.SSAError as error:
            missing(f"{name} cannot be had: {error}")

    return fetch


@pytest.fixture(scope="session")
def minilm(from_hub):
    return from_hub("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def distilbert(from_hub):
    return from_hub("distilbert/distilbert-base-uncased-finetuned-sst-2-english")


@pytest.fixture(scope="session")
def distilgpt2(from_hub):
    return from_hub("distilbert/distilgpt2")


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
