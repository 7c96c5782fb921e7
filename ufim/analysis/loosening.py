"""When a constraint leaves nothing: the smallest change of one bound that brings an itemset back."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ufim.engine import search
from ufim.model.constraints import QUANTIFIERS, Constraint
from ufim.model.errors import TooManyItemsets
from ufim.model.itemsets import Itemsets
from ufim.model.predicates import joined, leaves
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.where import Formula, with_leaf, without_not
from ufim.model.words import braces

_MOST_LISTED = 50_000
_HALVINGS = 45
_MOST_BOUNDS = 12
_DIGITS = 12
_ANY_SUPPORT = 1e-300


@dataclass(frozen=True)
class Loosening:
    before: Constraint
    after: Constraint
    where: str
    """The whole constraint with that change."""
    itemset: tuple[str, ...] | None
    """One that comes back, unless too many do to list them."""

    def __str__(self) -> str:
        itemset = "many" if self.itemset is None else braces(self.itemset)
        return f"The smallest change of one bound is from {self.before} to {self.after}, which brings back {itemset}."


def smallest_loosening(task: Task, progress: Progress = silent) -> Loosening | None:
    """None if the result is not empty, or if no one bound can mend it. Changes compare as shares of their values' span.

    >>> import ufim
    >>> from ufim.model.query import Query
    >>> db = ufim.Database.from_transactions([["a", "b"]], attributes={"price": {"a": 30, "b": 12}})
    >>> print(smallest_loosening(Task(db, Query(min_count=1, min_len=2, where="sum(price) < 20"))))
    The smallest change of one bound is from sum(price) < 20 to sum(price) <= 42, which brings back {a, b}.
    """
    formula = without_not(task.where)
    bounds = [(at, each) for at, each in enumerate(leaves(formula)) if each.function not in QUANTIFIERS]
    if not bounds or not _is_empty(_listed(task, formula, progress, most=1)):
        return None
    searches = [_BoundSearch(task, formula, *each, progress) for each in bounds[:_MOST_BOUNDS]]
    found = [(loosening, each.span) for each in searches if (loosening := each.smallest())]
    sizes = [abs(each.after.bound - each.before.bound) / span for each, span in found]
    return found[int(np.argmin(sizes))][0] if found else None


class _BoundSearch:
    """Moves one bound, until few enough itemsets come back to list them and to take the nearest."""

    def __init__(self, task: Task, formula: Formula, at: int, constraint: Constraint, progress: Progress) -> None:
        self.task, self.formula, self.at, self.constraint, self.progress = task, formula, at, constraint, progress
        values = constraint.column(task.db.item_columns)
        self.is_whole = constraint.is_whole
        sizes = np.ones(len(values)) if self.is_whole else np.abs(np.nan_to_num(values))
        self.farthest = 2 * float(sizes.sum()) + abs(constraint.bound) + 1
        """No itemset's value is further from the bound."""
        spread = max(abs(constraint.bound), 1) if self.is_whole else np.ptp(values[~np.isnan(values)].tolist() or [0])
        self.span = float(spread) or 1.0

    def smallest(self) -> Loosening | None:
        too_near, too_far, distance = 0.0, self.farthest, self.farthest
        for _ in range(_HALVINGS):
            found = self._with(self._widened(distance))
            if found is not None and len(found):
                values = self.constraint.values(self.task.db.item_columns, found.offsets, found.item_ids)
                return self._reaching(float(values[np.abs(values - self.constraint.bound).argmin()]))
            too_near, too_far = (too_near, distance) if found is None else (distance, too_far)
            if too_near == too_far:
                return None
            # The first guesses stay near the bound, as a sum of all values is far beyond any frequent itemset's.
            distance = min((too_near + too_far) / 2, 2 * too_near + self.span)
            if too_far - too_near < (0.25 if self.is_whole else 1e-6 * self.span):
                break
        return self._among_ties(too_near, too_far)

    def _among_ties(self, too_near: float, too_far: float) -> Loosening | None:
        """So many itemsets share the nearest value that they cannot be listed: take the roundest number near it."""
        for digits in range(1, _DIGITS):
            for side in self._sides():
                value = float(f"{self.constraint.bound + side * too_far:.{digits}g}")
                is_near = abs(abs(value - self.constraint.bound) - too_far) <= too_far - too_near
                if is_near and (loosening := self._reaching(value)):
                    return loosening
        side = self._sides()[0]
        return self._reaching(self.constraint.bound + side * too_far)

    def _sides(self) -> tuple[int, ...]:
        return {"<": (1,), ">": (-1,)}.get(self.constraint.operator[0], (1, -1))

    def _widened(self, distance: float) -> Formula:
        """The constraint that also allows every value within this distance of its bound."""
        ends = (("<=" if side > 0 else ">=", self.constraint.bound + side * distance) for side in self._sides())
        return joined("and", (replace(self.constraint, operator=sign, bound=end) for sign, end in ends))

    def _reaching(self, value: float) -> Loosening | None:
        """The change that just allows this value, if it brings something back."""
        operator = {"<": "<=", ">": ">="}.get(self.constraint.operator[0], "==")
        side = {"<=": 1, ">=": -1}.get(operator, 0)
        bound = float(f"{value:.14g}")
        if side and bound != float(f"{value:.10g}"):  # a mean may have no end, so it is rounded outward
            bound = float(f"{value + side * 10 ** np.floor(np.log10(abs(value)) - 5) / 2:.6g}")
        after = replace(self.constraint, operator=operator, bound=bound)
        if _is_empty(found := self._with(after)):
            return None
        return Loosening(
            self.constraint, after, str(with_leaf(self.formula, self.at, after)), None if found is None else found[0]
        )

    def _with(self, other: Formula) -> Itemsets | None:
        return _listed(self.task, with_leaf(self.formula, self.at, other), self.progress)


def _listed(task: Task, formula: Formula, progress: Progress, most: int = _MOST_LISTED) -> Itemsets | None:
    """The frequent itemsets under another `where`, or None if there are more than `most`."""
    query = task.query
    threshold: dict[str, Any] = {"top": None, "min_count": _ANY_SUPPORT} if query.top else {}
    try:
        return search(
            Task(task.db, replace(query, where=str(formula), maximal=False, limit=most, **threshold)), progress
        )
    except TooManyItemsets:
        return None


def _is_empty(found: Itemsets | None) -> bool:
    return found is not None and not len(found)
