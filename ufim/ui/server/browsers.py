"""What the server holds for a browser between reloads: its uploads and its last state. All of it is in memory.

A browser is known by a random cookie, which no address contains. So a link cannot unlock an upload.
"""

from __future__ import annotations

import os
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ufim.model.errors import UfimError

if TYPE_CHECKING:
    from ufim.ui.state.datasets import Dataset
    from ufim.ui.state.fields import State

COOKIE = "ufim_browser"
HOLD_MINUTES = float(os.environ.get("UFIM_HOLD_MINUTES", "60"))
"""How long uploads are held after their browser's last tab has closed."""
HOLD_MEGABYTES = float(os.environ.get("UFIM_HOLD_MEGABYTES", "4000"))
"""For the uploads of all browsers together."""
UPLOADS_PER_BROWSER = 4
_REMEMBER_SECONDS = 24 * 3600


@dataclass(eq=False)
class Browser:
    last_seen: float = field(default_factory=time.monotonic)
    state: State | None = None
    uploads: dict[str, Dataset] = field(default_factory=dict)
    """By key, oldest first."""
    caches: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each session's results. They refer to the uploads, and so must go with them."""
    losses: list[str] = field(default_factory=list)
    """For each upload that had to go, a sentence that its visitor has not yet seen."""


_browsers: dict[str, Browser] = {}
_opened: dict[str, Dataset] = {}
_first_state: list[State] = []
_lock = threading.RLock()


def browser_of(cookie: str) -> Browser:
    with _lock:
        return _browsers.setdefault(cookie, Browser())


def open_for_all(data: Dataset, state: State) -> None:
    """Start every browser on this data and state, as `ufim open` does."""
    _first_state[:] = [state]
    if not data.sample:
        _opened[data.key] = data.as_loaded()


def last_state(browser: Browser) -> State | None:
    return browser.state or next(iter(_first_state), None)


def held(browser: Browser) -> dict[str, Dataset]:
    return _opened | browser.uploads


def hold(browser: Browser, data: Dataset) -> None:
    """Keep an upload for this browser. To make room, those of the browsers that have been idle longest go first."""
    if (size := data.megabytes) > HOLD_MEGABYTES:
        raise UfimError(
            f"This data takes {size:,.0f} MB, and the explorer holds at most {HOLD_MEGABYTES:,g} MB. "
            "Use ufim mine in a shell, or start the explorer with a larger UFIM_HOLD_MEGABYTES."
        )
    with _lock:
        for key in (*data.earlier_keys, data.key):
            browser.uploads.pop(key, None)
        browser.uploads[data.key], browser.last_seen = data, time.monotonic()
        for key in list(browser.uploads)[:-UPLOADS_PER_BROWSER]:
            drop(browser, key, f"a browser keeps its last {UPLOADS_PER_BROWSER} data sets")
        owners = sorted({*_browsers.values(), browser}, key=lambda each: each.last_seen)
        sizes = [(owner, key, each.megabytes) for owner in owners for key, each in owner.uploads.items()]
        total = sum(size for _, _, size in sizes)
        for owner, key, size in sizes:
            if total > HOLD_MEGABYTES and owner.uploads[key] is not data:
                drop(owner, key, f"it holds at most {HOLD_MEGABYTES:,g} MB for all its visitors")
                total -= size


def drop(browser: Browser, key: str, reason: str | None = None) -> None:
    """Let an upload go. With a reason, its visitor is told."""
    with _lock:
        data = browser.uploads.pop(key, None)
        browser.caches.clear()
    if data and reason:
        browser.losses.append(f"The server no longer has “{data.title}”: {reason}. Load it again to go on with it.")


def drop_expired(now: float) -> bool:
    """Drop the uploads of browsers that have been away too long, and say whether there were any."""
    dropped = False
    with _lock:
        for cookie, browser in list(_browsers.items()):
            if (away := now - browser.last_seen) <= 60 * HOLD_MINUTES:
                continue
            for key in list(browser.uploads):
                drop(browser, key, f"it holds data for {HOLD_MINUTES:g} minutes after your last tab closes")
                dropped = True
            browser.state = None
            if not browser.losses or away > 60 * HOLD_MINUTES + _REMEMBER_SECONDS:
                del _browsers[cookie]
    return dropped


def give_cookie(app: ASGIApp) -> ASGIApp:
    """Set the cookie with the first page that a browser asks for. It lasts until the browser is closed."""

    async def with_cookie(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={secrets.token_urlsafe(32)}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        request = HTTPConnection(scope) if scope["type"] == "http" else None
        is_new = request and "text/html" in request.headers.get("accept", "") and COOKIE not in request.cookies
        await app(scope, receive, sending if is_new else send)

    return with_cookie
