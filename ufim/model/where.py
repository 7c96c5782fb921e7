"""The constraint language: `sum(price) < 20 and (any(aisle == 'toys') or range(kg) < 5)`. Parsed, never evaluated."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from ufim.model.arrays import Mask, is_missing
from ufim.model.conditions import Budget, Condition
from ufim.model.constraints import ALL_AGGREGATES, QUANTIFIERS, Attributes, Constraint, Count
from ufim.model.errors import UfimError, suggestion
from ufim.model.predicates import NUMBER, SIGN, SYNONYMS, Comparison, Logic, Parser, joined, leaves
from ufim.model.words import shown

FUNCTIONS = (*ALL_AGGREGATES, "count", *QUANTIFIERS)

_AGGREGATE_SYNONYMS = {"mean": "avg", "average": "avg"}
_MIRRORED = str.maketrans("<>", "><")
_EXPECTED_FUNCTION = f"Expected {', '.join(FUNCTIONS[:-1])} or {FUNCTIONS[-1]}, as in avg(price) <= 25."
_EXPECTED_SIGN = "Expected <, <=, >, >=, == or !=."
_NO_NUMBER = "any, all and none are true or false. To compare a number of items, use count."

Formula = Constraint | Logic


def parse_where(text: str, attributes: Attributes) -> Formula:
    """The formula in the text, over these attributes. Blank text is an `and` of no parts.

    >>> import numpy as np
    >>> print(parse_where("10 < MEAN(X.Price) ≤ 25 and not any(price = 6e1)", {"price": np.ones(1)}))
    avg(price) > 10 and avg(price) <= 25 and not any(price == 60)
    """
    if not text.strip():
        return Logic("and", ())
    parser = _WhereParser(text, attributes)
    formula: Formula = parser.logic(parser.constraint)
    parser.expect(r"\Z", 'Expected "and", "or" or the end.')
    return formula


def without_not(formula: Formula, is_negated: bool = False) -> Formula:
    """The same formula with each `not` pushed inward, until it turns a comparison round."""
    if not isinstance(formula, Logic):
        return formula.negated() if is_negated else formula
    if formula.operator == "not":
        return without_not(formula.parts[0], not is_negated)
    word = "and" if (formula.operator == "and") != is_negated else "or"
    return joined(word, (without_not(part, is_negated) for part in formula.parts))


def mapped(formula: Formula, change: Callable[[Constraint], Any]) -> Any:
    """A formula without `not`, with each constraint changed."""
    if isinstance(formula, Logic):
        return joined(formula.operator, (mapped(part, change) for part in formula.parts))
    return change(formula)


def with_leaf(formula: Formula, at: int, other: Formula) -> Formula:
    """A formula without `not`, with another in place of the constraint at this place among its leaves."""
    places = count()
    return mapped(formula, lambda each: other if next(places) == at else each)


def as_inequalities(formula: Formula) -> Formula:
    """The same formula without `not`, `==` and `!=`."""
    return mapped(without_not(formula), Constraint.as_inequalities)


def lacking_values(formula: Formula, attributes: Attributes) -> list[Mask]:
    """For each aggregated attribute that some items lack, which those are. No valid itemset holds one of them."""
    names = dict.fromkeys(each.attribute for each in leaves(formula) if not isinstance(each, Count))
    return [lacks for name in names if (lacks := is_missing(attributes[name])).any()]


def condition_of(formula: Formula, attributes: Attributes) -> Condition:
    """The formula in the form that a search prunes by."""
    present = [Budget(np.where(lacks, np.inf, 0.0), 0) for lacks in lacking_values(formula, attributes)]
    return joined("and", [mapped(as_inequalities(formula), lambda each: each.condition(attributes)), *present])


class _WhereParser(Parser):
    def __init__(self, text: str, attributes: Attributes) -> None:
        super().__init__(text, attributes, "constraint", "attribute")
        self.attributes = attributes

    def constraint(self) -> Formula:
        """A quantifier, or an aggregate with a bound on one side or on both."""
        bounds = []
        if self.accept(rf"(?={NUMBER})"):
            bound = self.number()
            bounds.append((self._operator().translate(_MIRRORED), bound))
        function = self._function(is_compared=bool(bounds))
        measured = self._argument(function)
        if function in QUANTIFIERS:
            if self.accept(SIGN):
                self.fail(_NO_NUMBER)
            return measured
        if not bounds or self.accept(rf"(?={SIGN})"):
            bounds.append((self._operator(), self.number()))
        return joined("and", (replace(measured, operator=sign, bound=bound) for sign, bound in bounds))

    def comparison(self) -> Comparison:
        self.accept("")
        start, comparison = self.start, super().comparison()
        try:
            comparison.holds(self.attributes.__getitem__)
        except UfimError as mismatch:
            self.start = start
            self.fail(str(mismatch))
        return comparison

    def _function(self, is_compared: bool) -> str:
        word = self.expect(r"\w+", _EXPECTED_FUNCTION).lower()
        function = _AGGREGATE_SYNONYMS.get(word, word)
        if function not in FUNCTIONS:
            if word in map(str.lower, self.attributes):
                self.fail(f"Say which items are meant, as in any({word} …), all({word} …) or max({word}) <= 25.")
            self.fail(_EXPECTED_FUNCTION + suggestion(word, FUNCTIONS))
        if is_compared and function in QUANTIFIERS:
            self.fail(_NO_NUMBER)
        self.expect(r"\(", f'Expected "(" after {word}.')
        return function

    def _argument(self, function: str) -> Constraint:
        """All up to the closing parenthesis, as a constraint whose comparison is yet to come."""
        measured: Constraint
        if function in ALL_AGGREGATES:
            measured = Constraint(function, self.name(r"""[^()<>≤≥"`\n]+"""), ">=", 0)
            if function != "distinct" and self.attributes[measured.attribute].dtype == object:
                self.fail(f"{shown(measured.attribute)} holds text, and {function} needs numbers.")
        else:
            measured = Count.of(function, self.logic(self.comparison))
        self.expect(r"\)", 'Expected ")". Put a name that has brackets in quotes.')
        return measured

    def _operator(self) -> str:
        sign = self.expect(SIGN, _EXPECTED_SIGN)
        return SYNONYMS.get(sign, sign)
