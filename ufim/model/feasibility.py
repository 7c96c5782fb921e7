"""Whether budgets contradict each other, as `sum(w) >= 100` and `sum(w) <= 99` do.

Each budget alone can be met, so a search would try every itemset. But a weighted sum of budgets is a budget too, and
one that no itemset meets proves the contradiction (Farkas's lemma).
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ufim.model.arrays import Floats, Ints
from ufim.model.conditions import Budget, Condition
from ufim.model.predicates import Logic, split

_DECIMALS = 4
_MARGIN = 1e-11
_MAX_STEPS = 5_000


def is_impossible(condition: Condition, ids: Ints, given: Sequence[Budget] = ()) -> bool:
    """`contradict`, for any condition together with the `given` budgets. An `or` is impossible if each part is."""
    parts = split("and", condition)
    budgets = [*given, *(part for part in parts if isinstance(part, Budget))]
    choices = (part.parts for part in parts if isinstance(part, Logic))
    return contradict(budgets, ids) or any(all(is_impossible(each, ids, budgets) for each in one) for one in choices)


def contradict(budgets: Sequence[Budget], ids: Ints) -> bool:
    """True proves that no itemset of these items meets all the budgets. False proves nothing: that is NP-hard.

    >>> weights = np.arange(1.0, 61)
    >>> contradict([Budget(-weights, -100), Budget(weights, 99)], np.arange(60))
    True
    """
    for budget in budgets:
        ids = ids[np.isfinite(budget.costs[ids])]
    budgets = [Budget(budget.costs[ids], budget.limit) for budget in budgets]
    if not budgets or np.all([budget.costs <= budget.limit for budget in budgets], axis=0).any():
        return False  # one item alone is valid
    not_empty = Budget(-np.ones(len(ids)), -1)
    budgets = [*map(_in_whole_steps, budgets), not_empty]
    # Exact opposites, such as > 100 and <= 100, miss each other by less than a search for weights can tell.
    if any(np.minimum(a.costs + b.costs, 0).sum() > a.limit + b.limit for a, b in combinations(budgets, 2)):
        return True
    costs, limits = np.array([each.costs for each in budgets]), np.array([each.limit for each in budgets])
    scales = np.abs(costs).sum(axis=1) + np.abs(limits) + math.ulp(0)
    return _has_unmet_weighted_sum(costs / scales[:, None], limits / scales)


def _in_whole_steps(budget: Budget) -> Budget:
    """Where all costs are multiples of one step, so is their sum: with whole numbers, `< 100` is `<= 99`."""
    if np.abs(budget.costs).sum() + abs(budget.limit) > 1e9:
        return budget
    scaled = budget.costs * 10**_DECIMALS
    whole = scaled.round()
    step = int(np.gcd.reduce(whole.astype(np.int64)))
    if not step or np.abs(scaled - whole).sum() > 0.5:
        return budget
    limit = math.floor(budget.limit * 10**_DECIMALS - np.minimum(scaled - whole, 0).sum())
    return Budget(whole, limit // step * step)


def _has_unmet_weighted_sum(costs: Floats, limits: Floats) -> bool:
    """Search for the weights by the ellipsoid method. `costs` has a row for each budget, and there are two or more."""
    n = len(limits)
    weights, axes, total_excess = np.ones(n), np.eye(n) * math.sqrt(n), np.zeros(n)
    for _ in range(min(50 * n * n, _MAX_STEPS)):
        if weights.min() < 0:
            uphill = (weights < 0).astype(float)
        else:
            uphill = costs @ (weights @ costs < 0) - limits  # each budget's excess, for the sum's cheapest itemset
            if weights @ uphill > _MARGIN * weights.sum():
                return True
            total_excess += uphill
            if uphill.max() <= 0 or total_excess.max() <= 0:
                return False  # an itemset, or an average of some, meets every budget, and so every weighted sum
        direction = uphill @ axes
        direction /= np.linalg.norm(direction) or 1
        move = axes @ direction
        weights = weights + move / (n + 1)
        axes = n / math.sqrt(n * n - 1) * (axes - (1 - math.sqrt((n - 1) / (n + 1))) * np.outer(move, direction))
    return False
