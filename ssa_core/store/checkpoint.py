"""The checkpoint file: one safetensors file with everything in it. Nothing is ever unpickled."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from ssa_core.common import limits
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import write_atomically
from ssa_core.common.json_decoding import from_json
from ssa_core.network.encoders import VECTORS_KEY, BiLSTM, FrozenEncoder
from ssa_core.network.network import Network
from ssa_core.store.builtin_profiles import with_current_description
from ssa_core.store.card import Card, require_label_limits
from ssa_core.text.vocabulary import Vocabulary

_VERSION = 2
_METADATA_KEY = "ssa-explorer"
_PICKLE_MAGIC = (b"PK\x03\x04", b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


@dataclass(frozen=True)
class Checkpoint:
    card: Card
    vocabulary: Vocabulary  # empty with a pretrained encoder
    network: Network

    @property
    def word_vectors(self) -> Tensor:
        """The BiLSTM's embedding table, with a row for each id."""
        return self.network.get_parameter(VECTORS_KEY)


def write(checkpoint: Checkpoint, path: Path) -> None:
    write_atomically(path, serialise(checkpoint))


def serialise(checkpoint: Checkpoint) -> bytes:
    tensors = quantise(checkpoint.network)
    if not checkpoint.card.encoder:
        words = "\n".join(checkpoint.vocabulary.words).encode()
        tensors["words"] = torch.tensor(list(words), dtype=torch.uint8)
    card = asdict(checkpoint.card)
    header = {"version": _VERSION, "card": card, "sha256": content_checksum(card, tensors)}
    return safetensors.torch.save(tensors, {_METADATA_KEY: json.dumps(header, allow_nan=False)})


def round_as_stored(network: Network) -> None:
    """Give a network the weights that it would have once written and read again."""
    network.load_state_dict(_dequantise(quantise(network)))


def read_card(path: Path) -> Card:
    """Read a checkpoint's card without reading its weights."""
    name = quoted(path.name)
    with _open_safetensors(path, name) as file:
        return _parse_card(_read_header(file, name), name)


def read(path: Path, file_name: str | None = None) -> Checkpoint:
    """Load a checkpoint on the CPU, in float32 and in eval mode. Errors call it `file_name`."""
    name = quoted(file_name or path.name)
    with _open_safetensors(path, name) as file:
        header = _read_header(file, name)
        card = _parse_card(header, name)
        # Uncloned tensors would keep the file mapped, and Windows could not delete it.
        tensors = {key: file.get_tensor(key).clone() for key in file.offset_keys()}
        checksum = content_checksum(header["card"], tensors) if header["version"] > 1 else None
        vocabulary = Vocabulary([]) if card.encoder else _pop_vocabulary(tensors, card.config.d)
        # Format 1 has no checksum. Its file ends in its last word, and no word has a zero byte.
        if checksum is None and "".join(vocabulary.words).endswith("\0"):
            raise ValueError("its end is zeroed")
        weights = _dequantise(tensors)
        if not all(bool(tensor.isfinite().all()) for tensor in weights.values()):
            raise ValueError("some weights are not finite")
        network = empty_network(card, vocabulary)
        if _shapes(network.state_dict()) != _shapes(weights):
            raise ValueError("its weights do not fit its configuration")
        if checksum != header.get("sha256"):
            raise ValueError("its content does not match its checksum")
        network.load_state_dict(weights, assign=True)
    return Checkpoint(card, vocabulary, network.eval().requires_grad_(False))


def empty_network(card: Card, vocabulary: Vocabulary) -> Network:
    """Build a network on the meta device, so that no size that a card claims is allocated."""
    config = card.config
    with torch.device("meta"):
        vectors = torch.empty(len(vocabulary), config.d)
        encoder = FrozenEncoder(None) if card.encoder else BiLSTM(vectors, config.u)
        return Network(config, encoder, [len(target.labels) for target in card.all_targets])


