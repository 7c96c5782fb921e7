"""Checking itemsets, given by their items' names, against an aggregate constraint."""

from collections.abc import Iterable

from ufim.model.constraints import Constraint
from ufim.model.task import Task


class Check:
    """Call it with an itemset to learn whether that meets the constraint."""

    def __init__(self, task: Task, constraint: Constraint) -> None:
        self.kind = constraint.classify(task.db.item_columns)
        self._budget = constraint.budget(task.db.item_columns)
        self._id_of = {name: at for at, name in enumerate(task.db.items)}

    def __call__(self, itemset: Iterable[str]) -> bool:
        return self._budget.allows(tuple(map(self._id_of.__getitem__, itemset)))

    def can_become_valid(self, itemset: Iterable[str], candidates: Iterable[str]) -> bool:
        """Whether the itemset is valid once every candidate that helps is added."""
        return self([*itemset, *(item for item in candidates if self._budget.costs[self._id_of[item]] < 0)])


def checks_of(task: Task) -> list[Check]:
    return [Check(task, constraint) for constraint in task.constraints]
