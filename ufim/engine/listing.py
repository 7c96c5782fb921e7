"""The logs of a search, turned into itemsets in result order, within little more memory than those take.

Each itemset is unfolded straight into its pile, a stretch of the result. Each pile is then sorted within the cache.
"""

from itertools import pairwise

import numpy as np

from ufim.engine.compiling import entry, signed, unsigned
from ufim.engine.piles import LARGE, LISTING, Labels, piles_of
from ufim.engine.results import merit
from ufim.engine.root import Root
from ufim.engine.sorting import Ragged, sort
from ufim.engine.state import Records, paged
from ufim.engine.threads import Crew
from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent

_SORTING = "Sorting the itemsets"


def listed(logs: list[Records], bar: int, root: Root, n_items: int, crew: Crew) -> tuple[Ragged, Floats]:
    """The itemsets that reach the bar, up to any `top`, and their supports. Each log is dropped once it is read."""
    is_large, top = sum(map(len, logs)) > LARGE, root.settings[0].top
    labels, sizes = piles_of(logs, bar, root, crew)
    if top:  # the piles past it are never unfolded
        sizes = sizes[:, : np.searchsorted(sizes[..., 0].sum(axis=0).cumsum(), top) + 1]
    first_rows, first_cells = (offsets_of(each.ravel()) for each in sizes.T)  # by pile, and then by log
    itemsets = Ragged(paged(first_rows[-1] + 1, np.int64, is_large), paged(first_cells[-1], np.int32, is_large))
    itemsets.offsets[0], supports = 0, paged(first_rows[-1], np.float64, is_large)

    def unfold(at: int) -> None:
        cursors = np.stack([first_rows[at : -1 : len(logs)], first_cells[at : -1 : len(logs)]], axis=1)
        _unfold(logs[at], labels[at], root.ids, np.empty(root.longest + 1, np.int64), cursors, itemsets, supports)
        logs[at] = labels[at] = np.empty(0, np.int16)

    def sort_pile(bounds: tuple[int, int]) -> None:
        offsets, own_supports = itemsets.offsets[bounds[0] : bounds[1] + 1], supports[slice(*bounds)]
        order, ordered = sort(_keys(own_supports, np.diff(offsets)), Ragged(offsets, itemsets.ids), n_items)
        itemsets.ids[offsets[0] : offsets[-1]], own_supports[:] = ordered.ids, own_supports.take(order)
        offsets[1:-1] = offsets[0] + ordered.offsets[1:-1]

    crew.map(unfold, range(len(logs)), LISTING)
    crew.map(sort_pile, pairwise(first_rows[:: len(logs)].tolist()), _SORTING)
    size = min(top or len(supports), len(supports))
    return Ragged(itemsets.offsets[: size + 1], itemsets.ids[: itemsets.offsets[size]]), supports[:size]


def in_order(found: Itemsets, progress: Progress = silent) -> Itemsets:
    """`found.in_order()`, for millions."""
    keys, itemsets = _keys(found.expected_support, found.lengths), Ragged(found.offsets, found.item_ids)
    with Crew(progress) as crew:
        order, _ = crew.run(lambda: sort(keys, itemsets, len(found.items)), _SORTING)
    return found.take(order)


def _keys(supports: Floats, lengths: Ints) -> Ints:
    """Numbers that rise in result order, names aside. They take the place of the lengths."""
    _fill_keys(supports, lengths)
    return lengths


@entry
def _fill_keys(supports: Floats, lengths: Ints) -> None:
    for row in range(len(supports)):
        lengths[row] = -merit(supports[row], lengths[row])


@entry
def _unfold(
    log: Records, labels: Labels, ids: Ids, path: Ints, cursors: Ints, itemsets: Ragged, supports: Floats
) -> None:
    """Write each result, with rising ids, at its pile's next row and cell.

    `path` keeps the ids sorted, each with its level in the low bits.
    """
    length = 0
    for at, line in enumerate(log):
        kept, carried = 0, signed(ids[line.item]) << 32 | line.level
        for place in range(length):
            earlier = path[place]
            stays = earlier & 0xFFFFFFFF < line.level
            path[unsigned(kept)] = min(earlier, carried)
            carried = max(earlier, carried) if stays else carried
            kept += stays
        path[kept], length = carried, kept + 1
        if 0 <= labels[at] < len(cursors):
            pile = unsigned(labels[at])
            row, cell = cursors[pile, 0], cursors[pile, 1]
            cursors[pile, 0], cursors[pile, 1] = row + 1, cell + length
            for place in range(length):
                itemsets.ids[unsigned(cell + place)] = path[place] >> 32
            supports[unsigned(row)], itemsets.offsets[unsigned(row + 1)] = line.support, cell + length
