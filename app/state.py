"""What a visitor has chosen. No other module touches Streamlit's session or query parameters.

Call `visitor()` each time, and do not hold its result across slow work: that call is where
Streamlit stops a run that a newer one has overtaken, or whose tab has closed.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from address import Address, file_id, fits_address
from ssa_core.patterns import Selection
from ssa_core.results.exports import Exportable
from ssa_core.results.replay import Replay
from ssa_core.results.view import View
from ssa_core.store import registry
from ssa_core.store.twins import twin_of

T = TypeVar("T")

SIDES = ("left", "right")


@dataclass
class HeadsChoice:
    """A transformer, and how its heads are shown."""

    name: str
    layer: int | None = None  # from 0. None is the last.
    special: bool = True
    merge: bool = False
    chosen_at: float = 0  # by the browser's clock, so that the slider can ignore a stale rerun


@dataclass
class SideChoice:
    """What one side of Compare shows. Explore has only the left."""

    model: str | None = None  # None leaves the choice to the page
    file: str | None = None  # one of `Visitor.views`, shown in place of the model
    heads: HeadsChoice | None = None  # also in place of the model, on Compare


@dataclass
class TextVersion:
    """Which text the server holds. Either end can change the text, and each counts its changes."""

    revision: int = 0  # the server's count: an example or a link has replaced the text
    edit: int = 0  # the browser's count, as far as the server has received it


@dataclass
class Visitor:
    """What carries over from page to page."""

    text: str = ""
    version: TextVersion = field(default_factory=TextVersion)
    left: SideChoice = field(default_factory=SideChoice)
    right: SideChoice = field(default_factory=SideChoice)
    target: str | None = None  # shown by the models that have it
    selection: Selection = field(default_factory=Selection)  # of a transformer's heads, on Explore
    by_line: bool = False  # each line is a text of its own
    line: int = 0  # the one that is open
    presenting: bool = False
    slide: int | None = None  # from 1. None is the page's own picture.
    user_frames: bool = False  # Watch plays the models of SSA_MODELS
    files: dict[str, dict[str, View]] = field(default_factory=dict)  # by file, then by menu entry
    examples_for: str | None = None  # the model whose examples were last offered
    result: Exportable | Replay | None = None  # what the page has drawn, for Share to export
    needs_page_run: bool = False  # a fragment has changed something that the address shows
    told_of_gpu_failure: bool = False

    @property
    def model(self) -> str:
        return self.left.model or registry.APP_DEFAULT

    @property
    def has_text(self) -> bool:
        return self.version != TextVersion()

    @property
    def views(self) -> dict[str, View]:
        return {entry: view for views in self.files.values() for entry, view in views.items()}

    def side(self, which: str) -> SideChoice:
        return self.left if which == "left" else self.right

    def file_on(self, side: SideChoice) -> View | None:
        return self.views.get(side.file or "")

    def choose_models(self, left: str, right: str | None = None) -> None:
        """Without a second model, Compare takes the first one's twin."""
        self.left, self.right = SideChoice(left), SideChoice(right)
        self.reset_selection()

    def choose_heads(self, which: str, transformer: str) -> None:
        self.side(which).file, self.side(which).heads = None, HeadsChoice(transformer)
        if which == "left" and transformer != self.left.model:  # Explore shows the left side
            self.left.model = transformer
            self.reset_selection()

    def take_selection_from_heads(self) -> None:
        """On Explore, go on with the layer that Compare showed of the same transformer."""
        if (heads := self.left.heads) and heads.name == self.left.model:
            self.selection = replace(self.selection, layer=heads.layer, special=heads.special)
            self.left.heads = None

    def replace_text(self, text: str) -> None:
        self.text = text
        self.version.revision += 1

    def reset_selection(self) -> None:
        """A selection belongs to a revision of the text, by which the browser learns of it."""
        if self.selection != Selection():
            self.selection = Selection()
            self.replace_text(self.text)

    def apply_address(self, address: Address) -> None:
        """Set the visitor's choices from an address's parameters."""
        if address.text is not None or address.kept:
            self.replace_text(address.text or "")
        if left := address.model or address.left:
            self.choose_models(left)
            self.examples_for = left
        if address.right:
            self.right = SideChoice(address.right)
        self.target, self.user_frames = address.target, address.frames == "own"
        layer, query = (number and number - 1 for number in (address.layer, address.query))
        self.selection = Selection(layer, query, address.special)
        self.by_line, self.line = address.lines, (address.line or 1) - 1
        self.presenting, self.slide = address.present, address.slide
        files = {file_id(entry): entry for entry in self.views}
        for which in SIDES:
            self.side(which).file = files.get(getattr(address, f"{which}_file"))
            name, layer, special, merge = (getattr(address, key) for key in _heads_keys(which))
            heads = HeadsChoice(name, layer and layer - 1, special, merge)
            self.side(which).heads = heads if name else None

    def address(self) -> Address:
        """The parameters that every page has."""
        fits, right = fits_address(self.text), self.right.model
        return Address(
            text=self.text if self.has_text and fits else None,
            kept=not fits,
            model=self.left.model,
            right=None if right == twin_of(self.model) else right,
            target=self.target or None,
            layer=None if self.selection.layer is None else self.selection.layer + 1,
            query=None if self.selection.query is None else self.selection.query + 1,
            special=self.selection.special,
            lines=self.by_line,
            line=self.line + 1 if self.by_line and self.line else None,
            present=self.presenting,
            slide=self.slide if self.presenting else None,
            **self._side_parameters(),
        )

    def _side_parameters(self) -> dict[str, Any]:
        """The fields of the address for each side that is a file or a transformer."""
        parameters: dict[str, Any] = {}
        for which in SIDES:
            if file := self.side(which).file:
                parameters[f"{which}_file"] = file_id(file)
            if heads := self.side(which).heads:
                layer = None if heads.layer is None else heads.layer + 1
                values = heads.name, layer, heads.special, heads.merge
                parameters |= zip(_heads_keys(which), values, strict=True)
        return parameters


