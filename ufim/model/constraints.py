"""Aggregate constraints: their meaning, their class and their item order (Hao 2010, chapter 4)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ufim.model import tolerances
from ufim.model.arrays import Floats, Ids, Ints, Values, codes_of, count_distinct
from ufim.model.conditions import Budget, Condition, Limit, Measure
from ufim.model.predicates import Logic, Predicate, written_name, written_value

AGGREGATES = ("min", "max", "avg", "sum")
OPERATORS = ("<", "<=", ">", ">=")
"""These and `AGGREGATES` are the thesis's. The language has all of the following."""
ALL_AGGREGATES = (*AGGREGATES, "range", "distinct")
ALL_OPERATORS = (*OPERATORS, "==", "!=")
QUANTIFIERS = {"any": ("max", ">=", 1.0), "all": ("min", ">=", 1.0), "none": ("max", "<=", 0.0)}
"""Each as a comparison on an attribute that is 1 where its predicate holds, and else 0."""

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

Attributes = Mapping[str, Values]


class ConstraintClass(StrEnum):
    ANTI_MONOTONE = "anti-monotone"
    MONOTONE = "monotone"
    CONVERTIBLE_ANTI_MONOTONE = "convertible anti-monotone"
    CONVERTIBLE_MONOTONE = "convertible monotone"
    MIXED_SIGNS = "neither monotone nor anti-monotone"


@dataclass(frozen=True)
class Constraint:
    """One comparison, such as `avg(price) <= 25`. Its methods take a database's `item_columns`."""

    aggregate: str
    attribute: str
    operator: str
    bound: float

    def __str__(self) -> str:
        return f"{self.label} {self.operator} {written_value(self.bound)}"

    @property
    def label(self) -> str:
        """The aggregate alone, as it is typed: `avg(price)`."""
        return f"{self.function}({written_name(self.attribute)})"

    @property
    def function(self) -> str:
        """The word before the parenthesis."""
        return self.aggregate

    @property
    def is_budget(self) -> bool:
        """Whether it has a form of the thesis. Only then has it a `budget`, a class there, and an `order`."""
        return self.aggregate in AGGREGATES and self.operator in OPERATORS

    @property
    def is_whole(self) -> bool:
        """Whether it counts something."""
        return self.function in ("count", "distinct")

    @property
    def is_upper_bound(self) -> bool:
        return self.operator.startswith("<")

    def column(self, attributes: Attributes) -> Floats:
        """The number that each item brings to the aggregate, or NaN. For `distinct`, its value's code."""
        if self.aggregate != "distinct":
            return attributes[self.attribute]
        codes = codes_of(attributes[self.attribute])
        return np.where(codes < 0, np.nan, codes)

    def negated(self) -> "Constraint":
        return replace(self, operator=_OPPOSITES[self.operator])

    def as_inequalities(self) -> "Constraint | Logic":
        """The same without `==` and `!=`."""
        if self.operator in OPERATORS:
            return self
        word, operators = ("and", ("<=", ">=")) if self.operator == "==" else ("or", ("<", ">"))
        return Logic(word, tuple(replace(self, operator=each) for each in operators))

    def condition(self, attributes: Attributes) -> Condition:
        """An inequality in the form that a search prunes by. What it says of an item without a value means nothing."""
        if self.is_budget:
            return self.budget(attributes)
        values, bound = np.nan_to_num(self.column(attributes)), self._sign * self.bound
        if self.aggregate == "range":
            return Limit(Measure.RANGE, values, self._sign, self._limit(bound - self._lean * abs(bound)), self._lean)
        return Limit(Measure.DISTINCT, values, self._sign, self._limit(bound))

    def classify(self, attributes: Attributes) -> ConstraintClass:
        """The class, which for a sum depends on the signs of the attribute's actual values."""
        if self.aggregate in ("min", "max"):
            return ConstraintClass.ANTI_MONOTONE if self._binds_every_item else ConstraintClass.MONOTONE
        if self.aggregate == "avg":
            return ConstraintClass.CONVERTIBLE_ANTI_MONOTONE
        costs = self._sign * self.column(attributes)
        if not (costs < 0).any():
            return ConstraintClass.CONVERTIBLE_ANTI_MONOTONE
        return ConstraintClass.MIXED_SIGNS if (costs > 0).any() else ConstraintClass.CONVERTIBLE_MONOTONE

    def order(self, attributes: Attributes) -> Ints:
        """The order R of the item ids that have a value, from leaf to root, with ties by name."""
        values = self.column(attributes)
        invalid_first = self.classify(attributes) is ConstraintClass.ANTI_MONOTONE
        order = np.argsort(values * (-self._sign if invalid_first else self._sign), kind="stable")
        return order[~np.isnan(values[order])]

    def budget(self, attributes: Attributes) -> Budget:
        """The same condition as a budget, tolerance included. An item without a value costs infinitely much."""
        values, bound = self._sign * self.column(attributes), self._sign * self.bound
        if self.aggregate in ("min", "max"):
            passes = values < bound if self._is_strict else values <= bound
            costs, limit = (1.0 - passes, 0.0) if self._binds_every_item else (0.0 - passes, -1.0)
        else:
            costs, limit = values + self._lean * np.abs(values), bound - self._lean * abs(bound)
            if self.aggregate == "avg":
                costs, limit = costs - limit, 0.0
            limit = self._limit(limit)
        return Budget(np.where(np.isnan(values), np.inf, costs), limit)

    def values(self, attributes: Attributes, offsets: Ints, item_ids: Ids) -> Floats:
        """The aggregate of each itemset."""
        values, starts = self.column(attributes)[item_ids], offsets[:-1]
        combine = {"min": np.minimum, "max": np.maximum, "range": np.maximum}.get(self.aggregate, np.add)
        combined: Floats = combine.reduceat(values, starts)
        if self.aggregate == "range":
            combined -= np.minimum.reduceat(values, starts)
        elif self.aggregate == "distinct":
            distinct = count_distinct(offsets, np.nan_to_num(values).astype(np.int64))
            combined = np.where(np.isnan(combined), np.nan, distinct)
        return combined / np.diff(offsets) if self.aggregate == "avg" else combined

    def _limit(self, bound: float) -> float:
        return math.nextafter(bound, -math.inf) if self._is_strict else bound

    @property
    def _is_strict(self) -> bool:
        return self.operator in ("<", ">")

    @property
    def _lean(self) -> float:
        """What rounding could have put on either side of the bound counts as equal to it."""
        return tolerances.CONSTRAINT if self._is_strict else -tolerances.CONSTRAINT

    @property
    def _sign(self) -> int:
        """Multiplying both sides by this turns the comparison into an upper bound."""
        return 1 if self.is_upper_bound else -1

    @property
    def _binds_every_item(self) -> bool:
        return (self.aggregate == "max") == self.is_upper_bound


