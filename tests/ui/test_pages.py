"""What holds for every page, checked without a browser."""

import ast
import gc
import sys
import weakref
from pathlib import Path
from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from ufim.samples import SAMPLES
from ufim.ui import jobs
from ufim.ui.server import sessions
from ufim.ui.state import Dataset
from ufim.ui.widgets.messages import LABELS

ROOT = Path(__file__).parents[2]
WIDGETS = {
    *("button", "download_button", "form_submit_button", "popover", "file_uploader", "checkbox", "toggle", "radio"),
    *("pills", "segmented_control", "selectbox", "multiselect", "item_picker", "slider", "select_slider"),
    *("number_input", "text_input", "text_area", "date_input"),
}
SOURCES = {
    path: ast.parse(path.read_text("utf-8")) for path in [*ROOT.glob("pages/*.py"), *ROOT.glob("ufim/ui/**/*.py")]
}


def called(node):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", None))


def without_help(tree):
    """The lines of the widgets whose help a visitor cannot see. A collapsed label hides it, but for `with_help`."""
    blocks = [node for node in ast.walk(tree) if isinstance(node, ast.With)]
    with_help = {
        node for block in blocks if called(block.items[0].context_expr) == "with_help" for node in ast.walk(block)
    }
    for node in ast.walk(tree):
        if (
            called(node) in WIDGETS
            and node not in with_help
            and called(getattr(node.func, "value", None)) != "with_help"
        ):
            given = {keyword.arg for keyword in node.keywords}
            if "help" not in given or "label_visibility" in given:
                yield node.lineno


def test_every_control_has_help():
    bare = 'st.toggle("a")\nst.toggle("b", help="c", label_visibility="collapsed")\nst.toggle("d", help="e")'
    assert list(without_help(ast.parse(bare))) == [1, 2]
    assert [f"{path.name}:{line}" for path, tree in SOURCES.items() for line in without_help(tree)] == []


def test_messages_name_controls_that_exist():
    nodes = (node for path, tree in SOURCES.items() if path.name != "messages.py" for node in ast.walk(tree))
    assert set(LABELS.values()) <= {node.value for node in nodes if isinstance(node, ast.Constant)}


@pytest.fixture
def page(monkeypatch):
    """Open a page with data of the visitor's own loaded, on the given view."""
    monkeypatch.setattr(sessions, "_visitors", {})
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(
        "ufim.ui.widgets.lesson.st.components.v2.component",
        lambda *given, **named: lambda **data: SimpleNamespace(dragged=None),
    )

    def page(name, view, sample="garage"):
        data = Dataset(SAMPLES[sample].load(), "Mine", {"min_support": 0.1})
        app = AppTest.from_file(ROOT / "pages" / f"{name}.py", default_timeout=90)
        sessions._visitors["test session id"] = sessions.Visitor(0, {"loaded": data})
        app.session_state[f"{name}-source"], app.session_state[f"{name}-view"] = "My data", view
        assert not app.run().exception
        return app, weakref.ref(data.db)

    return page


VIEWS = {
    "itemsets": ["Table", "Rules", "What the uncertainty is worth"],
    "trees": ["UF-growth"],
    "constraints": ["Results", "Lattice", "Lesson"],
    "maximal": ["Lesson", "Distribution", "Browse"],
    "streams": ["Timeline", "UF-streaming", "Approximate or exact"],
}


@pytest.mark.parametrize(("name", "view"), [(name, view) for name in VIEWS for view in VIEWS[name]])
def test_a_session_that_streamlit_keeps_holds_no_data(page, name, view):
    app, db = page(name, view)
    sessions._visitors.clear()
    del sys.modules["__main__"]  # AppTest leaves the page's variables there.
    gc.collect()
    assert app.session_state[f"{name}-view"] == view and db() is None


@pytest.mark.parametrize(
    ("name", "view", "result"),
    [
        ("itemsets", "What the uncertainty is worth", "invented"),
        ("constraints", "Lattice", "spared by the constraint"),
        ("constraints", "Strategies", "Each found"),
        ("maximal", "Estimate or exact", "precision"),
        ("maximal", "Expected or probable", "frequent by both"),
        ("streams", "Approximate or exact", "truly frequent"),
    ],
)
def test_on_large_data_a_slow_view_waits_to_be_asked(page, monkeypatch, name, view, result):
    def shows_result():
        return any(f">{result}<" in each.proto.body or f". {result} " in each.proto.body for each in app.get("html"))

    monkeypatch.setattr(jobs, "_LARGE_CELLS", 100)
    app, _ = page(name, view)
    assert not shows_result()
    app.session_state[f"{name}-view"] = view
    next(button for button in app.button if button.label == "Run it").click().run()
    assert shows_result()
