"""A block of a table in one call to Polars, and the checks that show that it was read as `Grid.rows` would read it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from ufim.formats.characters import characters_of
from ufim.formats.errors import LineError
from ufim.formats.grids import Grid, Lines
from ufim.formats.numerals import may_lose_spelling
from ufim.formats.row_spans import RowSpans, has_quoted_cells, row_spans, unpadded
from ufim.formats.text import Block
from ufim.model.arrays import Ints, Mask, offsets_of

Types = Mapping[str, pl.DataType]
"""The columns that need not be read as text."""

_SAMPLED_BYTES = 1 << 16


class Regular(NamedTuple):
    frame: pl.DataFrame
    lines: Lines
    unread: tuple[Ints, pl.DataFrame] | None = None
    """The rows in which an empty cell may stand for one that is not of its column's type, and those rows as text."""


def regular_rows(grid: Grid, block: Block, types: Types) -> Regular | None:
    """The block's rows, or None if only `Grid.rows` can read them, or say what is wrong with them."""
    quoted = has_quoted_cells(block.data, grid.separator)
    data = unpadded(block.data, grid.separator, quoted)
    needs_paired_quotes = quoted and len(data) < len(block.data)
    data += b"" if data.endswith(b"\n") else b"\n"
    has_numerals = any(kind.is_integer() for kind in types.values())
    if has_numerals and may_lose_spelling(data, grid.separator, among_times=True):
        types = {name: kind for name, kind in types.items() if not kind.is_integer()}
    rows, lines = _single_spaced(data, range(block.first_line, block.next_line + (not block.data.endswith(b"\n"))))
    table = _table(grid, rows, types, quoted)
    is_whole = table is not None and len(table) == len(lines) and not needs_paired_quotes
    if table is not None and is_whole and _is_full(table, rows, grid.separator, quoted):
        return _with_names(grid, Regular(table, lines))
    if (spans := row_spans(data, grid.separator, quoted)) is None:
        return None
    found = _irregular_rows(grid, spans, block.first_line, types, quoted, table if rows is data else None)
    return found and _with_names(grid, found)


def _single_spaced(data: bytes, lines: range) -> tuple[bytes, range]:
    """Without the empty line after every row, which Python's csv writes on Windows unless it is told not to."""
    if data.endswith(b"\n\r\n") and len(data) - len(rows := data.replace(b"\n\r\n", b"\n")) == len(lines):
        return rows, lines[::2]
    return data, lines


def _table(grid: Grid, data: bytes, types: Types, quoted: bool, lenient: bool = False) -> pl.DataFrame | None:
    """A row for each line or quoted run of lines. If `lenient`, what does not fit is left empty or cut off."""
    if lenient:  # Polars counts the columns on the first line
        data = b"".join([grid.separator.encode() * (len(grid.names) - 1), b"\n", data])
    try:
        table = pl.read_csv(
            data,
            has_header=False,
            separator=grid.separator,
            schema={str(at): types.get(name, pl.String()) for at, name in enumerate(grid.names)},
            null_values=_gaps(grid, types) if data.find(b"NA", 0, _SAMPLED_BYTES) >= 0 else None,
            quote_char='"' if quoted else None,
            decimal_comma=grid.separator != "," and b"," in data,
            ignore_errors=lenient,
            truncate_ragged_lines=lenient,
        )
    except (pl.exceptions.PolarsError, OSError):  # Polars takes a start like "x^" for compressed data
        return None
    return table[1:] if lenient else table


def _gaps(grid: Grid, types: Types) -> dict[str, str]:
    """R writes NA. In a table of probabilities alone it stays text, or a row of it would pass for an empty one."""
    chances = {name for name, kind in types.items() if not kind.is_integer()}
    has_names = any(name and name not in chances for name in grid.names)
    return {str(at): "NA" for at, name in enumerate(grid.names) if has_names and name in chances}


def _is_full(table: pl.DataFrame, data: bytes, separator: str, quoted: bool) -> bool:
    """Polars refuses long rows, but fills up short ones."""
    if not table.to_series(-1).has_nulls():
        return True
    separators = np.count_nonzero(characters_of(data) == ord(separator))
    return not quoted and separators == (table.width - 1) * len(table) > 0


def _irregular_rows(
    grid: Grid, spans: RowSpans, first_line: int, types: Types, quoted: bool, strict: pl.DataFrame | None
) -> Regular | None:
    """Rows among which are comments, empty lines, cells of several lines, or cells that are not of their type."""
    table = _table(grid, spans.data, types, quoted, lenient=True) if strict is None else strict
    if table is None or len(table) != len(spans.widths) or (kept := _are_rows(grid, spans)) is None:
        return None
    rows = np.flatnonzero(kept)
    table = table if len(rows) == len(table) else table.filter(kept)
    found = Regular(_with_line_feeds(table, spans), first_line + spans.lines.take(rows))
    gaps = [column.is_null() for column in table if column.dtype != pl.String and column.has_nulls()]
    if strict is not None or not gaps:
        return found
    unread = pl.select(pl.any_horizontal(gaps).arg_true()).to_series().to_numpy().astype(np.int64)
    texts = _table(grid, spans.joined(rows[unread]), {}, quoted, lenient=True)
    return None if texts is None else found._replace(unread=(unread, _with_line_feeds(texts, spans)))


def _with_line_feeds(table: pl.DataFrame, spans: RowSpans) -> pl.DataFrame:
    """A cell of several lines is the same whatever ends the file's lines."""
    if spans.lines[-1] == len(spans.widths) or b"\r" not in spans.data:
        return table
    return table.with_columns(pl.col(pl.String).str.replace_all("\r\n", "\n", literal=True))


def _are_rows(grid: Grid, spans: RowSpans) -> Mask | None:
    """Which spans are rows. `Grid.rows` judges those of another width than the table's; None if it refuses one."""
    kept: Mask = spans.widths == len(grid.names)
    odd = np.flatnonzero(~kept & (spans.widths > 0))
    try:
        lines = [line for line, _ in grid.rows(Block.of(spans.joined(odd), 0))]
    except LineError:
        return None
    kept[odd] = np.isin(offsets_of(spans.lines[odd + 1] - spans.lines[odd])[:-1], lines)
    return kept


def _with_names(grid: Grid, found: Regular) -> Regular | None:
    """The columns under their names. None if one that has no name is not empty."""
    names = {str(at): name for at, name in enumerate(grid.names) if name}
    if any(column.name not in names and column.null_count() < len(column) for column in found.frame):
        return None

    def named(table: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame({name: table[at] for at, name in names.items()})

    return Regular(named(found.frame), found.lines, found.unread and (found.unread[0], named(found.unread[1])))
