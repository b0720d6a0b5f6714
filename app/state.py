"""What a visitor has chosen, and how it reaches the address.

No other module touches Streamlit's session or the address. Ask for `visitor()` each time, and do
not hold it across slow work: asking is where Streamlit stops a run that a newer one has overtaken.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ssa_core.results.exports import Exportable
from ssa_core.results.replay import Replay
from ssa_core.results.view import View
from ssa_core.store import registry
from ssa_core.store.twins import twin_of
from ssa_core.text.normalise import replace_surrogates

T = TypeVar("T")

LONGEST_TEXT = 7_000  # bytes once encoded; servers and chat programs refuse about 8 KB
SWITCHES = ("present", "lines")
SIDES = ("left", "right")
_OF_HEADS = ("heads", "layer", "special", "merge")  # in an address, after the side's name


@dataclass
class HeadsChoice:
    """A transformer, and how its heads are shown."""

    name: str
    layer: int | None = None  # from 0. None is the last.
    special: bool = True
    merge: bool = False
    heard: float = 0  # the browser's stamp on the last choice


@dataclass
class Side:
    """What one side shows. Explore has only the left."""

    checkpoint: str | None = None  # None leaves it to the page
    file: str | None = None  # one of `Visitor.files`, shown in the checkpoint's place
    heads: HeadsChoice | None = None  # also in its place, on Compare


@dataclass
class Visitor:
    """What carries over from page to page."""

    text: str = ""
    revision: int = 0  # counts the texts that the server has put in the box
    heard: float = 0  # the browser's stamp on the last text that came from the box
    line: int = 0  # the one that is open, with one text a line
    paused: bool = False  # the page around the live part is due to catch up
    examples_for: str | None = None  # the checkpoint whose examples were last offered
    left: Side = field(default_factory=Side)
    right: Side = field(default_factory=Side)
    target: str | None = None  # the answer that is shown, of a checkpoint that has it
    files: dict[str, dict[str, View]] = field(default_factory=dict)  # by file, then by list entry
    switches: dict[str, bool] = field(default_factory=dict)  # by their names in the address
    slide: int | None = None  # of the demo, from 1. None is the page's own picture.
    shown: Exportable | Replay | None = None  # what the page has drawn, for Share
    told_of_failure: bool = False

    @property
    def checkpoint(self) -> str:
        return self.left.checkpoint or registry.APP_DEFAULT

    @property
    def presenting(self) -> bool:
        return self.switches.get("present", False)

    @property
    def views(self) -> dict[str, View]:
        return {entry: view for views in self.files.values() for entry, view in views.items()}

    def side(self, which: str) -> Side:
        return self.left if which == "left" else self.right

    def choose_heads(self, which: str, transformer: str) -> None:
        self.side(which).file, self.side(which).heads = None, HeadsChoice(transformer)

    def file_on(self, side: Side) -> View | None:
        return self.views.get(side.file or "")

    def choose(self, left: str, right: str | None = None) -> None:
        """Checkpoints for both sides. Without a second, Compare takes the first one's twin."""
        self.left, self.right = Side(left), Side(right)

    def hear(self, typed: dict[str, Any] | None) -> None:
        """A text from the box, unless an example has overtaken it."""
        if typed and typed["revision"] == self.revision:
            self.text, self.heard = replace_surrogates(str(typed["text"])), typed.get("at", 0)
            self.paused = typed["paused"]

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


def session() -> str:
    """It changes when the server restarts, or gives up a tab that has been away."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


@dataclass
class _Address:
    """The browser keeps the address. It is read when the visitor arrives at one, and only then."""

    visit: str | None = None  # the browser's name for its last arrival
    brought: dict[str, str] | None = None  # by that, until a page has been drawn from it
    own: dict[str, str | bool] = field(default_factory=dict)  # what the page adds


def begin_page() -> None:
    """Streamlit's copy of the address is true only in a session's first run."""
    own(_Address).own = {}
    if own(_Address).visit is None:
        arrive("", st.query_params.to_dict())


def arrive(visit: str, parameters: dict[str, str]) -> None:
    """Follow a link, a reload, Back or Forward; or a tab that has lost its session."""
    chosen, address = visitor(), own(_Address)
    address.visit, address.brought = visit, parameters
    if "text" in parameters or "kept" in parameters:
        chosen.replace_text(parameters.get("text", ""))
    if left := parameters.get("model", parameters.get("left")):
        chosen.choose(left)
        chosen.examples_for = left
    if right := parameters.get("right"):
        chosen.right = Side(right)
    if parameters:  # a page's own link is bare
        chosen.line = (_number(parameters.get("line")) or 1) - 1
        chosen.slide = _number(parameters.get("slide"))
        chosen.target = parameters.get("target")
        chosen.switches = {name: parameters.get(name) == "1" for name in SWITCHES}
        chosen.left.heads, chosen.right.heads = (_heads_in(parameters, which) for which in SIDES)


def _heads_in(parameters: dict[str, str], which: str) -> HeadsChoice | None:
    name, layer, special, merge = (parameters.get(f"{which}_{key}") for key in _OF_HEADS)
    number = _number(layer)
    return HeadsChoice(name, number and number - 1, special != "0", merge == "1") if name else None


def add_heads_to_address() -> None:
    for which in SIDES:
        values: list[str | bool] = [False] * len(_OF_HEADS)
        if heads := visitor().side(which).heads:
            layer = heads.layer is not None and str(heads.layer + 1)
            values = [heads.name, layer, not heads.special and "0", heads.merge]
        add_to_address(**{f"{which}_{key}": v for key, v in zip(_OF_HEADS, values, strict=True)})


def _number(value: str | None) -> int | None:
    return int(value) if value and re.fullmatch(r"[1-9][0-9]{0,7}", value) else None


def incoming(parameter: str) -> str | None:
    """A value in the address at which the visitor has just arrived."""
    return (own(_Address).brought or {}).get(parameter)


def add_to_address(**parameters: str | bool) -> None:
    """A page's own. True is written as 1, and False is left out."""
    own(_Address).own |= parameters


def end_page() -> dict[str, object]:
    """For the browser: the address of what has been drawn. None removes a parameter."""
    chosen, address = visitor(), own(_Address)
    address.brought = None
    has_text, linked = chosen.revision > 0, fits_address(chosen.text)
    by_line, right = chosen.switches.get("lines", False), chosen.right.checkpoint
    wanted: dict[str, str | bool] = {
        "text": has_text and linked and chosen.text,
        "kept": not linked,
        "model": chosen.left.checkpoint or False,
        "right": right if right and right != twin_of(chosen.checkpoint) else False,
        "target": chosen.target or False,
        "lines": by_line,
        "line": by_line and chosen.line > 0 and str(chosen.line + 1),
        "present": chosen.presenting,
        "slide": chosen.presenting and bool(chosen.slide) and str(chosen.slide),
    } | address.own
    written = {name: "1" if v is True else None if v is False else v for name, v in wanted.items()}
    kept = None if linked else chosen.text
    known = {"revision": chosen.revision, "heard": chosen.heard, "visit": address.visit}
    return {"session": session(), "parameters": written, "kept": kept, **known}


def fits_address(text: str) -> bool:
    return len(text) <= LONGEST_TEXT and len(quote(text)) <= LONGEST_TEXT


def begin_text(default: str) -> None:
    if visitor().revision == 0:
        visitor().replace_text(default)
