"""The interface between a `Model` and whatever computes its attention.

The abstract methods tokenise texts and run them. The others are optional, and asking a backend for
what it lacks raises `Unsupported`, with the reason. The backends themselves are in `models/`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from torch import Tensor

from ssa_core.attention import Attention
from ssa_core.common.arrays import Encoded, Floats, Indices
from ssa_core.common.errors import Unsupported, quoted
from ssa_core.common.hop_profile import Profile
from ssa_core.patterns import Patterns, Selection
from ssa_core.store.card import Card
from ssa_core.text.tokens import Tokens
from ssa_core.text.vocabulary import Vocabulary
from ssa_core.text.whole_words import JoinedWords, join_into_words

_NO_EVIDENCE = "has no evidence, since it gives no gradient"
NO_EMBEDDING = "does not give the embedding M"


class TokenisedText(Protocol):
    """A text with its n tokens."""

    @property
    def text(self) -> str: ...
    @property
    def typed(self) -> list[str]:
        """The tokens as they are shown."""

    @property
    def gaps(self) -> list[str]:
        """The text before each token, and after the last."""

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where each token starts and ends in the text."""


class Note(NamedTuple):
    """A reason to doubt a result, worded alike for all texts so that it can be counted."""

    text: str
    min_share: float = 0  # the share of a table's texts that must have it before it is reported


class BatchOutput(NamedTuple):
    """What a backend gives for a batch of texts."""

    A: Tensor  # (batch, r, n), with zeros for padding
    logits: Tensor  # (batch, labels): those of each target in turn; no columns if it predicts none
    M: Tensor | None = None  # (batch, r, width)
    notes: Sequence[Sequence[Note]] = ()  # on the output for each text, if there are any
    head_similarity: Floats | None = None  # of a transformer's heads, summed over the texts
    evidence: Mapping[str, Tensor] = {}  # by target, (batch, n), from `run_with_evidence`


@dataclass(frozen=True, eq=False)
class TextOutput:
    """What a backend gives for one text. It is passed back to `evidence` and `ablate`."""

    A: Floats
    logits: Floats
    H: Floats | None = None
    M: Floats | None = None
    margin_gradient: Floats | None = None  # ∂margin/∂A, where only the forward pass can give it
    notes: tuple[str, ...] = ()
    idle: tuple[int, ...] = ()  # the hops whose scores say that they found nothing of their kind
    patterns: Patterns | None = None  # of which A is the part at this layer and query
    layer: int | None = None
    query: int | None = None

    def at(self, selection: Selection) -> "TextOutput":
        assert self.patterns
        layer, query = self.patterns.layer_and_query(selection)
        return replace(self, A=self.patterns.weights[layer, :, query], layer=layer, query=query)


