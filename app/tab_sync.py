"""The server's end of the protocol that keeps a session in step with its tab (web/tab.js).

The browser owns the text and the address. Each run reports which of its messages have arrived.
"""

import time
from collections.abc import Sequence
from typing import Any

import state
from address import MAX_TEXT_BYTES, Address
from picture import PictureRequest
from ssa_core.common import limits
from ssa_core.common.json_decoding import from_json
from ssa_core.patterns import Selection
from ssa_core.render.web.bundling import to_jsonable
from ssa_core.text.normalise import replace_surrogates
from widgets.component import component

KEY = "tab_sync"


def text_status() -> dict[str, object]:
    """The text that this session holds, and its version."""
    visitor = state.visitor()
    status = {"session": state.session_id(), "text": visitor.text, "max_bytes": MAX_TEXT_BYTES}
    return status | vars(visitor.version)


def preview_source(request: PictureRequest, by_line: bool = False) -> dict[str, object]:
    """What a component needs for the browser to repeat a request with each key, with no run."""
    visitor, fields = state.visitor(), to_jsonable(request)
    del fields["text"], fields["changed_lines"]
    selection = fields.pop("selection")  # which the browser may change, as it does the text
    lines = {"open": visitor.line, "limit": limits.LINES} if by_line else None
    return {"request": fields, "selection": selection, "lines": lines} | vars(visitor.version)


def receive(message: dict[str, Any] | None) -> None:
    """Apply a tab's latest arrival and edit. A message may come twice, or late."""
    if not message or message["session"] != state.session_id():
        return
    if arrival := message.get("arrival"):
        given = arrival["parameters"].items()
        parameters = {str(name): replace_surrogates(str(value)) for name, value in given}
        state.arrive(int(arrival["edit"]), Address.parse(parameters))
    visitor = state.visitor()
    if message["revision"] == visitor.version.revision and message["edit"] > visitor.version.edit:
        visitor.text = replace_surrogates(str(message["text"]))
        visitor.selection = (
            from_json(Selection | None, message.get("selection")) or visitor.selection
        )
        visitor.version.edit = int(message["edit"])


def sync_tab(page: str, pages: Sequence[str]) -> None:
    """Draw the hidden component that ends each run of a page, and that can ask for another."""
    data = {
        "status": text_status(),
        "parameters": state.end_page().to_parameters(),
        "page": page,
        "pages": pages,
        "time": time.time(),  # Streamlit would skip a component whose data has not changed
    }
    component("tab-sync")(key=KEY, data=data, on_message_change=_on_message)


def _on_message() -> None:
    receive(state.widget_value(KEY).get("message"))
