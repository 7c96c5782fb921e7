"""Choosing greedily the itemsets that together cover most of the data's cells."""

import numpy as np

from ufim.engine import tiers
from ufim.engine.groups import size_of
from ufim.engine.jit import entry, signed, unsigned
from ufim.engine.trie import LANES, Chunk, Lanes, Rows, Trie, fill_lanes, for_chunks, lanes_for, scatter, walk
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ints, row_of_cell
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.tolerances import support_rank

_FIRST_BATCH = 256
_NEGLIGIBLE = 1e-9


def greedy_cover(db: Database, found: Itemsets, most: int, progress: Progress) -> dict[int, float]:
    """The positions of the chosen itemsets, in the order of choosing, with what each added to the cover.

    An itemset of k items covers each of its cells by its chance there times (k − 1) / k, and a cell counts its best
    cover. A gain can only shrink, so an old one is counted again only while it is among the highest.
    """
    rows, row_of, weights = Rows.of(db), row_of_cell(db.offsets), np.array(db.row_weights, float)
    factors = 1 - 1 / found.lengths

    def choose(pool: WorkerPool) -> dict[int, float]:
        gains, is_stale = found.expected_support * (found.lengths - 1), np.zeros(len(found), bool)
        cover, floor = np.zeros(len(db.item_ids)), _NEGLIGIBLE * gains.max(initial=0)
        chosen: dict[int, float] = {}

        def recount(some: Ints) -> None:
            def work(chunk: Chunk) -> None:
                by_node, sums = np.zeros((2, len(chunk.trie.items)))
                by_node[chunk.nodes] = factors[some[chunk.positions]]
                if db.weights is None and (lanes := lanes_for(chunk.trie, rows)):
                    _add_dense_gains(chunk.trie, rows, lanes, cover, by_node, sums, pool.stop)
                else:
                    _add_gains(chunk.trie, rows, weights, cover, by_node, np.zeros(len(db.items)), sums, pool.stop)
                gains[some[chunk.positions]] = sums[chunk.nodes]

            for_chunks(pool, db, found.take(some), work, lambda: (len(chosen) / most, "Summarising"))
            is_stale[some] = False

        batch = _FIRST_BATCH
        while len(chosen) < most and gains.max(initial=0) > floor:
            pool.report(len(chosen) / most, "Summarising")
            best = int(support_rank(gains).argmax())
            if is_stale[best]:
                stale = np.flatnonzero(
                    is_stale & (gains >= min(gains[best], gains.max(where=~is_stale, initial=floor)))
                )
                recount(stale[np.argsort(-gains[stale], kind="stable")[:batch]])
                batch *= 4
                continue
            chosen[best], gains[best], is_stale[:], batch = float(gains[best]), 0, True, _FIRST_BATCH
            holding, chances = db.chances_of(found.ids(best))
            by_row, cells = np.zeros(len(db)), np.flatnonzero(np.isin(db.item_ids, found.ids(best)))
            by_row[holding] = chances * factors[best]
            cover[cells] = np.maximum(cover[cells], by_row[row_of[cells]])
        return chosen

    return tiers.run(choose, _add_gains, size_of(db, found), progress)


@entry
def _add_gains(
    trie: Trie, rows: Rows, weights: Floats, cover: Floats, factors: Floats, by_item: Floats, gains: Floats, stop: Ints
) -> None:
    """Add to `gains` what each node would add to the cells' `cover`. A node whose factor is 0 is only a prefix."""
    for row in range(len(rows.order)):
        if stop[0]:
            return
        for cell in range(rows.offsets[row], rows.offsets[row + 1]):
            by_item[rows.item_ids[cell]] = cover[cell]
        for hit in range(walk(trie, rows, row)):
            node = above = unsigned(trie.hits[hit])
            offered, gain = trie.chances[node] * factors[node], 0.0
            while above and offered:
                gain += max(0.0, offered - by_item[unsigned(trie.items[above])])
                above = unsigned(trie.parents[above])
            gains[node] += gain * weights[row]


@entry
def _add_dense_gains(
    trie: Trie, rows: Rows, lanes: Lanes, cover: Floats, factors: Floats, gains: Floats, stop: Ints
) -> None:
    for first in range(0, len(rows.order), LANES):
        if stop[0]:
            return
        some = rows.order[first : first + LANES]
        fill_lanes(trie, rows, some, lanes)
        scatter(rows, some, cover, 1.0, lanes.present)
        for node in range(1, len(factors)):
            chances, factor, above, gain = lanes.chances[node], factors[node], signed(node), 0.0
            while above and factor:
                covered = lanes.present[trie.items[above]]
                for lane in range(unsigned(len(chances))):
                    excess = chances[lane] * factor - covered[lane]
                    gain += excess + abs(excess)
                above = signed(trie.parents[above])
            gains[node] += gain / 2
        scatter(rows, some, cover, 0.0, lanes.present)
