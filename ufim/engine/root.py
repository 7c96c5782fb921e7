"""The root of a search: which items take part, in what order, and what counts as frequent."""

import numpy as np

from ufim.engine import columns, state, tails
from ufim.engine.layout import Census, lay_columns, lay_rows
from ufim.engine.state import Job, Table, Walker
from ufim.engine.threads import Crew
from ufim.model.arrays import Floats, Ids
from ufim.model.query import DEFAULT_LIMIT
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching

_MOST_ITEMSETS = 2_000_000_000  # they are sorted by 32-bit positions
_CELL_BYTES = 20  # of a sparse root
_SCRATCH_PER_ROW = 5  # numbers that a thread writes to merge rows


class Root:
    """A job, and what each thread needs to start on it."""

    def __init__(
        self, task: Task, census: Census, crew: Crew, least: float, top: int = 0, narrows: bool = False
    ) -> None:
        """`least` is the threshold of expected support. With `top`, the search raises it."""
        self.settings, self.total_weight = _settings(task, least), task.db.total_weight
        if top:  # many are found and then outdone
            self.settings.top, self.settings.narrows = top, narrows
            self.settings.limit = min(4 * max(task.query.limit, DEFAULT_LIMIT), _MOST_ITEMSETS)
        self.ids = _candidates(task, census.supports, self.settings[0].least)
        self.supports = census.supports[self.ids]
        self.longest = min(len(self.ids), int(task.db.lengths.max(initial=0)))
        counts = census.counts.sum(axis=0, dtype=np.int64)[self.ids]
        self.dense = columns.suits_columns(len(task.db), len(self.ids), int(counts.sum()), _CELL_BYTES)
        self.rows = columns.padded(len(task.db) if self.dense else int(counts.max(initial=0)) + 1)
        """The most rows of any frame."""
        table, self.bounds = (lay_columns if self.dense else lay_rows)(census, self.ids, crew)
        self.settings.spare_columns = _spare_columns(census.table, table) - _SCRATCH_PER_ROW * self.rows
        costs = np.empty((len(self.ids), len(task.budgets)))
        for place, budget in enumerate(task.budgets):
            costs[:, place] = budget.costs[self.ids]
        self.job = Job(
            self.settings,
            table,
            costs,
            limits=np.array([budget.limit for budget in task.budgets], np.float64),
            cheapest=costs.min(axis=0, initial=np.finfo(float).max / 4).clip(0),
            tickets=np.zeros(len(self.ids) + 1, np.int64),
            finished=np.zeros(len(self.ids), np.int64),
            stop=crew.stop,
        )

    def new_walker(self) -> Walker:
        size = len(self.ids)
        walker = state.new_walker(self.job, self.longest, self.rows)
        if self.dense:
            walker.status[0].wanted_columns = self.rows + (size + 4) ** 2
            walker = state.with_room(walker, self.settings[0])
            walker.table.columns[: self.rows] = self.job.root.columns[self.bounds[-1] :][: self.rows]
        frame, candidates = walker.frames[0], walker.candidates[:size]
        frame["size"] = frame["paired"] = size
        frame.dense, frame.in_root, frame.rows, frame.columns_end = self.dense, True, self.rows, self.rows * self.dense
        frame.child, frame.pairs, frame.support = -1, -1, self.total_weight
        candidates["item"], candidates["support"] = np.arange(size), self.supports
        candidates["at"], candidates["end"] = self.bounds[:-1], self.bounds[1:]
        np.cumsum(np.minimum(self.job.costs[:-1], 0), axis=0, out=walker.hopes[1:size])
        return walker


def _settings(task: Task, least: float) -> state.Records:
    query, settings = task.query, state.records(1, state.SETTINGS)
    one = settings[0]
    one.maximal, one.limit = query.maximal, min(query.limit, _MOST_ITEMSETS)
    one.certain = task.db.probabilities[:64].min(initial=1) == 1 and task.db.probabilities.min(initial=1) == 1
    one.least = one.sure = least
    if query.min_probability is not None:
        one.least, one.sure = support_bounds(task, bool(one.certain))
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


def _candidates(task: Task, supports: Floats, least: float) -> Ids:
    """The items that can be in a result, by falling support.

    Where a budget needs some of a few items, those go last: the search starts from them, and ends with them.
    """
    ids = np.flatnonzero(supports >= least)
    for budget in task.budgets:
        costs = budget.costs[ids]
        ids = ids[np.minimum(costs, 0).sum() + np.maximum(costs, 0) <= budget.limit]
    ids = ids[np.argsort(-supports[ids])]
    needed = [budget.costs[ids] < 0 for budget in task.budgets if budget.limit <= 0]
    helps = min(needed, key=lambda each: each @ supports[ids], default=None)
    if helps is not None and helps @ supports[ids] < supports[ids].sum() / 2:
        ids = ids[np.argsort(helps, kind="stable")]
    return ids.astype(np.int32)
