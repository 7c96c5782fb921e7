from pathlib import Path

import ufim
from tests.ui.conftest import this_browser
from ufim.formats.workspace import Workspace
from ufim.model.progress import silent
from ufim.ui.state.tab import Tab
from ufim.ui.state.workspaces import opened, workspace_of


def reopened(name):
    work = ufim.load(workspace_of(Tab(this_browser(), this_browser().state, name)).to_bytes())
    return work, *opened(work, "file.ufim", silent)


def test_a_workspace_holds_every_pages_choices_and_no_other_upload(page):
    page("itemsets", ufim.read(b"other:1"), include="other")
    page("trees", data="typed", table="x:0.5", min_count="0.2")
    page("itemsets", ufim.read(b"a:0.5 b:1\nb:0.5"), min_count="0.5", maximal="true", view="Matrix", holding="a")
    work, data, state, name, unusable = reopened("itemsets")
    assert work.question == {"min_count": 0.5, "maximal": True} and "other" not in str(work.explorer)
    assert (name, unusable, data.title, state.loaded) == ("itemsets", [], "Mine", this_browser().state.loaded)
    assert state.itemsets.view == "Matrix" and data.choices.itemsets.holding == ["a"]
    assert state.trees.table == "x:0.5" and state.datasets["typed-trees"].question.min_count == 0.2


def test_a_workspace_of_an_example_opens_as_that_example(page):
    page("constraints", data="example-4.1", where="")
    work, data, state, *_ = reopened("constraints")
    assert len(work.db) == len(data.db) and data.sample == state.constraints.example == "example-4.1"
    assert data.question.where == "" and state.loaded == "garage"


def test_what_the_explorer_saved_in_version_1_opens_whole():
    data, state, name, unusable = opened(ufim.load(Path(__file__).with_name("version-1.ufim")), "", silent)
    assert (name, unusable, data.title, state.itemsets.view) == ("itemsets", [], "birds.txt", "Rules")
    assert data.question.keywords() == {"min_count": 0.5, "maximal": True} and data.choices.itemsets.holding == ["jay"]
    assert data.choices.streams.typed == ["jay:0.5"] and state.trees.table == "x:0.5"


def test_choices_from_another_release_cost_only_themselves():
    saved = {
        "key": "k",
        "page": "../app",
        "state": {"datasets": {"k": {"itemsets": {"cut": 9, "shortest": 2}}}, "new": 1},
    }
    data, _, name, unusable = opened(Workspace(ufim.read(b"a:0.5"), {"top": 3}, saved), "w.ufim", silent)
    assert (name, unusable) == ("itemsets", ["cut = 9", "new = 1"])
    assert data.choices.itemsets.shortest == 2 and data.question.keywords() == {"top": 3} and data.min_count() > 0
