"""The meanings of mining, by brute force in exact fractions. Shares no code with ufim."""

import math
import operator
from fractions import Fraction
from itertools import combinations

import pytest

COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
AGGREGATE = {"min": min, "max": max, "sum": sum, "avg": lambda values: sum(values) / len(values)}


def exact(number):
    """The decimal that was typed, not its nearest float."""
    return Fraction(str(number))


def chances(transactions, itemset):
    return [math.prod(exact(row.get(item, 0)) for item in itemset) for row in transactions]


def distribution(probabilities):
    masses = [Fraction(1)]
    for p in probabilities:
        masses = [stay * (1 - p) + rise * p for stay, rise in zip([*masses, 0], [0, *masses], strict=True)]
    return masses


def meets(itemset, constraints, attributes):
    """`constraints` are (aggregate, attribute, operator, bound)."""
    return all(
        all(item in attributes[name] for item in itemset)
        and COMPARE[op](AGGREGATE[aggregate]([exact(attributes[name][item]) for item in itemset]), exact(bound))
        for aggregate, name, op, bound in constraints
    )


def where_text(constraints):
    return " and ".join(f"{aggregate}({name}) {op} {bound}" for aggregate, name, op, bound in constraints) or None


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
            each = chances(transactions, itemset)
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
