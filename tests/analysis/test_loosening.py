import pytest
from hypothesis import given
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.analysis.loosening import smallest_loosening
from ufim.model.query import Query
from ufim.model.task import Task

make = ufim.Database.from_transactions
SHOP = make([["a", "b", "c"]], attributes={"price": {"a": 10, "b": 20, "c": 70}, "kg": {"a": 1, "b": 1, "c": 2}})


@pytest.fixture(params=[2, 1000], autouse=True, scope="module")
def most_listed(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ufim.analysis.loosening._MOST_LISTED", request.param)
        yield


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("max(price) < 10", "max(price) <= 10"),
        ("not sum(price) < 200", "sum(price) >= 100"),
        ("sum(price) == 84", "sum(price) == 80"),
        ("avg(price) < 5 or distinct(kg) > 3", "avg(price) <= 10 or distinct(kg) > 3"),
        ("count(kg > 0) == 3 and avg(price) < 33", "count(kg > 0) == 3 and avg(price) <= 33.3334"),
        ("max(price) > 60 and max(price) < 69 and max(kg) > 0", "max(price) > 60 and max(price) <= 70 and max(kg) > 0"),
        ("min(price) > 90 and max(kg) > 5", None),
        ("none(kg > 0)", None),
        ("max(price) <= 10", None),
    ],
)
def test_the_smallest_change(where, expected):
    loosening = smallest_loosening(Task(SHOP, Query(min_count=1, where=where)))
    assert (loosening and loosening.where) == expected


@given(strategies.transactions, strategies.attributes, strategies.constraints(min_size=1), st.integers(1, 3))
def test_the_change_brings_something_back_and_no_smaller_one_does(rows, attributes, constraints, min_len):
    db, question = make([*rows, {"a": 1}], attributes=attributes), {"min_count": 0.5, "min_len": min_len}
    if loosening := smallest_loosening(Task(db, Query(where=oracle.where_text(constraints), **question))):
        assert len(ufim.mine(db, where=loosening.where, **question))
        after = loosening.after
        nearer = f"{after.label} {after.operator} {after.bound + (-1e-4 if after.is_upper_bound else 1e-4)}"
        assert not len(ufim.mine(db, where=f"{loosening.where} and {nearer}", **question))


def test_an_explanation_names_it():
    why = ufim.explain(SHOP, ["a", "b"], top=3, min_len=2, where="sum(price) < 25")
    assert "from sum(price) < 25 to sum(price) <= 30, which brings back {a, b}." in repr(why)
