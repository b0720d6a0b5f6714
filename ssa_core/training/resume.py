"""The `.resume` file: the state of unfinished runs, saved as safetensors after each epoch."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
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
from ssa_core.store.checkpoint import content_checksum, from_stored_keys, read_card, to_stored_keys
from ssa_core.store.reservation import checksum_of
from ssa_core.text.tokens import LATEST_VERSION
from ssa_core.training.loop import TrainingRun
from ssa_core.training.plan import Plan

_METADATA_KEY = "ssa-explorer-resume"
_NO_ENCODER = "the BiLSTM"
_START_AGAIN = "Add --overwrite in place of --resume to start again."
_ZERO = 1e-30  # a float32 is under this once its top byte is zeroed
_READ_ERRORS = (
    safetensors.SafetensorError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class _Header:
    identity: dict[str, object]
    histories: list[list[HistoryPoint]]
    replaceable: list[str] | None  # format 1 does not say


def resume_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.resume")


def tokeniser_version(path: Path) -> int:
    """Return the version of the tokeniser that a stopped run was started with."""
    header = _read_header(path)
    return 1 if header and "tokeniser" not in header.identity else LATEST_VERSION


def replaceable_checksums(path: Path, outputs: Sequence[Path]) -> list[str]:
    """Return the checksums of the files that a stopped run may overwrite.

    Those are what it had been told to overwrite, and what it wrote itself before it was killed.
    """
    if (header := _read_header(path)) is None:
        return []
    pairs = zip(outputs, header.histories, strict=False)
    files = [output for output, history in pairs if _continues(output, history)]
    if header.replaceable is None:  # take those that are older
        existing = (output for output in outputs if output.exists())
        files += [output for output in existing if output.stat().st_mtime <= path.stat().st_mtime]
    return [*(header.replaceable or []), *filter(None, map(checksum_of, files))]


def _continues(output: Path, history: list[HistoryPoint]) -> bool:
    """Tell whether the stopped run wrote a checkpoint, by comparing their exact losses."""
    try:
        return bool(history) and read_card(output).history[: len(history)] == history
    except SSAError:
        return False


def _read_header(path: Path) -> _Header | None:
    """Read a stopped run without its tensors. None if there is no such file."""
    if not path.exists():
        return None
    with _open(path) as (_, stored):
        return _parse_header(stored)


def _parse_header(stored: dict[str, Any]) -> _Header:
    return _Header(
        identity=dict(stored["identity"]),
        histories=from_json(list[list[HistoryPoint]], stored["histories"]),
        replaceable=from_json(list[str] | None, stored.get("replaceable")),
    )


@contextmanager
def _open(path: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yield the file and its metadata. Any error while it is being read is reported as damage."""
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            yield file, dict(json.loads((file.metadata() or {})[_METADATA_KEY]))
    except _READ_ERRORS:
        message = f"{quoted(path.name)} is damaged, so the run cannot go on. {_START_AGAIN}"
        raise SSAError(message) from None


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
        header = asdict(_Header(self._identity, [run.history for run in runs], self._replaceable))
        header["sha256"] = content_checksum(header, tensors)
        write_atomically(
            self.path, safetensors.torch.save(tensors, {_METADATA_KEY: json.dumps(header)})
        )

    def restore(self, runs: Sequence[TrainingRun]) -> None:
        if not (self.resumed and self.path.exists()):
            return
        with _open(self.path) as (file, stored):
            tensors = {key: file.get_tensor(key).clone() for key in file.offset_keys()}
            checksum = stored.pop("sha256", None)
            if checksum not in (None, content_checksum(stored, tensors)):
                raise ValueError("its content does not match its checksum")
            header = _parse_header(stored)
            self._require_same(header.identity)
            for index, run in enumerate(runs):
                initial = run.copy_weights()
                run.history = header.histories[index]
                _load_run(run, str(index), tensors)
                if checksum is None:
                    _require_not_zeroed(run, initial)

    def _require_same(self, stored: dict[str, object]) -> None:
        # The defaults are for fields newer than the file.
        before = asdict(Config()) | asdict(Settings()) | {"encoder": _NO_ENCODER} | stored
        changed = [key for key, value in self._identity.items() if before[key] != value]
        if changed:
            raise SSAError(
                "The stopped run was a different one: "
                f"{'; '.join(f'{key} was {before[key]}' for key in changed)}. "
                f"Give the same table and options to resume it. {_START_AGAIN}"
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


def _require_not_zeroed(run: TrainingRun, initial: dict[str, Tensor]) -> None:
    """Look for zeroed bytes in the weights of a file that has no checksum.

    Training leaves a weight at 0 about once in a billion times. So two zeros in a row mean damage,
    and so does one at the end of a tensor, which may be the end of the file.
    """
    for weights in (run.copy_weights(), run.best):
        for name, start in initial.items():
            zeroed = ((weights[name].abs() < _ZERO) & (start != 0)).flatten()
            if zeroed[-1] or (zeroed[1:] & zeroed[:-1]).any():
                raise ValueError("some weights are zeroed")
