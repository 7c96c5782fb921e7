from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.analysis.maximal import BorderSide, border_around, compare_definitions, covered_subsets, estimate_errors
from ufim.samples import SAMPLES

batch = ufim.Database.from_transactions
few_examples = settings(max_examples=40)


@few_examples
@given(strategies.transactions, st.sampled_from([1, 2]), st.sampled_from([0.01, 0.5]))
def test_subsets_and_border_of_a_maximal_itemset(rows, min_count, tau):
    query = {"min_count": min_count, "min_probability": tau}
    maximal, frequent = ufim.mine(batch(rows), maximal=True, **query), oracle.mine(rows, **query)
    for names in maximal[:2]:
        expected = {itemset: support for itemset, support in frequent.items() if itemset <= set(names)}
        oracle.assert_same(covered_subsets(maximal, names, 500), expected)
        held, sides = border_around(maximal, names)
        for varied, side in sides.items():
            itemset = frozenset(held + varied)
            assert (side in (BorderSide.COVERED, BorderSide.MAXIMAL)) == (itemset in frequent)
            assert (side is BorderSide.MAXIMAL) == (itemset in maximal.to_dict())
            if side is BorderSide.JUST_OUTSIDE and len(itemset) > 1:
                assert all(frozenset(held + less) in frequent for less in combinations(varied, len(varied) - 1))


def test_the_two_definitions_on_figure_3():
    db = SAMPLES["li-figure-3"].load()
    probable = ufim.mine(db, min_count=3, min_probability=0.1)
    compared = compare_definitions(ufim.mine(db, min_count=3), probable)
    assert (compared.both, compared.only_expected, compared.only_probable) == (3, 0, 10)
    a = compared.names.index(("A",))
    assert (compared.probability[a], compared.deviation[a] ** 2) == pytest.approx((0.24, 0.25 + 0.24 + 0.16))
    assert (compared.by_expectation[a], compared.by_probability[a]) == (False, True)
    assert max(abs(estimate_errors(probable))) <= 1
