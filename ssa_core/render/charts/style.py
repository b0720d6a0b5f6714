"""Layout, line styles and escaping for the Plotly charts."""

import html
from typing import Any

from ssa_core.render.shading import blend, to_hex

METRIC_FORMATS = {  # the title and the number format of each metric
    "loss": ("Loss", ".2f"),
    "penalty": ("Penalty P", ".1f"),
    "accuracy": ("Accuracy", ".1%"),
    "macro_f1": ("Macro F1", ".1%"),
    "overlap": ("Overlap", ".2f"),
    "edge": ("Worst hop on an edge", ".0%"),
}
_LINES = (("blue", "solid", "circle"), ("orange", "dash", "diamond"), ("teal", "dot", "square"))
_EXTRA_SYMBOLS = ("triangle-up", "cross", "star", "x")
# These show on either theme's paper.
_LABEL_COLOURS = ("#f68a28", "#428bfc", "#10aca4", "#f0609a", "#b08cf8", "#9dbb1e", "#b08968")
_LABEL_SYMBOLS = (
    *("diamond", "circle", "square", "cross", "triangle-up", "x", "star", "triangle-down"),
    *("circle-open", "square-open", "diamond-open", "triangle-up-open"),
)
# The two lengths share no factor, so every pair of a colour and a symbol comes before any repeats.
LABEL_STYLES = len(_LABEL_COLOURS) * len(_LABEL_SYMBOLS)


def escape(text: str) -> str:
    """Escape a user's text for a Plotly label, which would interpret <b>, &amp; and $x$."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def line_style(index: int) -> dict[str, Any]:
    """Style the series at `index`. Series differ in dash and marker as well as in colour."""
    hue, dash, symbol = _LINES[index % len(_LINES)]
    if index >= len(_LINES):  # the hues repeat from here on, so the markers must not
        symbol = _EXTRA_SYMBOLS[(index // len(_LINES) - 1) % len(_EXTRA_SYMBOLS)]
    colour = to_hex(blend(hue, 1, "light"))  # which is bright enough for either theme
    return {"line": {"color": colour, "dash": dash, "width": 2}, "marker": {"symbol": symbol}}


def label_style(index: int) -> dict[str, Any]:
    """The marker of the label at `index`. The first `LABEL_STYLES` all differ."""
    return {
        "color": _LABEL_COLOURS[index % len(_LABEL_COLOURS)],
        "symbol": _LABEL_SYMBOLS[index % len(_LABEL_SYMBOLS)],
    }


def base_layout(x_title: str, title: str, tick_format: str) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": 14}},
        "xaxis": {"title": x_title, "zeroline": False},
        "yaxis": {"tickformat": tick_format, "hoverformat": tick_format},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "hovermode": "x unified",
        "height": 290,
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
    }
