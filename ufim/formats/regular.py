"""A block of a table in one call to Polars, and the checks that show that it was read as `Grid.rows` would read it."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress, count
from typing import NamedTuple

import numpy as np
import polars as pl

from ufim.formats.characters import characters_of, places_of
from ufim.formats.errors import LineError
from ufim.formats.grids import Grid, Lines
from ufim.formats.numerals import may_lose_spelling
from ufim.formats.row_spans import RowSpans, has_quoted_cells, is_double_spaced, row_spans, unpadded
from ufim.formats.text import Block
from ufim.model.arrays import Ints, Mask, offsets_of

Types = Mapping[str, pl.DataType]
"""The columns that need not be read as text."""

_SAMPLED_BYTES = 1 << 16
_EMPTY = (b"\n", b"\r")


class Regular(NamedTuple):
    frame: pl.DataFrame
    lines: Lines
    unread: tuple[Ints, pl.DataFrame] | None = None
    """The rows in which an empty cell may stand for one that is not of its column's type, and those rows as text."""


@dataclass(frozen=True)
class _Csv:
    grid: Grid
    types: Types
    quoted: bool
    empty_as_na: tuple[str, ...] = ()

    def table(self, data: bytes, *, lenient: bool = False, double_spaced: bool = False) -> pl.DataFrame | None:
        """A row for each line or quoted run of lines. If `lenient`, what does not fit is left empty or cut off."""
        names, separator = self.grid.names, self.grid.separator
        if lenient:  # Polars counts the columns on the first line
            data = b"".join([separator.encode() * (len(names) - 1), b"\n", data])
        try:
            table = pl.read_csv(
                data,
                has_header=False,
                separator=separator,
                schema={str(at): self.types.get(name, pl.String()) for at, name in enumerate(names)},
                null_values={str(at): "NA" for at, name in enumerate(names) if name in self.empty_as_na} or None,
                quote_char='"' if self.quoted else None,
                comment_prefix="\r" if double_spaced else None,
                decimal_comma=separator != "," and b"," in data,
                ignore_errors=lenient,
                truncate_ragged_lines=lenient,
            )
        except (pl.exceptions.PolarsError, OSError):  # Polars takes a start like "x^" for compressed data
            return None
        return table[1:] if lenient else table


def regular_rows(grid: Grid, block: Block, types: Types, na_is_empty: bool = False) -> Regular | None:
    """The block's rows, or None if only `Grid.rows` can read them, or say what is wrong with them.

    With `na_is_empty`, R's NA may come as an empty probability, which is faster.
    """
    quoted = has_quoted_cells(block.data, grid.separator)
    data = unpadded(block.data, grid.separator, quoted)
    needs_paired_quotes = quoted and len(data) < len(block.data)
    data += b"" if data.endswith(b"\n") else b"\n"
    chances = {name: kind for name, kind in types.items() if not kind.is_integer()}
    if len(chances) < len(types) and may_lose_spelling(data, grid.separator, among_times=True):
        types = chances
    csv = _Csv(grid, types, quoted, tuple(chances) if na_is_empty and b"NA" in data[:_SAMPLED_BYTES] else ())

    spacing = 1 + is_double_spaced(data)
    lines = range(block.first_line, block.next_line + (not block.data.endswith(b"\n")), spacing)
    table = csv.table(data, double_spaced=spacing > 1)
    if table is not None and len(table) == len(lines) and not needs_paired_quotes and _is_full(csv, table, data):
        return _with_names(grid, Regular(table, lines))
    if (spans := row_spans(data, grid.separator, quoted)) is None:
        return None
    found = _irregular_rows(csv, spans, block.first_line, table if spacing == 1 else None)
    return found and _with_names(grid, found)


def _is_full(csv: _Csv, table: pl.DataFrame, data: bytes) -> bool:
    """Polars refuses long rows, but fills up short ones."""
    if not table.to_series(-1).has_nulls():
        return True
    separators = np.count_nonzero(characters_of(data) == ord(csv.grid.separator))
    return not csv.quoted and separators == (table.width - 1) * len(table) > 0


def _irregular_rows(csv: _Csv, spans: RowSpans, first_line: int, strict: pl.DataFrame | None) -> Regular | None:
    """Rows among which are comments, empty lines, cells of several lines, or cells that are not of their type."""
    table = csv.table(spans.data, lenient=True) if strict is None else strict
    if table is None or len(table) != len(spans) or (kept := _are_rows(csv.grid, spans, table)) is None:
        return None
    rows = table if kept.all() else table.filter(kept)
    found = Regular(_with_line_feeds(rows, spans), compress(compress(count(first_line), spans.starts_row), kept))
    gappy = [column for column in rows if column.dtype != pl.String and column.has_nulls()]
    if strict is not None or not gappy:
        return found
    unread = _rows_with_gaps(gappy)
    in_spans = unread if rows is table else np.flatnonzero(kept).take(unread)
    texts = replace(csv, types={}, empty_as_na=()).table(spans.joined(in_spans), lenient=True)
    return None if texts is None else found._replace(unread=(unread, _with_line_feeds(texts, spans)))


def _rows_with_gaps(columns: list[pl.Series]) -> Ints:
    return reduce(operator.or_, map(pl.Series.is_null, columns)).arg_true().to_numpy().astype(np.int64)


def _with_line_feeds(table: pl.DataFrame, spans: RowSpans) -> pl.DataFrame:
    """A cell of several lines is the same whatever ends the file's lines."""
    if spans.starts_row.all() or b"\r" not in spans.data:
        return table
    return table.with_columns(pl.col(pl.String).str.replace_all("\r\n", "\n", literal=True))


def _are_rows(grid: Grid, spans: RowSpans, table: pl.DataFrame) -> Mask | None:
    """Which spans are rows. `Grid.rows` judges those of another width than the table's; None if it refuses one."""
    odd, kept = _misfits(spans, table), np.ones(len(spans), bool)
    kept[odd] = False
    odd = odd[~spans.start_with(odd, *_EMPTY, b"# ")]  # these are noise, and may be many
    text = spans.joined(odd)
    try:
        lines = [line for line, _ in grid.rows(Block.of(text, 0))]
    except LineError:
        return None
    starts = offsets_of(spans.offsets[odd + 1] - spans.offsets[odd])[:-1]
    kept[odd] = np.isin(places_of(characters_of(text), "\n").count_before(starts), lines)
    return kept


def _misfits(spans: RowSpans, table: pl.DataFrame) -> Ints:
    """The spans that are empty or of another width. Short ones end in a gap, and long ones show in the total."""
    rows = _rows_with_gaps([table.to_series(-1)])
    surplus = spans.widths(rows) - table.width
    if surplus.sum() != len(spans.separators) - len(spans) * (table.width - 1):
        surplus = spans.widths(rows := np.arange(len(spans))) - table.width
    return rows[(surplus != 0) | spans.start_with(rows, *_EMPTY)]


def _with_names(grid: Grid, found: Regular) -> Regular | None:
    """The columns under their names. None if one that has no name is not empty."""
    names = {str(at): name for at, name in enumerate(grid.names) if name}
    if any(column.name not in names and column.null_count() < len(column) for column in found.frame):
        return None

    def named(table: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame({name: table[at] for at, name in names.items()})

    return Regular(named(found.frame), found.lines, found.unread and (found.unread[0], named(found.unread[1])))
