"""What the Streams and Maximal pages compute, against the oracle."""

from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.analysis.approximation import Fate, losses, running_costs
from ufim.analysis.history import Stream, history, supports_over_time, usual_cut
from ufim.analysis.maximal import Side, border_around, covered_subsets, estimate_errors, two_definitions
from ufim.model.query import Query
from ufim.samples import SAMPLES

batch = ufim.Database.from_transactions
quick = settings(max_examples=40)
THESIS = tuple(SAMPLES["example-5.1"].load().batches(size=3))


@quick
@given(
    st.lists(strategies.transactions, min_size=1, max_size=4),
    st.sampled_from([None, 1, 2]),
    st.sampled_from([None, 0.5]),
)
def test_supports_over_time_are_those_of_each_window(rows, size, decay):
    batches = [batch(each) if each else replace(batch([]), span=2) for each in rows]
    itemsets = [("a",), ("b", "c"), ("a", "unheard of")]
    lines = supports_over_time(Stream(tuple(batches), size, decay), itemsets)
    window = ufim.Window(size, decay=decay)
    for at, arriving in enumerate(batches):
        window.add(arriving)
        found = window.mine(min_count=1e-9, max_len=2).to_dict()
        assert [lines[names][at] for names in itemsets] == pytest.approx([found.get(frozenset(x), 0) for x in itemsets])


def test_the_history_of_example_5_2():
    moments = history(Stream(THESIS, 2), Query(min_count=0.9)).moments
    assert [(each.frequent, each.entered.count, each.left.count) for each in moments] == [
        (6, 6, 0),
        (11, 5, 0),
        (7, 0, 4),
    ]
    assert moments[2].left.strongest[0] == (("a", "d"), pytest.approx(1.48))
    with pytest.raises(ufim.UfimError, match='more than 8 itemsets in the window that ends with batch "2"'):
        history(Stream(THESIS, 2), Query(min_count=0.9, limit=8))


def test_data_is_cut_by_its_own_times_where_it_has_them():
    assert usual_cut(SAMPLES["wildlife"].load()) == {"period": "day"}
    assert usual_cut(ufim.generate(600, batches=6)) == {}
    assert usual_cut(SAMPLES["garage"].load()) == {"size": 20}


def test_what_example_5_1_loses():
    def fates(pre_min_count):
        lost = losses(THESIS[:2], 2, Query(min_count=0.9), {"pre_min_count": pre_min_count})
        return {
            fate: {"".join(x) for x, its in zip(lost.truth, lost.fates, strict=True) if its is fate} for fate in Fate
        }

    assert fates(0.8)[Fate.MISSED] == {"ad", "be", "ade"}
    assert fates(0.8)[Fate.UNDER_COUNTED] == {"ab", "bd", "de"}
    assert not fates(0.45)[Fate.MISSED]


def test_delayed_mining_computes_no_support_until_it_is_asked():
    def supports(**options):
        return running_costs(THESIS, ufim.Window(2, **options), Query(min_count=0.9), 3)["supports computed"]

    first, second, third = supports(algorithm="uf-streaming", pre_min_count=0.8)
    assert 0 < first < second < third
    assert supports(algorithm="suf-growth")[:2] == [0, 0] < supports(algorithm="suf-growth")[2:]


@quick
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
            assert (side in (Side.COVERED, Side.MAXIMAL)) == (itemset in frequent)
            assert (side is Side.MAXIMAL) == (itemset in maximal.to_dict())
            if side is Side.JUST_OUTSIDE and len(itemset) > 1:
                assert all(frozenset(held + less) in frequent for less in combinations(varied, len(varied) - 1))


def test_the_two_definitions_on_figure_3():
    db = SAMPLES["li-figure-3"].load()
    probable = ufim.mine(db, min_count=3, min_probability=0.1)
    compared = two_definitions(ufim.mine(db, min_count=3), probable)
    assert (compared.both, compared.only_expected, compared.only_probable) == (3, 0, 10)
    a = compared.names.index(("A",))
    assert (compared.probability[a], compared.deviation[a] ** 2) == pytest.approx((0.24, 0.25 + 0.24 + 0.16))
    assert (compared.by_expectation[a], compared.by_probability[a]) == (False, True)
    assert max(abs(estimate_errors(probable))) <= 1