def to_stored_keys(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Rename a network's state dict to the keys that files use."""
    return {"vectors" if name == VECTORS_KEY else name: tensor for name, tensor in weights.items()}


def from_stored_keys(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Rename a file's tensors to the keys of a network's state dict."""
    return {VECTORS_KEY if name == "vectors" else name: tensor for name, tensor in weights.items()}


def _pop_vocabulary(tensors: dict[str, Tensor], d: int) -> Vocabulary:
    vocabulary = Vocabulary(tensors.pop("words").numpy().tobytes().decode().split("\n"))
    scales, vectors = tensors["scales"], tensors["vectors"]
    if scales.shape != (len(vocabulary), 1) or vectors.shape != (len(scales), d):
        raise ValueError("its word vectors do not fit its vocabulary")
    return vocabulary


def quantise(network: Network) -> dict[str, Tensor]:
    """Quantise word vectors to int8 with one scale a row, and all other weights to float16."""
    weights = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    vectors = weights.pop(VECTORS_KEY, None)
    float16 = {name: tensor.half() for name, tensor in weights.items()}
    if vectors is None:
        return float16
    scales = (vectors.abs().amax(dim=1, keepdim=True) / 127).clamp(min=1e-4).half()
    rounded = (vectors / scales).round().clamp(-127, 127).to(torch.int8)
    return float16 | {"vectors": rounded, "scales": scales}


def _dequantise(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    weights = {name: tensor.to(torch.float32, copy=True) for name, tensor in tensors.items()}
    if "vectors" in weights:
        weights["vectors"] *= weights.pop("scales")
    return from_stored_keys(weights)


def _shapes(tensors: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}


def content_checksum(metadata: object, tensors: dict[str, Tensor]) -> str:
    """Return the SHA-256 of some JSON data, followed by the tensors in the order of their names."""
    digest = hashlib.sha256(json.dumps(metadata, sort_keys=True).encode())
    for name in sorted(tensors):
        digest.update(tensors[name].contiguous().numpy().data)
    return digest.hexdigest()


def _read_header(file: Any, name: str) -> dict[str, Any]:
    text = (file.metadata() or {}).get(_METADATA_KEY)
    if text is None:
        raise SSAError(
            f"{name} holds another program's weights, not an SSA Explorer checkpoint. "
            "Choose a file made by ssa train."
        )
    header: dict[str, Any] = json.loads(text)
    if (version := from_json(int, header["version"])) > _VERSION:
        raise SSAError(
            f"{name} is in format {version}, and this SSA Explorer reads up to "
            f"format {_VERSION}. Upgrade SSA Explorer to open it."
        )
    return header


def _parse_card(header: dict[str, Any], name: str) -> Card:
    try:
        card: Card = from_json(Card, header["card"])
    except SSAError as error:
        raise ValueError("its settings are out of range") from error
    targets = card.all_targets
    require_label_limits(targets, name)
    if targets[0].labels != card.labels or not all(_are_distinct(t.labels, 2) for t in targets):
        raise ValueError("it does not list two or more different labels")
    if not _are_distinct([target.name for target in targets], 1) or len(targets) > limits.TARGETS:
        raise ValueError("its targets are too many, or share a name")
    if card.tokeniser not in (1, 2) or (card.profile and len(card.profile.hops) != card.config.r):
        raise ValueError("its tokeniser or its profile is not one that it could have")
    if len(card.idle_thresholds) not in (0, card.config.r if card.config.pooling != "max" else 0):
        raise ValueError("its idle thresholds are not one for each hop")
    return with_current_description(card, header.get("sha256"))


def _are_distinct(names: list[str], minimum: int) -> bool:
    return len(set(names)) == len(names) >= minimum


@contextmanager
def _open_safetensors(path: Path, name: str) -> Iterator[Any]:
    """Open a safetensors file, and turn any error while it is being read into an SSAError."""
    magic = b""
    try:
        if (size := path.stat().st_size) > limits.CHECKPOINT_BYTES:
            raise SSAError(
                f"{name} is {size / 1e6:,.0f} MB, and the limit for a checkpoint is "
                f"{limits.CHECKPOINT_BYTES / 1e6:.0f} MB. Train a smaller network."
            )
        with path.open("rb") as raw:
            magic = raw.read(9)
        with safetensors.safe_open(path, framework="pt") as file:
            yield file
    except OSError as error:
        raise SSAError(
            f"Could not read {quoted(path, 200)}: {error.strerror or error}. "
            "Check the path and its permissions."
        ) from error
    except (
        safetensors.SafetensorError,
        ArithmeticError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        if magic.startswith(_PICKLE_MAGIC) and not magic.endswith(b"{"):
            raise SSAError(
                f"{name} is a pickle or a zip archive, as torch.save writes. Opening one can run "
                "its code, so it is refused. Choose a .safetensors file made by ssa train."
            ) from error
        cause = str(error) if type(error) is ValueError else "it is cut short or unreadable"
        raise SSAError(
            f"{name} is damaged or not a checkpoint: {cause}. Copy or train it again."
        ) from error
