"""Databases from Python objects and frames, their attributes and their batches."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ufim
from tests import strategies
from ufim import Database, UfimError

ROWS = [{"a": 0.9, "b": 0.5}, {"b": 1.0}]
LONG = {"transaction": [7, 7, 3], "item": ["a", "b", "b"], "probability": [0.9, 0.5, 1.0]}


@pytest.mark.parametrize(
    ("given_rows", "expected"),
    [
        ([["bread", float("nan"), "milk", None, pd.NA, ""]], [{"bread": 1, "milk": 1}]),
        ([{7: "85%", 8.0: np.float32(0.5), "007": True, "x": None, "y": 0}], [{"7": 0.85, "8": 0.5, "007": 1}]),
        ([[("a", 0.5), ("a", 0.75)], [], {"b"}], [{"a": 0.75}, {}, {"b": 1}]),
        ({"t1": ["a"], "t2": ["NA", "null"]}, [{"a": 1}, {"NA": 1, "null": 1}]),
        (np.array([[1, 2], [3, np.nan]]), [{"1": 1, "2": 1}, {"3": 1}]),
    ],
)
def test_python_objects(given_rows, expected):
    assert list(Database.from_transactions(given_rows)) == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a b", "list of transactions"),
        (["bread", "milk"], 'Transaction 1 is "bread"'),
        ([["a"], {"a": 85}], "Transaction 2: .*85%"),
        ([{"a": float("inf")}], '"inf"'),
        ([{"a": -0.1}], '"-0.1"'),
        ([{"a": "abc"}], '"abc"'),
        ([[["a", "b", "c"]]], "neither an item nor"),
        (pd.DataFrame(LONG), "from_frame"),
    ],
)
def test_bad_python_objects(rows, message):
    with pytest.raises(UfimError, match=message):
        Database.from_transactions(rows)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3), st.sampled_from([0, 0.25, 0.5, 1])), max_size=40))
def test_cells_in_any_order(triples):
    expected = [{} for _ in range(11)]
    for row, code, chance in triples:
        if chance > expected[row].get("dcba"[code], 0):
            expected[row]["dcba"[code]] = chance
    for listed in (triples, sorted(triples)):
        rows, codes, chances = np.array(listed, float).reshape(-1, 3).T
        db = Database.from_cells(11, "dcba", rows.astype(int), codes.astype(int), chances)
        assert [list(row.items()) for row in db] == [sorted(row.items()) for row in expected]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(LONG),
        pl.DataFrame(LONG),
        pl.LazyFrame(LONG),
        pd.DataFrame(LONG).set_index("transaction"),
        pd.DataFrame(LONG).set_index(["transaction", "item"]),
        pd.DataFrame(LONG).astype({"item": "category", "transaction": "Int64"}),
        pd.DataFrame(LONG | {"probability": [0.9, "50%", 1]}),
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS, index=["x", "y"]),
        pd.DataFrame(ROWS).fillna(0).astype(pd.SparseDtype(float, 0)),
        pl.DataFrame(ROWS),
        pl.DataFrame({"items": [["a", "b"], ["b"]], "probabilities": [[0.9, 0.5], [1.0]]}),
    ],
)
def test_frames(frame):
    assert list(Database.from_frame(frame)) == ROWS


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (pd.DataFrame({10: [0.5, 0], 20: [1, 0], 30: [True, False]}), [{"10": 0.5, "20": 1, "30": 1}, {}]),
        (pd.DataFrame([["bread", np.nan, "milk"], ["tea", None, None]]), [{"bread": 1, "milk": 1}, {"tea": 1}]),
        (pd.DataFrame({"tid": [1, 1, 2], "item": [7, np.nan, 1]}), [{"7": 1}, {"1": 1}]),
        (pd.DataFrame({"tid": [1, 1], "item": [7, "007"]}), [{"7": 1, "007": 1}]),
        (pd.DataFrame({"transaction": [0, 1], "item": [1, 0], "probability": [1.0, 1.0]}), [{"1": 1}, {"0": 1}]),
        (pd.DataFrame({"items": [["a", "b"], []]}), [{"a": 1, "b": 1}, {}]),
        (pd.DataFrame({"p": [0.5, 0]}), [{"p": 0.5}, {}]),
        (pd.DataFrame(LONG).head(0), []),
        (pd.DataFrame(), []),
    ],
)
def test_awkward_frames(frame, expected):
    assert list(Database.from_frame(frame)) == expected


def test_a_bad_frame():
    with pytest.raises(UfimError, match=r'Row 2: the probability of "b" is "7"'):
        Database.from_frame(pd.DataFrame(LONG | {"probability": [1, 7, 1]}))
    with pytest.raises(UfimError, match="pandas or Polars"):
        Database.from_frame(LONG)


def prices(table):
    db = ufim.read(b"a b 7", attributes=table.encode() if isinstance(table, str) else table)
    assert [name.lower() for name in db.numeric_attributes] == ["price"]
    return dict(zip(db.items, np.nan_to_num(*db.numeric_attributes.values(), nan=-1).tolist(), strict=True))


@pytest.mark.parametrize(
    "table",
    [
        {"price": {"a": 1400.5, 7: "2"}},
        {"price": pd.Series({"a": 1400.5, "7": 2, "b": None})},
        pd.DataFrame({"price": [1400.5, 2]}, index=["a", "7"]),
        pl.DataFrame({"kind": ["x", "y"], "name": ["a", "7"], "price": [1400.5, 2]}),
        "item,kind,price\na,x,1400.5\n7,y,2\nb,z,n/a\nunused,z,abc\na,x,1400.5\n",
        "Prices\n\nPRICE;Product\n1.400,5;a\n2; 7 \n",
        'item,price\n,EUR\na,"$1,400.50"\n7,$2\nb\nTotal,1402.5\n',
        "item\tprice\tsince\na\t1\u00a0400,5 €\t31.01.2024\n7\t2 €\t2024-01-31\n",
    ],
)
def test_attributes(table):
    assert prices(table) == {"7": 2, "a": 1400.5, "b": -1}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"price": {"a": float("inf")}}, 'price of "a" is "inf"'),
        ({"price": 3}, "Give attributes as"),
        ("item,price\na,1\nb,inf\n", 'Line 3: the price is "inf"'),
        ("item,price\na,1 kg\nb,500 g\n", 'Line 3: the price is "500 g"'),
        ("item,price\na,1\nb,2\na,3\n", 'Line 4: "a" is listed again'),
        ('item,price\na,"1,400"\nb,2\n', 'Line 2: the price "1,400" is unclear'),
        ("item,price\nA,1\nB,7\n", "names none of the data's items"),
        ("item,price\na,2k\nb,250\n", "not a finite number like the others"),
        ("item;price\na;1.400 €\nb;250 €\n", '"1.400" is unclear.*\n.*decimal="."'),
        ("a,1\nb,2\n", "must be a header"),
    ],
)
def test_bad_attributes(table, message):
    with pytest.raises(UfimError, match=message):
        prices(table)


def timed(times, column="time"):
    frame = pl.DataFrame({"tid": range(len(times)), "item": [f"i{n}" for n in range(len(times))], column: times})
    return Database.from_frame(frame, attributes={"price": {"i0": 5}})


def contents(batches):
    return [[name for row in batch for name in row] for batch in batches]


@given(strategies.transactions, st.integers(1, 12))
def test_batches_by_size(rows, size):
    batches = Database.from_transactions(rows).batches(size=size)
    assert [list(batch) for batch in batches] == [rows[at : at + size] for at in range(0, len(rows), size)]


def test_batches_go_in_time_order_and_carry_attributes():
    db = timed(["2024-01-08 00:10", "2024-01-07 23:59:59", "2024-01-05", "2024-01-08T01:00:00"])
    days = db.batches(period="day")
    assert contents(days) == [["i2"], [], ["i1"], ["i0", "i3"]]
    assert [batch.name for batch in days] == ["2024-01-05", "2024-01-06", "2024-01-07", "2024-01-08"]
    assert all(batch.attributes["price"][0] == 5 for batch in days)
    assert contents(db.batches(period="week")) == [["i2", "i1"], ["i0", "i3"]]
    assert contents(db.batches(period="hour")[-3:]) == [["i1"], ["i0"], ["i3"]]
    assert contents(db.batches(size=3)) == [["i2", "i1", "i0"], ["i3"]]


def test_batches_by_column():
    assert contents(timed(["10", "9", "10"], "batch").batches()) == [["i1"], ["i0", "i2"]]
    assert timed(["Mon", "Fri", "Mon"], "day").batches().names == ["Mon", "Fri"]


def test_a_transaction_goes_by_its_earliest_time():
    db = ufim.read(b"tid,item,time\n1,a,2024-01-03\n2,b,2024-01-02\n1,c,2024-01-01\n", transaction="tid")
    assert contents(db.batches(period="day")) == [["a", "c"], ["b"]]


def test_a_long_gap_is_crossed_in_one_step():
    db = timed([date(1970, 1, 1), date(2024, 1, 1), date(2024, 1, 5)])
    assert [batch.span for batch in db.batches(period="day")] == [1, 19722, 1, 1, 1, 1, 1]
    assert [batch.span for batch in db.batches(period="day", window=2)] == [1, 1, 19721, 1, 1, 2, 1]
    assert "19,722 periods from 1970-01-02" in db.batches(period="day")[1].notes[0]


@pytest.mark.parametrize(
    "times",
    [
        ["31/01/2024 10:00", "01/02/2024 10:00"],
        ["1/31/2024 1:05 PM", "2/1/2024 1:05 AM"],
        ["1/31/24", "2/1/24"],
        ["31.01.2024", "01.02.2024"],
        ["2024/01/31", "2024/02/01"],
        ["31 Jan 2024", "1 February 2024"],
        ["Jan 31, 2024", "Feb 1, 2024"],
        ["2024-01-31T10:00:00Z", "2024-02-01T10:00:00.5+01:00"],
        [20240131, 20240201],
        [45322, 45323],
        [202401310900, 202402010900],
        ["20240131_090000", "20240201_090000"],
        ["2024-01-31T23:30:00-08:00", "2024-02-01T00:30:00+05:30"],
        ["45322.75", "45322.9999999999"],
        [1706695200, 1706781600],
        ["1706695200000", "1706781600000"],
        pl.Series([datetime(2024, 1, 31, 23), datetime(2024, 2, 1, 23)]).dt.replace_time_zone("America/Winnipeg"),
    ],
)
def test_spellings_of_time(times):
    assert timed(times).batches(period="day").names == ["2024-01-31", "2024-02-01"]


@pytest.mark.parametrize(
    ("db", "keywords", "message"),
    [
        (timed(["01/02/2024", "03/02/2024"]), {"period": "day"}, "day or its month first"),
        (timed(["2024-01-01", "soon"]), {"period": "day"}, '"soon" is not a time'),
        (timed([1, 2]), {"period": "day"}, "plain number"),
        (timed(["2024-01-01", None]), {"period": "day"}, 'Transaction "1" has no'),
        (timed([1]), {"period": "1m"}, "hour, day, week or month"),
        (timed([1]), {"size": 0}, "1 or more"),
        (timed([1]), {"size": 1, "period": "day"}, "not by both"),
        (Database.from_transactions(ROWS), {}, "no batch or time column"),
    ],
)
def test_batches_that_cannot_be_cut(db, keywords, message):
    with pytest.raises(UfimError, match=message):
        db.batches(**keywords)
