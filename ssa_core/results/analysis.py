"""What a model makes of one text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ssa_core.attention import Attention, Evidence, Prediction
from ssa_core.common.arguments import as_list, require_index
from ssa_core.common.arrays import Floats, Ids
from ssa_core.common.errors import SSAError
from ssa_core.network.inference import InferenceNetwork
from ssa_core.network.network import UNKNOWN
from ssa_core.render.card_text import extra_losses_of, settings_of
from ssa_core.results.deletion import Deletion, deletion_of, ranked
from ssa_core.results.notes import notes_on, suggestion_for
from ssa_core.results.seen import Seen
from ssa_core.store.card import Card, Profile
from ssa_core.text.tokens import Tokens
from ssa_core.text.vocabulary import RESERVED, Vocabulary


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Seen):
    """The paper's matrices for a text of n tokens, and the prediction."""

    checkpoint: str  # the name of the one that read the text
    card: Card
    vocabulary: Vocabulary
    profile: Callable[[], Profile]  # asked only for a picture
    weights: InferenceNetwork
    tokenised: Tokens
    ids: Ids
    H: Floats  # (n, 2u)
    A: Floats  # (r, n)
    M: Floats  # (r, 2u)
    all_logits: Floats  # of every target
    target: int = 0  # the one that the label, the evidence and `what_if` are about

    @cached_property
    def answers(self) -> dict[str, "Analysis"]:
        """This result for each target, by its name."""
        return {t.name: replace(self, target=i) for i, t in enumerate(self.card.answers)}

    def about(self, target: str | None) -> "Analysis":
        """Its answer for that target. If it has no such target, itself."""
        return self if target is None else self.answers.get(target, self)

    @property
    def logits(self) -> Floats:
        return self.all_logits[self._span]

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
        return [int(i) for i in np.flatnonzero(self._word_ids == UNKNOWN)]

    @property
    def read_as(self) -> dict[int, str]:
        """By position, the known word that a misspelling or an emoji was read as."""
        if self.card.encoder:
            return {}
        known, typed = self.vocabulary.words, self.tokenised.words
        read = {i: known[n - RESERVED] for i, n in enumerate(self.ids.tolist()) if n != UNKNOWN}
        return {i: word for i, word in read.items() if word != typed[i]}

    @cached_property
    def probabilities(self) -> dict[str, float]:
        return self._prediction().probabilities

    @property
    def label(self) -> str:
        return self._labels[self._ranking[0]]

    @property
    def runner_up(self) -> str:
        """The second most likely label."""
        return self._labels[self._ranking[1]]

    @cached_property
    def evidence(self) -> Floats:
        """A ⊙ ∂margin/∂A with H fixed, of shape (r, n): positive towards `label`.

        The margin is the logit of `label` less that of `runner_up`.
        """
        slope = self.weights.slope(self.M, *(self._span.start + i for i in self._ranking[:2]))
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
        words = [require_index(word, n, "token") for word in as_list(without_words)]
        hops = [require_index(hop, r, "hop") for hop in as_list(without_hops)]
        if not len(kept := np.delete(self.ids, words, axis=0)):
            raise SSAError("Every word is struck out, so nothing is left to read. Keep one.")
        ((_, output),) = self.weights.run([kept])
        M = output.M[0].cpu().numpy()
        M[hops] = 0
        return Prediction.of(self.weights.logits(M[None])[0, self._span], self._labels)

    def deletion(self) -> Deletion:
        """How the prediction falls as the top words go: by evidence, by attention and at random."""
        orders = ranked(self.evidence, self.A)
        return deletion_of(self.weights, self.ids, orders, self._prediction(), self._span)

    @cached_property
    def outline(self) -> Attention:
        """The attention without its evidence, which costs a backward pass."""
        several = self.answers if len(self.card.answers) > 1 else {}
        return Attention(
            self.checkpoint,
            tuple(self.tokenised.typed),
            tuple(self.tokenised.gaps),
            self.A,
            unknown=tuple(self.unknown),
            prediction=self._prediction(),
            notes=tuple(self.notes),
            read_as=self.read_as,
            additions=extra_losses_of(self.card),
            answers={name: answer._prediction() for name, answer in several.items()},
            target=self.card.answers[self.target].name if several else "",
        )

    @cached_property
    def attention(self) -> Attention:
        evidence = Evidence(self.evidence, self.label, self.runner_up)
        return replace(self.outline, evidence=evidence, profile=self.profile(), falls=self._falls())

    @property
    def settings(self) -> dict[str, str]:
        return settings_of(self.card, len(self.vocabulary.words))

    @property
    def suggestion(self) -> str | None:
        """A built-in checkpoint that suits the text's language, if this one does not."""
        return suggestion_for(self.card, self.text, self._word_ids)

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting this result."""
        return notes_on(self.card, self.vocabulary, self.tokenised, self._word_ids)

    def _falls(self) -> tuple[float, ...]:
        """In the label's log-odds, as each hop is switched off in the way of `what_if`."""
        r, best = len(self.M), self._ranking[0]
        kept = 1 - np.eye(r + 1, r, dtype=np.float32)  # the last row keeps them all
        logits = self.weights.logits(self.M * kept[..., None])[:, self._span].astype(np.float64)
        odds = logits[:, best] - np.logaddexp.reduce(np.delete(logits, best, axis=1), axis=1)
        return tuple((odds[-1] - odds[:-1]).tolist())

    @property
    def _word_ids(self) -> Ids:
        return self.ids[:, 0] if self.card.encoder else self.ids

    @property
    def _span(self) -> slice:
        return self.card.span(self.target)

    @property
    def _labels(self) -> list[str]:
        return self.card.answers[self.target].labels

    def _prediction(self) -> Prediction:
        return Prediction.of(self.logits, self._labels)

    @property
    def _ranking(self) -> list[int]:
        return [int(i) for i in np.argsort(-self.logits, kind="stable")]

    def __repr__(self) -> str:
        r, n = self.A.shape
        return f"<Analysis by {self.checkpoint!r}: {self.label!r}, {r} hops over {n} tokens>"
