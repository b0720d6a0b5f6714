"""The script that Streamlit runs for each visit: the frame around the pages."""

from pathlib import Path

import streamlit as st

import routes

HERE = Path(__file__).parent

current = st.navigation([routes.page(name) for name in routes.NAMES], position="top")
st.set_page_config(f"{current.title} · SSA Explorer", str(HERE / "icon.svg"), layout="wide")
st.logo(str(HERE / "logo.svg"))
st.html(HERE / "style.css")
hidden = st.container(key="hidden")  # in the frame, so that it lasts from page to page
current.run()
with hidden:
    from tab_sync import sync_tab  # only now, since the page has waited for the warm-up

    sync_tab(current.title.lower(), routes.NAMES)
