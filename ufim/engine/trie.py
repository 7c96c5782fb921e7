"""Given itemsets as a prefix tree, which finds all of them that a transaction may hold in one walk."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ufim.engine.jit import entry, inlined, kernel, signed, unsigned
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids, Ints, offsets_of, row_of_cell, take_rows
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets

_NUMBERS_IN_A_CHUNK = 1 << 22
_MAX_NODES = 1 << 16
_MAX_SPLITS = 1 << 18
_SORTED_LEVELS = 6
_DENSE_SHARE = 0.15
_SAMPLED_ROWS = 32

LANES = 32
"""How many transactions a dense pass takes at a time."""


class Rows(NamedTuple):
    """A database's cells, and its transactions group by group."""

    offsets: Ints
    item_ids: Ids
    probabilities: Floats
    order: Ints
    bounds: Ints
    """Group g has the transactions `order[bounds[g]:bounds[g + 1]]`."""

    @classmethod
    def of(cls, db: Database, groups: Ints | None = None) -> Self:
        groups = np.zeros(len(db), np.int64) if groups is None else groups
        cells = (np.require(each, requirements=["C", "W"]) for each in (db.offsets, db.item_ids, db.probabilities))
        return cls._make([*cells, np.argsort(groups, kind="stable"), offsets_of(np.bincount(groups))])

    @property
    def sizes(self) -> Floats:
        return np.diff(self.bounds).astype(float)


class Trie(NamedTuple):
    """A node stands for the items on its path, which starts at the rarest. Node 0 is the empty itemset."""

    parents: Ids
    items: Ids
    """Each node's last item."""
    child_starts: Ids
    child_ends: Ids
    singles: Ids
    """For each item, the node that has it alone, or 0."""
    hits: Ids
    """After `walk`: the nodes that the transaction may hold."""
    chances: Floats
    """After `walk`: by node, the chances of those."""
    present: Floats
    """Room for a transaction's probabilities, by item. All zero between walks."""


class Chunk(NamedTuple):
    """As many itemsets as fit in memory at once."""

    positions: Ints
    """Where they stand in the result."""
    trie: Trie
    nodes: Ids
    """Each one's node."""
    splits: Ids
    """If asked for, a row for each way to part one in two, itemset by itemset: the nodes of the whole and the parts."""


class Lanes(NamedTuple):
    """Room for a dense pass, which multiplies every node out for `LANES` transactions at once."""

    chances: Floats
    """By node and lane."""
    present: Floats
    """By item and lane. All zero between uses."""


class _Builder(NamedTuple):
    slots: Ids
    """A hash table of nodes by parent and item. 0 is empty."""
    parents: Ids
    items: Ids
    sizes: Ints
    """How many nodes and splits there are."""
    splits: Ids
    subsets: Ids
    """Room for the nodes of one itemset's subsets, by the bit mask of their items."""


