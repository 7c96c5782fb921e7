"""The order of results: expected support falling, then length, then names."""

import numpy as np

from ufim.model.arrays import Floats, Ids, Ints
from ufim.model.tolerances import support_rank


def result_order(offsets: Ints, item_ids: Ids, supports: Floats) -> Ints:
    """The positions of these itemsets in result order. Their ids rise, as their names do."""
    lengths = np.diff(offsets)
    return order_by(-support_rank(supports) * (int(lengths.max(initial=0)) + 1) + lengths, offsets, item_ids)


def order_by(keys: Ints, offsets: Ints, item_ids: Ids) -> Ints:
    """The positions of these itemsets by rising key, and among equal keys by their ids."""
    lengths = np.diff(offsets)
    order = rising(keys)
    places, keys = np.arange(len(order)), keys[order]
    id_bits = int(item_ids.max(initial=1)).bit_length()
    compared = 0
    # Each round sorts what is still tied, by as many further items as fit in one integer beside the tie's number.
    while (same := keys[1:] == keys[:-1]).any():
        tied = np.flatnonzero((np.r_[same, False] | np.r_[False, same]) & (lengths[order[places]] > compared))
        places, keys = places[tied], np.cumsum(np.r_[True, ~same])[tied]
        rows = order[places]
        first, last = offsets[rows], offsets[rows + 1] - 1
        spare_bits = 63 - len(order).bit_length() - len(rows).bit_length()
        width = min(max(1, spare_bits // id_bits), int((last - first).max(initial=0)) + 1 - compared)
        for position in range(compared, compared + width):
            keys <<= id_bits
            keys |= item_ids[np.minimum(first + position, last)]
        compared += width
        within = rising(keys)
        order[places], keys = rows[within], keys[within]
    return order


def rising(keys: Ints) -> Ints:
    """A stable argsort. Where each key leaves room for its position in the low bits, one plain sort is far faster."""
    if not len(keys):
        return keys
    position_bits, lowest = len(keys).bit_length(), keys.min()
    if int(keys.max() - lowest).bit_length() + position_bits > 63:
        return np.argsort(keys, kind="stable")
    packed = keys - lowest
    packed <<= position_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << position_bits) - 1
    return packed
