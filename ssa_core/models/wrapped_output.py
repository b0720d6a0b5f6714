"""Reading what a wrapped function returns: checking A and the logits, and taking the gradient."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from ssa_core.backend import TextOutput
from ssa_core.common.arguments import is_sequence, require_list
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError, quoted
from ssa_core.results.validation import as_numbers, checked_weights, notes_on_sums
from ssa_core.store.card import Target, require_label_limits
from ssa_core.tables.in_memory import validate_labels

ALREADY_PROBABILITIES = (
    "The logits look like probabilities, and the softmax is taken of them again. Return the scores "
    "before the softmax, or the log of the probabilities."
)


def checked_labels(given: object) -> list[str]:
    """The names of the logits, as strings."""
    items = require_list(given, "labels")
    labels = validate_labels(items, len(items))
    if len(labels) < 2 or "" in labels or len(set(labels)) < len(labels):
        raise SSAError(
            f"The labels cannot be {quoted(labels)}. Give two or more different names, one for "
            "each logit."
        )
    require_label_limits([Target("label", labels)], "The model")
    return labels


def read(returned: Any, tokens: tuple[str, ...], with_gradient: bool) -> TextOutput:
    """Check and copy `(A, logits)`, or A alone. `with_gradient` adds ∂margin/∂A if it can."""
    is_pair = isinstance(returned, tuple) and len(returned) == 2 and is_sequence(returned[0])
    given_A, given_logits = returned if is_pair else (returned, None)
    try:
        A = checked_weights(_without_batch(as_numbers(given_A, "A"), 2), tokens)
    except SSAError as error:
        raise SSAError(f"{error} The function has to return (A, logits), or A alone.") from None
    logits = np.zeros(0, np.float32) if given_logits is None else _checked_logits(given_logits)
    notes = notes_on_sums(A)
    if len(logits) and (logits > 0).all() and abs(logits.sum() - 1) < 1e-5:
        notes += (ALREADY_PROBABILITIES,)
    gradient = None
    if with_gradient and isinstance(given_A, Tensor) and isinstance(given_logits, Tensor):
        towards, against = np.argsort(-logits, kind="stable")[:2]
        margin = given_logits.flatten()[towards] - given_logits.flatten()[against]
        try:
            gradient = _gradient(margin, given_A, A.shape)
        except RuntimeError as error:
            notes += (f"There is no evidence, since torch raised {quoted(error, 200)}.",)
    return TextOutput(A, logits, margin_gradient=gradient, notes=notes)


def are_close(first: TextOutput, second: TextOutput) -> bool:
    """Whether two outputs differ by no more than rounding does between torch's kernels."""
    pairs = (first.A, second.A), (first.logits, second.logits)
    return all(a.shape == b.shape and np.allclose(a, b, rtol=1e-3, atol=1e-5) for a, b in pairs)


def _without_batch(values: np.ndarray, dimensions: int) -> np.ndarray:
    return values[0] if values.ndim == dimensions + 1 and len(values) == 1 else values


def _checked_logits(given: Any) -> Floats:
    logits = _without_batch(as_numbers(given, "The logits"), 1)
    if logits.size == 1:
        raise SSAError(
            "There is one logit, and each label needs its own. For a single score z before a "
            "sigmoid, return torch.cat([0 * z, z], dim=-1)."
        )
    if logits.ndim != 1 or not logits.size:
        raise SSAError(
            f"The logits have shape {logits.shape}. Return one for each label: (labels,)."
        )
    if not (np.abs(logits) <= np.finfo(np.float32).max).all():
        raise SSAError(
            "Some logits are NaN or infinite. Look for a division by zero, or a log of 0."
        )
    return logits.astype(np.float32)


def _gradient(margin: Tensor, A: Tensor, shape: tuple[int, ...]) -> Floats | None:
    """∂margin/∂A, or None where the margin does not depend on A. No parameter's `grad` changes.

    `A[0]` is a new node, which the logits do not depend on. They do depend on the tensor that it is
    a view of, so that one's gradient is taken, and viewed in the same way.
    """
    base = A if A._base is None or not A._base.requires_grad else A._base
    if not (margin.requires_grad and A.requires_grad):
        return None
    gradient, of_base = torch.autograd.grad(margin, [A, base], retain_graph=True, allow_unused=True)
    if gradient is None and of_base is not None:
        laid_out = of_base.new_empty_strided(base.shape, base.stride()).copy_(of_base)
        gradient = laid_out.as_strided(
            A.shape, A.stride(), A.storage_offset() - base.storage_offset()
        )
    if gradient is None or not (gradient.any() and gradient.isfinite().all()):
        return None
    return gradient.float().cpu().numpy().reshape(shape)
