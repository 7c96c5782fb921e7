"""The memory of a search. Kernels work in these arrays, and return to Python when one must grow."""

import mmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufim.engine.records import Candidate, LogEntry, MaximalSet, Member, Node, Records, Settings, Status
from ufim.model.arrays import Floats, Ids, Ints, Mask

Indices = NDArray[np.uint32]

INITIAL_SIZE = 1 << 16
_CACHE_LINE = 64  # bytes


class Table(NamedTuple):
    """Projected databases, stacked one on another.

    A sparse one is rows of cells. Each occurrence of a candidate is a span: the cells before it in its row.
    A dense one is a run of columns.
    """

    items: Indices
    """For each cell, its item, as a place among its node's candidates."""
    chances: Floats
    """For each cell, its item's probability."""
    starts: Indices
    """For each span, its first cell. The spans of one candidate lie side by side."""
    ends: Indices
    """For each span, one past its last cell: the candidate's own cell."""
    joints: Floats
    """For each span, the chance of the prefix and the candidate together in that row.

    Empty in a root without weights, where that is the chance in the candidate's own cell.
    """
    columns: Floats
    """The columns, weights and pair supports of dense nodes."""


class Formula(NamedTuple):
    """The conditions that are no budgets."""

    terms: Records
    """Its `Term`s. There may be none."""
    values: Floats
    """`values[term, item]`: a cost, a value, or a code below the number of items."""
    never_hurts: Mask
    """For each item, whether an itemset that meets a term still does with it."""
    can_be_mended: bool
    """Whether further items can make an itemset meet the formula that does not."""


class FormulaScratch(NamedTuple):
    items: Ints
    """The items that the formula is being tried on."""
    next_terms: Ints
    """For each of them, the term that it has come to."""
    seen: Ints
    """Marks for counting distinct codes."""


class Job(NamedTuple):
    """What all workers share. Items are numbered by their place among the root's candidates."""

    settings: Records
    """One `Settings`."""
    root: Table
    """The whole database, cut down to the root's candidates."""
    item_ids: Ids
    """For each item, its id in the `Database`. Ids rise with names."""
    max_probability: Floats
    """For each item, a bound on its probability in any transaction."""
    costs: Floats
    """`costs[item, budget]`."""
    limits: Floats
    """For each budget, the most that an itemset's costs may add up to."""
    cheapest: Floats
    """For each budget, the least that one more item adds, or zero if some item lowers it."""
    formula: Formula
    last_itemset: Ints
    """The rising ids of the top's last itemset, as of the latest pause."""
    claimed: Ints
    """For each item, how many of its node's children workers have claimed. The last element is the root's."""
    finished: Ints
    """For each item, whether a worker has closed its node."""
    stop: Ints
    """One flag, which cancels the search."""


class Scratch(NamedTuple):
    """Working arrays, which hold nothing between two nodes. Here an item is a place among the parent's candidates."""

    supports: Floats
    """For each item, its expected support in the spans that are being read. Otherwise zero."""
    counts: Indices
    """For each item, its cells in those spans. Otherwise zero."""
    touched: Indices
    """The items whose count is above zero."""
    picked: Ints
    """The items that become the new node's candidates."""
    keys: Floats
    """What items are being sorted by."""
    renumbered: Ids
    """For each item, its place among the new node's candidates. Otherwise −1."""
    cursors: Ints
    """For each new candidate, where its next span goes. Sorts use it as spare room."""
    slots: Ints
    """The rows that `dense.pack` keeps, or the hash table of `dense.merge`."""
    chances: Floats
    """One itemset's chance in each row."""
    masses: Floats
    """Room for `tails.exact_tail`."""


class MaximalIndex(NamedTuple):
    """The maximal itemsets found so far."""

    sets: Records
    """A `MaximalSet` for each."""
    members: Records
    """A `Member` for each of their items."""
    latest: Ints
    """For each item, its latest place in `members`, or −1."""
    supersets: Ints
    """For each open node in turn, the places in `sets` of those that hold its prefix."""


class Worker(NamedTuple):
    """One thread's search."""

    status: Records
    """One `Status`."""
    nodes: Records
    """The stack of open `Node`s, from the root down."""
    path: Ints
    """The items of the current prefix, in the order in which they were added."""
    spent: Floats
    """`spent[length, budget]`: the cost of the path's first `length` items."""
    candidates: Records
    """The `Candidate`s of each open node in turn."""
    max_cost_reduction: Floats
    """`[candidate, budget]`: the sum of the negative costs of the candidates before it in its node."""
    table: Table
    """The projected databases of the open nodes."""
    scratch: Scratch
    formula: FormulaScratch
    log: Records
    """The results, as `LogEntry`s."""
    heap: Ints
    """For `top`: a min-heap of the best rank keys so far."""
    maximal: MaximalIndex


