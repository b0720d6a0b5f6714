"""The entry point: `streamlit run app/main.py`."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

sys.path.insert(0, str(Path(__file__).parent))

import warm_up


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    warm_up.start()
    yield


app = st.App(Path(__file__).with_name("navigation.py"), lifespan=lifespan)
