import socket

import pytest

import ufim
from ufim.ui.server.launch import launch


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
