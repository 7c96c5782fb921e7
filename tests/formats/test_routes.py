"""One table means the same as CSV, a workbook, Parquet, JSON, a frame, a folder and a pipe."""

import io
import json
from datetime import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle
from tests.formats.test_reading import workbook
from tests.formats.test_stream import Drip
from ufim import Database, UfimError
from ufim.formats import Ambiguous
from ufim.formats.stream import BatchReader


def routes(text, folder, **options):
    """For each route, a function that gives the transactions."""
    frame = pl.read_csv(text.encode(), infer_schema_length=None)
    frame.write_parquet(parquet := io.BytesIO())
    (folder / "data.csv").write_text(text)

    def piped():
        pipe = io.BufferedReader(Drip(text.encode().splitlines(keepends=True)))
        return [row for batch in BatchReader(size=1000, **options).from_stream(pipe) for row in batch]

    sources = {
        "CSV": text.encode(),
        "workbook": workbook([frame.columns, *frame.rows()]),
        "Parquet": parquet.getvalue(),
        "folder": folder,
    }
    if pl.String in frame.dtypes:  # objects of numbers alone map items to probabilities
        sources |= {
            "JSON": json.dumps(frame.to_dicts(), indent=1).encode(),
            "JSON Lines": frame.write_ndjson().encode(),
        }
    readers = {name: lambda source=source: list(ufim.read(source, **options)) for name, source in sources.items()}
    for name, each in {"Polars": frame, "pandas": frame.to_pandas(), "Arrow": frame.to_arrow()}.items():
        readers[name] = lambda each=each: list(Database.from_frame(each, **options))
    return readers | {"pipe": piped}


CELLS = st.tuples(
    st.integers(1, 5), st.sampled_from(["a", "whole milk", "7", "x,y"]), st.sampled_from([0, 0.25, 0.7, 1])
)


@settings(max_examples=12)
@given(st.lists(CELLS, min_size=1, max_size=9), st.booleans(), st.sampled_from(["max", "noisy-or"]))
def test_all_routes_agree_with_plain_python(tmp_path_factory, cells, is_wide, repeats):
    expected = {}
    for number, item, chance in cells:
        before = expected.setdefault(f"t{number}", {}).get(item, 0)
        if after := max(before, chance) if repeats == "max" else 1 - (1 - before) * (1 - chance):
            expected[f"t{number}"][item] = after
    if is_wide:
        rows = [
            {"tid": name, "a": 0.0, "whole milk": 0.0, "7": 0.0, "x,y": 0.0} | row for name, row in expected.items()
        ]
    else:
        rows = [{"tid": f"t{number}", "item": item, "p": float(chance)} for number, item, chance in cells]
    folder, options = tmp_path_factory.mktemp("routes"), {"repeats": repeats, "exclusive": False}
    for name, route in routes(pl.DataFrame(rows).write_csv(), folder, **options).items():
        assert route() == [pytest.approx(row) for row in expected.values()], name
    oracle.assert_same(
        ufim.mine_folder(folder, min_count=0.1, **options), oracle.mine(list(expected.values()), min_count=0.1)
    )


TWO_READINGS = {
    "ids start again": ("clip,frame,label\nA,1,cat\nA,2,dog\nB,1,dog\nB,2,cat\n", ["cat", "dog", "dog", "cat"]),
    "under a column of no usual name": ("Kasse,bill,item\nA,1,a\nA,2,b\nB,1,c\nB,2,d\n", ["a", "b", "c", "d"]),
    "interleaved": ("till,receipt,item\nA,1,a\nB,1,b\nA,1,c\nB,2,d\n", ["a c", "b", "d"]),
    "each day": (
        "time,order,item\n2024-01-01 09:00,1,a\n2024-01-01 10:00,2,b\n2024-01-02 09:30,1,c\n",
        ["a", "b", "c"],
    ),
    "segments": ("file,second,label\nf,0,a\nf,0,b\nf,3,a\ng,0,b\n", ["a b", "a", "b"]),
    "two ids": ("photo,order,label\np1,X,a\np1,Y,b\np2,X,a\n", ["a b", "a"]),
    "a flag": ("visit,species,seen\n1,a,true\n1,b,false\n2,b,true\n", ["a", "b"]),
    "a tick": ("patient,symptom,present\n1,a,x\n1,b,\n2,b,x\n", ["a", "b"]),
    "a name with a space": ("tid,items\n1,whole milk\n2,tea\n", ["whole milk", "tea"]),
    "counts": ("a,b,c\n3,0,1\n0,12,0\n1,1,0\n", ["a c", "b", "a b"]),
    "categories": ("one,two\nx,y\ny,x\nx,x\n", ["one=x two=y", "one=y two=x", "one=x two=x"]),
    "no usual words": ("Bon,Ware\n1,a\n1,b\n2,a\n", ["a b", "a"]),
}


