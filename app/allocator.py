"""Keeping the server's size near what it uses. Only glibc needs to be told."""

import ctypes
import gc
from contextlib import suppress

_M_ARENA_MAX = -8


def limit_arenas() -> None:
    """Each run is a thread, and glibc would keep eight arenas a core, each at its peak size."""
    _call("mallopt", _M_ARENA_MAX, 1)


def release_memory() -> None:
    gc.collect()
    _call("malloc_trim", 0)


def _call(function: str, *arguments: int) -> None:
    with suppress(OSError, AttributeError):
        getattr(ctypes.CDLL("libc.so.6"), function)(*arguments)
