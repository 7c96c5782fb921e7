"""PMFIM (Li et al. 2019): a depth-first search for maximal itemsets, whose nodes form the PMFIT."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ufim.model.maximal import MaximalItemsets
from ufim.model.task import Task
from ufim.model.tolerances import support_rank
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester, Measured
from ufim.textbook.steps import Found, Itemset, Milestone, Step, Steps


@dataclass(frozen=True, slots=True)
class ItemsSorted(Step):
    """The frequent items, rarest first. A node's children each add one of the items after its last."""

    order: Itemset


@dataclass(frozen=True, slots=True)
class LoopEnded(Step):
    """A maximal itemset covers `prefix` with all the items that remain, so nothing new lies below or to the right."""

    prefix: Itemset
    remaining: Itemset
    cover: Itemset


@dataclass(frozen=True, slots=True)
class LeafCovered(Step):
    """A frequent node has no frequent child, but is no result: a maximal itemset holds it."""

    itemset: Itemset
    cover: Itemset


def pmfim(task: Task) -> Steps:
    """Decide each node by the cheapest method that is enough. The answer is exact."""
    tester = FrequencyTester(task)
    return search_pmfit(tester, tester.by_cheapest_method)


def pmfit(task: Task) -> list[tuple[Measured, int]]:
    """The whole PMFIT, as in the paper's Figure 3: every frequent itemset, with its probabilistic support.

    The search itself skips most of these nodes, and computes few of the supports.
    """
    tester = FrequencyTester(task)
    nodes = {
        subset
        for step in pmfim(task)
        if isinstance(step, Found)
        for size in range(len(step.itemset))
        for subset in combinations(step.itemset, size + 1)
    }
    return [(tester.measure(itemset), tester.exactly(itemset).support or 0) for itemset in sorted(nodes)]


@dataclass
class _Visit:
    """A frequent node on the way down. Its next child adds `order[next]`."""

    itemset: Itemset
    next: int
    is_leaf: bool = True


def search_pmfit(tester: FrequencyTester, decide: Callable[[Measured], Decided]) -> Steps:
    """The search itself, with the way of deciding a node left open: APMFIM shares it."""
    yield Milestone(0, "Deciding the single items")
    supports = {}
    for item in tester.columns:
        yield (measured := tester.measure((item,)))
        yield (decided := decide(measured))
        if decided.frequent:
            supports[item] = decided.support if decided.method is DecisionMethod.ESTIMATE else measured.expected_support
    ranks = support_rank(np.array(list(supports.values()), float)).tolist()
    order = tuple(item for _, item in sorted(zip(ranks, supports, strict=True)))
    yield ItemsSorted(order)

    maximal = MaximalItemsets[str]()
    stack = [_Visit((), 0, is_leaf=False)]  # Not recursion: an itemset can have a thousand items.
    while stack:
        visit = stack[-1]
        prefix, remaining = visit.itemset, order[visit.next :]
        if not remaining:
            stack.pop()
            if visit.is_leaf and (cover := maximal.superset_of(prefix)):
                yield LeafCovered(prefix, cover)
            elif visit.is_leaf:
                maximal.add(prefix)
                yield Found(prefix, tester.measure(prefix).expected_support)
        elif cover := maximal.superset_of(prefix + remaining):
            stack.pop()
            yield LoopEnded(prefix, remaining, cover)
        else:
            child, frequent = (*prefix, remaining[0]), True
            if not prefix:
                yield Milestone(visit.next / len(order), "Searching the PMFIT")
            elif cover := maximal.superset_of(child):
                yield Decided(child, True, DecisionMethod.COVERED, cover=cover)
            else:
                yield (measured := tester.measure(child))
                yield (decided := decide(measured))
                frequent = decided.frequent
            visit.next += 1
            if frequent:
                visit.is_leaf = False
                stack.append(_Visit(child, visit.next))
