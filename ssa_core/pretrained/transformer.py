"""A loaded transformer: its subwords, its heads' attention and its last hidden states."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch

from ssa_core.common.arrays import Floats, Ids, Indices, Mask
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock
from ssa_core.network.batches import batch_by_length, pad
from ssa_core.network.devices import device_context

CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 1_024, 16_384  # subwords in a batch

_lock = fork_safe_lock()  # neither a tokeniser nor a model is safe to share


class Subwords(NamedTuple):
    """A text as a transformer tokenises it."""

    ids: Ids
    spans: Indices  # (subwords, 2): the start and end of each in the text
    is_special: Mask  # true for the tokens that the tokeniser adds, such as [CLS]


class Transformer:
    def __init__(self, name: str, model: Any, tokenizer: Any) -> None:
        self.name, self._model, self._tokenizer = name, model, tokenizer
        if not getattr(tokenizer, "is_fast", False):
            raise SSAError(
                f"The tokeniser of {quoted(name, 100)} does not tell where its pieces stand in a "
                "text. Choose another model, or pass its attention to ssa_core.view."
            )
        if len(tokenizer) > (vocabulary_size := model.get_input_embeddings().num_embeddings):
            raise SSAError(
                f"The tokeniser has {len(tokenizer):,} pieces, and {quoted(name, 100)} knows only "
                f"{vocabulary_size:,}. Give the model's own tokeniser."
            )
        self.width: int = model.config.hidden_size
        self.unknown_id: int | None = tokenizer.unk_token_id
        self.max_length = min(tokenizer.model_max_length, _max_positions(model))
        ids, _, is_special = self.tokenise("a")
        ordinary = np.flatnonzero(~is_special)
        self._prefix_ids, self._suffix_ids = ids[: ordinary[0]], ids[ordinary[-1] + 1 :]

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

    def first_token_attention(self, ids: Ids) -> Floats:
        """Return the first token's attention, of shape (layers, heads, subwords)."""
        with self._inference_mode() as model:
            batch = torch.tensor(ids[None], dtype=torch.int64, device=model.device)
            layers = model(input_ids=batch, output_attentions=True, return_dict=True).attentions
            if not layers or any(A.shape[2:] != (len(ids), len(ids)) for A in layers):
                raise SSAError(
                    f"{quoted(self.name, 100)} does not give an attention matrix for each head. "
                    "Choose a model such as BERT, RoBERTa or DistilBERT."
                )
            return torch.stack([A[0, :, 0] for A in layers]).float().cpu().numpy()

    def states(self, texts: Sequence[Ids]) -> Iterator[tuple[int, Floats]]:
        """Yield each text's index, and the last hidden state of each of its subwords.

        The special tokens are added around a text here, and their states are left out.
        """
        wrapped = [np.concatenate([self._prefix_ids, ids, self._suffix_ids]) for ids in texts]
        batch_size = CPU_BATCH_TOKENS if self._model.device.type == "cpu" else GPU_BATCH_TOKENS
        for rows in batch_by_length(wrapped, batch_size, batch_size):
            shifted = pad([wrapped[row] + 1 for row in rows])  # 0 pads, but is also a real id
            with self._inference_mode() as model:
                mask = (shifted > 0).to(model.device)
                ids = (shifted - 1).to(model.device).where(mask, model.config.pad_token_id or 0)
                output = model(input_ids=ids, attention_mask=mask.long(), return_dict=True)
                H = output.last_hidden_state[:, len(self._prefix_ids) :].cpu().numpy()
            for row, states in zip(rows.tolist(), H, strict=True):
                yield row, states[: len(texts[row])]

    @contextmanager
    def _inference_mode(self) -> Iterator[Any]:
        """Yield the model in eval mode with eager attention, then restore a user's settings."""
        model = self._model
        with device_context(model.device), _lock, torch.no_grad(), ExitStack() as undo:
            for module in (module for module in model.modules() if module.training):
                module.training = False
                undo.callback(setattr, module, "training", True)
            if (original := model.config._attn_implementation) != "eager":
                model.set_attn_implementation("eager")
                undo.callback(model.set_attn_implementation, original)
            yield model


def _max_positions(model: Any) -> int:
    """Return the longest input. RoBERTa numbers its positions from after the padding id."""
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    positions: int = getattr(model.config, "max_position_embeddings", 512)
    return positions if padding is None else positions - padding - 1
