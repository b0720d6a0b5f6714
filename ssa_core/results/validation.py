"""Checking the tokens and attention weights that a user brings."""

from typing import Any

import numpy as np

from ssa_core.attention import sums_to_one
from ssa_core.common import limits
from ssa_core.common.arguments import describe_value, require_list, require_type
from ssa_core.common.arrays import Floats
from ssa_core.common.errors import SSAError, quoted
from ssa_core.common.formatting import count, format_number, truncate
from ssa_core.patterns import Patterns
from ssa_core.text import subwords
from ssa_core.text.normalise import replace_surrogates

MAX_NAME_LENGTH = 80


def checked_name(name: object) -> str:
    return truncate(require_type(name, str, "name", "Give a string."), MAX_NAME_LENGTH)


def checked_tokens(given: object) -> tuple[str, ...]:
    tokens = require_list(given, "tokens")
    if not 1 <= len(tokens) <= limits.TEXT_TOKENS:
        raise SSAError(
            f"There are {len(tokens):,} tokens. Give at least one, and no more than the limit of "
            f"{limits.TEXT_TOKENS:,}."
        )
    for index, token in enumerate(tokens):
        require_type(
            token, str, f"tokens[{index}]", "Give each token as a string, and not as its id."
        )
    if (characters := sum(map(len, tokens))) > limits.TEXT_CHARACTERS:
        raise SSAError(
            f"The tokens have {characters:,} characters, and the limit is "
            f"{limits.TEXT_CHARACTERS:,}. View the text in parts."
        )
    return tuple(replace_surrogates(str(token)) for token in tokens)


def checked_weights(given: object, tokens: tuple[str, ...]) -> Floats:
    A = as_numbers(given, "A")
    _require_shape(A.shape, len(tokens))
    return _require_weights(np.atleast_2d(A), tokens)


def checked_patterns(A: np.ndarray, tokens: tuple[str, ...]) -> Patterns:
    """Take (heads, n, n), (layers, heads, n, n), or that with a batch of one after the layers."""
    n = len(tokens)
    if A.ndim > 5 or A.shape[-2:] != (n, n) or 0 in A.shape:
        is_batch_of_hops = A.ndim == 3 and A.shape[1] != A.shape[2] == n
        remedy = "Check for padding, or for special tokens that the list lacks."
        raise SSAError(
            f"A has shape {A.shape}, but for {count(n, 'token')} it must be (r, {n}) for hops, or "
            f"(heads, {n}, {n}) or (layers, heads, {n}, {n}) for a transformer. "
            + ("Take one text out of the batch, as in A[0]." if is_batch_of_hops else remedy)
        )
    if A.ndim == 5 and A.shape[1] != 1:
        raise SSAError(
            f"A has shape {A.shape}, which is a batch of {A.shape[1]:,} texts. Take one text out "
            "of each layer, as in [layer[0] for layer in A]."
        )
    shape = -1, *A.shape[-3:]
    if A.size > limits.PATTERN_VALUES or A.shape[-3] > limits.HOPS or A.size > limits.HEADS * n * n:
        raise SSAError(
            f"A has shape {A.shape}. The limits are {limits.HOPS} heads in a layer, "
            f"{limits.HEADS:,} in all, and {limits.PATTERN_VALUES:,} weights. Choose some layers."
        )
    weights = _require_weights(A, tokens).reshape(shape)
    is_causal = n > 1 and not np.triu(weights.any(axis=(0, 1)), 1).any()
    is_special = np.array([subwords.is_special(token) for token in tokens])
    is_special[0] |= is_causal
    return Patterns(weights, is_special, is_causal)


