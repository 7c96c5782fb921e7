"""Transactions given as Python objects, or as a matrix of probabilities."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.values import is_absent, name_of, not_a_probability, number_of
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.words import shown

_EXAMPLE = '[{"a": 0.9, "b": 0.8}, ["a", "c"]]'
_CONTAINERS = (tuple, list, set, frozenset, dict)
_IS_A_MATRIX = "For a matrix of probabilities, with a column for each item, use Database.from_matrix."


def from_transactions(transactions: Iterable[Any]) -> Database:
    if hasattr(transactions, "columns"):
        raise UfimError("This is a data frame. Use Database.from_frame.")
    if hasattr(transactions, "tocoo") or _is_matrix_of_chances(transactions):
        raise UfimError(_IS_A_MATRIX)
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
            if chance < 0 or chance > 1:
                raise UfimError(f"Transaction {number}: {not_a_probability(item, given)}")
            if not is_absent(item):
                rows.append(number - 1)
                codes.append(code_of.setdefault(name_of(item), len(code_of)))
                chances.append(chance)
    cells = np.array(rows, np.int64), np.array(codes, np.int64), np.nan_to_num(chances)
    db = Database.from_cells(number, list(code_of), *cells)
    repeats = np.count_nonzero(cells[2]) - len(db.item_ids)
    return db.with_notes(
        *[f"Repeats of an item within a transaction, each keeping its highest probability: {repeats:,}."]
        * bool(repeats)
    )


def from_matrix(matrix: Any, items: Sequence[Any] | None) -> Database:
    if hasattr(matrix, "columns"):
        raise UfimError("This is a data frame. Use Database.from_frame.")
    try:
        matrix = matrix.tocsr().tocoo() if hasattr(matrix, "tocoo") else np.asarray(matrix)
    except ValueError:
        raise UfimError("The rows of the matrix differ in length.") from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise UfimError("A matrix has numbers, with a row for each transaction and a column for each item.")
    names = list(map(name_of, range(matrix.shape[1]) if items is None else items))
    if len(names) != matrix.shape[1] or len(set(names)) < len(names) or not all(names):
        raise UfimError(f"The matrix has {matrix.shape[1]:,} columns, so items= needs as many different names.")
    rows, columns = (matrix.row, matrix.col) if hasattr(matrix, "tocoo") else np.nonzero(matrix)
    values = matrix.data if hasattr(matrix, "tocoo") else matrix[rows, columns]
    if values.dtype.kind == "f" and values.dtype.itemsize < 8:  # by way of text, so that a float32's 0.7 is 0.7
        values = pl.Series(values).cast(pl.String).cast(pl.Float64).to_numpy()
    chances = np.nan_to_num(values.astype(float), posinf=math.inf)
    if len(bad := np.flatnonzero((chances < 0) | (chances > 1))):
        raise UfimError(f"Row {rows[bad[0]] + 1}: {not_a_probability(names[columns[bad[0]]], chances[bad[0]])}")
    return Database.from_cells(matrix.shape[0], names, rows, columns, chances)


def _is_matrix_of_chances(rows: Any) -> bool:
    is_matrix = isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "biuf"
    return is_matrix and rows.size > 0 and not ((rows < 0) | (rows > 1)).any()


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
        if isinstance(pair[0], float | np.floating) and 0 < pair[0] < 1:
            raise UfimError(f"Transaction {number}: {shown(pair[0])} stands where an item should. {_IS_A_MATRIX}")
    return pairs
