"""The meanings of mining, by brute force in exact fractions. Shares no code with ufim."""

import math
import operator
from fractions import Fraction
from itertools import combinations

import pytest

COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
EQUATE = {"==": operator.eq, "!=": operator.ne}
AGGREGATE = {
    "min": min,
    "max": max,
    "sum": sum,
    "avg": lambda values: sum(values) / len(values),
    "range": lambda values: max(values) - min(values),
    "distinct": lambda values: len(set(values)),
}
QUANTIFY = {"any": any, "all": all, "none": lambda truths: not any(truths)}
LOGIC = {"and": all, "or": any, "not": QUANTIFY["none"]}


def exact(number):
    """The decimal that was typed, not its nearest float."""
    return Fraction(str(number))


def chances(transactions, itemset, exclusive=()):
    possible = all(len(set(group) & set(itemset)) < 2 for group in exclusive)
    return [possible * math.prod(exact(row.get(item, 0)) for item in itemset) for row in transactions]


def distribution(probabilities):
    masses = [Fraction(1)]
    for p in probabilities:
        masses = [stay * (1 - p) + rise * p for stay, rise in zip([*masses, 0], [0, *masses], strict=True)]
    return masses


def meets(itemset, constraints, attributes):
    """Each of `constraints` is one of these, and so is each part:

    (aggregate, attribute, operator, bound); ("count", predicate, operator, bound); (quantifier, predicate);
    ("and" | "or" | "not", *parts). A predicate is (column, operator, value), or such logic over predicates.
    """
    aggregated = [leaf[1] for each in constraints for leaf in _leaves(each) if leaf[0] in AGGREGATE]
    return all(item in attributes[name] for name in aggregated for item in itemset) and all(
        _holds(each, itemset, attributes) for each in constraints
    )


def _leaves(formula):
    return [leaf for part in formula[1:] for leaf in _leaves(part)] if formula[0] in LOGIC else [formula]


def _holds(formula, itemset, attributes):
    word, *rest = formula
    if word in LOGIC:
        return LOGIC[word](_holds(part, itemset, attributes) for part in rest)
    if word in AGGREGATE:
        value = AGGREGATE[word]([_comparable(attributes[rest[0]][item]) for item in itemset])
    else:
        truths = [_is_true_of(rest[0], item, attributes) for item in itemset]
        if word in QUANTIFY:
            return QUANTIFY[word](truths)
        value = sum(truths)
    return (COMPARE | EQUATE)[rest[1]](value, exact(rest[2]))


def _is_true_of(predicate, item, attributes):
    if predicate[0] in LOGIC:
        return LOGIC[predicate[0]](_is_true_of(part, item, attributes) for part in predicate[1:])
    column, op, value = predicate
    own = item if column == "item" else attributes[column].get(item)
    if own is None or op in ("in", "not in"):
        return own is not None and (own in value) == (op == "in")
    return (COMPARE | EQUATE)[op](own, value)


def _comparable(value):
    return value if isinstance(value, str) else exact(value)


def where_text(constraints):
    return " and ".join(map(_text, constraints)) or None


def _text(formula):
    word, *rest = formula
    if word in LOGIC:
        return f"not {_text(rest[0])}" if word == "not" else "(" + f" {word} ".join(map(_text, rest)) + ")"
    if word in QUANTIFY:
        return f"{word}({_text(rest[0])})"
    if len(rest) == 2:
        return f"{word} {rest[0]} {rest[1]!r}"
    return f"{word}({_text(rest[0]) if word == 'count' else rest[0]}) {rest[1]} {rest[2]}"


def mine(
    transactions,
    *,
    min_support=None,
    min_count=None,
    top=None,
    min_probability=None,
    maximal=False,
    constraints=(),
    attributes=None,
    include=(),
    exclude=(),
    min_len=1,
    max_len=None,
    weights=None,
    exclusive=(),
):
    """{frozenset of names: expected support}, in result order. Transactions map item to probability."""
    weights = [exact(weight) for weight in weights or [1] * len(transactions)]
    threshold = exact(min_count or 0) + exact(min_support or 0) * sum(weights)
    items = sorted({item for row in transactions for item in row} - set(exclude))
    found = {}
    for size in range(min_len, (max_len or len(items)) + 1):
        for itemset in combinations(items, size):
            if not set(include) <= set(itemset) or not meets(itemset, constraints, attributes):
                continue
            each = chances(transactions, itemset, exclusive)
            support = sum(p * weight for p, weight in zip(each, weights, strict=True))
            if min_probability is None:
                frequent = support >= threshold
            else:
                frequent = sum(distribution(filter(None, each))[math.ceil(threshold) :]) >= exact(min_probability)
            if frequent and support > 0:
                found[itemset] = support
    if maximal:
        found = {x: support for x, support in found.items() if not any(set(x) < set(y) for y in found)}
    ordered = sorted(found, key=lambda itemset: (-found[itemset], len(itemset), itemset))
    return {frozenset(itemset): found[itemset] for itemset in ordered[:top]}


def assert_same(found, expected):
    """The same itemsets in the same order, with the same supports."""
    assert [sorted(itemset) for itemset in found] == [sorted(itemset) for itemset in expected]
    assert found.expected_support.tolist() == pytest.approx([float(value) for value in expected.values()], rel=1e-11)