@dataclass(frozen=True)
class Count(Constraint):
    """`count(p) >= 2`, `any(p)`, `all(p)` or `none(p)`: an aggregate of 1 for each item that meets p, and else 0."""

    predicate: Predicate

    @classmethod
    def of(cls, function: str, predicate: Predicate, operator: str = ">=", bound: float = 1.0) -> "Count":
        """Only `count` uses the operator and the bound."""
        aggregate, operator, bound = QUANTIFIERS.get(function, ("sum", operator, bound))
        return cls(aggregate, str(predicate), operator, bound, predicate)

    def __str__(self) -> str:
        return self.label if self.function in QUANTIFIERS else super().__str__()

    @property
    def label(self) -> str:
        return f"{self.function}({self.predicate})"

    @property
    def function(self) -> str:
        form = (self.aggregate, self.operator, self.bound)
        return next((word for word, its_form in QUANTIFIERS.items() if its_form == form), "count")

    def column(self, attributes: Attributes) -> Floats:
        return self.predicate.holds(attributes.__getitem__).astype(float)

    def as_count(self) -> "Count":
        """The same condition, written with `count`."""
        if self.function == "all":
            return Count.of("count", Logic("not", (self.predicate,)), "<=", 0)
        return replace(self, aggregate="sum")

    def negated(self) -> Constraint:
        if self.function == "all":
            return Count.of("any", Logic("not", (self.predicate,)))
        if self.function == "count":
            return super().negated()
        return Count.of("none" if self.function == "any" else "any", self.predicate)
