"""Where a constraint's bound can usefully lie, and how many itemsets survive as it moves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ufim.model.arrays import Floats, Ints, Mask
from ufim.model.conditions import allowed
from ufim.model.constraints import Constraint
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.predicates import joined
from ufim.model.where import Formula, condition_of

_EVEN_STOPS, _QUANTILE_STOPS = 21, 41
_ITEMS_IN_A_SUM = 4
_POINTS_IN_A_SWEEP = 200


def occurring_values(db: Database, attribute: str) -> Floats:
    """The attribute's values over the items that occur and have one."""
    values = db.attributes[attribute][db.item_supports > 0]
    return values[~np.isnan(values)]


def slider_bounds(db: Database, aggregate: str, attribute: str) -> list[float]:
    """Round bounds across the aggregate's range, closer together where many items' values lie."""
    values = occurring_values(db, attribute)
    if not len(values):
        return [0.0]
    if aggregate == "sum":
        values = np.outer(values, np.arange(1, _ITEMS_IN_A_SUM + 1)).ravel()
    low, high = float(values.min()), float(values.max())
    # Values far from zero, such as years, need more digits to differ.
    digits = 2 + int(np.log10(max(abs(low), abs(high)) / (high - low))) if high > low else 2
    quantiles = np.quantile(values, np.linspace(0, 1, _QUANTILE_STOPS), method="nearest")
    stops = {float(f"{value:.{max(digits, 2)}g}") for value in np.r_[np.linspace(low, high, _EVEN_STOPS), quantiles]}
    return sorted({float(f"{end:.12g}") for end in (low, high)} | {stop for stop in stops if low < stop < high})


def with_median_bound(db: Database, constraint: Constraint) -> Constraint:
    """The constraint with a bound near the attribute's median, so that it keeps some items and not all."""
    values = occurring_values(db, constraint.attribute)
    middle = (np.median(values) if len(values) else 0) * (2 if constraint.aggregate == "sum" else 1)
    stops = slider_bounds(db, constraint.aggregate, constraint.attribute)
    return replace(constraint, bound=min(stops, key=lambda stop: abs(stop - middle)))


def satisfying(found: Itemsets, parts: Sequence[Formula]) -> Mask:
    """Which itemsets meet all these parts of a constraint."""
    return allowed(condition_of(joined("and", parts), found.task.db.item_columns), found.offsets, found.item_ids)


def removed_by_each(found: Itemsets, parts: Sequence[Formula]) -> list[tuple[int, int]]:
    """For each part, how many of the itemsets it removes, and how many of those no other part does."""
    broken = np.array([~satisfying(found, [part]) for part in parts], bool).reshape(len(parts), len(found))
    breaks_one = broken.sum(axis=0) == 1
    return [(int(each.sum()), int((each & breaks_one).sum())) for each in broken]


def sweep(found: Itemsets, constraint: Constraint) -> tuple[Floats, Ints]:
    """Bounds at which the count changes (at most a few hundred of them), and how many itemsets would meet each."""
    values = constraint.values(found.task.db.item_columns, found.offsets, found.item_ids)
    values = np.sort(values[~np.isnan(values)])
    bounds = np.unique(values[np.linspace(0, len(values) - 1, min(len(values), _POINTS_IN_A_SWEEP)).astype(int)])
    if len(bounds):
        # A step beyond each end shows the first and last counts. Positive values stay positive, for a logarithmic axis.
        beyond = (bounds[-1] - bounds[0]) / 12 or 1
        bounds = np.r_[
            bounds[0] - (min(beyond, bounds[0] / 4) if bounds[0] > 0 else beyond), bounds, bounds[-1] + beyond
        ]
    if constraint.operator in ("==", "!="):
        equal = np.searchsorted(values, bounds, "right") - np.searchsorted(values, bounds)
        return bounds, equal if constraint.operator == "==" else len(values) - equal
    below = np.searchsorted(values, bounds, "right" if constraint.operator in ("<=", ">") else "left")
    return bounds, below if constraint.is_upper_bound else len(values) - below
