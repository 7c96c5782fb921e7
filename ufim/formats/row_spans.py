"""Where a table's rows lie in a block's bytes, found without parsing them. Quotes must pair up."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ufim.formats.characters import NOT_TEXT, characters_of, follows, precedes, without
from ufim.formats.text import Block
from ufim.model.arrays import Ints, count_before, odd_so_far, spanned

_LINE_FEED, _RETURN, _SPACE, _QUOTE = b'\n\r "'
_MOST_LINES_MOVED = 100


@dataclass(frozen=True)
class RowSpans:
    data: bytes
    offsets: Ints
    """Where each row starts, followed by where the last one ends."""
    lines: Ints
    """The line that each row starts on, counted from 0, followed by the line after the last."""
    widths: Ints
    """How many cells each row has. An empty line has none."""

    def joined(self, rows: Ints) -> bytes:
        return characters_of(self.data)[spanned(self.offsets[rows], self.offsets[rows + 1])[1]].tobytes()


def row_spans(data: bytes, separator: str, quoted: bool) -> RowSpans | None:
    """The rows of data that ends in a line feed, or None if a quote stands elsewhere than around a cell."""
    characters = characters_of(data)
    is_separator, is_end = characters == ord(separator), characters == _LINE_FEED
    offsets = np.r_[0, np.flatnonzero(is_end) + 1]
    lines = np.arange(len(offsets))
    if quoted:
        inside = odd_so_far(is_quote := characters == _QUOTE)
        is_text = ~(is_separator | is_end | is_quote | (characters == _RETURN))
        opens_late, closes_early = is_quote & inside & follows(is_text), is_quote & ~inside & precedes(is_text)
        if inside[-1] or opens_late.any() or closes_early.any():
            return None
        is_separator &= ~inside
        lines = np.flatnonzero(~inside[offsets - 1])
        offsets = offsets[lines]
    first = characters.take(offsets[:-1])
    widths = np.diff(count_before(is_separator, offsets)) + ((first != _LINE_FEED) & (first != _RETURN))
    return RowSpans(data, offsets, lines, widths)


def has_quoted_cells(data: bytes, separator: str) -> bool:
    """Whether a cell may start with a quote. If none does, any quote is a character like others, as in 12" pizza."""
    gap = re.escape(separator) + r"\n"
    return b'"' in data and bool(re.search(rf'"(?:(?<![^{gap}]")|(?<= ")(?<![^{gap} ] "))'.encode(), data))


def unpadded(data: bytes, separator: str, quoted: bool) -> bytes:
    """Without the spaces that line up columns, or that stand before a quote, where Polars would not see it."""
    if b" " not in data or not (quoted or separator == " ") or NOT_TEXT in data:
        return data
    characters = characters_of(data)
    is_space = characters == _SPACE
    if separator != " ":
        is_quote = characters == _QUOTE
        before_quotes = np.flatnonzero(is_space[:-1] & is_quote[1:])
        if not len(before_quotes) or (count_before(is_quote, before_quotes) & 1).all():
            return data
    padding = is_space & follows((characters == ord(separator)) | (characters == _LINE_FEED), at_start=True)
    if quoted:
        padding &= ~odd_so_far(characters == _QUOTE)
    return without(characters, padding) if padding.any() else data


def at_whole_rows(blocks: Iterable[Block]) -> Iterator[Block]:
    """The same lines, but those of a quoted cell that goes on in the next block are moved there."""
    held: list[Block] = []
    for block in blocks:
        block, held = Block.joined([*held, block]), []
        if start := _start_of_open_row(block.data):
            block, *held = block.cut(start)
        yield block
    yield from held


def _start_of_open_row(data: bytes) -> int:
    """Where the last lines start that hold an odd number of quotes, if the whole does. Otherwise 0."""
    if b'"' not in data or np.count_nonzero(characters_of(data) == _QUOTE) % 2 == 0:
        return 0
    start, quotes = len(data), 0
    for _ in range(_MOST_LINES_MOVED):
        start, end = data.rfind(b"\n", 0, start - 1) + 1, start
        quotes += data.count(b'"', start, end)
        if quotes % 2 or not start:
            return start
    return 0
