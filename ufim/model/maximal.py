"""The maximal ones among itemsets that are already listed. The engine finds them without such a list."""

from itertools import pairwise

import numpy as np

from ufim.model.arrays import Mask
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress

_BETWEEN_REPORTS = 1024


def maximal_among(found: Itemsets, progress: Progress) -> Mask:
    """Which itemsets have no superset among the others. From the longest down, against the maximal ones so far."""
    holders = [0] * len(found.items)  # For each item, one bit for each maximal itemset that holds it.
    maximal = np.zeros(len(found), bool)
    bounds, next_bit = list(pairwise(found.offsets.tolist())), 1
    for done, row in enumerate(np.argsort(-found.lengths, kind="stable").tolist()):
        ids = found.item_ids[slice(*bounds[row])].tolist()
        covering = next_bit - 1
        for item in ids:
            covering &= holders[item]
        if not covering:
            maximal[row] = True
            for item in ids:
                holders[item] |= next_bit
            next_bit <<= 1
        if done % _BETWEEN_REPORTS == 0:
            progress(done / len(found), "Keeping the maximal itemsets")
    return maximal
