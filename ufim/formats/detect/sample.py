"""A table's first rows, column by column."""

import re
from collections.abc import Sequence

import polars as pl

from ufim.formats.detect.values import Column
from ufim.formats.detect.words import candidates
from ufim.formats.options import Options
from ufim.formats.tables import empty_rows, own_columns
from ufim.formats.values import texts

HAS_CLOCK = r"[1-9][0-9]?:|:0?[1-9]"
"""A time that is not midnight."""

_CELLS_JUDGED, _LEAST_ROWS, _LISTED_COLUMNS = 20_000, 20, 30


class Sample:
    def __init__(self, first_rows: pl.DataFrame) -> None:
        names = own_columns(first_rows)
        rows = first_rows.filter(~empty_rows(first_rows)).head(max(_LEAST_ROWS, _CELLS_JUDGED // (len(names) or 1)))
        self.columns = {name: _column(rows[name]) for name in names}

    def free(self, options: Options) -> list[Column]:
        """The columns that have no role yet."""
        return self.named(options.without_role(list(self.columns)))

    def named(self, names: Sequence[str] | None) -> list[Column]:
        return [self.columns[name] for name in names or () if name in self.columns]


def worded(role: str, columns: Sequence[Column]) -> list[Column]:
    """The columns with the surest header words for this role."""
    names = candidates(role, [each.name for each in columns])
    return [each for each in columns if each.name in names]


def time_columns(columns: Sequence[Column]) -> tuple[str, ...]:
    """The batch or time column, or a date and a clock."""
    dates, clocks = [each for each in columns if each.is_dates], [each for each in columns if each.is_clocks]
    found = (worded("batch", columns) or dates)[:1]
    if dates and clocks and found[0].is_times:
        date, clock = ((worded("batch", each) or each)[0] for each in (dates, clocks))
        found = [date] if any(re.search(HAS_CLOCK, cell) for cell in date.filled) else [date, clock]
    return tuple(each.name for each in found)


def listing(names: Sequence[str]) -> str:
    return f"The columns are: {', '.join(names[:_LISTED_COLUMNS])}{', …' * (len(names) > _LISTED_COLUMNS)}."


def _column(values: pl.Series) -> Column:
    is_list = values.dtype == pl.List
    cells = texts(values.explode() if is_list else values).to_list()
    return Column([(cell or "").strip() for cell in cells], values.name, is_list)
