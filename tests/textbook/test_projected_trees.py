"""Every tree of the growth loop, node for node, against trees made straight from the transactions in fractions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import prod

import pytest
from hypothesis import given, settings

import ufim
from tests import oracle, strategies
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.samples import SAMPLES
from ufim.textbook import trace
from ufim.textbook.steps import TreeStarted
from ufim.textbook.suf_growth import SufTree


def exact(value):
    return Fraction(str(value))


def chance(row, itemset):
    return prod(exact(row.get(item, 0)) for item in itemset)


def expected_nodes(rows, order, itemset, min_count):
    """A node is the itemset's probability and a path. Its count is that of the transactions that begin so."""
    above = order[: min(map(order.index, itemset), default=len(order))]
    kept = [item for item in above if sum(chance(row, [*itemset, item]) for row in rows) >= exact(min_count)]
    nodes = Counter()
    for row in rows:
        path = tuple((item, exact(row[item])) for item in kept if item in row)
        if suffix := chance(row, itemset):
            nodes.update((suffix, path[: length + 1]) for length in range(len(path)))
    return nodes


def nodes_of(tree):
    nodes = {
        (exact(node.suffix), tuple((each.item, exact(each.probability)) for each in node.lineage())): node.count
        for node in tree
    }
    assert len(nodes) == len(tree)
    return nodes


def checked_trees(rows, steps, min_count, order=None):
    """The itemsets that have a tree. The order is the global tree's, if the steps build one."""
    started = [step for step in steps if isinstance(step, TreeStarted)]
    for step in started:
        order = order or step.order
        assert nodes_of(step.tree) == expected_nodes(rows, order, step.tree.itemset, min_count)
    return order or (), {frozenset(step.tree.itemset) for step in started}


def all_with_a_tree(rows, order, min_count):
    subsets = (each for size in range(len(order) + 1) for each in combinations(order, size))
    return {frozenset(itemset) for itemset in subsets if expected_nodes(rows, order, itemset, min_count)}


@pytest.mark.parametrize("number", ["2.1", "2.2", "3.1", "3.2", "4.1", "4.2", "4.3", "4.4", "4.5"])
def test_the_examples(number):
    sample = SAMPLES[f"example-{number}"]
    db, min_count = sample.load(), sample.keywords["min_count"]
    order, trees = checked_trees(list(db), trace(db, min_count=min_count), min_count)
    assert trees == all_with_a_tree(list(db), order, min_count)
    if "where" in sample.keywords:
        steps = trace(db, algorithm="u-fps" if number == "2.2" else "acuf-growth", **sample.keywords)
        assert len(checked_trees(list(db), steps, min_count)[1]) > 1


@pytest.mark.parametrize("number", ["2.3", "5.1", "5.2"])
def test_each_window_of_the_stream_examples(number):
    sample, tree, rows = SAMPLES[f"example-{number}"], SufTree(2), []
    min_count = sample.keywords["min_count"]
    for batch in sample.load().batches(size=3):
        list(tree.arrive(batch))
        rows = [*rows[-3:], *batch]
        task = Task(ufim.Database.from_transactions(rows), Query(min_count=min_count))
        order, trees = checked_trees(rows, tree.mine(task), min_count, task.db.items)
        assert trees == all_with_a_tree(rows, order, min_count) - {frozenset()}


@settings(max_examples=60)
@given(strategies.transactions, strategies.min_counts, strategies.attributes, strategies.constraints(min_size=1))
def test_random_data(rows, min_count, attributes, constraints):
    db = ufim.Database.from_transactions(rows, attributes=attributes)
    order, trees = checked_trees(rows, trace(db, min_count=min_count), min_count)
    assert trees == all_with_a_tree(rows, order, min_count)
    steps = trace(db, algorithm="acuf-growth", min_count=min_count, where=oracle.where_text(constraints))
    checked_trees(rows, steps, min_count)
