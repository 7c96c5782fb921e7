"""Given itemsets, counted in any data."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from ufim.model.arrays import Floats, Mask, offsets_of
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query, names_in
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WEAK_BELOW = 0.5
MOSTLY = 0.5
"""An itemset with a higher weak share than this may be noise."""

Given = Itemsets | Iterable[Iterable[Any]]
"""A result, or lists of names."""


def supports(db: Database, itemsets: Given, *, progress: Progress = silent) -> Floats:
    """The expected supports of any itemsets, given as a result or as lists of names. An item that `db` lacks gives 0.

    >>> db = Database.from_transactions([{"a": 0.5, "b": 0.8}, {"a": 1}])
    >>> supports(db, [["a"], ["a", "b"], ["a", "z"]]).tolist()
    [1.5, 0.4, 0.0]
    """
    return counted_in(db, itemsets, progress).expected_support.copy()


def weak_share(db: Database, itemsets: Given, *, below: float = WEAK_BELOW, progress: Progress = silent) -> Floats:
    """The share of each itemset's support that comes from transactions in which one of its items is under `below`.

    >>> weak_share(Database.from_transactions([{"a": 0.25}, {"a": 0.75}]), [["a"]]).tolist()
    [0.25]
    """
    found = counted_in(db, itemsets, progress)
    if not isinstance(below, int | float) or not 0 <= below <= 1:
        raise UfimError(f"below is a probability from 0 to 1, not {below!r}.")
    strong = db.with_probabilities(db.probabilities * (db.probabilities >= least_reaching(below)))
    with np.errstate(invalid="ignore"):
        return (1 - exact_supports(strong, found, progress) / found.expected_support).clip(0, 1).round(12)


def features(db: Database, found: Itemsets, progress: Progress = silent) -> "csr_array":
    """`found.transform(db)`."""
    from ufim.engine import chance_matrix

    _check(db)
    matrix = chance_matrix(db, found, progress)
    if db.exclusive:
        matrix.data *= can_occur(db, found)[matrix.indices]
        matrix.eliminate_zeros()
    return matrix


def can_occur(db: Database, found: Itemsets) -> Mask:
    """Which itemsets hold no two items that exclude each other in this data."""
    return db.over(found.items).possible(found.offsets, found.item_ids)


def exact_supports(db: Database, found: Itemsets, progress: Progress = silent) -> Floats:
    from ufim.engine import supports

    return found.expected_support if _is_counted(db, found) else supports(db, found, progress)


def counted_in(db: Database, itemsets: Given, progress: Progress = silent) -> Itemsets:
    """The itemsets, in their order, as a result on this data. One that was mined from it stays as it is."""
    _check(db)
    if not isinstance(itemsets, Itemsets):
        return _from_names(db, itemsets, progress)
    if _is_counted(db, itemsets):
        return itemsets
    if db is itemsets.task.db and type(itemsets) is Itemsets:
        return replace(itemsets, expected_support=exact_supports(db, itemsets, progress))
    task = Task(db.over(itemsets.items), Query(top=max(1, len(itemsets))))
    return Itemsets(task, itemsets.offsets, itemsets.item_ids, exact_supports(db, itemsets, progress))


def _is_counted(db: Database, found: Itemsets) -> bool:
    return db is found.task.db and not found.approximate and type(found) is Itemsets


def _check(db: Any) -> None:
    if not isinstance(db, Database):
        raise UfimError("The data must be a Database. Make one with ufim.read, from_frame or from_transactions.")


def _from_names(db: Database, itemsets: Any, progress: Progress) -> Itemsets:
    from ufim.engine import supports

    given = list(itemsets) if isinstance(itemsets, Iterable) else [None]
    listed = [sorted(names_in(each)) for each in given if isinstance(each, Iterable) and not isinstance(each, str)]
    if len(listed) < len(given) or not all(listed):
        raise UfimError('Give itemsets as a result, or each as a list of names: [["a", "b"], ["c"]].')
    db = db.over(tuple(sorted({*db.items, *chain.from_iterable(listed)})))
    id_of = {name: at for at, name in enumerate(db.items)}
    offsets = offsets_of(np.array([len(names) for names in listed], np.int64))
    item_ids = np.array([id_of[name] for names in listed for name in names], np.int32)
    found = Itemsets(Task(db, Query(top=max(1, len(listed)))), offsets, item_ids, np.zeros(len(listed)))
    return replace(found, expected_support=supports(db, found, progress))
