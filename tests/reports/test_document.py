import contextlib
import html
import io
import re
import shlex

import pytest

import ufim
from ufim.cli.app import run
from ufim.reports import document
from ufim.reports.recipe import file_stem

ODD = "</script><img src=x onerror=alert(1)>$title"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(document, "get_plotlyjs", lambda: "")
    rows = [(1, "a", 0.9), (1, ODD, 0.8), (2, "a", 1), (2, ODD, 0.5), (3, "b", 1)]
    (tmp_path / "in.csv").write_text("basket;thing;p\n" + "".join(f"{t};{i};{p}\n" for t, i, p in rows))
    (tmp_path / "prices.csv").write_text(f"item,price\na,1\nb,9\n{ODD},2\n")


def read(folder=""):
    return ufim.read(f"{folder}in.csv", attributes=f"{folder}prices.csv", transaction="basket", item="thing")


def rows_and_code(path):
    page = path.read_text("utf-8")
    return re.findall(r"<tr><td>.*</tr>", page), [
        html.unescape(each) for each in re.findall(r"(?s)<pre>(.*?)</pre>", page)
    ]


@pytest.mark.parametrize("kind", ["found", "rules"])
def test_the_code_in_a_report_gives_that_report(tmp_path, kind):
    db = read(f"{tmp_path}/")
    result = ufim.mine(db, min_count=1, min_probability=0.5, where="max(price) < 5")
    result = ufim.rules(db, result, min_confidence=0.7) if kind == "rules" else result
    ufim.report(result, "python.html", probabilities=kind == "found")
    rows, (python, shell) = rows_and_code(tmp_path / "python.html")
    page = (tmp_path / "python.html").read_text("utf-8")
    assert len(rows) == len(result) == {"found": 3, "rules": 1}[kind]
    assert ("frequent probability" in page) == (kind == "found") and page.count("<figure>") >= 2
    assert "<dt>separator</dt><dd>;</dd>" in page and "max(price) &lt; 5" in page
    assert "<img" not in page and str(tmp_path) not in page

    with contextlib.redirect_stdout(io.StringIO()):
        exec(python, names := {})
    assert list(names[kind]) == list(result)
    assert run([*shlex.split(shell)[1:], "-q", "-o", "shell.html"]) == 0
    assert rows_and_code(tmp_path / "shell.html")[0] == rows


def test_data_that_was_changed_is_not_said_to_come_from_its_file(tmp_path):
    db = read()
    ufim.report(ufim.mine(db.with_probabilities(db.probabilities / 2), min_count=0.1), "r.html")
    (python,) = rows_and_code(tmp_path / "r.html")[1]
    assert "in.csv" not in python


def test_added_columns_a_cut_table_and_an_empty_result_are_shown_as_such(tmp_path, monkeypatch):
    monkeypatch.setattr(document, "MOST_ROWS", 2)
    found = ufim.mine(read(), min_count=1)
    ufim.report(found.with_columns(profit=[7.5, float("nan"), 1, 2]), "r.html")
    assert "The table has the first 2 of 4 rows" in (tmp_path / "r.html").read_text("utf-8")
    first, second = rows_and_code(tmp_path / "r.html")[0]
    assert first.endswith(">7.5</td></tr>") and "<td></td></tr>" in second
    ufim.report(ufim.mine(read(), min_count=9), "r.html")
    assert "The answer: 0 itemsets" in (tmp_path / "r.html").read_text("utf-8")


def test_a_file_name_is_safe_and_tells_questions_apart():
    assert file_stem('../a\\b:"c"*?.csv', "x", {"where": "avg(t) >= -10"}) == "a-b-c_x_where-avg-t-ge-minus-10"
    assert len(file_stem("鳥" * 200, "x", {"include": ["y" * 300]}).encode()) < 120
    assert file_stem("???") == "data"
