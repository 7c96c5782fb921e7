"""A column of names as codes, so that each distinct name is handled once, and only the odd ones in Python."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np
import polars as pl

from ufim.model.arrays import Ints
from ufim.model.cells import Naming
from ufim.model.keys import opens_run
from ufim.model.parallel import ROWS_AT_ONCE, by_parts, mapped
from ufim.model.series import categorical, new_dictionary

_MOST_NUMBER = 1 << 20  # up to which a name that is a number is its own code


class Coded(NamedTuple):
    parts: list[pl.Series]
    """Each row's code, for each part of the column."""
    used: Ints
    """The codes that occur."""
    texts: pl.Series
    """The text of each of those. That of an empty value is empty."""

    def naming(self, names: pl.Series) -> Naming:
        """The items, given a name for each text. An empty name is no item."""
        order = names.arg_sort().to_numpy()[(names == "").sum() :]
        is_new = opens_run([in_order := names.gather(order)])
        id_of_code = np.full(self.used.max(initial=0) + 1, -1, np.int32)
        id_of_code[self.used[order]] = np.cumsum(is_new) - 1
        return Naming(tuple(in_order.filter(is_new).to_list()), id_of_code)


def compact(values: pl.Series, dictionary: pl.Categorical) -> pl.Series:
    """Small numbers as they are, and all else as texts of the dictionary."""
    return values.cast(pl.UInt32) if _are_small_numbers(values) else categorical(values, dictionary)


def _are_small_numbers(values: pl.Series) -> bool:
    if not values.dtype.is_integer() or not len(values) or values.has_nulls():
        return False
    return cast(int, values.min()) >= 0 and cast(int, values.max()) <= _MOST_NUMBER


def alike(parts: Sequence[pl.Series], dictionary: pl.Categorical) -> list[pl.Series]:
    """The compact parts of a column, all in one type."""
    kinds = {part.dtype for part in parts if len(part)}
    if kinds == {pl.UInt32()}:
        return [part if len(part) else pl.Series(part.name, dtype=pl.UInt32) for part in parts]
    return list(mapped(lambda part: part if part.dtype == dictionary else categorical(part, dictionary), parts))


def coded_column(values: pl.Series) -> Coded:
    if _are_small_numbers(values):
        return coded([values.cast(pl.UInt32)])
    if isinstance(values.dtype, pl.Categorical) and not values.has_nulls():
        return coded([values])
    dictionary = new_dictionary()
    return coded([pl.concat(by_parts(lambda part: categorical(values[part], dictionary), len(values)))])


def coded(parts: Sequence[pl.Series]) -> Coded:
    """Of parts that are `alike`. A dictionary may hold texts of other columns, or of rows that were dropped."""
    kind, codes = parts[0].dtype, [part.to_physical() for part in parts]
    every = pl.concat(codes)
    is_used = np.zeros(cast(int, every.max() or 0) + 1, bool)
    for start in range(0, len(every), ROWS_AT_ONCE):
        if not is_used.all():
            is_used[every.slice(start, ROWS_AT_ONCE).to_numpy().astype(np.intp)] = True
    values = pl.Series(used := np.flatnonzero(is_used)).cast(every.dtype)
    return Coded(codes, used, (values if kind.is_integer() else values.cat.to(kind)).cast(pl.String))


def cleaned(texts: pl.Series, is_plain: pl.Series, clean: Callable[[str], str]) -> pl.Series:
    """`clean` of each text. The plain ones are known to stay as they are."""
    odd = (~is_plain).arg_true()
    return texts.clone().scatter(odd, [clean(text) for text in texts.gather(odd)]) if len(odd) else texts
