from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import association_rules, fpgrowth

import ufim
from tests import oracle, strategies
from ufim.samples import SAMPLES


@given(st.data(), strategies.transactions, st.sampled_from([0, 0.25, 0.5, 0.9, 1]), st.booleans())
def test_rules_of_any_result_match_the_oracle(data, rows, min_confidence, maximal):
    db = ufim.Database.from_transactions(rows)
    found = ufim.mine(db, min_count=0.2, maximal=maximal, **data.draw(strategies.conditions(rows)))[:12]
    expected = {}
    for itemset in found:
        for antecedent in (part for size in range(1, len(itemset)) for part in combinations(itemset, size)):
            consequent = tuple(sorted(set(itemset) - set(antecedent)))
            both, left, right = (sum(oracle.chances(rows, each)) for each in (itemset, antecedent, consequent))
            if both >= oracle.exact(min_confidence) * left:
                expected[antecedent, consequent] = pytest.approx((both / left, both * len(rows) / left / right))
    made = ufim.rules(db, found, min_confidence=min_confidence)
    assert len(made) == len(expected)
    assert dict(zip(made, zip(made.confidence, made.lift, strict=True), strict=True)) == expected
    assert (np.diff(made.confidence) < 1e-8).all()


@given(
    strategies.transactions,
    st.booleans(),
    st.integers(1, 6),
    st.sampled_from([None, 1, 1.5]),
    st.sampled_from([None, -1, 0, 0.1]),
)
def test_the_options_keep_the_rules_that_meet_them(rows, maximal, allowed, min_lift, min_improvement):
    db = ufim.Database.from_transactions(rows)
    found, consequent = ufim.mine(db, min_count=0.2, maximal=maximal)[-12:], db.items[:allowed]

    def confidence(left, right):
        return sum(oracle.chances(rows, left + right)) / (sum(oracle.chances(rows, left)) if left else len(rows))

    expected = {}
    for left, right in ufim.rules(db, found, min_confidence=0.25):
        own = confidence(left, right)
        gain = own - max(confidence(part, right) for size in range(len(left)) for part in combinations(left, size))
        is_lifted = own >= oracle.exact(min_lift or 0) * confidence((), right)
        if set(right) <= set(consequent) and is_lifted and (min_improvement is None or gain >= min_improvement - 1e-9):
            expected[left, right] = pytest.approx(float(gain), abs=1e-9)
    options = {"consequent": consequent, "min_lift": min_lift, "min_improvement": min_improvement}
    made = ufim.rules(db, found, min_confidence=0.25, **options)
    assert sorted(made) == sorted(expected)
    if min_improvement is not None:
        assert dict(zip(made, made.to_polars()["improvement"], strict=True)) == expected


def test_rules_that_an_option_drops_do_not_count_towards_the_limit():
    db = ufim.Database.from_transactions([range(60), []])
    found = ufim.mine(db, min_count=1, maximal=True)
    assert len(ufim.rules(db, found, consequent=[7, 8], limit=3)) == 3
    assert not len(ufim.rules(db, found, consequent=7, min_improvement=0.01))


def test_certain_data_gives_mlxtends_itemsets_and_rules():
    wide = pd.DataFrame(np.random.default_rng(1).random((97, 7)) < 0.6, columns=list("abcdefg"))
    wide["g"] |= wide["a"]
    db = ufim.Database.from_frame(wide)
    found, theirs = ufim.mine(db, min_support=0.1), fpgrowth(wide, 0.1, use_colnames=True)
    assert found.to_dict() == pytest.approx(dict(zip(theirs["itemsets"], theirs["support"] * 97, strict=True)))
    ours = ufim.rules(db, found, min_confidence=0.617).to_pandas()

    def by_sides(frame):
        return {(a, c): measures for a, c, *measures in frame[ours.columns].itertuples(index=False)}

    for itemsets in (theirs, found.to_pandas()):
        expected = by_sides(association_rules(itemsets, min_threshold=0.617))
        assert by_sides(ours) == {sides: pytest.approx(measures) for sides, measures in expected.items()}


def test_rules_of_nothing_have_their_columns():
    db = ufim.Database.from_transactions([["a", "b"]])
    made = ufim.rules(db, ufim.mine(db, min_count=5))
    assert len(made) == 0
    assert list(made.to_pandas().columns) == made.to_polars().columns
    assert "conviction" in made.to_polars().columns


@pytest.mark.parametrize(("items", "limit"), [(60, 10_000_000), (5, 10)])
def test_too_many_rules_are_refused(items, limit):
    db = ufim.Database.from_transactions([range(items)])
    with pytest.raises(ufim.UfimError, match="too many rules"):
        ufim.rules(db, ufim.mine(db, min_count=1, maximal=True), limit=limit)


def test_a_long_itemset_is_split_only_as_far_as_rules_stay_confident():
    db = ufim.Database.from_transactions([dict.fromkeys(range(40), 0.9)])
    made = ufim.rules(db, ufim.mine(db, min_count=0.01, maximal=True), min_confidence=0.8)
    assert len(made) == 40 + 40 * 39 // 2


def test_names_stay_text_in_a_notebook():
    db = ufim.Database.from_transactions([["<b>x</b>", "y"]])
    found = ufim.mine(db, min_count=1)
    for shown in (found, ufim.rules(db, found), ufim.explain(db, "<b>x</b>", min_count=1)):
        assert "&lt;b&gt;x" in shown._repr_html_()
        assert "<b>" not in shown._repr_html_()


def sides(frame):
    return set(zip(frame["antecedents"], frame["consequents"], strict=True))


@pytest.mark.parametrize("keywords", [{}, {"max_len": 2}, {"exclude": ["tyres"]}, {"min_probability": 0.9}])
def test_mlxtend_takes_a_result_that_holds_all_its_subsets(keywords):
    db = SAMPLES["garage"].load()
    found = ufim.mine(db, min_support=0.03, **keywords)
    theirs = sides(association_rules(found.to_pandas(), min_threshold=0.317))
    assert theirs and theirs == sides(ufim.rules(db, found, min_confidence=0.317).to_pandas())


@pytest.mark.parametrize(
    "keywords", [{"maximal": True}, {"where": "sum(price) >= 300"}, {"include": ["tyres"]}, {"min_len": 2}]
)
def test_a_result_that_lacks_subsets_still_gives_the_rules_that_mlxtend_finds_in_the_whole(keywords):
    db = SAMPLES["garage"].load()
    found = ufim.mine(db, min_support=0.03, **keywords)
    whole = sides(association_rules(ufim.mine(db, min_support=0.03).to_pandas(), min_threshold=0.317))
    expected = {(left, right) for left, right in whole if left | right in found.to_dict()}
    assert expected and expected == sides(ufim.rules(db, found, min_confidence=0.317).to_pandas())
