"""Whom the server answers: only its own pages, and only under the host names that it was given."""

import re
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ufim.ui.server.browsers import give_cookie

_UNKNOWN_HOST = """\
The ufim explorer does not answer to the name "{name}", which is not in its setting server.allowedHosts.

Whoever runs the server can allow that name:

    streamlit run app.py --server.allowedHosts=NAME

or serve a whole room under any name:

    ufim --host 0.0.0.0
"""


def same_origin_only(app: ASGIApp) -> ASGIApp:
    """Refuse a socket that another site's page opens. Streamlit would ask a public service before refusing it."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                return await send({"type": "websocket.close", "code": 1008})
        await app(scope, receive, send)

    return guarded


def explain_unknown_host(app: ASGIApp) -> ASGIApp:
    """Say why a host name gets no session. Streamlit refuses only its socket, which leaves a blank page."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        # Only a browser's request for a page: a health check may use any name.
        if scope["type"] == "http" and "text/html" in (headers := Headers(scope=scope)).get("accept", ""):
            name = re.sub(r":\d+$", "", headers.get("host", "")).strip("[]")
            allowed = st.get_option("server.allowedHosts") or ["*"]
            if not any(fnmatchcase(_normalised(name), _normalised(pattern)) for pattern in allowed):
                return await PlainTextResponse(_UNKNOWN_HOST.format(name=name), 403)(scope, receive, send)
        await app(scope, receive, send)

    return guarded


def _normalised(name: str) -> str:
    return name.strip().lower().rstrip(".")


MIDDLEWARE = [Middleware(same_origin_only), Middleware(explain_unknown_host), Middleware(give_cookie)]
