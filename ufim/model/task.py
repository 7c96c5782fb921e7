"""A query applied to a database: what "frequent" and "valid" mean there."""

import math
from typing import Any

import numpy as np

from ufim.model import tolerances
from ufim.model.arrays import Floats, Ids, Ints, Mask
from ufim.model.conditions import Budget, Condition, Limit, Measure, allowed
from ufim.model.constraints import Constraint
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.predicates import joined, split
from ufim.model.query import Query
from ufim.model.where import Formula, as_inequalities, condition_of, lacking_values, parse_where


class Task:
    """What every algorithm is given. Making one checks the query's names against the data."""

    def __init__(self, db: Database, query: Query, exclusive: Any = None) -> None:
        if not isinstance(db, Database):
            raise UfimError("The data must be a Database. Make one with ufim.read, from_frame or from_transactions.")
        self.db = db = db.with_exclusive(exclusive)
        self.query = query
        self._columns = db.item_columns if query.where else {}
        self.where = parse_where(query.where or "", self._columns)
        self.parts: tuple[Formula, ...] = split("and", self.where)
        """What `and` joins in `where`, as it was typed."""
        plain = split("and", as_inequalities(self.where))
        self.constraints = tuple(each for each in plain if isinstance(each, Constraint) and each.is_budget)
        """Those that every valid itemset meets, and that have a form of the thesis. Its algorithms can push these."""
        self.has_other_parts = len(self.constraints) < len(plain)
        self.required = db.ids_of(query.include)
        self.excluded = db.ids_of(query.exclude)
        self.min_count = float(query.min_count or f"{(query.min_support or 0) * db.total_weight:.15g}")
        """The threshold in transactions, the papers' minsup. Zero for `top`."""
        self.least_support = max(tolerances.least_reaching(self.min_count), math.ulp(0))
        """The lowest expected support that is frequent."""
        self.whole_count = tolerances.whole_count(self.min_count)
        """λ, the threshold of probabilistic support."""
        self.condition: Condition = joined("and", self._conditions())
        """All that makes an itemset valid. It is the `and` of the following two."""
        self.budgets = tuple(each for each in split("and", self.condition) if isinstance(each, Budget))
        self.other_conditions = tuple(each for each in split("and", self.condition) if not isinstance(each, Budget))

    def valid(self, offsets: Ints, item_ids: Ids) -> Mask:
        """Which of these itemsets can occur, and meet `where`, `include`, `exclude` and the length limits."""
        return allowed(self.condition, offsets, item_ids)

    def items_without_attribute(self) -> tuple[str, ...]:
        """The items that occur, yet are in no valid itemset because `where` aggregates an attribute that they lack."""
        if not (lacking := lacking_values(self.where, self._columns)):
            return ()
        return self.db.names_of(np.flatnonzero(np.any(lacking, axis=0) & (self.db.item_supports > 0)))

    def _conditions(self) -> list[Condition]:
        conditions = [condition_of(self.where, self._columns)]
        if self.db.exclusive:
            conditions.append(Limit(Measure.REPEATS, self.db.exclusive_codes.astype(float), 1, 0))
        if self.required:
            conditions.append(Budget(-self._marks(self.required), -len(self.required)))
        if self.excluded:
            conditions.append(Budget(self._marks(self.excluded), 0))
        if self.query.min_len > 1:
            conditions.append(Budget(-np.ones(len(self.db.items)), -self.query.min_len))
        if self.query.max_len is not None:
            conditions.append(Budget(np.ones(len(self.db.items)), self.query.max_len))
        return conditions

    def _marks(self, ids: tuple[int, ...]) -> Floats:
        marks = np.zeros(len(self.db.items))
        marks[list(ids)] = 1
        return marks
