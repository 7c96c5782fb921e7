"""pApriori (Sun et al., KDD 2010): Apriori for probabilistic frequent itemsets."""

from collections.abc import Sequence
from functools import partial

from ufim.model.task import Task
from ufim.textbook.level_wise import level_wise
from ufim.textbook.probabilistic import FrequencyTester
from ufim.textbook.steps import Found, Itemset, Returning, Steps


def p_apriori(task: Task) -> Steps:
    """Level by level, prune by count and by Chernoff's bound, and compute the distributions of the rest."""
    return level_wise(task, partial(_frequent_among, FrequencyTester(task)))


def _frequent_among(tester: FrequencyTester, level: Sequence[Itemset]) -> Returning[list[Itemset]]:
    frequent = []
    for measured in map(tester.measure, level):
        yield measured
        yield (decided := tester.ruled_out(measured) or tester.exactly(measured.itemset))
        if decided.frequent:
            frequent.append(measured.itemset)
            yield Found(measured.itemset, measured.expected_support)
    return frequent
