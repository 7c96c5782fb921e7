"""Deciding whether an itemset is probabilistic frequent: what PMFIM and the level-wise miners share."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ufim.model.arrays import Floats, Ints, offsets_of, row_of_cell
from ufim.model.distribution import chernoff_bounds, normal_estimate, probabilistic_support
from ufim.model.task import Task
from ufim.textbook.steps import SUPPORTS, Itemset, Step


class DecisionMethod(StrEnum):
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
    method: DecisionMethod
    support: int | None = None
    cover: Itemset | None = None

    @property
    def work(self) -> str:
        return self.method.value


class FrequencyTester:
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
        self._db = db
        self._previous: Itemset = ()
        self._prefixes: list[tuple[Ints, Floats]] = []

    def chances(self, itemset: Itemset) -> Floats:
        """The itemset's probability list: its probability in each transaction that may hold it."""
        if self._db.exclusive and self._db.are_exclusive(*itemset):
            return np.zeros(0)
        pairs = enumerate(zip(itemset, self._previous, strict=False))
        shared = next((at for at, (new, old) in pairs if new != old), min(len(itemset), len(self._previous)))
        del self._prefixes[shared:]
        for item in itemset[shared:]:
            rows, chances = self.columns[item]
            if self._prefixes:
                prefix_rows, products = self._prefixes[-1]
                places = np.searchsorted(rows[:-1], prefix_rows)
                both = rows[places] == prefix_rows
                rows, chances = prefix_rows[both], products[both] * chances[places[both]]
            self._prefixes.append((rows, chances))
        self._previous = itemset
        return self._prefixes[-1][1]

    def measure(self, itemset: Itemset) -> Measured:
        chances = self.chances(itemset)
        mean = float(chances.sum())
        return Measured(itemset, len(chances), mean, *chernoff_bounds(mean, self.tau))

    def ruled_out(self, measured: Measured) -> Decided | None:
        """Infrequent by its count or by Chernoff's upper bound, if either is enough."""
        if measured.count < self.threshold:
            return Decided(measured.itemset, False, DecisionMethod.COUNT)
        if measured.upper <= self.threshold:
            return Decided(measured.itemset, False, DecisionMethod.UPPER_BOUND)
        return None

    def exactly(self, itemset: Itemset) -> Decided:
        support = probabilistic_support(self.chances(itemset), self.tau)
        return Decided(itemset, support >= self.threshold, DecisionMethod.EXACT, support)

    def by_cheapest_method(self, measured: Measured) -> Decided:
        if measured.lower >= self.threshold:
            return Decided(measured.itemset, True, DecisionMethod.LOWER_BOUND)
        return self.ruled_out(measured) or self.exactly(measured.itemset)

    def by_estimate(self, measured: Measured) -> Decided:
        support = normal_estimate(self.chances(measured.itemset), self.tau)
        return Decided(measured.itemset, support >= self.threshold, DecisionMethod.ESTIMATE, support)
