"""Choose an algorithm and run it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.feasibility import is_impossible
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import DEFAULT_LIMIT, Query
from ufim.model.task import Task

_NAMES_IN_A_NOTE = 12


def mine(
    db: Database,
    *,
    min_support: float | None = None,
    min_count: float | None = None,
    top: int | None = None,
    min_probability: float | None = None,
    maximal: bool = False,
    where: str | None = None,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    min_len: int = 1,
    max_len: int | None = None,
    limit: int = DEFAULT_LIMIT,
    exclusive: Any = None,
    algorithm: str = "auto",
    progress: Progress = silent,
) -> Itemsets:
    """Find the frequent itemsets. Give exactly one of `min_support`, `min_count` and `top`.

    Args:
        min_support: The threshold as a share of the transactions, in (0, 1].
        min_count: The threshold in transactions, the papers' minsup.
        top: How many itemsets of highest expected support to find.
        min_probability: Call an itemset frequent when it reaches the threshold with this probability.
        maximal: Keep only the itemsets that have no frequent and valid superset.
        where: Constraints on the items' attributes, such as `"sum(price) < 20 and any(aisle == 'toys')"`.
        include: Items that every itemset must hold.
        exclude: Items that no itemset may hold.
        min_len: The fewest items in an itemset.
        max_len: The most items in an itemset.
        limit: Refuse to find more itemsets than this.
        exclusive: Groups of items that never occur together, as `Database.with_exclusive` takes them.
        algorithm: `"auto"` for the compiled engine, or the name of a published algorithm.
        progress: Called with the share done and a description. Raising in it cancels the run.

    >>> db = Database.from_transactions([{"a": 0.9, "b": 0.8}, {"a": 0.5, "b": 1.0}])
    >>> list(mine(db, min_count=1))
    [('b',), ('a',), ('a', 'b')]
    """
    query = Query(
        min_support=min_support,
        min_count=min_count,
        top=top,
        min_probability=min_probability,
        maximal=maximal,
        where=where,
        include=include,
        exclude=exclude,
        min_len=min_len,
        max_len=max_len,
        limit=limit,
    )
    return answer(Task(db, query, exclusive), algorithm, progress)


def answer(task: Task, algorithm: str = "auto", progress: Progress = silent) -> Itemsets:
    """`mine`, for a query that is already applied to its data."""
    # Each half is imported late: lessons never pay for Numba, nor the engine for textbook/.
    if str(algorithm).lower() == "auto":
        from ufim.engine import search

        found = search(task, progress)
    else:
        from ufim.textbook import run

        found = run(algorithm, task, progress)
        found = found if found.task is task else _within_conditions(found, task, progress)
    return annotated(replace(found, measure=_measure))


def _within_conditions(maximal: Itemsets, task: Task, progress: Progress) -> Itemsets:
    """The answer to a task, from the maximal itemsets that were found without its conditions."""
    from ufim.engine import in_order, supports

    valid = maximal_valid_subsets(replace(maximal, task=task), task.query.limit, progress)
    valid = in_order(replace(valid, expected_support=supports(task.db, valid, progress)), progress)
    note = f"{maximal.algorithm} takes no conditions, so the engine applied them to its itemsets afterwards."
    return replace(
        valid, algorithm=maximal.algorithm, approximate=maximal.approximate, work=maximal.work, notes=(note,)
    )


def maximal_valid_subsets(itemsets: Itemsets, limit: int, progress: Progress) -> Itemsets:
    """These are the maximal itemsets of a database that has the given ones as its transactions."""
    from ufim.engine import search

    task, certain = itemsets.task, np.ones(len(itemsets.item_ids))
    db = Database(itemsets.items, itemsets.offsets, itemsets.item_ids, certain, task.db.attributes)
    query = replace(task.query, min_support=None, min_count=1, min_probability=None, limit=limit)
    return replace(search(Task(db, query), progress), task=task)


def annotated(found: Itemsets) -> Itemsets:
    """The result with notes on what a user might otherwise wonder about."""
    notes = list(found.notes)
    if lacking := found.task.items_without_attribute():
        more = f" and {len(lacking) - _NAMES_IN_A_NOTE:,} more" if len(lacking) > _NAMES_IN_A_NOTE else ""
        notes.append(f"Left out for lack of an attribute value: {', '.join(lacking[:_NAMES_IN_A_NOTE])}{more}.")
    if not len(found):
        notes.append(_why_empty(found.task))
    return replace(found, notes=tuple(notes))


def _why_empty(task: Task) -> str:
    supports = task.db.item_supports
    if not supports.any():
        return "The data holds no items."
    best = int(supports.argmax())
    highest = (
        f"The highest item support is {supports[best]:.6g} ({supports[best] / task.db.total_weight:.2%}), "
        f'of "{task.db.items[best]}".'
    )
    if is_impossible(task.condition, np.arange(len(supports))):
        return "No itemset of these items can meet all the conditions at once. Loosen them."
    if task.query.top is not None:
        return "No itemset that occurs is valid. Loosen the conditions."
    if task.query.restricts and supports[best] >= task.least_support:
        return f"No itemset is both frequent and valid. Loosen the conditions, or lower the threshold. {highest}"
    return f"No itemset is frequent. Lower the threshold. {highest}"


def _measure(found: Itemsets) -> tuple[Floats, Ints]:
    from ufim.engine import probabilities

    return probabilities(found)
