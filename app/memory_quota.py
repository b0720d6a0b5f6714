"""The memory that visitors' files take: a bound on it all, and freeing that of closed tabs."""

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
DEMO_BYTES = 800_000_000
OWN_BYTES = 3_000_000_000
SECONDS_AWAY = 20  # a tab that comes back within this time still has its files


class NoRoom(SSAError):
    """For now: other tabs hold it."""


@dataclass
class _Held:
    sizes: dict[str, int] = field(default_factory=dict)
    seen: float = field(default_factory=time.monotonic)


_held: dict[str, _Held] = {}  # by session
_counting = threading.Lock()
reading = threading.Lock()  # one upload at a time: that takes far more memory than what is kept


def table_bytes() -> int:
    return min(DEMO_TABLE_BYTES, limits.TABLE_BYTES) if access.read_only() else limits.TABLE_BYTES


def hold(name: str, size: int) -> None:
    """Count what this visitor is about to keep under a name, or refuse it. 0 lets it go."""
    session, is_demo = state.session(), access.read_only()
    most = DEMO_BYTES if is_demo else OWN_BYTES
    with _counting:
        own = _held.setdefault(session, _Held()).sizes
        others = sum(sum(held.sizes.values()) for key, held in _held.items() if key != session)
        total = others + sum((own | {name: size}).values())
        if total > most and size > own.get(name, 0) and (is_demo or others):
            raise NoRoom(
                f"There is no room for this now: all open tabs together may hold {most / 1e9:g} GB "
                "of tables and files. Take a smaller sample, or try again when other tabs have "
                f"been closed for {SECONDS_AWAY} seconds."
            )
        own[name] = size


def take_upload(key: str) -> tuple[str, bytes] | None:
    """The name and content of an uploader's file, which Streamlit would keep for the session.

    Give the uploader a new key afterwards.
    """
    if not isinstance(file := state.widget(key), UploadedFile):
        return None
    if runtime.exists():
        store: Any = runtime.get_instance().uploaded_file_mgr
        store.remove_file(state.session(), file.file_id)
    return file.name, file.getvalue()


async def free_closed_tabs() -> None:
    """Streamlit keeps a closed tab's session until, minutes later, another tab opens or closes."""
    while True:
        await asyncio.sleep(2)
        server, now = runtime.get_instance(), time.monotonic()
        with _counting:
            for session in filter(server.is_active_session, _held):
                _held[session].seen = now
            gone = [session for session in _held if now - _held[session].seen > SECONDS_AWAY]
            freed = sum(sum(_held.pop(session).sizes.values()) for session in gone)
        for session in gone:
            server.close_session(session)
            server.uploaded_file_mgr.remove_session_files(session)
        if freed > 20_000_000:
            await asyncio.sleep(1)  # for their last runs to stop
            await asyncio.to_thread(allocator.give_back)
