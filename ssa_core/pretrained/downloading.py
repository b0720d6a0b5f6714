"""Downloading a transformer that the machine's own user names. No other module uses the network."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained import local_models
from ssa_core.pretrained.architectures import (
    require_encoder,
    require_supported,
    require_tokeniser_packages,
)
from ssa_core.pretrained.hub_errors import explain_hub_errors
from ssa_core.pretrained.local_models import ModelFolder

_TIMEOUT = 20  # seconds
_TOKENISER_FILE = re.compile(
    rf"(special_tokens_map|added_tokens)\.json|merges\.txt|{local_models.VOCABULARY_FILE.pattern}"
)
_CONFIG_FILES = (
    "config.json",
    "tokenizer_config.json",
    "adapter_config.json",
    local_models.SENTENCE_CONFIG,
    local_models.SHARD_INDEX,
)


@dataclass(frozen=True)
class RemoteFiles:
    """The files that downloading a model would fetch."""

    name: str
    sizes: dict[str, int]  # by file. Weights come last, so a stopped download is incomplete.

    @property
    def size(self) -> str:
        return f"{sum(self.sizes.values()) / 1e6:,.0f} MB"


def find_or_download(
    model: str | os.PathLike[str], bar: ProgressBar, encoder_only: bool = False
) -> ModelFolder:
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
    remote = remote_files(model, encoder_only)
    message = f"Downloading {remote.name} ({remote.size})"
    bar.say(message)
    return download(remote, lambda done: bar.update(done, message))


def full_name(name: str) -> str:
    """Add the owner to the short name of a suggested model. Any other name is left as it is."""
    full_names = {local_models.short_name(full): full for full in local_models.SUGGESTED}
    return full_names.get(name, name)


def remote_files(name: str, encoder_only: bool = False) -> RemoteFiles:
    """Ask the hub which files a model needs. Only its configuration is downloaded."""
    local_models.require_installed()
    if not local_models.is_hub_name(name := full_name(name)):
        raise SSAError(
            f"{quoted(name, 200)} is not a model's name, or a folder that can be used here. "
            f"Give a name such as {next(iter(local_models.SUGGESTED))}."
        )
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    def size_of(file: str) -> int:
        # Unlike `hf_hub_download`, this neither waits out a rate limit nor hides a refusal.
        return get_hf_file_metadata(hf_hub_url(name, file)).size or 1

    with explain_hub_errors(name):
        files = [file.rfilename for file in model_info(name, timeout=_TIMEOUT).siblings or []]
        _require_complete(name, local_models.missing_from_files(files))
        require_tokeniser_packages(files, name)
        configs = [file for file in _CONFIG_FILES if file in files]
        sizes = {f: size_of(f) for f in [*configs, *filter(_TOKENISER_FILE.fullmatch, files)]}
        for file in configs:
            folder = _fetch(name, file).parent
        require_supported(folder, name)
        if encoder_only:
            require_encoder(folder, name)
        _require_complete(name, local_models.missing_weights(files, folder))
        sizes |= {file: size_of(file) for file in local_models.weight_files(files, folder)}
    return RemoteFiles(name, sizes)


def download(remote: RemoteFiles, report: Callable[[float], None]) -> ModelFolder:
    """Download a model into Hugging Face's cache, calling `report` with the fraction received."""
    total, received = sum(remote.sizes.values()), 0.0

    def on_bytes(size: float) -> None:
        nonlocal received
        received += size
        report(min(1, max(0, received / total)))

    with explain_hub_errors(remote.name):
        for file, end in zip(remote.sizes, accumulate(remote.sizes.values()), strict=True):
            _fetch(remote.name, file, on_bytes)
            on_bytes(end - received)  # a file that is cached already reports nothing
    return local_models.folder_of(remote.name)


def _require_complete(name: str, missing: str) -> None:
    if missing:
        raise SSAError(
            f"{quoted(name, 100)} has no {missing}. Choose a model that has safetensors and a "
            "tokeniser. A pickle is never opened, since that can run code."
        )


def _fetch(name: str, file: str, on_bytes: Callable[[float], None] = lambda size: None) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class ByteCounter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float = 1) -> None:
            on_bytes(n)

        def update_transfer(self, *arguments: Any, **options: Any) -> None:
            """Ignore Xet's second count, of bytes on the wire, which would else go to `update`."""

        set_transfer_postfix_str = update_transfer

    return Path(hf_hub_download(name, file, tqdm_class=ByteCounter))
