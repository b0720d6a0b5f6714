"""A loaded transformer: its word pieces, its heads' attention, and its last states."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch

from ssa_core.common.arrays import Floats, Ids, Indices, Mask
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.locks import fork_safe_lock
from ssa_core.network.batches import by_length, pad
from ssa_core.network.devices import using

CPU_PIECES, GPU_PIECES = 1_024, 16_384  # in a batch

_lock = fork_safe_lock()  # neither a tokeniser nor a model is safe to share


class Subwords(NamedTuple):
    """A text as a transformer cuts it."""

    ids: Ids
    spans: Indices  # (pieces, 2): where each stands in the text
    is_special: Mask  # those that it adds, such as [CLS]


class Transformer:
    def __init__(self, name: str, model: Any, tokenizer: Any) -> None:
        self.name, self._model, self._tokenizer = name, model, tokenizer
        if not getattr(tokenizer, "is_fast", False):
            raise SSAError(
                f"The tokeniser of {quoted(name, 100)} does not tell where its pieces stand in a "
                "text. Choose another model, or pass its attention to ssa_core.view."
            )
        if len(tokenizer) > (known := model.get_input_embeddings().num_embeddings):
            raise SSAError(
                f"The tokeniser has {len(tokenizer):,} pieces, and {quoted(name, 100)} knows only "
                f"{known:,}. Give the model's own tokeniser."
            )
        self.width: int = model.config.hidden_size
        self.unknown: int | None = tokenizer.unk_token_id
        self.longest = min(tokenizer.model_max_length, _positions(model))
        ids, _, is_special = self.cut("a")
        own = np.flatnonzero(~is_special)
        self._before, self._after = ids[: own[0]], ids[own[-1] + 1 :]

    def cut(self, text: str) -> Subwords:
        with _lock:
            found = self._tokenizer(
                text, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False
            )
        ids = np.array(found["input_ids"], dtype=np.int32)
        self.require_room(len(ids))
        spans = np.array(found["offset_mapping"], dtype=np.intp).reshape(-1, 2)
        return Subwords(ids, spans, np.array(found["special_tokens_mask"], dtype=bool))

    def require_room(self, pieces: int) -> None:
        if pieces > self.longest:
            raise SSAError(
                f"The text is too long: it has {pieces:,} word pieces, and the limit of "
                f"{quoted(self.name, 100)} is {self.longest:,}. Shorten it, or read it in parts."
            )

    def spelled(self, ids: Ids) -> list[str]:
        """Each piece as the vocabulary writes it."""
        with _lock:
            return list(self._tokenizer.convert_ids_to_tokens(ids.tolist()))

    def decoded(self, ids: Sequence[int]) -> str:
        with _lock:
            return str(self._tokenizer.decode(ids))

    def first_rows(self, ids: Ids) -> Floats:
        """The first token's attention, of shape (layers, heads, pieces)."""
        with self._running() as model:
            batch = torch.tensor(ids[None], dtype=torch.int64, device=model.device)
            layers = model(input_ids=batch, output_attentions=True, return_dict=True).attentions
            if not layers or any(A.shape[2:] != (len(ids), len(ids)) for A in layers):
                raise SSAError(
                    f"{quoted(self.name, 100)} does not give an attention matrix for each head. "
                    "Choose a model such as BERT, RoBERTa or DistilBERT."
                )
            return torch.stack([A[0, :, 0] for A in layers]).float().cpu().numpy()

    def states(self, texts: Sequence[Ids]) -> Iterator[tuple[int, Floats]]:
        """Each text's index, and the last layer's state for each of its own pieces.

        The special pieces are put around a text here, and their states are left out.
        """
        whole = [np.concatenate([self._before, ids, self._after]) for ids in texts]
        most = CPU_PIECES if self._model.device.type == "cpu" else GPU_PIECES
        for rows in by_length(whole, most, most):
            shifted = pad([whole[row] + 1 for row in rows])  # since 0 is one of its own ids
            with self._running() as model:
                is_piece = (shifted > 0).to(model.device)
                ids = (shifted - 1).to(model.device).where(is_piece, model.config.pad_token_id or 0)
                H = model(input_ids=ids, attention_mask=is_piece.long(), return_dict=True)
                found = H.last_hidden_state[:, len(self._before) :].cpu().numpy()
            for row, own in zip(rows.tolist(), found, strict=True):
                yield row, own[: len(texts[row])]

    @contextmanager
    def _running(self) -> Iterator[Any]:
        """A model that a user has loaded is put back as it was."""
        model = self._model
        with using(model.device), _lock, torch.no_grad(), ExitStack() as undo:
            for module in (module for module in model.modules() if module.training):
                module.training = False
                undo.callback(setattr, module, "training", True)
            if (theirs := model.config._attn_implementation) != "eager":
                model.set_attn_implementation("eager")
                undo.callback(model.set_attn_implementation, theirs)
            yield model


def _positions(model: Any) -> int:
    """RoBERTa numbers its positions from after its padding's id."""
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    most: int = getattr(model.config, "max_position_embeddings", 512)
    return most if padding is None else most - padding - 1
