import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from tests.strategies import check_against_oracle
from ufim.engine import chances, supports

certain_transactions = strategies.transactions.map(lambda rows: [dict.fromkeys(row, 1) for row in rows])
any_transactions = strategies.transactions | certain_transactions


@pytest.fixture(params=["columns", "rows"], scope="module", autouse=True)
def layout(request):
    """Tiny data would always start on columns."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ufim.engine.root.suits_columns", lambda *sizes: request.param == "columns")
        yield


@given(any_transactions, strategies.min_counts, st.booleans())
def test_expected_support(rows, min_count, maximal):
    check_against_oracle(rows, min_count=min_count, maximal=maximal)


@given(any_transactions, strategies.min_counts, strategies.min_probabilities, st.booleans())
def test_probabilistic_support(rows, min_count, min_probability, maximal):
    check_against_oracle(rows, min_count=min_count, min_probability=min_probability, maximal=maximal)


@settings(max_examples=400)
@given(st.data(), any_transactions, strategies.attributes, strategies.constraints())
def test_every_condition_with_every_question(data, rows, attributes, constraints):
    question = data.draw(strategies.questions)
    conditions = data.draw(strategies.conditions(rows))
    check_against_oracle(rows, attributes=attributes, constraints=constraints, **conditions, **question)


@settings(max_examples=300)
@given(st.data(), any_transactions, strategies.attributes, strategies.formulas, strategies.exclusive_groups)
def test_any_formula_with_every_question(data, rows, attributes, formulas, exclusive):
    rows = strategies.within_groups([*rows, dict.fromkeys(strategies.ITEMS, 0.5)], exclusive)
    question = data.draw(strategies.questions) | data.draw(st.just({}) | strategies.conditions(rows))
    check_against_oracle(rows, attributes=attributes, constraints=formulas, exclusive=exclusive, **question)


@given(any_transactions, any_transactions, strategies.min_counts, strategies.exclusive_groups)
def test_supports_in_another_database(rows, others, min_count, exclusive):
    found = ufim.mine(ufim.Database.from_transactions(rows), min_count=min_count)
    others = strategies.within_groups(others, exclusive)
    other = ufim.Database.from_transactions(others, exclusive=exclusive)
    expected = [oracle.chances(others, itemset, exclusive) for itemset in found]
    assert supports(other, found).tolist() == pytest.approx([float(sum(each)) for each in expected])
    assert chances(other, found).values.tolist() == pytest.approx([float(p) for each in expected for p in each if p])


@given(any_transactions, strategies.min_counts, strategies.min_probabilities)
def test_probability_of_being_frequent(rows, min_count, tau):
    found = ufim.mine(ufim.Database.from_transactions(rows), min_count=min_count, min_probability=tau)[::5]
    for itemset, tail, count in zip(found, found.frequent_probability, found.probabilistic_support, strict=True):
        masses = oracle.distribution(oracle.chances(rows, itemset))
        assert tail == pytest.approx(float(sum(masses[math.ceil(min_count) :])), rel=1e-8, abs=0)
        assert sum(masses[count:]) >= oracle.exact(tau) > sum(masses[count + 1 :])
