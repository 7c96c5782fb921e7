"""Slides that are kept up without mining, against mining the same transactions."""

import math
from dataclasses import replace

import numpy as np
import pytest

import ufim
from ufim.window import tracking


@pytest.fixture(autouse=True)
def small_windows_are_tracked(monkeypatch):
    monkeypatch.setattr(tracking, "MIN_CELLS", 0)
    monkeypatch.setattr(tracking, "MAX_COST", math.inf)


def drifting(count, rows=40, **keywords):
    return list(ufim.generate(count * rows, mean_length=4, items=25, batches=count, drift=0.03, **keywords).batches())


def assert_exact(window, **query):
    found, expected = window.mine(**query), ufim.mine(window.database, **query)
    assert list(found) == list(expected)
    assert found.expected_support == pytest.approx(expected.expected_support, rel=1e-11)
    assert (found.notes, found.task.min_count) == (expected.notes, expected.task.min_count)


def share_updated(window):
    return window.work["window updated"] / window.work.total()


@pytest.mark.parametrize(
    ("count", "size", "decay", "query"),
    [
        (300, 30, None, {"min_support": 0.03}),
        (120, 30, None, {"min_count": 30, "where": "avg(price) <= 60", "max_len": 3}),
        (120, 30, 0.97, {"min_support": 0.03, "min_len": 2}),
        (120, None, 0.96, {"min_count": 25}),
        (120, None, None, {"min_support": 0.03, "exclude": ["i01"]}),
    ],
)
def test_slides_with_drift_equal_mining_again(count, size, decay, query):
    window = ufim.Window(size, decay=decay)
    for batch in drifting(count):
        window.add(batch)
        assert_exact(window, **query)
    assert share_updated(window) > 0.5


def test_supports_at_the_threshold_do_not_drift():
    window, batch = ufim.Window(20), ufim.Database.from_transactions([{"a": 0.1, "b": 0.7}] * 10)
    for _ in range(60):
        window.add(batch)
        found = window.mine(min_count=14)
    assert (list(found), found.work) == ([("b",), ("a",), ("a", "b")], {"window updated": 1})


def test_new_names_bursts_gaps_and_skipped_slides():
    rng, window = np.random.default_rng(0), ufim.Window(25)
    for at, batch in enumerate(drifting(300)):
        extra = [{f"new {at // 6}": 0.9, "i03": 0.8}] * int(rng.choice([1, 1, 1, 5, 30]))
        window.add(ufim.Database.concat([batch, ufim.Database.from_transactions(extra)]))
        if rng.random() < 0.05:
            window.add(replace(batch.take(range(0)), span=int(rng.choice([1, 3, 40], p=[0.5, 0.4, 0.1]))))
        if rng.random() < 0.8:
            assert_exact(window, min_support=0.03)
    assert window.work["window updated"] > 20


def test_an_attribute_that_changes_makes_other_itemsets_valid():
    window = ufim.Window(20)
    for at in range(40):
        prices = {"price": {"a": 1, "b": 9 if at < 30 else 2}}
        window.add(ufim.Database.from_transactions([["a", "b"]] * 5, attributes=prices))
        assert_exact(window, min_support=0.5, where="max(price) < 5")
    assert window.work["window updated"] > 20


@pytest.mark.parametrize("query", [{"top": 5}, {"min_count": 30, "maximal": True}])
def test_other_questions_mine_again(query):
    window = ufim.Window(20)
    for batch in drifting(25):
        window.add(batch)
        assert_exact(window, **query)
    assert share_updated(window) == 0


def test_too_many_itemsets_below_minsup_raise_the_floor():
    window = ufim.Window(20)
    batch = ufim.Database.from_transactions([list("abcdefghijklmnopqrstuvwxy")] * 3 + [["z"]] * 7)
    for _ in range(25):
        window.add(batch)
        assert list(window.mine(min_support=0.5)) == [("z",)]
    assert share_updated(window) > 0.3


def test_a_cancelled_slide_can_be_asked_again(monkeypatch):
    window, batches = ufim.Window(20), drifting(26)
    for batch in batches[:-1]:
        window.add(batch)
        window.mine(min_support=0.03)
    window.add(batches[-1])
    with monkeypatch.context() as patch:
        patch.setattr(tracking, "_frequent", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            window.mine(min_support=0.03)
    assert_exact(window, min_support=0.03)


def test_slides_that_cost_more_than_mining_are_given_up(monkeypatch):
    monkeypatch.setattr(tracking, "MAX_COST", 0)
    window = ufim.Window(20)
    for batch in drifting(60):
        window.add(batch)
        assert_exact(window, min_support=0.03)
    assert 0 < window.work["window updated"] <= 6
