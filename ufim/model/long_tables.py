"""A table with a row for each item of a transaction, turned into a database."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ufim.model.arrays import Floats, Ids, Ints, Mask
from ufim.model.cells import Column, Naming, stretches_of
from ufim.model.coding import cleaned, coded_column
from ufim.model.columns import SAMPLE_ROWS, Columns
from ufim.model.database import Database
from ufim.model.keys import comparable, labels_of, opens_run, transactions_of
from ufim.model.parallel import by_parts, mapped
from ufim.model.series import first_improper, has_improper, numbers
from ufim.model.times import sortable
from ufim.model.values import RowError, is_absent, not_a_probability, shown

_PLAIN_NAME = "^[0-9A-Za-z](?:[ -~]*[!-~])?$"


class _Runs(NamedTuple):
    """Successive rows of one transaction and one batch key."""

    lengths: Ints | None
    """None where each row is a run of its own."""
    transactions: Ids
    batch_keys: pl.Series | None


def from_long(frame: pl.DataFrame, columns: Columns, clean: Callable[[str], str]) -> Database:
    item = str(columns.item)
    if not columns.transaction:
        frame, columns = frame.with_columns(pl.row_index("#") + 1), replace(columns, transaction=("#",))
    if frame[item].dtype == pl.List:
        frame = frame.explode([name for name in columns.named if frame[name].dtype == pl.List], empty_as_null=True)
    jobs: list[Callable[[], Any]] = [
        partial(_runs, frame, columns),
        partial(_items, frame[item], clean),
        partial(_probabilities, frame, item, columns.probability),
    ]
    (runs, heads), (naming, codes, has_unnamed), (chances, has_gaps) = mapped(operator.call, jobs)
    notes: list[str] = []
    if has_gaps or has_unnamed or runs.transactions.min(initial=0) < 0:
        has_item = (naming.id_of_code >= 0)[codes.to_numpy()]
        _refuse_orphans(frame, columns, runs, has_item)
        chances, notes = _without_gaps(np.asarray(chances), has_item)

    def cells() -> Database:
        stretches = stretches_of(len(heads), runs.transactions, codes, chances, runs.lengths)
        return Database.from_stretches(naming, stretches, len(frame))

    jobs = [
        cells,
        lambda: heads.to_series() if heads.width == 1 else labels_of(heads),
        lambda: (None, []) if runs.batch_keys is None else _earliest(runs.batch_keys, runs.transactions, len(heads)),
    ]
    db, labels, (batch_keys, note) = mapped(operator.call, jobs)
    return replace(db, labels=labels, batch_keys=batch_keys).with_notes(*notes, *note)


def _runs(frame: pl.DataFrame, columns: Columns) -> tuple[_Runs, pl.DataFrame]:
    """The runs, and each transaction's key."""
    keys = pl.DataFrame({name: comparable(frame[name]) for name in columns.transaction})
    batch_keys, lengths = frame[columns.batch] if columns.batch else None, None
    changing = keys.get_columns() + ([] if batch_keys is None else [batch_keys])
    if 2 * opens_run([column.head(SAMPLE_ROWS) for column in changing]).sum() <= min(len(frame), SAMPLE_ROWS):
        opens = opens_run(changing)
        firsts, lengths = pl.Series(opens), np.diff(np.flatnonzero(opens), append=len(frame))
        keys = pl.DataFrame([column.filter(firsts).rechunk() for column in keys])
        batch_keys = None if batch_keys is None else batch_keys.filter(firsts)
    transactions, heads = transactions_of(keys)
    return _Runs(lengths, transactions, batch_keys), heads


def _items(values: pl.Series, clean: Callable[[str], str]) -> tuple[Naming, pl.Series, bool]:
    """The items, each row's code, and whether any row has no item."""
    found = coded_column(values)
    names = cleaned(found.texts, found.texts.str.contains(_PLAIN_NAME) & ~found.texts.str.contains(";'"), clean)
    return found.naming(names), found.parts[0], (names == "").any()


def _probabilities(frame: pl.DataFrame, item: str, probability: str | None) -> tuple[Column, bool]:
    """The rows' probabilities, and whether any is empty."""
    if not probability:
        return np.broadcast_to(1.0, len(frame)), False
    values = frame[probability]
    if values.dtype == pl.Float64 and not has_improper(values):
        return values, values.has_nulls() or math.isnan(values.sum())

    def checked(part: slice) -> tuple[pl.Series, bool]:
        some = numbers(values[part])
        if (bad := first_improper(some)) is not None:
            name, value = frame[item][part.start + bad], values[part.start + bad]
            stray = f"{shown(value)} is no probability, and has no item. If this row holds totals or units, remove it."
            raise RowError(part.start + bad, stray if is_absent(name) else not_a_probability(name, value))
        return pl.Series(some), bool(np.isnan(some.sum()))

    parts, gaps = zip(*by_parts(checked, len(frame)), strict=True)
    return pl.concat(parts), any(gaps)


def _refuse_orphans(frame: pl.DataFrame, columns: Columns, runs: _Runs, has_item: Mask) -> None:
    unowned = np.repeat(runs.transactions < 0, 1 if runs.lengths is None else runs.lengths)
    if len(orphans := np.flatnonzero(unowned & has_item)):
        problem = f"{shown(frame[str(columns.item)][int(orphans[0])])} has no transaction."
        raise RowError(orphans[0], f"{problem} Fill in {' and '.join(columns.transaction)} on every row.")


def _without_gaps(chances: Floats, has_item: Mask) -> tuple[Floats, list[str]]:
    """The probabilities with 0 where the item or its probability is missing, and notes that count such rows."""
    gaps = {"an item": ~has_item & (chances > 0), "a probability": np.isnan(chances) & has_item}
    notes = [f"Rows without {what}, read as absent: {gap.sum():,}." for what, gap in gaps.items() if gap.any()]
    return np.where(~has_item | gaps["a probability"], 0, chances), notes


def _earliest(column: pl.Series, rows: Ids, n_transactions: int) -> tuple[pl.Series, list[str]]:
    """Each transaction's earliest time, lowest batch number, or first batch name."""
    starts = opens_run([column, pl.Series(rows)]) & (rows >= 0)
    keys = sortable(column.filter(starts))
    if len(keys) == n_transactions:
        return keys, []
    key = pl.col("key").drop_nulls()
    grouped = (
        pl.DataFrame({"row": rows[starts], "key": keys})
        .group_by("row", maintain_order=True)
        .agg(key.first() if keys.dtype == pl.String else key.min(), spread=key.n_unique() > 1)
    )
    spread = 0 if keys.dtype == pl.Datetime else grouped["spread"].sum()
    note = (
        f"Transactions with several values of {column.name}: {spread:,}. Each goes by its earliest. "
        "If ids start again in each batch, name both columns in transaction=."
    )
    return grouped["key"], [note] * bool(spread)
