"""A database cut into the batches of a stream."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.times import Keys, Period, as_times, looks_like_dates
from ufim.formats.values import name_of
from ufim.model.arrays import Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.words import shown

LONG_GAP = 100
"""Without a window to go by, a gap of more periods than this becomes one batch."""

NO_BATCH_COLUMN = "The data has no batch or time column. Give a batch size, or name a column with batch=."


@dataclass(frozen=True, eq=False, repr=False)
class Batches(Sequence[Database]):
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
        return named(batch, self.names[at], int(self.spans[at]))

    def __repr__(self) -> str:
        return f"<Batches: {len(self):,} of {len(self.db):,} transactions>"

    @property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(note for at in np.flatnonzero(self.spans > 1).tolist() for note in self[at].notes)


def named(batch: Database, name: str, span: int = 1) -> Database:
    note = f"No transactions in the {span:,} periods from {name}: crossed in one step."
    return replace(batch, name=name, span=span, notes=(note,) * (span > 1))


def gap_starts(before: int, after: int, window: int | None) -> range:
    """The periods between two filled ones at which an empty batch starts: each, until the window has emptied."""
    gap = range(before + 1, after)
    return gap[: window or (1 if len(gap) > LONG_GAP else LONG_GAP)]


def key_name(key: Any) -> str:
    return name_of(key).removesuffix(" 00:00:00")


def fingerprint(batch: Database, before: int = 0) -> int:
    """A checksum of a batch's name and transactions, whatever its items' ids. It can carry on from the one `before`."""
    occurs = np.bincount(batch.item_ids) > 0
    names = repr((batch.name, batch.names_of(np.flatnonzero(occurs).tolist()))).encode()
    for part in (names, batch.offsets, np.cumsum(occurs)[batch.item_ids], batch.probabilities):
        before = zlib.crc32(bytes(part), before)
    return before


def check_cut(size: int | None, period: str | None) -> None:
    if size is not None and period is not None:
        raise UfimError("Cut batches by size or by period, not by both.")
    if size is not None and (not isinstance(size, Integral) or isinstance(size, bool) or size < 1):
        raise UfimError(f"The batch size must be a whole number of 1 or more, not {size!r}.")
    if period is not None:
        Period.of(period)


def cut(db: Database, size: int | None, period: str | None, window: int | None) -> Batches:
    """See `Database.batches`."""
    check_cut(size, period)
    keys = db.batch_keys
    if keys is not None and (period or looks_like_dates(keys)):
        keys = as_times(keys)  # which refuses dates that cannot be put in order
    is_ordered = keys is not None and keys.dtype != pl.String
    order = np.arange(len(db))
    if keys is not None and is_ordered:
        instants = Keys(keys, db.utc_offsets).instants
        order = np.lexsort((instants.to_physical().fill_null(0).to_numpy(), instants.is_null().to_numpy()))
    if size is not None:
        bounds = np.r_[np.arange(0, len(db), min(size, len(db) or 1)), len(db)]
        return Batches(db, order, bounds, list(map(str, range(1, len(bounds)))), np.ones(len(bounds) - 1, np.int64))
    if keys is None:
        raise UfimError(NO_BATCH_COLUMN)
    if keys.has_nulls():
        lacking = db.label(keys.is_null().arg_true()[0])
        raise UfimError(f"Transaction {shown(lacking)} has no batch or time. Fill it in, or give a batch size.")
    keys = keys.gather(order)
    return _by_period(db, order, keys, Period.of(period), window) if period else _by_key(db, order, keys)


def _by_key(db: Database, order: Ints, keys: pl.Series) -> Batches:
    distinct = keys.unique(maintain_order=True)
    ranks = keys.replace_strict(distinct, np.arange(len(distinct))).to_numpy() if len(db) else np.zeros(0, np.int64)
    bounds = np.searchsorted(np.sort(ranks), np.arange(len(distinct) + 1))
    order = order[np.argsort(ranks, kind="stable")]
    return Batches(db, order, bounds, list(map(key_name, distinct)), np.ones(len(distinct), np.int64))


def _by_period(db: Database, order: Ints, times: pl.Series, period: Period, window: int | None) -> Batches:
    periods = period.numbers(times)
    starts: list[int] = []
    for filled in np.unique(periods).tolist():
        starts += [*gap_starts(starts[-1] if starts else filled, filled, window), filled]
    edges = np.array([*starts, starts[-1] + 1 if starts else 0])
    bounds = np.searchsorted(np.sort(periods), edges)
    return Batches(db, order[np.argsort(periods, kind="stable")], bounds, period.names(edges[:-1]), np.diff(edges))
