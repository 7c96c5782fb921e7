"""The code under "Python and shell" is run, and must give what the page shows."""

import contextlib
import io
import json
import shlex

import pytest

import ufim
from tests.ui.conftest import said
from ufim.cli.app import run
from ufim.samples import SAMPLES
from ufim.ui.widgets import downloads

BRAKES = {"holding": "brake pads"}
WILDLIFE = {"data": "wildlife", "min_count": "150"}
VIEWS = [
    ("itemsets", {**BRAKES, "shortest": "2", "top": "40"}),
    ("itemsets", {**BRAKES, "min_probability": "0.5", "maximal": "true", "probability_columns": "true"}),
    ("itemsets", {"view": "Rules", **BRAKES, "shortest": "3", "rules_by": "lift", "min_confidence": "0.1"}),
    ("itemsets", {**WILDLIFE, "within": "site", "cluster": "date", "beats_chance": "true", "order": "lift"}),
    ("itemsets", {**WILDLIFE, "view": "Summary", "summary_size": "4", "beats_chance": "true"}),
    ("itemsets", {**WILDLIFE, "view": "Groups", "groups_as": "Table", "by": "week", "beats_chance": "true"}),
    ("itemsets", {**WILDLIFE, "view": "Rules", "consequent": "wren", "min_improvement": "0", "beats_chance": "true"}),
    ("constraints", {"where": "avg(price) < 200"}),
    ("maximal", {"view": "Browse", **BRAKES, "tau": "0.5"}),
]


@pytest.fixture
def files(monkeypatch, tmp_path):
    """What each download button would save, by file name. Reading one of them saves it."""
    offered = {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        downloads, "save_button", lambda label, content, name, *_, **__: offered.update({name: content})
    )

    def files(ending):
        names = [name for name in offered if name.endswith(ending)]
        for name in names:
            content = offered[name]()
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [tmp_path / name for name in names]

    return files


def code_of(app, files):
    """The last button's Python, run, and its command."""
    files(".csv")
    python, *shell = [each.value for each in app.code if each.value.startswith(("import ufim", "ufim "))][-2:]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(python, names := {})
    return names | {"printed": printed.getvalue()}, shell and shlex.split(shell[0])[1:]


@pytest.mark.parametrize(("name", "view"), VIEWS)
def test_the_code_gives_the_rows_and_columns_of_the_table(page, files, tmp_path, name, view):
    app = page(name, **{"data": "garage", "min_count": "6"} | view)
    app.session_state["downloads-itemsets"] = True
    app.run()
    names, command = code_of(app, files)
    shown = json.loads(files(".json")[-1].read_text())
    assert 0 < len(shown) == len(app.dataframe[0].value) < len(ufim.mine(names["db"], min_count=6))

    result, columns = (
        names.get("rules", names["found"]),
        {"probabilities": True} if "--probabilities" in command else {},
    )
    assert (
        bool(columns) == ("frequent_probability" in app.dataframe[0].value) == ("(probabilities=" in app.code[0].value)
    )
    assert run([*command, "-q", "-o", "shell.json"]) == 0
    for rows in (
        json.loads(ufim.formats.to_bytes(result, "json", **columns)),
        json.loads((tmp_path / "shell.json").read_text()),
    ):
        assert len(rows) == len(shown)
        for row, expected in zip(rows, shown, strict=True):
            assert row == {key: pytest.approx(value) for key, value in expected.items()}


