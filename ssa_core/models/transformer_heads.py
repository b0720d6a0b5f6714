"""One layer's heads as a plain view, by subwords or by words, to set beside a model's hops."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ssa_core.attention import Attention, overlap
from ssa_core.common import phrases
from ssa_core.common.arguments import require_int, require_type
from ssa_core.common.arrays import Indices
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import truncate
from ssa_core.models.model import Model
from ssa_core.models.transformer_backend import TransformerBackend
from ssa_core.patterns import resolve_index
from ssa_core.pretrained.loading import open_given
from ssa_core.pretrained.word_alignment import align_subwords
from ssa_core.results.analysis import Analysis, forward_pass_of
from ssa_core.results.head_rows import left_out_notes
from ssa_core.results.validation import MAX_NAME_LENGTH
from ssa_core.results.view import View


class HeadsView(View):
    """A view whose rows are the heads of one layer of a transformer. Get one from `ssa_core.heads`.

    It keeps only that layer. Three members that it inherits need every layer, and raise `SSAError`:
    `patterns`, `at` and `similar_heads`.

    Attributes:
        overlap_by_layer: The heads' overlap in each layer.
        special_by_layer: Each layer's mean weight on special tokens such as [CLS].
    """

    def __init__(
        self, attention: Attention, overlaps: list[float], on_special: list[float]
    ) -> None:
        super().__init__(attention)
        self.overlap_by_layer, self.special_by_layer = overlaps, on_special


class _Columns(NamedTuple):
    """The tokens that are shown, each made of any number of subwords."""

    tokens: list[str]
    typed: list[str]
    gaps: list[str]  # before each
    of_subwords: Indices  # the token that each subword belongs to


def heads(
    transformer: Any,
    text: str,
    layer: int = -1,
    *,
    query: int | None = None,
    tokenizer: Any = None,
    special: bool = True,
    merge: bool = False,
    device: str = "auto",
) -> HeadsView:
    """Show a transformer's heads as hops: each row is one token's attention in one head.

    For a prediction, evidence and every layer at once, see `ssa_core.transformer`.

    Args:
        transformer: A name on the Hugging Face hub, a folder, or a model that you have loaded.
        text: The text to read.
        layer: The layer, from 0. A negative number counts from the last.
        query: The token whose attention is shown, by its position among the result's `tokens`. By
            default it is an encoder's first subword, or a decoder's last.
        tokenizer: The tokeniser of a model that you have loaded.
        special: False leaves out special tokens such as [CLS] and a decoder's first token, and
            rescales the rows.
        merge: True adds the subwords of each word together. A query then has their mean row.
        device: Where a transformer that is given by its name or folder runs.

    Returns:
        A view with a row for each head, and figures for every layer.
    """
    layer = require_int(layer, "layer")
    require_type(text, str, "text", "Give one text, as a string.")
    for name, value in {"special": special, "merge": merge}.items():
        require_type(value, bool, name, "Give True or False.")
    backend = TransformerBackend(open_given(transformer, tokenizer, device), predicts=False)
    return heads_view_of(Model(backend).analyze(text), layer, special, merge, query)


def heads_view_of(
    result: Analysis, layer: int, special: bool, merge: bool, query: int | None = None
) -> HeadsView:
    """One layer of a transformer's result, with any prediction and evidence that it has."""
    whole = result.at(layer).attention
    assert whole.patterns
    assert whole.layer is not None
    patterns, columns = whole.patterns, _by_word(result) if merge else _by_subword(whole)
    belongs = columns.of_subwords[:, None] == np.arange(len(columns.tokens))  # (subwords, tokens)
    counted = belongs & (special | ~patterns.is_special)[:, None]
    kept = np.flatnonzero(counted.any(axis=0) | ~belongs.any(axis=0))
    if not counted.any():
        raise SSAError("This text has only special tokens. Keep those, or type more words.")
    query = resolve_index(query, len(kept), "token", "query")
    queries = np.array([whole.query])
    if query is not None and not len(queries := np.flatnonzero(belongs[:, kept[query]])):
        raise SSAError(f"The model drops token {query}, so it attends to nothing. Choose another.")
    query_column = columns.of_subwords[queries[0]]

    rows = patterns.weights[:, :, queries].mean(axis=2)  # (layers, heads, subwords)
    on_special = rows[..., patterns.is_special].sum(axis=-1)
    merging = counted[:, kept].astype(np.float32)
    A, evidence = rows @ merging, whole.evidence
    if not (special or A.any()):
        raise SSAError(
            phrases.NOTHING_LEFT.format(word=columns.typed[query_column]) + " Keep those."
        )
    if not special:
        A /= A.sum(axis=-1, keepdims=True).clip(min=np.finfo(np.float32).tiny)
    if evidence and evidence.by_token is not None and patterns.evidence is not None:
        values = patterns.evidence[whole.layer][:, queries].sum(axis=1) @ merging
        evidence = replace(evidence, values=values, by_token=evidence.by_token @ merging)
    attention = replace(
        whole,
        name=f"{truncate(whole.name, MAX_NAME_LENGTH - 12)}, layer {whole.layer + 1}",
        tokens=tuple(columns.tokens[i] for i in kept),
        typed=tuple(columns.typed[i] for i in kept),
        gaps=("", *(columns.gaps[i] for i in kept[1:]), ""),
        A=A[whole.layer],
        evidence=evidence,
        notes=(*whole.notes, *([] if special else left_out_notes(whole, on_special[whole.layer]))),
        unknown=(),
        patterns=None,
        query=int(np.searchsorted(kept, query_column)) if query_column in kept else None,
        query_word=columns.typed[query_column],
    )
    return HeadsView(attention, [overlap(each) for each in A], on_special.mean(axis=-1).tolist())


def _by_subword(attention: Attention) -> _Columns:
    tokens, typed, gaps = map(list, (attention.tokens, attention.shown, attention.gaps))
    return _Columns(tokens, typed, gaps, np.arange(len(tokens)))


def _by_word(result: Analysis) -> _Columns:
    """The words as typed, between the tokens that the tokeniser adds."""
    backend = forward_pass_of(result).backend
    assert isinstance(backend, TransformerBackend)
    words = align_subwords(result.text, backend.transformer)
    subwords, ordinary = result.tokens, np.flatnonzero(~words.subwords.is_added)
    before, after = subwords[: ordinary[0]], subwords[ordinary[-1] + 1 :]
    tokens = [*before, *words.typed, *after]
    gaps = ["", *[" "] * len(before), *words.gaps[1:-1], *[" "] * len(after)]
    ends = np.arange(len(before)), np.arange(len(tokens) - len(after), len(tokens))
    of_subwords = np.concatenate([ends[0], words.word_indices + len(before), ends[1]])
    return _Columns(tokens, tokens, gaps, of_subwords)
