"""A table's rows: where each came from, and which belong together."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ufim.formats.errors import LineError
from ufim.formats.values import texts, trimmed
from ufim.model.arrays import Ints
from ufim.model.errors import Choice

# The reader's own columns. Their names start with a space, which no header's does.
FILE, LINE, ROW, ITEM, CHANCE = " file", " line", " row", " item", " probability"


def user_columns(table: pl.DataFrame) -> list[str]:
    return [name for name in table.columns if not name.startswith(" ")]


def place_columns(table: pl.DataFrame) -> list[str]:
    """Those that tell one line or row of the source from the next."""
    return [name for name in (FILE, LINE, ROW) if name in table.columns]


def error_at(table: pl.DataFrame, row: int, problem: str, *choices: Choice) -> LineError:
    place = table.select(place_columns(table)).row(int(row), named=True)
    unit, number = ("Line", place[LINE]) if place.get(LINE) else ("Row", place[ROW])
    return LineError(number, problem, *choices, unit=f"{place[FILE]}: {unit}" if FILE in place else unit)


def stacked(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Tables one below the other. A column whose type differs among them becomes text."""
    kinds: dict[str, set[pl.DataType]] = {}
    for table in tables:
        for name, kind in table.schema.items():
            kinds.setdefault(name, set()).add(kind)
    mixed = {name for name, own in kinds.items() if len(own) > 1 and pl.List not in map(type, own)}
    tables = [table.with_columns(texts(table[name]) for name in mixed & set(table.columns)) for table in tables]
    return pl.concat(tables, how="diagonal_relaxed")


def run_starts(keys: pl.DataFrame) -> Ints:
    """The rows that differ from the one above."""
    differs = pl.any_horizontal(pl.all().ne_missing(pl.all().shift())) | (pl.row_index() == 0)
    return keys.select(differs.arg_true()).to_series().to_numpy().astype(np.int64)


def groups(keys: pl.DataFrame) -> tuple[Ints, Ints]:
    """A number for each row's key, counted by first appearance, and each key's first row."""
    starts = run_starts(keys)
    heads = pl.DataFrame([trimmed(column) for column in (keys[starts] if len(starts) < len(keys) else keys)])
    first = heads.with_row_index(" run").select(pl.first(" run").over(heads.columns)).to_series().to_numpy()
    is_first = first == np.arange(len(first))
    return np.repeat((np.cumsum(is_first) - 1)[first], np.diff(starts, append=len(keys))), starts[is_first]


def is_constant(column: pl.Series, firsts: Ints) -> bool:
    """Whether each row has the value of the row that `firsts` names for it. Most columns fail on the first rows."""
    return all(column[:end].eq_missing(column.gather(firsts[:end])).all() for end in (1000, len(column)))
