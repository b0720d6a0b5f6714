"""Reading parsed JSON back into dataclasses, with its types checked."""

import math
import types
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

_type_hints = cache(get_type_hints)


def from_json(kind: Any, value: object) -> Any:
    """Convert parsed JSON to the annotated type `kind`, or raise TypeError or ValueError."""
    if isinstance(kind, types.UnionType):  # only ever `X | None`
        return None if value is None else from_json(get_args(kind)[0], value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = _type_hints(kind)
        return kind(**{key: from_json(hints[key], value[key]) for key in hints if key in value})
    if get_origin(kind) is list and isinstance(value, list):
        return [from_json(get_args(kind)[0], item) for item in value]
    if kind is float and isinstance(value, int | float) and abs(value) < math.inf:
        return float(value)
    if kind is str and isinstance(value, str):
        return value.encode().decode()  # refuses a lone surrogate
    if kind in (int, bool) and type(value) is kind:
        return value
    raise TypeError(f"{value!r:.40} is not {kind}")
