"""The transactions of a table, from text or from Parquet."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import polars as pl

from ufim.formats.blank_rows import idle_rows, is_blank
from ufim.formats.dialects import find_dialect
from ufim.formats.errors import LineError
from ufim.formats.formulas import restored_text
from ufim.formats.grids import Grid, Lines, Row
from ufim.formats.head import HEAD_LINES
from ufim.formats.lines import LineParser
from ufim.formats.pieces import PieceReader, types_of
from ufim.formats.regular import Types
from ufim.formats.text import Block, kept_in
from ufim.model.arrays import Mask
from ufim.model.columns import Columns, choose_columns, lists_items
from ufim.model.database import Database
from ufim.model.frames import from_table, with_row_keys
from ufim.model.values import RowError, tidy


class TableParser:
    """Parses a table's rows, all at once or piece by piece. The first piece settles the columns."""

    def __init__(self, grid: Grid, given: Columns, shape: str | None) -> None:
        self.grid, self.given, self.shape = grid, given, shape
        self.columns: Columns | None = None
        self.lister: LineParser | None = None
        self._types: Types = {}

    def parse(self, blocks: Iterable[Block]) -> Database:
        blocks = iter(blocks)
        taken = [next(blocks)]
        if self.columns is None:
            self._settle(self.grid.rows(taken[0], kept_in(taken, blocks)))
        assert self.columns is not None
        columns = self.columns
        reader = PieceReader(self.grid, self._types, columns, lists=bool(self.lister))
        frame, lines = reader.table(chain(taken, blocks))
        kept = None if columns.item or columns.transaction else _transactions_among(frame, columns)
        with as_lines(lines, kept):
            frame = frame if kept is None else frame.filter(kept)
            if self.lister:
                return with_row_keys(self.lister.parse_cells(frame[str(columns.item)]), frame, columns)
            db = from_table(frame, columns, cell_name)
        return db if db.labels is None else replace(db, labels=db.labels.cast(pl.String))

    def _settle(self, rows: Iterator[Row]) -> None:
        """Choose the columns by the first filled rows."""
        sample = self.grid.frame_of([])
        while len(sample) < HEAD_LINES and (more := [cells for _, cells in islice(rows, HEAD_LINES)]):
            frame = self.grid.frame_of(more)
            sample = sample.vstack(frame.filter(~idle_rows(frame)))
        self.columns = columns = choose_columns(sample, self.given, self.shape)
        self.lister = _lister(sample.head(HEAD_LINES), columns)
        self._types = types_of(sample, columns, lists=bool(self.lister))


def cell_name(cell: str) -> str:
    return tidy(restored_text(cell))


def _transactions_among(frame: pl.DataFrame, columns: Columns) -> Mask | None:
    """Which rows of a wide table without ids are transactions. None if all are."""
    if (filled := ~idle_rows(frame)).all():
        return None
    # Where absence is an empty cell, an empty row within the table is a transaction.
    has_gaps = any(is_blank(column).any() for column in frame.filter(filled).drop(columns.named))
    return np.logical_or.accumulate(filled[::-1])[::-1] if has_gaps else filled


@contextmanager
def as_lines(lines: Lines, kept: Mask | None = None) -> Iterator[None]:
    """Tell a mistake in a row by its line."""
    try:
        yield
    except RowError as error:
        row = error.row if kept is None else np.flatnonzero(kept)[error.row]
        raise LineError(next(islice(lines, row, None)), error.problem) from None


def _lister(sample: pl.DataFrame, columns: Columns) -> LineParser | None:
    """A parser for the item column, if each of its cells lists a whole transaction."""
    if not columns.item or columns.probability or not len(sample):
        return None
    if columns.transaction and not sample.select(columns.transaction).is_unique().all():
        return None
    dialect = find_dialect([cell for cell in sample[columns.item] if cell.strip()] or [""])
    return LineParser(dialect, {}) if lists_items(columns.item) or dialect.shape != "baskets" else None
