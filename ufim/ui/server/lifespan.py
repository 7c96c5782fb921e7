"""What the server does beside running pages: compile the engine, turn other sites away, free what visitors leave."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from ufim.ui.server.sessions import sweep

_HEAD_START_SECONDS = 3


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # The first page is painted before the compiler competes for the interpreter.
    compiling = threading.Timer(_HEAD_START_SECONDS, _warm_up)
    compiling.daemon = True
    compiling.start()
    sweeping = asyncio.create_task(sweep())
    yield
    sweeping.cancel()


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


def _warm_up() -> None:
    import_module("pandas")  # which the first table would otherwise wait for
    from ufim.engine import warm_up

    warm_up()
