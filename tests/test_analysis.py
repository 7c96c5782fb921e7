from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import association_rules, fpgrowth

import ufim
from tests import oracle, strategies
from ufim.analysis.comparisons import certain_cut, compare
from ufim.analysis.threshold import useful_min_count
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


@given(st.data(), strategies.transactions.filter(any), strategies.attributes, strategies.constraints())
def test_explanations_agree_with_the_result(data, rows, attributes, constraints):
    db = ufim.Database.from_transactions(rows, attributes=attributes)
    keywords = data.draw(strategies.questions) | data.draw(strategies.conditions(rows))
    expected = oracle.mine(rows, attributes=attributes, constraints=constraints, **keywords)
    typed = data.draw(st.frozensets(st.sampled_from(db.items), min_size=1, max_size=3))
    for items in (typed, *list(expected)[:1]):
        why = ufim.explain(db, items, where=oracle.where_text(constraints), **keywords)
        assert why.in_result == (items in expected) == ("is in the result" in why.sentence)
        assert why.expected_support == pytest.approx(float(sum(oracle.chances(rows, items))))


@pytest.mark.parametrize(
    ("items", "keywords", "ending"),
    [
        ("abe", {"min_count": 1}, "is below 1, and its subset {b, e}, at 0.98, already is."),
        ("be", {"min_count": 1}, "0.98 is below 1, although each of its subsets is frequent."),
        ("ac", {"min_count": 1, "where": "max(price) < 60"}, "breaks max(Price) < 60: its max(Price) is 72."),
        ("bd", {"min_count": 1, "maximal": True}, "not maximal: {a, b, d} covers it."),
        ("d", {"top": 3}, "is number 2 of the top 3."),
        ("b", {"top": 2}, "it comes after the last of them, {d} at 3."),
        ("d", {"min_count": 3, "min_probability": 0.9}, "3 or more transactions, 1, reaches 0.9."),
    ],
)
def test_the_sentence_names_the_cause(items, keywords, ending):
    assert ufim.explain(SAMPLES["example-4.1"].load(), list(items), **keywords).sentence.endswith(ending)


def test_the_likeliest_transactions_come_first():
    why = ufim.explain(SAMPLES["example-3.1"].load(), ["b", "c"], min_count=1)
    assert [(each.row, each.probabilities) for each in why.contributions()] == [
        (0, {"b": 0.8, "c": 0.7}),
        (2, {"b": 0.9, "c": 0.5}),
    ]
    assert why.distribution == pytest.approx([0.44 * 0.55, 0.56 * 0.55 + 0.44 * 0.45, 0.56 * 0.45])


def test_a_cut_invents_and_loses_itemsets():
    db = ufim.Database.from_transactions([{"a": 0.5, "b": 0.5, "c": 0.4}] * 10)
    cut = compare(ufim.mine(certain_cut(db), min_count=4), ufim.mine(db, min_count=4))
    assert (list(cut.only_left), list(cut.only_right), len(cut.shared)) == ([("a", "b")], [("c",)], 2)
    assert cut.precision == cut.recall == 2 / 3


@given(strategies.transactions.filter(any))
def test_the_starting_threshold_finds_something(rows):
    db = ufim.Database.from_transactions(rows)
    assert len(ufim.mine(db, min_count=useful_min_count(db))) > 0


def test_the_starting_threshold_avoids_a_flood():
    db = ufim.Database.from_transactions([range(60)] * 2 + [[item] for item in range(10)] * 3)
    assert len(ufim.mine(db, min_count=useful_min_count(db))) == 10
