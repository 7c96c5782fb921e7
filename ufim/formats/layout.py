"""Recognise a text's shape from its first lines."""

import re
from dataclasses import dataclass

from ufim.formats.dialects import Dialect, find_dialect
from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.grids import Grid, Sketch, sketch
from ufim.formats.head import Line, head_of
from ufim.formats.headers import has_header_words, has_plain_header, heads_items, is_bare_matrix, unwritten_header
from ufim.formats.tokens import ACCEPTED
from ufim.model.columns import Columns, part_of
from ufim.model.errors import UfimError
from ufim.model.values import shown

SHAPES = {
    "pairs": "Items with probabilities, like a:0.9 b:0.8 or a(0.9) b(0.8)",
    "split": "Items, then probabilities, like a b:0.9 0.8",
    "baskets": "Certain baskets, like 1 5 9 or bread,milk",
    "long": "A long table, with a row for each item of a transaction",
    "wide": "A wide table, with a column for each item",
}
TABLES = ("long", "wide")


@dataclass(frozen=True)
class Layout:
    form: Dialect | Grid
    start: int
    """Where the first transaction starts in the text."""
    first_line: int
    notes: tuple[str, ...] = ()


def check_shape(shape: str | None) -> None:
    if shape is not None and shape not in SHAPES:
        raise UfimError(f"There is no shape {shown(shape)}. format= takes {', '.join(SHAPES)}, whatever the file type.")


def find_layout(text: str, shape: str | None, given: Columns) -> Layout:
    head = head_of(text)
    if not head:
        raise NoTransactions
    wants_table = shape in TABLES or (shape is None and bool(given.named))
    if shape is None or wants_table:
        table = sketch(head, given.named)
        if has_header_words(table) or wants_table:
            return _table_layout(table, head, unwritten_header(table, insist=shape == "long"))
    body = _without_titles(head)
    dialect = find_dialect([line.text for line in body], shape)
    if shape is None and dialect.shape == "baskets" and not dialect.closing:
        if (names := unwritten_header(table)) or has_plain_header(table):
            return _table_layout(table, head, names)
        if is_bare_matrix(table):
            problem = "a table of zeros and ones needs a header that names its items."
            raise LineError(table.line.number, f"{problem} {ACCEPTED}")
    return Layout(dialect, body[0].start, body[0].number, (*_skipped(head, body[0]), *_doubted(body, dialect)))


def _table_layout(table: Sketch, head: list[Line], names: list[str] | None) -> Layout:
    notes = _skipped(head, table.line)
    if names:
        note = f"The table has no header. Its columns are read as {', '.join(names)}."
        return Layout(table.grid(names), table.line.start, table.line.number, (*notes, note))
    return Layout(table.grid(), table.line.end, table.line.number + 1, notes)


def _skipped(head: list[Line], first: Line) -> tuple[str, ...]:
    if first == head[0]:
        return ()
    return (f"Skipped as a heading: {shown(head[0].text.strip())}{' and more' * (first != head[1])}.",)


def _doubted(body: list[Line], dialect: Dialect) -> tuple[str, ...]:
    """A title above baskets cannot be told from a basket of one rare item."""
    first, rest = body[0].text.strip(" \t,;"), [line.text for line in body[1:]]
    alone = dialect.shape == "baskets" and dialect.separator != " " and dialect.separator not in first
    if alone and len(rest) > 2 and all(dialect.separator in line and first not in line for line in rest):
        return (f"The first line, {shown(first)}, is read as a basket. If it is a title, start it with #.",)
    return ()


def _without_titles(head: list[Line]) -> list[Line]:
    """Drop a first line that names columns, or a title that stands apart above items with probabilities."""
    if len(head) < 2:
        return head
    first, rest = head[0].text, "\n".join(line.text for line in head[1:])
    words = [word.strip(' "') for word in re.split(r"[\t,;]" if re.search(r"[\t,;]", first) else " ", first)]
    words = list(filter(None, words))
    worded = all(part_of(word) in ("transaction", "batch") or heads_items(word) for word in words)
    counted = words == list(map(str, range(len(words)))) and len(words) > 1 and not re.search(r"\b\d+\b", rest)
    if counted or (worded and any(heads_items(word) and word not in rest for word in words)):
        return head[1:]
    if head[1].number > head[0].number + 1 and not re.search("[:(]", first) and re.search(r"[:(][01]?\.\d", rest):
        return _without_titles(head[1:])
    return head
