"""Running a transformer for its logits and attention, with gradients or with heads switched off."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ssa_core.attention import NEXT_TOKEN, SUM_TOLERANCE
from ssa_core.common.arrays import Floats, Ids
from ssa_core.common.errors import SSAError, quoted
from ssa_core.pretrained.transformer import Transformer

# The layer that reads the heads' outputs side by side. Each architecture has its own name for it.
_OUTPUT_PROJECTION = re.compile(
    r"(?i).*(attn|attention)\.(output\.dense|out_lin|c_proj|o_proj|out_proj|Wo|o|dense)"
)


class TransformerOutput(NamedTuple):
    """What a transformer gives for one text."""

    weights: Floats  # (layers, heads, n, n)
    logits: Floats  # empty if it predicts nothing
    evidence: Floats | None = None  # for the likeliest label and against the next


def run_text(transformer: Transformer, ids: Ids, with_evidence: bool) -> TransformerOutput:
    """Run one text. Its evidence is None if torch's graph does not lead through the attention."""
    with transformer.running(with_evidence) as model, ExitStack() as hooks:
        if with_evidence:  # the parameters are frozen, so the graph has to start here
            embeddings = model.get_input_embeddings()
            hooks.enter_context(embeddings.register_forward_hook(_start_graph))
        (logits,), layers = _forward(transformer, model, [ids], with_attention=True)
        gradients: Sequence[Tensor | None] = [None]
        if with_evidence and all(layer.requires_grad for layer in layers):
            best, runner_up = logits.topk(2).values
            gradients = torch.autograd.grad(best - runner_up, layers, allow_unused=True)
        weights, evidence = _stacked(layers, 0, len(ids)), None
        found = [gradient for gradient in gradients if gradient is not None]
        if len(found) == len(layers):
            evidence = _stacked(found, 0, len(ids))
            evidence *= weights
        return TransformerOutput(
            _require_distributions(transformer, weights), _to_numpy(logits), evidence
        )


def run_batch(transformer: Transformer, texts: Sequence[Ids]) -> list[TransformerOutput]:
    with transformer.running() as model:
        logits, layers = _forward(transformer, model, texts, with_attention=True)
        return [
            TransformerOutput(_stacked(layers, row, len(ids)), _to_numpy(logits[row]))
            for row, ids in enumerate(texts)
        ]


def batch_logits(transformer: Transformer, texts: Sequence[Ids], kept: Floats | None) -> Floats:
    """The logits of each text. `kept` is (texts, layers, heads): 0 for a head that is off, or 1."""
    with transformer.running() as model, _scaled_heads(model, kept):
        return _to_numpy(_forward(transformer, model, texts, with_attention=False)[0])


def can_switch_heads_off(transformer: Transformer, ids: Ids, layers: int, heads: int) -> bool:
    """Test on one text that scaling the output projection's input is scaling a head's attention.

    If so, the margin's gradient by a head's factor is that head's summed evidence.
    """
    if (evidence := run_text(transformer, ids, with_evidence=True).evidence) is None:
        return False
    with transformer.running(with_gradient=True) as model:
        factors = torch.ones(1, layers, heads, device=model.device, requires_grad=True)
        try:
            with _scaled_heads(model, factors):
                (logits,), _ = _forward(transformer, model, [ids], with_attention=False)
            best, runner_up = logits.topk(2).values
            (gradient,) = torch.autograd.grad(best - runner_up, factors)
        except (IndexError, RuntimeError):  # no projection, or one of another shape
            return False
        expected = evidence.sum(axis=(2, 3))
        return np.allclose(_to_numpy(gradient[0]), expected, atol=0.05 * np.abs(expected).max())


def _forward(
    transformer: Transformer, model: Any, texts: Sequence[Ids], with_attention: bool
) -> tuple[Tensor, Sequence[Tensor]]:
    ids, mask = transformer.padded(texts)

    def last_token_alone(_: object, inputs: tuple[Tensor]) -> Tensor:
        return inputs[0][torch.arange(len(texts)), mask.sum(dim=1) - 1, None]

    with ExitStack() as hooks:
        if transformer.task == NEXT_TOKEN:  # logits at every position would be slow and large
            head = model.get_output_embeddings()
            hooks.enter_context(head.register_forward_pre_hook(last_token_alone))
        output = (model if transformer.task else model.base_model)(
            input_ids=ids, attention_mask=mask, output_attentions=with_attention, return_dict=True
        )
    layers, n = output.get("attentions") or (), ids.shape[1]
    shapes = {None if layer is None else layer.shape[1:] for layer in layers}
    if with_attention and (len(shapes) != 1 or (shapes.pop() or ())[1:] != (n, n)):
        raise SSAError(
            f"{quoted(transformer.name, 100)} does not give an attention matrix for each head. "
            "Choose a model such as BERT, DistilBERT or GPT-2."
        )
    logits = output.logits.flatten(1) if transformer.task else torch.zeros(len(texts), 0)
    return logits, layers


def _start_graph(module: object, inputs: object, output: Tensor) -> Tensor:
    return output.detach().requires_grad_().clone()  # some models then add to it in place


@contextmanager
def _scaled_heads(model: Any, factors: Floats | Tensor | None) -> Iterator[None]:
    """Multiply each head's output by its factor. A call is a layer: ALBERT reuses one module."""
    calls = count()

    def scale(_: object, inputs: tuple[Tensor]) -> Tensor:
        (joined,) = inputs  # (texts, n, heads × width)
        of_layer = torch.as_tensor(factors).to(joined)[:, next(calls)]
        by_head = torch.unflatten(joined, -1, (of_layer.shape[1], -1))
        return (by_head * of_layer[:, None, :, None]).flatten(2)

    with ExitStack() as hooks:
        for name, module in model.named_modules() if factors is not None else ():
            if _OUTPUT_PROJECTION.fullmatch(name):
                hooks.enter_context(module.register_forward_pre_hook(scale))
        yield


def _stacked(layers: Sequence[Tensor], row: int, n: int) -> Floats:
    """One text's matrices without padding, of shape (layers, heads, n, n)."""
    return _to_numpy(torch.stack([layer.detach()[row, :, :n, :n] for layer in layers]))


def _to_numpy(tensor: Tensor) -> Floats:
    return tensor.detach().float().cpu().numpy()


def _require_distributions(transformer: Transformer, weights: Floats) -> Floats:
    if not (weights.min() >= 0 and np.abs(weights.sum(axis=-1) - 1).max() <= SUM_TOLERANCE):
        raise SSAError(
            f"The attention that {quoted(transformer.name, 100)} gives is no distribution: its "
            "rows do not sum to 1. Choose a model such as BERT, DistilBERT or GPT-2."
        )
    return weights