def aligned(size: int) -> Floats:
    """Room for columns that start on a cache line."""
    room = np.empty(size + 8)
    skip = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[skip : skip + size]


def paged(size: int, dtype: Any, is_large: bool = True) -> Any:
    """Room that takes memory only where it is written, and gives it back when dropped.

    NumPy's own large arrays take it two megabytes at a time, and may keep it.
    """
    if not is_large:
        return np.empty(size, dtype)
    return np.frombuffer(mmap.mmap(-1, (size + 1) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY), dtype, size)


def empty_table(cells: int, columns: int, *, has_joints: bool = True) -> Table:
    items, starts, ends = (np.empty(cells, np.uint32) for _ in range(3))
    return Table(items, np.empty(cells), starts, ends, np.empty(cells * has_joints), aligned(columns))


def new_scratch(items: int, rows: int) -> Scratch:
    """Scratch for so many items, and for nodes of up to so many rows."""
    items += 1
    return Scratch(
        supports=np.zeros(items),
        counts=np.zeros(items, np.uint32),
        touched=np.empty(items, np.uint32),
        picked=np.empty(items, np.int64),
        keys=np.empty(items),
        renumbered=np.full(items, -1, np.int32),
        cursors=np.empty(items, np.int64),
        slots=np.empty(4 * rows + 64, np.int64),
        chances=aligned(rows + 16),
        masses=np.empty(3 * rows + 40),
    )


def new_formula_scratch(items: int) -> FormulaScratch:
    return FormulaScratch(*(np.zeros(items + 1, np.int64) for _ in FormulaScratch._fields))


def new_worker(job: Job, longest: int, rows: int) -> Worker:
    """A worker with no node yet, for itemsets of up to `longest` items in up to `rows` transactions."""
    items, budgets = job.costs.shape
    return Worker(
        status=Status.zeros(1),
        nodes=Node.zeros(longest + 2),
        path=np.empty(longest + 2, np.int64),
        spent=np.zeros((longest + 2, budgets)),
        candidates=Candidate.zeros(items + INITIAL_SIZE // 64),
        max_cost_reduction=np.zeros((items + INITIAL_SIZE // 64, budgets)),
        table=empty_table(INITIAL_SIZE, 8 * INITIAL_SIZE),
        scratch=new_scratch(items, rows),
        formula=new_formula_scratch(items),
        log=np.empty(4 * INITIAL_SIZE, LogEntry.DTYPE),
        heap=np.empty(job.settings[0].top, np.int64),
        maximal=MaximalIndex(MaximalSet.zeros(0), Member.zeros(0), np.full(items, -1), np.empty(0, np.int64)),
    )


def with_new_log(worker: Worker) -> Worker:
    """The worker with an empty log, which will not refer to the full one."""
    status = worker.status[0]
    wanted, status.logged, status.logged_length = status.wanted_log - status.logged, 0, 0
    return worker._replace(log=paged(max(len(worker.log), 4 * wanted), LogEntry.DTYPE))


def with_room(worker: Worker, settings: Settings) -> Worker:
    """The worker with every array but the log at least as long as its status wants."""
    status, table, index = worker.status[0], worker.table, worker.maximal
    node = worker.nodes[status.depth]
    listed = node.first + node.n_candidates
    cells = (_grown(array, status.wanted_cells, node.cells_end) for array in table[:-1])
    columns = table.columns
    if status.wanted_columns > len(columns):
        # A table that nears its limit gets all its room now, since growing holds two tables at once.
        is_near = 8 * status.wanted_columns > settings.spare_columns
        columns = aligned(2 * max(status.wanted_columns, settings.spare_columns * is_near))
        columns[: node.columns_end] = table.columns[: node.columns_end]
    if settings.maximal:
        index = index._replace(
            sets=_grown(index.sets, status.sets + 1, status.sets),
            members=_grown(index.members, status.members + len(worker.path), status.members),
            supersets=_grown(index.supersets, status.wanted_supersets, node.supersets_end),
        )
    return worker._replace(
        table=Table._make([*cells, columns]),
        candidates=_grown(worker.candidates, status.wanted_candidates, listed),
        max_cost_reduction=_grown(worker.max_cost_reduction, status.wanted_candidates, listed),
        maximal=index,
    )


def _grown(array: Any, wanted: int, used: int) -> Any:
    if wanted <= len(array):
        return array
    grown = np.empty_like(array, shape=(2 * wanted + 1024, *array.shape[1:]))
    grown[:used] = array[:used]
    return grown
