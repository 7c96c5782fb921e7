"""Transactions given as Python objects, turned into checked cells."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ufim.model.arrays import Floats, Ints
from ufim.model.errors import UfimError
from ufim.model.values import is_absent, name_of, not_a_probability, number_of, shown

_EXAMPLE = '[{"a": 0.9, "b": 0.8}, ["a", "c"]]'
_CONTAINERS = (tuple, list, set, frozenset, dict)


def cells_of(transactions: Iterable[Any]) -> tuple[int, list[str], Ints, Ints, Floats]:
    """The arguments of `Database.from_cells`."""
    if hasattr(transactions, "columns"):
        raise UfimError("This is a data frame. Use Database.from_frame.")
    if not isinstance(transactions, Iterable) or isinstance(transactions, str | bytes):
        raise UfimError(f"Give a list of transactions, such as {_EXAMPLE}. For a file, use ufim.read.")
    code_of: dict[str, int] = {}
    rows, codes, chances = [], [], []
    number = 0
    for number, transaction in enumerate(
        transactions.values() if isinstance(transactions, Mapping) else transactions, 1
    ):
        for item, given in _pairs(transaction, number):
            chance = given if type(given) is float else number_of(given)
            if chance is None or chance < 0 or chance > 1:
                raise UfimError(f"Transaction {number}: {not_a_probability(item, given)}")
            if not is_absent(item):
                rows.append(number - 1)
                codes.append(code_of.setdefault(name_of(item), len(code_of)))
                chances.append(chance)
    return number, list(code_of), np.array(rows, np.int64), np.array(codes, np.int64), np.nan_to_num(chances)


def _pairs(transaction: Any, number: int) -> Iterable[Any]:
    if isinstance(transaction, Mapping):
        return transaction.items()
    if isinstance(transaction, str | bytes) or not isinstance(transaction, Iterable):
        raise UfimError(
            f"Transaction {number} is {shown(transaction)}. Each must be a list of items, or a mapping of item to "
            f"probability, as in {_EXAMPLE}."
        )
    pairs = [each if isinstance(each, _CONTAINERS) else (each, 1.0) for each in transaction]
    for pair in pairs:
        if len(pair) != 2 or not isinstance(pair, tuple | list):
            raise UfimError(f"Transaction {number}: {shown(pair)} is neither an item nor an (item, probability) pair.")
    return pairs
