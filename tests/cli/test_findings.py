import json
from html import unescape

import pytest

import ufim
from tests.cli.test_commands import shell  # noqa: F401
from ufim.formats import FORMATS, to_bytes

ASKED = "wildlife.csv --min-support 15% --shortest 2"


def about(rows):
    return [{name: pytest.approx(value) for name, value in row.items()} for row in rows]


@pytest.fixture
def run(shell):  # noqa: F811
    return shell


@pytest.mark.parametrize(
    ("line", "count"),
    [
        (f"mine {ASKED} --significance", 5),
        (f"mine {ASKED} --within site --cluster date --max-q 5% --highest lift --weak-share", 4),
        (f"summarise {ASKED} --k 2 --within site --calibrate wildlife-checked.csv", 2),
        (f"compare {ASKED} --by site --cluster date --max-q 0.05 --highest ratio", 3),
        (f"rules {ASKED} --consequent robin --min-lift 2 --min-improvement 0.1", 2),
    ],
)
def test_a_command_gives_what_the_python_in_its_report_gives(run, tmp_path, capsys, line, count):
    rows = json.loads(run(line, "--to", "json"))
    run(line, "-o", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    exec(unescape("import ufim" + report.split("<pre>import ufim")[1].split("</pre>")[0]), names := {})
    theirs = json.loads(to_bytes(names.get("rules", names["found"]), "json"))
    assert len(rows) == count and rows == about(theirs)
    assert all(f">{name.replace('_', ' ')}<" in report for name in rows[0] if name != "items")
    capsys.readouterr()
    assert len(run(line, "--to", "table").splitlines()) == count + 1


@pytest.mark.parametrize("extension", FORMATS.values())
def test_a_saved_result_is_counted_again(run, tmp_path, extension):
    (tmp_path / "data.json").write_text(json.dumps([{"a, b": 0.5, '="c"': 1, "d": 0.8}, {"d": 1}]))
    mined = json.loads(run("mine --top 7 --to json", tmp_path / "data.json"))
    run("mine --top 7 --significance", tmp_path / "data.json", "-o", saved := tmp_path / f"saved{extension}")
    counted = json.loads(run("supports --to json", tmp_path / "data.json", "--itemsets", saved))
    assert counted == about(mined)


def test_one_itemset_is_counted_and_tested(run):
    [row] = json.loads(run("supports wildlife.csv mallard moorhen --within site --to json"))
    assert row["expected_support"] == pytest.approx(ufim.supports(ufim.read("wildlife.csv"), [row["items"]])[0])
    assert row["lift_low"] < 1 < row["lift_high"]
    assert "--itemsets" in run("supports wildlife.csv", status=1)


def test_mistakes(run, tmp_path):
    assert 'Did you mean "site"' in run(f"mine {ASKED} --within sites", status=1)
    assert 'no column "lift"' in run(f"mine {ASKED} --highest lift", status=1)
    (checked := tmp_path / "checked.csv").write_text("score,correct\n0.2,no\n0.9,yes\n")
    assert "is an input" in run(f"mine {ASKED} --calibrate", checked, "-o", checked, status=1)
