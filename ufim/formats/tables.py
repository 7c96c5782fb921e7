"""The transactions of a table, from text or from Parquet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from ufim.formats.dialects import find_dialect
from ufim.formats.errors import LineError
from ufim.formats.grids import Grid
from ufim.formats.head import HEAD_LINES
from ufim.formats.lines import LineParser
from ufim.model.columns import Columns, choose_columns, lists_items
from ufim.model.database import Database
from ufim.model.frames import from_table, with_row_keys
from ufim.model.values import RowError, tidy

FORMULA = r"^'*(?:[=+@\t\r]|-[^0-9]|-.*[^0-9.])"
"""A cell that a spreadsheet would compute. It is written with an apostrophe in front, which reading takes off."""

_BLANKS = ["", "-"]


class TableParser:
    """Parses a table's rows, all at once or piece by piece. The first piece settles the columns."""

    def __init__(self, grid: Grid, given: Columns, shape: str | None) -> None:
        self.grid, self.given, self.shape = grid, given, shape
        self.columns: Columns | None = None
        self.lister: LineParser | None = None

    def parse(self, text: str, first_line: int) -> Database:
        frame = self.grid.frame(text, first_line)
        kept = filled_rows(frame)
        if self.columns is None:
            sample = (frame if kept is None else frame.filter(kept)).head(HEAD_LINES)
            self.columns = choose_columns(sample, self.given, self.shape)
            self.lister = _lister(sample, self.columns)
        # Where absence is an empty cell, and rows have no ids, an empty row within the table is a transaction.
        anonymous = not self.columns.item and not self.columns.transaction
        if kept is not None and anonymous and _has_gaps(frame.filter(kept).drop(self.columns.named)):
            kept = kept.reverse().cum_max().reverse()
        with as_lines(self.grid, text, first_line, kept):
            frame = frame if kept is None else frame.filter(kept)
            if self.lister:
                return with_row_keys(self.lister.parse_cells(frame[str(self.columns.item)]), frame, self.columns)
            return from_table(frame, self.columns, cell_name)


def cell_name(cell: str) -> str:
    return tidy(cell[1:] if cell.startswith("'") and re.match(FORMULA, cell) else cell)


def filled_rows(frame: pl.DataFrame) -> pl.Series | None:
    """Which rows have more than dashes, and are not the header again, as in joined files. None if all do."""
    if not frame.width or not any((frame.to_series() == text).any() for text in (*_BLANKS, frame.columns[0])):
        return None
    cells = [pl.lit(column).str.strip_chars() for column in frame]
    blank = pl.all_horizontal(each.is_in(_BLANKS) for each in cells)
    header = pl.all_horizontal(each == name for each, name in zip(cells, frame.columns, strict=True))
    filled = pl.select(~(blank | header) if _is_worded(frame) else ~blank).to_series()
    return None if filled.all() else filled


def _is_worded(frame: pl.DataFrame) -> bool:
    return not all(name.isdigit() for name in frame.columns)


@contextmanager
def as_lines(grid: Grid, text: str, first_line: int, kept: pl.Series | None = None) -> Iterator[None]:
    """Tell a mistake in a row of the frame by its line in the text."""
    try:
        yield
    except RowError as error:
        row = error.row if kept is None else kept.arg_true()[error.row]
        raise LineError(grid.line_of(row, text, first_line), error.problem) from None


def _has_gaps(frame: pl.DataFrame) -> bool:
    return any(column.is_in(_BLANKS).any() for column in frame)


def _lister(sample: pl.DataFrame, columns: Columns) -> LineParser | None:
    """A parser for the item column, if each of its cells lists a whole transaction."""
    if not columns.item or columns.probability or not len(sample):
        return None
    dialect = find_dialect([cell for cell in sample[columns.item] if cell.strip()] or [""])
    one_row_each = not columns.transaction or sample.select(columns.transaction).is_unique().all()
    listed = one_row_each and (lists_items(columns.item) or dialect.shape != "baskets")
    return LineParser(dialect, {}) if listed else None
