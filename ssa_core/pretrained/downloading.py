"""Downloading a transformer that the machine's own user names. No other module uses the network."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained import local_models
from ssa_core.pretrained.architectures import require_supported_encoder
from ssa_core.pretrained.local_models import ModelFolder

_TIMEOUT = 20  # seconds
_TOKENISER_FILE = re.compile(
    rf"(tokenizer_config|special_tokens_map|added_tokens)\.json|merges\.txt|{local_models.VOCABULARY_FILE.pattern}"
)
_SHARD = re.compile(r"model-\d+-of-\d+\.safetensors")


@dataclass(frozen=True)
class RemoteFiles:
    """The files that downloading a model would fetch."""

    name: str
    sizes: dict[str, int]  # by file. Weights come last, so a stopped download is incomplete.

    @property
    def size(self) -> str:
        return f"{sum(self.sizes.values()) / 1e6:,.0f} MB"


def find_or_download(model: str | os.PathLike[str], bar: ProgressBar) -> ModelFolder:
    """Find a transformer by its folder or its name on the hub, and download it if necessary."""
    local_models.require_installed()
    folder = as_path(model)
    if os.fspath(model) and os.path.isdir(folder):  # noqa: PTH112
        if missing := local_models.missing_from_folder(folder):
            raise SSAError(
                f"The folder {quoted(model, 200)} has no {missing}. Save the model and its "
                "tokeniser there with save_pretrained. A pickle is never opened, since that can "
                "run code."
            )
        return local_models.from_folder(folder.resolve())
    if not isinstance(model, str):
        raise SSAError(f"There is no folder {quoted(model, 200)}. Check the path.")
    if source := local_models.find_cached(full_name(model)):
        return source
    remote = remote_files(model)
    message = f"Downloading {remote.name} ({remote.size})"
    bar.say(message)
    return download(remote, lambda done: bar.update(done, message))


def full_name(name: str) -> str:
    """Add the owner to the short name of a suggested model. Any other name is left as it is."""
    full_names = {local_models.short_name(full): full for full in local_models.SUGGESTED}
    return full_names.get(name, name)


def remote_files(name: str) -> RemoteFiles:
    """Ask the hub which files a model needs. Only its configuration is downloaded."""
    local_models.require_installed()
    if not local_models.is_hub_name(name := full_name(name)):
        raise SSAError(
            f"{quoted(name, 200)} is not a model's name, or a folder that can be used here. "
            f"Give a name such as {next(iter(local_models.SUGGESTED))}."
        )
    from huggingface_hub import hf_hub_download, model_info

    with _explain_hub_errors(name):
        files = [file.rfilename for file in model_info(name, timeout=_TIMEOUT).siblings or []]
        if missing := local_models.missing_from_files(files):
            raise SSAError(
                f"{quoted(name, 100)} has no {missing}. Choose a model that has safetensors and a "
                "tokeniser. A pickle is never opened, since that can run code."
            )
        config = _fetch(name, "config.json", lambda size: None)
        require_supported_encoder(Path(config).parent, name)
        single, index = local_models.WEIGHT_FILES
        weights = [single] if single in files else [*filter(_SHARD.fullmatch, files), index]
        wanted = [*filter(_TOKENISER_FILE.fullmatch, files), *weights]
        sizes = {file: hf_hub_download(name, file, dry_run=True).file_size or 1 for file in wanted}
    return RemoteFiles(name, sizes)


def download(remote: RemoteFiles, report: Callable[[float], None]) -> ModelFolder:
    """Download a model into Hugging Face's cache, calling `report` with the fraction received."""
    total, received = sum(remote.sizes.values()), 0.0

    def on_bytes(size: float) -> None:
        nonlocal received
        received += size
        report(min(1, max(0, received / total)))

    with _explain_hub_errors(remote.name):
        for file in remote.sizes:
            _fetch(remote.name, file, on_bytes)
    return local_models.folder_of(remote.name)


def _fetch(name: str, file: str, on_bytes: Callable[[float], None]) -> str:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class ByteCounter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float = 1) -> None:
            on_bytes(n)

    return hf_hub_download(name, file, tqdm_class=ByteCounter)


@contextmanager
def _explain_hub_errors(name: str) -> Iterator[None]:
    log = logging.getLogger("huggingface_hub")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    except SSAError:
        raise
    except Exception as error:  # the hub's client lets through whatever its HTTP library raises
        if getattr(getattr(error, "response", None), "status_code", 0) in (401, 403, 404):
            raise SSAError(
                f"There is no folder {quoted(name, 100)}, and Hugging Face has no such model that "
                "this machine may read. Check the name, which is written as owner/model."
            ) from error
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise SSAError(
            f"Could not download {quoted(name, 100)}: {quoted(cause, 160)}. Check the connection "
            "and the free space, and try again; or give a folder that has the model."
        ) from error
    finally:
        log.setLevel(level)
