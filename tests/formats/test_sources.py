"""Workbooks, JSON, Parquet and matrices, and what must not take the process down."""

import contextlib
import io
import json
import multiprocessing
import re
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from ufim import Database, UfimError

ROWS = [{"a": 0.9, "b": 0.5}, {"b": 1.0}]
LONG = [["tid", "item", "p"], [1, "a", 0.9], [1, "b", 0.5], [2, "b", 1]]


@contextlib.contextmanager
def book_with(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet("data")
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        yield file, book, sheet


def test_a_hidden_sheet_is_read_only_by_name():
    with book_with(LONG) as (file, book, _):
        hidden = book.add_worksheet("old")
        hidden.write_column(0, 0, ["z:1"] * 50)
        hidden.hide()
    assert (list(ufim.read(file)), ufim.read(file).options["sheet"]) == (ROWS, "data")
    assert len(ufim.read(file, sheet="old")) == 50
    with pytest.raises(UfimError, match='Did you mean "data"'):
        ufim.read(file, sheet="dta")


@pytest.mark.parametrize(("value", "told"), [("#DIV/0!", "#DIV/0!"), ("", "without a stored value")])
def test_a_probability_that_was_not_computed_is_refused(value, told):
    with book_with(LONG) as (file, _, sheet):
        sheet.write_formula(2, 2, "=1/0", None, value)
    with pytest.raises(UfimError, match=f'Line 3: the probability of "b" .*{told}'):
        ufim.read(file)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the memory")
def test_a_far_cell_is_passed_over_or_refused_in_little_memory(tmp_path):
    for name in ("same", "other"):
        with book_with(LONG) as (file, book, sheet):
            (sheet if name == "same" else book.add_worksheet()).write("XFD1048576", "x")
        (tmp_path / name).write_bytes(file.getvalue())
    code = "import resource, ufim; resource.setrlimit(resource.RLIMIT_DATA, (2 << 30,) * 2)\n"
    code += "print(len(ufim.read('other'))); ufim.read('same')"
    ended = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert ended.stdout == "2\n" and "reaches to column XFD and row 1,048,576" in ended.stderr


@pytest.mark.parametrize("victim", ["xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"])
def test_a_workbook_with_any_number_inflated_gives_data_or_a_plain_error(victim):
    with book_with(LONG) as (file, _, _):
        pass
    book = zipfile.ZipFile(file)
    part = book.read(victim)
    for number in re.finditer(rb"[0-9]+", part):
        inflated = part[: number.start()] + b"9" * 11 + part[number.end() :]
        with zipfile.ZipFile(damaged := io.BytesIO(), "w") as copy:
            for name in book.namelist():
                copy.writestr(name, inflated if name == victim else book.read(name))
        with contextlib.suppress(UfimError):
            assert len(ufim.read(damaged))


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "document",
    [
        ROWS,
        {"t1": ROWS[0], "t2": ROWS[1]},
        [[["a", 0.9], ["b", 0.5]], [["b", 1]]],
        [[{"label": "a", "score": 0.9}, {"label": "b", "score": 0.5}], [{"label": "b", "score": 1}]],
        [dict(zip(LONG[0], row, strict=True)) for row in LONG[1:]],
        {"version": 2, "rows": [dict(zip(LONG[0], row, strict=True)) for row in LONG[1:]]},
        {name: column for name, *column in zip(*LONG, strict=True)},
        [{"image": n, "labels": list(row), "scores": list(row.values())} for n, row in enumerate(ROWS)],
        [{"image": n, "items": row} for n, row in enumerate(ROWS)],
    ],
)
def test_json(document, indent):
    assert list(ufim.read(json.dumps(document, indent=indent).encode())) == ROWS


def test_json_of_numbers_is_a_table_by_its_keys():
    rows = [{"image_id": 1, "category_id": 7, "score": 0.5}, {"image_id": 1, "category_id": 8, "score": 1}]
    assert list(ufim.read("\n".join(map(json.dumps, rows)).encode())) == [{"7": 0.5, "8": 1}]
    with pytest.raises(UfimError, match="Line 3: this is not valid JSON"):
        ufim.read(b'[\n{"tid": 1, "item": "a"},\n{"tid": 2, "item": "b"')


