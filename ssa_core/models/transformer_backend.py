"""The backend for a transformer of Hugging Face's library: an encoder or a decoder."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, SupportsIndex

import numpy as np
import torch

from ssa_core.attention import NEXT_TOKEN, Attention
from ssa_core.backend import Backend, BatchOutput, Note, TextOutput
from ssa_core.common import limits
from ssa_core.common.arrays import Encoded, Floats, Indices, Mask
from ssa_core.common.errors import SSAError, quoted
from ssa_core.models.model import Model
from ssa_core.patterns import Patterns, head_similarity
from ssa_core.pretrained import forward
from ssa_core.pretrained.labels import class_labels, vocabulary_labels
from ssa_core.pretrained.loading import open_given, open_transformer
from ssa_core.pretrained.local_models import ModelFolder, folder_of, short_name
from ssa_core.pretrained.transformer import Transformer
from ssa_core.pretrained.typed_subwords import TypedSubwords, typed_subwords
from ssa_core.results.validation import checked_name
from ssa_core.text.normalise import normalise
from ssa_core.text.vocabulary import GrowingVocabulary, Vocabulary

_PROBE = "a short text to try"  # run once, to find a model's shape and whether it is causal
_NO_GRADIENT = "gives no gradient of its attention", "Use what_if instead."


class TransformerBackend(Backend):
    row = "head"
    slowness = 40
    shares_threads = True
    texts_at_once = 1

    def __init__(self, transformer: Transformer, predicts: bool = True) -> None:
        """Without `predicts`, no gradient is taken, and results have their attention alone."""
        self.transformer, self.name = transformer, checked_name(short_name(transformer.name))
        self.device = transformer.device.type
        self._task = transformer.task if predicts else None
        self.targets = {"label": class_labels(transformer)} if self._task == "label" else {}
        self._probe = transformer.tokenise(_PROBE).ids
        weights = forward.run_text(transformer, self._probe, with_evidence=False).weights
        self._layers, self._heads = weights.shape[:2]
        self._is_causal = not np.triu(weights, 1).any()

    @cached_property
    def outcomes(self) -> dict[str, list[str]]:
        if self._task == NEXT_TOKEN:
            return {NEXT_TOKEN: vocabulary_labels(self.transformer)}
        return self.targets

    def require_targets(self) -> dict[str, list[str]]:
        if self._task == NEXT_TOKEN:
            reason = "predicts the next token, and has no labels to score"
            raise self.unsupported(reason, "Choose a classifier.")
        return self.require_outcomes()

    def require_outcomes(self) -> dict[str, list[str]]:
        if not self._task:
            reason = "neither chooses one label for a text nor predicts the next token"
            raise self.unsupported(reason, "Choose a classifier or a decoder.")
        return self.outcomes

    def tokenise(self, text: str) -> TypedSubwords:
        tokens, heads = typed_subwords(text, self.transformer), self._layers * self._heads
        longest = math.isqrt(limits.PATTERN_VALUES // heads // (2 if self._task else 1))
        if len(tokens.ids) > longest:
            raise SSAError(
                f"The text is too long: it has {len(tokens.ids):,} word pieces, and the limit for "
                f"the {heads} heads of {quoted(self.name)} is {longest:,}, since each has a weight "
                "for each pair of them. Shorten it, or read it in parts."
            )
        return tokens

    def encode(self, tokens: TypedSubwords) -> Encoded:
        return tokens.ids

    def run(
        self, texts: Sequence[Encoded], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        for rows in self.transformer.batches(texts):
            batch = [texts[row] for row in rows]
            outputs = forward.run_batch(self.transformer, batch)
            A = np.zeros((len(batch), self._heads, max(map(len, batch))), np.float32)
            similarity = np.zeros((self._layers * self._heads,) * 2, np.float32)
            for padded, ids, (weights, *_) in zip(A, batch, outputs, strict=True):
                padded[:, : len(ids)] = weights[-1, :, -1 if self._is_causal else 0]
                similarity += head_similarity(weights, self._attention_sinks(ids))
            # A decoder's logits are for its whole vocabulary, which is no target.
            logits = np.stack(
                [each.logits if self.targets else each.logits[:0] for each in outputs]
            )
            tensors = torch.from_numpy(A), torch.from_numpy(logits)
            yield rows, BatchOutput(*tensors, head_similarity=similarity)

    def outputs(self, texts: Sequence[Encoded]) -> Iterator[tuple[int, TextOutput]]:
        for row, ids in enumerate(texts):
            weights, logits, evidence = forward.run_text(self.transformer, ids, bool(self._task))
            patterns = Patterns(
                weights, self._attention_sinks(ids), self._is_causal, evidence, self._layer_notes
            )
            layer, query = self._layers - 1, patterns.default_query
            A = weights[layer, :, query]
            yield row, TextOutput(A, logits, patterns=patterns, layer=layer, query=query)

    def logits(self, texts: Sequence[Encoded], target: str) -> Floats:
        return self._logits(texts, None)

    def logits_without_heads(self, text: Encoded, kept: Floats) -> Floats:
        if not self._can_switch_heads_off:
            raise self.unsupported("is built so that no head can be switched off", "Remove words.")
        return self._logits([text] * len(kept), kept)

    def evidence(self, output: TextOutput, towards: int, against: int) -> Floats:
        if output.patterns is None or output.patterns.evidence is None:
            raise self.unsupported(*_NO_GRADIENT)
        return np.array(output.patterns.evidence[output.layer, :, output.query])

    def run_with_evidence(
        self, texts: Sequence[Encoded], targets: list[str], failures: dict[int, str] | None = None
    ) -> Iterator[tuple[Indices, BatchOutput]]:
        """One text at a time, since the graph of a batch would take gigabytes."""
        for row, output in self.outputs(texts):
            assert output.patterns
            arrays = output.A, output.logits, output.patterns.token_evidence
            A, logits, evidence = (torch.from_numpy(np.array([array])) for array in arrays)
            yield np.array([row]), BatchOutput(A, logits, evidence=dict.fromkeys(targets, evidence))

    def require_evidence(self, texts: Iterable[str]) -> None:
        self.require_targets()
        if not self._has_gradient:
            raise self.unsupported(*_NO_GRADIENT)

    def removable(self, text: Encoded) -> Indices:
        return np.flatnonzero(~self.transformer.is_special(text))

    def annotate(self, attention: Attention, tokens: Any, encoded: Encoded) -> Attention:
        notes = [note.text for note in self.input_notes(tokens, encoded)]
        return replace(
            attention,
            tokens=tuple(self.transformer.ids_to_tokens(encoded)),
            typed=attention.tokens,
            unknown=tuple(np.flatnonzero(self.transformer.is_unknown(encoded)).tolist()),
            notes=(*attention.notes, *notes),
        )

    def input_notes(self, tokens: Any, encoded: Encoded) -> list[Note]:
        if len(encoded) <= (trained := self.transformer.trained_length or len(encoded)):
            return []
        return [Note(f"The text is longer than the {trained} word pieces that the model is for.")]

    def vocabulary(self) -> Vocabulary:
        @cache
        def word_of(subword: int) -> str | None:
            word = self.transformer.decode([subword]).strip()
            if self.transformer.is_special(np.array(subword)):
                return word
            return normalise(word) or None

        return GrowingVocabulary(lambda ids: map(word_of, ids.tolist()))

    def count_hops(self, texts: Iterable[str]) -> int:
        return int(self._heads)

    @cached_property
    def _has_gradient(self) -> bool:
        probed = forward.run_text(self.transformer, self._probe, with_evidence=True)
        return probed.evidence is not None

    @cached_property
    def _can_switch_heads_off(self) -> bool:
        return forward.can_switch_heads_off(
            self.transformer, self._probe, self._layers, self._heads
        )

    @cached_property
    def _layer_notes(self) -> tuple[str, ...]:
        side = "back" if self._is_causal else "to either side"
        return tuple(
            f"Layer {layer} is local: a token sees no further than {reach:,} tokens {side}."
            if reach
            else ""
            for layer, reach in enumerate(
                self.transformer.attention_windows(self._is_causal), start=1
            )
        )

    def _attention_sinks(self, ids: Encoded) -> Mask:
        """Mark where idle heads put their weight: special tokens, and a decoder's first token."""
        mask = self.transformer.is_special(ids)
        mask[0] |= self._is_causal
        return mask

    def _logits(self, texts: Sequence[Encoded], kept: Floats | None) -> Floats:
        (labels,) = self.require_outcomes().values()
        logits = np.empty((len(texts), len(labels)), dtype=np.float32)
        for rows in self.transformer.batches(texts):
            batch, factors = [texts[row] for row in rows], None if kept is None else kept[rows]
            logits[rows] = forward.batch_logits(self.transformer, batch, factors)
        return logits

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Pickle where the model came from, since the library's attention hooks are closures."""
        if self.transformer.source is None:
            return super().__reduce_ex__(protocol)
        return _reopen, (self.transformer.source, self.device, self._task is not None)

    def __str__(self) -> str:
        return f"a transformer of {self._layers} layers with {self._heads} heads each"


def _reopen(source: ModelFolder, device: str, predicts: bool) -> TransformerBackend:
    """Unpickle a backend. The hub's cache may be elsewhere here, and nothing is downloaded."""
    if source.from_hub:
        return TransformerBackend(open_transformer(folder_of(source.name), device), predicts)
    return TransformerBackend(open_given(source.folder, None, device), predicts)


def transformer(
    source: str | os.PathLike[str] | Any, *, tokenizer: Any = None, device: str = "auto"
) -> Model:
    """Open a transformer as a `Model`, whose rows of A are the heads of a layer.

    A classifier predicts its labels, and a decoder the next token. Any other model has its
    attention alone. This needs the package's `transformers` extra.

    Args:
        source: A name on the Hugging Face hub, which is downloaded if need be; a folder; or a
            model that you have loaded, which is left as it is.
        tokenizer: The tokeniser of a model that you have loaded.
        device: Where a transformer that is given by its name or folder runs.

    Returns:
        A model whose `analyze` also takes a `layer` and a `query`.
    """
    return Model(TransformerBackend(open_given(source, tokenizer, device)))
