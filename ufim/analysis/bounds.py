"""Where a constraint's bound can usefully lie, and how many itemsets survive as it moves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ufim.model.arrays import Floats, Ints, Mask, Values, as_texts
from ufim.model.conditions import allowed
from ufim.model.constraints import Constraint
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.predicates import Comparison, Logic, joined, leaves
from ufim.model.where import Formula, condition_of, with_leaf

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
    elif aggregate == "range":
        values = values - values.min()
    low, high = float(values.min()), float(values.max())
    # Values far from zero, such as years, need more digits to differ.
    digits = 2 + int(np.log10(max(abs(low), abs(high)) / (high - low))) if high > low else 2
    quantiles = np.quantile(values, np.linspace(0, 1, _QUANTILE_STOPS), method="nearest")
    stops = {float(f"{value:.{max(digits, 2)}g}") for value in np.r_[np.linspace(low, high, _EVEN_STOPS), quantiles]}
    return sorted({float(f"{end:.12g}") for end in (low, high)} | {stop for stop in stops if low < stop < high})


def with_median_bound(db: Database, constraint: Constraint) -> Constraint:
    """The constraint with a bound near the attribute's median, so that it keeps some items and not all."""
    values = occurring_values(db, constraint.attribute)
    middle = np.median(values) - (values.min() if constraint.aggregate == "range" else 0) if len(values) else 0
    middle *= 2 if constraint.aggregate == "sum" else 1
    stops = slider_bounds(db, constraint.aggregate, constraint.attribute)
    return replace(constraint, bound=min(stops, key=lambda stop: abs(stop - middle)))


def is_true_or_false(column: Values) -> bool:
    return column.dtype != object and bool(np.isin(column[~np.isnan(column)], (0, 1)).all())


def common_values(db: Database, name: str) -> list[str]:
    """A column's values as text, by the falling support of their items."""
    supports: Counter[str] = Counter()
    for value, support in zip(as_texts(db.item_columns[name]).tolist(), db.item_supports.tolist(), strict=True):
        supports[value] += support
    return [value for value, _ in supports.most_common() if value is not None]


def usual_comparison(db: Database, name: str) -> Comparison:
    """A test of this column that some items pass: its commonest category, true, or up to its median."""
    column = db.item_columns[name]
    if column.dtype == object:
        return Comparison(name, "==", (next(iter(common_values(db, name)), ""),))
    if is_true_or_false(column):
        return Comparison(name, "")
    return Comparison(name, "<=", (with_median_bound(db, Constraint("max", name, "<=", 0)).bound,))


def satisfying(found: Itemsets, parts: Sequence[Formula]) -> Mask:
    """Which itemsets meet all these parts of a constraint."""
    return allowed(condition_of(joined("and", parts), found.task.db.item_columns), found.offsets, found.item_ids)


def deciding(found: Itemsets, formula: Formula, at: int) -> tuple[Itemsets, int]:
    """The itemsets whose validity rests on one leaf of a formula without `not`, and how many are valid without it."""
    leaf = leaves(formula)[at]
    if_met, if_unmet = (satisfying(found, [with_leaf(formula, at, Logic(word, ()))]) for word in ("and", "or"))
    has_value = ~np.isnan(leaf.values(found.task.db.item_columns, found.offsets, found.item_ids))
    return found.take(if_met & ~if_unmet & has_value), int((if_unmet & has_value).sum())


def sweep(found: Itemsets, constraint: Constraint) -> tuple[Floats, Ints]:
    """Bounds at which the count changes (at most a few hundred of them), and how many itemsets would meet each."""
    values = constraint.values(found.task.db.item_columns, found.offsets, found.item_ids)
    values = np.sort(values[~np.isnan(values)])
    bounds = np.unique(values[np.linspace(0, len(values) - 1, min(len(values), _POINTS_IN_A_SWEEP)).astype(int)])
    if constraint.is_whole:
        bounds = np.arange(values.max(initial=0) + 2)
    elif len(bounds):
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
