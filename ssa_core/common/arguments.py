"""Checks of a caller's arguments, so that a wrong type raises SSAError and is never guessed at."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar

from ssa_core.common.errors import SSAError, choose_from, quoted

T = TypeVar("T")


def describe_value(value: object) -> str:
    """Describe a wrong value for an error message, as in 'a dict' or 'the int "3"'."""
    if value is None:
        return "None"
    kind = type(value).__name__
    if isinstance(value, str | Real):
        return f"the {kind} {quoted(value, 30)}"
    return f"{'an' if kind[0] in 'AEIOUaeiou' else 'a'} {kind}"


def require_list(value: Any, name: str, ordered: bool = True) -> list[Any]:
    """Return the items of a list, a Series, an array or any other iterable of one dimension.

    A set is accepted only if `ordered` is false, that is, if the items are not paired with others.
    """
    wanted = f"{name} must be a list of {name}"
    if isinstance(value, Mapping) or hasattr(type(value), "columns"):
        raise SSAError(
            f"{wanted}, not {describe_value(value)}. "
            'Pass one of its columns, as in table["column"].'
        )
    shape = getattr(value, "shape", None)
    if isinstance(shape, tuple) and len(shape) != 1:
        raise SSAError(f"{wanted}, not an array of shape {tuple(shape)}. Pass one dimension of it.")
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise SSAError(f"{wanted}, not {describe_value(value)}. Put even one in brackets.")
    if ordered and isinstance(value, set | frozenset):
        raise SSAError(f"{wanted}, not a set, which has no order. Pass a list.")
    return list(value.tolist() if hasattr(value, "tolist") else value)


def is_sequence(value: Any) -> bool:
    """Tell whether a value is a list or an array, and not one number or one string."""
    is_scalar = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar


def as_list(value: Any) -> list[Any]:
    """Convert a list or an array to a list, and wrap any other value in one."""
    native = value.tolist() if hasattr(value, "tolist") else value
    return list(native) if is_sequence(native) else [native]


def require_int(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise SSAError(f"{name} cannot be {describe_value(value)}. Give a whole number.")
    return int(value)


def require_float(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise SSAError(f"{name} cannot be {describe_value(value)}. Give a number.")
    try:
        return float(value)
    except OverflowError:
        return math.inf


def require_range(value: float, low: float, high: float, name: str) -> None:
    if not low <= value <= high:
        raise SSAError(f"{name} cannot be {value}. Choose a value from {low} to {high}.")


def require_index(value: object, count: int, what: str) -> int:
    """Check that `value` is an index from 0 to `count` - 1."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) < count:
        in_range = f"Give a whole number from 0 to {count - 1}."
        remedy = in_range if count > 1 else choose_from(map(str, range(count)))
        raise SSAError(f"There is no {what} {quoted(value)}. {remedy}")
    return int(value)


def require_choice(value: object, choices: Collection[str], what: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise SSAError(f"There is no {what} {quoted(value)}. {choose_from(choices)}")
    return value


def require_type(value: object, kind: type[T], name: str, remedy: str) -> T:
    if not isinstance(value, kind):
        raise SSAError(f"{name} cannot be {describe_value(value)}. {remedy}")
    return value
