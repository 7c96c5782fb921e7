"""Items' attribute values and the arithmetic of a check, written as they were entered."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ufim.lessons.stage.frames import Factor
from ufim.lessons.wording import Parts, as_entered, joined, written
from ufim.model.constraints import Constraint
from ufim.model.database import Database
from ufim.model.task import Task
from ufim.textbook.constraint_check import Check
from ufim.textbook.steps import Itemset

_SIGNS = {"<": "<≥", "<=": "≤>", ">": ">≤", ">=": "≥<"}
"""For each operator, the sign to write when it holds, and when it does not."""


def attribute_column(db: Database, constraint: Constraint, items: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The attribute's name, and each item's value."""
    values = {item: _value(db, item, constraint) for item in items}
    return constraint.attribute, {item: "–" if math.isnan(each) else as_entered(each) for item, each in values.items()}


def check_arithmetic(
    db: Database, itemset: Itemset, constraint: Constraint, valid: bool, sources: Mapping[str, str]
) -> Parts:
    """`sources` has the keys under which items' values are on show."""
    values = {item: _value(db, item, constraint) for item in itemset}
    if any(map(math.isnan, values.values())):
        return [f"{written(itemset)} holds an item without a value of {constraint.attribute}"]
    ids = np.array(db.ids_of(itemset), np.int32)
    value = float(constraint.values(db.attributes, np.array([0, len(ids)]), ids)[0])
    shown = as_entered(value)
    if constraint.aggregate == "avg":
        # A mean may have no end, so it gets only the digits that keep it on its side of the bound.
        side, longest = np.sign(value - constraint.bound), max(len(as_entered(each)) for each in values.values())
        rounded = (float(f"{value:.{digits}g}") for digits in range(longest + 2, 16))
        shown = as_entered(next((each for each in rounded if np.sign(each - constraint.bound) == side), value))
    terms: list[Parts] = [
        [Factor(as_entered(each), (sources[item],)) if item in sources else as_entered(each)]
        for item, each in values.items()
    ]
    verdict = f") = {shown} {_SIGNS[constraint.operator][not valid]} {as_entered(constraint.bound)}"
    return [f"{constraint.label} = {constraint.aggregate}(", *joined(", ", terms), verdict]


def deciding_arithmetic(task: Task, itemset: Itemset) -> Parts:
    """That of the first constraint that the itemset breaks, or else of the first."""
    broken = next((each for each in task.constraints if not Check(task, each)(itemset)), None)
    return [f"{written(itemset)}: ", *check_arithmetic(task.db, itemset, broken or task.constraints[0], not broken, {})]


def conditions_text(task: Task) -> str:
    return " and ".join(map(str, task.constraints))


def _value(db: Database, item: str, constraint: Constraint) -> float:
    return float(db.attributes[constraint.attribute][db.ids_of([item])[0]])
