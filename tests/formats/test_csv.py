"""Delimited text with odd rows. Polars and Python's `csv` must agree wherever both can read it."""

import csv
import io
import os
import threading

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from ufim.formats import LineError
from ufim.formats.values import numbers


def labels(db):
    return [db.label(row) for row in range(len(db))]


NUMBERS = st.integers(0, 9).map(str)
NAMES = NUMBERS | st.sampled_from(["007", "07", "+7", "-7", "7.0", "1" * 25, "crème", "牛奶", "a,b", 'x"\n' * 30 + "y"])
CHANCES = st.sampled_from([0, 0.05, 0.5, 1])


@settings(max_examples=60)
@given(
    numbered=st.lists(st.tuples(NUMBERS, NUMBERS, CHANCES), min_size=12, max_size=40),
    named=st.lists(st.tuples(NAMES, NAMES, CHANCES) | st.just(()), max_size=12),
    in_order=st.booleans(),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from([None, "utf-16"]),
)
def test_a_long_table(numbered, named, in_order, ending, quoting, encoding):
    rows = (sorted(numbered) if in_order else numbered) + named + numbered[:3]
    file = io.StringIO()
    csv.writer(file, lineterminator="\n", quoting=quoting).writerows([("tid", "item", "probability"), *rows])
    text = file.getvalue()
    expected = {}
    for name, item, chance in filter(None, rows):
        if chance > expected.setdefault(name, {}).get(item, 0):
            expected[name][item] = chance

    def read(text):
        return ufim.read(text.replace("\n", ending).encode(encoding or "utf-8"), encoding=encoding)

    db = read(text)
    assert list(zip(labels(db), db, strict=True)) == list(expected.items())
    assert db.items == tuple(sorted({row[1] for row in rows if row}))
    for bad in ("1,2,7\n", "1,2\n", '1,"2,1\n', ",2,1\n"):
        with pytest.raises(LineError, match=f"Line {text.count(chr(10)) + 1}:"):
            read(text + bad + "3,4,0.5\n")


def test_lines_join_up(monkeypatch):
    monkeypatch.setattr("ufim.formats.lines._LISTS_AT_ONCE", 7)
    text = "".join(f"t{n} é{n % 7}:0.5 {n}:1\n\n" for n in range(100)) + "@ITEM=99=last\n"
    assert list(ufim.read(text.encode())) == [{f"é{n % 7}": 0.5, str(n).replace("99", "last"): 1} for n in range(100)]
    for bad, problem in ((b"t100 a:2\n", "not a number from 0 to 1"), (b"t100 \xe9:1\n", "not UTF-8")):
        with pytest.raises(LineError, match=f"Line 202: .*{problem}"):
            ufim.read(text.encode() + bad)


@pytest.mark.parametrize("odd", ["# note\n", ",,\n", "-,-,-\n", "tid,item,p\n", "1,1,0%\n"])
def test_an_odd_row_changes_nothing(odd):
    rows = [f"{n * 7 % 30},{n % 11},0.{n}\n" for n in range(1, 100)]
    shares = []
    plain = ufim.read("".join(["tid,item,p\n", *rows]).encode())
    db = ufim.read(
        "".join(["tid,item,p\n", *rows[:50], odd, *rows[50:]]).encode(), progress=lambda *at: shares.append(at[0])
    )
    assert (list(db), db.items, labels(db)) == (list(plain), plain.items, labels(plain))
    assert shares == sorted(shares)


def outcome(text):
    try:
        db = ufim.read(text.encode())
    except ufim.UfimError as error:
        return str(error)
    return list(db), db.items, labels(db)


ODD_ROWS = ["", "  ", "# note", '# "a",b;c,d;e,f', "tid,item,p", ",,", " , , ", "-,-,-", "1,2", "1,2,0.5,", "1,2,0.5,6"]
ODD_NAMES = ["007", "+7", "x", " 3", '"a,b"', '"x\n\n# y"', '12" pizza', '"a""b"', ' "p, q"', '""', "", '"', "9" * 12]
ODD_CHANCES = ["", "NA", "n/a", "85%", '"0,5"', "0.5 ", "-", "TRUE", "1e-2", "015", "abc", "nan"]
ODD_CELLS = st.tuples(*map(st.sampled_from, (["4", *ODD_NAMES], ["5", *ODD_NAMES], ["0.5", *ODD_CHANCES])))


