"""Finding maximal itemsets among those that are listed. The engine finds them without such a list."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np

from ufim.model.arrays import Mask
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress

_BETWEEN_REPORTS = 1024

Item = TypeVar("Item", bound=Hashable)


class MaximalItemsets(Generic[Item]):
    """The maximal itemsets found so far, indexed for finding a superset. Items may be names or ids."""

    def __init__(self) -> None:
        self._found: list[tuple[Item, ...]] = []
        self._bitmaps: dict[Item, int] = {}
        """For each item, bit i says whether `_found[i]` holds it."""

    def add(self, itemset: tuple[Item, ...]) -> None:
        for item in itemset:
            self._bitmaps[item] = self._bitmaps.get(item, 0) | 1 << len(self._found)
        self._found.append(itemset)

    def superset_of(self, itemset: Iterable[Item]) -> tuple[Item, ...] | None:
        """The latest one that holds all these items."""
        supersets = (1 << len(self._found)) - 1
        for item in itemset:
            supersets &= self._bitmaps.get(item, 0)
            if not supersets:
                return None
        return self._found[supersets.bit_length() - 1]


def maximal_among(found: Itemsets, progress: Progress) -> Mask:
    """Which itemsets have no superset among the others. From the longest down, against the maximal ones so far."""
    maximal = MaximalItemsets[int]()
    is_maximal = np.zeros(len(found), bool)
    bounds = list(pairwise(found.offsets.tolist()))
    for done, row in enumerate(np.argsort(-found.lengths, kind="stable").tolist()):
        ids = found.item_ids[slice(*bounds[row])].tolist()
        if maximal.superset_of(ids) is None:
            is_maximal[row] = True
            maximal.add(tuple(ids))
        if done % _BETWEEN_REPORTS == 0:
            progress(done / len(found), "Keeping the maximal itemsets")
    return is_maximal
