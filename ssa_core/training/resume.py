"""The `.resume` file: the state of unfinished runs, saved as safetensors after each epoch."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor

from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import write_atomically
from ssa_core.common.json_decoding import from_json
from ssa_core.network.config import Config, Settings
from ssa_core.store.card import HistoryPoint
from ssa_core.store.checkpoint import from_stored_keys, to_stored_keys
from ssa_core.store.reservation import checksum_of
from ssa_core.text.tokens import LATEST_VERSION
from ssa_core.training.loop import TrainingRun
from ssa_core.training.plan import Plan

_METADATA_KEY = "ssa-explorer-resume"
_NO_ENCODER = "the BiLSTM"
_READ_ERRORS = (
    safetensors.SafetensorError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


class CannotResume(SSAError):
    """The stopped run is damaged, or was a different one."""


def resume_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.resume")


def tokeniser_version(path: Path) -> int:
    """Return the version of the tokeniser that a stopped run was started with."""
    header = _read_header(path)
    return 1 if header and "tokeniser" not in header["identity"] else LATEST_VERSION


def replaceable_checksums(path: Path, outputs: Sequence[Path]) -> list[str]:
    """Return the checksums of the files that a stopped run had been told to overwrite."""
    header = _read_header(path)
    if header and "replaceable" not in header:  # format 1 does not say: take those that are older
        existing = (output for output in outputs if output.exists())
        older = (output for output in existing if output.stat().st_mtime <= path.stat().st_mtime)
        return list(filter(None, map(checksum_of, older)))
    return list(header.get("replaceable", []))


def _read_header(path: Path) -> dict[str, Any]:
    """Return an empty header if the file is damaged, which `restore` reports."""
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            header = dict(json.loads(file.metadata()[_METADATA_KEY]))
        checksums = {"replaceable": list(header["replaceable"])} if "replaceable" in header else {}
        return {"identity": dict(header["identity"])} | checksums
    except _READ_ERRORS:
        return {}


class ResumeFile:
    """A `StateStore` on disk. Without `resume`, an earlier run's state stays until replaced."""

    def __init__(self, path: Path, plan: Plan, replaceable: list[str], resume: bool) -> None:
        self.path, self.resumed = path, resume
        self._identity, self._replaceable = _identity(plan), replaceable

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def save(self, runs: Sequence[TrainingRun]) -> None:
        tensors: dict[str, Tensor] = {}
        for index, run in enumerate(runs):
            parts = {
                "now": to_stored_keys(run.network.state_dict()),
                "best": to_stored_keys(run.best),
            }
            parts |= {str(i): moments for i, moments in run.optimiser.state_dict()["state"].items()}
            for part, named in parts.items():
                tensors |= {f"{index}/{part}/{name}": t.cpu().clone() for name, t in named.items()}
        histories = [[asdict(point) for point in run.history] for run in runs]
        header = {
            "identity": self._identity,
            "histories": histories,
            "replaceable": self._replaceable,
        }
        write_atomically(
            self.path, safetensors.torch.save(tensors, {_METADATA_KEY: json.dumps(header)})
        )

    def restore(self, runs: Sequence[TrainingRun]) -> None:
        if not (self.resumed and self.path.exists()):
            return
        try:
            with safetensors.safe_open(self.path, framework="pt") as file:
                header = json.loads(file.metadata()[_METADATA_KEY])
                tensors = {key: file.get_tensor(key).clone() for key in file.offset_keys()}
            self._require_same(header["identity"])
            for index, run in enumerate(runs):
                run.history = from_json(list[HistoryPoint], header["histories"][index])
                _load_run(run, str(index), tensors)
        except _READ_ERRORS:
            message = f"{quoted(self.path.name)} is damaged, so the run cannot go on."
            raise CannotResume(message) from None

    def _require_same(self, stored: dict[str, object]) -> None:
        # The defaults are for fields newer than the file.
        before = asdict(Config()) | asdict(Settings()) | {"encoder": _NO_ENCODER} | stored
        changed = [key for key, value in self._identity.items() if before[key] != value]
        if changed:
            raise CannotResume(
                "The stopped run was a different one: "
                f"{'; '.join(f'{key} was {before[key]}' for key in changed)}. "
                "Give the same table and options to resume it."
            )


def _identity(plan: Plan) -> dict[str, object]:
    """Collect all that must be the same for a stopped run to be resumed."""
    card, words = plan.cards[0], plan.data.vocabulary.words
    data = [(split.words, split.labels.ravel().tolist()) for split in (plan.train, plan.dev)]
    labels = [label for target in card.all_targets for label in target.labels]
    digest = hashlib.sha256(json.dumps([data, labels, words]).encode())
    extras: dict[str, object] = {
        "pair": len(plan.cards) == 2,
        "the data's checksum": digest.hexdigest()[:12],
    }
    if card.tokeniser > 1:
        extras["tokeniser"] = card.tokeniser
    extras["encoder"] = (
        f"{card.encoder.name}, {card.encoder.fingerprint[:8]}" if card.encoder else _NO_ENCODER
    )
    return asdict(card.settings) | asdict(card.config) | extras


def _load_run(run: TrainingRun, index: str, tensors: dict[str, Tensor]) -> None:
    parts: dict[str, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        run_index, part, name = key.split("/")
        if run_index == index:
            parts.setdefault(part, {})[name] = tensor
    run.network.load_state_dict(from_stored_keys(parts.pop("now")))
    run.best = from_stored_keys(parts.pop("best"))
    state = {int(i): moments for i, moments in parts.items()}
    run.optimiser.load_state_dict(run.optimiser.state_dict() | {"state": state})
