"""Plotly charts in the visitor's theme."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

CELL, MARGINS = 36, 150  # pixels: for a number, and for the axis and the legend


def theme() -> str:
    return "dark" if st.context.theme.type == "dark" else "light"


def numbers_chart(figure: go.Figure, key: str, description: str) -> None:
    """A heatmap. One with numbers in its cells scrolls, so that they stay readable."""
    (heatmap,) = figure.data
    width = MARGINS + CELL * len(heatmap.x) if heatmap.texttemplate else 0
    st.html(f"<style>.st-key-scroll_{key} {{ --min-width: {width}px; }}</style>")
    with st.container(key=f"scroll_{key}"):
        chart(figure, key, description)


def chart(figure: go.Figure, key: str, description: str, **selection: Any) -> None:
    config = {"displaylogo": False, "showSendToCloud": False}
    st.plotly_chart(figure, key=key, config=config, alt=description, **selection)
