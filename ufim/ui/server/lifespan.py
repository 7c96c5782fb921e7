"""What the server does beside running pages: compile the engine, and free departed visitors' data."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.formparsers import MultiPartParser

from ufim.ui.server.sessions import close_departed_forever

_COMPILE_DELAY_SECONDS = 3


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Starlette would pass any upload of over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    # Plotly uses these as soon as they are in sys.modules, and fails if another thread is still importing them.
    import_module("pandas")
    import_module("polars")
    # The first page is painted before the compiler competes for the interpreter.
    compiling = threading.Timer(_COMPILE_DELAY_SECONDS, _warm_up)
    compiling.daemon = True
    compiling.start()
    cleanup = asyncio.create_task(close_departed_forever())
    yield
    cleanup.cancel()


def _warm_up() -> None:
    from ufim.engine import warm_up_server

    warm_up_server()
