"""Itemsets sorted by a key and then by their ids."""

from typing import NamedTuple

import numpy as np

from ufim.engine.jit import entry, inlined, kernel, prefetch, signed, unsigned
from ufim.engine.small_sorts import sort_pairs
from ufim.model.arrays import Ids, Ints

_FEW = 24  # so many keys are sorted directly
_MAX_DIGIT_BITS = 11


class Ragged(NamedTuple):
    """Itemset i is `ids[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    ids: Ids


def sort(keys: Ints, itemsets: Ragged, n_items: int) -> tuple[Ids, Ragged]:
    """Where each itemset came from, and the sorted itemsets. It uses up the keys."""
    order, stack = np.arange(len(keys), dtype=np.int32), np.empty((len(keys) // 2 + 1, 3), np.int32)
    spare = np.empty_like(keys), np.empty_like(order), np.empty(1 << _MAX_DIGIT_BITS, np.int64)
    _sort(keys, order, itemsets, max(n_items, 1).bit_length(), stack, *spare)
    del stack, spare
    result = Ragged(np.zeros_like(itemsets.offsets), np.empty(itemsets.offsets[-1] - itemsets.offsets[0], np.int32))
    _copy(itemsets, order, result)
    return order, result


@entry
def _sort(
    keys: Ints, order: Ids, itemsets: Ragged, id_bits: int, stack: Ids, spare_keys: Ints, spare_order: Ids, counts: Ints
) -> None:
    """A radix sort from the highest bits down. A stretch of equal keys gets its next few ids as new keys.

    Args:
        keys: Each itemset's key. They are overwritten.
        order: Each itemset's row in `itemsets`. This is what gets sorted.
        id_bits: The bits that an id takes.
        stack: Room for the stretches left to sort: start, end, and how many ids have been compared.
        spare_keys: Room for a copy of `keys`.
        spare_order: Room for a copy of `order`.
        counts: Room for a count of each value of a digit.
    """
    stack[0, 0], stack[0, 1], stack[0, 2] = 0, len(keys), 0
    height = signed(len(keys) > 1)
    while height:
        height -= 1
        start, compared = signed(stack[height, 0]), signed(stack[height, 2])
        some, rows = keys[start : stack[height, 1]], order[start : stack[height, 1]]
        lowest, shift = _sort_two_digits(some, rows, spare_keys, spare_order, counts)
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
def _sort_two_digits(keys: Ints, rows: Ids, spare_keys: Ints, spare_rows: Ids, counts: Ints) -> tuple[int, int]:
    """Sort `keys` and `rows` by `(key - lowest) >> shift`, and return `lowest` and `shift`.

    Those are chosen to leave the two highest digits in which the keys differ. The other arguments are as in `_sort`.
    """
    if len(keys) <= _FEW:
        sort_pairs(keys, rows)
        return 0, 0
    lowest = highest = keys[0]
    for place in range(len(keys)):
        lowest, highest = min(lowest, keys[place]), max(highest, keys[place])
    bits = shift = 0
    while bits < _MAX_DIGIT_BITS and 2 << bits <= len(keys):
        bits += 1
    while (highest - lowest) >> shift >= 1 << 2 * bits:
        shift += 1
    if highest > lowest:
        _scatter(keys, rows, spare_keys, spare_rows, lowest, shift, counts[: 1 << bits])
        _scatter(spare_keys[: len(keys)], spare_rows, keys, rows, lowest, shift + bits, counts[: 1 << bits])
    return lowest, shift


@kernel
def _scatter(keys: Ints, rows: Ids, to_keys: Ints, to_rows: Ids, lowest: int, shift: int, counts: Ints) -> None:
    """Copy `keys` and `rows`, stably sorted by the lowest digit of `(key - lowest) >> shift`.

    A digit has as many values as `counts` has room for.
    """
    counts[:] = 0
    for place in range(len(keys)):
        counts[unsigned((keys[place] - lowest) >> shift & len(counts) - 1)] += 1
    end = 0
    for digit in range(len(counts)):
        counts[digit], end = end, end + counts[digit]
    for place in range(len(keys)):
        digit = unsigned((keys[place] - lowest) >> shift & len(counts) - 1)
        to_keys[unsigned(counts[digit])], to_rows[unsigned(counts[digit])] = keys[place], rows[place]
        counts[digit] += 1


@inlined
def _next_keys(keys: Ints, rows: Ids, itemsets: Ragged, compared: int, id_bits: int) -> bool:
    """Pack into each key the ids that follow the first `compared` of its itemset. Returns whether any had ids left."""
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
def _copy(itemsets: Ragged, order: Ids, target: Ragged) -> None:
    """Copy the itemsets into `target`, in this `order`."""
    end = 0
    for place in range(len(order)):
        prefetch(itemsets.offsets, order[min(place + 16, len(order) - 1)])
        prefetch(itemsets.ids, itemsets.offsets[order[min(place + 8, len(order) - 1)]])
        for cell in range(itemsets.offsets[order[place]], itemsets.offsets[order[place] + 1]):
            target.ids[unsigned(end)] = itemsets.ids[unsigned(cell)]
            end += 1
        target.offsets[place + 1] = end
