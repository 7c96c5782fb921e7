import pytest

import ufim
from tests.ui.conftest import said, this_browser
from ufim.ui.state.address import HELD, _fields, open_link, parameters_of
from ufim.ui.state.fields import DataChoices, Part, State
from ufim.ui.state.tab import Link, Tab

PAGES = [name for name, value in State() if isinstance(value, Part)]
VALUES = (True, 2, 0.25, "Table é&=#", "My data", [0.1, 0.2, 0.3], ["1", "a,b"], [["a", "b"], ["c"]], {"cell/0/a": 0.5})


def address(app):
    return {name: value if isinstance(value, list) else [value] for name, value in app.query_params.items()}


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def widget(app, kind, label):
    return next(each for each in app.get(kind) if each.label == label)


@pytest.mark.parametrize("name", PAGES)
def test_every_field_has_a_name_of_its_own_and_comes_back_from_the_address(name):
    has_data = name in DataChoices.model_fields
    state = State(
        datasets={"garage": DataChoices(excerpts={name: DataChoices()})}, shown={name: "garage"} if has_data else {}
    )
    fields = list(_fields(state, name, state.datasets["garage"]))
    assert len({each[0] for each in fields} | {"data", "read", "table"}) == len(fields) + 3
    for _, part, field in fields:
        for value in VALUES:
            try:
                type(part).model_validate({field: value}, strict=True)
                setattr(part, field, value)
            except ValueError:
                continue
    tab = Tab(None, State())
    assert open_link(tab, Link(name, parameters_of(state, name))) and not tab.unusable
    opened = _fields(tab.state, name, tab.state.datasets.get("garage"))
    assert [getattr(part, field) for _, part, field in opened] == [getattr(part, field) for _, part, field in fields]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("itemsets", {"data": "garage", "max_len": "2"}, {"min_count": "-1", "top": "1e99", "view": "Pie", "x": "<b>"}),
        ("itemsets", {"max_len": "2"}, {"data": "gone", "algorithm": "magic", "min_support": "nan", "cut": "7"}),
        ("trees", {"data": "example-3.2", "min_count": "2"}, {"dragged": '{"cell/99/z":0.5}', "probabilities": "x"}),
        ("constraints", {"data": "example-4.1", "view": "Lattice"}, {"search": "x", "focus": "-1", "part": HELD}),
        ("maximal", {"data": "li-figure-1", "view": "Browse"}, {"tau": "1", "part": "x", "dragged": "[" * 5000}),
        ("streams", {"data": "example-5.2", "window": "3"}, {"by": "week", "decay": "0", "followed": "3"}),
        ("start", {"itemset": "{oil leak}"}, {"oil": "0.5"}),
        ("experiments", {"size": "50"}, {"experiment": "x", "on": "y"}),
    ],
)
def test_a_damaged_link_opens_what_it_can_and_names_the_rest(page, name, good, bad):
    app = page(name, **{"data": "garage"} | good | bad)
    left_out = said(app).partition("Left out:")[2].partition("</div>")[0]
    assert all(each in left_out for each in bad) and "<b>" not in left_out
    assert {key: address(app)[key] for key in good} == {key: [value] for key, value in good.items()}
    assert "Left out" not in said(app.run())


def test_an_example_can_be_reset_and_an_empty_box_is_no_constraint(page):
    app = page("constraints", data="example-4.1", where="")
    assert address(app)["where"] == [""] and "every frequent itemset is valid" in said(app)
    press(app, "Reset")
    assert address(app)["where"] == ["max(Price) < 60"]


@pytest.mark.parametrize("name", ["itemsets", "streams"])
def test_controls_that_contradict_each_other_stay_to_be_undone(page, name):
    app = page(name, data="example-5.2", min_len="3", max_len="2")
    assert "ufim-error" in said(app)
    widget(app, "number_input", "Fewest items").set_value(1).run()
    assert "ufim-error" not in said(app) and not app.exception


@pytest.mark.parametrize(
    ("name", "view", "is_mine"),
    [
        ("constraints", None, True),
        ("constraints", "Lesson", False),
        ("maximal", None, True),
        ("maximal", "Distribution", True),
        ("maximal", "Lesson", False),
        ("streams", None, True),
        ("streams", "SUF-growth", False),
        ("trees", None, False),
    ],
)
def test_a_view_that_analyses_opens_on_the_upload(page, name, view, is_mine):
    page("itemsets", ufim.read(b"a:0.5 b:1\nb:0.5", attributes={"price": {"a": 1, "b": 2}}))
    app = page(name, data="", **{"view": view} if view else {})
    assert address(app)["data"][0].startswith("Mine~") == is_mine


def test_a_typed_table_serves_every_view(page):
    app = page("maximal", data="typed", table="x:0.5 y:1\ny:0.5", view="Lesson")
    this_browser().state.maximal.view = "Distribution"
    assert set(widget(app.run(), "multiselect", "Itemset").options) == {"x", "y"}


def test_a_table_that_began_as_an_upload_stays_out_of_the_address(page):
    app = page("trees", ufim.read(b"secret:0.5 b:1\nb:0.5"))
    press(app, "Use this table")
    link = address(app)
    assert link["table"] == [HELD] and "secret" not in str(link)
    assert "secret" in widget(page("trees", **link), "text_area", "Transactions").value
    this_browser().state = None
    assert "Left out: its typed table" in said(page("trees", **link))


@pytest.mark.parametrize("text", ["a 0.9 b 0.8", "item,p\na,0.5", "a:0.9, b", "a:7"])
@pytest.mark.parametrize(("name", "button"), [("trees", "Use this table"), ("streams", "Add to the stream")])
def test_advice_on_typed_text_can_be_followed_on_that_page(page, name, button, text):
    app = page(name, data="example-3.1" if name == "trees" else "example-5.2")
    widget(app, "text_area", "Transactions").set_value(text)
    press(app, button)
    message = said(app).partition("ufim-error")[2].partition("</div>")[0]
    assert "Write one transaction on each line" in message and "“" not in message and "shape" not in message.lower()


def test_an_experiment_waits_and_says_when_it_found_nothing(page):
    app = page("experiments", data="", size="20", percent="100")
    assert "What the paper claims" in said(app) and not app.get("plotly_chart")
    press(app, "Run it")
    assert "No trial found a frequent itemset" in said(app) and "Agrees" not in said(app)
