"""Keeping the page's address and the session in step."""

from urllib.parse import quote

import streamlit as st

LONGEST_TEXT = 7_000  # bytes once encoded; servers and chat programs refuse about 8 KB


def incoming(parameter: str) -> str | None:
    """A value that the visitor brought in the address, as against one that `write` put there."""
    value = st.query_params.get(parameter)
    return None if value == st.session_state.get("written", {}).get(parameter) else value


def fits(text: str) -> bool:
    return len(text) <= LONGEST_TEXT and len(quote(text)) <= LONGEST_TEXT


def write(**parameters: str | None) -> None:
    """Set the parameters, and remove those that are None."""
    now = st.query_params.to_dict()
    wanted = {name: value for name, value in (now | parameters).items() if value is not None}
    st.session_state["written"] = wanted
    if wanted != now:
        st.query_params.from_dict(wanted)
