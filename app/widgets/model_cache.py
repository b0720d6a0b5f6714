"""The models in memory, which all visitors share. They are opened by name, never by path."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import streamlit as st

from ssa_core import Model, SSAError
from ssa_core.common.errors import quoted
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.models_file import user_models
from ssa_core.pretrained import loading, local_models
from ssa_core.pretrained.transformer import Transformer
from ssa_core.store import checkpoint, registry
from widgets import device


def own_models() -> Mapping[str, Model]:
    """The models of SSA_MODELS. If that file is faulty there are none, and each page says why."""
    try:
        return user_models()
    except SSAError:
        return {}


def model_names() -> list[str]:
    return [*own_models(), *registry.available()]


def model(name: str) -> Model:
    if name in own_models():
        return own_models()[name]
    path = registry.path_of(name)
    try:
        status = path.stat()
    except OSError as error:
        raise SSAError(f"{quoted(name)} is gone: {error.strerror}. Choose another.") from error
    return _open_checkpoint(name, path, (status.st_mtime_ns, status.st_size), device.current())


@lru_cache(maxsize=16)
def _open_checkpoint(name: str, path: Path, version: tuple[int, int], on_device: str) -> Model:
    if not (stored := checkpoint.read(path)).card.encoder:
        return Model(CheckpointBackend(name, stored, on_device))
    with st.spinner("Opening its encoder"):
        return Model(CheckpointBackend(name, stored, on_device))


def transformer(name: str) -> Transformer:
    with st.spinner("Opening the transformer"):  # which shows only if that takes a while
        return loading.open_transformer(local_models.folder_of(name), device.current())
