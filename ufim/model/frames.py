"""Long and wide tables, turned into databases."""

import operator
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.cells import stretch_bounds
from ufim.model.columns import SAMPLE_ROWS, Columns, choose_columns
from ufim.model.database import Database
from ufim.model.parallel import mapped
from ufim.model.series import as_text, check_names, coded, first_improper, numbers
from ufim.model.times import sortable
from ufim.model.values import RowError, is_absent, not_a_probability, shown, tidy

SLOT = r"(?i)(?:(?:item|product|column)s?(?:\(s\))?[ _]?)?\d*"
"""The header of a column that only holds a place in padded baskets: item1, Item 2, 3."""

_MOST_NAMES_COMPARED = 50_000
_ROWS_COMPARED = 1 << 17
_READ_AS_WIDE = "The table was read as wide, with a column for each item. If it is long, name item= and transaction=."


def from_frame(frame: pl.DataFrame, given: Columns, shape: str | None = None) -> Database:
    if frame.width != 1 and not shape and not given.named and all(_is_slot(column) for column in frame):
        return Database.from_transactions(frame.iter_rows())
    return from_table(frame, choose_columns(frame, given, shape))


def from_table(frame: pl.DataFrame, columns: Columns, clean: Callable[[str], str] = tidy) -> Database:
    """The database in a table whose columns have their parts. `clean` makes an item's name of a cell."""
    db = _long(frame, columns, clean) if columns.item else _wide(frame, columns, clean)
    return db.with_notes(*lookalikes(db.items))


def with_row_keys(db: Database, frame: pl.DataFrame, columns: Columns) -> Database:
    """Add labels and batch keys from a table that has a row for each transaction."""
    keys = sortable(frame[columns.batch]) if columns.batch else None
    return replace(db, labels=_labels(frame, columns.transaction), batch_keys=keys)


def lookalikes(items: tuple[str, ...]) -> list[str]:
    """A note on the first two names that may be one item, typed in two ways."""
    seen: dict[str, str] = {}
    for name in items[:_MOST_NAMES_COMPARED]:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            return [f"Some names look alike but count as different items, such as {shown(other)} and {shown(name)}."]
    return []


def _is_slot(column: pl.Series) -> bool:
    if not re.fullmatch(SLOT, column.name):
        return False
    return column.null_count() == len(column) or bool(np.isinf(numbers(column.drop_nulls().head(20))).any())


