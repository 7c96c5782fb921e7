"""Aggregate constraints: their meaning, their class and their item order (Hao 2010, chapter 4)."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ufim.model import tolerances
from ufim.model.arrays import Floats, Ids, Ints, Mask

AGGREGATES = ("min", "max", "avg", "sum")
OPERATORS = ("<", "<=", ">", ">=")
BARE_NAME = r"[^\W\d]\w*"


class ConstraintClass(StrEnum):
    ANTI_MONOTONE = "anti-monotone"
    MONOTONE = "monotone"
    CONVERTIBLE_ANTI_MONOTONE = "convertible anti-monotone"
    CONVERTIBLE_MONOTONE = "convertible monotone"
    MIXED_SIGNS = "neither monotone nor anti-monotone"


@dataclass(frozen=True, eq=False)
class Budget:
    """A condition on itemsets in the one form that all of them take: the items' costs add up to at most a limit."""

    costs: Floats
    limit: float

    def allows(self, ids: tuple[int, ...]) -> bool:
        return bool(sum(self.costs[item] for item in ids) <= self.limit)

    def allows_each(self, offsets: Ints, item_ids: Ids) -> Mask:
        return np.add.reduceat(self.costs[item_ids], offsets[:-1]) <= self.limit


@dataclass(frozen=True)
class Constraint:
    """One comparison, such as `avg(price) <= 25`. Its methods take a database's `attributes`."""

    aggregate: str
    attribute: str
    operator: str
    bound: float

    def __str__(self) -> str:
        return f"{self.label} {self.operator} {repr(float(self.bound)).removesuffix('.0')}"

    @property
    def label(self) -> str:
        """The aggregate alone, as it is typed: `avg(price)`."""
        bare = re.fullmatch(BARE_NAME, self.attribute)
        name = self.attribute if bare else '"' + self.attribute.replace('"', '""') + '"'
        return f"{self.aggregate}({name})"

    @property
    def is_upper_bound(self) -> bool:
        return self.operator.startswith("<")

    def classify(self, attributes: Mapping[str, Floats]) -> ConstraintClass:
        """The class, which for a sum depends on the signs of the attribute's actual values."""
        if self.aggregate in ("min", "max"):
            return ConstraintClass.ANTI_MONOTONE if self._binds_every_item else ConstraintClass.MONOTONE
        if self.aggregate == "avg":
            return ConstraintClass.CONVERTIBLE_ANTI_MONOTONE
        costs = self._sign * attributes[self.attribute]
        if not (costs < 0).any():
            return ConstraintClass.CONVERTIBLE_ANTI_MONOTONE
        return ConstraintClass.MIXED_SIGNS if (costs > 0).any() else ConstraintClass.CONVERTIBLE_MONOTONE

    def order(self, attributes: Mapping[str, Floats]) -> Ints:
        """The order R of the item ids that have a value, from leaf to root, with ties by name."""
        values = attributes[self.attribute]
        invalid_first = self.classify(attributes) is ConstraintClass.ANTI_MONOTONE
        order = np.argsort(values * (-self._sign if invalid_first else self._sign), kind="stable")
        return order[~np.isnan(values[order])]

    def budget(self, attributes: Mapping[str, Floats]) -> Budget:
        """The same condition as a budget, tolerance included. An item without a value costs infinitely much."""
        values, bound = self._sign * attributes[self.attribute], self._sign * self.bound
        strict = self.operator in ("<", ">")
        if self.aggregate in ("min", "max"):
            passes = values < bound if strict else values <= bound
            costs, limit = (1.0 - passes, 0.0) if self._binds_every_item else (0.0 - passes, -1.0)
        else:
            lean = tolerances.CONSTRAINT if strict else -tolerances.CONSTRAINT
            costs, limit = values + lean * np.abs(values), bound - lean * abs(bound)
            if self.aggregate == "avg":
                costs, limit = costs - limit, 0.0
            if strict:
                limit = math.nextafter(limit, -math.inf)
        return Budget(np.where(np.isnan(values), np.inf, costs), limit)

    def values(self, attributes: Mapping[str, Floats], offsets: Ints, item_ids: Ids) -> Floats:
        """The aggregate of each itemset."""
        combine = {"min": np.minimum, "max": np.maximum}.get(self.aggregate, np.add)
        combined: Floats = combine.reduceat(attributes[self.attribute][item_ids], offsets[:-1])
        return combined / np.diff(offsets) if self.aggregate == "avg" else combined

    @property
    def _sign(self) -> int:
        """Multiplying both sides by this turns the comparison into an upper bound."""
        return 1 if self.is_upper_bound else -1

    @property
    def _binds_every_item(self) -> bool:
        return (self.aggregate == "max") == self.is_upper_bound