JSON = st.recursive(
    st.sampled_from([None, True, 0, 1, 7, 0.5, 10**30, "a", "item", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["tid", "item", "p", "a"]), inner),
    max_leaves=10,
)


@settings(max_examples=150)
@given(st.lists(JSON.filter(lambda each: isinstance(each, list | dict)), max_size=3))
def test_any_json_gives_data_or_a_plain_error(document):
    with contextlib.suppress(UfimError):
        assert not any(name.startswith(("{", "[")) for name in ufim.read(json.dumps(document).encode()).items)


ITEMS, CHANCES = [["a", "b"], ["b"]], [[0.9, 0.5], [1.0]]


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"labels": ITEMS, "scores": CHANCES}),
        pd.DataFrame({"Transactions": ITEMS, "uncertain": CHANCES}),
        pd.DataFrame({"items": ROWS}),
        pd.DataFrame({"items": [list(row.items()) for row in ROWS]}),
        pl.DataFrame({"found": [[{"label": k, "score": v} for k, v in row.items()] for row in ROWS]}),
        pa.table({"items": pa.array([list(row.items()) for row in ROWS], pa.map_(pa.string(), pa.float32()))}),
        pa.table({"items": ITEMS, "p": CHANCES}).to_reader(),
        pl.DataFrame({"items": [["a", "b"], ["b", "a"]], "p": [[0.9, 0.5], [1.0, 0.0]]}).cast(
            {"items": pl.Array(pl.String, 2)}
        ),
        pl.DataFrame({"tid": [1, 1, 2], "item": [b"a", b"b", b"b"], "p": pl.Series([0.9, 0.5, 1], dtype=pl.Float32)}),
    ],
)
def test_nested_and_narrow_types(frame):
    assert list(Database.from_frame(frame)) == ROWS


def test_lists_must_be_even_and_sets_are_baskets():
    with pytest.raises(UfimError, match="Row 2: there are 1 items and 2 probabilities"):
        Database.from_frame(pl.DataFrame({"items": ITEMS, "p": [[0.9, 0.5]] * 2}))
    assert list(Database.from_frame(pd.DataFrame({"items": [{"a"}, frozenset("b")]}))) == [{"a": 1}, {"b": 1}]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(ROWS, index=[1, 0]),
        pd.DataFrame([ROWS[0], {}, ROWS[1]]).iloc[[0, 2]],
        pd.DataFrame(ROWS, index=pd.Index(["x", "y"], name="who")),
        pd.DataFrame(ROWS, index=pd.period_range("2024-01", periods=2, freq="M")),
        pd.DataFrame(ROWS).assign(time=pd.to_datetime(["2024-01-01 00:10+05:30"] * 2)),
        pd.DataFrame(ROWS).assign(month=pd.period_range("2024-01", periods=2, freq="M")),
        pd.DataFrame(ROWS).assign(age=pd.cut([1, 9], [0, 5, 10]).astype("interval")),
    ],
)
def test_what_pandas_keeps_beside_the_items(frame):
    assert list(Database.from_frame(frame)) == list(ufim.read(frame.to_parquet())) == ROWS


@pytest.mark.parametrize("kind", [np.array, scipy.sparse.csr_array, scipy.sparse.coo_matrix])
def test_matrices(kind):
    matrix = kind(np.array([[0.7, 0]] * 10 + [[0, 0]], np.float32))
    db = Database.from_matrix(matrix, items=["b", "a"])
    assert (len(db), list(ufim.mine(db, min_count=7))) == (11, [("b",)])
    with pytest.raises(UfimError, match="from_matrix"):
        Database.from_transactions(matrix)
    with pytest.raises(UfimError, match=r'Row 1: the probability of "0" is "1\.4"'):
        Database.from_matrix(matrix * 2)


def test_a_second_attribute_table_joins_the_first():
    db = ufim.read(b"a b", attributes=[b"item,price\na,1\nb,2\n", b"item,organic,price\nb,yes,3\n"])
    joined = db.with_attributes({"family": {"a": "x"}}).attributes
    assert (joined["price"].tolist(), joined["organic"][1], joined["family"].tolist()) == ([1, 3], 1, ["x", None])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_reader_is_told_to_spawn():
    ufim.read(b"a b")
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(UfimError, match="spawn"):
        pool.apply_async(ufim.read, [b"a b"]).get(20)