def _heads_keys(which: str) -> list[str]:
    return [f"{which}_{key}" for key in ("heads", "layer", "special", "merge")]


def visitor() -> Visitor:
    return session_object(Visitor)


def session_object(kind: Callable[[], T], name: str = "") -> T:
    """This session's instance of a class, in which a page or a widget keeps its own state."""
    key = f"{kind.__module__}.{kind.__qualname__}{name}"
    if key not in st.session_state:
        st.session_state[key] = kind()
    instance: T = st.session_state[key]
    return instance


def widget_value(key: str) -> Any:
    return st.session_state.get(key)


def key_showing(name: str, value: object) -> str:
    """The key with which to draw a widget, so that it shows `value`.

    It gets a new key when the value is not the visitor's own choice. A message that the browser
    sent before it heard of that change has the old value, which would pass for a new choice.
    """
    changes = session_object(_Navigation).widget_changes
    if st.session_state.get(f"{name}_{changes[name]}", value) != value:
        changes[name] += 1
    key = f"{name}_{changes[name]}"
    st.session_state[key] = value
    return key


def session_id() -> str:
    """The id changes when the server restarts, or gives up a tab that has been offline."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


@dataclass
class _Navigation:
    last_arrival: int = -1  # the browser's edit count at the last link, Back or Forward
    incoming: Address = field(default_factory=Address)  # until a page has been drawn from it
    page_parameters: dict[str, Any] = field(default_factory=dict)
    widget_changes: Counter[str] = field(default_factory=Counter)  # by `key_showing`


def begin_page() -> None:
    session_object(_Navigation).page_parameters = {}
    # Streamlit's copy of the address is up to date only in a session's first run.
    arrive(0, Address.parse(st.query_params.to_dict()))


def arrive(edit: int, address: Address) -> None:
    """Follow a link, a reload, Back or Forward. An arrival that is sent again does nothing."""
    navigation, arriving = session_object(_Navigation), visitor()  # either call may stop the run
    if edit > navigation.last_arrival:
        navigation.last_arrival, navigation.incoming = edit, address
        arriving.apply_address(address)


def incoming() -> Address:
    """The address at which the visitor has just arrived, or else an empty one."""
    return session_object(_Navigation).incoming


def add_to_address(**parameters: Any) -> None:
    """Set fields of `Address` for this page alone."""
    session_object(_Navigation).page_parameters |= parameters


def end_page() -> Address:
    """The address of what has been drawn."""
    navigation = session_object(_Navigation)
    navigation.incoming = Address()
    return replace(visitor().address(), **navigation.page_parameters)
