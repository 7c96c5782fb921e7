"""Deciding whether an itemset is probabilistic frequent: what PMFIM and the level-wise miners share."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ufim.model.arrays import Floats, Ints, offsets_of, row_of_cell
from ufim.model.distribution import chernoff_bounds, normal_estimate, probabilistic_support
from ufim.model.task import Task
from ufim.textbook.steps import SUPPORTS, Itemset, Step


class Means(StrEnum):
    """What can decide an itemset, cheapest first. Each is a count in `Itemsets.work`."""

    COVERED = "decided by a superset"
    COUNT = "decided by count"
    LOWER_BOUND = "decided by lower bound"
    UPPER_BOUND = "decided by upper bound"
    EXACT = "exact distributions"
    ESTIMATE = "normal estimates"


@dataclass(frozen=True, slots=True)
class Measured(Step):
    """How many transactions may hold an itemset, its expected support, and the bounds that follow from that."""

    itemset: Itemset
    count: int
    expected_support: float
    lower: float
    upper: float

    @property
    def work(self) -> str:
        return SUPPORTS


@dataclass(frozen=True, slots=True)
class Decided(Step):
    """`support` is the probabilistic support, if it was computed or estimated; `cover` the superset that decided."""

    itemset: Itemset
    frequent: bool
    means: Means
    support: int | None = None
    cover: Itemset | None = None

    @property
    def work(self) -> str:
        return self.means.value


class Judge:
    """Measures itemsets and decides them. It is quickest when each itemset begins as the one before did."""

    def __init__(self, task: Task) -> None:
        db = task.db
        self.threshold, self.tau = task.whole_count, float(task.query.min_probability or 0)
        # NumPy sorts short integers by radix, many times faster.
        by_item = np.argsort(db.item_ids.astype(np.min_scalar_type(len(db.items))), kind="stable")
        ends = offsets_of(np.bincount(db.item_ids, minlength=len(db.items))).tolist()
        rows, chances = row_of_cell(db.offsets)[by_item], db.probabilities[by_item]
        self.columns = {
            item: (rows[start:end], chances[start:end])
            for item, start, end in zip(db.items, ends, ends[1:], strict=False)
            if end > start
        }
        self._latest: Itemset = ()
        self._prefixes: list[tuple[Ints, Floats]] = []

    def chances(self, itemset: Itemset) -> Floats:
        """The itemset's probability list: its probability in each transaction that may hold it."""
        pairs = enumerate(zip(itemset, self._latest, strict=False))
        shared = next((at for at, (new, old) in pairs if new != old), min(len(itemset), len(self._latest)))
        del self._prefixes[shared:]
        for item in itemset[shared:]:
            rows, chances = self.columns[item]
            if self._prefixes:
                held, so_far = self._prefixes[-1]
                places = np.searchsorted(rows[:-1], held)
                both = rows[places] == held
                rows, chances = held[both], so_far[both] * chances[places[both]]
            self._prefixes.append((rows, chances))
        self._latest = itemset
        return self._prefixes[-1][1]

    def measure(self, itemset: Itemset) -> Measured:
        chances = self.chances(itemset)
        mean = float(chances.sum())
        return Measured(itemset, len(chances), mean, *chernoff_bounds(mean, self.tau))

    def ruled_out(self, measured: Measured) -> Decided | None:
        """Infrequent by its count or by Chernoff's upper bound, if either is enough."""
        if measured.count < self.threshold:
            return Decided(measured.itemset, False, Means.COUNT)
        if measured.upper <= self.threshold:
            return Decided(measured.itemset, False, Means.UPPER_BOUND)
        return None

    def exactly(self, itemset: Itemset) -> Decided:
        support = probabilistic_support(self.chances(itemset), self.tau)
        return Decided(itemset, support >= self.threshold, Means.EXACT, support)

    def by_cheapest_means(self, measured: Measured) -> Decided:
        if measured.lower >= self.threshold:
            return Decided(measured.itemset, True, Means.LOWER_BOUND)
        return self.ruled_out(measured) or self.exactly(measured.itemset)

    def by_estimate(self, measured: Measured) -> Decided:
        support = normal_estimate(self.chances(measured.itemset), self.tau)
        return Decided(measured.itemset, support >= self.threshold, Means.ESTIMATE, support)


class MaximalItemsets:
    """The maximal itemsets found so far, with a bitmap for each item of those that hold it."""

    def __init__(self) -> None:
        self.found: list[Itemset] = []
        self.holders: dict[str, int] = {}

    def add(self, itemset: Itemset) -> None:
        for item in itemset:
            self.holders[item] = self.holders.get(item, 0) | 1 << len(self.found)
        self.found.append(itemset)

    def cover_of(self, itemset: Sequence[str]) -> Itemset | None:
        """The latest one that holds all these items."""
        covering = (1 << len(self.found)) - 1
        for item in itemset:
            covering &= self.holders.get(item, 0)
            if not covering:
                return None
        return self.found[covering.bit_length() - 1]
