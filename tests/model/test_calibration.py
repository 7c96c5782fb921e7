import numpy as np
import polars as pl
import pytest

import ufim
from ufim.samples import FOLDER, SAMPLES

SCORES = np.linspace(0.1, 0.9, 9)


def test_the_fit_finds_the_true_curve_of_each_item_that_has_enough():
    rng = np.random.default_rng(0)
    scores, items = rng.choice(SCORES, 20_010), np.repeat(["owl", "wren", "fox"], [10_000, 10_000, 10])
    correct = rng.random(len(scores)) < np.where(items == "owl", scores**3, scores)
    db = ufim.Database.from_transactions(dict.fromkeys(["fox", "owl", "wren"], score) for score in SCORES[1:])
    true = np.c_[(SCORES + SCORES**3) / 2, SCORES**3, SCORES][1:]
    assert db.calibrate(scores, correct, items=items).probabilities == pytest.approx(true.ravel(), abs=0.04)
    assert db.calibrate(scores, correct).probabilities == pytest.approx(true[:, 0].repeat(3), abs=0.04)


def test_checks_of_strong_scores_do_not_raise_weak_ones():
    calibrated = ufim.Database.from_transactions([{"a": 0.1, "b": 1}]).calibrate([0.5, 0.5, 0.8], [0, 1, 1])
    assert list(calibrated) == [{"a": pytest.approx(0.1), "b": 1}]
    assert "whose values are a guess: 1." in calibrated.notes[-1]


def test_a_file_gives_what_its_columns_give():
    db, path = SAMPLES["wildlife"].load(), FOLDER / "wildlife-checked.csv"
    table = pl.read_csv(path)
    by_columns = db.calibrate(table["confidence"], table["correct"] == "yes", items=table["species"])
    assert list(db.calibrate(path)) == list(db.calibrate(table.to_pandas())) == list(by_columns)
    assert by_columns.info.equals(db.info)


def test_rows_that_are_not_yet_checked_are_left_out():
    table = b"clip;Label;Score;Is correct\n1;a;0,5;Y\n2;a;0,5;N\n3;a;0,5;\n"
    assert list(ufim.Database.from_transactions([{"a": 0.9}]).calibrate(table)) == [{"a": 0.5}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0.5, 0.6], [1]), "same length"),
        (([0.5, 0.6],), "same length"),
        (([0.5, 60], [1, 0]), "detection 2: the score"),
        (([0.5, 0.6], [1, 1]), "some as wrong"),
        (([], []), "some as wrong"),
        ((b"score,correct\n0.5,yes\n0.6,maybe\n",), 'Line 3: "maybe"'),
        ((b"score,correct\n0.5,y\n0.6,x\n",), 'Line 3: "x"'),
        ((b"score,heard\n0.5,yes\n",), "The columns are: score, heard"),
        ((b"",), "empty"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(ufim.UfimError, match=message):
        ufim.Database.from_transactions([{"a": 0.5}]).calibrate(*arguments)
