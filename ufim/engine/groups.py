"""The chances of given itemsets: summed by groups of transactions, or one by one."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ufim.engine import tiers
from ufim.engine.jit import entry, inlined, unsigned
from ufim.engine.trie import LANES, Chunk, Lanes, Rows, Trie, fill_lanes, for_chunks, lanes_for, walk
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids, Ints, Mask
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def group_sums(
    db: Database, found: Itemsets, groups: Ints, take: Callable[[Ints, Floats], None], progress: Progress = silent
) -> None:
    """Call `take` with the positions of some itemsets and their `power_sums`, until it has had them all.

    `groups` numbers each transaction's group from 0. `take` runs on several threads, and may get an itemset twice.
    """
    db = db.over(found.items)
    rows = Rows.of(db, groups)

    def count(pool: WorkerPool) -> None:
        def work(chunk: Chunk) -> None:
            take(chunk.positions, power_sums(chunk.trie, rows, 3, pool.stop)[chunk.nodes])

        for_chunks(pool, db, found, work, "Counting by group", numbers_per_node=12 * len(rows.sizes))

    tiers.run(count, _add_powers, size_of(db, found), progress)


def chance_matrix(db: Database, found: Itemsets, progress: Progress = silent) -> "csr_array":
    """Each itemset's chance (a column) in each transaction (a row)."""
    from scipy import sparse

    db = db.over(found.items)
    rows = Rows.of(db)

    def count(pool: WorkerPool) -> list[tuple[Ints, "csr_array"]]:
        parts = [(np.zeros(0, np.int64), sparse.csr_array((len(db), 0)))]

        def work(chunk: Chunk) -> None:
            is_wanted = np.bincount(chunk.nodes, minlength=len(chunk.trie.items)) > 0
            offsets = np.zeros(len(db) + 1, np.int64)
            _list_chances(chunk.trie, rows, is_wanted, offsets, np.empty(0, np.int32), np.empty(0), pool.stop)
            nodes, chances = np.empty(offsets[-1], np.int32), np.empty(offsets[-1])
            _list_chances(chunk.trie, rows, is_wanted, offsets, nodes, chances, pool.stop)
            if not pool.stop[0]:
                small = offsets.astype(sparse.get_index_dtype(maxval=offsets[-1]))  # scikit-learn wants 32 bits
                by_node = sparse.csr_array((chances, nodes, small), (len(db), len(is_wanted)))
                parts.append((chunk.positions, by_node[:, chunk.nodes]))

        for_chunks(pool, db, found, work, "Listing chances")
        return parts

    positions, matrices = zip(*tiers.run(count, _list_chances, size_of(db, found), progress), strict=True)
    return sparse.hstack(matrices, "csr")[:, np.argsort(np.concatenate(positions))].sorted_indices()


def size_of(db: Database, found: Itemsets) -> int:
    """The size of the input, for `tiers.run`."""
    return len(db.item_ids) + len(db) + len(found.item_ids)


def power_sums(trie: Trie, rows: Rows, powers: int, stop: Ints) -> Floats:
    """By node, power and group: the sums of the chances and, if `powers` is 3, of their squares and cubes."""
    sums = np.zeros((len(trie.items), powers, len(rows.bounds) - 1))
    running = np.zeros((len(trie.items), 3))
    if lanes := lanes_for(trie, rows):
        _add_dense_powers(trie, rows, lanes, running, sums, stop)
    else:
        _add_powers(trie, rows, running, np.empty(len(trie.items) + 1, np.int32), sums, stop)
    return sums


@entry
def _add_powers(trie: Trie, rows: Rows, running: Floats, touched: Ids, sums: Floats, stop: Ints) -> None:
    """Fill `sums`. A group's are gathered in `running`, which fits the cache, and `touched` lists the nodes there."""
    for group in range(len(rows.bounds) - 1):
        seen = 0
        for row in rows.order[rows.bounds[group] : rows.bounds[group + 1]]:
            if stop[0]:
                return
            for at in range(walk(trie, rows, row)):
                node = unsigned(trie.hits[at])
                chance, touched[seen] = trie.chances[node], node
                seen += running[node, 0] == 0
                running[node, 0] += chance
                running[node, 1] += chance * chance
                running[node, 2] += chance * chance * chance
        for each in touched[:seen]:
            _flush(running, each, sums, group)


@entry
def _add_dense_powers(trie: Trie, rows: Rows, lanes: Lanes, running: Floats, sums: Floats, stop: Ints) -> None:
    for group in range(len(rows.bounds) - 1):
        members = rows.order[rows.bounds[group] : rows.bounds[group + 1]]
        for first in range(0, len(members), LANES):
            if stop[0]:
                return
            fill_lanes(trie, rows, members[first : first + LANES], lanes)
            for node in range(1, len(running)):
                chances, total, squares, cubes = lanes.chances[node], 0.0, 0.0, 0.0
                for lane in range(unsigned(len(chances))):
                    total += chances[lane]
                    squares += chances[lane] * chances[lane]
                    cubes += chances[lane] * chances[lane] * chances[lane]
                running[node, 0] += total
                running[node, 1] += squares
                running[node, 2] += cubes
        for node in range(len(running)):
            _flush(running, node, sums, group)


@inlined
def _flush(running: Floats, node: int, sums: Floats, group: int) -> None:
    for power in range(sums.shape[1]):
        sums[node, power, group] = running[node, power]
    running[node, 0] = running[node, 1] = running[node, 2] = 0.0


@entry
def _list_chances(
    trie: Trie, rows: Rows, is_wanted: Mask, offsets: Ints, nodes: Ids, chances: Floats, stop: Ints
) -> None:
    """Write the wanted nodes' chances as the rows of a sparse matrix. Without room for them, write only `offsets`."""
    count = 0
    for row in range(len(rows.order)):
        if stop[0]:
            return
        for at in range(walk(trie, rows, row)):
            node = trie.hits[at]
            if is_wanted[node]:
                if count < len(nodes):
                    nodes[count], chances[count] = node, trie.chances[node]
                count += 1
        offsets[row + 1] = count
