"""Conditions on itemsets in the forms that a search can prune by: budgets and limits, joined by `and` and `or`."""

from dataclasses import dataclass
from enum import IntEnum
from functools import reduce

import numpy as np

from ufim.model.arrays import Floats, Ids, Ints, Mask, count_distinct
from ufim.model.predicates import Logic


class Measure(IntEnum):
    """What a condition computes from the values of an itemset's items."""

    SUM = 0
    RANGE = 1
    DISTINCT = 2
    REPEATS = 3
    """The number of items less the number of distinct values."""


@dataclass(frozen=True, eq=False)
class Budget:
    """A condition on itemsets in the form that most of them take: the items' costs add up to at most a limit."""

    costs: Floats
    limit: float

    def allows(self, ids: tuple[int, ...]) -> bool:
        return bool(sum(self.costs[item] for item in ids) <= self.limit)

    def allows_each(self, offsets: Ints, item_ids: Ids) -> Mask:
        return np.add.reduceat(self.costs[item_ids], offsets[:-1]) <= self.limit


@dataclass(frozen=True, eq=False)
class Limit:
    """A condition that is no budget: `sign` times a measure is at most a limit. No further item lowers the measure."""

    measure: Measure
    values: Floats
    """For each item. Whole numbers, unless the measure is a range."""
    sign: int
    limit: float
    lean: float = 0.0
    """The tolerance of a range: this share of its two ends' sizes is added before comparing."""

    def allows_each(self, offsets: Ints, item_ids: Ids) -> Mask:
        values = self.values[item_ids]
        if self.measure is Measure.RANGE:
            low, high = np.minimum.reduceat(values, offsets[:-1]), np.maximum.reduceat(values, offsets[:-1])
            return np.less_equal(self.sign * (high - low) + self.lean * (abs(high) + abs(low)), self.limit)
        distinct = count_distinct(offsets, values.astype(np.int64))
        measured = distinct if self.measure is Measure.DISTINCT else np.diff(offsets) - distinct
        return self.sign * measured <= self.limit


Condition = Budget | Limit | Logic
"""Its logic has no `not`. An `and` of no parts allows everything."""


def allowed(condition: Condition, offsets: Ints, item_ids: Ids) -> Mask:
    """Which of these itemsets meet the condition."""
    if not isinstance(condition, Logic):
        return condition.allows_each(offsets, item_ids)
    is_and, masks = condition.operator == "and", (allowed(part, offsets, item_ids) for part in condition.parts)
    return reduce(np.logical_and if is_and else np.logical_or, masks, np.full(len(offsets) - 1, is_and))
