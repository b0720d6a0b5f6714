"""Loading a transformer from its folder, and identifying it by a fingerprint of its weights."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import safetensors
import torch

from ssa_core.common.errors import SSAError, quoted
from ssa_core.network import devices
from ssa_core.pretrained import local_models
from ssa_core.pretrained.architectures import require_supported_encoder, transformers_lock
from ssa_core.pretrained.local_models import ModelFolder
from ssa_core.pretrained.transformer import Transformer
from ssa_core.store.card import EncoderIdentity

_FileStats = tuple[tuple[Path, int, int], ...]  # each file's path, modification time and size


def open_transformer(source: ModelFolder, device: str = "auto") -> Transformer:
    """Load a transformer. The last few are cached and shared."""
    with transformers_lock:
        return _load(source, _file_stats(source), devices.choose(device))


def identity_of(source: ModelFolder) -> EncoderIdentity:
    """Return the name and fingerprint by which a card identifies this encoder."""
    return EncoderIdentity(source.name, _fingerprint(source.name, _file_stats(source)))


def find_encoder(encoder: EncoderIdentity, checkpoint_name: str) -> ModelFolder:
    """Find on this machine the encoder, with the same weights, that a checkpoint was trained on."""
    context = f"{quoted(checkpoint_name)} was trained over the encoder {quoted(encoder.name, 100)}"
    if not local_models.is_installed():
        raise SSAError(f"{context}. {local_models.NOT_INSTALLED_MESSAGE}")
    sources = [*filter(None, [local_models.find_cached(encoder.name)]), *local_models.list_added()]
    same_name = [source for source in sources if source.name == encoder.name]
    folders = [source for source in sources if not source.from_hub]
    for source in [*same_name, *folders]:
        if identity_of(source).fingerprint == encoder.fingerprint:
            return source
    if same_name:
        raise SSAError(
            f"{context}, but the one of that name here is a different encoder: its weights do not "
            "match the fingerprint. Train again, or get the original and run: ssa fetch FOLDER"
        )
    raise SSAError(
        f"{context}, which is not on this machine. {local_models.install_hint(encoder.name)}"
    )


def _file_stats(source: ModelFolder) -> _FileStats:
    try:
        found = ((path, path.stat()) for path in sorted(source.folder.glob("*.*")))
        return tuple((path, status.st_mtime_ns, status.st_size) for path, status in found)
    except OSError as error:
        raise _load_error(source.name, error) from error


@lru_cache(maxsize=64)
def _fingerprint(name: str, stats: _FileStats) -> str:
    """Hash the tensors as they are stored, which no version of the library can change."""
    digests = {}
    try:
        for path in (path for path, *_ in stats if path.match("model*.safetensors")):
            with safetensors.safe_open(path, framework="pt") as file:
                for key in file.offset_keys():
                    content = file.get_tensor(key).reshape(-1).view(torch.uint8).numpy()
                    digests[key] = hashlib.sha256(content.data).digest()
    except (OSError, safetensors.SafetensorError) as error:
        raise _load_error(name, error) from error
    return hashlib.sha256(b"".join(digests[key] for key in sorted(digests))).hexdigest()


@lru_cache(maxsize=4)
def _load(source: ModelFolder, stats: _FileStats, device: torch.device) -> Transformer:
    from transformers import AutoModel, AutoTokenizer

    require_supported_encoder(source.folder, source.name)
    offline: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        with _silence_transformers(), torch.random.fork_rng([]), torch.inference_mode(False):
            tokenizer = AutoTokenizer.from_pretrained(source.folder, **offline)
            model, loading_info = AutoModel.from_pretrained(
                source.folder,
                use_safetensors=True,
                attn_implementation="eager",  # the others do not give their weights
                dtype=torch.float32,
                output_loading_info=True,
                **offline,
            )
    except Exception as error:  # the library raises whatever its parsers do
        raise _load_error(source.name, error) from error
    if missing := [key for key in loading_info["missing_keys"] if not key.startswith("pooler.")]:
        raise _load_error(source.name, ValueError(f"it lacks the weights {min(missing)}"))
    with devices.device_context(device):
        for weights in model.parameters():  # copied, or they would stay mapped to the file
            weights.data = weights.data.to(device, copy=True)
        model.to(device).eval().requires_grad_(False)
    return Transformer(source.name, model, tokenizer)


def _load_error(name: str, error: Exception) -> SSAError:
    cause = quoted(str(error).strip().partition("\n")[0], 160)
    return SSAError(f"{quoted(name, 100)} cannot be opened: {cause}. Get or save it again.")


@contextmanager
def _silence_transformers() -> Iterator[None]:
    """Hide the library's progress bar, and its warning that a classification head is unused."""
    from transformers.utils import logging

    log: Any = logging
    level, had_bar = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(level)
        if had_bar:
            log.enable_progress_bar()
