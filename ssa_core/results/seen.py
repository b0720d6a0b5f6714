"""What a checkpoint's result and a user's own matrix have in common."""

from typing import TYPE_CHECKING, Self, TypeVar

from ssa_core import attention as figures
from ssa_core.attention import Attention
from ssa_core.common.arguments import require_type
from ssa_core.common.arrays import Floats
from ssa_core.results.comparison import Comparison
from ssa_core.results.exports import Exportable, scene
from ssa_core.results.serialisation import Panel

if TYPE_CHECKING:
    import plotly.graph_objects as go

Other = TypeVar("Other", bound="Seen")


class Seen(Exportable):
    """A wrapper around an `Attention`, which can be measured, drawn, saved and compared."""

    if TYPE_CHECKING:  # each is a field or a property, as suits the subclass

        @property
        def attention(self) -> Attention: ...
        @property
        def text(self) -> str: ...
        @property
        def A(self) -> Floats: ...
        @property
        def M(self) -> Floats | None: ...

    @property
    def outline(self) -> Attention:
        """The attention, with only what is at hand without further work."""
        return self.attention

    @property
    def settings(self) -> dict[str, str]:
        return {}

    @property
    def redundancy(self) -> Floats:
        """AAᵀ, of shape (r, r)."""
        return self.A @ self.A.T

    @property
    def focus(self) -> float:
        """The part of the penalty that comes from hops spreading over many words."""
        return figures.focus(self.A)

    @property
    def shared(self) -> float:
        """The part of the penalty that comes from hops reading the same words."""
        return figures.shared(self.A)

    @property
    def penalty(self) -> float:
        """P = ‖AAᵀ − I‖²_F."""
        return self.focus + self.shared

    @property
    def overlap(self) -> float:
        """The mean cosine between different hops; 0 for one hop."""
        return figures.overlap(self.A)

    def against(self, other: Other) -> Comparison[Self, Other]:
        """This and another result or view side by side, however each has cut the text."""
        require_type(other, Seen, "The other side", "Give what model.analyze or view returned.")
        return Comparison(self, other)

    def figure(self, matrix: str = "A") -> "go.Figure":
        """A Plotly heatmap of `A` or `redundancy`, or of a checkpoint's `M` or `evidence`."""
        from ssa_core.render.charts.heatmaps import heatmap_of

        return heatmap_of(scene(self).panes[0], self.M, matrix)

    @property
    def contents(self) -> Panel:
        return Panel([self])
