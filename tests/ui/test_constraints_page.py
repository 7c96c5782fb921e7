import pytest

from tests.ui.conftest import said

EVERY_FORM = [
    "not (all(urgent) or 1 < range(hours) <= 3) and distinct(system) != 3 and sum(price) == 430",
    "count(not (system contains 'e' or item > 'b') and price in (150, 280)) <= 1 or not not none(urgent == false)",
]


@pytest.mark.parametrize("where", EVERY_FORM)
def test_every_view_takes_every_form(page, where):
    for view in ("Results", "Class and order", "Lattice", "Strategies"):
        app = page("constraints", view=view, where=where, pinned="any(urgent)", part="Compare two")
        assert "Alone, it removes" in said(app) and "ufim-error" not in said(app) and "ufim-crash" not in said(app)
    assert "This lesson follows the thesis" in said(
        page("constraints", view="Lesson", data="example-4.3", where="range(Temperature) < 9")
    )


def test_each_function_and_test_in_the_boxes_gives_a_constraint_that_is_answered(page):
    app = page("constraints", where="max(price) < 300")
    steps = [("Function", each) for each in ("range", "distinct", "count", "all")]
    steps += [("Test", "contains"), ("Test", "not in"), ("Item's attribute", "urgent"), ("Test", "false")]
    steps += [("Item's attribute", "hours"), ("Test", "!="), ("Item's attribute", "item"), ("Function", "sum")]
    texts = set()
    for label, option in steps:
        next(box for box in app.selectbox if box.label == label).set_value(option).run()
        assert "valid and frequent" in said(app), (label, option)
        texts.add(app.text_input[0].value)
    assert len(texts) == len(steps) and "all(urgent == 0)" in texts
