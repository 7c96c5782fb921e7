"""Transactions given as Python objects, turned into checked cells."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ufim.model.arrays import Floats, Ints
from ufim.model.errors import UfimError


def cells_of(transactions: Iterable[Any]) -> tuple[int, list[str], Ints, Ints, Floats]:
    """The arguments of `Database.from_cells`."""
    code_of: dict[str, int] = {}
    rows, codes, chances = [], [], []
    number = 0
    for number, transaction in enumerate(transactions, 1):
        pairs = transaction.items() if isinstance(transaction, Mapping) else ((item, 1.0) for item in transaction)
        for item, chance in pairs:
            if not 0 <= chance <= 1:
                raise UfimError(f'Transaction {number}: "{item}" has the probability {chance}, outside 0 to 1.')
            rows.append(number - 1)
            codes.append(code_of.setdefault(str(item), len(code_of)))
            chances.append(chance)
    return number, list(code_of), np.array(rows, np.int64), np.array(codes, np.int64), np.array(chances, np.float64)
