"""Where a table's rows lie in a block's bytes, found without parsing them. Quotes must pair up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ufim.formats.characters import NOT_TEXT, characters_of, places_of, without
from ufim.formats.places import Places
from ufim.formats.text import Block
from ufim.model.arrays import Ints, Mask, spanned

_MOST_LINES_MOVED = 100


@dataclass(frozen=True)
class RowSpans:
    data: bytes
    offsets: Ints
    """Where each row starts, followed by where the last one ends."""
    separators: Places
    starts_row: Mask
    """For each line, whether a row starts on it."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def joined(self, rows: Ints) -> bytes:
        return characters_of(self.data)[spanned(self.offsets[rows], self.offsets[rows + 1])[1]].tobytes()

    def widths(self, rows: Ints) -> Ints:
        """How many cells each of these rows has. An empty line has one."""
        starts, ends = self.offsets.take(rows), self.offsets.take(rows + 1)
        return 1 + self.separators.count_before(ends) - self.separators.count_before(starts)

    def start_with(self, rows: Ints, *starts: bytes) -> Mask:
        """Whether each of these rows has one of these starts, of one or two bytes."""
        firsts = characters_of(self.data).take(self.offsets.take(rows)[:, None] + np.arange(2), mode="clip")
        return np.any([(firsts[:, : len(each)] == characters_of(each)).all(axis=1) for each in starts], axis=0)


def row_spans(data: bytes, separator: str, quoted: bool) -> RowSpans | None:
    """The rows of data that ends in a line feed, or None if a quote stands elsewhere than around a cell."""
    characters = characters_of(data)
    separators, ends = places_of(characters, separator), places_of(characters, "\n")
    starts_row = np.ones(len(ends), bool)
    if quoted:
        quotes = places_of(characters, '"')
        inside, edges = quotes.odd_so_far(), separators | ends | quotes | places_of(characters, "\r")
        if len(quotes) % 2 or (quotes & inside) - edges.after(and_start=True) or quotes - inside - edges.before():
            return None
        if ends & inside:
            starts_row[1 + ends.count_before((ends & inside).indices())] = False
        separators, ends = separators - inside, ends - inside
    return RowSpans(data, np.append(ends.after(and_start=True).indices(), len(data)), separators, starts_row)


def has_quoted_cells(data: bytes, separator: str) -> bool:
    """Whether a cell may start with a quote. If none does, any quote is a character like others, as in 12" pizza."""
    if b'"' not in data:
        return False
    characters = characters_of(data)
    quotes, starts = places_of(characters, '"'), places_of(characters, separator + "\n").after(and_start=True)
    if quotes & starts:
        return True
    spaces = places_of(characters, " ")
    return bool(quotes & (spaces & (starts | spaces.after())).after())


def is_double_spaced(data: bytes) -> bool:
    """Whether an empty line follows every other, as Python's csv writes on Windows unless it is told not to."""
    if not data.endswith(b"\n\r\n"):
        return False
    ends, returns = (places_of(characters_of(data), each) for each in "\n\r")
    empty, every_second = (ends.after(and_start=True) & returns).after(), ends - ends.odd_so_far()
    return not (empty - every_second or every_second - empty)


def unpadded(data: bytes, separator: str, quoted: bool) -> bytes:
    """Without the spaces that line up columns, or that stand before a quote, where Polars would not see it."""
    if b" " not in data or not (quoted or separator == " ") or NOT_TEXT in data:
        return data
    characters = characters_of(data)
    spaces, quotes = places_of(characters, " "), places_of(characters, '"')
    if quoted:
        spaces -= quotes.odd_so_far()
    if separator != " " and not spaces & quotes.before():
        return data
    padding = spaces & places_of(characters, separator + "\n").after(and_start=True)
    return without(characters, padding) if padding else data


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
    if b'"' not in data or np.count_nonzero(characters_of(data) == ord('"')) % 2 == 0:
        return 0
    start, quotes = len(data), 0
    for _ in range(_MOST_LINES_MOVED):
        start, end = data.rfind(b"\n", 0, start - 1) + 1, start
        quotes += data.count(b'"', start, end)
        if quotes % 2 or not start:
            return start
    return 0
