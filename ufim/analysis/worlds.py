"""The possible worlds of a tiny database: every way that its uncertain cells can turn out."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ufim.model.arrays import Floats, Ints, Mask, row_of_cell
from ufim.model.database import Database
from ufim.model.errors import UfimError

_MOST_CELLS = 8


def possible_worlds(db: Database, names: Sequence[str]) -> tuple[Mask, Floats, Ints]:
    """For each world: which cells are present, its probability, and the support of the itemset in it.

    >>> present, chances, supports = possible_worlds(Database.from_transactions([{"a": 0.75}, ["a"]]), ["a"])
    >>> chances.tolist(), supports.tolist()
    ([0.25, 0.75], [1, 2])
    """
    if len(db.item_ids) > _MOST_CELLS:
        raise UfimError(f"Possible worlds are listed for at most {_MOST_CELLS} cells, as each cell doubles them.")
    present = np.array(list(product(*([True] if p == 1 else [True, False] for p in db.probabilities))), bool)
    # In one transaction, at most one item of an exclusive group is present. Any other item is a group of its own.
    groups = np.c_[row_of_cell(db.offsets), db.exclusive_codes[db.item_ids]]
    chances = np.ones(len(present))
    for group in np.unique(groups, axis=0):
        cells = (groups == group).all(axis=1)
        own, n_present = db.probabilities[cells], present[:, cells].sum(axis=1)
        chances *= np.select([n_present == 0, n_present == 1], [max(1 - own.sum(), 0), present[:, cells] @ own])
    wanted = np.isin(db.item_ids, db.ids_of(names))
    in_transaction = row_of_cell(db.offsets)[:, None] == np.arange(len(db))
    supports = ((present & wanted).astype(int) @ in_transaction == len(names)).sum(axis=1)
    order = np.lexsort((-chances, supports))
    return present[order], chances[order], supports[order]
