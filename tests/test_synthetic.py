import numpy as np
import pytest

import ufim
from ufim.synthetic import with_random_probabilities


@pytest.mark.parametrize(("items", "mean_length"), [(1000, 10), (20, 8), (50, 1), (1, 1)])
def test_the_sizes_are_those_asked_for(items, mean_length):
    db = ufim.generate(3000, items=items, mean_length=mean_length)
    assert (len(db), len(db.items), db.lengths.min() > 0) == (3000, items, True)
    assert db.lengths.mean() == pytest.approx(mean_length, rel=0.05)
    assert all(list(row) == sorted(row) for row in db) and sum(map(len, db)) == len(db.item_ids)


def test_the_seed_decides_and_the_model_leaves_the_items_alone():
    first = ufim.generate(50, seed=3)
    assert list(first) == list(ufim.generate(50, seed=3)) != list(ufim.generate(50, seed=4))
    assert first.item_ids.tolist() == ufim.generate(50, seed=3, probabilities="gaussian").item_ids.tolist()


def test_items_come_in_patterns():
    db = ufim.generate(5000, probabilities="certain")
    found = ufim.mine(db, top=1, min_len=3)
    assert found.support[0] > 50 * np.prod(db.item_supports[list(found.ids(0))] / len(db))


@pytest.mark.parametrize(
    ("model", "keywords", "mean", "distinct"),
    [
        ("uniform", {}, 0.5, 100),
        ("uniform", {"mean": 0.75}, 0.75, 51),
        ("gaussian", {"mean": 0.5, "variance": 0.5, "decimals": 1}, 0.53, 10),
        ("k-valued", {"values": 3, "mean": 0.3}, 0.3, 3),
        ("certain", {}, 1, 1),
    ],
)
def test_probability_models(model, keywords, mean, distinct):
    chances = with_random_probabilities(ufim.generate(2000, probabilities="certain"), model, **keywords).probabilities
    assert chances.min() > 0 and chances.max() <= 1
    assert (chances.mean(), len(set(chances))) == (pytest.approx(mean, abs=0.01), distinct)


def test_drift_moves_the_supports():
    def change(drift):
        batches = ufim.generate(20_000, items=100, batches=4, drift=drift).batches()
        return np.abs(batches[0].item_supports - batches[3].item_supports).sum()

    assert change(0.5) > 3 * change(0)


@pytest.mark.parametrize(
    "keywords",
    [
        {"size": 0},
        {"size": 10**8},
        {"mean_length": 1001},
        {"mean": 2},
        {"probabilities": "zipf"},
        {"drift": 0.5},
        {"seed": -1},
    ],
)
def test_mistakes(keywords):
    with pytest.raises(ufim.UfimError, match=next(iter(keywords))):
        ufim.generate(**keywords)


def test_k_values_are_rounded_only_when_asked_and_never_merged():
    def levels(**keywords):
        return sorted(set(ufim.generate(300, probabilities="k-valued", **keywords).probabilities.tolist()))

    assert levels(values=3, decimals=1) == [0.2, 0.5, 0.8]
    assert levels(values=3) == pytest.approx([1 / 6, 1 / 2, 5 / 6])
    with pytest.raises(ufim.UfimError, match="decimals must be above 1 to keep 20 "):
        levels(values=20, decimals=1)
