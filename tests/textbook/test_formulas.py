import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import strategies
from tests.strategies import check_against_oracle
from ufim.textbook.registry import Family, of_families
from ufim.textbook.steps import SUPPORTS

BY_EXPECTATION = list(of_families(Family.EXPECTED_SUPPORT, Family.CONSTRAINED))


@settings(max_examples=60)
@given(st.data(), strategies.transactions, strategies.attributes, strategies.formulas, strategies.exclusive_groups)
def test_any_formula_under_every_algorithm(data, rows, attributes, formulas, exclusive):
    rows = strategies.within_groups([*rows, dict.fromkeys(strategies.ITEMS, 0.5)], exclusive)
    question = {"min_count": data.draw(strategies.min_counts), "maximal": data.draw(st.booleans())}
    question |= {"attributes": attributes, "constraints": formulas, "exclusive": exclusive}
    for algorithm in BY_EXPECTATION:
        check_against_oracle(rows, algorithm=algorithm, **question)
    check_against_oracle(rows, algorithm="p-apriori", min_probability=0.25, **question)


@pytest.mark.parametrize("algorithm", ["pmfim", "todis-max"])
@settings(max_examples=30)
@given(strategies.transactions, strategies.attributes, st.just([]) | strategies.formulas, strategies.exclusive_groups)
def test_the_miners_of_maximal_itemsets(algorithm, rows, attributes, formulas, exclusive):
    rows = [*rows, dict.fromkeys(strategies.ITEMS, 0.5)]
    question = {"min_count": 1, "min_probability": 0.1, "maximal": True, "exclusive": exclusive}
    question |= {"attributes": attributes, "constraints": formulas}
    check_against_oracle(strategies.within_groups(rows, exclusive), algorithm=algorithm, **question)


@pytest.mark.parametrize("algorithm", ["u-fps", "acuf-growth"])
@pytest.mark.parametrize("where", ["any(item == 'a')", "not any(item > 'b')", "not (all(item > 'a') or range(v) > 1)"])
def test_quantifiers_are_pushed(algorithm, where):
    db = ufim.Database.from_transactions([list("abcdef")], attributes={"v": dict.fromkeys("abcdef", 1)})
    pushed, naive = (ufim.mine(db, min_count=1, where=where, algorithm=each) for each in (algorithm, "uf-growth"))
    assert pushed.work[SUPPORTS] < 0.7 * naive.work[SUPPORTS]
