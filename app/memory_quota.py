"""The memory and disk that visitors take: bounding them, and freeing those of closed tabs."""

import asyncio
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from streamlit import runtime
from streamlit.runtime.uploaded_file_manager import UploadedFile

import allocator
import state
from ssa_core import SSAError
from ssa_core.common import limits
from widgets import access

DEMO_TABLE_BYTES = 25_000_000  # unpacked: 200,000 sentences
DEMO_PNG_PIXELS = 25_000_000  # making a PNG takes about 8 bytes for each
DEMO_BYTES = 800_000_000
LOCAL_BYTES = 3_000_000_000
DEMO_DISK_BYTES = 3_000_000_000  # 200,000 rows of `sentiment-30` take 2.3 GB
LOCAL_DISK_BYTES = 10_000_000_000
SECONDS_AWAY = 20  # a tab that comes back within this time still has its files


class NoRoom(SSAError):
    """Other tabs hold the memory for now, so a later try may succeed."""


@dataclass
class _SessionUsage:
    sizes: dict[str, int] = field(default_factory=dict)
    disk_bytes: int = 0
    last_active: float = field(default_factory=time.monotonic)


_usage: dict[str, _SessionUsage] = {}  # by session
_usage_lock = threading.Lock()
parsing_lock = threading.Lock()  # parsing an upload takes far more memory than what is kept


def max_table_bytes() -> int:
    return min(DEMO_TABLE_BYTES, limits.TABLE_BYTES) if access.read_only() else limits.TABLE_BYTES


def max_png_pixels() -> int:
    return DEMO_PNG_PIXELS if access.read_only() else limits.PNG_PIXELS


def reserve(name: str, size: int) -> None:
    """Count what this visitor is about to keep under a name, or refuse it. 0 releases it."""
    session, is_demo = state.session_id(), access.read_only()
    limit = DEMO_BYTES if is_demo else LOCAL_BYTES
    with _usage_lock:
        if not size and session not in _usage:
            return
        sizes = _usage.setdefault(session, _SessionUsage()).sizes
        others = sum(sum(usage.sizes.values()) for key, usage in _usage.items() if key != session)
        total = others + sum((sizes | {name: size}).values())
        if total > limit and size > sizes.get(name, 0) and (is_demo or others):
            raise NoRoom(
                f"There is no room for this now: all open tabs together may hold {limit / 1e9:g} "
                "GB of tables, files and attention. Take a smaller one, or try again when other "
                f"tabs have been closed for {SECONDS_AWAY} seconds."
            )
        sizes[name] = size


def reserve_disk(size: int) -> None:
    """Count all that this visitor's embeddings take on disk, or refuse it as `reserve` does."""
    session, is_demo = state.session_id(), access.read_only()
    limit = DEMO_DISK_BYTES if is_demo else LOCAL_DISK_BYTES
    with _usage_lock:
        if not size and session not in _usage:
            return
        own = _usage.setdefault(session, _SessionUsage())
        others = sum(usage.disk_bytes for usage in _usage.values()) - own.disk_bytes
        if others + size > limit and size > own.disk_bytes and (is_demo or others):
            raise NoRoom(
                f"These texts cannot be searched. Their embeddings take {size / 1e6:,.0f} MB, and "
                f"all open tabs together may keep {limit / 1e9:g} GB on disk. Take fewer texts, or "
                "choose the table again when other tabs have been closed."
            )
        own.disk_bytes = size


def take_upload(key: str) -> tuple[str, bytes] | None:
    """The name and content of an uploader's file, which Streamlit would keep for the session.

    Give the uploader a new key afterwards.
    """
    if not isinstance(file := state.widget_value(key), UploadedFile):
        return None
    if runtime.exists():
        store: Any = runtime.get_instance().uploaded_file_mgr
        store.remove_file(state.session_id(), file.file_id)
    return file.name, file.getvalue()


async def free_closed_tabs() -> None:
    """Streamlit keeps a closed tab's session until, minutes later, another tab opens or closes."""
    while True:
        await asyncio.sleep(2)
        server, now = runtime.get_instance(), time.monotonic()
        with _usage_lock:
            for session in filter(server.is_active_session, _usage):
                _usage[session].last_active = now
            gone = [
                session for session in _usage if now - _usage[session].last_active > SECONDS_AWAY
            ]
            freed = sum(sum(_usage.pop(session).sizes.values()) for session in gone)
        for session in gone:
            server.close_session(session)
            server.uploaded_file_mgr.remove_session_files(session)
        if freed > 20_000_000:
            await asyncio.sleep(1)  # for their last runs to stop
            await asyncio.to_thread(allocator.release_memory)