def for_chunks(
    pool: WorkerPool,
    db: Database,
    found: Itemsets,
    work: Callable[[Chunk], None],
    doing: str | Callable[[], tuple[float, str]],
    *,
    numbers_per_node: int = 1,
    with_splits: bool = False,
) -> None:
    """Call `work`, on the pool's threads, for chunks that together have each itemset once. `db` has the same items."""
    if not len(found):
        return
    order, offsets, items = _similar_together(db, found)
    longest = int(found.lengths.max())
    needed = 2**longest if with_splits else longest  # by one itemset at most
    room = min(_NUMBERS_IN_A_CHUNK // max(1, numbers_per_node), _MAX_NODES) + needed + 1
    done = np.zeros(len(found), bool)

    def run(part: tuple[int, int]) -> None:
        first, last = part
        while first < last and not pool.stop[0]:
            builder, nodes = _new_builder(room, needed, with_splits), np.empty(last - first, np.int32)
            count = _insert_all(builder, offsets[first : last + 1], items, needed, nodes)
            trie, renumbered = _finished(builder, len(db.items))
            splits = renumbered[builder.splits[: builder.sizes[1]]]
            work(Chunk(order[first : first + count], trie, renumbered[nodes[:count]], splits))
            done[first : first + count] = True
            first += count

    cuts = np.linspace(0, len(found), 1 + min(4 * pool.size, 1 + len(found) // 1000)).astype(int).tolist()
    pool.map(run, pairwise(cuts), (lambda: (float(done.mean()), doing)) if isinstance(doing, str) else doing)


def lanes_for(trie: Trie, rows: Rows) -> Lanes | None:
    """None where walking is faster: if transactions hold few of the nodes, or groups leave most lanes empty."""
    sample = np.ascontiguousarray(rows.order[:: 1 + len(rows.order) // _SAMPLED_ROWS])
    is_dense = _count_hits(trie, rows, sample) > _DENSE_SHARE * len(sample) * len(trie.items)
    if not is_dense or 2 * len(rows.order) < LANES * len(rows.sizes):
        return None
    return Lanes(np.ones((len(trie.items), LANES)), np.zeros((len(trie.present), LANES)))


def _similar_together(db: Database, found: Itemsets) -> tuple[Ints, Ints, Ids]:
    """The itemsets, each from its rarest item on, with those that start alike side by side, and their positions."""
    by_rarity = np.argsort(db.item_supports, kind="stable").astype(np.int32)
    ranks = np.sort(row_of_cell(found.offsets) * len(db.items) + np.argsort(by_rarity)[found.item_ids]) % len(db.items)
    levels = [ranks[np.minimum(found.offsets[:-1] + level, found.offsets[1:] - 1)] for level in range(_SORTED_LEVELS)]
    order = np.lexsort(levels[::-1])
    offsets, cells = take_rows(found.offsets, order)
    return order, offsets, by_rarity[ranks[cells]]


def _new_builder(room: int, needed: int, with_splits: bool) -> _Builder:
    return _Builder(
        np.zeros(1 << (2 * room).bit_length(), np.int32),
        np.full(room, -1, np.int32),
        np.zeros(room, np.int32),
        np.array([1, 0]),
        np.empty((_MAX_SPLITS * with_splits, 3), np.int32),
        np.zeros(needed * with_splits, np.int32),
    )


def _finished(builder: _Builder, n_items: int) -> tuple[Trie, Ids]:
    """The trie, in which a node's children are neighbours, and the number there of each of the builder's nodes."""
    size = builder.sizes[0]
    order = np.argsort(builder.parents[:size], kind="stable")
    renumbered = np.empty(size, np.int32)
    renumbered[order] = np.arange(size)
    parents, items = renumbered[builder.parents[order]], builder.items[order]
    bounds = (1 + offsets_of(np.bincount(builder.parents[1:size], minlength=size))).astype(np.int32)
    singles = np.zeros(n_items, np.int32)
    singles[items[1 : bounds[1]]] = np.arange(1, bounds[1])
    scratch = np.empty(size + 1, np.int32), np.zeros(size), np.zeros(n_items)
    return Trie(parents, items, bounds[order], bounds[order + 1], singles, *scratch), renumbered


@entry
def _insert_all(builder: _Builder, offsets: Ints, item_ids: Ids, needed: int, nodes: Ids) -> int:
    """Insert itemsets while there is room for `needed` more nodes, and return how many. `nodes` gets theirs.

    If the builder has room for splits, all subsets are inserted too.
    """
    splits, subsets = builder.splits, builder.subsets
    for at in range(len(nodes)):
        if builder.sizes[0] + needed > len(builder.parents) or 0 < len(splits) < builder.sizes[1] + needed:
            return at
        itemset, node = item_ids[offsets[at] : offsets[at + 1]], 0
        for item in itemset:
            node = _child(builder, node, item)
        nodes[at] = node
        if len(splits):
            for level in range(len(itemset)):
                for mask in range(1 << level):
                    subsets[mask | 1 << level] = _child(builder, subsets[mask], itemset[level])
            whole = (1 << len(itemset)) - 1
            for mask in range(1, (whole + 1) // 2):
                row = builder.sizes[1]
                splits[row, 0], splits[row, 1], splits[row, 2] = node, subsets[mask], subsets[whole ^ mask]
                builder.sizes[1] += 1
    return len(nodes)


@inlined
def _child(builder: _Builder, parent: int, item: int) -> int:
    """The node below `parent` with this item, which is made if it is new."""
    last = len(builder.slots) - 1
    slot = (signed(parent) * 2_654_435_761 + signed(item) * 805_459_861) >> 7 & last
    while builder.slots[slot]:
        node = builder.slots[slot]
        if builder.parents[node] == parent and builder.items[node] == item:
            return signed(node)
        slot = (slot + 1) & last
    node = builder.sizes[0]
    builder.slots[slot], builder.parents[node], builder.items[node] = node, parent, item
    builder.sizes[0] += 1
    return signed(node)


@inlined
def walk(trie: Trie, rows: Rows, row: int) -> int:
    """Fill the trie's `hits` and `chances` for one transaction, and return the number of hits."""
    hits, chances, present = trie.hits, trie.chances, trie.present
    count = at = 0
    for cell in range(rows.offsets[row], rows.offsets[row + 1]):
        item = rows.item_ids[cell]
        hits[count] = trie.singles[item]
        present[item] = chances[hits[count]] = rows.probabilities[cell]
        count += signed(hits[count] > 0)
    while at < count:
        node = unsigned(hits[at])
        above = chances[node]
        for child in range(unsigned(trie.child_starts[node]), unsigned(trie.child_ends[node])):
            chance = above * present[unsigned(trie.items[child])]
            hits[unsigned(count)], chances[child] = child, chance
            count += signed(chance > 0)
        at += 1
    for cell in range(rows.offsets[row], rows.offsets[row + 1]):
        present[rows.item_ids[cell]] = 0.0
    return count


@entry
def _count_hits(trie: Trie, rows: Rows, sample: Ints) -> int:
    hits = 0
    for row in sample:
        hits += walk(trie, rows, row)
    return hits


@kernel
def fill_lanes(trie: Trie, rows: Rows, some: Ints, lanes: Lanes) -> None:
    """Give `lanes.chances` those of up to `LANES` transactions. Lanes that are left over get zeros."""
    scatter(rows, some, rows.probabilities, 1.0, lanes.present)
    for node in range(1, len(trie.items)):
        own, above, last = lanes.chances[node], lanes.chances[trie.parents[node]], lanes.present[trie.items[node]]
        for lane in range(unsigned(len(own))):
            own[lane] = above[lane] * last[lane]
    scatter(rows, some, rows.probabilities, 0.0, lanes.present)


@inlined
def scatter(rows: Rows, some: Ints, values: Floats, factor: float, by_item: Floats) -> None:
    """Write the `values` of these transactions' cells, times a factor, by item and lane."""
    for lane in range(len(some)):
        for cell in range(rows.offsets[some[lane]], rows.offsets[some[lane] + 1]):
            by_item[rows.item_ids[cell], lane] = values[cell] * factor