def _wide(frame: pl.DataFrame, columns: Columns, clean: Callable[[str], str]) -> Database:
    items = [name for name in frame.columns if name not in columns.named]
    names = [clean(name) for name in items]
    check_names(names)
    values = [numbers(frame[name]) for name in items]

    def stretch(first: int, end: int) -> tuple[Ints, Ints, Floats]:
        matrix = np.array([each[first:end] for each in values]).reshape(len(items), end - first).T.ravel()
        if (bad := first_improper(matrix)) is not None:
            row, name = int(first + bad // len(items)), items[bad % len(items)]
            raise RowError(row, f"{not_a_probability(name, frame[name][row])} {_READ_AS_WIDE}")
        cells = np.flatnonzero(matrix > 0)
        starts = np.arange(end - first + 1) * len(items)
        lengths = np.diff(np.searchsorted(cells, starts))
        return lengths, cells - np.repeat(starts[:-1], lengths), matrix.take(cells)

    bounds = stretch_bounds(len(frame), len(frame) * len(items))
    db = Database.from_stretches(names, [partial(stretch, *each) for each in pairwise(bounds)])
    notes = [f"The column {shown(name)} holds text, and is ignored." for name in columns.remarks]
    return with_row_keys(db, frame, columns).with_notes(*notes)


def _long(frame: pl.DataFrame, columns: Columns, clean: Callable[[str], str]) -> Database:
    item = str(columns.item)
    if not columns.transaction:
        frame, columns = frame.with_columns(pl.row_index("#") + 1), replace(columns, transaction=("#",))
    if frame[item].dtype == pl.List:
        frame = frame.explode([name for name in columns.named if frame[name].dtype == pl.List], empty_as_null=True)
    jobs: list[Callable[[], Any]] = [
        partial(_transactions, frame, columns.transaction),
        partial(coded, frame[item], clean),
        partial(_probabilities, frame, item, columns.probability),
    ]
    (rows, heads), (names, codes), chances = mapped(operator.call, jobs)
    chances, notes = _without_gaps(chances, codes)
    if rows.min(initial=0) < 0 and len(orphans := np.flatnonzero((rows < 0) & (codes >= 0))):
        problem = f"{shown(frame[item][int(orphans[0])])} has no transaction."
        raise RowError(orphans[0], f"{problem} Fill in {' and '.join(columns.transaction)} on every row.")
    db = Database.from_cells(len(heads), names, rows, codes, chances)
    db = replace(db, labels=heads.to_series() if heads.width == 1 else _labels(heads, columns.transaction))
    if columns.batch:
        keys, note = _earliest(frame[columns.batch], rows, len(heads))
        db, notes = replace(db, batch_keys=keys), notes + note
    return db.with_notes(*notes)


def _probabilities(frame: pl.DataFrame, item: str, probability: str | None) -> Floats:
    chances = numbers(frame[probability]) if probability else np.ones(len(frame))
    if (bad := first_improper(chances)) is not None:
        name, value = frame[item][bad], frame[str(probability)][bad]
        stray = f"{shown(value)} is no probability, and has no item. If this row holds totals or units, remove it."
        raise RowError(bad, stray if is_absent(name) else not_a_probability(name, value))
    return chances


def _without_gaps(chances: Floats, codes: Ids) -> tuple[Floats, list[str]]:
    """The probabilities with 0 where the item or its probability is missing, and notes that count such rows."""
    if codes.min(initial=0) == 0 and not np.isnan(chances.sum()):
        return chances, []
    gaps = {"an item": (codes < 0) & (chances > 0), "a probability": np.isnan(chances) & (codes >= 0)}
    notes = [f"Rows without {what}, read as absent: {gap.sum():,}." for what, gap in gaps.items() if gap.any()]
    return np.where((codes < 0) | gaps["a probability"], 0, chances), notes


def _run_starts(columns: list[pl.Series]) -> Ints:
    """Where each run of equal rows starts. Work on a sorted table is done once for each run."""
    starts = np.zeros(len(columns[0]) + 1, bool)
    for column in columns:
        starts[offsets_of(column.rle().struct.field("len").to_numpy())] = True
    return np.flatnonzero(starts[:-1])


def _transactions(frame: pl.DataFrame, key: tuple[str, ...]) -> tuple[Ids, pl.DataFrame]:
    """Each row's transaction, numbered by first appearance (−1 where it has none), and each transaction's key."""
    keys = pl.DataFrame({name: frame[name] if frame[name].dtype.is_integer() else as_text(frame[name]) for name in key})
    sample = keys.head(SAMPLE_ROWS)
    if 2 * len(_run_starts(sample.get_columns())) > len(sample):
        rows, typed = _numbered(keys)
    else:
        starts = _run_starts(keys.get_columns())
        rows, typed = _numbered(keys[starts])
        rows = np.repeat(rows, np.diff(starts, append=len(keys)))
    heads = pl.DataFrame({name: _trimmed(typed[name]) for name in key})
    if heads.equals(typed) and not any(column.has_nulls() for column in heads):
        return rows, heads
    renumbered, heads = _numbered(heads)
    named = np.logical_or.reduce([column.is_not_null().to_numpy() for column in heads])
    return np.where(named, np.cumsum(named, dtype=np.int32) - 1, -1)[renumbered][rows], heads.filter(named)


def _numbered(keys: pl.DataFrame, seed: int = 0) -> tuple[Ids, pl.DataFrame]:
    """Each row's place among the distinct rows, and those, in order of appearance."""
    first = _first_equal(reduce(lambda a, b: 31 * a + b, (column.hash(seed).to_numpy() for column in keys)))
    new = np.flatnonzero(first == np.arange(len(first), dtype=np.int32))
    if len(new) == len(keys):
        return first, keys
    places = np.empty(len(first), np.int32)
    places[new] = np.arange(len(new))
    places, distinct = places.take(first), keys[new].rechunk()
    parts = [slice(start, start + _ROWS_COMPARED) for start in range(0, len(keys), _ROWS_COMPARED)]
    exact = all(mapped(lambda part: distinct[places[part]].equals(keys[part]), parts))
    return (places, distinct) if exact else _numbered(keys, seed + 1)


def _first_equal(hashes: Any) -> Ids:
    """For each hash, the first that equals it. A table in NumPy is several times as fast as a group-by."""
    size = 1 << len(hashes).bit_length()
    slots = (hashes % np.uint64(size - 1 or 1)).view(np.int64)
    table = np.empty(size, np.int32)
    table[slots[::-1]] = np.arange(len(hashes), dtype=np.int32)[::-1]
    first = table.take(slots)
    if len(clashes := np.flatnonzero(hashes.take(first) != hashes)):
        first[clashes] = clashes[_first_equal(hashes[clashes])]
    return first


def _trimmed(values: pl.Series) -> pl.Series:
    if values.dtype.is_integer():
        return values
    texts = as_text(values)
    is_ascii = texts.str.len_bytes().sum() == texts.str.len_chars().sum()
    texts = (texts if is_ascii else texts.str.normalize("NFKC")).str.strip_chars()
    return texts.replace("", None) if (texts == "").any() else texts


def _labels(frame: pl.DataFrame, key: tuple[str, ...]) -> pl.Series | None:
    if len(key) <= 1:
        return _trimmed(frame[key[0]]) if key else None
    parts = [pl.lit(_trimmed(frame[name])) for name in key]
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()


def _earliest(column: pl.Series, rows: Ids, n_transactions: int) -> tuple[pl.Series, list[str]]:
    """Each transaction's earliest time, lowest batch number, or first batch name."""
    starts = _run_starts([column, pl.Series(rows)])
    starts = starts[rows[starts] >= 0]
    keys = sortable(column.gather(starts))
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
