"""What a model makes of one text."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray

from ssa_core.model import penalties
from ssa_core.model.batches import Ids
from ssa_core.model.network import UNKNOWN
from ssa_core.text.language import is_chinese
from ssa_core.text.tokens import Tokens

if TYPE_CHECKING:
    from ssa_core.analysis.model import Model

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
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
        odds = np.exp(self.logits.astype(np.float64) - self.logits.max())
        return dict(zip(self.model.card.labels, (odds / odds.sum()).tolist(), strict=True))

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

    def __repr__(self) -> str:
        r, n = self.A.shape
        return f"<Analysis by {self.checkpoint!r}: {self.label!r}, {r} hops over {n} tokens>"
