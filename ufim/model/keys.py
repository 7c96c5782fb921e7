"""The columns that tell a long table's transactions apart: runs of equal rows, and a number for each distinct one."""

import operator
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from ufim.model.arrays import Ids, Ints, Mask
from ufim.model.cells import Column
from ufim.model.parallel import by_parts
from ufim.model.series import as_text

_CACHED_BITS, _MOST_SLOTS = 18, 1 << 30
_GOLDEN = 0x9E3779B97F4A7C15  # a product with it spreads rising numbers evenly


def comparable(values: pl.Series) -> pl.Series:
    return values if values.dtype.is_integer() else as_text(values)


def opens_run(columns: list[pl.Series]) -> Mask:
    """Whether each row differs from the one before. Work on a sorted table is done once for each run."""
    opens = np.ones(len(columns[0]), bool)
    opens[1:] = reduce(operator.or_, map(_changes, columns))
    return opens


def _changes(values: pl.Series) -> Mask:
    if not _is_whole(values):
        return values[1:].ne_missing(values[:-1]).to_numpy()
    numbers = values.to_numpy()
    return np.not_equal(numbers[1:], numbers[:-1])


def _is_whole(values: pl.Series) -> bool:
    return values.dtype in (pl.Int32, pl.UInt32, pl.Int64, pl.UInt64) and not values.has_nulls()


def transactions_of(keys: pl.DataFrame) -> tuple[Ids, pl.DataFrame]:
    """Each row's transaction, numbered by first appearance (−1 where it has none), and each transaction's key."""
    rows, typed = _numbered(keys)
    heads = pl.DataFrame([trimmed(column) for column in typed])
    if heads.equals(typed) and not any(column.has_nulls() for column in heads):
        return rows, heads
    renumbered, heads = _numbered(heads)
    named = np.logical_or.reduce([column.is_not_null().to_numpy() for column in heads])
    return np.where(named, np.cumsum(named, dtype=np.int32) - 1, -1)[renumbered][rows], heads.filter(named)


def trimmed(values: pl.Series) -> pl.Series:
    if values.dtype.is_integer():
        return values
    texts = as_text(values)
    is_ascii = texts.str.len_bytes().sum() == texts.str.len_chars().sum()
    texts = (texts if is_ascii else texts.str.normalize("NFKC")).str.strip_chars()
    return texts.replace("", None) if (texts == "").any() else texts


def labels_of(keys: pl.DataFrame) -> pl.Series | None:
    """A name for each row, from all these columns."""
    if keys.width <= 1:
        return trimmed(keys.to_series()) if keys.width else None
    parts = [pl.lit(trimmed(column)) for column in keys]
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()


def _numbered(keys: pl.DataFrame, seed: int = 0) -> tuple[Ids, pl.DataFrame]:
    """Each row's place among the distinct rows, and those, in order of appearance."""
    size, is_exact = len(keys), keys.width == 1 and _is_whole(keys.to_series())
    numbers = keys.to_series() if is_exact else pl.concat(by_parts(lambda part: keys[part].hash_rows(seed), size))
    places, n_slots = _slots(numbers)
    firsts = np.full(n_slots, size, np.int32)
    np.minimum.at(firsts, places, np.arange(size, dtype=np.int32))
    is_first = np.zeros(size + 1, bool)
    is_first[firsts] = True
    rows = np.flatnonzero(is_first[:-1])
    if len(rows) == size:
        return rows.astype(np.int32), keys
    place_of_slot, distinct = firsts, keys.filter(is_first[:-1]).rechunk()
    place_of_slot[places[rows]] = np.arange(len(rows))

    def settle(part: slice) -> bool:
        places[part] = place_of_slot.take(places[part])
        return is_exact or distinct[places[part]].equals(keys[part])

    return (places, distinct) if all(by_parts(settle, size)) else _numbered(keys, seed + 1)


def _slots(numbers: Column, attempt: int = 1) -> tuple[Ids, int]:
    """For each number a slot that only its equals share, and how many slots there are. A group-by takes far longer.

    Close numbers are their own slots. Others fall in a table, and those that do not stay there try again.
    """
    size, slots = len(numbers), np.empty(len(numbers), np.int32)
    least, most = (int(numbers.min()), int(numbers.max())) if size else (0, 0)
    if most - least <= min(2 * size, _MOST_SLOTS):
        by_parts(lambda part: np.subtract(np.asarray(numbers[part]), least, out=slots[part], casting="unsafe"), size)
        return slots, most - least + 1
    bits = min(size.bit_length(), max(size.bit_length() - 2, _CACHED_BITS))
    table, spread = np.empty(1 << bits, np.uint64), np.uint64(pow(_GOLDEN, attempt, 1 << 64))

    def fall(part: slice) -> None:
        some = np.asarray(numbers[part]).astype(np.uint64, copy=False)
        slots[part] = own = (some * spread >> np.uint64(64 - bits)).view(np.int64)
        table[own] = some

    def lose(part: slice) -> tuple[Ints, Any]:
        some = np.asarray(numbers[part]).astype(np.uint64, copy=False)
        lost = np.flatnonzero(table.take(slots[part]) != some)
        return part.start + lost, some.take(lost)

    by_parts(fall, size)
    losers, left = map(np.concatenate, zip(*by_parts(lose, size), strict=True))
    later, n_later = _slots(left, attempt + 1)
    slots[losers] = len(table) + later
    return slots, len(table) + n_later
