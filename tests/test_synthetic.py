"""The generator and the samples."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import ufim
from tests import oracle
from ufim.samples import FOLDER, SAMPLES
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


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_is_its_file_and_has_an_answer(sample):
    db, from_file = sample.load(), ufim.read(sample.path, attributes=sample.attributes_path)
    assert list(db) == list(from_file) and not from_file.notes
    assert {k: v.tolist() for k, v in db.attributes.items()} == {k: v.tolist() for k, v in from_file.attributes.items()}
    assert len(ufim.mine(db, **sample.keywords)) > 1


def test_example_3_1_has_the_thesis_result():
    found = oracle.mine(list(SAMPLES["example-3.1"].load()), min_count=1)
    assert (len(found), float(found[frozenset("acd")])) == (9, 1.134)


def test_the_synthetic_samples_come_from_their_script(tmp_path):
    runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "make_samples.py"))["main"](tmp_path)
    made = list(tmp_path.iterdir())
    assert len(made) == 4 and all(path.read_text() == (FOLDER / path.name).read_text() for path in made)


def test_wildlife_patterns_come_and_go():
    weeks = SAMPLES["wildlife"].load().batches(period="week")
    best = [ufim.mine(week, top=1, min_len=2)[0] for week in weeks]
    assert (best[0], best[1]) == (("fieldfare", "redwing"), ("common frog", "common toad"))
    assert "sedge warbler" in best[3]
