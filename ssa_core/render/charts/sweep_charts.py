"""Plotly charts of many runs, the study's or a sweep's: a measure against one setting."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ssa_core.common.formatting import format_setting
from ssa_core.render.charts.style import METRIC_FORMATS, base_layout, escape, line_style

Points = list[tuple[Any, float]]  # a setting's value and the measure, for each run
_AXIS_TITLES = {"penalty": "λ", "hops": "hops r"}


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


def chart_by_penalty(runs: Sequence[StudyRun], measure: str) -> go.Figure:
    (r,) = {run.r for run in runs if run.kind == "kl"}
    same_r = [run for run in runs if run.r == r]
    series = {
        "Frobenius penalty": [run for run in same_r if run.kind == "frobenius"],
        "KL term": [run for run in same_r if run.kind == "kl" or not run.penalty],
    }
    return _study_chart(runs, series, "penalty", f"λ, with {r} hops", measure)


def chart_by_hops(runs: Sequence[StudyRun], measure: str) -> go.Figure:
    min_hops = 2 if measure == "overlap" else 1
    frobenius = [run for run in runs if run.kind == "frobenius" and run.r >= min_hops]
    penalty = next(run.penalty for run in frobenius if run.penalty and run.r == 2)
    series = {
        f"λ = {penalty:g}": [run for run in frobenius if run.penalty == penalty],
        "λ = 0": [run for run in frobenius if not run.penalty],
    }
    return _study_chart(runs, series, "r", "hops r", measure)


def _study_chart(
    runs: Sequence[StudyRun],
    series: dict[str, list[StudyRun]],
    x_setting: str,
    x_title: str,
    measure: str,
) -> go.Figure:
    points = {
        name: [(getattr(run, x_setting), getattr(run, measure)) for run in group]
        for name, group in series.items()
    }
    baseline = [getattr(run, measure) for run in runs if run.kind == "max-pooling"]
    return _chart(points, [value for value in baseline if value is not None], x_title, measure)


def sweep_chart(runs: pd.DataFrame, measure: str, x_setting: str, by: list[str]) -> go.Figure:
    """Plot a measure against one setting, with a line for each combination of those in `by`."""
    series: dict[str, Points] = defaultdict(list)
    baseline = []
    for run in runs[runs[measure].notna()].to_dict("records"):
        if run["pooling"] == "max" and x_setting in ("penalty", "hops", "term"):
            baseline.append(run[measure])
            continue
        name = ", ".join(f"{_AXIS_TITLES.get(key, key)} = {format_setting(run[key])}" for key in by)
        kind = "Max pooling" if run["pooling"] == "max" else "Attention"
        label = f"{kind}, {name}" if name and run["pooling"] == "max" else name or kind
        x_value = None if pd.isna(run[x_setting]) else run[x_setting]  # no NaN equals another
        series[escape(label)].append((x_value, run[measure]))
    figure = _chart(series, baseline, _AXIS_TITLES.get(x_setting, x_setting), measure)
    return figure.update_layout(title_text=f"{METRIC_FORMATS[measure][0]} on dev", height=360)


def _chart(
    series: dict[str, Points], baseline: list[float], x_title: str, measure: str
) -> go.Figure:
    """Plot the mean over the seeds, with an error bar from the lowest to the highest."""
    x_values = list(dict.fromkeys(x_value for points in series.values() for x_value, _ in points))
    if all(isinstance(x_value, int | float) for x_value in x_values):
        x_values.sort()
    figure = go.Figure(layout=base_layout(x_title, *METRIC_FORMATS[measure]))
    for index, (name, points) in enumerate(series.items()):
        values = defaultdict(list)
        for x_value, value in points:
            values[x_values.index(x_value)].append(value)
        xs = sorted(values)
        mean, low, high = (np.array([f(values[x]) for x in xs]) for f in (np.mean, min, max))
        spread = {"array": high - mean, "arrayminus": mean - low, "thickness": 1, "width": 3}
        figure.add_scatter(x=xs, y=mean, name=name, error_y=spread, **line_style(index))
    if baseline:  # max pooling does not vary along x, so it is a horizontal band
        style, xs = line_style(len(series)), list(range(max(len(x_values), 2)))
        level = [np.mean(baseline)] * len(xs)
        figure.add_scatter(x=xs, y=level, name="Max pooling", mode="lines", **style)
        band = {"fillcolor": style["line"]["color"], "opacity": 0.12, "line_width": 0}
        figure.add_hrect(min(baseline), max(baseline), **band)
    if measure in ("overlap", "edge"):
        figure.update_yaxes(range=[-0.03, 1.05])
    ticks = [escape(format_setting(x_value)) for x_value in x_values]
    return figure.update_xaxes(tickvals=list(range(len(x_values))), ticktext=ticks)
