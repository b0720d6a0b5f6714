"""Several texts in one figure or one file."""

from collections.abc import Iterable

from ssa_core.common import limits
from ssa_core.common.arguments import require_list, require_type
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import count
from ssa_core.results.exports import Exportable, panels_of
from ssa_core.results.serialisation import Panel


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
        for index, result in enumerate(require_list(results, "results"))
        for panel in panels_of(require_type(result, Exportable, f"results[{index}]", remedy))
    ]
    if not 1 <= len(panels) <= limits.LINES:
        raise SSAError(f"A stack cannot hold {len(panels):,} texts. Give 1 to {limits.LINES}.")
    return Stack(panels)
