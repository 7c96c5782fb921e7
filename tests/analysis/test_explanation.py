import pytest
from hypothesis import given
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.samples import SAMPLES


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


@given(strategies.attributes, strategies.formulas, st.sets(st.sampled_from(strategies.ITEMS), min_size=1))
def test_a_verdict_on_each_part(attributes, formulas, itemset):
    db = ufim.Database.from_transactions([list(strategies.ITEMS)], attributes=attributes)
    for formula in formulas:
        why = ufim.explain(db, itemset, min_count=2, where=oracle.where_text([formula]))
        assert all(each.holds for each in why.verdicts) == oracle.meets(itemset, [formula], attributes)


def test_the_reasons_of_an_or():
    attributes = {"aisle": {"a": "dairy", "b": "toys"}, "kg": {"a": 1, "b": 4}}
    db = ufim.Database.from_transactions([["a", "b"]], attributes=attributes)
    why = ufim.explain(db, ["a", "b"], min_count=1, where="any(kg > 3) and (all(aisle == 'dairy') or range(kg) < 1)")
    assert why.verdict_lines() == [
        "Meets any(kg > 3): b meets kg > 3.",
        "Breaks all(aisle == 'dairy') or range(kg) < 1: b does not meet aisle == 'dairy', and its range(kg) is 3.",
        "  Breaks all(aisle == 'dairy'): b does not meet aisle == 'dairy'.",
        "  Breaks range(kg) < 1: its range(kg) is 3.",
    ]
