"""Tables written as text: where the header is, and the cells below it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import polars as pl

from ufim.formats.errors import LineError
from ufim.formats.head import Line, is_noise
from ufim.formats.text import Block
from ufim.model.columns import part_of
from ufim.model.series import check_names
from ufim.model.values import shown, tidy

UNNAMED_FIRST = "index"
"""The name for a first column that has none, as pandas and R write it."""

_HEADER_WITHIN, _SKETCHED_LINES = 20, 80
_LINE = re.compile(r".*\n|.+")

Row = tuple[int, list[str]]
"""The number of the line that a row starts on, and its cells."""
Lines = Iterable[int]
"""The line that each of some rows starts on. They are worked out only when a row has a mistake."""


@dataclass(frozen=True)
class Sketch:
    """The first lines of a file, split as a table would be. Whether it is one is still to be judged."""

    separator: str
    line: Line
    """The line that would be the header."""
    header: list[str]
    body: list[list[str]]
    titles: list[list[str]]
    """The rows above the header."""

    @property
    def columns(self) -> list[list[str]]:
        """The filled cells below each header cell."""
        return [[row[at] for row in self.body if at < len(row) and row[at]] for at in range(len(self.header))]

    @property
    def is_regular(self) -> bool:
        needed = len(without_padding(self.header))
        misfits = sum(len(row) < needed or any(row[len(self.header) :]) for row in self.body)
        return len(self.header) > 1 and misfits <= (len(self.body) + 2) // 5

    def grid(self, names: Sequence[str] | None = None) -> "Grid":
        """The table under this header, or under these names if the line is no header."""
        if names is None:
            filled = [name or (f"column {at + 1}" if at else UNNAMED_FIRST) for at, name in enumerate(self.header)]
            names = [
                new if old or cells else "" for new, old, cells in zip(filled, self.header, self.columns, strict=True)
            ]
        check_names([name for name in names if name])
        # Every row may end in separators that the header lacks.
        width = max(len(names), min((len(row) for row in self.body), default=0))
        return Grid(self.separator, (*names, *[""] * (width - len(names))))


@dataclass(frozen=True)
class Grid:
    separator: str
    names: tuple[str, ...]
    """A name for each field. A field without one must be empty."""

    def frame_of(self, rows: list[list[str]]) -> pl.DataFrame:
        named = {name: [row[at] for row in rows] for at, name in enumerate(self.names) if name}
        return pl.DataFrame(named, schema=dict.fromkeys(named, pl.String))

    def numbered_frame(self, rows: Iterable[Row]) -> tuple[pl.DataFrame, Lines]:
        """A frame of these rows, and each one's line."""
        rows = list(rows)
        return self.frame_of([cells for _, cells in rows]), np.array([line for line, _ in rows], np.int64)

    def rows(self, block: Block, later: Iterable[Block] = (), pad: bool = False) -> Iterator[Row]:
        """The block's rows. A quoted cell may go on in `later` blocks, whose rows then follow.

        `pad` fills up short rows, which otherwise count as cut.
        """
        line = block.first_line

        def lines() -> Iterator[str]:
            for each in chain([block], later):
                yield from (match[0] for match in _LINE.finditer(each.text))
                if line == block.first_line + reader.line_num:
                    return
            raise LineError(line, "a quote opens here and never closes.")

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True)
        width, needed = len(self.names), len(without_padding(self.names))
        unnamed = [at for at, name in enumerate(self.names) if not name]
        try:
            for fields in reader:
                if len(fields) == width or not is_noise(self.separator.join(fields)):
                    cells = fields + [""] * (width - len(fields))
                    extra = any(cell.strip() for cell in [*cells[width:], *(cells[at] for at in unnamed)])
                    if extra or (len(fields) < needed and not pad):
                        raise LineError(line, self._misfit(fields))
                    yield line, cells[:width]
                line = block.first_line + reader.line_num
        except csv.Error:
            raise LineError(line, "a cell is far too long. Does a quote open here and never close?") from None

    def _misfit(self, fields: list[str]) -> str:
        named = len(without_padding(self.names))
        advice = f' Put quotes around a cell that holds "{self.separator}".' * (len(fields) > named)
        return f"{shown(self.separator.join(fields))} has {len(fields)} cells, and the header has {named}.{advice}"


def sketch(head: list[Line], named: Sequence[str] = ()) -> Sketch:
    """Split these lines by their likeliest separator, and pass over titles to the likeliest header."""
    head = head[:_SKETCHED_LINES]
    separator = max("\t;,|", key=lambda each: _agreement(head, each))
    if 2 * _agreement(head, separator) < len(head) and _agreement(head, " ") > _agreement(head, separator):
        separator = " "
    rows = [fields_of(line.text, separator) for line in head]
    width = _usual_width(rows)
    used = {at for row in rows if len(row) == width for at, cell in enumerate(row) if cell} - {0}

    def merit(at: int) -> tuple[bool, ...]:
        row = rows[at]
        full = len(row) >= width - 1 and sum(map(bool, row[1:])) >= len(used)
        parts = {part_of(cell) for cell in row[:50] if cell} - {None}
        has_named = {name.casefold() for name in named} <= {cell.casefold() for cell in row}
        return has_named, len(parts) > 1, full and "item" in parts, full

    at = max(range(min(len(rows), _HEADER_WITHIN)), key=merit)
    return Sketch(separator, head[at], rows[at], rows[at + 1 :], rows[:at])


def fields_of(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split() if separator == " " else [tidy(cell) for cell in line.split(separator)]
    return [tidy(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def without_padding(cells: Sequence[str], padding: Sequence[str] = ("",)) -> Sequence[str]:
    return cells[: next((end for end in range(len(cells), 0, -1) if cells[end - 1] not in padding), 0)]


def _usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, reversed(rows))).most_common(1)[0][0]


def _agreement(head: list[Line], separator: str) -> int:
    """How many lines hold this separator equally often, outside quotes."""
    texts = (re.sub(r'"[^"]*"', "q", line.text) if '"' in line.text else line.text for line in head)
    counts = Counter(len(text.split()) - 1 if separator == " " else text.count(separator) for text in texts)
    return max((lines for count, lines in counts.items() if count > 0), default=0)
