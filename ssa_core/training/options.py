"""What a user may choose about training, under the same names in Python and the command."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from ssa_core.common.arguments import require_choice, require_float, require_int, require_type
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.network.config import PRESETS, Config, Settings

KINDS: dict[str, type] = {
    "penalty": float,
    "term": str,
    "empty_cost": float,
    "side_targets": int,
    "preset": str,
    "hops": int,
    "d_a": int,
    "units": int,
    "head": str,
    "pooling": str,
    "epochs": int,
    "learning_rate": float,
    "seed": int,
    "language": str,
    "init": os.PathLike,
    "vectors": os.PathLike,
    "encoder": os.PathLike,
}
SIZES = {"hops": "r", "d_a": "d_a", "units": "u", "head": "head", "pooling": "pooling"}  # of Config
OF_A_BILSTM = ("units", "init", "vectors")


@dataclass(frozen=True)
class Options:
    """What a user may choose. None leaves it to the data."""

    config: Config = field(default_factory=Config)
    penalty: float | None = None
    term: str = "frobenius"
    epochs: int | None = None
    learning_rate: float = Settings.learning_rate
    seed: int = 0
    pair: bool = False
    language: str | None = None
    init: str | None = None
    vectors: str | None = None
    empty_cost: float = 0.0
    side_targets: int = 0  # how many of the last label columns serve training only
    encoder: str | None = None  # a pretrained one's name or folder, in the BiLSTM's place

    def settings(self, rows: int, tokens: int = 1) -> Settings:
        """3 to 20 epochs, within 1,200 steps and 1.2 million tokens. A short run needs more λ."""
        batch_size = 16 if rows < 1000 else 32 if rows < 20_000 else 64
        epochs = min(20, max(3, round(min(1200 * batch_size / rows, 1.2e6 / tokens))))
        epochs = epochs if self.epochs is None else self.epochs
        steps = max(1, epochs * rows / batch_size)
        push = 25 if self.encoder is None else 8  # an encoder's states differ from the start
        penalty = 0.0 if self.config.r == 1 else float(f"{min(0.1, max(0.004, push / steps)):.1g}")
        settings = Settings(
            penalty if self.penalty is None else self.penalty,
            self.term,
            epochs,
            batch_size,
            self.learning_rate,
            seed=self.seed,
            empty_cost=self.empty_cost,
        )
        if self.encoder is not None:
            settings = replace(settings, vector_rate=0.0, word_dropout=0.0)
        if self.config.pooling == "max" and (self.pair or settings.penalty or self.empty_cost):
            raise SSAError("Max pooling has no hops to part. Train it alone, with no penalty.")
        if self.pair and not settings.penalty:
            raise SSAError("With λ = 0 the two of a pair would be the same. Choose a λ above 0.")
        return settings


def options_of(given: Mapping[str, object], pair: bool = False) -> Options:
    """From options by name, with their types and ranges checked. None stands for the default."""
    checked = {name: _checked(name, value) for name, value in given.items()}
    values = {name: value for name, value in checked.items() if value is not None}
    if "encoder" in values and (unused := [name for name in OF_A_BILSTM if name in values]):
        raise SSAError(
            f"{unused[0]} is a setting of the BiLSTM, whose place the encoder takes. Leave one out."
        )
    preset = PRESETS[require_choice(values.pop("preset", "default"), PRESETS, "preset")]
    if values.get("pooling") == "max":
        values.setdefault("hops", 1)
    sizes = {size: values.pop(name) for name, size in SIZES.items() if name in values}
    options = Options(replace(preset, **sizes), pair=pair, **values)
    options.settings(rows=1)  # refuses a wrong value before any slow work
    return options


def _checked(name: str, value: object) -> Any:
    if name == "pair":
        raise SSAError("In Python a pair is a sweep of two: sweep(…, penalty=[0.01, 0]).")
    if name not in KINDS:
        close = get_close_matches(name, KINDS, 1)
        remedy = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(KINDS)}."
        raise SSAError(f"There is no option {quoted(name)}. {remedy}")
    if value is None:
        return None
    if KINDS[name] is int:
        return require_int(value, name)
    if KINDS[name] is float:
        return require_float(value, name)
    if KINDS[name] is os.PathLike and isinstance(value, os.PathLike):
        return str(as_path(value).absolute())
    return str(require_type(value, str, name, "Give a string."))