class Backend(ABC):
    name: str
    device: str  # `cuda`, `mps` or `cpu`
    targets: dict[str, list[str]]  # the labels of each, in the order of the logits
    row = "hop"  # what a row of A is called
    slowness = 1  # roughly its time for a text, in multiples of a BiLSTM checkpoint's
    shares_threads = False  # whether even one short text is quicker on several cores
    texts_at_once = 256  # how many texts' `TextOutput`s may be held in memory together

    @abstractmethod
    def tokenise(self, text: str) -> TokenisedText:
        """Raises SSAError for a text that is empty or past a limit."""

    @abstractmethod
    def encode(self, tokens: Any) -> Encoded:
        """Turn what `tokenise` gave into what `run` takes."""

    @abstractmethod
    def run(
        self, texts: Sequence[Encoded], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        """Each batch's indices among `texts`, and its output, in any order.

        A text on which the model fails raises SSAError, or is put in `failures` if that is given.
        """

    @abstractmethod
    def outputs(self, texts: Sequence[Encoded]) -> Iterator[tuple[int, TextOutput]]:
        """Each text's index and whole output, in any order."""

    @abstractmethod
    def vocabulary(self) -> Vocabulary:
        """The words by which to count attention over many texts."""

    @abstractmethod
    def count_hops(self, texts: Iterable[str]) -> int:
        """Return the number of hops. This may run a text, to discover the hops and the labels."""

    def annotate(self, attention: Attention, tokens: Any, encoded: Encoded) -> Attention:
        """Add whatever else the backend knows of a text, such as unknown words and notes."""
        return attention

    def input_notes(self, tokens: Any, encoded: Encoded) -> list[Note]:
        """Return the warnings that `annotate` would add, quickly enough for a whole table."""
        return []

    def evidence(self, output: TextOutput, towards: int, against: int) -> Floats:
        """A ⊙ ∂margin/∂A, where the margin is the logit at `towards` less that at `against`."""
        raise self.unsupported(_NO_EVIDENCE)

    def run_with_evidence(
        self, texts: Sequence[Encoded], targets: list[str], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        """`run`, with each token's evidence for the predicted label of each of `targets`."""
        raise self.unsupported(_NO_EVIDENCE)

    def require_evidence(self, texts: Iterable[str]) -> None:
        """Raise `Unsupported` if it has no evidence. It may run a few of the texts to find out."""
        raise self.unsupported(_NO_EVIDENCE)

    def words(self, tokens: Any) -> Tokens | JoinedWords:
        """The whole words of what `tokenise` gave. `Tokens` are such words already."""
        return join_into_words(tokens.text, tokens.spans)

    def split_by_token(self, output: TextOutput, direction: Floats) -> Floats:
        """Split Σ M ⊙ direction by hop and token. A backend that gives M must give this too."""
        raise self.unsupported(NO_EMBEDDING)

    def ablate(self, output: TextOutput, kept: Floats) -> Floats:
        """The logits for each row of `kept`, which has 0 for a hop that is off and else 1."""
        raise self.unsupported("cannot switch hops off", "Remove words instead.")

    def logits_without_heads(self, text: Encoded, kept: Floats) -> Floats:
        """The logits for each (layers, heads) matrix in `kept`: 0 for a head that is off, or 1."""
        raise self.unsupported("has no layers of heads", "Use without_hops.")

    def removable(self, text: Encoded) -> Indices:
        """The positions of the tokens that may be deleted: all but [CLS] and its like."""
        return np.arange(len(text))

    def word_vectors(self, text: Encoded) -> Floats:
        raise self.unsupported("has no word vectors")

    def save(self, path: Path) -> None:
        raise self.unsupported("cannot be saved as a checkpoint", "Save it with its own framework.")

    @property
    def embedding_shape(self) -> tuple[int, int]:
        raise self.unsupported(NO_EMBEDDING)

    @property
    def profile(self) -> Profile:
        raise self.unsupported("has no stored profile", "Use ssa_core.survey(model, texts).hops.")

    @property
    def card(self) -> Card:
        """The record of how it was trained."""
        raise self.unsupported("has no record of its training")

    @property
    def settings(self) -> dict[str, object]:
        """The hyperparameters in which a comparison looks for differences."""
        return {}

    def unsupported(self, reason: str, remedy: str = "Use a checkpoint for that.") -> Unsupported:
        return Unsupported(f"{quoted(self.name)} {reason}. {remedy}")

    def require_targets(self) -> dict[str, list[str]]:
        if not self.targets:
            raise self.unsupported("gives no logits, so it predicts nothing", "Return (A, logits).")
        return self.targets

    @property
    def outcomes(self) -> dict[str, list[str]]:
        """The labels of a result's logits: `targets`, or a decoder's vocabulary as one target."""
        return self.targets

    def require_outcomes(self) -> dict[str, list[str]]:
        return self.require_targets()

    def logit_slice(self, target: str) -> slice:
        """Return the columns of the logits that belong to a target."""
        outcomes = self.require_outcomes()
        ends = np.cumsum([len(labels) for labels in outcomes.values()])
        end = int(ends[list(outcomes).index(target)])
        return slice(end - len(outcomes[target]), end)

    def logits(self, texts: Sequence[Encoded], target: str) -> Floats:
        """One target's logits for each text, in the order given."""
        columns = self.logit_slice(target)
        logits = np.zeros((len(texts), len(self.targets[target])), dtype=np.float32)
        for rows, output in self.run(texts):
            logits[rows] = output.logits[:, columns].cpu().numpy()
        return logits
