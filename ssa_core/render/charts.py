"""What Plotly charts share, and the curves of training."""

import html
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go

from ssa_core.card import Point
from ssa_core.render.shading import css, mix
from ssa_core.render.wording import short

if TYPE_CHECKING:
    import pandas as pd

MEASURES = {  # each with its title and its number format
    "loss": ("Loss", ".2f"),
    "penalty": ("Penalty P", ".1f"),
    "accuracy": ("Accuracy", ".1%"),
    "overlap": ("Overlap", ".2f"),
    "edge": ("Worst hop on an edge", ".0%"),
}
_LINES = (("blue", "solid", "circle"), ("orange", "dash", "diamond"), ("teal", "dot", "square"))
_HUES = ("orange", "blue", "teal", "violet")
_SYMBOLS = ("diamond", "circle", "square", "cross", "triangle-up", "x", "star")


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


def deletion_curves(
    removed: Sequence[int], curves: Mapping[str, Sequence[float]], label: str
) -> go.Figure:
    figure = go.Figure(layout=layout("words removed", f"Probability of {literal(label)}", ".0%"))
    for index, (name, curve) in enumerate(curves.items()):
        by = "at random" if name == "random" else f"by {name}"
        figure.add_scatter(x=removed, y=curve, name=by, mode="lines+markers", **line_style(index))
    return figure.update_yaxes(range=[-0.03, 1.03]).update_layout(height=340)


def embedding_map(places: "pd.DataFrame", by: str, chosen: int) -> go.Figure:
    """A survey's map, coloured by one of its columns, with a ring around the chosen row."""
    axis = {"showticklabels": False, "showgrid": False, "zeroline": False}
    figure = go.Figure(layout=layout("", "", "") | {"xaxis": axis, "yaxis": axis})
    size = 9 if len(places) < 500 else 5
    for index, (label, group) in enumerate(places.groupby(by, observed=True)):
        colour = css(mix(_HUES[index % len(_HUES)], 1, "light"))
        figure.add_scatter(
            x=group["x"],
            y=group["y"],
            customdata=[[row] for row in group.index],
            text=[literal(short(" ".join(text[:200].split()), 80)) for text in group["text"]],
            name=literal(short(str(label), 24)),
            mode="markers",
            marker={"color": colour, "symbol": _SYMBOLS[index % len(_SYMBOLS)], "size": size},
            unselected={"marker": {"opacity": 1}},
            hoverinfo="text+name",
        )
    ringed = places[places.index == chosen]
    ring = {"symbol": "circle-open", "size": 20, "color": "#888", "line": {"width": 2}}
    figure.add_scatter(
        x=ringed["x"], y=ringed["y"], marker=ring, hoverinfo="skip", showlegend=False
    )
    return figure.update_layout(height=460, hovermode="closest", margin_t=10)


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
