"""A database cut into the batches of a stream."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from ufim.model.arrays import Ints
from ufim.model.errors import UfimError
from ufim.model.values import name_of, shown

if TYPE_CHECKING:
    import polars as pl

    from ufim.model.database import Database

PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
LONG_GAP = 100
"""Without a window to go by, a gap of more periods than this becomes one batch."""

_A_MONDAY = datetime(1970, 1, 5)


@dataclass(frozen=True, eq=False, repr=False)
class Batches(Sequence["Database"]):
    """A sequence of databases, each made when it is asked for."""

    db: Database
    order: Ints
    """The transactions in time order. Batch i owns `order[bounds[i]:bounds[i + 1]]`."""
    bounds: Ints
    names: Sequence[str]
    spans: Ints
    """How many periods each batch stands for: 1, but for a long gap."""

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, chosen: Any) -> Any:
        at = range(len(self))[chosen]
        if isinstance(at, range):
            return [self[each] for each in at]
        batch = self.db.take(self.order[self.bounds[at] : self.bounds[at + 1]])
        return replace(batch, name=self.names[at], span=int(self.spans[at]), notes=self._notes(at))

    def __repr__(self) -> str:
        return f"<Batches: {len(self):,} of {len(self.db):,} transactions>"

    @property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(note for at in np.flatnonzero(self.spans > 1).tolist() for note in self._notes(at))

    def _notes(self, at: int) -> tuple[str, ...]:
        if self.spans[at] == 1:
            return ()
        return (f"No transactions in the {self.spans[at]:,} periods from {self.names[at]}: crossed in one step.",)


def check_cut(size: int | None, period: str | None) -> None:
    if size is not None and period is not None:
        raise UfimError("Cut batches by size or by period, not by both.")
    if size is not None and (not isinstance(size, Integral) or isinstance(size, bool) or size < 1):
        raise UfimError(f"The batch size must be a whole number of 1 or more, not {size!r}.")
    if period is not None and str(period).lower() not in PERIODS:
        raise UfimError(f"The period must be hour, day or week, not {shown(period)}.")


def cut(db: Database, size: int | None, period: str | None, window: int | None) -> Batches:
    """See `Database.batches`."""
    check_cut(size, period)
    keys = db.batch_keys
    if size is not None:
        timed = keys is not None and (keys.dtype.is_temporal() or keys.dtype.is_numeric())
        order = np.argsort(keys.to_numpy(), kind="stable") if keys is not None and timed else np.arange(len(db))
        bounds = np.r_[np.arange(0, len(db), min(size, len(db) or 1)), len(db)]
        return Batches(db, order, bounds, list(map(str, range(1, len(bounds)))), np.ones(len(bounds) - 1, np.int64))
    if keys is None:
        raise UfimError("The data has no batch or time column. Give a batch size, or name a column with batch=.")
    if keys.has_nulls():
        lacking = db.label(keys.is_null().arg_true()[0])
        raise UfimError(f"Transaction {shown(lacking)} has no batch or time. Fill it in, or give a batch size.")
    return _by_key(db, keys) if period is None else _by_period(db, keys, period.lower(), window or LONG_GAP)


def _by_key(db: Database, keys: pl.Series) -> Batches:
    """Times and numbers rise. Names keep the order in which they first appear."""
    distinct = keys.unique(maintain_order=True)
    if keys.dtype.is_temporal() or keys.dtype.is_numeric():
        distinct = distinct.sort()
    ranks = keys.replace_strict(distinct, np.arange(len(distinct))).to_numpy() if len(db) else np.zeros(0, np.int64)
    order = np.argsort(ranks, kind="stable")
    names = [name_of(key) for key in distinct]
    if keys.dtype.is_temporal() and all(name.endswith(" 00:00:00") for name in names):
        names = [name.removesuffix(" 00:00:00") for name in names]
    bounds = np.searchsorted(ranks[order], np.arange(len(names) + 1))
    return Batches(db, order, bounds, names, np.ones(len(names), np.int64))


def _by_period(db: Database, keys: pl.Series, period: str, longest_gap: int) -> Batches:
    from ufim.model.times import as_times

    times = as_times(keys).to_numpy()
    order = np.argsort(times, kind="stable")
    periods = (times[order] - np.datetime64(_A_MONDAY)) // np.timedelta64(PERIODS[period])
    starts: list[int] = []
    for filled in np.unique(periods).tolist():
        gap = range(starts[-1] + 1 if starts else filled, filled)
        starts += [*(gap if len(gap) <= longest_gap else gap[:1]), filled]
    edges = np.array([*starts, starts[-1] + 1 if starts else 0])
    first_moments = np.datetime64(_A_MONDAY) + edges[:-1] * np.timedelta64(PERIODS[period])
    names = np.datetime_as_string(first_moments, "m" if period == "hour" else "D").tolist()
    return Batches(
        db, order, np.searchsorted(periods, edges), [name.replace("T", " ") for name in names], np.diff(edges)
    )
