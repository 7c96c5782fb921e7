"""The command line."""

import json
import os
import shlex
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

import ufim
from ufim.cli import messages
from ufim.cli.app import run
from ufim.samples import FOLDER

UFIM = [sys.executable, "-c", "from ufim.cli import main; main()"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def shell(capsys, monkeypatch):
    """Runs a command among the samples, and gives its output; or its error, if it is to fail."""
    monkeypatch.chdir(FOLDER)

    def call(line, *more, status=0):
        ended = run([*line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        assert ended == status, err
        return err if status else out

    return call


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from ufim.cli.app import run; run(['mine', '--help']); print({'numpy', 'polars'} & {*sys.modules})"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "--min-support" in printed and printed.endswith("set()\n")


def test_mine(shell):
    line = "mine example-4.3.txt --attributes example-4.3-attributes.csv --min-support 25% --min-len 2 --exclude a"
    (row,) = json.loads(shell(line, "--where", "avg(temperature) >= -10", "--to", "json"))
    assert (row["items"], row["expected_support"], row["avg(Temperature)"]) == (["c", "d"], pytest.approx(1.34), 0)
    assert shell("mine example-3.1.txt --top 1") == 'itemsets,support,expected_support,length\n"[""a""]",0.5,3.0,1\n'


def test_probabilistic_columns(shell):
    line = "mine li-figure-3.txt --min-count 3 --min-probability 0.1 --maximal --probabilities --to json"
    assert {"".join(row["items"]): row["probabilistic_support"] for row in json.loads(shell(line))} == dict.fromkeys(
        ["AE", "BDE", "CDE"], 3
    )


def test_a_table_keeps_names_literal(shell, tmp_path):
    (path := tmp_path / "names.csv").write_text('tid,item\n1,[red]x\n1,"a,b"\n1,\x1b[2J\n')
    assert '{\\x1b[2J, [red]x, "a,b"}' in shell("mine --min-count 1 --to table", path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mine example-3.1.txt", "one threshold: --min-support"),
        ("mine example-3.1.txt --min-support 10", "use --min-count"),
        ("mine example-3.1.txt --min-count 1 --include top", 'no item "top"'),
        ("mine example-3.1.txt --min-count 0.1 --limit 3", "--maximal, --top or --max-len"),
        ("mine example-3.1.txt --min-count 1 --to xml", "--to takes"),
        ("mine example-3.1.txt --min-count 1 -o example-3.1.txt", "is an input"),
        ("mine example-3.1.txt --min-count 1 -o nowhere/result.csv", "no such folder"),
        ("mine example-3.1.txt --min-count 1 --probabilities", "needs --min-probability"),
        ("mine example-3.1.txt --min-count 1 --scheduler here", "for a folder"),
        ("mine absent.txt --min-count 1", "No such file"),
        ("mine garage-attributes.csv --min-count 1 --probability hours --item fault --transaction price", "Line 2"),
        ("stream example-3.1.txt --min-count 1", "batch size"),
        ("generate --mean 3", "--mean must be"),
    ],
)
def test_mistakes_are_one_plain_message(shell, line, message):
    assert message in shell(line, status=1).partition("Error: ")[2]


def test_a_failed_run_leaves_the_output_file(shell, tmp_path):
    shell("mine example-3.1.txt --min-count 1 -o", path := tmp_path / "found.json")
    shell("mine example-3.1.txt --min-count 1 --limit 2 -o", path, status=1)
    assert len(json.loads(path.read_text())) == 9


def test_a_folder(shell, tmp_path):
    rows = (FOLDER / "example-3.1.txt").read_text().splitlines(keepends=True)
    (tmp_path / "one.txt").write_text("".join(rows[:4]))
    (tmp_path / "two.txt").write_text("".join(rows[4:]))
    assert shell("mine --min-count 1 --to table", tmp_path) == shell("mine example-3.1.txt --min-count 1 --to table")
    assert shell("rules --min-count 1", *sorted(tmp_path.iterdir())) == shell("rules example-3.1.txt --min-count 1")


def test_a_question_ends_in_flags_that_settle_it(shell, tmp_path):
    (path := tmp_path / "frames.csv").write_text("video id,frame,label\nv1,1,cat\nv1,2,dog\nv2,1,dog\n")
    choices = shell("mine --min-count 1", path, status=1).splitlines()[1:]
    found = [shell("mine --min-count 1 --min-len 2", path, *shlex.split(each.partition(": ")[2])) for each in choices]
    assert ["cat" in each for each in found] == [False, True]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mine logs --min-count 1 -o logs/out.csv", "lies in the folder"),
        ("mine . --min-count 1 -o logs/../out.csv", "lies in the folder"),
        ("mine ~/logs --min-count 1 -o logs/out.csv", "lies in the folder"),
        ("mine ~/logs/a.txt --min-count 1 -o logs/a.txt", "is an input"),
        ("mine logs --min-count 1 --attributes=~/prices.csv -o prices.csv", "is an input"),
        ("rules logs/a.txt --min-count 1 --attributes prices.csv -o prices.csv", "is an input"),
        ("explain logs/a.txt a --min-count 1 -o logs/a.txt", "is an input"),
        ("stream logs/a.txt --batch-size 1 --min-count 1 --to csv -o logs/a.txt", "is an input"),
        ("generate --over logs/a.txt -o logs/a.txt", "is an input"),
        ("generate -o new.csv --attributes ./new.csv", "cannot both"),
    ],
)
def test_no_output_replaces_an_input_or_becomes_one(shell, tmp_path, monkeypatch, line, message):
    files = {tmp_path / "logs" / "a.txt": "a:1\n", tmp_path / "prices.csv": "item,price\na,1\n"}
    (tmp_path / "logs").mkdir()
    for path, text in files.items():
        path.write_text(text)
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert message in shell(line, status=1)
    assert {path: path.read_text() for path in tmp_path.rglob("*.*")} == files


