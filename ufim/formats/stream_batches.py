"""Batches cut from the rows of a stream in the order of their arrival."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ufim.formats.account import Account
from ufim.formats.attributes import attributes_from_rows
from ufim.formats.batches import LONG_GAP, NO_BATCH_COLUMN, gap_starts, key_name, named
from ufim.formats.errors import NoTransactions
from ufim.formats.options import Options
from ufim.formats.rows import ITEM, error_at, run_starts, stacked, user_columns
from ufim.formats.times import Period, as_times, looks_like_dates
from ufim.formats.transactions import database_of, row_times, transaction_keys
from ufim.formats.values import texts, trimmed
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.words import shown

_IDS_REMEMBERED = 500_000
_LATE = "Transactions that arrived after later ones, each put into the batch that was open"
_LEAPS = "Transactions set aside for a lone time far from those around it"
_TRANSACTION = " transaction"


class _Batch(NamedTuple):
    key: Any
    """Its period's number, or its value of the batch column."""
    transactions: list[int]


class BatchCutter:
    """A batch is complete when a new transaction belongs to a later one. Until then, its rows may come in any order."""

    def __init__(self, size: int | None, period: str | None, window: int | None) -> None:
        self.size, self.period, self.window = size, Period.of(period) if period else None, window
        self.account = Account()
        self._rows: list[pl.DataFrame] = []
        self._number_of: dict[Any, int] = {}
        """For the ids of the open batch."""
        self._closed: tuple[set[Any], set[Any]] = (set(), set())
        """The latest ids of complete batches, and the ones before those."""
        self._names_seen: set[str] = set()
        self._open = _Batch(None, [])
        self._leap: _Batch | None = None
        self._complete: list[_Batch] = []
        self._previous_key: Any = None
        self._transactions = self._batches = 0
        self._told: set[str] = set()

    def add(self, table: pl.DataFrame, options: Options) -> Iterator[Database]:
        """Take rows in long form, and give the batches that they complete."""
        if table.is_empty():
            return
        times = row_times(table, options)
        keys = transaction_keys(table, options, times)
        table = table.filter(kept := table[ITEM].is_not_null() | keys.to_series().is_not_null())
        starts = run_starts(keys := keys.filter(kept))
        ids = zip(*(trimmed(texts(column.gather(starts))) for column in keys), strict=True)
        batch_keys = self._batch_keys(table, times and times.values.filter(kept).gather(starts), starts)
        numbers, error = [], None
        for row, key, batch_key in zip(starts.tolist(), ids, batch_keys, strict=True):
            if key not in self._number_of:
                if key in self._closed[0] or key in self._closed[1]:
                    problem = (
                        f"the transaction {shown(' '.join(map(str, key)))} comes back after its batch was complete."
                    )
                    advice = "Give the file itself, or, if ids start again, name more columns in transaction=."
                    error, table = error_at(table, row, f"{problem} {advice}"), table[:row]
                    break
                self._begin(key, batch_key, has_own_row=not user_columns(keys))
            numbers.append(self._number_of.get(key, self._transactions - 1))
        lengths = np.diff(starts[: len(numbers)], append=len(table))
        self._rows.append(table.with_columns(pl.Series(_TRANSACTION, np.repeat(np.array(numbers, np.int64), lengths))))
        yield from self._release(options)
        if error:
            raise error

    def finish(self, options: Options) -> Iterator[Database]:
        if not self._transactions:
            raise NoTransactions
        if self._leap:
            self._close(self._leap)
        self._close(_Batch(None, []))
        yield from self._release(options)

    def _batch_keys(self, table: pl.DataFrame, keys: pl.Series | None, starts: Any) -> list[Any]:
        if self.size:
            return [None] * len(starts)
        if keys is None:
            raise UfimError(NO_BATCH_COLUMN)
        if keys.has_nulls():
            raise error_at(
                table,
                starts[keys.is_null().arg_true()[0]],
                "there is no batch or time. Fill it in, or give a batch size.",
            )
        keys = as_times(keys) if self.period or looks_like_dates(keys) else keys
        return self.period.numbers(keys).tolist() if self.period else keys.to_list()

    def _begin(self, key: Any, batch_key: Any, has_own_row: bool) -> None:
        number, self._transactions = self._transactions, self._transactions + 1
        if self.size:
            if len(self._open.transactions) == self.size:
                self._close(_Batch(None, []))
            self._open.transactions.append(number)
        else:
            self._place(_Batch(batch_key, [number]))
        if not has_own_row:
            self._number_of[key] = number
        elif len(self._open.transactions) == self.size:
            self._close(_Batch(None, []))

    def _place(self, new: _Batch) -> None:
        """One wrong clock must not close the batch for ever, so a leap past the window waits for a second."""
        far = self.window or LONG_GAP
        if self._leap:
            leap, self._leap = self._leap, None
            if new.key > self._open.key + far or new.key >= leap.key:
                self._close(leap)
            else:
                self.account.count(_LEAPS, 1)
        if self.period and self._transactions == 2 and new.key < self._open.key - max(far, LONG_GAP):
            self.account.count(_LEAPS, 1)
            self._open = new
        elif self.period and self._open.transactions and new.key > self._open.key + far:
            self._leap = new
        elif not self._open.transactions or self._is_later(new.key):
            self._close(new)
        else:
            self.account.count(_LATE, new.key != self._open.key)
            self._open.transactions.extend(new.transactions)

    def _is_later(self, key: Any) -> bool:
        if isinstance(key, str) or isinstance(self._open.key, str):  # a name that comes back is of a batch that is over
            return key_name(key) not in self._names_seen
        return key > self._open.key

    def _close(self, following: _Batch) -> None:
        if self._open.transactions:
            self._complete.append(self._open)
        self._open = following
        self._names_seen |= {key_name(following.key)} if not self.size and not self.period else set()
        still_open = {key: number for key, number in self._number_of.items() if number in following.transactions}
        self._closed[0].update(self._number_of.keys() - still_open.keys())
        self._number_of = still_open
        if len(self._closed[0]) > _IDS_REMEMBERED:
            self._closed = (set(), self._closed[0])

    def _release(self, options: Options) -> Iterator[Database]:
        if not self._complete:
            return
        complete, self._complete = self._complete, []
        rows, done = stacked(self._rows), [number for batch in complete for number in batch.transactions]
        waiting = [*self._open.transactions, *(self._leap.transactions if self._leap else ())]
        self._rows = [rows.filter(pl.col(_TRANSACTION).is_in(waiting)).cast({ITEM: pl.String})]
        account = Account()
        db = database_of(rows.filter(pl.col(_TRANSACTION).is_in(done)), options, account)
        db = replace(db, attributes=attributes_from_rows(account.item_values, db.items, options))
        self.account.add(replace(account, item_values={}))
        first = 0
        for batch in complete:
            for each in self._with_gap(db.take(range(first, first := first + len(batch.transactions))), batch.key):
                notes = [note for note in (options.describe(), *self.account.notes) if note[:30] not in self._told]
                self._told |= {note[:30] for note in notes}  # one of each kind, however long the stream runs
                yield each.with_notes(*notes)

    def _with_gap(self, batch: Database, key: Any) -> Iterator[Database]:
        """The batch, after the empty ones that precede it."""
        self._batches += 1
        if not self.period:
            yield named(batch, str(self._batches) if self.size else key_name(key))
            return
        starts = [*gap_starts(key if self._previous_key is None else self._previous_key, key, self.window), key]
        self._previous_key, names = key, self.period.names(np.array(starts))
        for name, span in zip(names, np.diff(starts).tolist(), strict=False):
            yield named(batch.take(range(0)), name, span)
        yield named(batch, names[-1])
