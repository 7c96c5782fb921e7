"""The logs of a search, turned into itemsets in result order, within little more memory than those take.

Each itemset is decoded straight into its bucket, a stretch of the result. Each bucket is then sorted within the cache.
"""

from itertools import pairwise

import numpy as np

from ufim.engine import tiers
from ufim.engine.jit import entry, signed, unsigned
from ufim.engine.records import Records
from ufim.engine.result_buckets import LARGE, LISTING, Labels, assign_buckets
from ufim.engine.results import rank_key
from ufim.engine.root import Root
from ufim.engine.sort import Ragged, sort
from ufim.engine.state import paged
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent

_SORTING = "Sorting the itemsets"


def decode_results(logs: list[Records], cutoff: int, root: Root, pool: WorkerPool) -> tuple[Ragged, Floats]:
    """The itemsets that reach the cutoff, up to any `top`, and their supports. Each log is dropped once it is read."""
    is_large, top = sum(map(len, logs)) > LARGE, root.settings[0].top
    labels, sizes = assign_buckets(logs, cutoff, root, pool)
    if top:  # the buckets past it are never decoded
        sizes = sizes[:, : np.searchsorted(sizes[..., 0].sum(axis=0).cumsum(), top) + 1]
    first_rows, first_cells = (offsets_of(each.ravel()) for each in sizes.T)  # by bucket, and then by log
    itemsets = Ragged(paged(first_rows[-1] + 1, np.int64, is_large), paged(first_cells[-1], np.int32, is_large))
    itemsets.offsets[0], supports = 0, paged(first_rows[-1], np.float64, is_large)

    def decode(at: int) -> None:
        cursors = np.stack([first_rows[at : -1 : len(logs)], first_cells[at : -1 : len(logs)]], axis=1)
        _decode(logs[at], labels[at], root.ids, np.empty(root.longest + 1, np.int64), cursors, itemsets, supports)
        logs[at] = labels[at] = np.empty(0, np.int16)

    def sort_bucket(bounds: tuple[int, int]) -> None:
        offsets, its_supports = itemsets.offsets[bounds[0] : bounds[1] + 1], supports[slice(*bounds)]
        order, ordered = sort(_keys(its_supports, np.diff(offsets)), Ragged(offsets, itemsets.ids), root.n_ids)
        itemsets.ids[offsets[0] : offsets[-1]], its_supports[:] = ordered.ids, its_supports.take(order)
        offsets[1:-1] = offsets[0] + ordered.offsets[1:-1]

    pool.map(decode, range(len(logs)), LISTING)
    pool.map(sort_bucket, pairwise(first_rows[:: len(logs)].tolist()), _SORTING)
    size = min(top or len(supports), len(supports))
    return Ragged(itemsets.offsets[: size + 1], itemsets.ids[: itemsets.offsets[size]]), supports[:size]


def in_order(found: Itemsets, progress: Progress = silent) -> Itemsets:
    """`found.in_order()`, for millions."""

    def order(pool: WorkerPool) -> Ids:
        keys, itemsets = _keys(found.expected_support, found.lengths), Ragged(found.offsets, found.item_ids)
        return pool.run(lambda: sort(keys, itemsets, len(found.items)), _SORTING)[0]

    return found.take(tiers.run(order, _fill_keys, len(found.item_ids), progress))


def _keys(supports: Floats, lengths: Ints) -> Ints:
    """Numbers that rise in result order, names aside. They take the place of the lengths."""
    _fill_keys(supports, lengths)
    return lengths


@entry
def _fill_keys(supports: Floats, lengths: Ints) -> None:
    """Replace each itemset's length with its negated rank key."""
    for row in range(len(supports)):
        lengths[row] = -rank_key(supports[row], lengths[row])


@entry
def _decode(
    log: Records, labels: Labels, ids: Ids, path: Ints, cursors: Ints, itemsets: Ragged, supports: Floats
) -> None:
    """Replay a log, and write each result, with rising ids, into its bucket.

    Args:
        labels: Each entry's bucket, or −1.
        ids: Each item number's id.
        path: Room for the path, which is kept sorted by id. An element is an id, and below it a level.
        cursors: For each bucket, the next row and the next cell of `itemsets`. They move on.
        itemsets: Where the results go.
        supports: Where their supports go.
    """
    length = 0
    for at, logged in enumerate(log):
        kept, carried = 0, signed(ids[logged.number]) << 32 | signed(logged.level)
        for place in range(length):
            earlier = path[place]
            stays = earlier & 0xFFFFFFFF < logged.level
            path[unsigned(kept)] = min(earlier, carried)
            carried = max(earlier, carried) if stays else carried
            kept += stays
        path[kept], length = carried, kept + 1
        if 0 <= labels[at] < len(cursors):
            bucket = unsigned(labels[at])
            row, cell = cursors[bucket, 0], cursors[bucket, 1]
            cursors[bucket, 0], cursors[bucket, 1] = row + 1, cell + length
            for place in range(length):
                itemsets.ids[unsigned(cell + place)] = path[place] >> 32
            supports[unsigned(row)], itemsets.offsets[unsigned(row + 1)] = logged.support, cell + length
