"""Results and databases, written and read back."""

import csv
import io
import json
import re
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ufim
from tests.formats.test_reading import AWKWARD_NAMES
from ufim.formats import FORMATS, to_bytes, write
from ufim.formats.formulas import defused, restored
from ufim.formats.writing import attribute_table

NAMES = [*AWKWARD_NAMES, "a", "b", 'say "x"', "back\\slash", "two\nlines", "-2+3", "@home", "#1", "x(0.5)", "0.5", "{"]
NAMES += ["a;=1+1;", 'b;"=1', "c\n=1", "-d;+1", "'quoted'", "1"]
DB = ufim.Database.from_transactions(
    [dict.fromkeys(NAMES, 0.5), [], {"a": 1 / 3}], attributes={"=price;=1": {"=1+1": -2, "a": 3}}
)


@pytest.fixture(scope="module")
def found():
    return ufim.mine(DB, min_count=0.2, algorithm="uf-growth")


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode())))


def test_itemsets_keep_their_names_apart(found):
    expected = found.to_dict()
    as_csv = {
        frozenset(json.loads(r["itemsets"])): float(r["expected_support"]) for r in rows_of(to_bytes(found, "csv"))
    }
    as_json = {frozenset(row["items"]): row["expected_support"] for row in json.loads(to_bytes(found, "json"))}
    as_parquet = {frozenset(row[0]): row[2] for row in pl.read_parquet(to_bytes(found, "parquet")).rows()}
    assert as_csv == as_json == as_parquet == expected
    lines = to_bytes(found, "spmf").decode().splitlines()
    assert len(set(lines)) == len(found)
    assert {"a b #SUP: 0.25", '"a,b" #SUP: 0.5', '"whole milk" #SUP: 0.5'} <= set(lines)


def test_an_empty_result_keeps_its_columns(found):
    assert to_bytes(found[:0], "csv") == b"itemsets,support,expected_support,length\n"
    assert (json.loads(to_bytes(found[:0], "json")), to_bytes(found[:0], "spmf")) == ([], b"")


def test_rules():
    db = ufim.read(b"a:1 b:0.5\na:1")
    rules = ufim.rules(db, ufim.mine(db, min_count=0.5), min_confidence=0.9)
    assert to_bytes(rules, "spmf") == b"b ==> a #SUP: 0.25 #CONF: 1.0 #LIFT: 1.0\n"
    (as_json,), (as_csv,) = json.loads(to_bytes(rules, "json")), rows_of(to_bytes(rules, "csv"))
    assert (as_json["antecedents"], as_json["conviction"]) == (["b"], None)
    assert (as_csv["consequents"], as_csv["conviction"]) == ('["a"]', "inf")


@pytest.mark.parametrize("format", FORMATS)
def test_a_database_reads_back(format):
    assert list(ufim.read(to_bytes(DB, format))) == list(DB)


def test_batches_and_attributes_read_back():
    db = ufim.generate(20, items=5, mean_length=2, batches=4)
    again = ufim.read(to_bytes(db, "csv"), attributes=attribute_table(db))
    assert [list(batch) for batch in again.batches()] == [list(batch) for batch in db.batches()]
    assert again.attributes["price"].tolist() == db.over(again.items).attributes["price"].tolist()


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula(found, separator):
    constrained = ufim.mine(DB, min_count=0.2, where='max("=price;=1") < 9', algorithm="uf-growth")
    rules = ufim.rules(DB, found, min_confidence=0.1)
    for data in (*(to_bytes(each, "csv") for each in (found, constrained, rules, DB)), attribute_table(DB)):
        cells = [cell for row in csv.reader(io.StringIO(data.decode()), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@", "-")) and cell != "-2.0"]


@given(st.lists(st.text("a1.;=-'\"\n\r", max_size=6)))
def test_defusing_loses_nothing(texts):
    assert restored(defused(pl.Series(texts, dtype=pl.String))).to_list() == texts


@pytest.mark.parametrize("db", [DB, ufim.generate(50), ufim.Database.from_transactions([{10: 1e-7, 9: 1}, [], [0]])])
def test_a_database_is_written_as_spmf_loads_it(db):
    text = to_bytes(db, "spmf").decode()
    lines = [line.split(" ") for line in text.splitlines() if not line.startswith("@")]
    numbers = [[int(re.fullmatch(r"(\d+)\([\d.e-]+\)", token)[1]) for token in line] for line in lines]
    assert len(numbers) == (db.lengths > 0).sum() and all(line == sorted(line) for line in numbers)
    assert text.startswith("@CONVERTED_FROM_TEXT\n") != all(map(str.isdigit, db.items))
    assert list(ufim.read(text.encode())) == list(db)


def test_spmf_files_with_names_for_items_still_read():
    assert list(ufim.read(b'a(0.9) "whole milk"(1.0)\n{}\n')) == [{"a": 0.9, "whole milk": 1}, {}]


def test_a_failed_write_loses_nothing(found, tmp_path, monkeypatch):
    write(found, path := tmp_path / "result.JSON")
    before = path.read_bytes()
    assert before == to_bytes(found, "json")

    def fill_the_disk(self, data):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(ufim.UfimError, match="No space left"):
        write(found[:1], path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    with pytest.raises(ufim.UfimError, match="does not end in"):
        write(found, tmp_path / "result.doc")


def test_an_attribute_may_be_named_item():
    db = ufim.Database.from_transactions([["a", "b"]], attributes={"item": {"a": 3, "b": 4}})
    again = ufim.read(to_bytes(db, "csv"), attributes=attribute_table(db))
    assert again.attributes["item"].tolist() == [3, 4]


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_a_long_table_keeps_the_columns_that_group_transactions(format):
    rows = [f"{at // 2},{'ab'[at % 2]},0.5,=s{at // 4},v{at // 6},{at // 8}" for at in range(24)]
    given = "\n".join(["id,item,p,site,visit,quantity", *rows]).encode()
    db = ufim.read(given, transaction="id", quantity="")
    back = ufim.read(to_bytes(db, format))
    assert list(back) == list(db) and back.info["site", "visit"].equals(db.info["site", "visit"])
