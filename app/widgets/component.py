"""Registering the app's own components."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from ssa_core.render.web import bundling

WEB = Path(__file__).parent / "web"
# Streamlit loads a component's script asynchronously, and runs it even if the page has moved on.
# It also cleans up when one drawing overtakes another, though the component stays.
_MOUNT_SCRIPT = """
const { default: render } = await import(entry);
export default (component) => {
  const { parentElement } = component;
  const cleanUp = parentElement.isConnected ? render(component) : undefined;
  return () => setTimeout(() => parentElement.isConnected || cleanUp?.());
};
"""


@cache
def component(name: str, folder: Path = WEB) -> Any:
    """The component in `NAME.js`, styled as the hop view is, and by `NAME.css`."""
    sheets = [path for path in (WEB / "common.css", folder / f"{name}.css") if path.exists()]
    style = bundling.stylesheet() + "".join(path.read_text(encoding="utf-8") for path in sheets)
    script = bundling.bundle(folder / f"{name}.js") + _MOUNT_SCRIPT
    return st.components.v2.component(name.replace("-", "_"), js=script, css=style)
