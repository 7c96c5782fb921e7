"""A constraint's class in plain words: what it means, why the constraint has it, and what a search gains from it."""

from typing import NamedTuple

from ufim.model.constraints import OPERATORS, Attributes, Constraint, ConstraintClass, Count
from ufim.model.predicates import Logic
from ufim.model.where import Formula, without_not


class ClassDescription(NamedTuple):
    name: str
    """As the usual textbooks have it."""
    thesis_name: str
    """The thesis calls every sum convertible, even one of values that all have one sign."""
    meaning: str
    why: str
    shortcut: str
    direction: str
    """How the attribute runs along the order R: "rising" or "falling"."""

    @property
    def label(self) -> str:
        return self.name if self.name == self.thesis_name else f"{self.name} (in the thesis, {self.thesis_name})"


_MEANING_AND_SHORTCUT = {
    ConstraintClass.ANTI_MONOTONE: (
        "Once an itemset is invalid, so is every superset.",
        "Invalid items come first and are never extended. After the first valid item, nothing needs a check.",
    ),
    ConstraintClass.MONOTONE: (
        "Once an itemset is valid, so is every superset.",
        "Valid items come first, and their extensions need no check. The search stops at the first invalid item, "
        "though invalid items stay in the tree to extend the valid ones.",
    ),
    ConstraintClass.CONVERTIBLE_ANTI_MONOTONE: (
        "With items added in the right order, an invalid itemset stays invalid.",
        "Valid items come first. In every tree, the search stops at the first item that makes the itemset invalid.",
    ),
    ConstraintClass.CONVERTIBLE_MONOTONE: (
        "With items added in the right order, a valid itemset stays valid.",
        "Valid items come first. Every itemset is extended, but below a valid one nothing needs a check.",
    ),
    ConstraintClass.MIXED_SIGNS: (
        "A further item can make an invalid itemset valid, or a valid one invalid.",
        "Every itemset is checked. One is given up only if adding every item that helps would still not be enough.",
    ),
}
_IN_THE_ENGINE = "The engine gives an itemset up once no further items could make it valid."


def describe_class(constraint: Constraint, attributes: Attributes) -> ClassDescription:
    """
    >>> import numpy as np
    >>> describe_class(Constraint("max", "price", "<", 60), {"price": np.array([30.0, 72.0])}).why
    'Adding an item can never lower the highest price, so one item over the bound makes an itemset invalid.'
    """
    kind = constraint.classify(attributes)
    rising = constraint.is_upper_bound != (kind is ConstraintClass.ANTI_MONOTONE)
    usual = ConstraintClass(kind.removeprefix("convertible ")) if constraint.aggregate == "sum" else kind
    (meaning, _), (_, shortcut) = _MEANING_AND_SHORTCUT[usual], _MEANING_AND_SHORTCUT[kind]
    why, direction = _why(constraint, kind), "rising" if rising else "falling"
    return ClassDescription(usual.value, kind.value, meaning, why, shortcut, direction)


def describe_part(part: Formula, attributes: Attributes) -> ClassDescription:
    """The class of any part of a constraint. Only a form of the thesis has an order R, and so a `direction`.

    >>> describe_part(Constraint("range", "price", "<", 5), {}).name
    'anti-monotone'
    """
    part = without_not(part)
    if isinstance(part, Constraint) and part.is_budget:
        return describe_class(part, attributes)
    if isinstance(part, Logic):
        names = {describe_part(each, attributes).name for each in part.parts}
        is_alike = names in ({ConstraintClass.ANTI_MONOTONE}, {ConstraintClass.MONOTONE})
        kind = ConstraintClass(names.pop()) if is_alike else ConstraintClass.MIXED_SIGNS
        why = f"Each of its parts is {kind}, and so is the whole." if is_alike else "Its parts are not all of one kind."
    elif part.operator in OPERATORS:
        kind = ConstraintClass.ANTI_MONOTONE if part.is_upper_bound else ConstraintClass.MONOTONE
        why = f"Adding an item can never lower {part.label}."
    else:
        kind, why = ConstraintClass.MIXED_SIGNS, f"It is the same as {part.as_inequalities()}."
    return ClassDescription(kind.value, kind.value, _MEANING_AND_SHORTCUT[kind][0], why, _IN_THE_ENGINE, "")


def _why(constraint: Constraint, kind: ConstraintClass) -> str:
    name, upper = constraint.attribute, constraint.is_upper_bound
    if isinstance(constraint, Count):
        return {
            "any": f"One item that meets {name} makes an itemset valid, whatever is added.",
            "all": f"One item that does not meet {name} makes an itemset invalid, whatever is added.",
            "none": f"One item that meets {name} makes an itemset invalid, whatever is added.",
        }.get(constraint.function, "Adding an item can never lower a count.")
    if constraint.aggregate in ("min", "max"):
        move, side = ("lower the highest", "over") if constraint.aggregate == "max" else ("raise the lowest", "under")
        effect = "invalid" if kind is ConstraintClass.ANTI_MONOTONE else "valid"
        return f"Adding an item can never {move} {name}, so one item {side} the bound makes an itemset {effect}."
    if constraint.aggregate == "avg":
        order, move = ("rising", "raise") if upper else ("falling", "lower")
        return f"In general an average can move either way. But taken by {order} {name}, each item can only {move} it."
    if kind is ConstraintClass.MIXED_SIGNS:
        return f"Some values of {name} are positive and some negative, so an item can move the sum either way."
    grows = upper == (kind is ConstraintClass.CONVERTIBLE_ANTI_MONOTONE)
    sign, move = ("negative", "raise") if grows else ("positive", "lower")
    return f"No value of {name} is {sign}, so a further item can only {move} the sum."
