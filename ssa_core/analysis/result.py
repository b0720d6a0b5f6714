"""What a model makes of one text."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ssa_core.analysis.deletion import Deletion, deletion_of, ranked
from ssa_core.analysis.seen import Seen
from ssa_core.arguments import one_or_more, position
from ssa_core.arrays import Floats, Ids
from ssa_core.attention import Attention, Evidence, Prediction
from ssa_core.errors import SSAError
from ssa_core.network import penalties
from ssa_core.network.frozen import Frozen
from ssa_core.network.network import UNKNOWN
from ssa_core.render.cards import settings_of
from ssa_core.store.card import Card
from ssa_core.text.language import is_chinese
from ssa_core.text.tokens import Tokens


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Seen):
    """The paper's matrices for a text of n tokens, and the prediction."""

    checkpoint: str  # the name of the one that read the text
    card: Card
    words_known: int
    weights: Frozen
    tokenised: Tokens
    ids: Ids
    H: Floats  # (n, 2u)
    A: Floats  # (r, n)
    M: Floats  # (r, 2u)
    logits: Floats

    @property
    def text(self) -> str:
        return self.tokenised.text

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
        return self._prediction().probabilities

    @property
    def label(self) -> str:
        return self.card.labels[self._ranking[0]]

    @property
    def runner_up(self) -> str:
        """The second most likely label."""
        return self.card.labels[self._ranking[1]]

    @cached_property
    def evidence(self) -> Floats:
        """A ⊙ ∂margin/∂A with H fixed, of shape (r, n): positive towards `label`.

        The margin is the logit of `label` less that of `runner_up`.
        """
        slope = self.weights.slope(self.M, *self._ranking[:2])
        if self.card.config.pooling == "max":  # a unit's push goes to the token that supplied it
            pushes = np.bincount(self.H.argmax(axis=0), (slope * self.M)[0], len(self.ids))
            return pushes[None].astype(np.float32)
        return self.A * (slope @ self.H.T)  # since M = AH

    def what_if(
        self, without_words: Iterable[int] = (), without_hops: Iterable[int] = ()
    ) -> Prediction:
        """The prediction with some tokens removed and the text read again, or hops switched off.

        Both are counted from 0. A hop that is off has its row of M set to zero.
        """
        r, n = self.A.shape
        words = [position(word, n, "token") for word in one_or_more(without_words)]
        hops = [position(hop, r, "hop") for hop in one_or_more(without_hops)]
        if not len(kept := np.delete(self.ids, words)):
            raise SSAError("Every word is struck out, so nothing is left to read. Keep one.")
        ((_, output),) = self.weights.run([kept])
        M = output.M[0].cpu().numpy()
        M[hops] = 0
        return Prediction.of(self.weights.logits(M), self.card.labels)

    def deletion(self) -> Deletion:
        """How the prediction falls as the top words go: by evidence, by attention and at random."""
        orders = ranked(self.evidence, self.A)
        return deletion_of(self.weights, self.ids, orders, self._prediction())

    @cached_property
    def outline(self) -> Attention:
        """The attention without its evidence, which costs a backward pass."""
        return Attention(
            self.checkpoint,
            tuple(self.tokenised.typed),
            tuple(self.tokenised.gaps),
            self.A,
            unknown=tuple(self.unknown),
            prediction=self._prediction(),
            notes=tuple(self.notes),
        )

    @cached_property
    def attention(self) -> Attention:
        return replace(self.outline, evidence=Evidence(self.evidence, self.label, self.runner_up))

    @property
    def settings(self) -> dict[str, str]:
        return settings_of(self.card, self.words_known)

    @property
    def suggestion(self) -> str | None:
        """A built-in checkpoint that suits the text's language, if this one does not."""
        foreign = self.card.language != "zh" and 2 * len(self.unknown) > len(self.ids)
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
        if self.card.config.pooling == "max":
            notes.append(
                "This checkpoint has no attention: it keeps the largest value of each unit of H. "
                "Its one row shows the share of the units that each token supplied."
            )
        if n < r:
            notes.append(
                f"With fewer tokens ({n}) than hops ({r}), hops have to share, so P cannot reach "
                f"0: the least possible is {penalties.least_penalty(r, n):.2f}."
            )
        return notes

    def _prediction(self) -> Prediction:
        return Prediction.of(self.logits, self.card.labels)

    @property
    def _ranking(self) -> list[int]:
        return [int(i) for i in np.argsort(-self.logits, kind="stable")]

    def __repr__(self) -> str:
        r, n = self.A.shape
        return f"<Analysis by {self.checkpoint!r}: {self.label!r}, {r} hops over {n} tokens>"
