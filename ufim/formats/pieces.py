"""A table's cells, block by block: probabilities and numerals as numbers, items as codes, and the rest as text."""

import re
from collections.abc import Iterator
from itertools import chain, compress, islice

import numpy as np
import polars as pl

from ufim.formats.blank_rows import idle_rows, is_blank
from ufim.formats.grids import Grid, Lines
from ufim.formats.numerals import ITEM_NUMBER, KEY_NUMBER, numeral_type
from ufim.formats.regular import Regular, Types, regular_rows
from ufim.formats.row_spans import at_whole_rows
from ufim.formats.text import Block
from ufim.model.arrays import Ints
from ufim.model.coding import alike, compact
from ufim.model.columns import Columns
from ufim.model.frames import is_called_total
from ufim.model.parallel import mapped
from ufim.model.series import as_text, first_improper, has_improper, new_dictionary, numbers

Piece = tuple[pl.DataFrame, Lines]

_COLUMNS_PER_BLOCK = 64  # each column costs some time in each block, so wider tables take larger blocks
_ROWS_AT_ONCE = 50_000
_NO_FLOAT = re.compile(r"(?m)^(?!(?:[-+.,0-9eE]*|NA)$)")
_TRUTHS = re.compile(r"(?i)(?:true|false|\n)+")


def types_of(sample: pl.DataFrame, columns: Columns, *, lists: bool) -> dict[str, pl.DataType]:
    """The columns that can be read as something faster than text, judged by their first rows."""
    chances = {columns.probability} if columns.item else set(sample.columns) - set(columns.named)
    types = {name: _chance_type(sample[name]) for name in chances - {*columns.transaction, columns.batch} if name}
    if columns.item and not lists:
        wanted = dict.fromkeys(columns.transaction, KEY_NUMBER) | {columns.item: ITEM_NUMBER}
        types |= {name: numeral_type(sample[name].to_list(), wanted[name]) for name in wanted if name != columns.batch}
    return {name: kind for name, kind in types.items() if kind != pl.String}


def _chance_type(cells: pl.Series) -> pl.DataType:
    text = "\n".join(cells.to_list())
    if 20 * len(_NO_FLOAT.findall(text)) <= len(cells):
        return pl.Float64()
    return pl.Boolean() if _TRUTHS.fullmatch(text) else pl.String()


class PieceReader:
    """Leaves out repeated headers, and blank rows too unless they may be transactions."""

    def __init__(self, grid: Grid, types: Types, columns: Columns, *, lists: bool) -> None:
        self.grid, self.types, self.columns = grid, types, columns
        self._keeps_blanks = not columns.item and not columns.transaction
        self._coded = None if lists else columns.item
        self._dictionary = new_dictionary()

    def table(self, blocks: Iterator[Block]) -> tuple[pl.DataFrame, Lines]:
        frames, lines = zip(*self._pieces(blocks), strict=True)
        if item := self._coded:
            for frame, names in zip(frames, alike([each[item] for each in frames], self._dictionary), strict=True):
                frame.replace_column(frame.columns.index(item), names.alias(item))
        return pl.concat(frames, how="vertical_relaxed", rechunk=False), chain.from_iterable(lines)

    def _pieces(self, blocks: Iterator[Block]) -> Iterator[Piece]:
        enlarged = _enlarged(blocks, 1 + len(self.grid.names) // _COLUMNS_PER_BLOCK)
        attempts = mapped(self._attempt, at_whole_rows(enlarged))
        for block, piece in attempts:
            if piece is not None:
                yield piece
                continue
            rows = self.grid.rows(block, (later for later, _ in attempts))
            yield self._of_texts(*self.grid.numbered_frame(islice(rows, _ROWS_AT_ONCE)))
            while some := list(islice(rows, _ROWS_AT_ONCE)):
                yield self._of_texts(*self.grid.numbered_frame(some))

    def _attempt(self, block: Block) -> tuple[Block, Piece | None]:
        found = regular_rows(self.grid, block, self.types, not self._keeps_blanks)
        if found and self._has_mistake(found.frame):  # which is to be shown as it was typed
            found = regular_rows(self.grid, block, {})
        return block, found and self._finished(found)

    def _has_mistake(self, frame: pl.DataFrame) -> bool:
        rows = frame[:-1] if not self.columns.item and is_called_total(frame, self.columns) else frame
        return any(has_improper(column) for column in rows if column.dtype.is_float())

    def _of_texts(self, texts: pl.DataFrame, lines: Lines) -> Piece:
        chances = [name for name, kind in self.types.items() if not kind.is_integer()]
        frame = texts.with_columns(pl.Series(name, dtype=pl.Float64).clear(len(texts)) for name in chances)
        return self._finished(Regular(frame, lines, (np.arange(len(texts)), texts)))

    def _finished(self, found: Regular) -> Piece:
        frame, lines, unread = found
        frame = frame.cast({pl.Boolean: pl.Float64}) if pl.Boolean in frame.dtypes else frame
        if unread:
            rows, texts = unread
            dropped = np.zeros(len(frame), bool)
            dropped[rows] = idle = idle_rows(texts, keep_blanks=self._keeps_blanks)
            if not idle.all():
                rows, texts = rows[~idle], texts.filter(~idle)
                frame = pl.DataFrame([self._mended(column, rows, texts[column.name]) for column in frame])
        else:
            dropped = idle_rows(frame, keep_blanks=self._keeps_blanks)
        if self.columns.item:
            frame = pl.DataFrame([column for column in frame if column.name in self.columns.named])
        if dropped.any():
            frame, lines = frame.filter(kept := ~dropped), compress(lines, kept)
        if item := self._coded:
            frame.replace_column(frame.columns.index(item), compact(frame[item], self._dictionary).alias(item))
        return frame, lines

    def _mended(self, column: pl.Series, rows: Ints, texts: pl.Series) -> pl.Series:
        """The column with these rows read from their texts. It turns to text if one is not of its type."""
        if column.dtype.is_integer():
            if not (column.gather(rows).is_null() & (texts != "")).any():
                return column
            # Such as invoice numbers, of which a few have letters. Later blocks need not try.
            self.types = {name: kind for name, kind in self.types.items() if name != column.name}
        elif column.dtype.is_float() and first_improper(chances := numbers(texts)) is None:
            return column.scatter(rows, pl.Series(chances).set(is_blank(texts), None))
        return column if column.dtype == pl.String else as_text(column).scatter(rows, texts)


def _enlarged(blocks: Iterator[Block], times: int) -> Iterator[Block]:
    while some := list(islice(blocks, times)):
        yield Block.joined(some)
