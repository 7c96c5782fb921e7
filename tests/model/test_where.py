import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.model.constraints import ALL_AGGREGATES, ALL_OPERATORS, Constraint, ConstraintClass, Count
from ufim.model.predicates import Comparison
from ufim.model.where import FUNCTIONS, parse_where, without_not

make = ufim.Database.from_transactions
ATTRIBUTES = {
    "price": {"a": 0.1, "b": 0.3, "c": 5},
    "unit weight": {"a": 1},
    "aisle": {"a": "Dairy", "b": "Baker's"},
    "organic": {"a": True, "b": False},
}
SHOP = make([["a", "b", "c"]], attributes=ATTRIBUTES)
COLUMNS = SHOP.item_columns


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("MEAN( X.Price ) ≤ 25", "avg(price) <= 25"),
        (
            'max("Unit Weight")>=-1e3 AND min(unit weight) > .5',
            'max("unit weight") >= -1000 and min("unit weight") > 0.5',
        ),
        ("sum(X.'unit weight') ≥ −2", 'sum("unit weight") >= -2'),
        (
            "1 < range(price) ≤ 2 && 3 = distinct(Aisle)",
            "range(price) > 1 and range(price) <= 2 and distinct(aisle) == 3",
        ),
        (
            "ANY(organic) | not (none(price<1) and all(aisle = 'Baker''s'))",
            "any(organic) or not (none(price < 1) and all(aisle == 'Baker''s'))",
        ),
        ("count(item not in ['a'] or price > 1) <> 2", "count(item not in ('a') or price > 1) != 2"),
    ],
)
def test_spellings_of_a_constraint(text, meant):
    assert str(parse_where(text, COLUMNS)) == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("avg(prize) < 3", 'character 5: There is no attribute "prize". Did you mean "price"'),
        ("avg(price) 3", "character 12: Expected <"),
        ("avg(price) < 3 xor min(price) > 1", 'character 16: Expected "and"'),
        ("aisle == 'Dairy'", r"character 1: Say which items are meant, as in any\(aisle"),
        ("any(aisle == Dairy)", "character 14: Expected a number, or a text in quotes"),
        ("any(price == 'low')", 'character 5: "price" holds numbers'),
        ("any(price contains 1)", "character 5: contains needs text"),
        ("any(organic) > 1", "character 14: any, all and none are true or false"),
        ("sum(aisle) > 1", 'character 5: "aisle" holds text'),
        ("(any(organic)", r'character 14: Expected "\)"'),
        ("avg(price) < 1,5", "decimal point"),
        ("avg(price) < 3 and", "character 19: Expected min"),
        ("avg(price) < 1e999", "too large"),
        ("__import__('os')", "character 1: Expected min"),
    ],
)
def test_an_error_points_at_its_place(text, message):
    with pytest.raises(ufim.UfimError, match=message):
        parse_where(text, COLUMNS)


WORDS = [*FUNCTIONS, *ALL_OPERATORS, *ATTRIBUTES, *"()[],\"' 1-.≤", "X.", " and ", " or ", "not ", " in ", "e9"]
VALID = "1 < avg(price) < 2 or not (count(aisle in ('a', 2) and organic) != 1 and all(item contains 'x'))"
spans = st.tuples(st.integers(0, len(VALID)), st.integers(0, 6))
damaged = st.builds(
    lambda span, word: VALID[: span[0]] + word + VALID[sum(span) :], spans, st.sampled_from(["", *WORDS])
)


@settings(max_examples=600)
@given(damaged | st.text() | st.lists(st.sampled_from(WORDS)).map("".join))
def test_any_text_is_parsed_or_refused(text):
    try:
        formula = parse_where(text, COLUMNS)
    except ufim.UfimError as error:
        assert "^" in str(error)
    else:
        assert parse_where(str(formula), COLUMNS) == formula
        assert len(ufim.mine(SHOP, min_count=1, where=text)) <= 7


NAMES = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1)


@given(
    st.sampled_from(ALL_AGGREGATES),
    NAMES,
    st.sampled_from(ALL_OPERATORS),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_a_printed_constraint_reads_back(aggregate, name, operator, bound):
    constraint = Constraint(aggregate, name, operator, bound)
    assert parse_where(str(constraint), {name: np.ones(1)}) == constraint


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("max(v) < 1", [1, -1], ConstraintClass.ANTI_MONOTONE),
        ("min(v) <= 1", [1, -1], ConstraintClass.MONOTONE),
        ("avg(v) > 1", [1, -1], ConstraintClass.CONVERTIBLE_ANTI_MONOTONE),
        ("sum(v) <= 1", [0, 2], ConstraintClass.CONVERTIBLE_ANTI_MONOTONE),
        ("sum(v) >= 1", [0, -2], ConstraintClass.CONVERTIBLE_ANTI_MONOTONE),
        ("sum(v) >= 1", [0, 2], ConstraintClass.CONVERTIBLE_MONOTONE),
        ("sum(v) < 1", [-1, -2], ConstraintClass.CONVERTIBLE_MONOTONE),
        ("sum(v) < 1", [-1, 2], ConstraintClass.MIXED_SIGNS),
    ],
)
def test_a_class_follows_the_actual_values(text, values, expected):
    db = make([["a", "b", "c"]], attributes={"v": dict(zip("ab", values, strict=True))})
    assert parse_where(text, db.attributes).classify(db.attributes) is expected


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("all(organic)", "a"),
        ("all(not organic)", "b c bc"),
        ("all(aisle != 'Dairy')", "b"),
        ("all(aisle contains 'AIR')", "a"),
        ("none(item in ('a', 'not sold'))", "b c bc"),
        ("range(price) == 0.2", "ab"),
        ("distinct(aisle) == 2 or any(item == 'c')", "ab"),
        ("not max('unit weight') > 1", "a"),
    ],
)
def test_missing_values_and_rounding(where, expected):
    assert ["".join(each) for each in ufim.mine(SHOP, min_count=1, where=where)] == expected.split()


@given(strategies.attributes, strategies.formulas)
def test_a_printed_formula_reads_back(attributes, formulas):
    columns = make([list(strategies.ITEMS)], attributes=attributes).item_columns
    formula = parse_where(oracle.where_text(formulas), columns)
    assert parse_where(str(formula), columns) == formula
    assert parse_where(str(without_not(formula)), columns) == without_not(formula)


@given(NAMES, NAMES)
def test_a_printed_predicate_reads_back(name, text):
    constraint = Count.of("any", Comparison(name, "in", (text,)))
    assert parse_where(str(constraint), {name: np.array(["x"], object)}) == constraint


def test_the_limits_of_length_and_depth():
    assert len(ufim.mine(SHOP, min_count=1, where=" or ".join(["any(organic)"] * 600))) == 4
    assert len(ufim.mine(SHOP, min_count=1, where="not " * 50 + "any(organic)")) == 4
    with pytest.raises(ufim.UfimError, match="10,000 characters"):
        parse_where(" or ".join(["any(organic)"] * 700), COLUMNS)
    with pytest.raises(ufim.UfimError, match="50 levels"):
        parse_where("(" * 51 + "any(organic)" + ")" * 51, COLUMNS)
