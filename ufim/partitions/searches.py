"""Exact answers from partitions that are mined apart.

What is frequent overall reaches its share of the threshold in at least one partition (Savasere et al. 1995). So the
partitions give candidates, which are then counted in all the data.
"""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from ufim import engine
from ufim.mining import maximal_valid_subsets
from ufim.model.arrays import Ids, Ints, offsets_of, row_of_cell, spanned
from ufim.model.errors import TooManyItemsets
from ufim.model.itemsets import Itemsets
from ufim.model.query import DEFAULT_LIMIT, Query
from ufim.model.task import Task
from ufim.model.tolerances import support_rank
from ufim.partitions.database import ShardedDatabase

_SUMMING_ERROR = 1e-13


def search(data: ShardedDatabase) -> Itemsets:
    query = data.task.query
    if query.top is not None:
        found = _top(data, min(query.top, query.limit + 1))
    elif (partitions := data.partitions_for(data.reject_below)) == 1:
        found = _all_at_once(data)
    else:
        share = min(data.reject_below / data.task.db.total_weight, 1)
        local = _wider(query, min_support=share, min_count=None, min_probability=None)
        candidates = reduce(_united, data.mine_each(local, partitions))
        found = _maximal(data, candidates) if query.maximal else _frequent(data, candidates)
        found = replace(found, work={"partitions": partitions, "candidates": len(candidates)})
    if len(found) > query.limit:
        raise TooManyItemsets(query.limit)
    return found


def _all_at_once(data: ShardedDatabase) -> Itemsets:
    [found] = data.mine_each(data.task.query, 1)
    return replace(found, work={"partitions": 1, "candidates": len(found)})


def _frequent(data: ShardedDatabase, candidates: Itemsets) -> Itemsets:
    counted = _counted(data, candidates)
    return engine.in_order(counted.take(data.are_frequent(counted)), data.progress)


def _maximal(data: ShardedDatabase, candidates: Itemsets) -> Itemsets:
    """Every frequent itemset lies within a candidate. Infrequent candidates give way to subsets until none is left."""
    frequent = candidates[:0]
    while True:
        pool = maximal_valid_subsets(_united(frequent, candidates), _most_candidates(data.task.query), data.progress)
        counted = _counted(data, pool.take(pool.positions_in(frequent) < 0))
        passed = data.are_frequent(counted)
        frequent = _united(frequent, counted.take(passed))
        if passed.all():
            return engine.in_order(frequent.take(frequent.positions_in(pool) >= 0), data.progress)
        candidates = _shrunk(data, counted.take(~passed))


def _shrunk(data: ShardedDatabase, infrequent: Itemsets) -> Itemsets:
    """Subsets, each one item shorter, that between them hold every frequent subset of these itemsets.

    An itemset is built up from its rarest item on, until it is infrequent. The items that lowered its support on the
    way are infrequent together, so a frequent subset lacks one of them.
    """
    task, rows = data.task, row_of_cell(infrequent.offsets)
    starts, ends, cells = infrequent.offsets[rows], infrequent.offsets[rows + 1], np.arange(len(rows))
    rarest_first = infrequent.item_ids[np.lexsort((task.db.item_supports[infrequent.item_ids], rows))]
    offsets, taken = spanned(starts, cells + 1)
    after = data.supports(_itemsets(task, offsets, rarest_first[taken]))
    before = np.where(cells == starts, np.inf, np.roll(after, 1))
    to_blame = (before >= data.reject_below) & (after < before * (1 - _SUMMING_ERROR))
    dropped = np.flatnonzero(to_blame & (ends - starts > 1))
    offsets, taken = spanned(starts[dropped], ends[dropped] - 1)
    taken += taken >= np.repeat(dropped, np.diff(offsets))
    return _itemsets(task, offsets, rarest_first[taken])


def _top(data: ShardedDatabase, top: int) -> Itemsets:
    """Take ever more of each partition's best, until no other itemset can be among the best (Fagin et al. 2003)."""
    partitions, depth = data.shards.count, 2 * top
    while partitions > 1:
        candidates, lasts = Itemsets.from_pairs(data.task, []), []
        for local in data.mine_each(_wider(data.task.query, top=depth), partitions):
            candidates = _united(candidates, local)
            lasts += [local[-1:]] if len(local) == depth else []
        best = engine.in_order(_counted(data, candidates), data.progress)[:top]
        if not lasts or _beats_all_unseen(best[-1:], lasts):
            return replace(best, work={"partitions": partitions, "candidates": len(candidates)})
        partitions, depth = data.partitions_for(best.expected_support[-1]), 4 * depth
    return _all_at_once(data)


def _beats_all_unseen(itemset: Itemsets, lasts: list[Itemsets]) -> bool:
    """Whether an itemset comes before all that follow the last one listed in every partition.

    Such a one has at most their supports' sum. With just that, it ties with each, and so follows each in tie order.
    """
    bound = np.sum([last.expected_support for last in lasts], axis=0)
    unseen = -support_rank(bound)[0], max((last.lengths[0], last[0]) for last in lasts)
    return (-support_rank(itemset.expected_support)[0], (itemset.lengths[0], itemset[0])) <= unseen


def _counted(data: ShardedDatabase, itemsets: Itemsets) -> Itemsets:
    return replace(itemsets, expected_support=data.supports(itemsets))


def _most_candidates(query: Query) -> int:
    return 2 * max(query.limit, DEFAULT_LIMIT)


def _wider(query: Query, **threshold: Any) -> Query:
    """The same conditions at another threshold, with room for candidates that will fail."""
    return replace(query, limit=_most_candidates(query), **threshold)


def _united(union: Itemsets, more: Itemsets) -> Itemsets:
    new = more.take(more.positions_in(union) < 0)
    if len(union) + len(new) > (most := _most_candidates(union.task.query)):
        raise TooManyItemsets(most, "to check in the partitions")
    offsets = offsets_of(np.r_[union.lengths, new.lengths])
    supports = np.r_[union.expected_support, new.expected_support]
    return Itemsets(union.task, offsets, np.r_[union.item_ids, new.item_ids], supports)


def _itemsets(task: Task, offsets: Ints, item_ids: Ids) -> Itemsets:
    """Itemsets without supports, from ids in any order."""
    size = len(task.db.items)
    rising = np.sort(row_of_cell(offsets) * size + item_ids) % size
    return Itemsets(task, offsets, rising.astype(np.int32), np.zeros(len(offsets) - 1))
