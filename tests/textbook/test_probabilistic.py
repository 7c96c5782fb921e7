"""pApriori, TODIS-MAX, PMFIM and APMFIM: Li's figures, and random data against the oracle."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ufim
from tests import strategies
from ufim.model.distribution import normal_estimate, support_distribution
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.samples import SAMPLES
from ufim.textbook import trace
from ufim.textbook.pmfim import ItemsSorted, LoopEnded, pmfit
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester

# Count, expected support, probabilistic support, lower bound and upper bound.
FIGURE_1 = {
    "A": (2, 0.8, 2, 0.3894, 4.1895),
    "B": (1, 0.7, 1, 0.3159, 3.9842),
    "C": (1, 0.3, 1, 0.0486, 3.0966),
    "BA": (1, 0.42, 1, 0.1225, 3.3767),
}
FIGURE_3 = {
    "A": (3, 1.9, 3, 1.2673, 6.2255),
    "B": (4, 2.8, 4, 2.0319, 7.7222),
    "C": (4, 2.6, 4, 1.8598, 7.3981),
    "D": (6, 4.6, 6, 3.6155, 10.4957),
    "E": (6, 4.5, 6, 3.5262, 10.3469),
    "AE": (3, 1.49, 3, 0.9297, 5.5026),
    "BD": (4, 2.0, 3, 1.3508, 6.3972),
    "BE": (4, 2.22, 3, 1.536, 6.7697),
    "CD": (4, 1.88, 3, 1.2506, 6.1909),
    "CE": (4, 1.85, 3, 1.2256, 6.139),
    "ED": (6, 3.43, 5, 2.5798, 8.7191),
    "BED": (4, 1.602, 3, 1.021, 5.7034),
    "CED": (4, 1.312, 3, 0.7862, 5.1776),
}
EXACT_MAXIMAL = ["pmfim", "todis-max", "p-apriori"]


def task_of(key):
    return Task(SAMPLES[key].load(), Query(**SAMPLES[key].keywords))


@pytest.mark.parametrize(("key", "figure"), [("li-figure-1", FIGURE_1), ("li-figure-3", FIGURE_3)])
def test_the_pmfit_node_for_node(key, figure):
    nodes = {
        "".join(n.itemset): (n.count, n.expected_support, psup, n.lower, n.upper) for n, psup in pmfit(task_of(key))
    }
    assert nodes == {name: pytest.approx(values, abs=5e-5) for name, values in figure.items()}


@pytest.mark.parametrize("algorithm", EXACT_MAXIMAL)
@pytest.mark.parametrize(("key", "maximal"), [("li-figure-1", {"C", "AB"}), ("li-figure-3", {"AE", "BDE", "CDE"})])
def test_the_figures_maximal_itemsets(algorithm, key, maximal):
    found = ufim.mine(SAMPLES[key].load(), algorithm=algorithm, **SAMPLES[key].keywords)
    assert (set(map("".join, found)), found.algorithm, found.approximate) == (maximal, algorithm, False)


def test_the_search_of_figure_3():
    sample = SAMPLES["li-figure-3"]
    steps = list(trace(sample.load(), algorithm="pmfim", **sample.keywords))
    decided = {"".join(step.itemset): step for step in steps if isinstance(step, Decided)}
    assert ItemsSorted(tuple("ACBED")) in steps
    assert [name for name, step in decided.items() if step.method is DecisionMethod.LOWER_BOUND] == ["D", "E"]
    assert [name for name, step in decided.items() if step.method is DecisionMethod.COUNT] == ["AC", "AB", "CB"]
    assert [step.prefix + step.remaining for step in steps if isinstance(step, LoopEnded)] == [
        tuple(name) for name in ("CD", "BD", "ED")
    ]
    work = ufim.mine(sample.load(), algorithm="pmfim", **sample.keywords).work
    assert (work["supports computed"], work["exact distributions"]) == (len(decided), len(decided) - 5)


def test_each_distribution_is_computed_afresh():
    tester = FrequencyTester(task_of("li-figure-1"))
    tester.chances(("A", "B"))
    assert support_distribution(tester.chances(("A",))).tolist() == pytest.approx([0.32, 0.56, 0.12])


@pytest.mark.parametrize("algorithm", EXACT_MAXIMAL)
@given(strategies.transactions, strategies.min_counts, strategies.min_probabilities)
def test_maximal_itemsets_match_the_oracle(algorithm, rows, min_count, tau):
    strategies.check_against_oracle(rows, algorithm=algorithm, min_count=min_count, min_probability=tau, maximal=True)


@given(strategies.transactions, strategies.min_counts, strategies.min_probabilities, strategies.attributes, st.data())
def test_p_apriori_matches_the_oracle_under_conditions(rows, min_count, tau, attributes, data):
    conditions = {"constraints": data.draw(strategies.constraints()), **data.draw(strategies.conditions(rows))}
    strategies.check_against_oracle(
        rows, algorithm="p-apriori", min_count=min_count, min_probability=tau, attributes=attributes, **conditions
    )


@given(strategies.transactions, strategies.min_counts, strategies.min_probabilities)
def test_apmfim_returns_an_antichain_that_its_estimate_accepts(rows, min_count, tau):
    db = ufim.Database.from_transactions(rows)
    found = ufim.mine(db, algorithm="apmfim", min_count=min_count, min_probability=tau, maximal=True)
    assert found.approximate
    assert not any(x < y or y < x for x, y in combinations(found.to_dict(), 2))
    for names in found:
        assert normal_estimate(db.chances_of(db.ids_of(names))[1], tau) >= np.ceil(min_count)


@pytest.mark.parametrize("tau", [0.1, 0.9])
def test_on_longer_data_the_bounds_decide_most_and_the_estimate_is_close(tau):
    db = ufim.generate(1500, items=25, mean_length=7, seed=3)
    query = {"min_support": 0.04, "min_probability": tau, "maximal": True}
    auto, exact, todis, estimated = (
        ufim.mine(db, algorithm=a, **query) for a in ("auto", "pmfim", "todis-max", "apmfim")
    )
    assert len(auto) > 10
    assert list(exact) == list(todis) == list(auto)
    assert exact.work["exact distributions"] < exact.work["supports computed"] / 2
    assert len(set(estimated) & set(exact)) >= 0.9 * len(exact)


def test_one_long_certain_transaction():
    db = ufim.Database.from_transactions([range(1100)])
    query = {"min_count": 1, "min_probability": 0.9, "maximal": True}
    assert ufim.mine(db, algorithm="pmfim", **query).lengths.tolist() == [1100]
    with pytest.raises(ufim.UfimError, match="auto"):
        ufim.mine(db, algorithm="todis-max", **query)
