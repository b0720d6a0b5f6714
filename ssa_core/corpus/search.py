"""Searching a survey's texts by the cosine of M, and finding the words that matched.

M = AH is a sum over the tokens, so a cosine splits exactly into a share for each token of either
text.
"""

import warnings
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pandas as pd

from ssa_core.backend import NO_EMBEDDING, TokenisedText
from ssa_core.common.arguments import describe_value, require_index, require_int
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError
from ssa_core.corpus.embedding_store import unit_length
from ssa_core.corpus.survey_run import SurveyRun
from ssa_core.models.model import backend_of
from ssa_core.results.analysis import Analysis, forward_pass_of

_MATCHED_TOKENS = 4
_MIN_SHARE = 0.2  # of the largest share in its text, for a word to count as matched


class TokenShares(NamedTuple):
    """Each token's share of a cosine. They add up to it."""

    tokens: TokenisedText
    shares: Floats  # (n,)

    def matched(self) -> list[int]:
        """The positions of the tokens that add most, largest share first."""
        order = np.argsort(-self.shares, kind="stable")
        least = max(0, _MIN_SHARE * self.shares.max())
        return list(order[self.shares[order] > least][:_MATCHED_TOKENS].tolist())

    def words(self) -> list[str]:
        typed = self.tokens.typed
        return list(dict.fromkeys(typed[i] for i in self.matched()))


class Match(NamedTuple):
    """One cosine, split over the found text and over the query."""

    found: TokenShares
    query: TokenShares


class Search:
    """One query against the rows of a finished run, by one hop or by all of M."""

    def __init__(self, run: SurveyRun, query: str | int, hop: int | None = None) -> None:
        if run.embeddings is None:
            raise backend_of(run.model).unsupported(NO_EMBEDDING)
        self._run, self._embeddings = run, run.embeddings
        hop = None if hop is None else require_index(hop, run.hops, "hop")
        self._hops = slice(None) if hop is None else slice(hop, hop + 1)
        self._row = None if isinstance(query, str) else _require_readable_row(run, query)
        self._query = run.model.analyze(str(query) if self._row is None else run.texts[self._row])

    @property
    def notes(self) -> list[str]:
        """Warnings: the query's words are unknown, or no compared hop finds any of its kind."""
        query, compared = forward_pass_of(self._query), range(self._run.hops)[self._hops]
        notes = [note.text for note in query.backend.input_notes(query.tokens, query.encoded)]
        if set(compared) <= set(self._query.idle):
            notes.append(
                f"{'Each' if len(compared) > 1 else 'The'} hop found little or nothing of its kind "
                "in the query, so the nearest texts may be unrelated to it."
            )
        return notes

    def nearest(self, count: int) -> pd.Series:
        """The largest cosines, by row. Of equal ones the earlier row comes first."""
        if (count := require_int(count, "count")) < 0:
            raise SSAError(f"count cannot be {count}. Give the number of texts to list.")
        # One more, since the query's own row is left out.
        rows, cosines = self._embeddings.candidates(self._query.M, self._hops, count + 1)
        order = np.lexsort((rows, -cosines))
        best = order[rows[order] != self._row][:count]
        return pd.Series(cosines[best], rows[best], name="cosine")

    def matches(self, rows: Sequence[int]) -> Iterator[Match]:
        """Read these rows again, a few at a time, since their states H are not stored."""
        model = self._run.model
        step = backend_of(model).texts_at_once
        for start in range(0, len(rows), step):
            texts = [self._run.texts[row] for row in rows[start : start + step]]
            for found in model.analyze_many(texts):
                yield Match(self._shares(found, self._query), self._shares(self._query, found))

    def _shares(self, text: Analysis, other: Analysis) -> TokenShares:
        direction, forward = np.zeros_like(other.M), forward_pass_of(text)
        direction[self._hops] = unit_length(other.M[self._hops])
        products = forward.backend.split_by_token(forward.output, direction).sum(axis=0)
        length = np.float32(np.linalg.norm(text.M[self._hops]) or 1)
        return TokenShares(forward.tokens, products / length)


def search_table(run: SurveyRun, query: str | int, hop: int | None, count: int) -> pd.DataFrame:
    """The columns that `Survey.search` puts before those of `texts`."""
    search = Search(run, query, hop)
    cosines = search.nearest(count)
    for note in search.notes:
        warnings.warn(note, stacklevel=3)
    words = [(m.found.words(), m.query.words()) for m in search.matches(cosines.index.tolist())]
    return cosines.to_frame().join(pd.DataFrame(words, cosines.index, ["matched", "query_matched"]))


def _require_readable_row(run: SurveyRun, query: object) -> int:
    if not isinstance(query, Integral):
        raise SSAError(f"query cannot be {describe_value(query)}. Give a text, or a row's number.")
    row = require_index(query, len(run.texts), "row")
    if row in run.problems:
        raise SSAError(f"That row cannot be read, so search from another. {run.problems[row]}")
    return row
