"""The training options, declared once for Python, `ssa train` and the Train page."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from os import PathLike
from typing import Annotated, Any, Generic, NamedTuple, Never, TypedDict, TypeVar, cast, get_args

from ssa_core.common.arguments import require_choice, require_float, require_int, require_type
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.files import as_path
from ssa_core.network.config import PRESETS, Config, Settings

Extra = TypeVar("Extra")
Function = TypeVar("Function", bound=Callable[..., Any])


class TrainingOptions(TypedDict, Generic[Extra], total=False):
    """Each option as `Annotated[type, default, help]`.

    A default of None leaves the choice to the preset or the data. `Extra` is whatever else a
    function accepts for every option: None for `train`, and also a list for `sweep`.
    """

    penalty: Annotated[
        float | Extra | None, None, "λ, the weight of the penalty. Default: by the table's size."
    ]
    term: Annotated[str | Extra, Settings.term, "The penalty term: frobenius or kl."]
    empty_cost: Annotated[
        float | Extra, Settings.empty_cost, "The cost of attention on stop words and punctuation."
    ]
    side_targets: Annotated[
        int | Extra, 0, "How many of the last label columns serve training only."
    ]
    balance: Annotated[
        bool | Extra, Settings.balance, "Give a rare label as much weight in all as a common one."
    ]
    preset: Annotated[str | Extra, "default", "The network's sizes: default, or paper."]
    hops: Annotated[int | Extra | None, None, f"r, the number of hops. Default: {Config.r}."]
    d_a: Annotated[int | Extra | None, None, f"The attention's units. Default: {Config.d_a}."]
    units: Annotated[int | Extra | None, None, f"u, the LSTM units each way. Default: {Config.u}."]
    head: Annotated[
        str | Extra | None, None, f"The classifier: full or pruned. Default: {Config.head}."
    ]
    pooling: Annotated[str | Extra, Config.pooling, "attention, or max as a baseline."]
    epochs: Annotated[
        int | Extra | None, None, "The passes over the texts. Default: by the table's size."
    ]
    learning_rate: Annotated[float | Extra, Settings.learning_rate, "The peak learning rate."]
    seed: Annotated[
        int | Extra, Settings.seed, "Decides the dev split, the initial weights and the batches."
    ]
    language: Annotated[str | Extra | None, None, "A code such as en, zh or de. Default: detected."]
    init: Annotated[
        str | PathLike[str] | Extra | None,
        None,
        "The checkpoint whose word vectors to start from, or none. Default: one that fits.",
    ]
    vectors: Annotated[
        str | PathLike[str] | Extra | None, None, "A spaCy pipeline whose vectors to start from."
    ]
    encoder: Annotated[
        str | PathLike[str] | Extra | None,
        None,
        "A frozen transformer in the BiLSTM's place: a name or a folder.",
    ]


class OptionSpec(NamedTuple):
    """One field of `TrainingOptions`, as it is read at run time."""

    annotation: Any
    default: Any
    help: str

    @property
    def kind(self) -> Any:
        """The option's plain type, which is the first of its union: bool, int, float or str."""
        return get_args(self.annotation)[0]


OPTIONS = {
    name: OptionSpec(*get_args(annotated))
    for name, annotated in TrainingOptions.__annotations__.items()
}
CONFIG_FIELDS = {"hops": "r", "d_a": "d_a", "units": "u", "head": "head", "pooling": "pooling"}
BILSTM_OPTIONS = ("units", "init", "vectors")


