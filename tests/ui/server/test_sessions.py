from types import SimpleNamespace

from ufim.ui.server.browsers import Browser
from ufim.ui.server.sessions import Visitor, close_departed


def test_a_session_is_closed_and_emptied_once_its_visitor_has_been_gone_for_a_while():
    here, gone = (SimpleNamespace(session_state={"upload": b"a:0.5"}) for _ in range(2))
    browser, closed = Browser(0, caches={"here": {}, "long gone": {}}), []
    visitors = {key: Visitor(key, browser, seen) for key, seen in {"here": 0, "just left": 90, "long gone": 0}.items()}
    visitors["long gone"].session = gone
    runtime = SimpleNamespace(get_app_session={"here": here}.get, close_session=closed.append)
    assert close_departed(runtime, visitors, now=100, timeout=60)
    assert closed == ["long gone"] and list(visitors) == ["here", "just left"]
    assert here.session_state and not gone.session_state
    assert list(browser.caches) == ["here"] and browser.last_seen == 100
