"""`ufim.mine` as its users meet it: the cases that other miners get wrong, refusals, and the result."""

import threading

import pytest

import ufim

make = ufim.Database.from_transactions
SHOP = make([{"a": 0.9, "b": 0.8}, ["a", "c"]], attributes={"price": {"a": 0.1, "b": 0.2}, "unit weight": {"a": 1}})


def test_ten_tenths_reach_one():
    assert list(ufim.mine(make([{"a": 0.1}] * 10), min_count=1)) == [("a",)]


@pytest.mark.parametrize("more", [{}, {"min_probability": 0.9}])
def test_28_percent_of_25_is_7(more):
    found = ufim.mine(make([["A", "B"]] * 7 + [["C"]] * 18), min_support=0.28, **more)
    assert list(found) == [("C",), ("A",), ("B",), ("A", "B")]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"min_support": 0}, "above 0"),
        ({"min_support": 10}, "use min_count"),
        ({"min_support": 0.5, "min_count": 1}, "exactly one"),
        ({}, "exactly one"),
        ({"min_count": float("nan")}, "min_count"),
        ({"min_count": "1"}, "min_count"),
        ({"top": 0}, "whole number"),
        ({"top": 3, "min_probability": 0.5}, "cannot go with min_probability"),
        ({"top": 3, "maximal": True}, "cannot go with maximal"),
        ({"min_count": 1, "min_probability": 1}, "below 1"),
        ({"min_count": 1, "min_len": 3, "max_len": 2}, "below min_len"),
        ({"min_count": 1, "include": ["A"]}, 'Did you mean "a"'),
        ({"min_count": 1, "include": ["a"], "exclude": ["a"]}, "both"),
        ({"min_count": 1, "algorithm": "ufgrowth"}, 'Did you mean "uf-growth"'),
        ({"top": 1, "algorithm": "uf-growth"}, "does not take top. These can answer: auto.$"),
        ({"min_count": 0.1, "limit": 4}, "more than 4 itemsets"),
        ({"top": 5, "limit": 4}, "more than 4 itemsets"),
    ],
)
def test_mistakes_are_refused(keywords, message):
    with pytest.raises(ufim.UfimError, match=message):
        ufim.mine(SHOP, **keywords)


def test_an_empty_result_has_its_columns_and_says_why():
    found = ufim.mine(SHOP, min_count=5)
    assert list(found.to_pandas()) == found.to_polars().columns == ["itemsets", "support", "expected_support", "length"]
    assert "highest item support is 1.9" in found.notes[0]


def test_one_long_certain_transaction():
    db = make([range(60)])
    with pytest.raises(ufim.UfimError, match="maximal, top or max_len"):
        ufim.mine(db, min_count=1)
    assert ufim.mine(db, min_count=1, maximal=True).lengths.tolist() == [60]
    assert ufim.mine(db, top=62)[-2:].to_dict() == {frozenset(["0", "1"]): 1, frozenset(["0", "10"]): 1}
    assert len(ufim.mine(db, min_count=1, max_len=2)) == 60 + 1770
    assert len(ufim.mine(db, min_count=1, min_len=59)) == 61


def test_one_long_uncertain_transaction_has_one_maximal_itemset():
    assert ufim.mine(make([dict.fromkeys(range(900), 0.9999)]), min_count=0.5, maximal=True).lengths.tolist() == [900]


def test_the_limit_counts_valid_itemsets():
    db = make([range(60)], attributes={"v": {item: item for item in range(60)}})
    assert len(ufim.mine(db, min_count=1, where="sum(v) <= 3", limit=9)) == 9


def test_raising_in_progress_stops_the_threads():
    db = make([range(70)], attributes={"v": {item: (1000 + item % 3) * (-1) ** item for item in range(70)}})

    def cancel(share, doing):
        if doing.startswith("Mining"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ufim.mine(db, min_count=1, where="sum(v) > 400 and sum(v) < 600", progress=cancel)  # an endless search
    for thread in threading.enumerate():
        if thread.name.startswith("ufim-engine"):
            thread.join(30)
            assert not thread.is_alive()


def test_a_sum_on_its_bound():
    assert ("a", "b") in list(ufim.mine(SHOP, min_count=0.5, where="sum(price) <= 0.3"))
    assert ("a", "b") not in list(ufim.mine(SHOP, min_count=0.5, where="sum(price) < 0.3"))


def test_results_carry_aggregates_and_name_items_without_a_value():
    found = ufim.mine(SHOP, min_count=0.5, where="avg(price) < 1")
    assert found.to_polars()["avg(price)"].to_list() == pytest.approx([0.1, 0.2, 0.15])
    assert found.notes == ("Left out for lack of an attribute value: c.",)
