"""Two results side by side."""

from dataclasses import dataclass

from ufim.analysis.counting import MOSTLY, supports, weak_share
from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.tolerances import least_reaching

CutoffGroup = tuple[Itemsets, Floats, Floats]
"""Itemsets, their expected supports, and their counts after a cutoff."""


@dataclass(frozen=True)
class Comparison:
    """Itemsets matched by names. Precision and recall judge the left result, and take the right one as true."""

    only_left: Itemsets
    only_right: Itemsets
    shared: Itemsets
    """With the left result's supports."""

    @property
    def precision(self) -> float:
        return self._shared_fraction(self.only_left)

    @property
    def recall(self) -> float:
        return self._shared_fraction(self.only_right)

    def _shared_fraction(self, others: Itemsets) -> float:
        return len(self.shared) / (len(self.shared) + len(others)) if len(others) else 1.0


def compare(left: Itemsets, right: Itemsets) -> Comparison:
    """
    >>> import ufim
    >>> db = Database.from_transactions([{"a": 0.6, "b": 0.4}] * 10)
    >>> sides = compare(ufim.mine(apply_cutoff(db), min_count=4), ufim.mine(db, min_count=4))
    >>> list(sides.only_right), sides.recall
    ([('b',)], 0.5)
    """
    in_right = left.positions_in(right) >= 0
    return Comparison(left.take(~in_right), right.take(right.positions_in(left) < 0), left.take(in_right))


def apply_cutoff(db: Database, cutoff: float = 0.5) -> Database:
    """The data as if it were certain: an item is present if its probability reaches the cutoff, else absent."""
    if not 0 <= cutoff <= 1:
        raise UfimError(f"The cutoff is a probability from 0 to 1, not {cutoff!r}.")
    return db.with_probabilities((db.probabilities >= least_reaching(cutoff)).astype(float))


def cutoff_groups(found: Itemsets, certain: Itemsets, progress: Progress = silent) -> dict[str, CutoffGroup]:
    """The itemsets that `apply_cutoff` keeps, adds and loses, from the answers before and after it.

    One that rests mostly on weak scores is no loss, as those may well be noise, so it has a group of its own.
    """
    db, both = found.task.db, compare(certain, found)
    shared, invented, missing = both.shared, both.only_left, both.only_right
    is_weak, counts = (
        weak_share(db, missing, progress=progress) > MOSTLY,
        supports(certain.task.db, missing, progress=progress),
    )
    return {
        "In both": (shared, found.expected_support[shared.positions_in(found)], shared.expected_support),
        "Invented": (invented, supports(db, invented, progress=progress), invented.expected_support),
        "Lost": (missing.take(~is_weak), missing.expected_support[~is_weak], counts[~is_weak]),
        "Weak": (missing.take(is_weak), missing.expected_support[is_weak], counts[is_weak]),
    }
