"""Tidy tokens are the rows of a CSV that end at the separator, and Polars reads them twice as fast as it splits them.

Whatever is not tidy gives None, and is left to `tokens.py`, which also words the errors.
"""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from ufim.formats.characters import Characters, characters_of, is_among, places_of, swapped, without
from ufim.formats.numerals import ITEM_NUMBER, may_lose_spelling
from ufim.formats.places import Places
from ufim.model.arrays import Floats, Ints, Mask, offsets_of

_RECORD_END = "\x1e"
_STARTS_WITH_NUMERAL = re.compile(rb" ?[0-9]{1,%d}[\s,;:(]" % ITEM_NUMBER[1]).match


class _Rows(NamedTuple):
    text: bytes
    end: str
    lengths: Ints
    """How many rows each line has."""
    percentages: Mask | None
    """Which rows had a percent sign."""


def tidy_names(bodies: pl.Series, separator: str) -> tuple[Ints, pl.Series] | None:
    if (rows := _rows(bodies, separator, "", has_chances=False)) and (table := _named(rows, "", {})) is not None:
        return rows.lengths, table["name"]
    return None


def tidy_chances(bodies: pl.Series, separator: str) -> tuple[Ints, Floats] | None:
    if (rows := _rows(bodies, separator, "")) and (table := _table(rows, "", {"chance": pl.Float64()})) is not None:
        return rows.lengths, _chances(table, rows)
    return None


def tidy_pairs(bodies: pl.Series, separator: str, mark: str) -> tuple[Ints, pl.Series, Floats] | None:
    if (rows := _rows(bodies, separator, mark)) and (table := _named(rows, mark, {"chance": pl.Float64()})) is not None:
        return rows.lengths, table["name"], _chances(table, rows)
    return None


def _rows(bodies: pl.Series, separator: str, mark: str, *, has_chances: bool = True) -> _Rows | None:
    text = (bodies.str.join(separator).cast(pl.Binary).item() or b"") + separator.encode()
    offsets = offsets_of(bodies.str.len_bytes().to_numpy() + 1)
    characters = original = characters_of(text)
    if separator == " " and b"\t" in text:
        characters = swapped(characters, places_of(characters, "\t"), "\t", " ")
    ends, end = places_of(characters, separator), separator
    if b'"' in text:
        if (inside := _inside_quotes(text, ends, offsets, mark)) is None:
            return None
        if ends & inside:
            ends, end = ends - inside, _RECORD_END
            characters = swapped(characters, ends, separator, end)
    idle = ends & ends.after(and_start=True)
    if separator == " " and mark:
        idle |= _loose_spaces(original, ends, offsets, mark)
    ends -= idle
    lengths = np.diff(ends.count_before(offsets))
    if mark == "(":  # as a carriage return, the closing bracket becomes part of the row's end
        ends = ends.before() & places_of(characters, ")")
        if len(ends) != lengths.sum():
            return None
        characters = swapped(characters, ends, ")", "\r")
    percentages = None
    if has_chances and b"%" in text:
        signs = ends.before() & places_of(characters, "%")
        idle, percentages = idle | signs, signs.after().mask().take(ends.indices())
    text = without(characters, idle) if idle else text if characters is original else characters.tobytes()
    return _Rows(text, end, lengths, percentages)


def _inside_quotes(text: bytes, separators: Places, offsets: Ints, mark: str) -> Places | None:
    """None unless each quote starts a token and closes on its line, with no mark between."""
    characters = characters_of(text)
    quotes, starts = places_of(characters, '"'), separators.after(and_start=True)
    inside = quotes.odd_so_far()
    may_open = starts | (quotes | (starts & places_of(characters, " "))).after()
    odd = inside & ((quotes - may_open) | places_of(characters, mark or _RECORD_END))
    return None if odd or inside.has(offsets[1:] - 1).any() or (b"\\" in text and b'\\"' in text) else inside


def _loose_spaces(characters: Characters, ends: Places, offsets: Ints, mark: str) -> Places:
    """The spaces of `a: 0.9` and `a (0.9)`."""
    marks = places_of(characters, mark)
    if not (loose := ends & (marks.after() if mark == ":" else marks.before())):
        return loose
    before_number = (Places.of(is_among(characters, "0", "9")) | places_of(characters, ".")).before()
    is_inner_space = characters == ord(" ")
    is_inner_space[offsets[1:] - 1] = False
    return loose & Places.of(is_inner_space) & (before_number if mark == ":" else before_number.before())


def _named(rows: _Rows, mark: str, others: dict[str, pl.DataType]) -> pl.DataFrame | None:
    table = None
    if _STARTS_WITH_NUMERAL(rows.text) and not may_lose_spelling(rows.text, rows.end, among_times=False):
        table = _table(rows, mark, {"name": ITEM_NUMBER[0], **others})
    return _table(rows, mark, {"name": pl.String(), **others}) if table is None else table


def _table(rows: _Rows, mark: str, schema: dict[str, pl.DataType]) -> pl.DataFrame | None:
    try:
        table = pl.read_csv(
            rows.text,
            has_header=False,
            separator=mark or "\0",
            eol_char=rows.end,
            quote_char=None,
            schema=schema,
            decimal_comma=rows.end in " ;\t" and b"," in rows.text,
        )
    except (pl.exceptions.PolarsError, OSError):  # Polars takes a start like "x^" for compressed data
        return None
    return table if len(table) == rows.lengths.sum() > 0 and not any(map(pl.Series.has_nulls, table)) else None


def _chances(table: pl.DataFrame, rows: _Rows) -> Floats:
    chances = table["chance"].to_numpy()
    return chances if rows.percentages is None else chances / np.where(rows.percentages, 100, 1)
