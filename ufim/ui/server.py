"""What the server does beside running pages: compile the engine, turn other sites away, free what visitors leave."""

import asyncio
import gc
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import Runtime, get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SWEEP_SECONDS = 2
_HEAD_START_SECONDS = 3
_last_seen: dict[str, float] = {}


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # The first page is painted before the compiler competes for the interpreter.
    compiling = threading.Timer(_HEAD_START_SECONDS, _compile)
    compiling.daemon = True
    compiling.start()
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


def note_visitor() -> None:
    if context := get_script_run_ctx():
        _last_seen[context.session_id] = time.monotonic()


def same_origin_only(app: ASGIApp) -> ASGIApp:
    """Refuse a socket that another site's page opens. Streamlit would ask a public service before refusing it."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                return await send({"type": "websocket.close", "code": 1008})
        await app(scope, receive, send)

    return guarded


MIDDLEWARE = [Middleware(same_origin_only)]


def _compile() -> None:
    from ufim.engine import warm_up

    warm_up()


async def _sweep() -> None:
    # Past its full time to live, Streamlit hides a session even from close_session.
    patience = st.get_option("server.disconnectedSessionTTL") / 2
    closed = False
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        if closed:
            gc.collect()
        closed = close_departed(get_instance(), _last_seen, time.monotonic(), patience)


def close_departed(runtime: Runtime, last_seen: dict[str, float], now: float, patience: float) -> bool:
    """Close the sessions of visitors who have left, if any. Streamlit drops one only when a later visitor leaves."""
    last_seen.update({session: now for session in list(last_seen) if runtime.is_active_session(session)})
    departed = [session for session, seen in list(last_seen.items()) if now - seen > patience]
    for session in departed:
        runtime.close_session(session)
        del last_seen[session]
    return bool(departed)
