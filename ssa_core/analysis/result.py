"""What a model makes of one text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch

from ssa_core.analysis.exports import Exportable, scene
from ssa_core.errors import SSAError, quoted
from ssa_core.model import batches, penalties
from ssa_core.model.batches import Ids
from ssa_core.model.network import UNKNOWN
from ssa_core.render.shading import Floats
from ssa_core.text.language import is_chinese
from ssa_core.text.tokens import Tokens

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from ssa_core.analysis.model import Model


class Prediction(NamedTuple):
    label: str
    probabilities: dict[str, float]

    @classmethod
    def of(cls, logits: Floats, labels: list[str]) -> "Prediction":
        odds = np.exp(logits.astype(np.float64) - logits.max())
        probabilities = dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))
        return cls(labels[int(logits.argmax())], probabilities)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Exportable):
    """The paper's matrices for a text of n tokens, and the prediction."""

    model: "Model"
    tokenised: Tokens
    ids: Ids
    H: Floats  # (n, 2u)
    A: Floats  # (r, n)
    M: Floats  # (r, 2u)
    logits: Floats

    @property
    def text(self) -> str:
        return self.tokenised.text

    @property
    def checkpoint(self) -> str:
        """The name of the checkpoint that read the text."""
        return self.model.name

    @cached_property
    def tokens(self) -> list[str]:
        """The n slices of the text, as typed."""
        return self.tokenised.typed

    @property
    def unknown(self) -> list[int]:
        """The positions of the tokens that the checkpoint does not know."""
        return [int(i) for i in np.flatnonzero(self.ids == UNKNOWN)]

    @cached_property
    def probabilities(self) -> dict[str, float]:
        return Prediction.of(self.logits, self.model.card.labels).probabilities

    @property
    def label(self) -> str:
        return self.model.card.labels[int(self.logits.argmax())]

    @property
    def redundancy(self) -> Floats:
        """AAᵀ, of shape (r, r)."""
        return self.A @ self.A.T

    @cached_property
    def focus(self) -> float:
        """The part of the penalty that comes from hops spreading over many words."""
        return float(penalties.focus(torch.from_numpy(self.A)))

    @cached_property
    def shared(self) -> float:
        """The part of the penalty that comes from hops reading the same words."""
        return float(penalties.shared(torch.from_numpy(self.A)))

    @property
    def penalty(self) -> float:
        """P = ‖AAᵀ − I‖²_F."""
        return self.focus + self.shared

    @cached_property
    def overlap(self) -> float:
        """The mean cosine between different hops; 0 for one hop."""
        return float(penalties.overlap(torch.from_numpy(self.A)))

    @property
    def runner_up(self) -> str:
        """The second most likely label."""
        return self.model.card.labels[self._ranking[1]]

    @cached_property
    def evidence(self) -> Floats:
        """A ⊙ ∂margin/∂A with H fixed, of shape (r, n): positive towards `label`.

        The margin is the logit of `label` less that of `runner_up`.
        """
        network, (best, second) = self.model.network, self._ranking[:2]
        with torch.inference_mode(False), torch.enable_grad():
            M = torch.tensor(self.M[None], device=network.device, requires_grad=True)
            logits = network.head(M)[0]
            (slope,) = torch.autograd.grad(logits[best] - logits[second], M)
        by_weight: Floats = slope[0].cpu().numpy() @ self.H.T  # since M = AH
        return self.A * by_weight

    def what_if(
        self, without_words: Iterable[int] = (), without_hops: Iterable[int] = ()
    ) -> Prediction:
        """The prediction with some tokens removed and the text read again, or hops switched off.

        Both are counted from 0. A hop that is off has its row of M set to zero.
        """
        r, n = self.A.shape
        kept = np.delete(self.ids, _positions(without_words, n, "token"))
        if not len(kept):
            raise SSAError("Every word is struck out, so nothing is left to read. Keep one.")
        ((_, output),) = batches.run(self.model.network, [kept])
        with torch.no_grad():
            output.M[:, _positions(without_hops, r, "hop")] = 0
            logits = self.model.network.head(output.M)[0].cpu().numpy()
        return Prediction.of(logits, self.model.card.labels)

    @property
    def _ranking(self) -> list[int]:
        return [int(i) for i in np.argsort(-self.logits, kind="stable")]

    @property
    def suggestion(self) -> str | None:
        """A built-in checkpoint that suits the text's language, if this one does not."""
        foreign = self.model.card.language != "zh" and 2 * len(self.unknown) > len(self.ids)
        return "chinese" if foreign and is_chinese(self.text) else None

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting this result."""
        (r, n), unknown = self.A.shape, len(self.unknown)
        notes = []
        if 2 * unknown > n:
            share = (
                "none" if unknown == n else "almost none" if unknown > 0.75 * n else "under half"
            )
            advice = f" Try the checkpoint {self.suggestion}." if self.suggestion else ""
            notes.append(
                f"This checkpoint knows {share} of this text ({n - unknown:,} of {n:,} tokens), "
                f"and reads all unknown words alike, so its result means little.{advice}"
            )
        if n < r:
            notes.append(
                f"With fewer tokens ({n}) than hops ({r}), hops have to share, so P cannot reach "
                f"0: the least possible is {penalties.least_penalty(r, n):.2f}."
            )
        return notes

    def figure(self, matrix: str = "A") -> "go.Figure":
        """A Plotly heatmap of `A`, `redundancy`, `M` or `evidence`."""
        from ssa_core.render.heatmaps import heatmap_of

        return heatmap_of(scene(self).panes[0], self.M, matrix)

    def _contents(self) -> tuple[list["Analysis"], str]:
        return [self], ""

    def __repr__(self) -> str:
        r, n = self.A.shape
        return f"<Analysis by {self.checkpoint!r}: {self.label!r}, {r} hops over {n} tokens>"


def _positions(given: Iterable[int], count: int, what: str) -> list[int]:
    positions = list(given) if isinstance(given, Iterable) else [given]
    for position in positions:
        if not isinstance(position, int | np.integer) or not 0 <= position < count:
            raise SSAError(
                f"There is no {what} {quoted(position)}. Give positions from 0 to {count - 1}."
            )
    return positions