@dataclass(frozen=True)
class CheckedOptions:
    """What `check_options` returns."""

    values: TrainingOptions[Never]  # every option, with the defaults filled in
    config: Config
    pair: bool  # whether to train a second network, with the penalty off
    # Such a run keeps its last epoch, as a pair does. The hops keep separating after accuracy has
    # peaked, so runs that each kept their best could show the penalty's effect backwards.
    in_penalty_sweep: bool = False

    @property
    def keeps_last_epoch(self) -> bool:
        """A balanced pair shares a best epoch, since balance has faded by the last."""
        return self.in_penalty_sweep or (self.pair and not self.values["balance"])

    def settings(self, rows: int, tokens: int = 1) -> Settings:
        """Choose the settings for a table of this size.

        The default is 3 to 20 epochs, within 1,200 steps and 1.2 million tokens. The default λ is
        higher for a short run, which has fewer steps in which to separate the hops.
        """
        values = self.values
        epochs, penalty = values["epochs"], values["penalty"]
        batch_size = 16 if rows < 1000 else 32 if rows < 20_000 else 64
        if epochs is None:
            epochs = min(20, max(3, round(min(1200 * batch_size / rows, 1.2e6 / tokens))))
        if penalty is None:
            steps = max(1, epochs * rows / batch_size)
            # A pretrained encoder's states differ from the start, so its hops separate sooner.
            scale = 25 if values["encoder"] is None else 8
            one_digit = float(f"{min(0.1, max(0.004, scale / steps)):.1g}")
            penalty = 0.0 if self.config.r == 1 else one_digit
        settings = Settings(
            penalty=penalty,
            term=values["term"],
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=values["learning_rate"],
            seed=values["seed"],
            empty_cost=values["empty_cost"],
            balance=values["balance"],
        )
        if values["encoder"] is not None:
            settings = replace(settings, vector_rate=0.0, word_dropout=0.0)
        if self.config.pooling == "max" and (self.pair or penalty or settings.empty_cost):
            raise SSAError("Max pooling has no hops to separate. Train it alone, with no penalty.")
        if self.pair and not penalty:
            raise SSAError("With λ = 0 the two of a pair would be the same. Choose a λ above 0.")
        return settings


def check_options(given: Mapping[str, object], pair: bool = False) -> CheckedOptions:
    """Check the names, types and ranges of options. None stands for an option's default."""
    checked = {name: _check_type(name, value) for name, value in given.items()}
    values = {name: option.default for name, option in OPTIONS.items()}
    values |= {name: value for name, value in checked.items() if value is not None}
    for name in BILSTM_OPTIONS:
        if values["encoder"] is not None and values[name] is not None:
            raise SSAError(
                f"{name} is a setting of the BiLSTM, whose place the encoder takes. Leave one out."
            )
    preset = PRESETS[require_choice(values["preset"], PRESETS, "preset")]
    sizes = {key: values[name] for name, key in CONFIG_FIELDS.items() if values[name] is not None}
    if values["pooling"] == "max":
        sizes.setdefault("r", 1)
    options = CheckedOptions(cast(TrainingOptions[Never], values), replace(preset, **sizes), pair)
    options.settings(rows=1)  # refuses a wrong value before any slow work
    return options


def require_option(name: str) -> OptionSpec:
    if name == "pair":
        raise SSAError("In Python a pair is a sweep of two: sweep(…, penalty=[0.01, 0]).")
    if name not in OPTIONS:
        close = get_close_matches(name, OPTIONS, 1)
        remedy = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(OPTIONS)}."
        raise SSAError(f"There is no option {quoted(name)}. {remedy}")
    return OPTIONS[name]


def _check_type(name: str, value: Any) -> Any:
    option = require_option(name)
    if value is None:
        return None
    if option.kind is bool:
        plain = value.item() if getattr(value, "shape", None) == () else value  # NumPy's bool
        return require_type(plain, bool, name, "Give True or False.")
    if option.kind is int:
        return require_int(value, name)
    if option.kind is float:
        return require_float(value, name)
    if isinstance(value, PathLike) and PathLike[str] in get_args(option.annotation):
        return str(as_path(value).absolute())
    return str(require_type(value, str, name, "Give a string."))


def document_options(function: Function) -> Function:
    """Spell out a function's `**options` in its signature, and at the end of its docstring's Args.

    An editor reads the same options from the annotation `Unpack[TrainingOptions[Extra]]`.
    """
    signature = inspect.signature(function)
    *parameters, keywords = signature.parameters.values()
    (unpacked,) = get_args(keywords.annotation)
    (extra,) = get_args(unpacked)
    entries = ""
    for name, option in OPTIONS.items():
        parameter = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        parameters.append(parameter.replace(annotation=option.annotation[extra]))
        entries += textwrap.indent(f"{name}: {option.help}\n", "    ")
    docstring = inspect.getdoc(function) or ""  # python -OO drops docstrings
    arguments, heading, rest = f"{docstring}\n".partition("\nReturns:")
    function.__doc__ = f"{arguments}{entries}{heading}{rest}"
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function
