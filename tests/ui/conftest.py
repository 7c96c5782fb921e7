"""Pages without a browser. `page("maximal", view="Browse")` opens one by its address, on data of the visitor's own."""

import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from ufim.samples import SAMPLES
from ufim.ui.server import browsers, sessions
from ufim.ui.state.datasets import Dataset, key_of
from ufim.ui.state.fields import DataChoices, Question

ROOT = Path(__file__).parents[2]
SCRIPT = """
import runpy
from ufim.ui.widgets.page import show_page
show_page({name!r}, lambda: runpy.run_path({path!r}))
"""


def this_browser():
    return browsers.browser_of("test session id")


def said(app):
    """All the text that the page shows."""
    return " ".join(each.proto.body for each in app.get("html"))


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setattr(sessions, "_visitors", {})
    monkeypatch.setattr(browsers, "_browsers", {})
    monkeypatch.setattr(sessions, "browser_of", lambda cookie: this_browser())
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr("streamlit.page_link", lambda *given, **named: None)
    silent = type("Events", (), dict.fromkeys(("dragged", "chapter", "followed")))
    monkeypatch.setattr("streamlit.components.v2.component", lambda *given, **named: lambda **data: silent)

    def page(name, db=None, source=None, **parameters):
        sessions._visitors.clear()
        if "data" not in parameters:
            db = SAMPLES["garage"].load() if db is None else db
            choices = DataChoices(question=Question(min_support=0.1))
            parameters["data"] = key = key_of(db, "Mine")
            browsers.hold(this_browser(), Dataset(db, "Mine", key, choices, source=source))
        app = AppTest.from_string(SCRIPT.format(name=name, path=str(ROOT / "pages" / f"{name}.py")), default_timeout=90)
        app.query_params.update(parameters)
        assert not app.run().exception
        return app

    return page
