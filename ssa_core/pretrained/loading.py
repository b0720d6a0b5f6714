"""Loading a transformer from its folder, and identifying it by a fingerprint of its weights."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import safetensors
import torch

from ssa_core.common.arguments import describe_value, require_type
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.progress import ProgressBar
from ssa_core.network import devices
from ssa_core.pretrained import downloading, local_models
from ssa_core.pretrained.architectures import (
    is_listed_decoder,
    read_config,
    refuse_encoder_decoder,
    require_supported,
    require_tokeniser_packages,
    transformers_lock,
)
from ssa_core.pretrained.local_models import ModelFolder
from ssa_core.pretrained.transformer import Transformer
from ssa_core.store.card import EncoderIdentity

_FileStats = tuple[tuple[Path, int, int], ...]  # each file's path, modification time and size


def open_transformer(source: ModelFolder, device: str = "auto") -> Transformer:
    """Load a transformer. The last few are cached and shared."""
    with transformers_lock:
        return _load(source, file_stats(source), devices.choose(device))


def open_given(given: Any, tokenizer: Any, device: str) -> Transformer:
    """Open what a script gives: a name, which may be downloaded; a folder; or a loaded model."""
    if not isinstance(given, str | os.PathLike):
        return _from_loaded_model(given, tokenizer)
    if tokenizer is not None:
        raise SSAError("A name or a folder brings its own tokeniser. Leave tokenizer out.")
    with ProgressBar() as bar:
        return open_transformer(downloading.find_or_download(given, bar), device)


def identity_of(source: ModelFolder) -> EncoderIdentity:
    """Return the name and fingerprint by which a card identifies this encoder."""
    return EncoderIdentity(source.name, _fingerprint(source.name, file_stats(source)))


def find_encoder(encoder: EncoderIdentity, checkpoint_name: str) -> ModelFolder:
    """Find on this machine the encoder, with the same weights, that a checkpoint was trained on."""
    context = f"{quoted(checkpoint_name)} was trained over the encoder {quoted(encoder.name, 100)}"
    if not local_models.is_installed():
        raise SSAError(f"{context}. {local_models.not_installed_message()}")
    folders = [source for source in local_models.list_added() if not source.from_hub]
    same_name = local_models.cached_snapshots(encoder.name)
    same_name += [source for source in folders if source.name == encoder.name]
    damage = None
    for source in [*same_name, *folders]:
        try:
            if identity_of(source).fingerprint == encoder.fingerprint:
                return source
        except SSAError as error:  # a damaged model must not hide the right one
            damage = error if source in same_name else damage
    if damage:
        raise SSAError(f"{context}. {damage}") from damage
    if same_name:
        raise SSAError(
            f"{context}, but the one of that name here is a different encoder: its weights do not "
            "match the fingerprint. Train again, or get the original and run: ssa fetch FOLDER"
        )
    raise SSAError(
        f"{context}, which is not on this machine. {local_models.install_hint(encoder.name)}"
    )


def file_stats(source: ModelFolder) -> _FileStats:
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
    from transformers import AutoTokenizer

    require_supported(source.folder, source.name)
    require_tokeniser_packages((path.name for path, *_ in stats), source.name)
    offline: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        with _silence_transformers(), torch.random.fork_rng([]), torch.inference_mode(False):
            tokenizer = AutoTokenizer.from_pretrained(source.folder, **offline)
            model, loading_info = _model_class(source).from_pretrained(
                source.folder,
                use_safetensors=True,
                # Each of these three can be a kernel from the hub, by default or by config.json.
                use_kernels=False,
                experts_implementation="eager",
                attn_implementation="eager",  # also the only one that gives its weights
                dtype=torch.float32,
                output_loading_info=True,
                **offline,
            )
    except Exception as error:  # the library raises whatever its parsers do
        raise _load_error(source.name, error) from error
    missing = loading_info["missing_keys"]
    if missing and model is not model.base_model:  # a head with random weights predicts nothing
        prefix, model = f"{model.base_model_prefix}.", model.base_model
        missing = [key.removeprefix(prefix) for key in missing if key.startswith(prefix)]
    if missing := [key for key in missing if not key.startswith("pooler.")]:
        raise _load_error(source.name, ValueError(f"it lacks the weights {min(missing)}"))
    with devices.device_context(device):
        for weights in model.parameters():  # copied, or they would stay mapped to the file
            weights.data = weights.data.to(device, copy=True)
        model.to(device).eval().requires_grad_(False)
    sentence_config = read_config(source.folder / local_models.SENTENCE_CONFIG, source.name)
    length = sentence_config.get("max_seq_length")
    trained_length = length if isinstance(length, int) else 0
    return Transformer(source.name, model, tokenizer, trained_length, source)


def _model_class(source: ModelFolder) -> Any:
    """Choose the Auto class that loads a model's saved classification or language-model head."""
    import transformers

    config = read_config(source.folder / "config.json", source.name)
    saved_as = str(config.get("architectures"))
    if "ForSequenceClassification" in saved_as:
        return transformers.AutoModelForSequenceClassification
    if is_listed_decoder(config) and ("ForCausalLM" in saved_as or "LMHeadModel" in saved_as):
        return transformers.AutoModelForCausalLM
    return transformers.AutoModel


def _from_loaded_model(model: Any, tokenizer: Any) -> Transformer:
    local_models.require_installed()
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

    remedy = "Give a name, a folder, or a model as AutoModel.from_pretrained returns."
    require_type(model, PreTrainedModel, "The transformer", remedy)
    if not isinstance(tokenizer, PreTrainedTokenizerBase):
        raise SSAError(
            f"A loaded model needs its tokeniser, and tokenizer is {describe_value(tokenizer)}. "
            "Add tokenizer=AutoTokenizer.from_pretrained(…)."
        )
    name = model.name_or_path.replace("\\", "/").rstrip("/") or model.config.model_type
    refuse_encoder_decoder(model.config.to_dict(), name)
    if model.main_input_name != "input_ids":
        raise SSAError(f"A {type(model).__name__} does not read text. Give a model that does.")
    return Transformer(name, model, tokenizer)


def _load_error(name: str, error: Exception) -> SSAError:
    cause = quoted(str(error).strip().partition("\n")[0], 160)
    remedy = "Get or save it again."
    if isinstance(error, ImportError):  # some tokenisers take a package of their own
        remedy = "Install the package that it needs, and start again."
    return SSAError(f"{quoted(name, 100)} cannot be opened: {cause}. {remedy}")


@contextmanager
def _silence_transformers() -> Iterator[None]:
    """Hide the library's progress bar, and its warning that a classification head is unused."""
    from transformers.utils import logging

    log: Any = logging
    level = log.get_verbosity()
    log.set_verbosity_error()
    # Unlike `disable_progress_bar`, a hook leaves the host's choice of the hub's bars alone.
    hook = log.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
    try:
        yield
    finally:
        log.set_verbosity(level)
        log.set_tqdm_hook(hook)
