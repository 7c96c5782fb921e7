"""Batches from a stream are those from the whole file, and come as early as they can."""

import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from ufim.formats import LineError
from ufim.formats.stream import BatchReader

DAYS = [1, 1, 2, 2, 2, 5, 5, 20]
PAIRS = "".join(f"2024-01-{day:02} crème:0.5 i{n}:1\n" for n, day in enumerate(DAYS))
LONG = "tid,item,p,time\n" + "".join(
    f"t{n},crème,0.5,2024-01-{day:02}\nt{n},i{n},1,2024-01-{day:02}\n" for n, day in enumerate(DAYS)
)
WIDE = "date,a,b\n" + "".join(f"2024-01-{day:02},0.{day},1\n" for day in DAYS)


class Drip(io.RawIOBase):
    """A pipe that gives one piece at a time."""

    def __init__(self, pieces):
        self.pieces, self.given = list(pieces), 0

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = self.pieces[self.given] if self.given < len(self.pieces) else b""
        self.given += 1
        buffer[: len(piece)] = piece
        return len(piece)


def arriving(pipe, **cut):
    return BatchReader(**cut).from_stream(io.BufferedReader(pipe))


def described(batches):
    return [(batch.name, batch.span, list(batch)) for batch in batches]


@settings(max_examples=30)
@given(
    st.sampled_from([PAIRS, LONG, WIDE, LONG.replace("\n", "\r\n"), PAIRS.strip()]),
    st.sampled_from([{"size": 1}, {"size": 3}, {"size": 4}, {"period": "day", "window": 2}, {"period": "week"}, {}]),
    st.sampled_from([17, 45, 1000]),
)
def test_the_same_batches_however_the_bytes_arrive(text, cut, step):
    data = text.encode()
    pipe = Drip(data[at : at + step] for at in range(0, len(data), step))
    assert described(arriving(pipe, **cut)) == described(ufim.read(data).batches(**cut))


@pytest.mark.parametrize(
    ("text", "cut", "lines_needed"),
    [
        (PAIRS, {"size": 1}, 1),
        (PAIRS, {"size": 3}, 3),
        (PAIRS, {"period": "day"}, 3),
        (LONG, {"size": 2}, 6),
        (LONG, {"period": "day"}, 6),
        (WIDE, {"size": 2}, 3),
    ],
)
def test_a_batch_comes_as_soon_as_it_is_complete(text, cut, lines_needed):
    pipe = Drip(text.encode().splitlines(keepends=True))
    next(arriving(pipe, **cut))
    assert pipe.given == lines_needed


@pytest.mark.parametrize(
    ("text", "line", "before"),
    [
        (PAIRS.replace("i4:1", "i4:7"), 5, 2),
        (PAIRS.replace("i1:1", "i1:"), 2, 0),
        (LONG.replace("t4,crème,0.5", "t4,crème,abc"), 10, 1),
        (LONG.replace("t3,i3,1", "t3,i3"), 9, 1),
    ],
)
def test_a_bad_line_stops_it_after_the_batches_before(text, line, before):
    data = text.encode()
    whole = BatchReader(size=2).from_file(data)
    for batches in (whole, arriving(Drip([data]), size=2), arriving(Drip(data.splitlines(keepends=True)), size=2)):
        got = []
        with pytest.raises(LineError, match=f"Line {line}:"):
            got.extend(batches)
        assert [len(batch) for batch in got] == [2] * before


def test_late_transactions_join_the_open_batch():
    batches = list(arriving(Drip([b"2024-01-01 a:1\n2024-01-02 b:1\n2024-01-01 c:1\n"]), period="day"))
    assert [len(batch) for batch in batches] == [1, 2]
    assert any("arrived after" in note for batch in batches for note in batch.notes)


def test_separators_may_show_late_and_streams_may_be_gzipped():
    batches = arriving(Drip([b"bread\nmilk\n", b"bread,whole milk\n"]), size=2)
    assert [list(row) for batch in batches for row in batch] == [["bread"], ["milk"], ["bread", "whole milk"]]
    assert len(list(arriving(Drip([gzip.compress(LONG.encode())]), size=3))) == 3


def paces(text, **cut):
    """The batches' transactions, or the error, when the text comes at once and when it comes line by line."""
    for pieces in ([text.encode()], text.encode().splitlines(keepends=True)):
        try:
            yield [[" ".join(row) for row in batch] for batch in arriving(Drip(pieces), **cut)]
        except ufim.UfimError as error:
            yield str(error)


def test_the_rows_of_an_open_batch_group_by_id():
    rows = [f"{site},2024-01-01 0{hour}:00,{bird}\n" for hour in (1, 2) for bird in "ab" for site in ("pond", "wood")]
    assert list(paces("".join(["site,time,species\n", *rows]), period="hour")) == [[["a b"] * 2] * 2] * 2


def test_an_id_that_comes_back_after_its_batch_is_refused():
    for error in paces("tid,item\n1,a\n2,a\n1,b\n", size=1):
        assert error.startswith('Line 4: the transaction "1" comes back')


@pytest.mark.parametrize("place", [0, 2])
def test_a_lone_leap_of_the_clock_is_set_aside(place):
    lines = [f"2024-01-0{day} d{day}:1\n" for day in (1, 2, 3)]
    text = "".join([*lines[:place], "2042-01-01 bad:1\n", *lines[place:]])
    assert list(paces(text, period="day", window=2)) == [[["d1"], ["d2"], ["d3"]]] * 2
    assert any("set aside" in note for batch in arriving(Drip([text.encode()]), period="day") for note in batch.notes)


def test_a_batch_that_later_lines_show_to_be_misread_ends_in_a_refusal():
    at_once, slowly = paces("whole milk\nwhole milk\nwhole milk,tea\n", size=2)
    assert at_once == [["whole milk"] * 2, ["tea whole milk"]] and "first ones were misread" in slowly


@pytest.mark.parametrize(
    "text",
    [
        "tid,item,p\n" + "".join(f'{n},"two\nlines",1\n# note\n{n},b,0.5\n' for n in range(110)),
        "@ITEM=1=a\n" + "1(0.5) 2(1)\n@EMPTY\n" * 110,
        "".join(f'{{"tid": {n // 2}, "item": "i{n % 3}"}}\n' for n in range(220)),
        "[\n" + '{"a": 0.5},\n' * 210 + '{"b": 1}\n]\n',
        '[\n [\n  "a"\n ],\n [\n  "b"\n ]\n]\n',
    ],
    ids=["quotes and comments", "SPMF", "JSON Lines", "ufim's JSON", "indented JSON"],
)
def test_blocks_after_the_first_lines_read_as_the_file_does(text):
    lines = text.encode().splitlines(keepends=True)
    pipe = Drip([b"".join(lines[: len(lines) - 12]), *lines[-12:]] if len(lines) > 12 else lines)
    assert described(arriving(pipe, size=7)) == described(ufim.read(text.encode()).batches(size=7))
