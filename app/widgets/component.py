"""Registering the app's own components."""

from functools import cache
from typing import Any

import streamlit as st

import browser_code


@cache
def component(name: str) -> Any:
    """The component in the app's `NAME.js`, styled as the hop view is, and by any `NAME.css`."""
    return st.components.v2.component(name.replace("-", "_"), js=browser_code.script_for(name))
