"""What a visitor has chosen, and how it reaches the address.

No other module touches Streamlit's session or the address. Ask for `visitor()` each time, and do
not hold it across slow work: asking is where Streamlit stops a run that a newer one has overtaken.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote

import streamlit as st

from ssa_core.analysis.exports import Exportable
from ssa_core.analysis.view import View

T = TypeVar("T")

OPENING = "everyday"  # the checkpoint that a visitor meets first
LONGEST_TEXT = 7_000  # bytes once encoded; servers and chat programs refuse about 8 KB
_IN_FLIGHT = 3  # seconds for which an outdated address is an echo, and not the Back button


@dataclass
class Side:
    """What one side shows. Explore has only the left."""

    checkpoint: str | None = None  # None leaves it to the page
    file: str | None = None  # one of `Visitor.files`, shown in the checkpoint's place


@dataclass
class Visitor:
    """What carries over from page to page."""

    text: str = ""
    revision: int = 0  # counts the texts that the server has put in the box
    restoring: bool = False  # the text is too long for a link, and the tab is to send it back
    paused: bool = False  # the page around the live part is due to catch up
    examples_for: str | None = None  # the checkpoint whose examples were last offered
    left: Side = field(default_factory=Side)
    right: Side = field(default_factory=Side)
    target: str | None = None  # the answer that is shown, of a checkpoint that has it
    files: dict[str, dict[str, View]] = field(default_factory=dict)  # by file, then by list entry
    switches: dict[str, bool] = field(default_factory=dict)  # by their names in the address
    shown: Exportable | None = None  # what the page has drawn, for Share
    told_of_failure: bool = False

    @property
    def checkpoint(self) -> str:
        return self.left.checkpoint or OPENING

    @property
    def presenting(self) -> bool:
        return self.switches.get("present", False)

    @property
    def views(self) -> dict[str, View]:
        return {entry: view for views in self.files.values() for entry, view in views.items()}

    def file_on(self, side: Side) -> View | None:
        return self.views.get(side.file or "")

    def choose(self, left: str, right: str | None = None) -> None:
        """Checkpoints for both sides. Without a second, Compare takes the first one's twin."""
        self.left, self.right = Side(left), Side(right)

    def replace_text(self, text: str) -> None:
        self.text = text
        self.revision += 1


def visitor() -> Visitor:
    return own(Visitor)


def own(kind: Callable[[], T], name: str = "") -> T:
    """This visitor's instance of a class, in which a page or a widget keeps what only it needs."""
    key = f"{kind.__module__}.{kind.__qualname__}{name}"
    if key not in st.session_state:
        st.session_state[key] = kind()
    instance: T = st.session_state[key]
    return instance


def widget(key: str) -> Any:
    """The value of a widget, for the module that draws it."""
    return st.session_state.get(key)


def set_widget(key: str, value: object) -> None:
    st.session_state[key] = value


@dataclass
class _Written:
    """The addresses that were set, the present one last, each with when it stops being ours."""

    addresses: list[tuple[float, dict[str, str]]] = field(default_factory=list)

    def recent(self) -> list[tuple[float, dict[str, str]]]:
        return [entry for entry in self.addresses if entry[0] > time.monotonic()]


def incoming(parameter: str) -> str | None:
    """A value that the visitor brought in the address, as against one that was written there."""
    value = st.query_params.get(parameter)
    ours = (written.get(parameter) for _, written in own(_Written).recent())
    return None if value in ours else value


def withdrawn(parameter: str) -> bool:
    """Whether the visitor has gone back to an address from before a parameter was written."""
    ours = [written for _, written in own(_Written).recent()]
    absent = bool(st.query_params) and parameter not in st.query_params  # a page's link is bare
    return absent and bool(ours) and all(parameter in written for written in ours)


def addressed(*parameters: str) -> bool:
    return any(parameter in st.query_params for parameter in parameters)


def fits_address(text: str) -> bool:
    return len(text) <= LONGEST_TEXT and len(quote(text)) <= LONGEST_TEXT


def follow_text(default: str) -> None:
    if (text := incoming("text")) is not None:
        visitor().replace_text(text)
    elif visitor().revision == 0:
        visitor().restoring = "kept" in st.query_params
        visitor().replace_text("" if visitor().restoring else default)


def write_address(**others: str | bool) -> None:
    """The text, the Present switch, and a page's own. True is written as 1, and False removes."""
    text = visitor().text
    linked = fits_address(text) and not visitor().restoring
    usual = {"text": text if linked else False, "kept": not linked}
    now = st.query_params.to_dict()
    merged = now | usual | others | {"present": visitor().presenting}
    wanted = {
        name: "1" if value is True else str(value)
        for name, value in merged.items()
        if value is not False
    }
    recent = own(_Written).recent()
    if not recent or recent[-1][1] != wanted:
        # The browser goes on sending the address that it had until this one reaches it.
        outdated = recent.pop()[1] if recent else now
        recent += [(time.monotonic() + _IN_FLIGHT, outdated), (math.inf, wanted)]
    own(_Written).addresses = recent
    if wanted != now:
        st.query_params.from_dict(wanted)
