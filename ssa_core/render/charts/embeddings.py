"""A map of texts by their embeddings."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from ssa_core.common.arrays import Floats
from ssa_core.common.formatting import truncate
from ssa_core.render.charts.style import LABEL_STYLES, base_layout, escape, label_style

if TYPE_CHECKING:
    import pandas as pd

MAX_NAMED = 12  # labels whose names are written on the map; more get numbers
NAME_LENGTH = 40
HEIGHT = 460  # pixels, without the legend
LEGEND_LINE, LEGEND_HEIGHT = 20, 330  # pixels; a longer legend scrolls
# Tags go in the cells of a grid that is roomy enough on a phone, so that no two overlap.
TAG_ROWS, TAG_COLUMNS = 21, 15
_GREY = {"color": "rgba(128, 134, 150, 0.25)", "size": 4}
_TAG = {  # the same in either theme
    "bgcolor": "rgba(255, 255, 255, 0.9)",
    "font": {"color": "#161a24", "size": 12},
    "borderpad": 0,
    "borderwidth": 1.5,
    "showarrow": False,  # an arrow would cross the tags before it; a shape lies under them all
}


def embedding_map(
    points: "pd.DataFrame", by: str, chosen: int, picked: Collection[str] = ()
) -> go.Figure:
    """Plot a survey's 2-D embedding by the labels in column `by`, with row `chosen` circled.

    Each label has a marker of its own, and a tag where its points gather. If some labels are
    `picked`, or there are more labels than markers, the others are grey.
    """
    sizes = points[by].value_counts()
    wanted = [label for label in sizes.index[sizes > 0] if not picked or label in picked]
    marked = points[by].isin(wanted[:LABEL_STYLES])
    groups = {str(label): group for label, group in points[marked].groupby(by, observed=True)}
    names, tags = _names_and_tags(list(groups))

    axis = {"showticklabels": False, "showgrid": False, "zeroline": False}
    figure = go.Figure(layout=base_layout("", "", "") | {"xaxis": axis, "yaxis": axis})
    if not marked.all():
        figure.add_trace(_scatter(points[~marked], by, "other labels", _GREY))
    size = 9 if marked.sum() < 500 else 6
    traces = [
        _scatter(group, by, name, label_style(index) | {"size": size}).update(legendrank=index)
        for index, (name, group) in enumerate(zip(names, groups.values(), strict=True))
    ]
    figure.add_traces(sorted(traces, key=lambda trace: -len(trace.x)))  # rare labels lie on top
    selected = points[points.index == chosen]
    ring = {"symbol": "circle-open", "size": 20, "color": "#888", "line": {"width": 2}}
    figure.add_scatter(
        x=selected["x"], y=selected["y"], marker=ring, hoverinfo="skip", showlegend=False
    )
    if len(groups) > 1 or picked:
        figure.update_layout(_tag_layout(tags, list(groups.values()), points))
    # A label that a click had hidden would leave its tag behind.
    legend = {"itemclick": False, "itemdoubleclick": False, "itemsizing": "constant"}
    return figure.update_layout(
        legend=legend | {"maxheight": LEGEND_HEIGHT},
        height=HEIGHT + min(LEGEND_LINE * len(groups), LEGEND_HEIGHT),
        hovermode="closest",
        margin_t=10,
    )


def _names_and_tags(labels: list[str]) -> tuple[list[str], list[str]]:
    """What the legend and the map call each label. Many, or any that look alike, get numbers."""
    names = [_one_line(label, NAME_LENGTH) for label in labels]
    if len(set(names)) == len(names) and (len(names) <= MAX_NAMED or _are_short(names)):
        return names, names
    numbers = [str(number) for number in range(1, len(names) + 1)]
    return [f"{number}  {name}" for number, name in zip(numbers, names, strict=True)], numbers


def _are_short(tags: list[str]) -> bool:
    return all(len(tag) <= 2 for tag in tags)


def _one_line(text: str, limit: int) -> str:
    return truncate(" ".join(text[:200].split()), limit)


def _scatter(points: "pd.DataFrame", by: str, name: str, marker: dict[str, Any]) -> go.Scatter:
    return go.Scatter(
        x=points["x"],
        y=points["y"],
        customdata=[[row] for row in points.index],
        text=[
            f"<b>{escape(_one_line(str(label), 80))}</b><br>{escape(_one_line(text, 80))}"
            for label, text in zip(points[by], points["text"], strict=True)
        ],
        name=escape(name),
        mode="markers",
        marker=marker,
        unselected={"marker": {"opacity": 1}},
        hoverinfo="text",
    )


def _tag_layout(
    tags: list[str], groups: list["pd.DataFrame"], points: "pd.DataFrame"
) -> dict[str, Any]:
    """Put each tag in a free cell near its label's centre, with a line to that centre."""
    places = points[["x", "y"]].to_numpy()
    low, span = places.min(axis=0), np.ptp(places, axis=0)
    span[span == 0] = 1
    cells = np.dstack(np.meshgrid(np.linspace(0, 1, TAG_COLUMNS), np.linspace(0, 1, TAG_ROWS)))
    taken = np.zeros((TAG_ROWS, TAG_COLUMNS), dtype=bool)
    short, annotations, lines = _are_short(tags), [], []
    lift = (0, 0 if short else 1.5 / TAG_ROWS)  # a name would hide a small cluster
    for index, (tag, group) in enumerate(zip(tags, groups, strict=True)):
        centre = _centre((group[["x", "y"]].to_numpy() - low) / span)
        distances = np.where(taken, np.inf, np.linalg.norm(cells - centre - lift, axis=-1))
        row, column = np.unravel_index(distances.argmin(), distances.shape)
        taken[row, column if short else slice(None)] = True  # a name may be as wide as the map
        (x0, y0), (x, y) = low + span * centre, low + span * cells[row, column]
        side = "center" if short else ("left", "center", "right")[3 * column // TAG_COLUMNS]
        colour = label_style(index)["color"]
        annotations.append(
            go.layout.Annotation(_TAG, text=escape(tag), x=x, y=y, xanchor=side, bordercolor=colour)
        )
        lines.append(go.layout.Shape(type="line", x0=x0, y0=y0, x1=x, y1=y, line_color=colour))
    return {"annotations": annotations, "shapes": lines}


def _centre(places: Floats) -> Floats:
    """The point nearest to the median, which itself may lie between two clusters."""
    distances = np.linalg.norm(places - np.median(places, axis=0), axis=1)
    return np.asarray(places[distances.argmin()])
