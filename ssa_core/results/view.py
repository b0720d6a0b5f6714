"""`View`: tokens and attention that can be measured, drawn, saved and compared."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, TypeVar

from ssa_core import attention as formulas
from ssa_core.attention import Attention
from ssa_core.common.arguments import require_type
from ssa_core.common.arrays import Floats
from ssa_core.common.formatting import count
from ssa_core.results.comparison import Comparison
from ssa_core.results.exports import Exportable, scene
from ssa_core.results.serialisation import Panel
from ssa_core.results.validation import checked_name, checked_tokens, checked_weights, notes_on_sums
from ssa_core.text import subwords

if TYPE_CHECKING:
    import plotly.graph_objects as go

Other = TypeVar("Other", bound="View")


class View(Exportable):
    """The attention of r hops over the n tokens of one text. Get one from `ssa_core.view`.

    On the last line of a notebook's cell, it shows the interactive hop view.
    """

    def __init__(self, attention: Attention) -> None:
        self._attention = attention

    @property
    def attention(self) -> Attention:
        """The frozen data that pictures and files are made from."""
        return self._attention

    @property
    def name(self) -> str:
        """What captions call it."""
        return self._attention.name

    @property
    def text(self) -> str:
        """The text that the tokens come from, as nearly as is known."""
        return self._attention.text

    @property
    def tokens(self) -> list[str]:
        """The n tokens."""
        return list(self._attention.tokens)

    @property
    def A(self) -> Floats:
        """A copy of each hop's weight on each token, of shape (r, n)."""
        return self._attention.A.copy()

    @property
    def notes(self) -> list[str]:
        """Sentences on what to beware of before trusting this result."""
        return list(self._attention.notes)

    @property
    def idle(self) -> list[int]:
        """The hops, from 0, whose scores before the softmax say that they found nothing to read.

        It is empty where there are no scores or no thresholds, as for `view` and `wrap`.
        """
        return list(self._attention.idle)

    @property
    def redundancy(self) -> Floats:
        """AAᵀ, of shape (r, r): large off the diagonal where two hops read the same words."""
        A = self.A
        return A @ A.T

    @property
    def focus(self) -> float:
        """The part of the penalty that comes from hops spreading over many words."""
        return formulas.focus(self.A)

    @property
    def shared(self) -> float:
        """The part of the penalty that comes from hops reading the same words."""
        return formulas.shared(self.A)

    @property
    def penalty(self) -> float:
        """P = ‖AAᵀ − I‖²_F, which is `focus` plus `shared`."""
        return self.focus + self.shared

    @property
    def overlap(self) -> float:
        """The mean cosine between different hops: 0 if they read different words, 1 for copies."""
        return formulas.overlap(self.A)

    def against(self, other: Other) -> Comparison[Self, Other]:
        """Put this beside another result, however each has tokenised the text.

        Args:
            other: A result of `Model.analyze` or of `ssa_core.view`, for the right side.

        Returns:
            The comparison, with this one on the left.
        """
        require_type(other, View, "The other side", "Give what model.analyze or view returned.")
        return Comparison(self, other)

    def figure(self, matrix: str = "A") -> "go.Figure":
        """Draw one matrix as a heatmap, with exact numbers under the pointer.

        Args:
            matrix: "A" or "redundancy"; or "M" or "evidence", where the model gave them.

        Returns:
            A Plotly figure.
        """
        from ssa_core.render.charts.heatmaps import build_heatmap

        return build_heatmap(scene(self).panes[0], self.attention.M, matrix)

    @property
    def _contents(self) -> Panel:
        return Panel([self.attention])

    def __repr__(self) -> str:
        r, n = self._attention.A.shape
        return f"<View {self.name!r}: {count(r, 'hop')} over {count(n, 'token')}>"


def view(tokens: Iterable[str], A: Any, name: str = "mine") -> View:
    """Look at attention weights that you have computed yourself.

    Args:
        tokens: The n tokens, as strings.
        A: Weights of shape (r, n), or (n,) for one hop: lists, a NumPy array or a torch tensor.
        name: What captions call it.

    Returns:
        A view with its own copy of the weights. For a prediction too, see `ssa_core.wrap`.

    Example:
        >>> ssa_core.view(["good", "food"], [[1, 0], [0, 1]]).overlap
        0.0
    """
    name, words = checked_name(name), checked_tokens(tokens)
    weights, gaps = checked_weights(A, words), subwords.spaces_between(words)
    text = subwords.detokenise(words)
    return View(Attention(name, words, gaps, weights, text=text, notes=notes_on_sums(weights)))
