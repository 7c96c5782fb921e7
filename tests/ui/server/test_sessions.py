from types import SimpleNamespace
from unittest.mock import Mock

from ufim.ui.server.browsers import Browser
from ufim.ui.server.sessions import Visitor, close_departed


def test_a_session_is_closed_and_emptied_once_its_visitor_has_been_gone_for_a_while(monkeypatch):
    here, gone = (SimpleNamespace(session_state={"upload": b"a:0.5"}) for _ in range(2))
    browser, closed = Browser(0, caches={"here": {}, "long gone": {}}), []
    monkeypatch.setattr("ufim.ui.server.browsers._browsers", {"cookie": browser})
    visitors = {key: Visitor(key, "cookie", seen) for key, seen in {"here": 0, "just left": 90, "long gone": 0}.items()}
    visitors["long gone"].session = gone
    runtime = SimpleNamespace(get_app_session={"here": here}.get, close_session=closed.append, media_file_mgr=Mock())
    assert close_departed(runtime, visitors, now=100, timeout=60)
    assert closed == ["long gone"] and list(visitors) == ["here", "just left"]
    runtime.media_file_mgr.clear_session_refs.assert_called_once_with("downloads of long gone")
    assert here.session_state and not gone.session_state
    assert list(browser.caches) == ["here"] and browser.last_seen == 100
