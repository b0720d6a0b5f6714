"""The unseen component through which the browser's address follows the page, and the reverse."""

import time
from collections.abc import Sequence

import state
from ssa_core.text.normalise import replace_surrogates
from widgets.component import component

KEY = "address"


def address(page: str, pages: Sequence[str]) -> None:
    """Call this once a page has been drawn."""
    data = state.end_page() | {"page": page, "pages": pages, "drawn": time.time()}
    component("address")(
        key=KEY,
        data=data,
        on_arrived_change=_on_arrived,
        on_typed_change=_on_typed,
        on_woken_change=_nothing,
    )


def _on_arrived() -> None:
    arrived = state.widget(KEY).get("arrived")
    if arrived and arrived["session"] == state.session():
        parameters = {
            str(name): replace_surrogates(str(value))
            for name, value in arrived["parameters"].items()
        }
        state.arrive(str(arrived["visit"]), parameters)


def _on_typed() -> None:
    """The last keys in a text box that a change of page has taken away."""
    state.visitor().hear(state.widget(KEY).get("typed"))


def _nothing() -> None:
    """All that is asked for is a run of the whole page."""
