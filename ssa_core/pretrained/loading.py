"""Opening a transformer from its folder, and knowing it by its weights."""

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
from ssa_core.pretrained.architectures import library, require_plain_encoder
from ssa_core.pretrained.local_models import ModelFolder
from ssa_core.pretrained.transformer import Transformer
from ssa_core.store.card import EncoderIdentity

_Version = tuple[tuple[Path, int, int], ...]  # of each file: its path, time and size


def open_transformer(source: ModelFolder, device: str = "auto") -> Transformer:
    """The last few are kept, and shared."""
    with library:
        return _opened(source, _version(source), devices.choose(device))


def identity_of(source: ModelFolder) -> EncoderIdentity:
    """As a card names it."""
    return EncoderIdentity(source.name, _fingerprint(source.name, _version(source)))


def find_encoder(encoder: EncoderIdentity, whose: str) -> ModelFolder:
    """The very encoder that a checkpoint was trained over, wherever this machine has it."""
    needs = f"{quoted(whose)} was trained over the encoder {quoted(encoder.name, 100)}"
    if not local_models.is_installed():
        raise SSAError(f"{needs}. {local_models.NO_EXTRA}")
    sources = [*filter(None, [local_models.cached(encoder.name)]), *local_models.listed()]
    namesakes = [source for source in sources if source.name == encoder.name]
    copies = [source for source in sources if not local_models.is_hub_name(source.name)]
    for source in [*namesakes, *copies]:
        if identity_of(source).fingerprint == encoder.fingerprint:
            return source
    if namesakes:
        raise SSAError(
            f"{needs}, but the one of that name here is a different encoder: its weights do not "
            "match the fingerprint. Train again, or get the original and run: ssa fetch FOLDER"
        )
    raise SSAError(
        f"{needs}, which is not on this machine. {local_models.remedy_for(encoder.name)}"
    )


def _version(source: ModelFolder) -> _Version:
    try:
        found = ((path, path.stat()) for path in sorted(source.folder.glob("*.*")))
        return tuple((path, status.st_mtime_ns, status.st_size) for path, status in found)
    except OSError as error:
        raise _damaged(source.name, error) from error


@lru_cache(maxsize=64)
def _fingerprint(name: str, version: _Version) -> str:
    """Of the tensors as the files have them, which no version of the library can change."""
    digests = {}
    try:
        for path in (path for path, *_ in version if path.match("model*.safetensors")):
            with safetensors.safe_open(path, framework="pt") as file:
                for key in file.offset_keys():
                    content = file.get_tensor(key).reshape(-1).view(torch.uint8).numpy()
                    digests[key] = hashlib.sha256(content.data).digest()
    except (OSError, safetensors.SafetensorError) as error:
        raise _damaged(name, error) from error
    return hashlib.sha256(b"".join(digests[key] for key in sorted(digests))).hexdigest()


@lru_cache(maxsize=4)
def _opened(source: ModelFolder, version: _Version, device: torch.device) -> Transformer:
    from transformers import AutoModel, AutoTokenizer

    require_plain_encoder(source.folder, source.name)
    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        with _quietly(), torch.random.fork_rng([]), torch.inference_mode(False):
            tokenizer = AutoTokenizer.from_pretrained(source.folder, **safely)
            model, report = AutoModel.from_pretrained(
                source.folder,
                use_safetensors=True,
                attn_implementation="eager",  # the others do not give their weights
                dtype=torch.float32,
                output_loading_info=True,
                **safely,
            )
    except Exception as error:  # the library raises whatever its parsers do
        raise _damaged(source.name, error) from error
    if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
        raise _damaged(source.name, ValueError(f"it lacks the weights {min(missing)}"))
    with devices.using(device):
        for weights in model.parameters():  # or they would be the file itself, mapped
            weights.data = weights.data.to(device, copy=True)
        model.to(device).eval().requires_grad_(False)
    return Transformer(source.name, model, tokenizer)


def _damaged(name: str, error: Exception) -> SSAError:
    cause = quoted(str(error).strip().partition("\n")[0], 160)
    return SSAError(f"{quoted(name, 100)} cannot be opened: {cause}. Get or save it again.")


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the library's bar, and its report that a classifier on top goes unused."""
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
