"""A default threshold for new data."""

from decimal import ROUND_FLOOR, Context

from ufim.mining import mine
from ufim.model.database import Database
from ufim.model.errors import TooManyItemsets
from ufim.model.progress import Progress, silent

_TARGET_ITEMSETS = 150
_MAX_ITEMSETS = 5_000
_TARGET_IN_A_LESSON = 10


def useful_min_count(db: Database, progress: Progress = silent) -> float:
    """A round `min_count` that gives about 150 itemsets of several items, and seldom over 5,000.

    >>> useful_min_count(Database.from_transactions([{"a": 0.9, "b": 0.8}] * 33))
    23.0
    """
    wanted = min(_TARGET_ITEMSETS, 2 * len(db.items) + 1)
    best = mine(db, top=wanted, min_len=2, progress=progress) or mine(db, top=wanted, progress=progress)
    if not best:
        return 1.0
    supports = best.expected_support
    # A support below one transaction is noise, unless all supports are that low.
    supports = supports[supports >= min(1, supports[0] / 2)]
    choices = [_rounded_down(supports[place], digits) for place in (-1, len(supports) // 4, 0) for digits in (2, 4)]
    for min_count in dict.fromkeys(choices):
        try:
            mine(db, min_count=min_count, limit=_MAX_ITEMSETS + len(db.items), progress=progress)
        except TooManyItemsets:
            continue
        return min_count
    return min(_rounded_down(1.1 * supports[0], 3), _rounded_down(db.item_supports.max(), 3))


def teaching_min_count(db: Database) -> float:
    """A round `min_count` that leaves some itemsets in a few transactions. Like the lessons, it needs no engine.

    >>> teaching_min_count(Database.from_transactions([{"a": 0.9, "b": 0.8}] * 3))
    2.0
    """
    supports = mine(db, min_count=1e-9, max_len=3, algorithm="uf-growth").expected_support[:_TARGET_IN_A_LESSON]
    return float(f"{0.9 * min(supports, default=1):.1g}")


def _rounded_down(number: float, digits: int) -> float:
    return float(Context(digits, ROUND_FLOOR).create_decimal(f"{number:.10g}"))
