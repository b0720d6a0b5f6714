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
    def _contents(self) -> list[Panel]:
        return list(self._panels)

    def __repr__(self) -> str:
        return f"<Stack of {count(len(self._panels), 'text')}>"


def stack(results: Iterable[Exportable]) -> Stack:
    """Put several results one under another, for one figure or one file.

    Args:
        results: Up to 200 analyses, views or comparisons. Each keeps its own colour scales.

    Returns:
        A stack, which has `save` and `table`.

    Example:
        >>> ssa_core.stack(ssa_core.load("sentiment").analyze_many(["Lovely.", "Never again."]))
        <Stack of 2 texts>
    """
    remedy = "Give what analyze, view or against returned."
    panels = [
        panel
        for index, result in enumerate(require_list(results, "results"))
        for panel in panels_of(require_type(result, Exportable, f"results[{index}]", remedy))
    ]
    if not 1 <= len(panels) <= limits.LINES:
        raise SSAError(f"A stack cannot hold {len(panels):,} texts. Give 1 to {limits.LINES}.")
    return Stack(panels)
