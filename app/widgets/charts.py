"""Plotly charts in the visitor's theme."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def theme() -> str:
    return "dark" if st.context.theme.type == "dark" else "light"


def chart(figure: go.Figure, key: str, description: str, **selection: Any) -> None:
    config = {"displaylogo": False, "showSendToCloud": False}
    st.plotly_chart(figure, key=key, config=config, alt=description, **selection)
