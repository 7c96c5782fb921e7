"""A search from start to end: prepare the root, explore it on every core, and gather the results."""

import math

import numpy as np

from ufim.engine import state, tiers
from ufim.engine.decode_results import decode_results
from ufim.engine.dfs import explore
from ufim.engine.formula_setup import budgets_of
from ufim.engine.item_counts import ItemCounts, count_items
from ufim.engine.records import Records
from ufim.engine.results import rank_key
from ufim.engine.root import MIN_TIES, Root
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats
from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task

_FIRST_GUESS = 24  # a search for the top first tries the support of the item at this rank as its threshold
_LARGE_TOP, _SAMPLE_RATIO = 800, 8  # from this size on, it first finds a top that is so many times smaller
_JUST_BELOW = 1 - 1e-8


def search(task: Task, progress: Progress = silent) -> Itemsets:
    """The answer to a task."""
    if task.query.min_probability is not None and task.db.weights is not None:
        raise UfimError("min_probability counts whole transactions, so it cannot go with weighted ones.")
    return tiers.run(lambda pool: _search(task, pool), explore, len(task.db.item_ids) + len(task.db), progress)


def _search(task: Task, pool: WorkerPool) -> Itemsets:
    query, counted = task.query, count_items(task.db, pool, budgets_of(task))
    if query.top is None:
        root = Root(task, counted, pool, task.least_support)
        # What `maximal` prunes depends on all that was found before.
        return _mined(task, root, pool, 1 if query.maximal else pool.size)
    try:
        found = _best(task, counted, pool, min(query.top, query.limit + 1))
    except TooManyItemsets as flood:
        raise UfimError(
            f"More than {flood.limit:,} itemsets tie for a place in the top, or nearly do. "
            "Lower top or min_len, or ask for maximal itemsets instead."
        ) from None
    if len(found) > query.limit:
        raise TooManyItemsets(query.limit)
    return found


def _best(task: Task, counted: ItemCounts, pool: WorkerPool, top: int, estimating: bool = False) -> Itemsets:
    """The `top` itemsets of highest support. It guesses a threshold, and tries a lower one if that gives too few.

    Narrowing on several threads makes the last digits depend on timing, so only an estimate may do both.
    """

    def starting_at(least: float, *, narrows: bool) -> Itemsets:
        root = Root(task, counted, pool, least, top, narrows)
        return _mined(task, root, pool, 1 if narrows and not estimating else pool.size)

    if top >= _LARGE_TOP and not estimating:
        found = _best(task, counted, pool, top // _SAMPLE_RATIO, estimating=True)
        for _ in range(3 if len(found) == top // _SAMPLE_RATIO else 0):
            if len(found := starting_at(_extrapolated(found.expected_support, top), narrows=False)) == top:
                return found
    supports = -np.sort(-counted.supports[counted.supports > 0])
    guesses = [supports[k - 1] * _JUST_BELOW for k in sorted({min(_FIRST_GUESS, top), top}) if k <= len(supports)]
    for least in [*guesses, task.least_support]:
        if len(found := starting_at(least, narrows=True)) >= top:
            break
    return found


def _extrapolated(supports: Floats, top: int) -> float:
    """A little below the support at this rank, from how much supports fell each time that the rank doubled."""
    earlier, later = -np.diff(np.log(supports[[len(supports) // 4, len(supports) // 2, -1]]))
    trend = min(max(later / (earlier or 1), 0.8), 1.0)
    doublings = math.log2(1.6 * top / len(supports))
    return max(supports[-1] * math.exp(-later * doublings * trend ** (doublings / 2)) * _JUST_BELOW, math.ulp(0))


def _mined(task: Task, root: Root, pool: WorkerPool, threads: int) -> Itemsets:
    itemsets, supports = decode_results(*_explore_all(root, pool, threads), root, pool)
    return Itemsets(task, *itemsets, supports)


def _explore_all(root: Root, pool: WorkerPool, threads: int) -> tuple[list[Records], int]:
    """The workers' logs, and the rank key that a result in them must reach."""
    job, settings = root.job, root.settings[0]
    workers = [root.new_worker() for _ in range(threads)]
    full_logs: list[Records] = []

    def run(index: int) -> None:
        status = workers[index].status[0]
        while not explore(job, worker := workers[index]):
            if status.wanted_log > len(worker.log):
                full_logs.append(worker.log[: status.logged])
                worker = state.with_new_log(worker)
            workers[index] = state.with_room(worker, settings)

    def count_within_limit() -> int:
        found = sum(int(worker.status[0].found) for worker in workers)
        if found > settings.limit:
            raise TooManyItemsets(int(settings.limit))
        return found

    def doing() -> tuple[float, str]:
        return job.finished.sum() / max(1, len(job.finished)), f"Mining: {count_within_limit():,} itemsets so far"

    while True:
        pool.map(run, range(threads), doing)
        found = count_within_limit()
        logs = full_logs + [worker.log[: worker.status[0].logged] for worker in workers]
        cutoff = max(worker.status[0].top_cutoff for worker in workers)
        if all(worker.status[0].depth < 0 for worker in workers):
            return logs, cutoff
        # Many itemsets tie for the top's last place. Given the one that now holds it, workers prune by names.
        best, supports = decode_results(logs, cutoff, root, pool)
        last = best.ids[best.offsets[-2] :]
        job.last_itemset[: len(last)], settings.last_key = last, rank_key(supports[-1], len(last))
        settings.max_ties += max(found // 4, MIN_TIES)
