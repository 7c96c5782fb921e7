"""A query applied to a database: what "frequent" and "valid" mean there."""

import math

import numpy as np

from ufim.model import tolerances
from ufim.model.arrays import Floats, Ids, Ints, Mask
from ufim.model.constraints import Budget
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.where import parse_where


class Task:
    """What every algorithm is given. Making one checks the query's names against the data."""

    def __init__(self, db: Database, query: Query) -> None:
        if not isinstance(db, Database):
            raise UfimError("The data must be a Database. Make one with ufim.read, from_frame or from_transactions.")
        self.db = db
        self.query = query
        self.constraints = parse_where(query.where or "", db.attributes)
        self.required = db.ids_of(query.include)
        self.excluded = db.ids_of(query.exclude)
        self.min_count = float(query.min_count or (query.min_support or 0) * db.total_weight)
        """The threshold in transactions, the papers' minsup. Zero for `top`."""
        self.least_support = max(tolerances.least_reaching(self.min_count), math.ulp(0))
        """The lowest expected support that is frequent."""
        self.whole_count = tolerances.whole_count(self.min_count)
        """λ, the threshold of probabilistic support."""
        self.budgets = self._budgets()
        """Every condition on validity."""

    def valid(self, offsets: Ints, item_ids: Ids) -> Mask:
        """Which of these itemsets meet `where`, `include`, `exclude` and the length limits."""
        valid = np.ones(len(offsets) - 1, bool)
        for budget in self.budgets:
            valid &= budget.allows_each(offsets, item_ids)
        return valid

    def items_without_attribute(self) -> tuple[str, ...]:
        """The items that occur, yet are in no valid itemset because `where` uses an attribute that they lack."""
        lacking = np.zeros(len(self.db.items), bool)
        for constraint in self.constraints:
            lacking |= np.isnan(self.db.attributes[constraint.attribute])
        return self.db.names_of(np.flatnonzero(lacking & (self.db.item_supports > 0))) if lacking.any() else ()

    def _budgets(self) -> tuple[Budget, ...]:
        budgets = [constraint.budget(self.db.attributes) for constraint in self.constraints]
        if self.required:
            budgets.append(Budget(-self._marks(self.required), -len(self.required)))
        if self.excluded:
            budgets.append(Budget(self._marks(self.excluded), 0))
        if self.query.min_len > 1:
            budgets.append(Budget(-np.ones(len(self.db.items)), -self.query.min_len))
        if self.query.max_len is not None:
            budgets.append(Budget(np.ones(len(self.db.items)), self.query.max_len))
        return tuple(budgets)

    def _marks(self, ids: tuple[int, ...]) -> Floats:
        marks = np.zeros(len(self.db.items))
        marks[list(ids)] = 1
        return marks
