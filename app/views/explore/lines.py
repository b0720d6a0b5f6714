"""One text a line: the list, of which one is open in the hop view."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import state
from ssa_core import Analysis, SSAError
from ssa_core.render.lines import lines_of
from ssa_core.render.web.browser import plain
from widgets.component import component

KEY = "line_list"


@dataclass
class _List:
    open: int = 0


def line_list(results: Sequence[Analysis | SSAError]) -> int:
    """List the texts, and give the index of the one that is open."""
    chosen = min(state.own(_List).open, len(results) - 1)
    lines = lines_of([each if isinstance(each, SSAError) else each.outline for each in results])
    component("line-list", Path(__file__).parent)(
        key=KEY, data=plain(lines) | {"chosen": chosen}, on_opened_change=_on_opened
    )
    return chosen


def _on_opened() -> None:
    if opened := state.widget(KEY).get("opened"):
        state.own(_List).open = max(0, int(opened["index"]))
        state.visitor().paused = True
