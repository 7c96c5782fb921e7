"""A few itemsets that speak for a whole result."""

from numbers import Integral

import numpy as np

from ufim.analysis.counting import Given, counted_in
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent


def summarise(db: Database, found: Given, k: int = 30, *, progress: Progress = silent) -> Itemsets:
    """The k itemsets that together explain most of the data, best first. Fewer, if the others add nothing.

    The column `gain` is the number of cells that an itemset explains and those before it do not. `coverage` is the
    share of all cells explained so far.

    >>> import ufim
    >>> db = Database.from_transactions([["a", "b", "c"]] * 3 + [["x", "y"]] * 2)
    >>> list(summarise(db, ufim.mine(db, min_count=2)))
    [('a', 'b', 'c'), ('x', 'y')]
    """
    from ufim.engine import greedy_cover

    if not isinstance(k, Integral) or isinstance(k, bool) or k < 1:
        raise UfimError(f"The size of a summary must be a whole number of 1 or more, not {k!r}.")
    result = counted_in(db, found, progress)
    chosen = greedy_cover(result.task.db, result, int(k), progress)
    gains = np.array(list(chosen.values()), float)
    summary = result.take(np.array(list(chosen), np.int64))
    return summary.with_columns(gain=gains, coverage=gains.cumsum() / db.item_supports.sum())
