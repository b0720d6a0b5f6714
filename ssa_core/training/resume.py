"""The state of unfinished runs, saved after each epoch in one safetensors file."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import safetensors
import safetensors.torch
from torch import Tensor

from ssa_core.card import Point, from_json
from ssa_core.errors import SSAError, quoted
from ssa_core.files import write_whole
from ssa_core.training.loop import Run


def save(runs: Sequence[Run], identity: dict[str, object], path: Path) -> None:
    """`identity` is all that must be the same for the runs to go on."""
    tensors: dict[str, Tensor] = {}
    for index, run in enumerate(runs):
        parts = {"now": run.network.state_dict(), "best": run.best}
        parts |= {str(i): moments for i, moments in run.optimiser.state_dict()["state"].items()}
        for part, named in parts.items():
            tensors |= {f"{index}/{part}/{name}": t.cpu().clone() for name, t in named.items()}
    histories = [[asdict(point) for point in run.history] for run in runs]
    header = json.dumps({"identity": identity, "histories": histories})
    write_whole(path, safetensors.torch.save(tensors, {"ssa-explorer-resume": header}))


def restore(runs: Sequence[Run], identity: dict[str, object], path: Path) -> None:
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            header = json.loads(file.metadata()["ssa-explorer-resume"])
            tensors = {key: file.get_tensor(key).clone() for key in file.offset_keys()}
        before = header["identity"]
        if changed := [
            f"{key} was {before[key]}" for key in identity if before[key] != identity[key]
        ]:
            raise SSAError(
                f"The stopped run was a different one: {'; '.join(changed)}. Give the same table "
                "and options to resume it, or --overwrite to start again."
            )
        for index, run in enumerate(runs):
            parts: dict[str, dict[str, Tensor]] = {}
            for key, tensor in tensors.items():
                owner, part, name = key.split("/")
                if owner == str(index):
                    parts.setdefault(part, {})[name] = tensor
            run.history = from_json(list[Point], header["histories"][index])
            run.network.load_state_dict(parts.pop("now"))
            run.best = parts.pop("best")
            state = {int(i): moments for i, moments in parts.items()}
            run.optimiser.load_state_dict(run.optimiser.state_dict() | {"state": state})
    except (safetensors.SafetensorError, LookupError, OSError, RuntimeError, TypeError, ValueError):
        message = f"{quoted(path.name)} is damaged, so the run cannot go on. Use --overwrite."
        raise SSAError(message) from None
