"""Keeping the page's address and the session in step."""

import math
import time
from urllib.parse import quote

import streamlit as st

LONGEST_TEXT = 7_000  # bytes once encoded; servers and chat programs refuse about 8 KB
_IN_FLIGHT = 3  # seconds for which an outdated address is an echo, and not the Back button


def incoming(parameter: str) -> str | None:
    """A value that the visitor brought in the address, as against one that `write` put there."""
    value = st.query_params.get(parameter)
    ours = (written.get(parameter) for _, written in _recently_written())
    return None if value in ours else value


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
    recent = _recently_written()
    if not recent or recent[-1][1] != wanted:
        # The browser goes on sending the address that it had until this one reaches it.
        outdated = recent.pop()[1] if recent else now
        recent += [(time.monotonic() + _IN_FLIGHT, outdated), (math.inf, wanted)]
    st.session_state["written"] = recent
    if wanted != now:
        st.query_params.from_dict(wanted)


def _recently_written() -> list[tuple[float, dict[str, str]]]:
    """The present address last, each with the time until which it counts as our own."""
    return [entry for entry in st.session_state.get("written", []) if entry[0] > time.monotonic()]
