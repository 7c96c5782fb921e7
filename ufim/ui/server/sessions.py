"""What the server holds for each visitor, and its release. Streamlit drops a session only when a later one ends."""

import asyncio
import ctypes
import gc
import platform
import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime, get_instance
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx

_CHECK_SECONDS = 1
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


@dataclass
class Visitor:
    last_seen: float
    session_store: dict[str, Any] = field(default_factory=dict)
    session: AppSession | None = None


_visitors: dict[str, Visitor] = {}


def session_store() -> dict[str, Any]:
    """Where this visitor's data and results are kept. A session-scoped cache would lose them on each reconnection.

    Streamlit keeps the last session's callbacks alive for ever, so no callback may refer to anything in here.
    """
    context = get_script_run_ctx()
    assert context is not None, "Pages run in a session."
    return _visitors.setdefault(context.session_id, Visitor(time.monotonic())).session_store


async def close_departed_forever() -> None:
    if _GLIBC:  # By default each thread gets a malloc arena, and only the first arena shrinks.
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    # Past its full time to live, Streamlit hides a session even from close_session.
    timeout = st.get_option("server.disconnectedSessionTTL") / 2
    closed = False
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        closed_before, closed = closed, close_departed(get_instance(), _visitors, time.monotonic(), timeout)
        if closed_before and not closed:
            _return_memory()


def close_departed(runtime: Runtime, visitors: dict[str, Visitor], now: float, timeout: float) -> bool:
    """Forget one visitor who has been gone for longer than `timeout`, and say whether there was any.

    One at a time: two closings in a row would make Streamlit drop a file that someone else is about to download.
    """
    for key, visitor in list(visitors.items()):
        if session := runtime.get_app_session(key):
            visitor.last_seen, visitor.session = now, session
    gone = next((key for key, visitor in list(visitors.items()) if now - visitor.last_seen > timeout), None)
    if gone is None:
        return False
    runtime.close_session(gone)
    if session := visitors.pop(gone).session:
        session.session_state.clear()  # It holds the uploaded files.
    return True


def _return_memory() -> None:
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
