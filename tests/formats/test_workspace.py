import io
import json
import random
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ufim
from ufim.cli.app import run
from ufim.formats import archive
from ufim.formats.workspace import Workspace

VERSION_1 = Path(__file__).with_name("version-1.ufim")
TEXT = """recording,time,site,species,confidence
r1,2024-05-01T06:00:00+02:00,pond,wren,0.9
r1,2024-05-01T06:00:00+02:00,pond,Grünfink,0.1234567890123
r2,2024-05-02T06:00:00+02:00,wood,wren,1
r2,2024-05-02T06:00:00+02:00,wood,jay,0.5
r3,2024-05-03T06:00:00+01:00,wood,jay,0
"""
ATTRIBUTES = {"mass": {"wren": 9, "jay": 160}, "family": {"jay": "crows"}}


def birds():
    db = ufim.read(TEXT.encode(), attributes=ATTRIBUTES, transaction="recording", batch="time")
    return replace(db, weights=np.array([1, 0.5, 2]), name="first", span=2, exclusive=(("owl", "wren"),))


def comparable(value):
    if isinstance(value, dict):
        return {name: comparable(each) for name, each in value.items()}
    if isinstance(value, pl.Series | pl.DataFrame):
        return pl.DataFrame(value).schema, pl.DataFrame(value).rows()
    return (value.dtype, repr(value.tolist())) if isinstance(value, np.ndarray) else value


def assert_same(db, expected):
    for name in (each.name for each in fields(db) if each.init):
        assert comparable(getattr(db, name)) == comparable(getattr(expected, name)), name


def rewritten(content, **changes):
    """The archive with other members: a table, or further keys for its document."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            data, change = old.read(name), changes.get(name.partition(".")[0])
            if isinstance(change, pl.DataFrame):
                change.write_parquet(table := io.BytesIO())
                data = table.getvalue()
            elif change:
                data = json.dumps(json.loads(data) | change)
            new.writestr(name, data)
    return out.getvalue()


@pytest.mark.parametrize("rows", [[0, 1, 2], [2], []])
def test_every_field_of_a_database_comes_back(tmp_path, rows):
    db = birds() if len(rows) == 3 else birds().take(rows)
    assert all(getattr(db, name) is not None for name in ("labels", "batch_keys", "utc_offsets", "transaction_info"))
    ufim.save(tmp_path / "w.ufim", db)
    assert_same(ufim.load(tmp_path / "w.ufim").db, db)


def test_a_question_comes_back_and_the_shell_reads_the_data(tmp_path, capsys):
    path = tmp_path / "birds.ufim"
    ufim.save(path, birds(), min_count=np.float32(0.5), where="avg(mass) < 20", include="wren", algorithm="uf-growth")
    work = ufim.load(path)
    assert work.question == {"min_count": 0.5, "where": "avg(mass) < 20", "include": ["wren"], "algorithm": "uf-growth"}
    assert list(ufim.mine(work.db, **work.question)) == [("wren",)]
    assert_same(ufim.read(path), birds())
    assert run(["mine", str(path), "--top", "1", "--to", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["items"] == ["wren"]


def test_a_file_of_version_1_opens_whole():
    work = ufim.load(VERSION_1)
    assert list(work.db) == [{"Grünfink": 0.1234567890123, "wren": 0.9}, {"jay": 0.5, "wren": 1}, {}]
    assert work.db.attributes["family"].tolist() == [None, "crows", None] and work.db.attributes["mass"][2] == 9
    assert work.db.info["site"].to_list() == ["pond", "wood", "wood"] and work.db.label(2) == "r3"
    assert work.db.utc_offsets.to_list() == [120, 120, 60] and len(work.db.batches(period="day")) == 3
    assert work.db.options["probability"] == "confidence" and work.db.weights.tolist() == [1, 0.5, 2]
    assert work.question == {"min_count": 0.2, "max_len": 2}


@pytest.mark.parametrize("question", [{"min_cont": 1}, {"min_count": -1}, {"min_count": 1, "where": "avg(size) < 1"}])
def test_a_wrong_question_is_refused_and_the_old_file_stays(tmp_path, question):
    ufim.save(path := tmp_path / "w.ufim", birds(), top=3)
    with pytest.raises(ufim.UfimError):
        ufim.save(path, birds(), **question)
    assert ufim.load(path).question == {"top": 3}


def cells(ids, probability=0.5):
    return pl.DataFrame({"item": ids, "probability": [probability] * len(ids)})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ufim": {"version": 2}}, "saved by a newer ufim, in format version 2"),
        ({"ufim": {"ufim": "window"}}, "holds a window, not a workspace"),
        ({"ufim": {"version": "1"}}, "damaged"),
        ({"ufim": {"database": {"notes": 3}}}, "damaged"),
        ({"cells": cells([0, 2, 1, 3])}, "damaged"),
        ({"cells": cells([0, 2, -1, 2])}, "damaged"),
        ({"cells": cells([2, 0, 1, 2])}, "damaged"),
        ({"cells": cells([0, 2, 1])}, "damaged"),
        ({"cells": cells([0, 2, 1, None])}, "damaged"),
        ({"cells": cells([0, 2, 1, 2], float("nan"))}, "damaged"),
        ({"items": pl.DataFrame({"name": ["b", "a", "c"]})}, "damaged"),
        ({"transactions": pl.DataFrame({"length": [4, -1, 1]})}, "damaged"),
        ({"labels": pl.DataFrame({"label": ["a"]})}, "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(changes, message):
    content = Workspace(birds()).to_bytes()
    ufim.load(rewritten(content, cells=cells([0, 2, 1, 2])))
    with pytest.raises(ufim.UfimError, match=message):
        ufim.load(rewritten(content, **changes))


def test_no_changed_byte_gives_other_data_or_another_kind_of_error():
    content, draw = Workspace(birds()).to_bytes(), random.Random(1)
    for _ in range(150):
        at = draw.randrange(len(content))
        for damaged in (content[:at], content[:at] + bytes([content[at] ^ 1 << draw.randrange(8)]) + content[at + 1 :]):
            try:
                db = ufim.load(damaged).db
            except ufim.UfimError:
                continue
            assert_same(db, birds())


def test_a_small_file_that_unpacks_to_too_much_is_refused():
    content = rewritten(Workspace(birds()).to_bytes(), cells=pl.DataFrame({"item": np.zeros(2_000_000, np.int32)}))
    assert len(content) < 50_000
    with pytest.raises(ufim.UfimError, match=r"more than the limit of 0\.001 GB"):
        archive.unpack(content, "workspace", most_bytes=1e6)
