"""The root of a search: which items take part, in what order, and what counts as frequent."""

import numpy as np

from ufim.engine import state, tails
from ufim.engine.dense import padded, pair_matrix_size, suits_columns
from ufim.engine.formula_setup import budgets_of, formula_of, hopeful
from ufim.engine.item_counts import ItemCounts, dense_root, sparse_root
from ufim.engine.records import Records, Settings
from ufim.engine.state import Job, Table, Worker
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids
from ufim.model.conditions import Budget
from ufim.model.feasibility import is_impossible
from ufim.model.query import DEFAULT_LIMIT
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching, support_rank

MIN_TIES = 256  # that a worker reports between two pauses
_MAX_ITEMSETS = 2_000_000_000  # they are sorted by 32-bit positions
_CELL_BYTES = 20  # of a sparse root
_SCRATCH_PER_ROW = 5  # numbers that a thread writes to merge rows


class Root:
    """A job, and what each thread needs to start on it."""

    def __init__(
        self, task: Task, counted: ItemCounts, pool: WorkerPool, least: float, top: int = 0, narrows: bool = False
    ) -> None:
        """`least` is the threshold of expected support. With `top`, the search raises it."""
        self.settings, self.total_weight = _settings(task, least), task.db.total_weight
        settings = self.settings[0]
        if top:
            settings.top, settings.narrows, settings.max_ties = top, narrows, max(top, MIN_TIES)
            # Many itemsets are reported and then displaced, so the limit on reports is wider than that on results.
            settings.limit = min(4 * max(task.query.limit, DEFAULT_LIMIT), _MAX_ITEMSETS)
        budgets = budgets_of(task)
        self.ids = _candidates(task, budgets, counted.supports, settings.reject_below)
        """For each item number, its id in the `Database`."""
        self.n_ids = len(task.db.items)
        self.supports = counted.supports[self.ids]
        self.longest = min(len(self.ids), int(task.db.lengths.max(initial=0)))
        counts = counted.counts.sum(axis=0, dtype=np.int64)[self.ids]
        self.is_dense = suits_columns(len(task.db), len(self.ids), int(counts.sum()), _CELL_BYTES)
        self.rows = padded(len(task.db) if self.is_dense else int(counts.max(initial=0)) + 1)
        """The most rows of any node."""
        table, self.bounds = (dense_root if self.is_dense else sparse_root)(counted, self.ids, pool)
        settings.spare_columns = _spare_columns(counted.table, table) - _SCRATCH_PER_ROW * self.rows
        costs = np.empty((len(self.ids), len(budgets)))
        for place, budget in enumerate(budgets):
            costs[:, place] = budget.costs[self.ids]
        self.job = Job(
            self.settings,
            table,
            item_ids=self.ids,
            max_probability=_max_probabilities(task, budgets)[self.ids],
            costs=costs,
            limits=np.array([budget.limit for budget in budgets], np.float64),
            cheapest=costs.min(axis=0, initial=np.finfo(float).max / 4).clip(0),
            formula=formula_of(task.other_conditions, self.ids),
            last_itemset=np.zeros(self.longest, np.int64),
            claimed=np.zeros(len(self.ids) + 1, np.int64),
            finished=np.zeros(len(self.ids), np.int64),
            stop=pool.stop,
        )

    def new_worker(self) -> Worker:
        """A worker that stands at the root."""
        size = len(self.ids)
        worker = state.new_worker(self.job, self.longest, self.rows)
        if self.is_dense:
            worker.status[0].wanted_columns = self.rows + pair_matrix_size(size)
            worker = state.with_room(worker, self.settings[0])
            worker.table.columns[: self.rows] = self.job.root.columns[self.bounds[-1] :][: self.rows]
        node, candidates = worker.nodes[0], worker.candidates[:size]
        node.n_candidates = node.paired = size
        node.is_dense, node.in_root, node.rows, node.columns_end = (
            self.is_dense,
            True,
            self.rows,
            self.rows * self.is_dense,
        )
        node.child, node.pairs, node.support = -1, -1, self.total_weight
        node.all_meet = not len(self.job.formula.terms)
        candidates["number"], candidates["support"] = np.arange(size), self.supports
        candidates["at"], candidates["end"] = self.bounds[:-1], self.bounds[1:]
        np.cumsum(np.minimum(self.job.costs[:-1], 0), axis=0, out=worker.max_cost_reduction[1:size])
        return worker


def _settings(task: Task, least: float) -> Records:
    query, settings = task.query, Settings.zeros(1)
    one = settings[0]
    one.maximal, one.limit = query.maximal, min(query.limit, _MAX_ITEMSETS)
    one.certain = task.db.probabilities[:64].min(initial=1) == 1 and task.db.probabilities.min(initial=1) == 1
    one.reject_below = one.accept_from = least
    if query.min_probability is not None:
        one.reject_below, one.accept_from = support_bounds(task, bool(one.certain))
        if not one.certain:
            one.whole_count, one.min_probability = _whole_count(task), least_reaching(query.min_probability)
    return settings


def support_bounds(task: Task, is_certain: bool) -> tuple[float, float]:
    """The expected support below which an itemset is infrequent, and the one from which it is frequent."""
    if task.query.min_probability is None:
        return task.least_support, task.least_support
    if is_certain:
        return least_reaching(task.whole_count), least_reaching(task.whole_count)
    tau = least_reaching(task.query.min_probability)
    low, high = tails.undecided_means(_whole_count(task), tau)
    return max(least_reaching(low), least_reaching(tau)), high


def _whole_count(task: Task) -> int:
    """λ, kept within an integer's range: all counts beyond the data are equally out of reach."""
    return min(task.whole_count, int(task.db.total_weight) + 1)


def _spare_columns(data: Table, root: Table) -> int:
    """How many numbers each of two threads may hold, so that mining adds at most three times the data."""
    spare_bytes = 3 * (data.items.nbytes + data.chances.nbytes) - sum(array.nbytes for array in root)
    return spare_bytes // 2 // root.columns.itemsize


def _max_probabilities(task: Task, budgets: list[Budget]) -> Floats:
    """Each item's highest probability; or just 1, to spare a pass, unless a budget calls for two items or more."""
    if all(budget.costs.min(initial=0) <= budget.limit for budget in budgets):
        return np.ones(len(task.db.items))
    highest = np.zeros(len(task.db.items))
    np.maximum.at(highest, task.db.item_ids, task.db.probabilities)
    return highest


def _candidates(task: Task, budgets: list[Budget], supports: Floats, least: float) -> Ids:
    """The ids of the items that can be in a result, by falling support.

    If a budget can be met only with one of a few items, those go last. An item is extended only by those before it, so
    the branches of all the other items then end at once.
    """
    ids = np.flatnonzero(supports >= least)
    for budget in budgets:
        costs = budget.costs[ids]
        ids = ids[np.minimum(costs, 0).sum() + np.maximum(costs, 0) <= budget.limit]
    if task.other_conditions:
        ids = ids[hopeful(task.other_conditions, ids)]
    if is_impossible(task.condition, ids):
        ids = ids[:0]
    ids = ids[np.argsort(-support_rank(supports[ids]), kind="stable")]
    needed = [budget.costs[ids] < 0 for budget in budgets if budget.limit <= 0]
    helps = min(filter(np.any, needed), key=lambda each: supports[ids[each]].sum(), default=None)
    if helps is not None and supports[ids[helps]].sum() < supports[ids].sum() / 2:
        ids = ids[np.argsort(helps, kind="stable")]
    return ids.astype(np.int32)
