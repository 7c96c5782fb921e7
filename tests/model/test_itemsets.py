import json

import numpy as np
import pytest

import ufim
from ufim.cli.tables import table
from ufim.formats import to_bytes


@pytest.fixture
def found():
    found = ufim.mine(ufim.Database.from_transactions([["a", "b"], ["a"]]), min_count=1)
    return found.with_columns(lift=[np.nan, 0.5, 2], shelf=["top", "=1+1", "<b>\nlow"])


def test_added_columns_follow_their_rows(found):
    assert list(found.sort("lift")) == [("a", "b"), ("b",), ("a",)]
    assert found.sort("lift", descending=False)["shelf"].tolist() == ["=1+1", "<b>\nlow", "top"]
    assert found.filter("lift < 1 or shelf == 'top'").to_pandas()["shelf"].tolist() == ["top", "=1+1"]


def test_added_columns_reach_every_export(found):
    assert [row["lift"] for row in json.loads(to_bytes(found, "json"))] == [None, 0.5, 2]
    assert to_bytes(found, "csv").decode().splitlines()[2].endswith(",0.5,'=1+1")
    assert to_bytes(found, "spmf").decode().splitlines()[::2] == [
        "a #SUP: 2.0 #SHELF: top",
        'a b #SUP: 1.0 #LIFT: 2.0 #SHELF: "<b>\\nlow"',
    ]
    assert "&lt;b&gt;" in found._repr_html_()
    assert all("lift" in text and "nan" not in text for text in (repr(found), table(found, None)))


@pytest.mark.parametrize("columns", [{"support": [1, 2, 3]}, {"lift": [1, 2]}, {"lift": 1}])
def test_a_column_must_fit(found, columns):
    with pytest.raises(ufim.UfimError):
        found.with_columns(**columns)
