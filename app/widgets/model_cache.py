"""The models in memory, which all visitors share. They are opened by name, never by path."""

from functools import lru_cache
from pathlib import Path

import streamlit as st

from ssa_core import Model, SSAError
from ssa_core.common.errors import quoted
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.pretrained import loading, local_models
from ssa_core.pretrained.transformer import Transformer
from ssa_core.store import checkpoint, registry
from widgets import device


def model(name: str) -> Model:
    path = registry.path_of(name)
    try:
        status = path.stat()
    except OSError as error:
        raise SSAError(f"{quoted(name)} is gone: {error.strerror}. Choose another.") from error
    return _opened(name, path, (status.st_mtime_ns, status.st_size), device.wanted())


@lru_cache(maxsize=16)
def _opened(name: str, path: Path, version: tuple[int, int], on: str) -> Model:
    if not (stored := checkpoint.read(path)).card.encoder:
        return Model(CheckpointBackend(name, stored, on))
    with st.spinner("Opening its encoder"):
        return Model(CheckpointBackend(name, stored, on))


def transformer(name: str) -> Transformer:
    with st.spinner("Opening the transformer"):  # which shows only if that takes a while
        return loading.open_transformer(local_models.folder_of(name), device.wanted())
