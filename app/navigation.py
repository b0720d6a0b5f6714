"""The script that Streamlit runs for each visit: the frame around the pages."""

from pathlib import Path

import streamlit as st

import routes
import warm_up

HERE = Path(__file__).parent


def _tab_has_code() -> bool:
    """Tell whether the tab is known to have loaded the file of browser_code.py."""
    if warm_up.is_running():
        return False
    import state  # imports torch

    return state.visitor().version.edit > 0


current = st.navigation([routes.page(name) for name in routes.NAMES], position="top")
st.set_page_config(f"{current.title} · SSA Explorer", str(HERE / "icon.svg"), layout="wide")
st.logo(str(HERE / "logo.svg"))
if not _tab_has_code():  # which brings the style too, but only after the first widgets are drawn
    st.html(HERE / "style.css")
hidden = st.container(key="hidden")  # in the frame, so that it lasts from page to page
current.run()
with hidden:
    from tab_sync import sync_tab  # only now, since the page has waited for the warm-up

    sync_tab(current.title.lower(), routes.NAMES)
