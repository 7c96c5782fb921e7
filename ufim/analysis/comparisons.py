"""Two results side by side."""

from dataclasses import dataclass

from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.tolerances import least_reaching

Group = tuple[Itemsets, Floats, Floats]
"""Itemsets, their expected supports, and their counts after a cut."""


@dataclass(frozen=True)
class Comparison:
    """Itemsets matched by names. Precision and recall judge the left result, and take the right one as true."""

    only_left: Itemsets
    only_right: Itemsets
    shared: Itemsets
    """With the left result's supports."""

    @property
    def precision(self) -> float:
        return self._share_beside(self.only_left)

    @property
    def recall(self) -> float:
        return self._share_beside(self.only_right)

    def _share_beside(self, others: Itemsets) -> float:
        return len(self.shared) / (len(self.shared) + len(others)) if len(others) else 1.0


def compare(left: Itemsets, right: Itemsets) -> Comparison:
    """
    >>> import ufim
    >>> db = Database.from_transactions([{"a": 0.6, "b": 0.4}] * 10)
    >>> cut = compare(ufim.mine(certain_cut(db), min_count=4), ufim.mine(db, min_count=4))
    >>> list(cut.only_right), cut.recall
    ([('b',)], 0.5)
    """
    in_right = left.positions_in(right) >= 0
    return Comparison(left.take(~in_right), right.take(right.positions_in(left) < 0), left.take(in_right))


def certain_cut(db: Database, cut: float = 0.5) -> Database:
    """The data as if it were certain: an item is there when its probability reaches the cut, and else is not."""
    if not 0 <= cut <= 1:
        raise UfimError(f"The cut is a probability from 0 to 1, not {cut!r}.")
    return db.with_probabilities((db.probabilities >= least_reaching(cut)).astype(float))


def cut_groups(found: Itemsets, certain: Itemsets, progress: Progress = silent) -> dict[str, Group]:
    """What a cut keeps, invents and loses, from the answers to one question before and after `certain_cut`."""
    from ufim.engine import supports

    both = compare(certain, found)
    shared, invented, lost = both.shared, both.only_left, both.only_right
    return {
        "In both": (shared, found.expected_support[shared.positions_in(found)], shared.expected_support),
        "Invented": (invented, supports(found.task.db, invented, progress), invented.expected_support),
        "Lost": (lost, lost.expected_support, supports(certain.task.db, lost, progress)),
    }
