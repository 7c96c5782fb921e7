"""Databases as version 0.1.0 wrote them must read whole in every later version."""

from pathlib import Path

import pytest

import ufim

ROWS = [
    {"Smith, J": 0.5, "=1+1": 1, "two\n# lines": 1e-7, "item": 1 / 3},
    {},
    {"007": 0.25, "x(0.5)": 1, 'say "x"': 1, "牛奶": 0.9, "NA": 1},
]


@pytest.mark.parametrize("extension", ["csv", "json", "parquet", "txt"])
def test_a_released_database_reads_whole(extension):
    db = ufim.read(Path(__file__).parent / "released" / f"database.{extension}")
    assert list(db) == ROWS
    if extension in ("csv", "parquet"):
        assert [batch.label(0) for batch in db.batches(period="day")] == ["# 2", "t3", "#1"]
