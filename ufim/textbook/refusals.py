"""Refusing early what a published algorithm, which lists every frequent itemset, could not finish."""

import math
from dataclasses import replace

import numpy as np

from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.query import DEFAULT_LIMIT
from ufim.model.task import Task


def refuse_subsets_of(length: int, task: Task) -> None:
    """Refuse now if listing the subsets of one frequent itemset of this length would pass the limit later."""
    sizes = range(1, min(length, task.query.max_len or length) + 1)
    if sum(math.comb(length, size) for size in sizes) > most_listed(task):
        raise too_many(task)


def refuse_long_transaction(task: Task) -> None:
    """Look for a long frequent itemset in the fullest transaction: level by level, it would be met far too late."""
    db = task.db
    if not len(db.item_ids):
        return
    row = int(np.diff(np.r_[0, db.probabilities.cumsum()][db.offsets]).argmax())
    cells = slice(db.offsets[row], db.offsets[row + 1])
    ids = db.item_ids[cells][np.lexsort((-db.item_supports[db.item_ids[cells]], -db.probabilities[cells]))]
    for length in range(1, len(ids) + 1):
        rows, chances = db.chances_of(ids[:length])
        if task.query.min_probability is not None:
            chances = np.floor(chances)  # Certain occurrences are enough for any min_probability.
        if chances @ db.row_weights[rows] < task.least_support:
            return
        refuse_subsets_of(length, task)


def _is_filtered(task: Task) -> bool:
    query = task.query
    return query.maximal or replace(query, max_len=None).restricts


def most_listed(task: Task) -> int:
    """`limit` is on the answer, so an algorithm that filters afterwards may list more on its way there."""
    return max(task.query.limit, DEFAULT_LIMIT) if _is_filtered(task) else task.query.limit


def too_many(task: Task) -> UfimError:
    if not _is_filtered(task):
        return TooManyItemsets(task.query.limit)
    return UfimError(
        f"This algorithm would go through more than {most_listed(task):,} frequent itemsets before it filters them. "
        'Raise the threshold, set max_len, or use the algorithm "auto", which filters as it searches.'
    )