@settings(max_examples=150)
@given(
    odd=st.lists(st.sampled_from(ODD_ROWS) | ODD_CELLS.map(",".join), min_size=1, max_size=3),
    separator=st.sampled_from([",", ";", ", ", " ", "   "]),
    ending=st.sampled_from(["\n", "\r\n", "\r\r\n"]),
)
def test_both_parsers_read_odd_rows_alike(odd, separator, ending):
    plain = [f"{n // 3},{n % 7},0.{n}" for n in range(1, 30)]
    text = "\n".join(["tid,item,p", *plain, *odd, *plain[:2], ""]).replace(",", separator).replace("\n", ending)
    found = outcome(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ufim.formats.csv._BLOCK_BYTES", 41)  # whatever falls on a border must read as it does elsewhere
        assert found == outcome(text)
        patch.setattr("ufim.formats.csv._by_polars", lambda *_: None)
        assert found == outcome(text)


@pytest.mark.parametrize("words", [("True", "False"), ("TRUE", "FALSE"), ("yes", "no")])
def test_a_wide_table_of_words(words):
    text = "a,b\n" + f"{words[0]},{words[1]}\n" * 300 + f"0.5,{words[0]}\n"
    assert list(ufim.read(text.encode())) == [{"a": 1}] * 300 + [{"a": 0.5, "b": 1}]


@pytest.mark.parametrize(
    ("text", "again", "expected"),
    [
        (",tid,item,p\n0,1,a,0.5\n1,1,b,1\n", ",tid,item,p\n0,2,a,1\n", [{"a": 0.5, "b": 1}, {"a": 1}]),
        ("a,b\n0.5,\n,1\n", "a,b\n1,\n", [{"a": 0.5}, {"b": 1}, {"a": 1}]),
        ("tid,a,b\n1,0.5,0\n", " , , \n2,0,1\n", [{"a": 0.5}, {"b": 1}]),
    ],
)
def test_a_second_header_or_a_row_of_spaces_is_no_transaction(text, again, expected):
    assert list(ufim.read((text + again).encode())) == expected


@pytest.mark.parametrize("space", [" ", "\t", "\xa0", "\u2003", "\u3000"])
@pytest.mark.parametrize("odd", ["-,-", "tid,item"])
def test_an_idle_row_may_start_with_any_space(space, odd):
    text = "tid,item\n" + "".join(f"t{n},a\nt{n},b\n" for n in range(600))
    assert outcome(f"{text}{space}{odd}\nz,a\n") == outcome(f"{text}z,a\n")


def test_an_empty_line_in_a_table_of_one_column_is_no_transaction():
    assert list(ufim.read(b"a\n0.5\n\n1\n", format="wide")) == [{"a": 0.5}, {"a": 1}]


def test_a_mistake_in_a_listed_transaction_has_its_line():
    text = "tid,items\n" + "".join(f"{n},a:0.5 b:1\n" for n in range(20))
    assert list(ufim.read(text.encode())) == [{"a": 0.5, "b": 1}] * 20
    with pytest.raises(LineError, match="Line 22: the probability"):
        ufim.read(f"{text}20,a:2\n".encode())


def test_percentages_equal_their_quotients():
    text = "tid,item,p\n" + "".join(f"{n},a,{n / 10}%\n" for n in range(1, 300)) + "300,a,0.5\n"
    assert ufim.read(text.encode()).probabilities.tolist() == [*(n / 10 / 100 for n in range(1, 300)), 0.5]


@pytest.mark.parametrize("copies", [1, 100])
def test_odd_numbers_read_alike_among_few_and_many(copies):
    texts = ["0.5", " 0.25 ", "0,75", "5 %", "yes", "", None, "n/a", "abc"] * copies
    expected = [0.5, 0.25, 0.75, 0.05, 1, np.nan, np.nan, np.nan, np.inf] * copies
    assert np.array_equal(numbers(pl.Series(texts)), expected, equal_nan=True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_path_that_can_be_read_only_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["a:0.5\n" * 40], daemon=True).start()
    assert list(ufim.read(pipe)) == [{"a": 0.5}] * 40
