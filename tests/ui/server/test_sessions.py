from types import SimpleNamespace

from ufim.ui.server.sessions import Visitor, close_departed


def test_a_session_is_closed_and_emptied_once_its_visitor_has_been_gone_for_a_while():
    here, gone = (SimpleNamespace(session_state={"upload": b"a:0.5"}) for _ in range(2))
    closed, visitors = [], {"here": Visitor(0), "just left": Visitor(90), "long gone": Visitor(0, session=gone)}
    runtime = SimpleNamespace(get_app_session={"here": here}.get, close_session=closed.append)
    assert close_departed(runtime, visitors, now=100, timeout=60)
    assert closed == ["long gone"] and visitors == {"here": Visitor(100, session=here), "just left": Visitor(90)}
    assert here.session_state and not gone.session_state
