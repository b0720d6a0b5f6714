"""Plotly heatmaps of A, AAᵀ and M, for zooming in on exact numbers."""

import numpy as np
import plotly.graph_objects as go

from ssa_core.common.arguments import require_choice
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError, quoted
from ssa_core.render.charts.style import escape
from ssa_core.render.scene import Pane
from ssa_core.render.shading import Shading, blend, shade, to_hex

MAX_WORD_TICKS = 60  # Plotly takes seconds to lay out a few hundred
MAX_ANNOTATED_CELLS = 256


def build_heatmap(pane: Pane, M: Floats | None, matrix: str, theme: str = "light") -> go.Figure:
    require_choice(matrix, ("A", "redundancy", "M", "evidence"), "matrix")
    if matrix == "redundancy":
        return gram_heatmap(pane.gram["product"], theme, pane.row)
    if matrix == "M" and M is not None:
        (shading,) = shade([M], "M", ("orange", "teal"))
        return _heatmap(shading, theme, pane.row, "unit of H", ", unit %{x}")
    if chosen := pane.maps.get("attention" if matrix == "A" else matrix):
        return attention_heatmap(chosen.hops, pane.labels, theme, pane.row)
    raise SSAError(f"{quoted(pane.name)} has no {matrix}, which takes a network. Choose A.")


def attention_heatmap(hops: Shading, labels: list[str], theme: str, row: str) -> go.Figure:
    r, n = hops.values.shape
    words = [escape(label) for label in labels]
    figure = _heatmap(hops, theme, row, "token", ", token %{x}: %{customdata}")
    figure.update_traces(customdata=[words] * r)
    if n <= MAX_WORD_TICKS:  # by position, since Plotly would merge two equal words
        figure.update_xaxes(tickvals=list(range(1, n + 1)), ticktext=words, title=None)
    return figure


def gram_heatmap(gram: Shading, theme: str, row: str = "hop") -> go.Figure:
    figure = _heatmap(gram, theme, row, row, " and %{x}")
    if len(gram.values) <= 16:
        figure.update_xaxes(dtick=1)
    return figure.update_layout(height=min(620, max(260, 130 + 36 * len(gram.values))))


def _heatmap(shading: Shading, theme: str, row: str, x_title: str, hover_suffix: str) -> go.Figure:
    """Draw a shading. `row` names a row, and `hover_suffix` follows its number on hover."""
    values, hues = shading.values, shading.legend.hues
    stops = [blend(hue, 1, theme) for hue in hues]
    stops.insert(-1, blend(hues[0], 0, theme))
    trace = go.Heatmap(
        z=values,
        x=np.arange(1, values.shape[1] + 1),
        y=np.arange(1, values.shape[0] + 1),
        zmin=-shading.top if len(hues) == 2 else 0,
        zmax=shading.top,
        colorscale=[to_hex(stop) for stop in stops],
        colorbar={"title": shading.quantity, "thickness": 12},
        hovertemplate=f"{row} %{{y}}{hover_suffix}<br>%{{z:.6f}}<extra></extra>",
    )
    if all(shading.legend.ends):
        low, high = map(escape, shading.legend.ends)
        trace.colorbar.title.text = f"+ {high}<br>− {low}"
    if values.size <= MAX_ANNOTATED_CELLS:
        cell_format = ".2f" if shading.top >= 0.1 else ".4f"
        ink = {"color": to_hex(blend("ink", 1, theme))}
        trace.update(texttemplate=f"%{{z:{cell_format}}}", textfont=ink, xgap=1, ygap=1)
    layout = {
        "xaxis": {"title": x_title, "showgrid": False},
        "yaxis": {"title": row, "autorange": "reversed", "showgrid": False},
        "margin": {"l": 50, "r": 10, "t": 30, "b": 50},
        "height": min(620, max(220, 130 + 28 * len(values))),
    }
    return go.Figure(trace, layout).update_yaxes(dtick=1 if len(values) <= 16 else 5)
