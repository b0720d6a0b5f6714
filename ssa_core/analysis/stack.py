"""Several texts in one figure or one file."""

from collections.abc import Iterable

from ssa_core import limits
from ssa_core.analysis.exports import Exportable, panels_of
from ssa_core.analysis.records import Panel
from ssa_core.arguments import instance, list_of
from ssa_core.errors import SSAError
from ssa_core.wording import count


class Stack(Exportable):
    """Results or comparisons, one under another. Get one from `ssa_core.stack`."""

    def __init__(self, panels: list[Panel]) -> None:
        self._panels = panels

    @property
    def contents(self) -> list[Panel]:
        return list(self._panels)

    def __repr__(self) -> str:
        return f"<Stack of {count(len(self._panels), 'text')}>"


def stack(results: Iterable[Exportable]) -> Stack:
    """Put results, views or comparisons one under another. Each keeps its own scales."""
    remedy = "Give what analyze, view or against returned."
    panels = [
        panel
        for index, result in enumerate(list_of(results, "results"))
        for panel in panels_of(instance(result, Exportable, f"results[{index}]", remedy))
    ]
    if not 1 <= len(panels) <= limits.LINES:
        raise SSAError(f"A stack cannot hold {len(panels):,} texts. Give 1 to {limits.LINES}.")
    return Stack(panels)
