"""The models in memory, which all visitors share. They are opened by name, never by path."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import streamlit as st

from ssa_core import Model, SSAError
from ssa_core.common.errors import quoted
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.model import backend_of
from ssa_core.models.models_file import user_models
from ssa_core.models.transformer_backend import TransformerBackend
from ssa_core.pretrained import loading, local_models
from ssa_core.store import checkpoint, registry
from widgets import device


def own_models() -> Mapping[str, Model]:
    """The models of SSA_MODELS. If that file is faulty there are none, and each page says why."""
    try:
        return user_models()
    except SSAError:
        return {}


def model_names() -> list[str]:
    """Those of the user's models and the checkpoints. `transformers_list` has the others."""
    return [*own_models(), *registry.available()]


def is_transformer(name: str) -> bool:
    """Tell whether a name can only be a transformer's. It need not be on this machine."""
    return (
        name not in own_models()
        and name not in registry.built_in()
        and name not in registry.files()
    )


def has_heads(name: str) -> bool:
    """Tell whether a model is a transformer, though it may be one of SSA_MODELS."""
    own = own_models().get(name)
    return backend_of(own).row == "head" if own else is_transformer(name)


def slowness(*names: str) -> int:
    """About how many BiLSTM checkpoints would take as long as these models. None is opened."""
    return sum(map(_slowness_of, names))


def _slowness_of(name: str) -> int:
    if own := own_models().get(name):
        return backend_of(own).slowness
    return TransformerBackend.slowness if is_transformer(name) else CheckpointBackend.slowness


def model(name: str) -> Model:
    """A caller checks that a transformer's name is among those that this visitor is offered."""
    if name in own_models():
        return own_models()[name]
    if is_transformer(name) and (source := local_models.find(name)):
        return _open_transformer(source, loading.file_stats(source), device.current())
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


@lru_cache(maxsize=4)
def _open_transformer(source: local_models.ModelFolder, version: object, on_device: str) -> Model:
    with st.spinner("Opening the transformer"):  # which shows only if that takes a while
        return Model(TransformerBackend(loading.open_transformer(source, on_device)))
