"""TODIS-MAX (Sun et al., KDD 2010): probabilistic maximal itemsets, confirmed from the top down."""

from collections.abc import Sequence
from functools import partial

from ufim.model.maximal import MaximalItemsets
from ufim.model.task import Task
from ufim.textbook.level_wise import level_wise
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester, Measured
from ufim.textbook.steps import Found, Itemset, Milestone, Returning, Steps


def todis_max(task: Task) -> Steps:
    """List the candidates that pruning by count and by bound leaves, then confirm them from the longest down."""
    tester, maximal = FrequencyTester(task), MaximalItemsets[str]()
    candidates: list[Measured] = []
    yield from level_wise(task, partial(_candidates_among, tester, candidates))
    for done, each in enumerate(sorted(candidates, key=lambda each: -len(each.itemset))):
        if cover := maximal.superset_of(each.itemset):
            yield Decided(each.itemset, True, DecisionMethod.COVERED, cover=cover)
            continue
        yield Milestone(done / len(candidates), f"Confirming the candidates of {len(each.itemset)} items")
        yield (decided := tester.exactly(each.itemset))
        if decided.frequent:
            maximal.add(each.itemset)
            yield Found(each.itemset, each.expected_support)


def _candidates_among(
    tester: FrequencyTester, candidates: list[Measured], level: Sequence[Itemset]
) -> Returning[list[Itemset]]:
    first = len(candidates)
    for measured in map(tester.measure, level):
        yield measured
        if decided := tester.ruled_out(measured):
            yield decided
        else:
            candidates.append(measured)
    return [each.itemset for each in candidates[first:]]
