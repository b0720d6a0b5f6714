"""A title, a dot for each step, and the keys that turn through them."""

from collections.abc import Callable

import state
from widgets.component import component


def steps(
    key: str,
    titles: list[str],
    number: int,
    turn_to: Callable[[int], None],
    arrows: bool = True,
    compact: bool = False,
) -> None:
    """Steps count from 1. Page Up and Page Down always turn, and with `arrows` those keys too."""

    def on_wanted() -> None:
        if wanted := state.widget(key).get("wanted"):
            turn_to(min(max(1, int(wanted["step"])), len(titles)))
            state.visitor().paused = True  # reruns the page, which writes the address

    look = {"large": state.visitor().presenting, "arrows": arrows, "compact": compact}
    data = {"titles": titles, "step": number} | look
    component("steps")(key=key, data=data, on_wanted_change=on_wanted)