@pytest.mark.parametrize(("text", "expected"), TWO_READINGS.values(), ids=TWO_READINGS)
def test_every_route_asks_and_the_first_choice_settles_it(text, expected, tmp_path):
    with pytest.raises(UfimError) as asked:
        ufim.read(text.encode())
    chosen = asked.value.choices[text.startswith("one")].options
    for name, route in routes(text, tmp_path).items():
        with pytest.raises(UfimError, match=f"{next(iter(chosen))}="):
            pytest.fail(f"{name} gave {route()}")
    for name, route in routes(text, tmp_path, **chosen).items():
        assert [" ".join(row) for row in route()] == expected, name


CLEAN = {
    "returns": ("invoice,product,qty,price\n1,a,2,3.5\n1,b,1,2\n2,a,-1,3.5\n3,b,4,2\n", ["a b", "b"]),
    "a row number": ("id,order,product\n1,7,a\n2,7,b\n3,8,a\n", ["a b", "a"]),
    "an id and its name": ("image_id,file_name,label\n1,x.png,a\n1,x.png,b\n2,y.png,a\n", ["a b", "a"]),
    "a time for each row": ("session,event,time\ns,a,2024-01-01 23:59\ns,b,2024-01-02 00:01\n", ["a b"]),
    "sorted by item": ("tid,item,aisle\n1,a,A\n2,a,A\n3,a,A\n1,b,B\n2,b,B\n", ["a b", "a b", "a"]),
    "boxes": ("image,label,x\np,a,10\np,a,40\np,b,20\nq,b,20\n", ["a b", "b"]),
    "ticks": ("id,a,b\nu,x,\nv,X,x\n", ["a", "a b"]),
    "yes and no": ("a,b\nyes,no\nYes,YES\n", ["a", "a b"]),
    "T and F": ("a,b\nT,F\nT,T\n", ["a", "a b"]),
    "lists": ('order,products\n1,"a; b"\n2,b\n', ["a b", "b"]),
    "printed lists": ("tid,labels,scores\n1,\"['a', 'b']\",\"[1, 0.5]\"\n2,['b'],[0.25]\n", ["a b", "b"]),
}


@pytest.mark.parametrize(("text", "expected"), CLEAN.values(), ids=CLEAN)
def test_no_route_asks_about_a_clean_table(text, expected, tmp_path):
    for name, route in routes(text, tmp_path).items():
        assert [" ".join(row) for row in route()] == expected, name


SHOP = b"""invoice,date,time,shop,product,aisle,price
1,2024-01-31,09:10,14_19,tea,drinks,2.5
1,2024-01-31,09:10,14_19,cup,home,7
2,2024-01-31,09:50,007,tea,drinks,3
3,2024-02-01,18:00,14_19,tea,drinks,2.5
"""


def test_other_columns_are_kept():
    db = ufim.read(SHOP, item_columns="price")
    assert db.info.row(1) == (2, datetime(2024, 1, 31), datetime(2024, 1, 31, 9, 50), "007")
    assert {name: values.tolist() for name, values in db.attributes.items()} == {
        "aisle": ["home", "drinks"],
        "price": [7, 2.5],
    }
    assert "price" not in ufim.read(SHOP).attributes
    assert list(db.filter("shop == '14_19' and not time < '2024-02-01'").labels) == ["3"]
    assert list(ufim.mine(db, min_count=1, where="max(price) < 3")) == [("tea",)]
    with pytest.raises(UfimError, match='"aisle" holds text'):
        ufim.mine(db, min_count=1, where="max(aisle) < 3")


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({"every": "1h"}, ["2024-01-31 09:00", "2024-02-01 18:00"]),
        ({"every": "30min"}, ["2024-01-31 09:00", "2024-01-31 09:30", "2024-02-01 18:00"]),
        ({"every": "1w", "transaction": "shop"}, ["14_19 2024-01-29", "007 2024-01-29"]),
        ({"every": "1mo"}, ["2024-01-01", "2024-02-01"]),
        ({"rows": "price > 2.5 or aisle not in ('drinks', 'absent')"}, ["1", "2"]),
    ],
)
def test_periods_and_row_filters(options, labels):
    db = ufim.read(SHOP, **options)
    assert [db.label(row) for row in range(len(db))] == labels
    assert list(ufim.read(SHOP, **db.options)) == list(db)


