"""The memory of a search. Kernels work in these arrays, and return to Python when one must grow."""

import mmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufim.model.arrays import Floats, Ints

Indices = NDArray[np.uint32]
Records = Any
"""A structured array, whose fields kernels reach as attributes."""
Record = Any

FIRST_ROOM = 1 << 16


def _record(integers: str, reals: str = "") -> np.dtype:
    return np.dtype([(name, "i8") for name in integers.split()] + [(name, "f8") for name in reals.split()])


SETTINGS = _record("whole_count top narrows maximal certain limit spare_columns", "least sure min_probability")
"""An itemset is infrequent below the expected support `least`, and frequent from `sure`.

Between them it needs `whole_count` with `min_probability`, which is zero when mining by expected support.
With `top`, a rising bar ends branches, and if it `narrows`, it also shortens their lists of candidates.
A thread makes large copies of columns only while its table stays within `spare_columns` numbers.
"""

FRAME = _record(
    "length first size paired dense in_root rows weights pairs cursor child joined "
    "cells_end columns_end covers covers_end first_new_set",
    "support",
)
"""A prefix of `length` items and its projected database.

Its candidates are `size` from `first` on. A candidate is extended only by those before it, and only the first `paired`
have any extension. A `dense` frame has columns of `rows` chances, and at `weights` and `pairs` the prefix's chance in
each row and the support of each two candidates; a sparse one has spans. They lie in the root's table or the thread's
own, which is in use up to `cells_end` and `columns_end`. `child` is the candidate being opened, or −1.
"""

CANDIDATE = _record("item at end", "support")
"""An item that may extend a prefix. `at` is where its column starts, or its spans, which stop at `end`."""

STATUS = _record(
    "depth found logged logged_length bar heaped sets members "
    "wanted_cells wanted_columns wanted_candidates wanted_log wanted_covers"
)

LOG_ENTRY = np.dtype([("level", "i4"), ("item", "i4"), ("support", "f8")])
"""The path's item at a level changed. With a support above zero, the path up to there is a result."""

MAXIMAL_SET = _record("signature first end")
MEMBER = np.dtype([("item", "i4"), ("owner", "i4"), ("previous", "i8")])


class Table(NamedTuple):
    """Projected databases, stacked.

    A sparse one is rows of cells. Each occurrence of an item is a span: the cells before it in its row,
    and the joint chance of the prefix and that item there. A dense one is a run of columns.
    """

    items: Indices
    chances: Floats
    starts: Indices
    ends: Indices
    joints: Floats
    """Empty in a root without weights, where each is the chance in the cell at its span's end."""
    columns: Floats


class Job(NamedTuple):
    """What all threads share. Items are numbered by their place among the root's candidates."""

    settings: Records
    root: Table
    costs: Floats
    """Item by budget."""
    limits: Floats
    cheapest: Floats
    """For each budget, the least that one more item adds, or zero if some item lowers it."""
    tickets: Ints
    """How many children of each root candidate were claimed, and last, of the root itself."""
    finished: Ints
    stop: Ints


class Scratch(NamedTuple):
    """Arrays that hold nothing between two nodes."""

    supports: Floats
    counts: Indices
    touched: Indices
    picked: Ints
    keys: Floats
    renumbered: NDArray[np.int32]
    cursors: Ints
    slots: Ints
    chances: Floats
    masses: Floats


class Covers(NamedTuple):
    """The maximal itemsets so far. `lists` stacks, for each frame, those that hold its prefix."""

    sets: Records
    members: Records
    latest: Ints
    lists: Ints


class Walker(NamedTuple):
    """One thread's search."""

    status: Records
    frames: Records
    path: Ints
    spent: Floats
    """Path length by budget."""
    candidates: Records
    hopes: Floats
    """Candidate by budget: the most that the candidates before it can take off."""
    table: Table
    scratch: Scratch
    log: Records
    heap: Ints
    covers: Covers


def records(size: int, dtype: np.dtype) -> Records:
    return np.zeros(size, dtype).view(np.recarray)


def aligned(size: int) -> Floats:
    """Room for columns that start on a cache line."""
    room = np.empty(size + 8)
    skip = -room.ctypes.data % 64 // 8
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


def new_walker(job: Job, longest: int, rows: int) -> Walker:
    """A walker with no frame yet, for itemsets of up to `longest` items in up to `rows` transactions."""
    items, budgets = job.costs.shape
    return Walker(
        status=records(1, STATUS),
        frames=records(longest + 2, FRAME),
        path=np.empty(longest + 2, np.int64),
        spent=np.zeros((longest + 2, budgets)),
        candidates=records(items + FIRST_ROOM // 64, CANDIDATE),
        hopes=np.zeros((items + FIRST_ROOM // 64, budgets)),
        table=empty_table(FIRST_ROOM, 8 * FIRST_ROOM),
        scratch=new_scratch(items, rows),
        log=np.empty(4 * FIRST_ROOM, LOG_ENTRY).view(np.recarray),
        heap=np.empty(job.settings[0].top, np.int64),
        covers=Covers(records(0, MAXIMAL_SET), records(0, MEMBER), np.full(items, -1), np.empty(0, np.int64)),
    )


def with_new_log(walker: Walker) -> Walker:
    """The walker with an empty log, which will not refer to the full one."""
    status = walker.status[0]
    wanted, status.logged, status.logged_length = status.wanted_log - status.logged, 0, 0
    return walker._replace(log=paged(max(len(walker.log), 4 * wanted), LOG_ENTRY).view(np.recarray))


def with_room(walker: Walker, settings: Record) -> Walker:
    """The walker with every array but the log at least as long as its status wants."""
    status, table, covers = walker.status[0], walker.table, walker.covers
    frame = walker.frames[status.depth]
    listed = frame.first + frame["size"]  # outside a kernel, `.size` is NumPy's own
    cells = (_grown(array, status.wanted_cells, frame.cells_end) for array in table[:-1])
    columns = table.columns
    if status.wanted_columns > len(columns):
        # A table that nears its limit gets all its room now, since growing holds two tables at once.
        is_near = 8 * status.wanted_columns > settings.spare_columns
        columns = aligned(2 * max(status.wanted_columns, settings.spare_columns * is_near))
        columns[: frame.columns_end] = table.columns[: frame.columns_end]
    if settings.maximal:
        covers = covers._replace(
            sets=_grown(covers.sets, status.sets + 1, status.sets),
            members=_grown(covers.members, status.members + len(walker.path), status.members),
            lists=_grown(covers.lists, status.wanted_covers, frame.covers_end),
        )
    return walker._replace(
        table=Table._make([*cells, columns]),
        candidates=_grown(walker.candidates, status.wanted_candidates, listed),
        hopes=_grown(walker.hopes, status.wanted_candidates, listed),
        covers=covers,
    )


def _grown(array: Any, wanted: int, used: int) -> Any:
    if wanted <= len(array):
        return array
    grown = np.empty_like(array, shape=(2 * wanted + 1024, *array.shape[1:]))
    grown[:used] = array[:used]
    return grown
