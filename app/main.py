"""The entry point: `streamlit run app/main.py`."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

sys.path.insert(0, str(Path(__file__).parent))

import allocator
import browser_code
import previews
import warm_up


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    allocator.limit_arenas()
    warm_up.start()
    freeing = asyncio.create_task(_free_closed_tabs())
    yield
    freeing.cancel()


async def _free_closed_tabs() -> None:
    await asyncio.to_thread(warm_up.wait)
    from memory_quota import free_closed_tabs

    await free_closed_tabs()


app = st.App(
    Path(__file__).with_name("navigation.py"),
    lifespan=lifespan,
    routes=[previews.route, browser_code.route],
)