@pytest.mark.parametrize(
    ("name", "view", "count"),
    [
        ("trees", {"data": "example-3.1"}, 9),
        ("trees", {"data": "typed", "table": "a:0.5 b:1\nb:0.5", "min_count": "0.5"}, 3),
        ("trees", {"data": "typed", "table": "a:0.5 b:1\nb:0.5", "min_count": "0.5", "dragged": '{"cell/0/a":0.1}'}, 1),
        ("constraints", {"data": "example-4.1", "view": "Lesson", "where": "max(Price) < 0"}, 0),
        ("maximal", {"data": "li-figure-3", "view": "Lesson"}, 3),
        ("maximal", {"data": "li-figure-3", "view": "Expected or probable"}, 13),
    ],
)
def test_the_code_of_a_lesson_mines_what_it_teaches_from(page, files, capsys, name, view, count):
    names, command = code_of(page(name, **view), files)
    assert run([*command, "-q", "--to", "json"]) == 0
    assert len(names["found"]) == len(json.loads(capsys.readouterr().out)) == count


@pytest.mark.parametrize(
    ("view", "fact"), [("Distribution", "expected support"), ("Estimate or exact", "maximal itemsets by")]
)
def test_the_code_of_the_other_maximal_views(page, files, capsys, view, fact):
    app = page("maximal", data="li-figure-3", view=view)
    names, command = code_of(app, files)
    figure = said(app).partition(f"</b> <span>{fact}")[0].rpartition("<b>")[2]
    assert run([*command, "--to", "table"]) == 0
    assert figure in names["printed"] and figure in "".join(capsys.readouterr())


@pytest.mark.parametrize("view", ["Timeline", "SUF-growth", "UF-streaming", "Approximate or exact"])
def test_the_code_of_a_stream_slides_as_the_page_does(page, files, capsys, view):
    names, command = code_of(page("streams", data="example-5.2" if "SUF" in view else "example-5.1", view=view), files)
    assert run([*command, "-q", "--to", "json"]) == 0
    last = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert last["batch"] == 3
    assert [tuple(each["items"]) for each in last["itemsets"]] == list(names["window"].mine(min_count=0.9))


def test_the_code_of_a_stream_has_the_typed_batches(page, files):
    app = page("streams", data="example-5.2", typed=["é:0.9 z:1\nz:0.5", "\n"])
    names, _ = code_of(app, files)
    assert names["window"].mine(min_count=0.9).to_dict() == {
        frozenset("z"): 1.5,
        frozenset("é"): 0.9,
        frozenset("éz"): 0.9,
    }


def test_the_code_reads_the_visitors_file_with_her_options(page, files, tmp_path, capsys):
    name = "-it's $(x); `y`.csv"
    (tmp_path / name).write_text("t;i;p\n1;a;0.5\n1;b;1\n2;a;1\n")
    source = {"path": name, "transaction": "t", "item": "i", "probability": "", "header": True}
    db = ufim.read(name, **{key: value for key, value in source.items() if key != "path"})
    names, command = code_of(page("itemsets", db, source, min_count="2"), files)
    assert run([*command, "-q", "--to", "json"]) == 0
    assert list(names["found"]) == [("a",)] and len(json.loads(capsys.readouterr().out)) == 1


def test_the_code_reads_several_files_as_one(page, files, tmp_path, capsys):
    for name in ("1.txt", "2.txt"):
        (tmp_path / name).write_text("a:0.5 b:1\n")
    source = {"path": ["1.txt", "2.txt"]}
    names, command = code_of(page("itemsets", ufim.read(source["path"]), source, min_count="2"), files)
    assert run([*command, "-q", "--to", "json"]) == 0
    assert list(names["found"]) == [("b",)] and len(json.loads(capsys.readouterr().out)) == 1


def test_the_code_of_an_experiment_runs_it(page, files):
    app = page("experiments", experiment="li-11", on="My data", size="50")
    next(button for button in app.button if button.label == "Run it").click().run()
    outcome = code_of(app, files)[0]["outcome"]
    assert (outcome.experiment.key, outcome.base.size, outcome.base.min_support) == ("li-11", 50, 0.1)


def test_downloads_are_named_after_their_data_and_question(page, files):
    page("itemsets", SAMPLES["garage"].load(), min_count="30", maximal="true", **BRAKES)
    assert files(".json")[0].name == "Mine_itemsets_min-count-30_maximal_holding-brake-pads.json"
