"""A database, counted and then laid out for the kernels, on every core."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from ufim.engine import columns, rows, state
from ufim.engine.state import Indices, Table
from ufim.engine.threads import Crew
from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.constraints import Budget
from ufim.model.database import Database
from ufim.model.errors import UfimError

MAX_CELLS = 4_000_000_000  # kernels index cells with 32 bits
_PART_CELLS = (1 << 16, 1 << 22)
_PREPARING = "Preparing the data"


@dataclass(frozen=True)
class Census:
    """The database as spans, cut into parts, with each item's support and its cells in each part."""

    table: Table
    parts: list[tuple[int, int]]
    counts: Indices
    supports: Floats
    is_weighted: bool


def _as_table(db: Database) -> Table:
    """Each transaction is a span of the empty prefix."""
    if len(db.item_ids) > MAX_CELLS:
        raise UfimError(f"The data has more than {MAX_CELLS:,} cells. Split it into files, and mine their folder.")
    offsets = db.offsets.astype(np.uint32)
    usual = partial(np.require, requirements=["C", "W"])  # any other kind of array would be compiled for anew
    items, chances, weights = usual(db.item_ids).view(np.uint32), usual(db.probabilities), usual(db.row_weights)
    return Table(items, chances, offsets[:-1], offsets[1:].copy(), weights, np.empty(0))


def take_census(db: Database, crew: Crew, budgets: Sequence[Budget] = ()) -> Census:
    """Transactions that can hold no itemset within the budgets are left out: no valid support depends on them."""
    # The cuts depend on the data alone, so sums come out the same on any number of threads.
    table, n_items = _as_table(db), len(db.items)
    step = max(int(np.clip(len(db.item_ids) // 8 + 1, *_PART_CELLS)), 4 * n_items)
    cuts = np.searchsorted(db.offsets, np.arange(step, len(db.item_ids), step))
    parts = list(pairwise([0, *cuts.tolist(), len(db)]))
    counts, supports = np.zeros((len(parts), n_items), np.uint32), np.zeros((len(parts), n_items))

    needs = [(np.minimum(each.costs, 0), _most_needed(each)) for each in budgets if _most_needed(each) < 0]

    def count(part: int) -> None:
        for helps, limit in needs:
            rows.empty_hopeless(table, *parts[part], helps, limit)
        rows.tally(table, *parts[part], supports[part], counts[part], np.empty(n_items + 1, np.uint32))

    crew.map(count, range(len(parts)), _PREPARING)
    return Census(table, parts, counts, supports.sum(axis=0), db.weights is not None)


def _most_needed(budget: Budget) -> float:
    """The limit; or just below it, where no item is free and so only a helpful one can keep to a limit of zero."""
    return -math.ulp(0) if budget.limit == 0 and budget.costs.all() else float(budget.limit)


def lay_rows(census: Census, ids: Ids, crew: Crew) -> tuple[Table, Ints]:
    """A sparse table of these items, numbered in this order, and where each one's spans start."""
    renumbered, counts = _renumbered(census, ids), census.counts[:, ids].astype(np.int64)
    bounds = offsets_of(counts.sum(axis=0))
    cursors = np.ascontiguousarray(bounds[:-1] + np.cumsum(counts, axis=0) - counts)
    starts = offsets_of(counts.sum(axis=1) + 1)  # a part writes one cell past its own
    table = state.empty_table(int(starts[-1]), 0, has_joints=census.is_weighted)

    def lay(part: int) -> None:
        rows.to_rows(census.table, *census.parts[part], renumbered, table, starts[part], cursors[part], 0, True)

    crew.map(lay, range(len(census.parts)), _PREPARING)
    return table, bounds


def lay_columns(census: Census, ids: Ids, crew: Crew) -> tuple[Table, Ints]:
    """A dense table of these items, and where each one's column starts, followed by the weights'."""
    renumbered, stride = _renumbered(census, ids), columns.padded(len(census.table.joints))
    block = state.aligned((len(ids) + 3) * stride)
    grid = block[: (len(ids) + 2) * stride].reshape(len(ids) + 2, stride)
    grid[:, len(census.table.joints) :] = 0

    def lay(part: tuple[int, int]) -> None:
        grid[:, slice(*part)] = 0
        rows.to_columns(census.table, *part, renumbered, block[part[0] :][: grid.size], stride, 0)

    crew.map(lay, census.parts, _PREPARING)
    return state.empty_table(0, 0)._replace(columns=block), np.arange(1, len(ids) + 2) * stride


def _renumbered(census: Census, ids: Ids) -> Ids:
    renumbered = np.full(len(census.supports), -1, np.int32)
    renumbered[ids] = np.arange(len(ids))
    return renumbered
