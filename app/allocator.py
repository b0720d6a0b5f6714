"""Keeping the server's size near what it uses. Only glibc needs to be told."""

import ctypes
import gc
from contextlib import suppress

_M_ARENA_MAX = -8


def share_pools() -> None:
    """Each run is a thread, and threads would have eight pools a core, each keeping its peak."""
    _call("mallopt", _M_ARENA_MAX, 1)


def give_back() -> None:
    gc.collect()
    _call("malloc_trim", 0)


def _call(function: str, *arguments: int) -> None:
    with suppress(OSError, AttributeError):
        getattr(ctypes.CDLL("libc.so.6"), function)(*arguments)
