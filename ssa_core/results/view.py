"""`View`: tokens and attention that can be measured, drawn, saved and compared."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, TypeVar

from ssa_core import attention as formulas
from ssa_core.attention import Attention
from ssa_core.common.arguments import require_int, require_type
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import Unsupported, quoted
from ssa_core.common.formatting import count
from ssa_core.patterns import HeadPair, Patterns, Selection, most_similar
from ssa_core.results.comparison import Comparison
from ssa_core.results.exports import Exportable, scene
from ssa_core.results.head_rows import select
from ssa_core.results.serialisation import Panel
from ssa_core.results.validation import (
    as_numbers,
    checked_name,
    checked_patterns,
    checked_tokens,
    checked_weights,
    notes_on_patterns,
    notes_on_sums,
)
from ssa_core.text import subwords

if TYPE_CHECKING:
    import plotly.graph_objects as go

Other = TypeVar("Other", bound="View")


class View(Exportable):
    """The attention of r hops over the n tokens of one text. Get one from `ssa_core.view`.

    A hop is one row of the attention matrix A: a weight for each token. For a transformer, the rows
    are the heads of one layer. On the last line of a notebook's cell, a view draws itself.
    """

    def __init__(self, attention: Attention) -> None:
        self._attention = attention

    @property
    def attention(self) -> Attention:
        """The frozen data that pictures and files are made from.

        :meta private:
        """
        return self._attention

    @property
    def name(self) -> str:
        """The name that captions show: the model's, or the one given to `ssa_core.view`."""
        return self._attention.name

    @property
    def text(self) -> str:
        """The text that the tokens come from. `ssa_core.view` puts it together from them."""
        return self._attention.text

    @property
    def tokens(self) -> list[str]:
        """The text's n tokens, one for each column of A."""
        return list(self._attention.tokens)

    @property
    def A(self) -> Floats:
        """A copy of each hop's weight on each token, of shape (r, n)."""
        return self._attention.A.copy()

    @property
    def notes(self) -> list[str]:
        """Warnings about this result, as sentences: that most words are unknown, for example."""
        return list(self._attention.notes)

    @property
    def idle(self) -> list[int]:
        """The hops, from 0, that found nothing of their kind in this text.

        A hop's weights sum to 1 even then, so this is judged by its scores before the softmax,
        against thresholds that a checkpoint stores. For any other model the list is empty.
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
        """The paper's penalty P = ‖AAᵀ − I‖²_F, which is `focus` plus `shared`."""
        return self.focus + self.shared

    @property
    def overlap(self) -> float:
        """The mean cosine similarity between the rows of A.

        It is 0 if the hops read different words, or if there is only one, and 1 if they are copies.
        """
        return formulas.overlap(self.A)

    @property
    def patterns(self) -> Floats:
        """A transformer's whole attention, read-only, of shape (layers, heads, n, n).

        `patterns[layer, head, query]` is how that query shares out its weight among the tokens.
        """
        return self._patterns.weights

    @property
    def layer(self) -> int | None:
        """The layer, from 0, whose heads are the rows of A. None where the rows are hops."""
        return self._attention.layer

    @property
    def query(self) -> int | None:
        """For a transformer, the position of the token whose attention A holds. Otherwise None."""
        return self._attention.query

    @property
    def token_evidence(self) -> Floats:
        """How each token pushes towards the prediction, of shape (n,).

        It is the evidence summed over the hops, or over a transformer's layers, heads and queries.
        A view of weights alone has none, and raises `SSAError`.
        """
        if (evidence := self.attention.evidence) is None:
            raise Unsupported(f"{quoted(self.name)} has no evidence, which takes a network.")
        return evidence.token_totals.copy()

    def at(self, layer: int | None = None, query: int | None = None) -> Self:
        """Look at another layer or query of a transformer, without running it again.

        Args:
            layer: The layer, from 0, or from -1 for the last. By default it stays.
            query: The position of the token that attends. By default it stays.

        Returns:
            A result of the same kind, whose A is what that token attends to in that layer.
        """
        layer = self.layer if layer is None else layer
        query = self.query if query is None else query
        return self._selected(self._patterns.selection_of(layer, query))

    def similar_heads(self, count: int = 5) -> list[HeadPair]:
        """Find the heads of a transformer whose patterns on this text are most alike.

        Args:
            count: How many pairs to list.

        Returns:
            Tuples of two heads, each as (layer, head), and the cosine of their patterns. Weight on
            special tokens, or on a decoder's first token, never counts as shared.
        """
        heads = self._patterns.weights.shape[1]
        return most_similar(self._patterns.similarity, heads, require_int(count, "count"))

    def against(self, other: Other) -> Comparison[Self, Other]:
        """Compare this result with another, even if the two have tokenised the text differently.

        Args:
            other: A result of `Model.analyze` or of `ssa_core.view`, for the right side.

        Returns:
            The comparison, with this result on the left.

        Example:
            >>> mine = ssa_core.view(["not", "bad"], [[0.9, 0.1], [0.2, 0.8]])
            >>> mine.against(ssa_core.load("sentiment").analyze("Not bad")).right.name
            'sentiment'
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
    def _patterns(self) -> Patterns:
        if self._attention.patterns is None:
            raise Unsupported(
                f"{quoted(self.name)} has one matrix A, and no layers or queries to choose among. "
                "For those, use ssa_core.transformer."
            )
        return self._attention.patterns

    def _selected(self, selection: Selection) -> Self:
        return type(self)(select(self._attention, selection))

    @property
    def _contents(self) -> Panel:
        return Panel([self.attention])

    def __repr__(self) -> str:
        r, n = self._attention.A.shape
        return f"<View {self.name!r}: {count(r, self._attention.row)} over {count(n, 'token')}>"


def view(
    tokens: Iterable[str],
    A: Any,
    name: str = "mine",
    *,
    layer: int | None = None,
    query: int | None = None,
) -> View:
    """Look at attention weights that you have computed yourself.

    Args:
        tokens: The n tokens, as strings.
        A: Weights of shape (r, n), or (n,) for one hop: lists, a NumPy array or a torch tensor.
            A transformer's are (heads, n, n), (layers, heads, n, n), or the `attentions` that
            Hugging Face's library returns for one text.
        name: What captions call it.
        layer: The layer of a transformer whose heads are the rows, from 0. By default, the last.
        query: The position of the token whose attention they show. By default it is the last if
            the matrices are causal, and else the first.

    Returns:
        A view with its own copy of the weights. For a prediction too, see `ssa_core.wrap`.

    Example:
        >>> ssa_core.view(["good", "food"], [[1, 0], [0, 1]]).overlap
        0.0
    """
    name, words = checked_name(name), checked_tokens(tokens)
    weights, gaps = as_numbers(A, "A"), subwords.spaces_between(words)
    text = subwords.detokenise(words)
    if weights.ndim > 2:
        patterns = checked_patterns(weights, words)
        notes = notes_on_patterns(patterns)
        rows = patterns.weights[-1, :, 0]
        whole = Attention(
            name, words, gaps, rows, text=text, notes=notes, row="head", patterns=patterns
        )
        return View(whole).at(layer, query)
    weights = checked_weights(weights, words)
    result = View(Attention(name, words, gaps, weights, text=text, notes=notes_on_sums(weights)))
    return result if layer is None and query is None else result.at(layer, query)
