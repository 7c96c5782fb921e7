"""Whether an itemset's share differs between two groups of transactions by more than chance."""

from typing import Any, NamedTuple, Self

import numpy as np

from ufim.model.arrays import Floats
from ufim.model.pearson import ROUNDING, upper_tail


class Sums(NamedTuple):
    """A group's number of transactions, and for each itemset the sums of its chances, their squares and their cubes."""

    transactions: Any
    total: Floats
    squares: Floats
    cubes: Floats

    @classmethod
    def of_supports(cls, transactions: Any, supports: Floats) -> Self:
        """From expected supports alone. Certain data varies most, so a test then errs towards "no difference"."""
        return cls(transactions, supports, supports, supports)


def difference_p_values(group: Sums, other: Sums, design_effect: Any = 1.0) -> Floats:
    """Two-sided p-values, where chance means that the transactions were dealt to the two groups at random.

    The groups must have no transaction in common. `design_effect` is the factor by which clusters raise the variance.

    >>> before, after = Sums.of_supports(200, np.array([40.0, 40.0])), Sums.of_supports(100, np.array([22.0, 2.0]))
    >>> (difference_p_values(after, before) < 0.001).tolist()
    [False, True]
    """
    n, total, squares, cubes = (np.add(ours, theirs, dtype=float) for ours, theirs in zip(group, other, strict=True))
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, part = total / n, group.transactions / n
        spread = np.where(squares - total * mean > ROUNDING * squares, squares - total * mean, 0)
        lean = cubes - 3 * mean * squares + 2 * total * mean**2
        variance = np.where(n > 1, n * part * (1 - part) * spread / (n - 1), 0)
        third = np.where(n > 2, n**2 * part * (1 - part) * (1 - 2 * part) * lean / ((n - 1) * (n - 2)), 0)
    excess = group.total - part * total
    return np.minimum(1, 2 * upper_tail(np.abs(excess), variance, np.sign(excess) * third, design_effect))
