"""A map of texts by their embeddings."""

from typing import TYPE_CHECKING

import plotly.graph_objects as go

from ssa_core.common.formatting import truncate
from ssa_core.render.charts.style import base_layout, escape
from ssa_core.render.shading import blend, to_hex

if TYPE_CHECKING:
    import pandas as pd

_HUES = ("orange", "blue", "teal", "violet")
_SYMBOLS = ("diamond", "circle", "square", "cross", "triangle-up", "x", "star")


def embedding_map(points: "pd.DataFrame", by: str, chosen: int) -> go.Figure:
    """Plot a survey's 2-D embedding, coloured by the column `by`, with row `chosen` circled."""
    axis = {"showticklabels": False, "showgrid": False, "zeroline": False}
    figure = go.Figure(layout=base_layout("", "", "") | {"xaxis": axis, "yaxis": axis})
    size = 9 if len(points) < 500 else 5
    for index, (label, group) in enumerate(points.groupby(by, observed=True)):
        colour = to_hex(blend(_HUES[index % len(_HUES)], 1, "light"))
        figure.add_scatter(
            x=group["x"],
            y=group["y"],
            customdata=[[row] for row in group.index],
            text=[escape(truncate(" ".join(text[:200].split()), 80)) for text in group["text"]],
            name=escape(truncate(str(label), 24)),
            mode="markers",
            marker={"color": colour, "symbol": _SYMBOLS[index % len(_SYMBOLS)], "size": size},
            unselected={"marker": {"opacity": 1}},
            hoverinfo="text+name",
        )
    selected = points[points.index == chosen]
    ring = {"symbol": "circle-open", "size": 20, "color": "#888", "line": {"width": 2}}
    figure.add_scatter(
        x=selected["x"], y=selected["y"], marker=ring, hoverinfo="skip", showlegend=False
    )
    return figure.update_layout(height=460, hovermode="closest", margin_t=10)
