"""The user's own models, from the Python file that SSA_MODELS names.

The app and the command use them beside the checkpoints. `ssa_core.load` never runs that file.
"""

import importlib.util
import os
import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path

from ssa_core.common.arguments import describe_value
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.common.locks import fork_safe_lock
from ssa_core.common.progress import ProgressBar
from ssa_core.models.checkpoint_backend import load
from ssa_core.models.model import Model, require_model
from ssa_core.models.transformer_backend import TransformerBackend
from ssa_core.pretrained import downloading, local_models
from ssa_core.pretrained.loading import open_transformer
from ssa_core.pretrained.local_models import short_name
from ssa_core.store import registry

_ENVIRONMENT_VARIABLE = "SSA_MODELS"
_MODULE = "ssa_user_models"  # its __name__, so that its `if __name__ == "__main__"` does not run
_lock = fork_safe_lock()


def user_models() -> Mapping[str, Model]:
    """The file's models by name, if a file is named. It runs only once, even if it fails."""
    if not (given := os.environ.get(_ENVIRONMENT_VARIABLE)):
        return {}
    with _lock:
        outcome = _models_or_error(given)
    if isinstance(outcome, str):
        raise SSAError(outcome)
    return outcome


def open_model(name: str, device: str = "auto") -> Model:
    """One of the user's models, a checkpoint, or a transformer that is on this machine already."""
    if model := user_models().get(name):
        return model
    if name not in registry.files() and (source := _find_transformer(name)):
        return Model(TransformerBackend(open_transformer(source, device)))
    return load(name, device)


def _find_transformer(name: str) -> local_models.ModelFolder | None:
    """Find a transformer without downloading: a mistyped path can look like a name on the hub."""
    if os.path.isfile(name):  # noqa: PTH113
        return None
    if os.path.isfile(os.path.join(name, "config.json")):  # noqa: PTH113, PTH118
        return downloading.find_or_download(as_path(name), ProgressBar(False))
    full = downloading.full_name(name)
    for source in local_models.list_added():
        if full in (source.name, short_name(source.name)):
            return source
    is_remote = (
        "/" in full
        and local_models.is_hub_name(full)
        and not os.path.lexists(full.partition("/")[0])
    )
    if is_remote and not full.endswith(".safetensors"):
        return local_models.folder_of(full)
    return local_models.find_cached(full)


@cache
def _models_or_error(given: str) -> Mapping[str, Model] | str:
    try:
        models = _by_name(_run_file(as_path(given).absolute()))
    except SSAError as error:
        return f"The models in {quoted(Path(given).name)} cannot be used. {error}"
    registry.names_in_use.update(models)
    return models


def _run_file(path: Path) -> object:
    """Run the file as a module that can import its neighbours, and return its `models`."""
    if not os.path.isfile(path):  # noqa: PTH113
        raise SSAError(f"There is no file {quoted(path, 200)}. Check the path.")
    loader = SourceFileLoader(_MODULE, str(path))
    spec = importlib.util.spec_from_file_location(_MODULE, path, loader=loader)
    assert spec
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    arguments, sys.argv = sys.argv, [str(path)]  # or its argparse would read those of `ssa`
    try:
        with redirect_stdout(sys.stderr):  # what it prints must not get into a command's output
            loader.exec_module(module)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"Line {lines[-1]}" if lines else "It"
        cause = quoted(f"{type(error).__name__}: {error}", 400)
        raise SSAError(f"{where} raised {cause}. Fix the file, and start again.") from error
    finally:
        sys.argv = arguments
    return getattr(module, "models", None)


def _by_name(models: object) -> dict[str, Model]:
    if not isinstance(models, list | tuple) or not models:
        found = "empty" if isinstance(models, list | tuple) else describe_value(models)
        raise SSAError(
            f"Its list `models` is {'missing' if models is None else found}. At the top level of "
            "the file, write: models = [ssa_core.wrap(forward, name=…)]"
        )
    by_name: dict[str, Model] = {}
    for index, given in enumerate(models):
        model = require_model(given, f"models[{index}]")
        if not model.name.strip() or not model.name.isprintable():
            raise SSAError(f"models[{index}] has no name that a list could show. Give it one.")
        if model.name in by_name or model.name in registry.files():
            holder = "an earlier model in the list" if model.name in by_name else "a checkpoint"
            raise SSAError(
                f"The name {quoted(model.name)} is taken by {holder}. Give models[{index}] another "
                "name."
            )
        by_name[model.name] = model
    return by_name
