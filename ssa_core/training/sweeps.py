"""Training every combination of some options, with a row of dev metrics for each run."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from itertools import product
from statistics import fmean
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from ssa_core.common.arguments import as_list, is_sequence, require_choice
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import format_setting
from ssa_core.corpus.evaluation import warn_of_skipped
from ssa_core.models.model import Model
from ssa_core.render.replay_scene import SliderAxis, Snapshot
from ssa_core.results.analysis import attention_without_evidence
from ssa_core.results.replay import Replay
from ssa_core.store.card import Card, DevMetrics
from ssa_core.tables.in_memory import Labels
from ssa_core.training.fit import TrainingDiverged
from ssa_core.training.options import (
    BILSTM_OPTIONS,
    CONFIG_FIELDS,
    OPTIONS,
    TrainingOptions,
    check_options,
    document_options,
)
from ssa_core.training.trainer import LabelledTexts, Trainer

if TYPE_CHECKING:
    import plotly.graph_objects as go

_SETTING_COLUMNS = ("penalty", "hops", "term", "pooling", "epochs", "seed")  # in every sweep
_METRIC_COLUMNS = ("accuracy", "macro_f1", "overlap", "edge", "baseline")


class Sweep(pd.DataFrame):
    """A DataFrame with a row for each training run. Get one from `ssa_core.sweep`.

    A selection of its rows is a `Sweep` too. Its columns are:

    - `penalty`, `hops`, `term`, `pooling`, `epochs`, `seed` and any other option that was given,
      with the defaults as the data decided them.
    - `accuracy`, `macro_f1`, `overlap` and `edge`, as an `Evaluation` has them, and `baseline`,
      which is TF-IDF's accuracy. They are measured on the dev (validation) texts, and with several
      targets they are means over the targets.
    - `kept_epoch`: the epoch that the model and those metrics are from.
    - `model`: the `Model`, or None if the loss stopped being finite in the first epoch.
    """

    @property
    def _constructor(self) -> type["Sweep"]:
        return Sweep

    def figure(self, measure: str = "accuracy", across: str | None = None) -> "go.Figure":
        """Plot a dev metric against one setting.

        Args:
            measure: "accuracy", "macro_f1", "overlap" or "edge".
            across: The setting on the x axis. Default: the first that was given as a list, other
                than `seed` and `pooling`, or else "penalty".

        Returns:
            A Plotly figure. A point is the mean over the seeds, and its bar runs from the lowest
            to the highest. Each value of any other setting that varies has its own line.
        """
        from ssa_core.render.charts.sweep_charts import sweep_chart

        require_choice(measure, _METRIC_COLUMNS[:-1], "measure")
        if missing := [name for name in (*_SETTING_COLUMNS, measure) if name not in self]:
            raise SSAError(f"These rows have lost the column {missing[0]}. Draw the whole sweep.")
        settings = [name for name in OPTIONS if name in self]
        plottable = [name for name in settings if name not in ("seed", "pooling")]
        swept = [name for name in plottable if name in self.attrs.get("swept", [])]
        if across is None:
            across = swept[0] if swept else "penalty"
        require_choice(across, settings, "setting")
        # Only the seeds are averaged: any other setting that differs at a point has its own line.
        points = self[self["pooling"] != "max"].groupby(across, dropna=False)
        lines = [name for name in plottable if (points[name].nunique(dropna=False) > 1).any()]
        return sweep_chart(self, measure, across, lines)

    def watch(self, text: str) -> Replay:
        """Show how each run reads one text.

        Args:
            text: A string of up to 5,000 tokens.

        Returns:
            A `Replay` with a slider for each setting that varies. If some combination of the
            settings has no run, it has one slider over the runs.
        """
        if missing := [name for name in ("model", "accuracy") if name not in self]:
            raise SSAError(f"These rows have lost the column {missing[0]}. Watch the whole sweep.")
        runs = self[self["model"].notna()]
        if len(runs) < 2:
            raise SSAError(
                "There are not two runs to slide between. Use one's model.analyze(text)."
            )
        snapshots = [_snapshot(model, text) for model in runs["model"]]
        varied = [name for name in OPTIONS if name in runs and runs[name].nunique(dropna=False) > 1]
        sliders, cells = _grid(pd.DataFrame(runs[varied]), [model.name for model in runs["model"]])
        source = (
            "Each frame is one run of a sweep. The charts and the sentence are of its dev texts."
        )
        middle = [len(slider.values) // 2 for slider in sliders]
        return Replay(text, sliders, cells, middle, snapshots, source)


def _snapshot(model: Model, text: str) -> Snapshot:
    card = model.card
    accuracy, first = fmean(score.accuracy for score in card.scores), card.scores[0]
    dev = DevMetrics(accuracy, first.overlap, first.edge, model.profile, card.positional_hops)
    attention = attention_without_evidence(model.analyze(text))
    return Snapshot(replace(attention, profile=model.profile), dev)


def _grid(settings: pd.DataFrame, names: list[str]) -> tuple[list[SliderAxis], list[int]]:
    """Make a slider for each setting and list the run at each place; with gaps, a single slider."""
    values = {
        str(name): [format_setting(value) for value in column.drop_duplicates().sort_values()]
        for name, column in settings.items()
    }
    ranks = [settings.groupby(name, dropna=False).ngroup() for name in values]
    runs = list(zip(*ranks, strict=True))  # each run's position on every slider
    places = list(product(*(range(len(stops)) for stops in values.values())))
    if sorted(places) != sorted(runs):
        cells = list(range(len(names)))
        return [SliderAxis("run", "Run", list(map(str, cells)), names)], cells
    titles = {name: "Penalty λ" if name == "penalty" else name for name in values}
    sliders = [SliderAxis(name, titles[name], stops, stops) for name, stops in values.items()]
    return sliders, list(map(runs.index, places))


@document_options
def sweep(
    texts: Iterable[str],
    labels: Labels,
    *,
    dev: LabelledTexts | None = None,
    device: str = "auto",
    progress: bool = True,
    **options: Unpack[TrainingOptions[Iterable[Any] | None]],
) -> Sweep:
    """Train a model for each combination of the options that are given as lists.

    With several values of `penalty`, every run keeps its last epoch, so that two can differ in λ
    alone. Otherwise each keeps its best on dev, and is the model that `train` would give.

    Args:
        texts: A list, Series or array of at least 20 different strings.
        labels: A label for each text, or a dict of such lists for several targets.
        dev: The (texts, labels) on which to score each run. Default: a split of `texts`, which
            changes with the seed.
        device: "auto", "cpu", "cuda" or "mps".
        progress: Whether to show a progress bar.
        **options: The options of `train`, each as one value or as a list of values to try.

    Returns:
        A `Sweep`: a DataFrame with the settings, the dev metrics and the model of each run.

    Example:
        >>> texts = [f"Room {n} was {word}." for n in range(20) for word in ("lovely", "dirty")]
        >>> labels = ["good", "bad"] * 20
        >>> runs = ssa_core.sweep(texts, labels, penalty=[0, 0.1], hops=2, epochs=2, progress=False)
        >>> runs[["penalty", "hops"]]
           penalty  hops
        0      0.0     2
        1      0.1     2
    """
    swept = [name for name, value in options.items() if is_sequence(value)]
    runs = [(run, check_options(run)) for run in _combinations(options)]
    penalties = {each.values["penalty"] for _, each in runs if each.config.pooling != "max"}
    trainer = Trainer((texts, labels), dev, device, progress, len(runs))
    warn_of_skipped(trainer.skipped)
    rows = []
    with trainer.bar:
        for run, checked in runs:
            plan = trainer.plan(replace(checked, in_penalty_sweep=len(penalties) > 1))
            row = _settings_row(plan.cards[0], run)
            name = " ".join(f"{key}={row[key]}" for key in swept) or "mine"
            try:
                model = trainer.train(plan, name)
            except TrainingDiverged as error:  # the other runs are not to be lost for it
                warnings.warn(f"{name} has no model. {error}", stacklevel=2)
                rows.append(row | {"model": None})
                continue
            scores = model.card.scores
            metrics = {key: fmean(getattr(s, key) for s in scores) for key in _METRIC_COLUMNS}
            if checked.config.pooling == "max":  # it has no hops to measure
                metrics |= {"overlap": float("nan"), "edge": float("nan")}
            rows.append(row | metrics | {"kept_epoch": model.card.kept_epoch, "model": model})
    columns = dict.fromkeys([*_SETTING_COLUMNS, *options, *_METRIC_COLUMNS, "kept_epoch", "model"])
    table = Sweep(rows, columns=list(columns))
    table.attrs["swept"] = swept
    return table


def _combinations(options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """List the runs. Max pooling or an encoder runs once for all values of options it ignores."""
    choices = {name: as_list(value) for name, value in options.items()}
    if empty := [name for name, values in choices.items() if not values]:
        raise SSAError(f"{empty[0]} is an empty list. Give at least one value.")
    runs: list[dict[str, Any]] = []
    for values in product(*choices.values()):
        run = dict(zip(choices, values, strict=True))
        # Check types before comparing values, but not yet the clashes that are resolved below.
        check_options(run | {"pooling": None, "encoder": None})
        check_options({"encoder": run.get("encoder")})
        if len(choices.get("pooling", [])) > 1 and run["pooling"] == "max":
            run |= dict.fromkeys({"hops", "penalty", "term", "empty_cost"} & run.keys())
        if len(choices.get("encoder", [])) > 1 and run["encoder"] is not None:
            run |= dict.fromkeys(run.keys() & BILSTM_OPTIONS)
        if run not in runs:
            runs.append(run)
    return runs


def _settings_row(card: Card, run: Mapping[str, Any]) -> dict[str, Any]:
    """The run's options, with each default as the data decided it."""
    decided = asdict(card.settings) | {"language": card.language}
    decided["encoder"] = card.encoder.name if card.encoder else "BiLSTM"
    decided |= {name: getattr(card.config, size) for name, size in CONFIG_FIELDS.items()}
    return {name: decided.get(name, run.get(name)) for name in [*_SETTING_COLUMNS, *run]}
