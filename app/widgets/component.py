"""Registering the app's own components."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from ssa_core.render import browser

WEB = Path(__file__).parent / "web"
# Streamlit loads a component's script asynchronously, and runs it even if the page has moved on.
_ENTRY = "\nexport default (c) => (c.parentElement.isConnected ? render(c) : undefined);"


@cache
def component(name: str) -> Any:
    """The component in `web/NAME.js`, styled as the hop view is, and by `web/NAME.css`."""
    sheets = [path for path in (WEB / "common.css", WEB / f"{name}.css") if path.exists()]
    style = browser.style() + "".join(path.read_text(encoding="utf-8") for path in sheets)
    script = browser.script(WEB / f"{name}.js")
    script = script.replace("export default function (", "function render(") + _ENTRY
    return st.components.v2.component(name.replace("-", "_"), js=script, css=style)
