"""A loaded transformer: its subwords, what it predicts and its last hidden states."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ssa_core.attention import NEXT_TOKEN
from ssa_core.common.arrays import Floats, Ids, Indices, Mask
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock
from ssa_core.network.batches import batch_by_length, pad
from ssa_core.network.devices import device_context
from ssa_core.pretrained.architectures import is_decoder
from ssa_core.pretrained.local_models import ModelFolder

_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1_024, 16_384  # subwords in a batch

_lock = fork_safe_lock()  # neither a tokeniser nor a model is safe to share


class Subwords(NamedTuple):
    """A text as a transformer tokenises it."""

    ids: Ids
    spans: Indices  # (subwords, 2): the start and end of each in the text
    is_added: Mask  # true for the tokens that the tokeniser adds, such as [CLS]


class Transformer:
    def __init__(
        self,
        name: str,
        model: Any,
        tokenizer: Any,
        trained_length: int = 0,
        source: ModelFolder | None = None,
    ) -> None:
        self.name, self._model, self._tokenizer = name, model, tokenizer
        self.source = source  # None for a model that a user has loaded
        if not getattr(tokenizer, "is_fast", False):
            raise SSAError(
                f"The tokeniser of {quoted(name, 100)} does not give its tokens' offsets in a "
                "text. Choose another model, or pass its attention to ssa_core.view."
            )
        if len(tokenizer) > (vocabulary_size := model.get_input_embeddings().num_embeddings):
            raise SSAError(
                f"The tokeniser has {len(tokenizer):,} tokens, and {quoted(name, 100)} knows only "
                f"{vocabulary_size:,}. Give the model's own tokeniser."
            )
        self.width: int = model.config.hidden_size
        self.unknown_id: int | None = tokenizer.unk_token_id
        self.max_length = min(tokenizer.model_max_length, _max_positions(model))
        self.trained_length = trained_length  # if it is meant for shorter texts than it takes
        self.config, self.task = model.config, _task_of(model)
        self._special_ids = _special_ids(tokenizer)
        ids, _, is_added = self.tokenise("a")
        ordinary = np.flatnonzero(~is_added)
        self._prefix_ids, self._suffix_ids = ids[: ordinary[0]], ids[ordinary[-1] + 1 :]

    @property
    def device(self) -> torch.device:
        return torch.device(self._model.device)

    def tokenise(self, text: str) -> Subwords:
        with _lock:
            encoding = self._tokenizer(
                text, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False
            )
        ids = np.array(encoding["input_ids"], dtype=np.int32)
        self.require_length(len(ids))
        spans = np.array(encoding["offset_mapping"], dtype=np.intp).reshape(-1, 2)
        return Subwords(ids, spans, np.array(encoding["special_tokens_mask"], dtype=bool))

    def require_length(self, length: int) -> None:
        if length > self.max_length:
            raise SSAError(
                f"The text is too long: it has {length:,} word pieces, and the limit of "
                f"{quoted(self.name, 100)} is {self.max_length:,}. Shorten it, or read it in parts."
            )

    def ids_to_tokens(self, ids: Ids) -> list[str]:
        """Return each subword as the vocabulary writes it."""
        with _lock:
            return list(self._tokenizer.convert_ids_to_tokens(ids.tolist()))

    def decode(self, ids: Sequence[int]) -> str:
        with _lock:
            return str(self._tokenizer.decode(ids))

    def is_special(self, ids: Ids) -> Mask:
        """Mark [CLS], [SEP] and their like, whether the tokeniser added them or they were typed."""
        return np.isin(ids, self._special_ids)

    def is_unknown(self, ids: Ids) -> Mask:
        return np.asarray((ids == self.unknown_id) & ~self.is_special(ids))

    def continuations(self) -> list[str]:
        """The text that each of a decoder's logits would add to a text."""
        tokens = self._model.get_output_embeddings().weight.shape[0]
        # After a word, since a tokeniser may drop the space at the start of a text.
        word = int(self.tokenise("a").ids[len(self._prefix_ids)])
        with _lock:
            start, *texts = self._tokenizer.backend_tokenizer.decode_batch(
                [[word], *([word, token] for token in range(tokens))], skip_special_tokens=False
            )
        return [text.removeprefix(start) for text in texts]

    def attention_windows(self, is_causal: bool) -> list[int]:
        """For each layer, how far a token can see, or 0 for no bound. Empty if none has one."""
        if not (window := getattr(self.config, "sliding_window", None)):
            return []
        kinds = getattr(self.config, "layer_types", None)
        kinds = kinds or ["sliding_attention"] * self.config.num_hidden_layers
        reach = window - 1 if is_causal else window  # a decoder's window counts the token itself
        return [reach if kind == "sliding_attention" else 0 for kind in kinds]

    def batches(self, texts: Sequence[Ids]) -> list[Indices]:
        tokens = _CPU_BATCH_TOKENS if self.device.type == "cpu" else _GPU_BATCH_TOKENS
        # A decoder that classifies finds a text's end by a padding id, which it may not have.
        one_at_a_time = self.task == "label" and is_decoder(self.config.to_dict())
        return batch_by_length(texts, 1 if one_at_a_time else tokens, tokens)

    def padded(self, texts: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        """The ids of a batch and its attention mask, on the model's device."""
        shifted = pad([ids + 1 for ids in texts]).to(self.device)  # 0 pads, but is also a real id
        padding = getattr(self.config, "pad_token_id", None) or 0
        return (shifted - 1).where(shifted > 0, max(padding, 0)), (shifted > 0).long()

    def states(self, texts: Sequence[Ids]) -> Iterator[tuple[int, Floats]]:
        """Yield each text's index, and the last hidden state of each of its subwords.

        The special tokens are added around a text here, and their states are left out.
        """
        wrapped = [np.concatenate([self._prefix_ids, ids, self._suffix_ids]) for ids in texts]
        for rows in self.batches(wrapped):
            with self.running() as model:
                ids, mask = self.padded([wrapped[row] for row in rows])
                output = model.base_model(input_ids=ids, attention_mask=mask, return_dict=True)
                H = output.last_hidden_state[:, len(self._prefix_ids) :].cpu().numpy()
            for row, states in zip(rows.tolist(), H, strict=True):
                yield row, states[: len(texts[row])]

    @contextmanager
    def running(self, with_gradient: bool = False) -> Iterator[Any]:
        """Yield the model in eval mode with eager attention, then restore a user's settings."""
        model = self._model
        with (
            device_context(model.device),
            _lock,
            torch.inference_mode(False),
            torch.set_grad_enabled(with_gradient),
            ExitStack() as undo,
        ):
            for module in (module for module in model.modules() if module.training):
                module.training = False
                undo.callback(setattr, module, "training", True)
            if (original := model.config._attn_implementation) != "eager":
                model.set_attn_implementation("eager")
                undo.callback(model.set_attn_implementation, original)
            yield model


def _task_of(model: Any) -> str | None:
    """Return "label" for a classifier, NEXT_TOKEN for a decoder with its head, or else None."""
    config = model.config
    if any(kind.__name__.endswith("ForSequenceClassification") for kind in type(model).__mro__):
        is_single_label = config.problem_type in (None, "single_label_classification")
        return "label" if is_single_label and config.num_labels > 1 else None
    has_head = is_decoder(config.to_dict()) and model.get_output_embeddings() is not None
    return NEXT_TOKEN if has_head else None


def _special_ids(tokenizer: Any) -> list[int]:
    """[UNK] and [MASK] stand for words, unless the same token also ends a text, as GPT-2's does."""
    marked = {index for index, token in tokenizer.added_tokens_decoder.items() if token.special}
    for_words = {tokenizer.unk_token_id, tokenizer.mask_token_id} - {tokenizer.eos_token_id}
    return sorted((marked | set(tokenizer.all_special_ids)) - for_words)


def _max_positions(model: Any) -> int:
    """Return the longest input. RoBERTa numbers its positions from after the padding id."""
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    positions: int = getattr(model.config, "max_position_embeddings", 512)
    return positions if padding is None else positions - padding - 1
