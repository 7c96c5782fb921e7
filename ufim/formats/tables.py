"""The transactions of a table, from text or from Parquet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

import polars as pl

from ufim.formats.dialects import find_dialect
from ufim.formats.errors import LineError
from ufim.formats.grids import Grid, Row
from ufim.formats.head import HEAD_LINES
from ufim.formats.lines import LineParser
from ufim.formats.regular import WHOLE_NUMBER, Piece, regular_piece
from ufim.formats.text import Block, kept_in
from ufim.model.columns import Columns, choose_columns, lists_items
from ufim.model.database import Database
from ufim.model.frames import from_table, with_row_keys
from ufim.model.parallel import mapped
from ufim.model.series import categorical, new_dictionary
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
        self._chances: set[str] = set()
        """The columns whose first rows hold plain probabilities."""
        self._numbered: set[str] = set()
        """A long table's columns of names whose first rows hold whole numbers."""

    def parse(self, blocks: Iterable[Block]) -> Database:
        blocks = iter(blocks)
        taken = [next(blocks)]
        if self.columns is None:
            self._settle(self.grid.rows(taken[0], kept_in(taken, blocks)))
        assert self.columns is not None
        frames, lines = zip(*self._pieces(chain(taken, blocks)), strict=True)
        frame = pl.concat(frames, how="vertical_relaxed", rechunk=False)
        kept = filled_rows(frame)
        # Where absence is an empty cell, and rows have no ids, an empty row within the table is a transaction.
        anonymous = not self.columns.item and not self.columns.transaction
        if kept is not None and anonymous and _has_gaps(frame.filter(kept).drop(self.columns.named)):
            kept = kept.reverse().cum_max().reverse()
        with as_lines(lines, kept):
            frame = frame if kept is None else frame.filter(kept)
            if self.lister:
                return with_row_keys(self.lister.parse_cells(frame[str(self.columns.item)]), frame, self.columns)
            db = from_table(frame, self.columns, cell_name)
        return db if db.labels is None else replace(db, labels=db.labels.cast(pl.String))

    def _settle(self, rows: Iterator[Row]) -> None:
        """Choose the columns by the first filled rows."""
        sample = self.grid.frame_of([])
        while len(sample) < HEAD_LINES and (more := [cells for _, cells in islice(rows, HEAD_LINES)]):
            frame = self.grid.frame_of(more)
            sample = sample.vstack(frame if (kept := filled_rows(frame)) is None else frame.filter(kept))
        self.columns = columns = choose_columns(sample, self.given, self.shape)
        self.lister = _lister(sample.head(HEAD_LINES), columns)
        chances = {columns.probability} if columns.item else set(sample.columns) - set(columns.named)
        chances -= {*columns.transaction, columns.batch}
        self._chances = {name for name in chances if name and not sample[name].str.ends_with("%").any()}
        names = {*columns.transaction, columns.item} - {columns.batch} if columns.item and not self.lister else set()
        self._numbered = {name for name in names if name and sample[name].str.contains(WHOLE_NUMBER).all()}

    def _pieces(self, blocks: Iterator[Block]) -> Iterator[Piece]:
        """The cells, block by block: tidy probabilities as numbers, items as categories, and the rest as text."""
        grid, dictionary = self.grid, new_dictionary()
        item = self.columns.item if self.columns and not self.lister else None

        def packed(frame: pl.DataFrame, lines: Sequence[int]) -> Piece:
            return frame.with_columns(categorical(frame[item], dictionary).alias(item)) if item else frame, lines

        def attempt(block: Block) -> tuple[Block, Piece | None]:
            numbered = self._numbered
            piece = regular_piece(grid, block, self._chances, numbered)
            if piece is None and numbered:
                self._numbered = set()  # such as invoice numbers, of which a few have letters
                piece = regular_piece(grid, block, self._chances, ())
            piece = piece or regular_piece(grid, block, (), ())
            return block, piece and packed(*piece)

        attempts = mapped(attempt, _enlarged(blocks, 1 + len(grid.names) // _COLUMNS_PER_BLOCK))
        for block, piece in attempts:
            if piece is not None:
                yield piece
                continue
            rows = grid.rows(block, (later for later, _ in attempts))
            yield packed(*grid.numbered_frame([]))
            while some := list(islice(rows, _ROWS_AT_ONCE)):
                yield packed(*grid.numbered_frame(some))


def _enlarged(blocks: Iterator[Block], times: int) -> Iterator[Block]:
    while some := list(islice(blocks, times)):
        yield Block.joined(some)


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
    if numbers := [column for column in frame if column.dtype.is_numeric()]:
        return all(column.has_nulls() for column in numbers)
    column = next((column for column in frame if column.dtype == pl.String), None)
    return column is None or any((column == text).any() for text in (*_BLANKS, column.name))


def _is_worded(frame: pl.DataFrame) -> bool:
    return not all(name.isdigit() for name in frame.columns)


@contextmanager
def as_lines(lines: Sequence[Sequence[int]], kept: pl.Series | None = None) -> Iterator[None]:
    """Tell a mistake in a row by its line, given the lines of each piece of the frame."""
    try:
        yield
    except RowError as error:
        row = error.row if kept is None else kept.arg_true()[error.row]
        raise LineError(next(islice(chain.from_iterable(lines), row, None)), error.problem) from None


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
