"""A transformer's heads as hops: in each, the first token's attention is a row."""

import os
from typing import Any

import numpy as np

from ssa_core.attention import Attention, overlap
from ssa_core.common.arguments import describe_value, require_int, require_type
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError
from ssa_core.common.formatting import count, percent, truncate
from ssa_core.common.progress import ProgressBar
from ssa_core.pretrained import downloading, loading, local_models
from ssa_core.pretrained.architectures import require_no_decoder
from ssa_core.pretrained.transformer import Transformer
from ssa_core.pretrained.word_alignment import align_subwords
from ssa_core.results.validation import MAX_NAME_LENGTH
from ssa_core.results.view import View
from ssa_core.text.subwords import spaces_between


class HeadsView(View):
    """A view whose rows are the heads of one layer of a transformer. Get one from `ssa_core.heads`.

    Attributes:
        layer: The layer that is shown, from 0.
        overlap_by_layer: The heads' overlap in each layer.
        special_by_layer: Each layer's mean weight on special tokens such as [CLS].
    """

    def __init__(
        self, attention: Attention, layer: int, overlaps: list[float], on_special: list[float]
    ) -> None:
        super().__init__(attention)
        self.layer, self.overlap_by_layer, self.special_by_layer = layer, overlaps, on_special


class TransformerPass:
    """One text through a transformer, from which any layer can be shown in any way."""

    def __init__(self, transformer: Transformer, text: str) -> None:
        self.transformer, self.words = transformer, align_subwords(text, transformer)
        self._A = transformer.first_token_attention(
            self.words.subwords.ids
        )  # (layers, heads, subwords)
        self._subwords = transformer.ids_to_tokens(self.words.subwords.ids)
        self.layers = len(self._A)

    def heads(self, layer: int, special: bool = True, merge: bool = False) -> HeadsView:
        if not -self.layers <= layer < self.layers:
            raise SSAError(
                f"There is no layer {layer}: the model has {count(self.layers, 'layer')}. "
                f"Give a whole number from 0 to {self.layers - 1}, or -1 for the last."
            )
        layer %= self.layers
        on_special = self._A[..., self.words.subwords.is_special].sum(axis=-1)  # (layers, heads)
        tokens, gaps, A = (self._by_word if merge else self._by_subword)(special)
        if not special:
            if not A.any():
                raise SSAError("The model finds no word piece in this text. Type some words.")
            A = A / A.sum(axis=-1, keepdims=True).clip(min=np.finfo(np.float32).tiny)
        notes = () if special else self._note_on_special_tokens(on_special[layer])
        model = truncate(local_models.short_name(self.transformer.name), MAX_NAME_LENGTH - 12)
        name = f"{model}, layer {layer + 1}"
        attention = Attention(
            name,
            tuple(tokens),
            tuple(gaps),
            A[layer],
            text=self.words.text,
            notes=notes,
            row="head",
        )
        by_layer = [overlap(heads) for heads in A], on_special.mean(axis=-1).tolist()
        return HeadsView(attention, layer, *by_layer)

    def _by_subword(self, special: bool) -> tuple[list[str], list[str], Floats]:
        kept = np.flatnonzero(special | ~self.words.subwords.is_special)
        tokens = [self._subwords[i] for i in kept]
        return tokens, list(spaces_between(tokens)), self._A[..., kept]

    def _by_word(self, special: bool) -> tuple[list[str], list[str], Floats]:
        """A word has the sum of its subwords' weights."""
        words, is_special = self.words, self.words.subwords.is_special
        belongs = words.word_indices[:, None] == np.arange(len(words.words))
        A = self._A[..., ~is_special] @ belongs.astype(np.float32)
        if not special:
            return words.typed, words.gaps, A
        added = np.flatnonzero(is_special)
        leading = max(1, int(np.argmin(is_special))) if is_special[0] else 0
        before, after = added[:leading], added[leading:]
        tokens = [*(self._subwords[i] for i in before), *words.typed]
        tokens += [self._subwords[i] for i in after]
        gaps = ["", *[" "] * len(before), *words.gaps[1:-1], *[" "] * len(after), ""]
        return tokens, gaps, np.concatenate([self._A[..., before], A, self._A[..., after]], axis=-1)

    def _note_on_special_tokens(self, weights: Floats) -> tuple[str, ...]:
        names = [self._subwords[i] for i in np.flatnonzero(self.words.subwords.is_special)]
        if not names:
            return ()
        low, mean, high = (percent(float(f(weights))) for f in (np.min, np.mean, np.max))
        return (
            f"{' and '.join(names)} are left out. They had {mean} of the weight ({low} to {high}, "
            "by head), and each row is rescaled to sum to 1.",
        )


def heads(
    transformer: Any,
    text: str,
    layer: int = -1,
    *,
    tokenizer: Any = None,
    special: bool = True,
    merge: bool = False,
    device: str = "auto",
) -> HeadsView:
    """Show a transformer's heads as hops: each row is the first token's attention in one head.

    Args:
        transformer: A name on the Hugging Face hub, a folder, or a model that you have loaded.
        text: The text to read.
        layer: The layer, from 0. A negative number counts from the last.
        tokenizer: The tokeniser of a model that you have loaded.
        special: False leaves out special tokens such as [CLS], and rescales the rows.
        merge: True adds the subwords of each word together.
        device: Where a transformer that is given by its name or folder runs.

    Returns:
        A view with a row for each head, and figures for every layer.
    """
    layer = require_int(layer, "layer")
    require_type(text, str, "text", "Give one text, as a string.")
    for name, value in {"special": special, "merge": merge}.items():
        require_type(value, bool, name, "Give True or False.")
    if not isinstance(transformer, str | os.PathLike):
        opened = _from_loaded_model(transformer, tokenizer)
    elif tokenizer is None:
        with ProgressBar() as bar:
            opened = loading.open_transformer(
                downloading.find_or_download(transformer, bar), device
            )
    else:
        raise SSAError("A name or a folder brings its own tokeniser. Leave tokenizer out.")
    return TransformerPass(opened, text).heads(layer, special, merge)


def _from_loaded_model(model: Any, tokenizer: Any) -> Transformer:
    local_models.require_installed()
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

    remedy = "Give a name, a folder, or a model as AutoModel.from_pretrained returns."
    require_type(model, PreTrainedModel, "transformer", remedy)
    if not isinstance(tokenizer, PreTrainedTokenizerBase):
        raise SSAError(
            f"A loaded model needs its tokeniser, and tokenizer is {describe_value(tokenizer)}. "
            "Add tokenizer=AutoTokenizer.from_pretrained(…)."
        )
    name = model.name_or_path.replace("\\", "/").rstrip("/") or model.config.model_type
    require_no_decoder(model.config.to_dict(), name)
    if model.main_input_name != "input_ids":
        raise SSAError(f"A {type(model).__name__} does not read text. Give a text encoder.")
    return Transformer(name, model.base_model, tokenizer)
