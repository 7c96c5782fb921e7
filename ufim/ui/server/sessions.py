"""What the server holds for each open tab, and its release. Streamlit drops a session only when a later one ends."""

import asyncio
import ctypes
import gc
import platform
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime, get_instance
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ufim.ui.server.browsers import COOKIE, Browser, browser_of, drop_expired
from ufim.ui.server.downloads import release_downloads

_CHECK_SECONDS = 1
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


@dataclass
class Visitor:
    """One session. A session-scoped cache would lose all this on each reconnection."""

    key: str
    cookie: str
    last_seen: float
    session: AppSession | None = None
    tab: Any = None
    """See `ufim.ui.state.tab`."""

    @property
    def browser(self) -> Browser:
        return browser_of(self.cookie)

    @property
    def cache(self) -> dict[str, Any]:
        """Results that can be computed again. Streamlit keeps callbacks alive for ever, so none may refer to these."""
        return self.browser.caches.setdefault(self.key, {})


_visitors: dict[str, Visitor] = {}


def visitor() -> Visitor:
    context = get_script_run_ctx()
    assert context is not None, "Pages run in a session."
    key = context.session_id
    if key not in _visitors:
        _visitors[key] = Visitor(key, st.context.cookies.get(COOKIE) or key, time.monotonic())
    return _visitors[key]


def release_uploaded_files(files: Iterable[UploadedFile]) -> None:
    """Streamlit would hold them until the tab closes, outside the cap on what all visitors hold."""
    for file in files:
        get_instance().uploaded_file_mgr.remove_file(visitor().key, file.file_id)  # type: ignore[attr-defined]


async def close_departed_forever() -> None:
    if _GLIBC:  # By default each thread gets a malloc arena, and only the first arena shrinks.
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    # Past its full time to live, Streamlit hides a session even from close_session.
    timeout = st.get_option("server.disconnectedSessionTTL") / 2
    closed = False
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        now = time.monotonic()
        closed_before, closed = closed, close_departed(get_instance(), _visitors, now, timeout) | drop_expired(now)
        if closed_before and not closed:
            _return_memory()


def close_departed(runtime: Runtime, visitors: dict[str, Visitor], now: float, timeout: float) -> bool:
    """Forget the sessions that have been gone for longer than `timeout`, and say whether there were any."""
    closed = False
    for key, each in list(visitors.items()):
        if session := runtime.get_app_session(key):
            each.session = session
            each.last_seen = now
            each.browser.last_seen = now
        elif now - each.last_seen > timeout:
            runtime.close_session(key)
            release_downloads(runtime, key)
            del visitors[key]
            each.browser.caches.pop(key, None)
            if each.session:
                each.session.session_state.clear()  # It holds the uploaded files.
            closed = True
    return closed


def _return_memory() -> None:
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
