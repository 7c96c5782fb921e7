import csv
import io

import numpy as np
import pytest

import ufim
from tests import oracle
from ufim.experiments import EXPERIMENTS, claims, run
from ufim.figures.experiments import measure_figure

ROWS = [{"a": 0.9, "b": 0.8, "c": 0.5}, {"a": 0.5, "b": 1.0}, {"b": 0.7, "c": 0.7}, {"a": 1.0}] * 5


@pytest.fixture(scope="module")
def db():
    return ufim.Database.from_transactions(ROWS)


@pytest.mark.parametrize("key", EXPERIMENTS)
def test_every_experiment_measures_what_it_plots_and_judges_its_claims(key, db):
    outcome = run(key, db, min_support=0.1)
    experiment = outcome.experiment
    table = list(csv.DictReader(io.StringIO(outcome.to_csv())))
    assert len(table) == len(experiment.series) * len(experiment.axis.steps)
    assert {*experiment.plots, *(claim.measure for claim in experiment.claims)} <= set(table[0])
    assert [finding.claim for finding in outcome.findings] == [claim.text for claim in experiment.claims]
    assert [line.name for line in measure_figure(outcome, "seconds").data] == list(experiment.series)


def test_the_named_algorithms_really_mine_the_data(db):
    for row in run("thesis-6.1", db, min_support=0.2).rows:
        assert row["itemsets"] == len(oracle.mine(ROWS, min_support=row["min_support"]))
        assert (row["trees built"] > 0) == (row["series"] == "UF-growth")


def test_selectivity_is_the_share_of_items_that_pass_alone():
    singles = ufim.Database.from_transactions([[str(item)] for item in range(10)])
    for counts in run("thesis-6.7-8", singles, min_support=0.1).curves("itemsets").values():
        assert counts.tolist() == [1, 3, 5, 7, 9]


@pytest.mark.parametrize(
    ("test", "curves", "verdict"),
    [
        (claims.rises, {"x": [1, 2, 3]}, "agrees"),
        (claims.rises, {"x": [1, 2, 3], "y": [3, 2, 1]}, "partly agrees"),
        (claims.rises, {"x": [1, 1, 1.01]}, "disagrees"),
        (claims.falls, {"x": [3, 2, 1]}, "agrees"),
        (claims.grows_linearly, {"x": [2, 4, 8]}, "agrees"),
        (claims.grows_linearly, {"x": [1, 4, 16]}, "disagrees"),
        (claims.grows_linearly, {"x": [0, 0, 0]}, "not measured"),
        (claims.stays_flat, {"x": [1, 1.1, 1]}, "agrees"),
        (claims.lower("x", "y"), {"x": [1, 2, 3], "y": [2, 2, 2]}, "partly agrees"),
        (claims.higher("x", "y", "z"), {"x": [3, 3, 3], "y": [2, 2, 2], "z": [4, 4, 4]}, "disagrees"),
        (claims.overtakes("x", "y"), {"x": [1, 2, 3], "y": [2, 2, 2]}, "agrees"),
        (claims.close("x", "y"), {"x": [1, 1, 1], "y": [2, 2, 2]}, "disagrees"),
        (claims.within(0, 1), {"x": [0, 0.5, 1]}, "agrees"),
    ],
)
def test_a_verdict_follows_the_measurements(test, curves, verdict):
    curves = {name: np.array(values, float) for name, values in curves.items()}
    assert claims.Claim("", "seconds", test).evaluate(np.array([1.0, 2, 4]), curves).verdict == verdict


def test_raising_in_progress_cancels(db):
    def cancel(share, doing):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("li-5", db, progress=cancel)


@pytest.mark.parametrize("mistake", [{"key": "thesis-6.99"}, {"size": 0}, {"min_support": 5}])
def test_mistakes_are_plain(mistake):
    with pytest.raises(ufim.UfimError):
        run(**{"key": "thesis-6.1", **mistake})


@pytest.mark.parametrize("key", EXPERIMENTS)
def test_nothing_is_judged_where_nothing_was_found(key):
    db = ufim.Database.from_transactions(
        [{"a": 0.01, "b": 0.01}, {"c": 0.01}, {"d": 0.01}, {"e": 0.01}, {"f": 0.01}] * 4
    )
    outcome = run(key, db, min_support=1)
    assert {each.verdict for each in outcome.findings} == {"not measured"}
    assert not any(row.get("precision", 0) == 1 or row.get("recall", 0) == 1 for row in outcome.rows)
