"""pApriori and TODIS-MAX, the two level-wise miners of Sun et al. (KDD 2010)."""

from collections.abc import Generator, Sequence
from functools import partial

from ufim.model.task import Task
from ufim.textbook.apriori import level_wise
from ufim.textbook.probabilistic import Decided, Judge, MaximalItemsets, Means, Measured
from ufim.textbook.refusals import refuse_long_transaction
from ufim.textbook.steps import Found, Itemset, Milestone, Step, Steps


def p_apriori(task: Task) -> Steps:
    """pApriori: level by level, prune by count and by Chernoff's bound, and compute the rest's distributions."""
    return level_wise(task, partial(_frequent_among, Judge(task)))


def todis_max(task: Task) -> Steps:
    """TODIS-MAX: list the candidates that the cheap prunes leave, then confirm them from the longest down."""
    refuse_long_transaction(task)
    judge, maximal = Judge(task), MaximalItemsets()
    candidates: list[Measured] = []
    yield from level_wise(task, partial(_candidates_among, judge, candidates))
    for done, each in enumerate(sorted(candidates, key=lambda each: -len(each.itemset))):
        if cover := maximal.cover_of(each.itemset):
            yield Decided(each.itemset, True, Means.COVERED, cover=cover)
            continue
        yield Milestone(done / len(candidates), f"Confirming the candidates of {len(each.itemset)} items")
        yield (decided := judge.exactly(each.itemset))
        if decided.frequent:
            maximal.add(each.itemset)
            yield Found(each.itemset, each.expected_support)


def _frequent_among(judge: Judge, level: Sequence[Itemset]) -> Generator[Step, None, list[Itemset]]:
    frequent = []
    for measured in map(judge.measure, level):
        yield measured
        yield (decided := judge.ruled_out(measured) or judge.exactly(measured.itemset))
        if decided.frequent:
            frequent.append(measured.itemset)
            yield Found(measured.itemset, measured.expected_support)
    return frequent


def _candidates_among(
    judge: Judge, candidates: list[Measured], level: Sequence[Itemset]
) -> Generator[Step, None, list[Itemset]]:
    first = len(candidates)
    for measured in map(judge.measure, level):
        yield measured
        if decided := judge.ruled_out(measured):
            yield decided
        else:
            candidates.append(measured)
    return [each.itemset for each in candidates[first:]]