def test_times_go_in_order_of_their_instants_and_are_cut_by_the_clock(tmp_path):
    times = ["2024-10-27 02:10+01:00", "2024-10-27 02:50+02:00", "2024-10-27 00:30+02:00"]
    text = "tid,item,time\n" + "".join(f"{n},{'abc'[n]},{time}\n" for n, time in enumerate(times))
    zoned = pl.read_csv(text.encode(), try_parse_dates=True).with_columns(
        pl.col("time").dt.convert_time_zone("Europe/Berlin")
    )
    written = ufim.formats.to_bytes(ufim.read(text.encode()), "csv")
    for db in (*map(ufim.read, (text.encode(), written)), *map(Database.from_frame, (zoned, zoned.to_pandas()))):
        assert ["".join(row) for batch in db.batches(size=1) for row in batch] == ["c", "b", "a"]
        assert db.batches(period="day").names == ["2024-10-27"]


def test_unclear_dates_are_asked_about_when_they_are_used():
    text = b"tid,item,date\n1,a,01/03/2025\n2,b,02/01/2025\n3,c,NA\n"
    with pytest.raises(Ambiguous, match="day_first=True"):
        ufim.read(text).batches(size=1)
    for day_first, order in ((True, "bac"), (False, "abc")):
        db = ufim.read(text, day_first=day_first)
        assert "".join(name for batch in db.batches(size=1) for row in batch for name in row) == order
        assert "without a time, which come last in time order: 1." in db.notes[-1]


def write_files(folder, *texts):
    for number, text in enumerate(texts, 1):
        (folder / f"{number}.csv").write_text(text)
    return folder


@pytest.mark.parametrize(
    ("texts", "options", "expected"),
    [
        (["tid,item\n1,a\n2,b\n", "tid,item\n1,c\n"], {}, ["a", "b", "c"]),
        (["tid,item\n7,a\n8,b\n", "Item,TID\nc,7\n"], {"ids": "shared"}, ["a c", "b"]),
        (["tid,item\n7,a\n", "tid,item\n7,c\n"], {"ids": "per-file"}, ["a", "c"]),
        (["label,score\na,1\nb,1\n", "label,score\na,1\n"], {"transaction": "file"}, ["a b", "a"]),
        (["x y\nx y\nx y\n", "x y,a\n"], {}, ["x y", "x y", "x y", "a x y"]),
        (["a,b\n1,0\n", "b,c\n1,1\n", ""], {}, ["a", "b c"]),
        (["@ITEM=1=a\n1(1)\n", "@ITEM=1=b\n1(1)\n"], {}, ["a", "b"]),
    ],
)
def test_several_files_are_one_database(texts, options, expected, tmp_path):
    folder = write_files(tmp_path, *texts)
    for source in (folder, folder / "*.csv", sorted(folder.iterdir())):
        db = ufim.read(source, **options)
        assert [" ".join(row) for row in db] == expected
        assert list(ufim.read(source, **db.options)) == list(db)
        assert options.get("ids") == "shared" or db.info["file"][0] == "1.csv"
        oracle.assert_same(ufim.mine_folder(source, min_count=1, **options), oracle.mine(list(db), min_count=1))


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["tid,item\n7,a\n", "tid,item\n7,c\n"], "occurs in 1.csv and in 2.csv.\n.*ids="),
        (["tid,item\n1,a\n", "tid,item,p\n2,c,0.5\n"], '1.csv: There is no column "p"'),
        (["a,b\nb,c\n", "a;b\n"], '2.csv: This file has the separator ";"'),
        (["Items\nbread,tea\ntea\ntea,jam\n", "bread,tea\n"], "2.csv: This file starts otherwise"),
        (["bread,tea\ntea\ntea,jam\nbread,jam\n", "item,price\ntea,3\n"], "2.csv: This file is a table"),
    ],
)
def test_a_file_that_does_not_fit_the_others_is_refused(texts, message, tmp_path):
    for route in (ufim.read, lambda folder: ufim.mine_folder(folder, min_count=1)):
        with pytest.raises(UfimError, match=message):
            route(write_files(tmp_path, *texts))


def test_linked_folders_are_read_once(tmp_path):
    for name in ("data", "elsewhere"):
        (tmp_path / name).mkdir()
        write_files(tmp_path / name, f"{name}:1\n")
    for name, target in (("link", "elsewhere"), ("again", "elsewhere"), ("loop", "data")):
        (tmp_path / "data" / name).symlink_to(tmp_path / target)
    assert list(ufim.read(tmp_path / "data")) == [{"data": 1}, {"elsewhere": 1}]


def test_a_mined_folder_has_the_attributes_of_its_columns(tmp_path):
    header, *rows = SHOP.decode().splitlines(keepends=True)
    folder = write_files(tmp_path, header + "".join(rows[:3]), header + rows[3] + rows[3].replace("3,", "4,", 1))
    found = ufim.mine_folder(folder, item_columns="price", min_count=1, where="max(price) < 3")
    assert found.to_dict() == {frozenset(["tea"]): 4}
    assert np.array_equal(
        found.task.db.attributes["price"], ufim.read(folder, item_columns="price").attributes["price"]
    )
