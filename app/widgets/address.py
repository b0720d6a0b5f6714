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


def switch(label: str, parameter: str) -> bool:
    """A switch that `parameter=1` turns on. Its state is in the session under that name."""
    if (asked := incoming(parameter)) is not None:
        st.session_state[parameter] = asked == "1"
    return st.toggle(label, key=parameter, persist_state="session")


def write(**parameters: str | bool) -> None:
    """Set the parameters. True is written as 1, and False removes one."""
    now = st.query_params.to_dict()
    merged = (now | parameters).items()
    wanted = {
        name: "1" if value is True else str(value) for name, value in merged if value is not False
    }
    st.session_state["written"] = wanted
    if wanted != now:
        st.query_params.from_dict(wanted)
