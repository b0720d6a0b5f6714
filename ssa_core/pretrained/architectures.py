"""Which transformers can be used: encoders and decoders that need no code but the library's."""

import json
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock
from ssa_core.pretrained.local_models import VOCABULARY_FILE

# Other decoders may have no attention, or fetch a kernel from the hub as they are built.
DECODER_TYPES = (
    *("bloom", "gemma", "gemma2", "gemma3_text", "gpt2", "gpt_neo", "gpt_neox", "gptj", "granite"),
    *("llama", "mistral", "olmo", "olmo2", "opt", "phi", "phi3", "qwen2", "qwen3", "smollm3"),
)
_REMEDY = "Choose a text encoder such as BERT, or a decoder such as GPT-2 or Llama."
# With any of these the library would fetch or run more than it ships, or read other weights.
_UNSAFE_KEYS = ("auto_map", "quantization_config", "transformers_weights", "configuration_files")
# On a GPU these fetch a kernel from the hub as they are built, whatever `use_kernels` says.
_TYPES_WITH_HUB_KERNELS = ("mra", "yoso")

# Two threads cannot import the library at once, and it changes torch's defaults while it loads.
transformers_lock = fork_safe_lock()


def require_supported(folder: Path, name: str) -> None:
    """Refuse an unsupported model by its configuration, before its weights are downloaded."""
    with transformers_lock:
        from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

    config = read_config(folder / "config.json", name)
    settings = config | read_config(folder / "tokenizer_config.json", name)
    if any(map(settings.get, _UNSAFE_KEYS)) or (folder / "adapter_config.json").exists():
        raise SSAError(
            f"{quoted(name, 100)} comes with code, an adapter or quantised weights of its own, and "
            f"no code from a hub is run. {_REMEDY}"
        )
    refuse_encoder_decoder(config, name)
    model_type = str(config.get("model_type"))
    if model_type not in (*MODEL_FOR_MASKED_LM_MAPPING_NAMES, *DECODER_TYPES):
        raise SSAError(f"{quoted(name, 100)} is of the type {quoted(model_type)}. {_REMEDY}")
    if model_type in _TYPES_WITH_HUB_KERNELS:
        raise SSAError(
            f"{quoted(name, 100)} is of the type {quoted(model_type)}, which downloads a kernel of "
            f"its own, and no code from a hub is run. {_REMEDY}"
        )


def require_tokeniser_packages(files: Iterable[str], name: str) -> None:
    """Refuse a model whose only vocabulary is a SentencePiece file, if nothing here can read it."""
    vocabularies = filter(VOCABULARY_FILE.fullmatch, files)
    if not all(file.endswith(".model") for file in vocabularies):
        return
    if not find_spec("sentencepiece"):  # reading it also takes protobuf, which Streamlit brings
        raise SSAError(
            f"The tokeniser of {quoted(name, 100)} is a SentencePiece file, which takes one more "
            "package. Run this, and start again: pip install sentencepiece"
        )


def read_config(file: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes())) if file.exists() else {}
    except (OSError, RecursionError, TypeError, ValueError):
        message = f"The {file.name} of {quoted(name, 100)} is damaged. Get the model again."
        raise SSAError(message) from None


def refuse_encoder_decoder(config: dict[str, Any], name: str) -> None:
    if config.get("is_encoder_decoder"):
        raise SSAError(f"{quoted(name, 100)} has a decoder beside its encoder. {_REMEDY}")


def require_encoder(folder: Path, name: str) -> None:
    """Refuse a decoder as the frozen encoder of a training run."""
    if is_listed_decoder(read_config(folder / "config.json", name)):
        raise SSAError(
            f"{quoted(name, 100)} is a decoder: a token sees only those before it. Hops are "
            "trained over a text encoder, such as MiniLM, BERT or RoBERTa."
        )


def is_listed_decoder(config: dict[str, Any]) -> bool:
    """Tell whether a supported model is a decoder, without importing the library."""
    return config.get("model_type") in DECODER_TYPES or bool(config.get("is_decoder"))


def is_decoder(config: dict[str, Any]) -> bool:
    """Tell whether any model is a decoder, even an unsupported one that a user has loaded."""
    from transformers.models.auto import modeling_auto

    model_type = str(config.get("model_type"))
    is_causal_only = (
        model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        and model_type not in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    )
    return is_causal_only or is_listed_decoder(config)
