import shlex
import socket
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import ufim
from ufim.ui.jobs import with_progress
from ufim.ui.server.launch import launch
from ufim.ui.server.lifespan import same_origin_only
from ufim.ui.server.sessions import Visitor, close_departed
from ufim.ui.state import Dataset
from ufim.ui.widgets.equivalent_code import reading_code, shell_command


@pytest.fixture
def flags(monkeypatch):
    """What Streamlit would have been started with."""
    given = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **options: given.extend(arguments))
    return given


def test_by_default_only_this_machine_is_answered(flags):
    launch(port=0, browser=False)
    assert "--server.address=127.0.0.1" in flags and "--server.allowedHosts=*" not in flags


def test_a_class_may_use_any_name_and_is_warned(flags, capsys):
    launch(port=0, host="0.0.0.0", browser=False)
    assert {"--server.address=0.0.0.0", "--server.allowedHosts=*", "--logger.hideWelcomeMessage=true"} <= set(flags)
    assert "no password" in capsys.readouterr().out


def test_ctrl_c_ends_it_quietly(monkeypatch, capsys):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("streamlit.web.cli._main_run", interrupted)
    launch(port=0, browser=False)
    assert not capsys.readouterr().err.strip()


def test_a_busy_port_is_a_plain_mistake(flags):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(ufim.UfimError, match="in use"):
        launch(port=busy.getsockname()[1], browser=False)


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


def test_a_session_is_closed_and_emptied_once_its_visitor_has_been_gone_for_a_while():
    here, gone = (SimpleNamespace(session_state={"upload": b"a:0.5"}) for _ in range(2))
    closed, visitors = [], {"here": Visitor(0), "just left": Visitor(90), "long gone": Visitor(0, session=gone)}
    runtime = SimpleNamespace(get_app_session={"here": here}.get, close_session=closed.append)
    assert close_departed(runtime, visitors, now=100, patience=60)
    assert closed == ["long gone"] and visitors == {"here": Visitor(100, session=here), "just left": Visitor(90)}
    assert here.session_state and not gone.session_state


def test_probabilities_report_to_the_page_that_asks_for_them(monkeypatch):
    found = ufim.mine(ufim.Database.from_transactions([["a"]]), min_count=1, min_probability=0.5)
    monkeypatch.setattr("ufim.engine.probabilities", lambda found, progress: progress(0.5, "Counting"))
    with pytest.raises(InterruptedError):
        with_progress(found, Mock(side_effect=InterruptedError)).to_polars(probabilities=True)


def test_names_stay_text_in_the_equivalent_code():
    name = "it's $(x); `y`.csv"
    data = Dataset(ufim.Database.from_transactions([]), "", {}, source={"path": name, "probability": "", "item": None})
    words = shlex.split(shell_command(data, {"include": [name, "b"], "maximal": True, "min_len": 1}, "mine"))
    assert words == ["ufim", "mine", name, "--probability", "", "--include", name, "--include", "b", "--maximal"]
    assert reading_code(data) == f"db = ufim.read({name!r}, probability='')"
