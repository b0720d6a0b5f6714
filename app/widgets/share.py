"""The Present switch and the Share menu, in the corner of a page."""

import base64
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

import allocator
import memory_quota
import state
import workload
from ssa_core import Comparison, SSAError, View
from ssa_core.common.json_decoding import from_json
from ssa_core.render.display_options import DisplayOptions
from ssa_core.results.exports import Exportable, export
from ssa_core.results.replay import Replay, replay_as_html, valid_place
from ssa_core.store import registry
from widgets.component import component
from widgets.switch import switch

_LARGE_FILE = 1_000_000  # bytes. Making one leaves much free memory in the allocator.
_COPIES = 3  # of a file, in base64 and in messages, until the browser has it


@dataclass
class _Export:
    """A file that the browser has asked for, and has not yet received."""

    suffix: str
    view_state: dict[str, Any]
    result: Exportable | Replay | None  # as at the click
    model: str
    answer: dict[str, str] | None = None


@dataclass
class _Exports:
    requests: list[dict[str, Any]] = field(default_factory=list)  # as the browser lists them
    by_id: dict[str, _Export] = field(default_factory=dict)


def present_and_share(exports: bool = True) -> bool:
    """Draw both controls, and return whether Present is on. `exports` adds file formats."""
    with st.container(
        key="corner", horizontal=True, vertical_alignment="center", horizontal_alignment="right"
    ):
        presenting = switch("Present", "presenting")
        component("present-style")(key="present_style", data={"presenting": presenting})
        if not presenting:
            _share(exports)
    return presenting


@st.fragment
def _share(exports: bool) -> None:
    """Each run makes the next file that was asked for, and hands over those that are ready."""
    pending = _pending_exports()
    if next_export := next((each for each in pending.values() if each.answer is None), None):
        next_export.answer = _answer(next_export)
    data = {
        "exports": exports,
        "has_live_page": state.visitor().model in registry.files(),
        "files": {key: each.answer for key, each in pending.items() if each.answer},
    }
    component("share")(key="share", data=data, on_requests_change=_on_requests, width="content")


def _on_requests() -> None:
    state.session_object(_Exports).requests = state.widget_value("share").get("requests") or []


def _pending_exports() -> dict[str, _Export]:
    """Note what is on screen for each new request, and forget those that have been answered."""
    visitor, exports = state.visitor(), state.session_object(_Exports)
    had_any = bool(exports.by_id)
    exports.by_id = {
        str(request["id"]): exports.by_id.get(request["id"])
        or _Export(f".{request['format']}", request["state"], visitor.result, visitor.model)
        for request in exports.requests
    }
    if had_any and not exports.by_id:
        memory_quota.reserve("export", 0)
    return exports.by_id


def _answer(wanted: _Export) -> dict[str, str]:
    notes: list[str] = []
    try:
        with workload.exports.turn(check_wanted=state.visitor):
            make = _live_page if wanted.suffix == ".site" else _file
            content = make(wanted, notes)
            if len(content) > _LARGE_FILE:
                allocator.release_memory()
        memory_quota.reserve("export", _COPIES * len(content))
    except SSAError as error:
        return {"note": str(error)}
    return {"content": base64.b64encode(content).decode(), "note": " ".join(notes)}


def _file(wanted: _Export, notes: list[str]) -> bytes:
    if (result := wanted.result) is None:
        raise SSAError("There is no result to export. Type a text first.")
    options = from_json(DisplayOptions, wanted.view_state)
    if isinstance(result, Replay):
        place = from_json(list[int], wanted.view_state.get("place", []))
        if wanted.suffix == ".html":
            return replay_as_html(result, options, place)
        result = result.at(valid_place(result, place))
    max_pixels = memory_quota.max_png_pixels()
    return export(result, wanted.suffix, options, warn=notes.append, max_pixels=max_pixels)


def _live_page(wanted: _Export, notes: list[str]) -> bytes:
    """The chosen checkpoint's live page, which opens on the text that is shown."""
    from ssa_core.site.live_page import live_page  # which imports spaCy

    registry.path_of(wanted.model)  # so that it is never taken for a path
    shown = wanted.result.left if isinstance(wanted.result, Comparison) else wanted.result
    page = live_page(wanted.model, shown.text if isinstance(shown, View | Replay) else None)
    notes += [page.summary, *page.notes]
    return page.content
