"""What Plotly charts share, and the curves of training."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from ssa_core.card import Point
from ssa_core.render.shading import css, mix

MEASURES = {  # each with its title and its number format
    "loss": ("Loss", ".2f"),
    "penalty": ("Penalty P", ".1f"),
    "accuracy": ("Accuracy", ".1%"),
    "overlap": ("Overlap", ".2f"),
    "edge": ("Worst hop on an edge", ".0%"),
}
_LINES = (("blue", "solid", "circle"), ("orange", "dash", "diamond"), ("teal", "dot", "square"))


def literal(text: str) -> str:
    """A user's text for a Plotly label, which would otherwise read <b>, &amp; and $x$."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def line_style(index: int) -> dict[str, Any]:
    """Series differ in dash and marker as well as in colour."""
    hue, dash, symbol = _LINES[index % len(_LINES)]
    colour = css(mix(hue, 1, "light"))  # the light palette's are bright enough for either theme
    return {"line": {"color": colour, "dash": dash, "width": 2}, "marker": {"symbol": symbol}}


def layout(across: str, title: str, digits: str) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": 14}},
        "xaxis": {"title": across, "zeroline": False},
        "yaxis": {"tickformat": digits, "hoverformat": digits},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "hovermode": "x unified",
        "height": 290,
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
    }


def training_curve(runs: Mapping[str, Sequence[Point]], measure: str, epochs: int) -> go.Figure:
    title, digits = MEASURES[measure]
    on_dev = measure in ("accuracy", "overlap")
    figure = go.Figure(layout=layout("epoch", f"{title} on dev" if on_dev else title, digits))
    for index, (name, history) in enumerate(runs.items()):
        points = [point for point in history if getattr(point, measure) is not None]
        figure.add_scatter(
            x=[point.epoch for point in points],
            y=[getattr(point, measure) for point in points],
            name=literal(name),
            mode="lines+markers" if on_dev else "lines",
            **line_style(index),
        )
    if measure == "overlap":
        figure.update_yaxes(range=[0, 1.05])
    return figure.update_xaxes(range=[0, epochs * 1.03])
