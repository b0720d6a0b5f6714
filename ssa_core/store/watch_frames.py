"""The Watch page's file: many small networks, which share one checkpoint's word vectors."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import safetensors
import safetensors.torch
from torch import nn

from ssa_core.common.errors import SSAError
from ssa_core.common.files import write_atomically
from ssa_core.common.folders import bundled_folder
from ssa_core.common.json_decoding import from_json
from ssa_core.network.encoders import VECTORS_KEY
from ssa_core.network.network import Network
from ssa_core.store import builtin_profiles, checkpoint, registry
from ssa_core.store.card import Card, DevMetrics
from ssa_core.text.vocabulary import RESERVED, Vocabulary

FILE = bundled_folder("checkpoints") / "watch" / "frames.safetensors"
_METADATA_KEY = "ssa-explorer-frames"
# The released file predates `positional_hops`, and is never written again.
_POSITIONAL_HOPS = FILE.with_name("positional-hops.json")


@dataclass(frozen=True)
class StoredFrame:
    penalty: float | None  # None for the start, which all the runs share
    epoch: float
    standing: DevMetrics  # `standing` is the key in the stored file


@dataclass(frozen=True)
class FramesHeader:
    card: Card  # of the runs, which differ in λ alone
    lender: str  # the built-in checkpoint whose words and vectors they use
    fingerprint: str  # of that checkpoint
    frames: list[StoredFrame]


def write(header: FramesHeader, networks: list[Network], path: Path) -> None:
    tensors = {
        f"{index}/{name}": weights.half()
        for index, network in enumerate(networks)
        for name, weights in network.state_dict().items()
        if name != VECTORS_KEY
    }
    metadata = {_METADATA_KEY: json.dumps(asdict(header))}
    write_atomically(path, safetensors.torch.save(tensors, metadata))


def read(path: Path = FILE) -> tuple[FramesHeader, Vocabulary, list[Network]]:
    """Load the header, the vocabulary and each frame's network. They share one embedding table."""
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            header = from_json(FramesHeader, json.loads(file.metadata()[_METADATA_KEY]))
            tensors = {key: file.get_tensor(key).float() for key in file.offset_keys()}
        header = _with_positional_hops(header, path)
        base = checkpoint.read(registry.path_of(header.lender))
        if builtin_profiles.fingerprint(base.network) != header.fingerprint:
            raise ValueError("the checkpoint with their word vectors has been replaced")
    except (OSError, safetensors.SafetensorError, LookupError, TypeError, ValueError) as error:
        message = "The frames of the Watch page are missing or damaged. Install SSA Explorer again."
        raise SSAError(message) from error
    vectors = nn.Parameter(base.word_vectors, requires_grad=False)
    vectors[:RESERVED] = 0  # as at the start of any run
    networks = []
    for prefix in (f"{index}/" for index in range(len(header.frames))):
        network = checkpoint.empty_network(header.card, base.vocabulary)
        own = {key.removeprefix(prefix): t for key, t in tensors.items() if key.startswith(prefix)}
        network.load_state_dict(own | {VECTORS_KEY: vectors}, assign=True)
        networks.append(network.eval().requires_grad_(False))
    return header, base.vocabulary, networks


def _with_positional_hops(header: FramesHeader, path: Path) -> FramesHeader:
    if path != FILE:
        return header
    by_frame = json.loads(_POSITIONAL_HOPS.read_text(encoding="utf-8"))
    frames = [
        replace(frame, standing=replace(frame.standing, positional_hops=hops))
        for frame, hops in zip(header.frames, by_frame, strict=True)
    ]
    return replace(header, frames=frames)
