"""Questions with few answers among very many frequent itemsets. Without pruning, none of these would end."""

from itertools import combinations, islice

import numpy as np
import pytest

import ufim

NAMES = [f"{item:02}" for item in range(60)]


def baskets(probabilities=1.0, **attributes):
    rows = [dict(zip(NAMES, row, strict=True)) for row in np.broadcast_to(probabilities, (3, 60)).tolist()]
    columns = {name: dict(zip(NAMES, values, strict=True)) for name, values in attributes.items()}
    return ufim.Database.from_transactions(rows, attributes=columns or None)


@pytest.mark.parametrize("probability", [1, 0.9])
@pytest.mark.parametrize("top", [5, 100, 2000])
def test_ties_for_the_top_are_settled_by_names(top, probability):
    found = ufim.mine(baskets(probability), top=top, min_len=10)
    assert list(found) == list(islice(combinations(NAMES, 10), top))
    assert found.expected_support == pytest.approx(3 * probability**10)


def test_ties_under_a_constraint():
    found = ufim.mine(baskets(w=[0, 1] * 30), top=5, where="sum(w) >= 10")
    assert list(found) == list(islice(combinations(NAMES[1::2], 10), 5))
    found = ufim.mine(baskets(), top=5, min_len=10, include=["59"], exclude=["00"])
    assert list(found) == [(*names, "59") for names in islice(combinations(NAMES[1:], 9), 5)]


def test_long_itemsets_of_unequal_probabilities():
    probabilities = np.linspace(0.8, 0.95, 60)
    assert ufim.mine(baskets(probabilities), top=5, min_len=10)[0] == tuple(NAMES[50:])
    highest = 3 * probabilities[50:].prod()
    assert list(ufim.mine(baskets(probabilities), min_count=highest * 0.9999, min_len=10)) == [tuple(NAMES[50:])]


@pytest.mark.parametrize("question", [{"min_count": 1}, {"top": 5}, {"min_count": 1, "maximal": True}])
@pytest.mark.parametrize(
    "conditions",
    [
        {"where": "sum(w) >= 100 and sum(w) <= 99"},
        {"where": "sum(w) > 99 and sum(w) < 100"},
        {"where": "sum(v) > 3 and sum(v) <= 3"},
        {"where": "avg(w) >= 30 and avg(w) <= 29.9"},
        {"where": "avg(w) >= 30 and max(w) < 30"},
        {"where": "sum(w) >= 600", "max_len": 10},
        {"where": "sum(w) <= 200", "min_len": 20},
        {"where": "avg(w) >= 20 and sum(w) <= 299", "min_len": 15},
    ],
)
def test_contradictory_conditions(conditions, question):
    found = ufim.mine(baskets(w=range(1, 61), v=np.sqrt(np.arange(60)) / 9), **conditions, **question)
    assert not len(found)
    assert "can meet all the conditions at once" in found.notes[0]


def test_conditions_that_nearly_contradict():
    found = ufim.mine(baskets(w=range(1, 61)), min_count=1, where="sum(w) >= 555", max_len=10)
    assert list(found) == [tuple(NAMES[50:])]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("seed", range(8))
def test_pruning_ties_loses_nothing(seed, threads, monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
    rng = np.random.default_rng(seed)
    chance = rng.choice([1, 0.5])
    rows = [{name: chance for name in NAMES[:16] if rng.random() < 0.93} for _ in range(rng.integers(1, 4))]
    db = ufim.Database.from_transactions(
        rows, attributes={"w": {name: int(rng.integers(-1, 4)) for name in NAMES[:16]}}
    )
    for conditions in ({}, {"min_len": 6}, {"where": "sum(w) >= 7"}, {"where": "avg(w) < 1", "min_len": 4}):
        everything = ufim.mine(db, min_count=1e-9, **conditions)
        for top in (1, 40, 300, 1000):
            assert list(ufim.mine(db, top=top, **conditions)) == list(everything[:top])
