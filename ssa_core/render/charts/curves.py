"""Plotly charts of training curves and of word-deletion curves."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from ssa_core.render.charts.style import METRIC_FORMATS, base_layout, escape, line_style
from ssa_core.store.card import HistoryPoint


def deletion_curves(
    removed: Sequence[int], curves: Mapping[str, Sequence[float]], label: str
) -> go.Figure:
    title = f"Probability of {escape(label)}"
    figure = go.Figure(layout=base_layout("words removed", title, ".0%"))
    for name, curve in curves.items():
        index = ["evidence", "attention", "random"].index(name)  # each keeps its colour
        by = "at random" if name == "random" else f"by {name}"
        figure.add_scatter(x=removed, y=curve, name=by, mode="lines+markers", **line_style(index))
    return figure.update_yaxes(range=[-0.03, 1.03]).update_layout(height=340)


def training_curve(
    runs: Mapping[str, Sequence[HistoryPoint]], measure: str, epochs: int
) -> go.Figure:
    title, y_format = METRIC_FORMATS[measure]
    on_dev = measure in ("accuracy", "overlap")
    title = f"{title} on dev" if on_dev else title
    figure = go.Figure(layout=base_layout("epoch", title, y_format))
    for index, (name, history) in enumerate(runs.items()):
        points = [point for point in history if getattr(point, measure) is not None]
        figure.add_scatter(
            x=[point.epoch for point in points],
            y=[getattr(point, measure) for point in points],
            name=escape(name),
            mode="lines+markers" if on_dev else "lines",
            **line_style(index),
        )
    if measure == "overlap":
        figure.update_yaxes(range=[0, 1.05])
    return figure.update_xaxes(range=[0, epochs * 1.03])
