"""Itemsets sorted by a key and then by their ids, on every core."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ufim.engine.compiling import entry, inlined, prefetch, signed, unsigned
from ufim.engine.rows import sort_pairs
from ufim.engine.threads import Crew
from ufim.model.arrays import Ids, Ints
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.tolerances import support_rank

_FEW = 24
_MOST_BITS = 11
_PART_SIZE = (1 << 13, 1 << 20)


class Ragged(NamedTuple):
    offsets: Ints
    ids: Ids


def in_order(found: Itemsets, progress: Progress = silent) -> Itemsets:
    """`found.in_order()`, for millions."""
    keys = found.lengths - support_rank(found.expected_support) * (found.lengths.max(initial=0) + 1)
    with Crew(progress) as crew:
        return found.take(sort(keys, Ragged(found.offsets, found.item_ids), len(found.items), crew)[0])


def sort(keys: Ints, itemsets: Ragged, n_items: int, crew: Crew) -> tuple[Ids, Ragged]:
    """Where each itemset came from, and the sorted itemsets. Each thread takes one range of keys."""
    order, result = np.empty(len(keys), np.int32), Ragged(np.zeros_like(itemsets.offsets), np.empty_like(itemsets.ids))
    sample = np.sort(keys[:: len(keys) // 1024 + 1])
    parts = max(min(crew.size, len(keys) // _PART_SIZE[0]), len(keys) // _PART_SIZE[1], 1)
    cuts = [
        np.iinfo(np.int64).min,
        *sample[np.arange(1, parts) * len(sample) // parts].tolist(),
        np.iinfo(np.int64).max,
    ]

    def sort_part(bounds: tuple[int, int]) -> None:
        work = np.empty_like(keys)  # only this part of it is ever touched
        first, last, cell = _select(keys, itemsets.offsets, *bounds, work, order)
        part, stack = slice(first, last), np.empty(((last - first) // 2 + 1, 3), np.int32)
        spare = np.empty_like(work[part]), np.empty_like(order[part]), np.empty((1 << _MOST_BITS) + 1, np.int64)
        _sort(work[part], order[part], itemsets, max(n_items, 1).bit_length(), stack, *spare)
        _copy(itemsets, order[part], result.offsets[first + 1 :], result.ids, cell)

    crew.map(sort_part, pairwise(cuts), "Sorting the itemsets")
    return order, result


@entry
def _select(keys: Ints, offsets: Ints, low: int, high: int, work: Ints, order: Ids) -> tuple[int, int, int]:
    """Move the keys from `low` up to `high` to where they will end up. Returns that stretch, and its first cell."""
    first = last = cell = 0
    for row in range(len(keys)):
        first, last = first + (keys[row] < low), last + (keys[row] < high)
        cell += (keys[row] < low) * (offsets[row + 1] - offsets[row])
    end = first
    for row in range(len(keys)):
        if end < last:
            work[unsigned(end)], order[unsigned(end)] = keys[row], row
            end += (low <= keys[row]) & (keys[row] < high)
    return first, last, cell


@entry
def _sort(
    keys: Ints, order: Ids, itemsets: Ragged, id_bits: int, stack: Ids, spare_keys: Ints, spare_order: Ids, counts: Ints
) -> None:
    """A radix sort from the highest bits down. A stretch of equal keys gets its next few ids as new keys."""
    stack[0, 0], stack[0, 1], stack[0, 2] = 0, len(keys), 0
    height = signed(len(keys) > 1)
    while height:
        height -= 1
        start, compared = signed(stack[height, 0]), signed(stack[height, 2])
        some, rows = keys[start : stack[height, 1]], order[start : stack[height, 1]]
        lowest, shift = _deal(some, rows, spare_keys, spare_order, counts)
        first = 0
        for end in range(1, len(some) + 1):
            if end == len(some) or (some[end] - lowest) >> shift != (some[first] - lowest) >> shift:
                if end - first > 1 and (
                    shift or _next_keys(some[first:end], rows[first:end], itemsets, compared, id_bits)
                ):
                    stack[height, 0], stack[height, 1] = start + first, start + end
                    stack[height, 2] = compared if shift else compared + 62 // id_bits
                    height += 1
                first = end


@inlined
def _deal(keys: Ints, rows: Ids, spare_keys: Ints, spare_rows: Ids, counts: Ints) -> tuple[int, int]:
    """Sort by `(key - lowest) >> shift`, and return those two."""
    if len(keys) <= _FEW:
        sort_pairs(keys, rows)
        return 0, 0
    lowest = highest = keys[0]
    for place in range(len(keys)):
        lowest, highest = min(lowest, keys[place]), max(highest, keys[place])
    shift = 0
    while (highest - lowest) >> shift >= min(len(keys) // 2, 1 << _MOST_BITS):
        shift += 1
    piles = ((highest - lowest) >> shift) + 1
    for pile in range(piles + 1):
        counts[pile] = 0
    for place in range(len(keys)):
        spare_keys[place], spare_rows[place] = keys[place], rows[place]
        counts[unsigned(((keys[place] - lowest) >> shift) + 1)] += 1
    for pile in range(piles):
        counts[pile + 1] += counts[pile]
    for place in range(len(keys)):
        pile = unsigned((spare_keys[place] - lowest) >> shift)
        keys[unsigned(counts[pile])], rows[unsigned(counts[pile])] = spare_keys[place], spare_rows[place]
        counts[pile] += 1
    return lowest, shift


@inlined
def _next_keys(keys: Ints, rows: Ids, itemsets: Ragged, compared: int, id_bits: int) -> bool:
    """Returns whether any itemset had ids left."""
    any_left = False
    for place in range(len(keys)):
        first, key, shift = itemsets.offsets[rows[place]] + compared, 0, 62
        for cell in range(first, min(first + 62 // id_bits, itemsets.offsets[rows[place] + 1])):
            shift -= id_bits
            key |= signed(itemsets.ids[unsigned(cell)] + 1) << shift
        keys[place] = key
        any_left |= key > 0
    return any_left


@entry
def _copy(itemsets: Ragged, order: Ids, ends: Ints, ids: Ids, end: int) -> None:
    for place in range(len(order)):
        prefetch(itemsets.offsets, order[min(place + 16, len(order) - 1)])
        prefetch(itemsets.ids, itemsets.offsets[order[min(place + 8, len(order) - 1)]])
        for cell in range(itemsets.offsets[order[place]], itemsets.offsets[order[place] + 1]):
            ids[unsigned(end)] = itemsets.ids[unsigned(cell)]
            end += 1
        ends[place] = end
