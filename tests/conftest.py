"""Shared fixtures. Nothing here may need more than torch, numpy and safetensors to import."""

import contextlib

import pytest

import ssa_core
from ssa_core import checkpoint
from tests.helpers import tiny_checkpoint

with contextlib.suppress(ImportError):
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the user's own checkpoints."""
    monkeypatch.setenv("SSA_HOME", str(tmp_path / "home"))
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
