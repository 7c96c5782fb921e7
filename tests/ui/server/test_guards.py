import pytest
from starlette.responses import PlainTextResponse

from ufim.ui.server.guards import explain_unknown_host, same_origin_only


@pytest.mark.parametrize(("origin", "let_in"), [(b"http://localhost:8501", True), (b"http://other.invalid", False)])
def test_only_the_explorers_own_pages_may_open_a_socket(origin, let_in):
    events = []

    async def app(scope, receive, send):
        events.append("let in")

    async def send(message):
        events.append(message["type"])

    scope = {"type": "websocket", "headers": [(b"host", b"localhost:8501"), (b"origin", origin)]}
    with pytest.raises(StopIteration):
        same_origin_only(app)(scope, None, send).send(None)
    assert events == ["let in" if let_in else "websocket.close"]


@pytest.mark.parametrize(
    ("allowed", "host", "accept", "status"),
    [
        (["localhost"], "LocalHost.:8501", "text/html", 200),
        (["::1"], "[::1]:8501", "text/html", 200),
        (["*.school.test"], "lab.school.test", "text/html", 200),
        ([], "lab.test", "text/html", 200),
        (["localhost"], "lab.test:8501", "*/*", 200),
        (["localhost"], "lab.test:8501", "text/html", 403),
        (["*.school.test"], "school.test", "text/html", 403),
    ],
)
def test_a_page_is_refused_only_under_a_name_that_would_get_no_session(monkeypatch, allowed, host, accept, status):
    monkeypatch.setattr("streamlit.get_option", {"server.allowedHosts": allowed}.get)
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "headers": [(b"host", host.encode()), (b"accept", accept.encode())]}
    with pytest.raises(StopIteration):
        explain_unknown_host(PlainTextResponse("the page"))(scope, None, send).send(None)
    assert sent[0]["status"] == status
    assert (b"server.allowedHosts" in sent[1]["body"]) == (status == 403)
