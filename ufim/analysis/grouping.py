"""Transactions in groups, by columns of `db.info` or by parts of their time."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError, suggestion
from ufim.model.query import names_in

if TYPE_CHECKING:
    import polars as pl

TIME_PARTS = ("hour", "weekday", "date", "week", "month")
NO_VALUE = "(no value)"
FEW_VALUES = 50

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_CONFIDENCE = 0.95
_MOST_PERIODS = 100

Columns = str | Iterable[str] | None


@dataclass(frozen=True)
class Grouping:
    columns: tuple[str, ...]
    codes: Ints
    """Each transaction's group, numbered from 0 in the order of the values."""
    values: pl.DataFrame
    """A row for each group."""

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    @property
    def title(self) -> str:
        """The columns, in a sentence."""
        *others, last = self.columns
        return f"{', '.join(others)} and {last}" if others else last

    @property
    def labels(self) -> list[str]:
        return [", ".join(map(_label, row)) for row in self.values.iter_rows()]


def group_by(db: Database, columns: Columns) -> Grouping:
    """A group for each combination of values, and a missing value counts as one. No columns make one group."""
    import polars as pl

    names = names_in(columns)
    if not names:
        return Grouping((), np.zeros(len(db), np.int64), pl.DataFrame())
    table = pl.DataFrame([_column(db, name).alias(str(at)) for at, name in enumerate(names)])
    values = table.unique().sort(table.columns, nulls_last=True)
    codes = table.join(values.with_row_index("code"), table.columns, nulls_equal=True, maintain_order="left")["code"]
    return Grouping(names, codes.to_numpy().astype(np.int64), values)


def clusters_of(db: Database, columns: Columns) -> Grouping | None:
    """As `group_by`, but a transaction with a missing value, such as a guest's order, is a cluster of its own."""
    import polars as pl

    groups = group_by(db, columns)
    if not groups.columns:
        return None
    is_alone = groups.values.select(pl.any_horizontal(pl.all().is_null())).to_series().to_numpy()[groups.codes]
    keys, codes = np.unique(np.where(is_alone, -1 - np.arange(len(db)), groups.codes), return_inverse=True)
    if len(keys) < 2:
        raise UfimError(f"All transactions have the same {groups.title}, so they are one cluster. Choose a finer one.")
    return Grouping(groups.columns, codes, groups.values.clear())


def grouping_columns(db: Database) -> list[str]:
    """The names that put some transactions together, but not all."""
    columns = [column.name for column in db.info if 1 < column.n_unique() < len(db)]
    return columns + [part for part in TIME_PARTS if part not in db.info.columns and _varies(db, part)]


def usual_strata(db: Database) -> list[str]:
    """The columns of few values, fewest first, as far as the strata still average 20 transactions."""
    counts = {column.name: column.n_unique() for column in db.info if not column.dtype.is_temporal()}
    chosen: list[str] = []
    for name in sorted((name for name in counts if 1 < counts[name] <= FEW_VALUES), key=counts.__getitem__):
        if 20 * len(group_by(db, [*chosen, name]).values) <= len(db):
            chosen.append(name)
    return chosen


def usual_period(db: Database) -> str | None:
    """The finest part of the time in which a course over time can be drawn."""
    fitting = (part for part in ("date", "week", "month") if _varies(db, part))
    return next((part for part in fitting if part == "month" or _column(db, part).n_unique() <= _MOST_PERIODS), None)


def interval_width(units: Any) -> Floats:
    """How many standard errors a 95% interval reaches to each side, given so many independent units."""
    from scipy.special import stdtrit

    return stdtrit(np.subtract(units, 1), (1 + _CONFIDENCE) / 2)


def check_unweighted(db: Database) -> None:
    if db.weights is not None:
        raise UfimError("A test needs transactions that each count once, which those of a fading window do not.")


def _varies(db: Database, part: str) -> bool:
    try:
        return 1 < _column(db, part).n_unique() < len(db)
    except UfimError:
        return False


def _column(db: Database, name: str) -> pl.Series:
    import polars as pl

    from ufim.formats.times import as_times

    if name in db.info.columns:
        return db.info[name].fill_nan(None) if db.info[name].dtype.is_float() else db.info[name]
    if name not in TIME_PARTS:
        known = [*db.info.columns, *(TIME_PARTS if db.batch_keys is not None else ())]
        listed = f"The columns are: {', '.join(known)}." if known else "It has only items."
        raise UfimError(f'The transactions have no column "{name}".{suggestion(name, known)} {listed}')
    if db.batch_keys is None:
        raise UfimError(f'"{name}" is a part of the time, and the data has none. Name its column with batch=.')
    times = as_times(db.batch_keys).dt
    if name == "weekday":
        return pl.Series(_WEEKDAYS, dtype=pl.Enum(_WEEKDAYS)).gather(times.weekday() - 1)
    if name == "month":
        return times.strftime("%Y-%m")
    return times.hour() if name == "hour" else times.truncate("1w" if name == "week" else "1d").dt.date()


def _label(value: Any) -> str:
    return NO_VALUE if value is None else str(value).removesuffix(".0" * isinstance(value, float))
