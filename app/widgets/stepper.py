"""A title, a dot for each step, and the keys that turn through them."""

from collections.abc import Callable

import state
from widgets.component import component


def stepper(
    key: str,
    titles: list[str],
    number: int,
    turn_to: Callable[[int], None],
    arrows: bool = True,
    compact: bool = False,
) -> None:
    """Steps count from 1. Page Up and Page Down always turn, and with `arrows` those keys too."""

    def on_wanted() -> None:
        if wanted := state.widget_value(key).get("wanted"):
            turn_to(min(max(1, int(wanted["step"])), len(titles)))
            state.visitor().needs_page_run = True

    options = {"large": state.visitor().presenting, "arrows": arrows, "compact": compact}
    data = {"titles": titles, "step": number} | options
    component("stepper")(key=key, data=data, on_wanted_change=on_wanted)
