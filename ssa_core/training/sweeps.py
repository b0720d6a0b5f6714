"""Training every combination of some settings, with a row of figures for each run."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from itertools import product
from statistics import fmean
from typing import TYPE_CHECKING, Any

import pandas as pd

from ssa_core.common.arguments import as_list, is_sequence, require_choice
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import format_setting
from ssa_core.corpus.evaluation import warn_of_skipped
from ssa_core.models.model import Model
from ssa_core.render.replay_scene import Slider, Snapshot
from ssa_core.results.analysis import attention_without_evidence
from ssa_core.results.replay import Replay
from ssa_core.store.card import Card, DevMetrics
from ssa_core.tables.in_memory import Labels
from ssa_core.training.fit import Unfinished
from ssa_core.training.options import KINDS, OF_A_BILSTM, SIZES, options_of
from ssa_core.training.trainer import Labelled, Trainer

if TYPE_CHECKING:
    import plotly.graph_objects as go

SETTINGS = ("penalty", "hops", "term", "pooling", "epochs", "seed")  # columns of every sweep
FIGURES = ("accuracy", "macro_f1", "overlap", "edge", "baseline")


class Sweep(pd.DataFrame):
    """A DataFrame with a row for each run, which can also draw itself."""

    @property
    def _constructor(self) -> type["Sweep"]:
        return Sweep

    def figure(self, measure: str = "accuracy", across: str | None = None) -> "go.Figure":
        """A Plotly chart of `accuracy`, `macro_f1`, `overlap` or `edge` against one setting.

        A point is the mean over the seeds, and its bar runs from the lowest to the highest.
        """
        from ssa_core.render.charts.sweep_charts import sweep_chart

        require_choice(measure, FIGURES[:-1], "measure")
        if missing := [name for name in (*SETTINGS, measure) if name not in self]:
            raise SSAError(f"These rows have lost the column {missing[0]}. Draw the whole sweep.")
        settings = [name for name in KINDS if name in self]
        drawn = [name for name in settings if name not in ("seed", "pooling")]
        swept = [name for name in drawn if name in self.attrs.get("swept", [])]
        if across is None:
            across = swept[0] if swept else "penalty"
        require_choice(across, settings, "setting")
        # Only the seeds are averaged: any other setting that differs at a point has its own line.
        points = self[self["pooling"] != "max"].groupby(across, dropna=False)
        lines = [name for name in drawn if (points[name].nunique(dropna=False) > 1).any()]
        return sweep_chart(self, measure, across, lines)

    def watch(self, text: str) -> Replay:
        """A text as each run reads it, with a slider for each setting that differs."""
        if missing := [name for name in ("model", "accuracy") if name not in self]:
            raise SSAError(f"These rows have lost the column {missing[0]}. Watch the whole sweep.")
        runs = self[self["model"].notna()]
        if len(runs) < 2:
            raise SSAError(
                "There are not two runs to slide between. Use one's model.analyze(text)."
            )
        shots = [_snapshot(model, text) for model in runs["model"]]
        varied = [name for name in KINDS if name in runs and runs[name].nunique(dropna=False) > 1]
        axes, cells = _grid(pd.DataFrame(runs[varied]), [model.name for model in runs["model"]])
        source = (
            "Each frame is one run of a sweep. The charts and the sentence are of its dev texts."
        )
        return Replay(text, axes, cells, [len(axis.values) // 2 for axis in axes], shots, source)


def _snapshot(model: Model, text: str) -> Snapshot:
    card = model.card
    accuracy, first = fmean(score.accuracy for score in card.scores), card.scores[0]
    dev = DevMetrics(accuracy, first.overlap, first.edge, model.profile, card.positional_hops)
    attention = attention_without_evidence(model.analyze(text))
    return Snapshot(replace(attention, profile=model.profile), dev)


def _grid(settings: pd.DataFrame, names: list[str]) -> tuple[list[Slider], list[int]]:
    """A slider for each setting, and the run at each place. With gaps, a single slider."""
    runs = [tuple(map(format_setting, row)) for row in settings.itertuples(index=False)]
    values = {
        str(name): [format_setting(value) for value in column.drop_duplicates().sort_values()]
        for name, column in settings.items()
    }
    places = list(product(*values.values()))
    if sorted(places) != sorted(runs):
        cells = list(range(len(names)))
        return [Slider("run", "Run", list(map(str, cells)), names)], cells
    titles = {name: "Penalty λ" if name == "penalty" else name for name in values}
    axes = [Slider(name, titles[name], own, own) for name, own in values.items()]
    return axes, list(map(runs.index, places))


def sweep(
    texts: Iterable[str],
    labels: Labels,
    *,
    dev: Labelled | None = None,
    device: str = "auto",
    progress: bool = True,
    **options: Any,
) -> Sweep:
    """Train a model for each combination of the options that are given as lists.

    Each run is what `train` gives. Its row has its settings, its figures on dev, and its `model`.
    With several targets, the figures are means over them.
    """
    swept = [name for name, value in options.items() if is_sequence(value)]
    runs = [(run, options_of(run)) for run in _combinations(options)]
    trainer = Trainer((texts, labels), dev, device, progress, len(runs))
    warn_of_skipped(trainer.skipped)
    rows = []
    with trainer.bar:
        for run, chosen in runs:
            planned = trainer.planned(chosen)
            row = _settings(planned.cards[0], run)
            name = " ".join(f"{key}={row[key]}" for key in swept) or "mine"
            try:
                model = trainer.trained(planned, name)
            except Unfinished as stop:  # the other runs are not to be lost for it
                warnings.warn(f"{name} has no model. {stop}", stacklevel=2)
                rows.append(row | {"model": None})
                continue
            scores = model.card.scores
            figures = {key: fmean(getattr(s, key) for s in scores) for key in FIGURES}
            if chosen.config.pooling == "max":  # it has no hops to measure
                figures |= {"overlap": float("nan"), "edge": float("nan")}
            rows.append(row | figures | {"model": model})
    table = Sweep(rows, columns=list(dict.fromkeys([*SETTINGS, *options, *FIGURES, "model"])))
    table.attrs["swept"] = swept
    return table


def _combinations(options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Max pooling has no hops and no penalty, so beside attention it runs once for all of them.

    So does an encoder, for the settings of a BiLSTM.
    """
    choices = {name: as_list(value) for name, value in options.items()}
    if empty := [name for name, values in choices.items() if not values]:
        raise SSAError(f"{empty[0]} is an empty list. Give at least one value.")
    runs: list[dict[str, Any]] = []
    for values in product(*choices.values()):
        run = dict(zip(choices, values, strict=True))
        options_of(run | {"pooling": None, "encoder": None})  # only plain values are compared
        options_of({"encoder": run.get("encoder")})
        if len(choices.get("pooling", [])) > 1 and run["pooling"] == "max":
            run |= dict.fromkeys({"hops", "penalty", "term", "empty_cost"} & run.keys())
        if len(choices.get("encoder", [])) > 1 and run["encoder"] is not None:
            run |= dict.fromkeys(run.keys() & OF_A_BILSTM)
        if run not in runs:
            runs.append(run)
    return runs


def _settings(card: Card, run: Mapping[str, Any]) -> dict[str, Any]:
    """What the run was given, with each default as the data decided it."""
    decided = asdict(card.settings) | {"language": card.language}
    decided["encoder"] = card.encoder.name if card.encoder else "BiLSTM"
    decided |= {name: getattr(card.config, size) for name, size in SIZES.items()}
    return {name: decided.get(name, run.get(name)) for name in [*SETTINGS, *run]}
