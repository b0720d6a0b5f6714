"""Which transformers can be used: text encoders that need no code but the library's own."""

import json
from pathlib import Path
from typing import Any

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock

_REMEDY = "Choose a text encoder, such as BERT, RoBERTa or DistilBERT."
# With any of these the library would fetch or run more than it ships, or read other weights.
_UNSAFE_KEYS = ("auto_map", "quantization_config", "transformers_weights", "configuration_files")

# Two threads cannot import the library at once, and it changes torch's defaults while it loads.
transformers_lock = fork_safe_lock()


def require_supported_encoder(folder: Path, name: str) -> None:
    """Refuse an unsupported model by its configuration, before its weights are downloaded."""
    with transformers_lock:
        from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

    config = _read_config(folder / "config.json", name)
    settings = config | _read_config(folder / "tokenizer_config.json", name)
    if any(map(settings.get, _UNSAFE_KEYS)) or (folder / "adapter_config.json").exists():
        raise SSAError(
            f"{quoted(name, 100)} comes with code, an adapter or quantised weights of its own, and "
            f"no code from a hub is run. {_REMEDY}"
        )
    require_no_decoder(config, name)
    if (model_type := str(config.get("model_type"))) not in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        raise SSAError(f"{quoted(name, 100)} is of the type {quoted(model_type)}. {_REMEDY}")


def _read_config(file: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes())) if file.exists() else {}
    except (OSError, RecursionError, TypeError, ValueError):
        message = f"The {file.name} of {quoted(name, 100)} is damaged. Get the model again."
        raise SSAError(message) from None


def require_no_decoder(config: dict[str, Any], name: str) -> None:
    from transformers.models.auto import modeling_auto

    model_type = str(config.get("model_type"))
    is_causal_only = (
        model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        and model_type not in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    )
    if config.get("is_encoder_decoder"):
        raise SSAError(f"{quoted(name, 100)} has a decoder beside its encoder. {_REMEDY}")
    if is_causal_only or config.get("is_decoder"):
        raise SSAError(
            f"{quoted(name, 100)} is a decoder: a token sees only those before it, so the first "
            f"attends to itself alone. {_REMEDY}"
        )
