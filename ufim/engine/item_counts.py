"""Counting a database's items, and copying those that take part into the root's table, on every core."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from ufim.engine import dense, sparse, state
from ufim.engine.state import Indices, Table
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.conditions import Budget
from ufim.model.database import Database
from ufim.model.errors import UfimError

MAX_CELLS = 4_000_000_000  # kernels index cells with 32 bits
_PART_CELLS = (1 << 16, 1 << 22)  # the smallest and the largest part that a thread takes
_PREPARING = "Preparing the data"


@dataclass(frozen=True)
class ItemCounts:
    """The result of the first pass over a database."""

    table: Table
    """The database, with each transaction as one span."""
    parts: list[tuple[int, int]]
    """The first and the end transaction of each part."""
    counts: Indices
    """`counts[part, id]`: the item's cells in that part."""
    supports: Floats
    """Each item's expected support."""
    is_weighted: bool
    """Whether transactions have weights."""


def _as_table(db: Database) -> Table:
    """Each transaction is a span of the empty prefix."""
    if len(db.item_ids) > MAX_CELLS:
        raise UfimError(f"The data has more than {MAX_CELLS:,} cells. Split it into files, and mine their folder.")
    offsets = db.offsets.astype(np.uint32)
    # A strided or read-only array is another type to Numba, and would be compiled for anew.
    plain = partial(np.require, requirements=["C", "W"])
    items, chances, weights = plain(db.item_ids).view(np.uint32), plain(db.probabilities), plain(db.row_weights)
    return Table(items, chances, offsets[:-1], offsets[1:].copy(), weights, np.empty(0))


def count_items(db: Database, pool: WorkerPool, budgets: Sequence[Budget] = ()) -> ItemCounts:
    """Transactions that can hold no itemset within the budgets are left out: no valid support depends on them."""
    # The cuts depend on the data alone, so sums come out the same on any number of threads.
    table, n_items = _as_table(db), len(db.items)
    step = max(int(np.clip(len(db.item_ids) // 8 + 1, *_PART_CELLS)), 4 * n_items)
    cuts = np.searchsorted(db.offsets, np.arange(step, len(db.item_ids), step))
    parts = list(pairwise([0, *cuts.tolist(), len(db)]))
    counts, supports = np.zeros((len(parts), n_items), np.uint32), np.zeros((len(parts), n_items))

    needs = [(np.minimum(each.costs, 0), _strictest_limit(each)) for each in budgets if _strictest_limit(each) < 0]

    def count(part: int) -> None:
        for reductions, limit in needs:
            sparse.empty_invalid_spans(table, *parts[part], reductions, limit)
        sparse.add_supports(table, *parts[part], supports[part], counts[part], np.empty(n_items + 1, np.uint32))

    pool.map(count, range(len(parts)), _PREPARING)
    return ItemCounts(table, parts, counts, supports.sum(axis=0), db.weights is not None)


def _strictest_limit(budget: Budget) -> float:
    """The budget's limit, or just below zero in place of zero where no item costs nothing.

    A valid itemset then needs an item of negative cost, so transactions without one can be left out.
    """
    return -math.ulp(0) if budget.limit == 0 and budget.costs.all() else float(budget.limit)


def sparse_root(counted: ItemCounts, ids: Ids, pool: WorkerPool) -> tuple[Table, Ints]:
    """A sparse table of these items, numbered in this order, and where each one's spans start."""
    renumbered, counts = _renumbered(counted, ids), counted.counts[:, ids].astype(np.int64)
    bounds = offsets_of(counts.sum(axis=0))
    cursors = np.ascontiguousarray(bounds[:-1] + np.cumsum(counts, axis=0) - counts)
    starts = offsets_of(counts.sum(axis=1) + 1)  # a part writes one cell past its own
    table = state.empty_table(int(starts[-1]), 0, has_joints=counted.is_weighted)

    def copy(part: int) -> None:
        sparse.to_rows(counted.table, *counted.parts[part], renumbered, table, starts[part], cursors[part], 0, True)

    pool.map(copy, range(len(counted.parts)), _PREPARING)
    return table, bounds


def dense_root(counted: ItemCounts, ids: Ids, pool: WorkerPool) -> tuple[Table, Ints]:
    """A dense table of these items, and where each one's column starts, followed by the weights'."""
    renumbered, stride = _renumbered(counted, ids), dense.padded(len(counted.table.joints) or 1)
    n_columns = len(ids) + sparse.EXTRA_COLUMNS
    block = state.aligned((n_columns + 1) * stride)  # one more, as each part views the block from its own first row
    grid = block[: n_columns * stride].reshape(n_columns, stride)
    grid[:, len(counted.table.joints) :] = 0

    def copy(part: tuple[int, int]) -> None:
        grid[:, slice(*part)] = 0
        sparse.to_columns(counted.table, *part, renumbered, block[part[0] :][: grid.size], stride, 0)

    pool.map(copy, counted.parts, _PREPARING)
    return state.empty_table(0, 0)._replace(columns=block), np.arange(1, len(ids) + 2) * stride


def _renumbered(counted: ItemCounts, ids: Ids) -> Ids:
    renumbered = np.full(len(counted.supports), -1, np.int32)
    renumbered[ids] = np.arange(len(ids))
    return renumbered
