"""A block of a table in one call to Polars, and the checks that show that it was read as `Grid.rows` would read it."""

from array import array
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.grids import Grid
from ufim.formats.text import Block
from ufim.model.series import has_improper

WHOLE_NUMBER = r"^(?:0|[1-9][0-9]{0,17})$"
"""A name that loses nothing as a number, and is far faster to compare as one."""

_CACHED_BYTES = 1 << 19

Piece = tuple[pl.DataFrame, Sequence[int]]
"""Some rows, and each one's line."""


def regular_piece(grid: Grid, block: Block, chances: Collection[str], numbered: Collection[str]) -> Piece | None:
    """The block's rows, or None if any needs a closer look.

    The columns in `chances` must hold plain probabilities, and come as numbers. Those in `numbered` may come so.
    """
    data, separator, quoted = block.data.lstrip(b"\r\n"), grid.separator, b'"' in block.data
    first_line = block.first_line + block.data.count(b"\n", 0, len(block.data) - len(data))
    if separator == " " and b"  " in data:
        return None
    characters = np.frombuffer(data, np.uint8)
    if numbered and (b"+" in data or _has_leading_zeros(characters, separator)):
        numbered = ()
    types = dict.fromkeys(chances, pl.Float64()) | dict.fromkeys(numbered, pl.UInt64())
    try:
        table = pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            schema={str(at): types.get(name, pl.String) for at, name in enumerate(grid.names)},
            null_values=_gaps(grid, chances) if b"N" in data else None,
            quote_char='"' if quoted else None,
            decimal_comma=separator != "," and b"," in data,
        )
    except (pl.exceptions.PolarsError, OSError):  # Polars takes a start like "x^" for compressed data
        return None
    # Polars fills up short rows, and may join lines at a stray quote. Counting shows that it did neither.
    lines: Sequence[int] = range(first_line, block.next_line + (not data.endswith(b"\n")))
    if len(lines) != len(table) or (quoted and b" " in data and _has_padded_quotes(table, characters)):
        return None
    separators = np.count_nonzero(characters == ord(separator))
    if table.to_series(-1).has_nulls():
        starts = np.r_[0, np.flatnonzero(characters[:-1] == ord("\n")) + 1]
        filled = (characters[starts] != ord("\n")) & (characters[starts] != ord("\r"))
        table, lines = table.filter(filled), array("q", (first_line + np.flatnonzero(filled)).tobytes())
    expected = (table.width - 1) * len(table)
    if quoted and (separators != expected or table.to_series(-1).has_nulls()):
        separators -= sum(int(column.str.count_matches(separator, literal=True).sum()) for column in _texts(table))
    if separators != expected or not expected:
        return None
    named = {}
    for name, column in zip(grid.names, table, strict=True):
        if name in chances and has_improper(column):
            return None
        if name:
            named[name] = column.cast(pl.String).fill_null("") if column.has_nulls() and name not in chances else column
        elif column.null_count() < len(table):
            return None
    return pl.DataFrame(named), lines


def _gaps(grid: Grid, chances: Collection[str]) -> dict[str, str]:
    """R writes NA. In a table of probabilities alone it stays text, or a row of it would pass for an empty line."""
    has_names = any(name and name not in chances for name in grid.names)
    return {str(at): "NA" for at, name in enumerate(grid.names) if has_names and name in chances}


def _texts(table: pl.DataFrame) -> list[pl.Series]:
    return [column for column in table if column.dtype == pl.String]


def _has_leading_zeros(characters: Any, separator: str) -> bool:
    """Whether any cell may be like 007, which is another name than 7. The 09 of a time or a date is not."""
    if characters[:2].tobytes().isdigit() and characters[0] == ord("0"):
        return True
    for start in range(0, len(characters), _CACHED_BYTES):
        some = characters[start : start + _CACHED_BYTES + 3]
        before, first, second, third = some[:-2], some[1:-1], some[2:], some[3:]
        suspect = before <= ord('"')  # a line feed, a tab, a space or a quote
        suspect |= before == ord(separator)
        suspect &= first == ord("0")
        suspect &= _is_among(second, "0", "9")
        if suspect.any():
            suspect[:-1] &= (third != ord(":")) > _is_among(third, "-", "/")
            if suspect[:_CACHED_BYTES].any():
                return True
    return False


def _is_among(characters: Any, first: str, last: str) -> Any:
    return characters - np.uint8(ord(first)) <= ord(last) - ord(first)


def _has_padded_quotes(table: pl.DataFrame, characters: Any) -> bool:
    """Polars sees no quote after a space."""
    if not ((characters[:-1] == ord(" ")) & (characters[1:] == ord('"'))).any():
        return False
    return any(column.str.contains('^ +"').any() for column in _texts(table) if column.str.starts_with(" ").any())
