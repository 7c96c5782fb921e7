"""Batches cut from the rows of a stream in the order of their arrival."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ufim.formats.account import Account
from ufim.formats.attributes import attributes_from_rows
from ufim.formats.batches import LONG_GAP, NO_BATCH_COLUMN, gap_starts, key_name, named
from ufim.formats.errors import NoTransactions
from ufim.formats.rows import ITEM, error_at, stacked
from ufim.formats.stream_rows import RowParser, Runs
from ufim.formats.stream_text import OnError
from ufim.formats.transactions import database_of
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.words import shown

IDS_REMEMBERED = 500_000
_LATE = "Transactions that arrived after later ones, each put into the batch that was open"
_LEAPS = "Transactions set aside for a lone time far from those around it"
_COMES_BACK = "Give the file itself, or, if ids start again, name more columns in transaction=."
_TRANSACTION = " transaction"


class _Batch(NamedTuple):
    key: Any
    """Its period's number, or its value of the batch column."""
    transactions: list[int]


@dataclass
class Past:
    """What a cutter remembers of the batches that are complete."""

    transactions: int = 0
    batches: int = 0
    period: int | None = None
    """The last batch's."""
    names: set[str] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)
    older_ids: set[str] = field(default_factory=set)


class BatchCutter:
    """A batch is complete when a new transaction belongs to a later one. Until then, its rows may come in any order."""

    def __init__(
        self, parser: RowParser, size: int | None, window: int | None, on_error: OnError, ids_remembered: int
    ) -> None:
        self.parser, self.size, self.period, self.window, self._on_error = parser, size, parser.period, window, on_error
        self.account, self.past, self._ids_remembered = parser.account, Past(), ids_remembered
        self._rows: list[pl.DataFrame] = []
        self._number_of: dict[str, int] = {}
        """For the ids of the open batch."""
        self._open = _Batch(None, [])
        self._leap: _Batch | None = None
        self._complete: list[_Batch] = []
        self._begun = 0
        self._told: set[str] = set()

    def add(self, runs: Runs) -> Iterator[Database]:
        """Take rows, and give the batches that they complete."""
        if not self.size and runs.batch_keys is None:
            raise UfimError(NO_BATCH_COLUMN)
        numbers, errors, nothing = [], [], [None] * len(runs.starts)
        for row, key, batch_key in zip(runs.starts, runs.ids or nothing, runs.batch_keys or nothing, strict=True):
            if key in self._number_of:
                numbers.append(self._number_of[key])
            elif key and (key in self.past.ids or key in self.past.older_ids):
                problem = f"the transaction {shown(' '.join(key.split()))} comes back after its batch was complete."
                errors.append((len(self._complete), error_at(runs.table, row, f"{problem} {_COMES_BACK}")))
                numbers.append(-1)
            else:
                numbers.append(-1 if key == "" else self._begin(key, batch_key))
        numbered = np.repeat(np.array(numbers, np.int64), np.diff(runs.starts, append=len(runs.table)))
        self._rows.append(runs.table.with_columns(pl.Series(_TRANSACTION, numbered)))
        complete, given = self._release(), 0
        for batches_before, error in errors:
            yield from chain.from_iterable(complete[given:batches_before])
            given = batches_before
            self._on_error(error)
        yield from chain.from_iterable(complete[given:])

    def finish(self) -> Iterator[Database]:
        if not self._begun:
            raise NoTransactions
        if self._leap:
            self._close(self._leap)
        self._close(_Batch(None, []))
        return chain.from_iterable(self._release())

    def waiting_rows(self) -> pl.DataFrame:
        """The rows of the transactions that are in no complete batch."""
        if not self._rows:
            return pl.DataFrame()
        waiting = [*self._open.transactions, *(self._leap.transactions if self._leap else ())]
        return stacked(self._rows).filter(pl.col(_TRANSACTION).is_in(waiting)).cast({ITEM: pl.String})

    def resume(self, past: Past, waiting_rows: pl.DataFrame) -> None:
        self.past, self._begun = past, past.transactions
        if len(waiting_rows):
            list(self.add(self.parser.runs_of(waiting_rows.drop(_TRANSACTION), self.parser.options)))

    def _begin(self, key: str | None, batch_key: Any) -> int:
        """The new transaction's number."""
        number, self._begun = self._begun, self._begun + 1
        if self.size:
            if len(self._open.transactions) == self.size:
                self._close(_Batch(None, []))
            self._open.transactions.append(number)
        else:
            self._place(_Batch(batch_key, [number]))
        if key:
            self._number_of[key] = number
        elif len(self._open.transactions) == self.size:  # no more rows of it can come
            self._close(_Batch(None, []))
        return number

    def _place(self, new: _Batch) -> None:
        """One wrong clock must not close the batch for ever, so a leap past the window waits for a second."""
        far = self.window or LONG_GAP
        if self._leap:
            leap, self._leap = self._leap, None
            if new.key > self._open.key + far or new.key >= leap.key:
                self._close(leap)
            else:
                self.account.count(_LEAPS, 1)
        if self.period and self._begun == 2 and new.key < self._open.key - max(far, LONG_GAP):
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
            return key_name(key) not in self.past.names
        return key > self._open.key

    def _close(self, following: _Batch) -> None:
        past = self.past
        if self._open.transactions:
            self._complete.append(self._open)
            past.transactions += len(self._open.transactions)
        self._open = following
        if not self.size and not self.period:
            past.names.add(key_name(following.key))
        still_open = {key: number for key, number in self._number_of.items() if number in following.transactions}
        past.ids.update(self._number_of.keys() - still_open.keys())
        self._number_of = still_open
        if len(past.ids) > self._ids_remembered:
            past.ids, past.older_ids = set(), past.ids

    def _release(self) -> list[list[Database]]:
        """Each complete batch, after the empty ones that precede it."""
        if not self._complete:
            return []
        complete, self._complete, options = self._complete, [], self.parser.options
        done = [number for batch in complete for number in batch.transactions]
        rows, self._rows = stacked(self._rows).filter(pl.col(_TRANSACTION).is_in(done)), [self.waiting_rows()]
        db = database_of(rows, options, account := Account())
        db = replace(db, attributes=attributes_from_rows(account.item_values, db.items, options))
        self.account.add(replace(account, item_values={}))
        bounds = pairwise(accumulate((len(batch.transactions) for batch in complete), initial=0))
        return [
            [each.with_notes(*self._new_notes()) for each in self._with_gap(db.take(range(*rows)), batch.key)]
            for batch, rows in zip(complete, bounds, strict=True)
        ]

    def _new_notes(self) -> list[str]:
        """One of each kind, however long the stream runs."""
        notes = [note for note in (self.parser.options.describe(), *self.account.notes) if note[:30] not in self._told]
        self._told |= {note[:30] for note in notes}
        return notes

    def _with_gap(self, batch: Database, key: Any) -> Iterator[Database]:
        self.past.batches += 1
        if not self.period:
            yield named(batch, str(self.past.batches) if self.size else key_name(key))
            return
        starts = [*gap_starts(key if self.past.period is None else self.past.period, key, self.window), key]
        self.past.period, names = key, self.period.names(np.array(starts))
        for name, span in zip(names, np.diff(starts).tolist(), strict=False):
            yield named(batch.take(range(0)), name, span)
        yield named(batch, names[-1])
