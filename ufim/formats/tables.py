"""The transactions of a table, from text or from Parquet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import polars as pl

from ufim.formats.dialects import find_dialect
from ufim.formats.errors import LineError
from ufim.formats.grids import Grid
from ufim.formats.head import HEAD_LINES, blocks_of
from ufim.formats.lines import LineParser
from ufim.model.columns import Columns, choose_columns, lists_items
from ufim.model.database import Database
from ufim.model.frames import from_table, with_row_keys
from ufim.model.parallel import mapped
from ufim.model.progress import Progress, silent
from ufim.model.series import new_dictionary
from ufim.model.values import RowError, tidy

FORMULA = r"^'*(?:[=+@\t\r]|-[^0-9]|-.*[^0-9.])"
"""A cell that a spreadsheet would compute. It is written with an apostrophe in front, which reading takes off."""

_BLANKS = ["", "-"]
_COLUMNS_PER_BLOCK = 64  # each column costs some time in each block, so wider tables take larger blocks
_ROWS_AT_ONCE = 50_000


class TableParser:
    """Parses a table's rows, all at once or piece by piece. The first piece settles the columns."""

    def __init__(self, grid: Grid, given: Columns, shape: str | None) -> None:
        self.grid, self.given, self.shape = grid, given, shape
        self.columns: Columns | None = None
        self.lister: LineParser | None = None
        self._scale = 1 + len(grid.names) // _COLUMNS_PER_BLOCK

    def parse(self, text: str, first_line: int, progress: Progress = silent, start: int = 0) -> Database:
        if self.columns is None:
            self._settle(text, first_line, start)
        assert self.columns is not None
        frame = pl.concat(self._frames(text, first_line, progress, start), how="vertical_relaxed", rechunk=False)
        kept = filled_rows(frame)
        # Where absence is an empty cell, and rows have no ids, an empty row within the table is a transaction.
        anonymous = not self.columns.item and not self.columns.transaction
        if kept is not None and anonymous and _has_gaps(frame.filter(kept).drop(self.columns.named)):
            kept = kept.reverse().cum_max().reverse()
        with as_lines(self.grid, text, first_line, start, kept):
            frame = frame if kept is None else frame.filter(kept)
            if self.lister:
                return with_row_keys(self.lister.parse_cells(frame[str(self.columns.item)]), frame, self.columns)
            return from_table(frame, self.columns, cell_name)

    def _settle(self, text: str, first_line: int, start: int) -> None:
        """Choose the columns by the first filled rows."""
        rows = (cells for _, cells in self.grid.rows(text, first_line, start))
        sample = self.grid.frame_of([])
        while len(sample) < HEAD_LINES and (more := list(islice(rows, HEAD_LINES))):
            frame = self.grid.frame_of(more)
            sample = sample.vstack(frame if (kept := filled_rows(frame)) is None else frame.filter(kept))
        self.columns = choose_columns(sample, self.given, self.shape)
        self.lister = _lister(sample.head(HEAD_LINES), self.columns)

    def _frames(self, text: str, first_line: int, progress: Progress, start: int) -> Iterator[pl.DataFrame]:
        """The cells, block by block: tidy probabilities as numbers, items as categories, and the rest as text."""
        grid, columns, dictionary = self.grid, self.columns, new_dictionary()
        assert columns is not None
        chances = {columns.probability or ""} if columns.item else set(grid.names) - set(columns.named)
        chances -= {"", *columns.transaction, columns.batch}

        def packed(frame: pl.DataFrame) -> pl.DataFrame:
            return (
                frame.with_columns(frame[columns.item].cast(dictionary)) if columns.item and not self.lister else frame
            )

        def regular(block: slice) -> pl.DataFrame | None:
            lines = text[block]
            frame = grid.regular_frame(lines, chances)
            if frame is None:
                frame = grid.regular_frame(lines if '"' in lines else re.sub(r"\n\n+", "\n", lines))
            return None if frame is None else packed(frame)

        blocks = list(blocks_of(text, start, self._scale))
        line, counted = first_line, start
        for at, (block, frame) in enumerate(zip(blocks, mapped(regular, blocks), strict=True)):
            progress(at / len(blocks), "Reading transactions")
            if frame is not None:
                yield frame
                continue
            line, counted = line + text.count("\n", counted, block.start), block.start
            quoted = '"' in text[block]  # a cell may go on in the next block
            numbered = grid.rows(text, line, block.start) if quoted else grid.rows(text[block], line, 0)
            rows = (cells for _, cells in numbered)
            yield packed(grid.frame_of([]))
            while some := list(islice(rows, _ROWS_AT_ONCE)):
                progress(at / len(blocks), "Reading transactions")
                yield packed(grid.frame_of(some))
            if quoted:
                return


def cell_name(cell: str) -> str:
    return tidy(cell[1:] if cell.startswith("'") and re.match(FORMULA, cell) else cell)


def filled_rows(frame: pl.DataFrame) -> pl.Series | None:
    """Which rows have more than dashes, and are not the header again, as in joined files. None if all do."""
    if not frame.width or not _may_have_blanks(frame):
        return None
    cells = [pl.lit(column).cast(pl.String).fill_null("").str.strip_chars() for column in frame]
    blank = pl.all_horizontal(each.is_in(_BLANKS) for each in cells)
    header = pl.all_horizontal(each == name for each, name in zip(cells, frame.columns, strict=True))
    filled = pl.select(~(blank | header) if _is_worded(frame) else ~blank).to_series()
    return None if filled.all() else filled


def _may_have_blanks(frame: pl.DataFrame) -> bool:
    if chances := [column for column in frame if column.dtype.is_float()]:
        return all(column.has_nulls() for column in chances)
    column = next((column for column in frame if column.dtype == pl.String), None)
    return column is None or any((column == text).any() for text in (*_BLANKS, column.name))


def _is_worded(frame: pl.DataFrame) -> bool:
    return not all(name.isdigit() for name in frame.columns)


@contextmanager
def as_lines(grid: Grid, text: str, first_line: int, start: int, kept: pl.Series | None = None) -> Iterator[None]:
    """Tell a mistake in a row of the frame by its line in the text."""
    try:
        yield
    except RowError as error:
        row = error.row if kept is None else kept.arg_true()[error.row]
        raise LineError(grid.line_of(row, text, first_line, start), error.problem) from None


def _has_gaps(frame: pl.DataFrame) -> bool:
    return any(column.has_nulls() if column.dtype.is_float() else column.is_in(_BLANKS).any() for column in frame)


def _lister(sample: pl.DataFrame, columns: Columns) -> LineParser | None:
    """A parser for the item column, if each of its cells lists a whole transaction."""
    if not columns.item or columns.probability or not len(sample):
        return None
    dialect = find_dialect([cell for cell in sample[columns.item] if cell.strip()] or [""])
    one_row_each = not columns.transaction or sample.select(columns.transaction).is_unique().all()
    listed = one_row_each and (lists_items(columns.item) or dialect.shape != "baskets")
    return LineParser(dialect, {}) if listed else None
