"""Plotly charts of many runs, the study's or a sweep's: a measure against one setting."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from ssa_core.common.formatting import format_setting
from ssa_core.render.charts.style import MEASURES, layout, line_style, literal

if TYPE_CHECKING:
    import pandas as pd

Points = list[tuple[Any, float]]  # a setting's value and the measure, for each run
_AXES = {"penalty": "λ", "hops": "hops r"}


@dataclass(frozen=True)
class StudyRun:
    """One training run. Max pooling has no A, and so neither overlap nor edge."""

    kind: str  # frobenius, kl or max-pooling
    r: int
    penalty: float
    seed: int
    accuracy: float
    overlap: float | None
    edge: float | None


def against_penalty(trials: Sequence[StudyRun], measure: str) -> go.Figure:
    (r,) = {trial.r for trial in trials if trial.kind == "kl"}
    same = [trial for trial in trials if trial.r == r]
    series = {
        "Frobenius penalty": [t for t in same if t.kind == "frobenius"],
        "KL term": [t for t in same if t.kind == "kl" or not t.penalty],
    }
    return _study_chart(trials, series, "penalty", f"λ, with {r} hops", measure)


def against_hops(trials: Sequence[StudyRun], measure: str) -> go.Figure:
    own = [t for t in trials if t.kind == "frobenius" and (t.r > 1 or measure != "overlap")]
    penalty = next(t.penalty for t in own if t.penalty and t.r == 2)
    series = {
        f"λ = {penalty:g}": [t for t in own if t.penalty == penalty],
        "λ = 0": [t for t in own if not t.penalty],
    }
    return _study_chart(trials, series, "r", "hops r", measure)


def _study_chart(
    trials: Sequence[StudyRun],
    series: dict[str, list[StudyRun]],
    across: str,
    axis: str,
    measure: str,
) -> go.Figure:
    points = {
        name: [(getattr(trial, across), getattr(trial, measure)) for trial in group]
        for name, group in series.items()
    }
    pooled = [getattr(trial, measure) for trial in trials if trial.kind == "max-pooling"]
    return _chart(points, [value for value in pooled if value is not None], axis, measure)


def sweep_chart(runs: "pd.DataFrame", measure: str, across: str, by: list[str]) -> go.Figure:
    """A line for each combination of the settings `by`."""
    series: dict[str, Points] = defaultdict(list)
    pooled = []
    for run in runs[runs[measure].notna()].to_dict("records"):
        if run["pooling"] == "max" and across in ("penalty", "hops", "term"):
            pooled.append(run[measure])
            continue
        name = ", ".join(f"{_AXES.get(key, key)} = {format_setting(run[key])}" for key in by)
        kind = "Max pooling" if run["pooling"] == "max" else "Attention"
        label = f"{kind}, {name}" if name and run["pooling"] == "max" else name or kind
        series[literal(label)].append((run[across], run[measure]))
    figure = _chart(series, pooled, _AXES.get(across, across), measure)
    return figure.update_layout(title_text=f"{MEASURES[measure][0]} on dev", height=360)


def _chart(series: dict[str, Points], pooled: list[float], axis: str, measure: str) -> go.Figure:
    """The mean over the seeds, with a bar from the lowest to the highest."""
    steps = list(dict.fromkeys(step for points in series.values() for step, _ in points))
    if all(isinstance(step, int | float) for step in steps):
        steps.sort()
    figure = go.Figure(layout=layout(axis, *MEASURES[measure]))
    for index, (name, points) in enumerate(series.items()):
        values = defaultdict(list)
        for step, value in points:
            values[steps.index(step)].append(value)
        places = sorted(values)
        mean, low, high = (np.array([f(values[x]) for x in places]) for f in (np.mean, min, max))
        spread = {"array": high - mean, "arrayminus": mean - low, "thickness": 1, "width": 3}
        figure.add_scatter(x=places, y=mean, name=name, error_y=spread, **line_style(index))
    if pooled:  # one setting, so a band
        style, places = line_style(len(series)), list(range(max(len(steps), 2)))
        level = [np.mean(pooled)] * len(places)
        figure.add_scatter(x=places, y=level, name="Max pooling", mode="lines", **style)
        band = {"fillcolor": style["line"]["color"], "opacity": 0.12, "line_width": 0}
        figure.add_hrect(min(pooled), max(pooled), **band)
    if measure in ("overlap", "edge"):
        figure.update_yaxes(range=[-0.03, 1.05])
    ticks = [literal(format_setting(step)) for step in steps]
    return figure.update_xaxes(tickvals=list(range(len(steps))), ticktext=ticks)
