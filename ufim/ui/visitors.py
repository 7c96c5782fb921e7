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
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SWEEP_SECONDS = 2


@dataclass
class Visitor:
    last_seen: float
    belongings: dict[str, Any] = field(default_factory=dict)


_visitors: dict[str, Visitor] = {}


def belongings() -> dict[str, Any]:
    """This visitor's own place for large things. Session state would do, but the last session to end keeps its own."""
    context = get_script_run_ctx()
    assert context is not None, "Pages run in a session."
    return _visitors.setdefault(context.session_id, Visitor(time.monotonic())).belongings


async def sweep() -> None:
    # Past its full time to live, Streamlit hides a session even from close_session.
    patience = st.get_option("server.disconnectedSessionTTL") / 2
    closed = False
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        if closed:
            _return_memory()
        closed = close_departed(get_instance(), _visitors, time.monotonic(), patience)


def close_departed(runtime: Runtime, visitors: dict[str, Visitor], now: float, patience: float) -> bool:
    """Forget the visitors who have been gone for longer than `patience`, and say whether there were any."""
    closed = False
    for session, visitor in list(visitors.items()):
        if runtime.is_active_session(session):
            visitor.last_seen = now
        elif now - visitor.last_seen > patience:
            _close(runtime, session)
            del visitors[session]
            closed = True
    return closed


def _close(runtime: Runtime, session: str) -> None:
    """Close a session, and empty it too.

    Streamlit's sending loop keeps the last session that it served, whose widgets' callbacks lead to the visitor's data.
    Nothing public reaches them.
    """
    held = runtime._session_mgr.get_session_info(session)
    runtime.close_session(session)
    if held:
        held.session.session_state.clear()
        held.session.session_state._new_widget_state.widget_metadata.clear()


def _return_memory() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # which otherwise keeps what each thread has freed
        ctypes.CDLL(None).malloc_trim(0)