def test_no_output_replaces_the_file_on_standard_input(tmp_path):
    (path := tmp_path / "data.txt").write_text("a:1\n")
    with path.open() as file:
        ended = subprocess.run([*UFIM, "mine", "-", "--min-count", "1", "-o", path], stdin=file, capture_output=True)
    assert b"is an input" in ended.stderr and path.read_text() == "a:1\n"


def test_rules_and_explain(shell):
    assert "{d} → {a}" in shell("rules example-3.1.txt --min-count 1 --min-confidence 90% --to table")
    assert "t1: 0.9 × 0.8 = 0.72" in shell("explain example-3.1.txt a b --min-count 1")
    why = json.loads(shell("explain example-3.1.txt --items a --items c --min-count 1 --max-len 1 --to json"))
    assert (why["in_result"], why["conditions"][0]["holds"], sum(why["distribution"])) == (
        False,
        False,
        pytest.approx(1),
    )


def test_generate(shell, tmp_path):
    data, table = tmp_path / "data.csv", tmp_path / "table.csv"
    shell("generate --size 30 --items 9 --mean-length 3 --seed 5 --attribute kg=-2:2 -o", data, "--attributes", table)
    db = ufim.read(data, attributes=table)
    assert list(db) == list(ufim.generate(30, items=9, mean_length=3, seed=5))
    assert abs(db.attributes["kg"]).max() <= 2
    laid = shell("generate --over example-2.1.txt --probabilities k-valued --values 1 --to spmf")
    assert laid.splitlines()[-1] == "1(0.5) 3(0.5) 4(0.5)"


def test_stream(shell):
    line = "stream example-5.1.txt --batch-size 3 --window 2 --min-count 0.9"
    windows = [json.loads(each) for each in shell(line + " --to json").splitlines()]
    assert [(each["batch"], len(each["itemsets"]), len(each["entered"]), len(each["left"])) for each in windows] == [
        (1, 6, 6, 0),
        (2, 11, 5, 0),
        (3, 7, 0, 4),
    ]
    assert shell(line).count(",left\n") == 4
    assert "7 itemsets in a window of 6 transactions; 0 entered (+), 4 left (-)" in shell(line + " --to table")
    rough = shell(line + " --algorithm uf-streaming --pre-min-count 0.8 --to json").splitlines()
    assert json.loads(rough[-1])["approximate"] and len(json.loads(rough[-1])["itemsets"]) == 6
    assert ",undecided" in shell(line + " --algorithm uf-streaming --pre-min-count 0.8")


def test_a_live_stream_answers_at_once_and_stops_quietly_on_ctrl_c():
    flags = ["stream", "-", "--batch-size", "2", "--window", "1", "--min-count", "1", "--algorithm", "suf-growth"]
    with subprocess.Popen([*UFIM, *flags, "--to", "json", "-q"], **PIPES) as process:
        process.stdin.write(b"a:0.5 b:0.25\na:0.5\nb:")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["itemsets"][0]["items"] == ["a"]
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


def test_a_closed_pipe_is_quiet():
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    flags = ["mine", "-", "--min-count", "1", "--algorithm", "uf-growth", "--quiet"]
    with subprocess.Popen([*UFIM, *flags], env=ascii_locale, **PIPES) as process:
        process.stdin.write(" ".join(f"é{n}" for n in range(13)).encode())
        process.stdin.close()
        assert "é0" in process.stdout.read(100).decode(errors="ignore")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_log_gets_a_long_lasting_note_once(capsys, monkeypatch):
    monkeypatch.setattr(messages, "time", SimpleNamespace(monotonic=iter(range(0, 600, 6)).__next__))
    report = messages.Reporter(quiet=False)
    for step in range(20):
        report(step / 20, "Compiling. This happens only once.")
    assert capsys.readouterr().err == "Compiling. This happens only once.\n"


def test_exclusive_groups_and_names(shell, tmp_path):
    (data := tmp_path / "scores.csv").write_text("c1,c2,c3\n0.5,0.3,0.2\n0.4,0.4,0.2\n")
    (table := tmp_path / "classes.csv").write_text("item,head,label\nc1,x,cat\nc2,x,dog\nc3,y,day\n")

    def mined(flags, command="mine"):
        return shell(f"{command} {data} --attributes {table} --min-count 0.01 --to json {flags}")

    assert "--exclusive all" in shell(f"mine {data} --top 1", status=1)
    groups = ["--no-exclusive", "--exclusive all", "--exclusive head", "--exclusive c1,c2", '--exclusive ["c1","c2"]']
    assert [len(json.loads(mined(each))) for each in groups] == [7, 3, 5, 5, 5]
    for command, more in (("mine", ""), ("stream", "--batch-size 2 --window 1")):
        text = mined(f"--exclusive head --name-by label --include c1 {more}", command)
        assert "cat" in text and "day" in text and "dog" not in text
