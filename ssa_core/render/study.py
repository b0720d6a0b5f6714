"""Plotly charts of the study: each measure against λ, and against r."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from ssa_core.render.charts import MEASURES, layout, line_style


@dataclass(frozen=True)
class Trial:
    """One training run. Max pooling has no A, and so neither overlap nor edge."""

    kind: str  # frobenius, kl or max-pooling
    r: int
    penalty: float
    seed: int
    accuracy: float
    overlap: float | None
    edge: float | None


def against_penalty(trials: Sequence[Trial], measure: str) -> go.Figure:
    (r,) = {trial.r for trial in trials if trial.kind == "kl"}
    same = [trial for trial in trials if trial.r == r]
    series = {
        "Frobenius penalty": [t for t in same if t.kind == "frobenius"],
        "KL term": [t for t in same if t.kind == "kl" or not t.penalty],
    }
    return _chart(trials, series, "penalty", f"λ, with {r} hops", measure)


def against_hops(trials: Sequence[Trial], measure: str) -> go.Figure:
    own = [t for t in trials if t.kind == "frobenius" and (t.r > 1 or measure != "overlap")]
    penalty = next(t.penalty for t in own if t.penalty and t.r == 2)
    series = {
        f"λ = {penalty:g}": [t for t in own if t.penalty == penalty],
        "λ = 0": [t for t in own if not t.penalty],
    }
    return _chart(trials, series, "r", "hops r", measure)


def _chart(
    trials: Sequence[Trial],
    series: dict[str, list[Trial]],
    across: str,
    axis: str,
    measure: str,
) -> go.Figure:
    """The mean over the seeds, with a bar from the lowest to the highest."""
    steps = sorted({getattr(trial, across) for group in series.values() for trial in group})
    if measure == "accuracy":
        pooled = [trial for trial in trials if trial.kind == "max-pooling"]
        series = series | {"Max pooling": pooled}
    figure = go.Figure(layout=layout(axis, *MEASURES[measure]))
    for index, (name, group) in enumerate(series.items()):
        values = defaultdict(list)
        for trial in group:
            for step in steps if trial.kind == "max-pooling" else [getattr(trial, across)]:
                values[steps.index(step)].append(getattr(trial, measure))
        places = sorted(values)
        mean, low, high = (np.array([f(values[x]) for x in places]) for f in (np.mean, min, max))
        style = line_style(index)
        if name == "Max pooling":  # one setting, so a band
            band = {"fillcolor": style["line"]["color"], "opacity": 0.12, "line_width": 0}
            figure.add_hrect(low[0], high[0], **band)
            figure.add_scatter(x=places, y=mean, name=name, mode="lines", **style)
            continue
        spread = {"array": high - mean, "arrayminus": mean - low, "thickness": 1, "width": 3}
        figure.add_scatter(x=places, y=mean, name=name, error_y=spread, **style)
    if measure != "accuracy":
        figure.update_yaxes(range=[-0.03, 1.05])
    return figure.update_xaxes(tickvals=list(range(len(steps))), ticktext=[f"{s:g}" for s in steps])
