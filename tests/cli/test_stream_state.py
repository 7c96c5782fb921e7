"""`ufim stream` with --state and --on-error: whatever happens on the way, the output is that of one calm run."""

import io
import json
import subprocess
import sys

import numpy as np
import pytest

import ufim
from ufim.cli import feed, stream_state
from ufim.cli.app import run

DAYS = np.repeat([1, 2, 3, 9, 10, 11, 12], 18)
ROWS = [
    f"t{n},{item},{0.25 * (1 + (n + at) % 4)},2024-01-{day:02}\n"
    for n, day in enumerate(DAYS)
    for at, item in enumerate(["crème", "bc"[int(day > 9)]])
]
HEADER = "tid,item,p,time\n"
LONG = HEADER + "".join(ROWS)
PAIRS = "".join(f"a:0.5 {'bc'[n // 120]}:{0.25 * (1 + n % 4)}\n" for n in range(230))
BY_DAY = "--period day --window 2 --min-support 0.2"
BY_SIZE = "--batch-size 40 --window 2 --min-support 0.2"


class Killed(BaseException):
    pass


@pytest.fixture
def stream(tmp_path, monkeypatch, capsys):
    """Runs the command in a new folder. Gives its status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def call(arguments, piped=""):
        data = piped if isinstance(piped, bytes) else piped.encode()
        (tmp_path / "pipe").write_bytes(data)
        with (tmp_path / "pipe").open("rb", buffering=1 << 16) as pipe:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
            return run(["stream", *arguments.split()]), *capsys.readouterr()

    return call


def parts(text, *cuts):
    lines = text.splitlines(keepends=True)
    return ["".join(lines[start:end]) for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


@pytest.mark.parametrize(
    ("text", "flags"),
    [(LONG, BY_DAY), (LONG, BY_SIZE), (PAIRS, f"{BY_SIZE} --algorithm suf-growth"), (PAIRS, "--batch-size 40 --top 2")],
    ids=["by day", "by size", "suf-growth", "landmark"],
)
def test_pipes_continue_each_other(stream, tmp_path, text, flags):
    expected = stream(f"- {flags}", text)[1]
    for part in parts(text, 42, 120, 120, 210, 222):
        assert stream(f"- {flags} --state s.ufim -o out.csv", part)[0] == 0
    assert (tmp_path / "out.csv").read_text() == expected
    assert not (tmp_path / "s.ufim.journal").exists()
    assert list(ufim.Window.load("s.ufim").database)[-1] == list(ufim.read(text.encode()))[-1]


def test_a_growing_file_is_resumed_and_a_pipe_continues_it(stream, tmp_path):
    first, second, third = parts(LONG, 100, 220)
    for text in (first, first, first + second):
        (tmp_path / "log.csv").write_text(text)
        assert stream(f"log.csv {BY_DAY} --state s.ufim -o out.json")[0] == 0
        assert (tmp_path / "out.json").read_text() == stream(f"log.csv {BY_DAY} --to json")[1]
    assert stream(f"- {BY_DAY} --state s.ufim -o out.json", HEADER + third)[0] == 0
    assert (tmp_path / "out.json").read_text() == stream(f"- {BY_DAY} --to json", LONG)[1]


@pytest.mark.parametrize("source", ["-", "log.csv"])
@pytest.mark.parametrize("saves", [0, 10**6], ids=["saving often", "saving once"])
def test_a_kill_in_the_middle_of_every_third_write(stream, tmp_path, monkeypatch, source, saves):
    (tmp_path / "log.csv").write_text(LONG)
    expected, real, writes = stream(f"log.csv {BY_DAY}")[1], feed.write_all, []
    monkeypatch.setattr(stream_state, "_WORK_PER_SAVE", saves)

    def dying(file, data):
        writes.append(data)
        if len(writes) in (1, 4, 8):
            real(file, data[:20])
            raise Killed
        real(file, data)

    monkeypatch.setattr(feed, "write_all", dying)
    for piped in (LONG, "", ""):
        with pytest.raises(Killed):
            stream(f"{source} {BY_DAY} --state s.ufim -o out.csv", piped)
    status, _, errors = stream(f"{source} {BY_DAY} --state s.ufim -o out.csv")
    assert status == 0, errors
    assert (tmp_path / "out.csv").read_text() == expected


def test_a_process_killed_within_a_line_and_a_second_one_kept_away(stream, tmp_path):
    flags, data = f"- {BY_SIZE} --to json --state s.ufim", PAIRS.encode()
    cut = len(parts(PAIRS, 100)[0]) + 4
    command = [sys.executable, "-c", "from ufim.cli import main; main()", "stream", "-q", *flags.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(data[:cut])
        process.stdin.flush()
        printed = (process.stdout.readline() + process.stdout.readline()).decode()
        assert "is running with" in stream(flags)[2]
        process.kill()
    rest = stream(flags, data[cut:])[1]
    lines = list(dict.fromkeys((printed + rest).splitlines()))  # a pipe cannot take back a window being printed
    assert lines == stream(f"- {BY_SIZE} --to json", PAIRS)[1].splitlines()


def test_standard_output_repeats_only_a_last_window_that_has_grown(stream):
    runs = [stream(f"- {BY_SIZE} --to json --state s.ufim", part)[1] for part in parts(PAIRS, 100, 100)]
    assert [[json.loads(line)["batch"] for line in each.splitlines()] for each in runs] == [[1, 2, 3], [], [3, 4, 5, 6]]


def test_an_output_that_was_moved_away_starts_anew(stream, tmp_path):
    first, second = parts(PAIRS, 120)
    stream(f"- {BY_SIZE} --state s.ufim -o out.csv", first)
    (tmp_path / "out.csv").rename("old.csv")
    assert "is new" in stream(f"- {BY_SIZE} --state s.ufim -o out.csv", second)[2]
    header, *rows = (tmp_path / "out.csv").read_text().splitlines(keepends=True)
    assert header.startswith("batch,")
    assert (tmp_path / "old.csv").read_text() + "".join(rows) == stream(f"- {BY_SIZE}", PAIRS)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"log.txt {BY_SIZE} -o out.csv --decay 0.5", "other options: without --decay"),
        (f"log.txt {BY_SIZE} -o out.csv --window 3", "with --window 2"),
        (f"log.txt {BY_SIZE} -o out.json", "with --to csv"),
        (f"other.txt {BY_SIZE} -o out.csv", "does not start with the 5 batches"),
        (f"short.txt {BY_SIZE} -o out.csv", "does not start with"),
        (f"log.txt {BY_SIZE} -o other.txt --to csv", "is not the output"),
    ],
)
def test_what_does_not_fit_the_state_is_refused(stream, tmp_path, arguments, message):
    for name, text in {"log.txt": PAIRS, "other.txt": "x:1\n" + PAIRS, "short.txt": parts(PAIRS, 50)[0]}.items():
        (tmp_path / name).write_text(text)
    stream(f"log.txt {BY_SIZE} --state s.ufim -o out.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, errors = stream(f"{arguments} --state s.ufim")
    assert status == 1 and message in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_first_run_that_fails_at_once_leaves_no_state(stream, tmp_path):
    assert "no batch or time" in stream("- --min-count 1 --state s.ufim", PAIRS)[2]
    assert not list(tmp_path.glob("s.ufim*"))


BAD_ROWS = [
    b"x1,a,7,2024-01-02\n",
    b"x2,a,high,2024-01-02\n",
    b"x3,a,1,soon\n",
    b"x4,a,1,\n",
    b"x5,a\n",
    b",a,1,2024-01-02\n",
    b"x6,\xff\xfe,1,2024-01-02\n",
]


@pytest.mark.parametrize("source", ["-", "log.csv"])
@pytest.mark.parametrize("line", [3, 61, 241])
def test_bad_lines_are_skipped_counted_and_reported(stream, tmp_path, source, line):
    start, end = parts(LONG, line)
    data = start.encode() + b"".join(BAD_ROWS) + end.encode()
    (tmp_path / "log.csv").write_bytes(data)
    status, output, errors = stream(f"{source} {BY_DAY} --on-error skip", data)
    assert (status, output) == stream(f"- {BY_DAY}", LONG)[:2], errors
    assert f"Skipped {len(BAD_ROWS)} bad lines." in errors
    assert all(errors.count(f"Skipped. Line {line + 1 + at}:") == 1 for at in range(len(BAD_ROWS)))


def test_a_pipe_that_stopped_at_a_bad_line_loses_nothing(stream, tmp_path):
    first, second, third = parts(PAIRS, 100, 150)
    flags = f"- {BY_SIZE} --state s.ufim -o out.csv"
    assert "add --on-error skip" in stream(flags, f"{first}a:7\n{second}")[2]
    assert "Line 101" in stream(f"{flags} --on-error skip", third)[2]
    assert (tmp_path / "out.csv").read_text() == stream(f"- {BY_SIZE}", PAIRS)[1]
