"""Registering the app's own components."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from ssa_core.render import browser

WEB = Path(__file__).parent / "web"


@cache
def component(name: str) -> Any:
    """The component in `web/NAME.js`, styled as the hop view is, and by `web/NAME.css`."""
    own = WEB / f"{name}.css"
    style = browser.style() + (own.read_text(encoding="utf-8") if own.exists() else "")
    script = browser.script(WEB / f"{name}.js")
    return st.components.v2.component(name.replace("-", "_"), js=script, css=style)
