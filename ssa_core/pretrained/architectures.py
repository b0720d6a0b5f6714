"""Which transformers can be used: text encoders that need no code but the library's own."""

import json
from pathlib import Path
from typing import Any

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock

_INSTEAD = "Choose a text encoder, such as BERT, RoBERTa or DistilBERT."
# With any of these the library would fetch or run more than it ships, or read other weights.
_FOREIGN = ("auto_map", "quantization_config", "transformers_weights", "configuration_files")

# Two threads cannot import the library at once, and it changes torch's defaults while it loads.
library = fork_safe_lock()


def require_plain_encoder(folder: Path, name: str) -> None:
    """From its configuration alone, so that it is refused before its weights are downloaded."""
    with library:
        from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

    config, tokenizer = (_settings(folder / f"{f}config.json", name) for f in ("", "tokenizer_"))
    if any(map((config | tokenizer).get, _FOREIGN)) or (folder / "adapter_config.json").exists():
        raise SSAError(
            f"{quoted(name, 100)} comes with code, an adapter or quantised weights of its own, and "
            f"no code from a hub is run. {_INSTEAD}"
        )
    require_no_decoder(config, name)
    if (kind := str(config.get("model_type"))) not in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        raise SSAError(f"{quoted(name, 100)} is of the type {quoted(kind)}. {_INSTEAD}")


def _settings(file: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes())) if file.exists() else {}
    except (OSError, RecursionError, TypeError, ValueError):
        message = f"The {file.name} of {quoted(name, 100)} is damaged. Get the model again."
        raise SSAError(message) from None


def require_no_decoder(config: dict[str, Any], name: str) -> None:
    from transformers.models.auto import modeling_auto as tasks

    kind = str(config.get("model_type"))
    only_writes = (
        kind in tasks.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        and kind not in tasks.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    )
    if config.get("is_encoder_decoder"):
        raise SSAError(f"{quoted(name, 100)} has a decoder beside its encoder. {_INSTEAD}")
    if only_writes or config.get("is_decoder"):
        raise SSAError(
            f"{quoted(name, 100)} is a decoder: a token sees only those before it, so the first "
            f"attends to itself alone. {_INSTEAD}"
        )