def _require_weights(A: np.ndarray, tokens: tuple[str, ...]) -> Floats:
    too_large = np.float32(limits.WEIGHT) < A
    faults = {
        "Look for a row that was masked whole before the softmax.": ~np.isfinite(A),
        "A weight cannot be negative: pass them after the softmax, not the scores.": A < 0,
        f"The limit for a weight is {limits.WEIGHT:,}: scale them down.": too_large,
    }
    for remedy, wrong in faults.items():
        if wrong.any():
            place = tuple(map(int, np.unravel_index(wrong.argmax(), A.shape)))
            value = "NaN" if np.isnan(A[place]) else f"{A[place]:g}"
            raise SSAError(f"A{list(place)} is {value}, at {quoted(tokens[place[-1]])}. {remedy}")
    return A.astype(np.float32)


def as_numbers(given: object, name: str) -> np.ndarray:
    """An array of real numbers, from nested lists, an array, or tensors on any device."""
    try:
        array = np.asarray(_without_tensors(given))
        if array.dtype == object:  # as pandas' own types give
            array = np.asarray(array.tolist())
    except (RuntimeError, TypeError, ValueError):
        raise SSAError(
            f"{name} is not a matrix: its rows differ in length, or hold no numbers. "
            "Give each row one number for each token."
        ) from None
    if array.dtype.kind not in "fiub":
        found = describe_value(given) if array.ndim == 0 else f"values of type {array.dtype.name}"
        raise SSAError(f"{name} must hold real numbers, not {found}. Give a matrix of weights.")
    return array


def _without_tensors(value: Any) -> Any:
    if hasattr(value, "detach"):  # NumPy has no bfloat16, and takes no gradient and no GPU
        tensor = value.detach().cpu().to_dense()
        is_half = tensor.is_floating_point() and tensor.itemsize < 4
        return (tensor.float() if is_half else tensor).numpy()
    if isinstance(value, list | tuple) and not all(isinstance(x, float | int) for x in value):
        return [np.nan if item is None else _without_tensors(item) for item in value]
    return value


def _require_shape(shape: tuple[int, ...], n: int) -> None:
    wanted = f"A has shape {shape}, but for {count(n, 'token')} it must be (r, {n}) or ({n},)."
    if len(shape) > 2:
        first_query = ", ".join([*["0"] * (len(shape) - 3), ":", "0"])
        raise SSAError(
            f"{wanted} Take one text out of a batch, as in A[0], or one query out of multi-head "
            f"attention, as in A[{first_query}]."
        )
    if len(shape) == 2 and shape[0] == n != shape[1]:
        raise SSAError(f"{wanted} It looks transposed: a row is a hop, so pass A.T.")
    if not shape or shape[-1] != n or 0 in shape:
        raise SSAError(f"{wanted} Check for padding, or for special tokens that the list lacks.")
    if len(shape) == 2 and shape[0] > limits.HOPS:
        raise SSAError(f"A has {shape[0]:,} rows, and the limit is {limits.HOPS}. Choose some.")


def notes_on_patterns(patterns: Patterns) -> tuple[str, ...]:
    """A note if some query's weights do not sum to 1."""
    n = len(patterns.is_special)
    if sums_to_one(patterns.weights.reshape(-1, n)).all():
        return ()
    note = "Not every query's weights sum to 1. They are shown as given."
    if sums_to_one(patterns.weights.mT.reshape(-1, n)).all():
        note += " The columns do sum to 1, so the last two axes may be swapped."
    return (note,)


def notes_on_sums(A: Floats) -> tuple[str, ...]:
    """A note if some rows do not sum to 1."""
    if (is_normalised := sums_to_one(A)).all():
        return ()
    first = int(is_normalised.argmin())
    note = (
        f"Not every row sums to 1 ({count(int((~is_normalised).sum()), 'row')} of {len(A)}; hop "
        f"{first + 1} sums to {format_number(float(A[first].sum()))}). The weights are shown as "
        "given, and P is only meant for rows that do."
    )
    if len(A) > 1 and sums_to_one(A.T).all():
        note += " The columns do sum to 1, so the matrix may be transposed."
    return (note,)
