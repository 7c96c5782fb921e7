"""What holds for every page, checked without a browser."""

import ast
import gc
import sys
import weakref
from pathlib import Path

import pytest

from tests.ui.conftest import said, this_browser
from ufim.formats.options import OPTION_NAMES
from ufim.ui import jobs
from ufim.ui.server import browsers, sessions
from ufim.ui.widgets.messages import LABELS

ROOT = Path(__file__).parents[2]
SOURCES = {
    path: ast.parse(path.read_text("utf-8")) for path in [*ROOT.glob("pages/*.py"), *ROOT.glob("ufim/ui/**/*.py")]
}


def question_marks(block):
    """The labels that have a ? on show. A button's help has none, and a popover is closed."""
    for each in getattr(block, "children", {}).values():
        if each.type != "popover":
            yield from question_marks(each)
        if getattr(each.proto, "help", None) and "button" not in each.type.removesuffix("button_group"):
            yield getattr(each.proto, "label", each.proto.help[:30])


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("pages/*.py")))
def test_a_page_opens_with_few_question_marks(page, name):
    marks = list(question_marks(page(name, data="").main))
    assert len(marks) <= 6, marks
    assert name != "itemsets" or "Frequent by probability" in marks


def test_messages_name_controls_that_exist():
    nodes = (node for path, tree in SOURCES.items() if path.name != "messages.py" for node in ast.walk(tree))
    texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
    # The reading options' controls take their labels from LABELS, by keyword.
    assert [label for name, label in LABELS.items() if label not in texts and name not in texts & {*OPTION_NAMES}] == []


VIEWS = {
    "itemsets": ["Table", "Rules", "What the uncertainty is worth"],
    "trees": ["UF-growth"],
    "constraints": ["Results", "Lattice", "Lesson"],
    "maximal": ["Lesson", "Distribution", "Browse"],
    "streams": ["Timeline", "UF-streaming", "Approximate or exact"],
}


@pytest.mark.parametrize(("name", "view"), [(name, view) for name in VIEWS for view in VIEWS[name]])
def test_a_session_that_streamlit_keeps_holds_no_data(page, name, view):
    app = page(name, view=view, **{"where": "avg(price) < 200"} if name == "constraints" else {})
    db = weakref.ref(next(iter(this_browser().uploads.values())).db)
    sessions._visitors.clear()
    browsers._browsers.clear()
    del sys.modules["__main__"]  # AppTest leaves the page's variables there.
    gc.collect()
    assert view in app.session_state.values() and db() is None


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
    app = page(name, view=view, **{"where": "avg(price) < 200"} if name == "constraints" else {})
    assert not shows_result()
    next(button for button in app.button if button.label == "Run it").click().run()
    assert shows_result()


@pytest.mark.parametrize(
    ("name", "data", "lesson"),
    [("maximal", "li-figure-3", title) for title in ("Distribution", "pApriori", "APMFIM", "TODIS-MAX")]
    + [("constraints", "example-4.2", title) for title in ("U-FPS", "CBSComputing")],
)
def test_each_lesson_opens_on_its_page(page, name, data, lesson):
    app = page(name, data=data, view="Lesson", lesson=lesson)
    assert "ufim-error" not in said(app) and lesson in [box.value for box in app.selectbox]
