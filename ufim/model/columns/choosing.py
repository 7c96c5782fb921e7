"""Whether a table is long or wide, given the columns that a user named."""

import polars as pl

from ufim.model.columns.long import long_columns
from ufim.model.columns.parts import Columns, UnclearColumns
from ufim.model.columns.wide import is_wide, may_be_either, wide_columns
from ufim.model.errors import suggestion
from ufim.model.values import shown, tidy

SAMPLE_ROWS = 200


def choose_columns(frame: pl.DataFrame, given: Columns, shape: str | None = None) -> Columns:
    """Complete the columns that a user named. The table is wide when the answer has no item column."""
    sample = frame.head(SAMPLE_ROWS)
    named = _as_in_header(given, sample.columns)
    if shape == "wide":
        return wide_columns(sample, named)
    if shape == "long" or named.item or named.probability:
        return long_columns(sample, named)
    wide = wide_columns(sample, named)
    if is_wide(sample, wide):
        return wide
    long = long_columns(sample, named)
    if may_be_either(sample, wide, long):
        advice = 'name it with item=. If each column is an item, use format="wide", or rename it'
        problem = f"The table may be long or wide. If the column {shown(long.item)} names the items, {advice}."
        raise UnclearColumns(problem, sample.columns, long)
    return long


def _as_in_header(given: Columns, header: list[str]) -> Columns:
    """The user's columns in the header's own spelling."""

    def spelled(name: str) -> str:
        alike = [known for known in header if tidy(known).casefold() == tidy(name).casefold()]
        if name in header or len(alike) == 1:
            return name if name in header else alike[0]
        raise UnclearColumns(f"There is no column {shown(name)}.{suggestion(name, header)}", header, given)

    item, probability, batch = (name and spelled(name) for name in (given.item, given.probability, given.batch))
    return Columns(tuple(map(spelled, given.transaction)), item, probability, batch)
