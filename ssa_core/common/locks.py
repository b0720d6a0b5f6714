"""Locks that a forked worker can still take."""

import os
import threading


def fork_safe_lock() -> "threading.RLock":
    """Make a long-lived lock that is released in a forked child, where its holder is gone."""
    lock = threading.RLock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lock._at_fork_reinit)  # type: ignore[attr-defined]
    return lock
