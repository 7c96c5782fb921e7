"""The columns that tell a long table's transactions apart: runs of equal rows, and a number for each distinct one."""

import operator
from functools import reduce

import numpy as np
import polars as pl

from ufim.model.arrays import Ids, Ints
from ufim.model.cells import Column
from ufim.model.parallel import by_parts
from ufim.model.series import as_text

_CACHED_BITS = 18
_GOLDEN = 0x9E3779B97F4A7C15  # a product with it spreads rising numbers evenly


def comparable(values: pl.Series) -> pl.Series:
    return values if values.dtype.is_integer() else as_text(values)


def run_starts(columns: list[pl.Series]) -> Ints:
    """Where each run of equal rows starts. Work on a sorted table is done once for each run."""

    def starts(part: slice) -> Ints:
        first = max(part.start, 1)
        windows = [column[first - 1 : part.stop].rechunk() for column in columns]
        changes = reduce(operator.or_, (window[1:].ne_missing(window[:-1]) for window in windows))
        return changes.arg_true().to_numpy() + np.int64(first)

    return np.concatenate([np.zeros(min(len(columns[0]), 1), np.int64), *by_parts(starts, len(columns[0]))])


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
    is_exact = keys.width == 1 and keys.dtypes[0] in (pl.Int64, pl.UInt64) and not keys.to_series().has_nulls()
    hashes = keys.to_series() if is_exact else pl.concat(by_parts(lambda part: keys[part].hash_rows(seed), len(keys)))
    places, firsts = _grouped(hashes)
    if len(firsts) == len(keys):
        return np.arange(len(keys), dtype=np.int32), keys
    is_first, place_of_group = np.zeros(len(keys), bool), np.empty(len(firsts), np.int32)
    is_first[firsts] = True
    place_of_group[places[is_first]] = np.arange(len(firsts))
    distinct = keys.filter(is_first).rechunk()

    def settle(part: slice) -> bool:
        places[part] = place_of_group.take(places[part])
        return is_exact or distinct[places[part]].equals(keys[part])

    return (places, distinct) if all(by_parts(settle, len(keys))) else _numbered(keys, seed + 1)


def _grouped(numbers: Column, attempt: int = 0) -> tuple[Ids, Ints]:
    """Each number's group of equal ones, and where each group first appears. Five times as fast as a group-by.

    The first number that falls in a slot of a table wins it. Those that differ from their slot's winner try again.
    """
    size = len(numbers)
    bits = max(size.bit_length() - 2, min(size.bit_length() + 1, _CACHED_BITS))
    spread = np.uint64(pow(_GOLDEN, attempt + 1, 1 << 64))
    groups, winners = np.empty(size, np.int32), np.full(1 << bits, size, np.int32)

    def fall(part: slice) -> None:
        groups[part] = np.asarray(numbers[part]).view(np.uint64) * spread >> np.uint64(64 - bits)

    by_parts(fall, size)
    np.minimum.at(winners, groups, np.arange(size, dtype=np.int32))
    is_first = np.zeros(size + 1, bool)
    is_first[winners] = True
    firsts = np.flatnonzero(is_first[:-1])
    won, winners[groups[firsts]] = np.asarray(numbers[firsts]), np.arange(len(firsts))

    def lose(part: slice) -> tuple[Ints, Ints]:
        groups[part], some = winners.take(groups[part]), np.asarray(numbers[part])
        lost = np.flatnonzero(won.take(groups[part]) != some)
        return part.start + lost, some.take(lost)

    losers, left = map(np.concatenate, zip(*by_parts(lose, size), strict=True))
    if len(losers):
        later_groups, later_firsts = _grouped(left, attempt + 1)
        groups[losers], firsts = later_groups + len(firsts), np.r_[firsts, losers[later_firsts]]
    return groups, firsts
