"""Recognise a text's shape from its first lines."""

import math
import re
from dataclasses import dataclass

from ufim.formats.dialects import Dialect, find_dialect
from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.grids import Grid, Sketch, sketch
from ufim.formats.head import Line, head_of
from ufim.formats.tokens import ACCEPTED
from ufim.model.columns import Columns, lists_items, part_of
from ufim.model.errors import UfimError
from ufim.model.frames import SLOT
from ufim.model.values import number_of, shown

SHAPES = {
    "pairs": "Items with probabilities, like a:0.9 b:0.8 or a(0.9) b(0.8)",
    "split": "Items, then probabilities, like a b:0.9 0.8",
    "baskets": "Certain baskets, like 1 5 9 or bread,milk",
    "long": "A long table, with a row for each item of a transaction",
    "wide": "A wide table, with a column for each item",
}
TABLES = ("long", "wide")

_JUDGED_COLUMNS = 30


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
        if _has_header_words(table) or wants_table:
            return _table_layout(table, head, _unwritten_header(table, insist=shape == "long"))
    body = _without_titles(head)
    dialect = find_dialect([line.text for line in body], shape)
    if shape is None and dialect.shape == "baskets" and not dialect.closing:
        if (names := _unwritten_header(table)) or _has_plain_header(table):
            return _table_layout(table, head, names)
        _refuse_bare_matrix(table)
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
    worded = all(part_of(word) in ("transaction", "batch") or _heads_items(word) for word in words)
    counted = words == list(map(str, range(len(words)))) and len(words) > 1 and not re.search(r"\b\d+\b", rest)
    if counted or (worded and any(_heads_items(word) and word not in rest for word in words)):
        return head[1:]
    if head[1].number > head[0].number + 1 and not re.search("[:(]", first) and re.search(r"[:(][01]?\.\d", rest):
        return _without_titles(head[1:])
    return head


def _heads_items(word: str) -> bool:
    return lists_items(word) or (word[:1].isalpha() and bool(re.fullmatch(SLOT, word)))


def _has_header_words(table: Sketch) -> bool:
    parts = {part_of(cell) for cell in table.header[:_JUDGED_COLUMNS] if cell} - {None}
    if len(parts) < 2 or not parts & {"item", "probability"} or any(map(_is_number, table.header)):
        return False
    others = [row for row in table.titles + table.body if row != table.header]
    recurring = set(table.header).intersection(cell for row in others for cell in row if cell)
    if 2 * len(recurring) > len(table.header) * ("transaction" in parts):  # baskets of words like "date" and "label"
        return False
    if table.separator == " " and any(map(lists_items, table.header)):
        return False
    return table.is_regular or ("probability" in parts and "item" in parts)


def _has_plain_header(table: Sketch) -> bool:
    """Whether the first row is a header by its contrast with the rows below."""
    if not table.body or not table.is_regular:
        return False
    pairs = list(zip(table.header, table.columns, strict=True))[:_JUDGED_COLUMNS]
    cells = [cell for _, column in pairs[1:] for cell in column[:40]]
    chances = bool(cells) and _mostly([_is_chance(cell) for cell in cells])
    if any(re.fullmatch(r"[01]?[.,]\d+", name) for name, _ in pairs):
        return False
    if not any(re.search(r"[^\W\d]", name) for name, _ in pairs[1:]):  # items that are numbers, over probabilities
        distinct = len(set(table.header)) == len(table.header) and set(table.header) != {"0", "1"}
        rows = [row[not table.header[0].isdigit() :] for row in table.body]
        if not all(cell.isdigit() for row in rows for cell in row if cell):
            return distinct and _mostly([_is_chance(cell) for row in rows for cell in row[:_JUDGED_COLUMNS]])
        return (
            distinct
            and all(set(row) <= {"0", "1", ""} for row in rows)
            and any(len(set(row)) < len(row) for row in rows)
        )
    if all(_heads_items(name) for name, _ in pairs[1:] if name) and not chances:
        return False
    if any(name and not _is_number(name) and _mostly([_is_number(c) for c in column[:40]]) for name, column in pairs):
        return True
    # Text under text. In baskets any item can stand anywhere; a table's columns each have their own values.
    vocabularies = [set(column) for _, column in pairs]
    words = set().union(*vocabularies)
    apart = sum(map(len, vocabularies)) == len(words) and len(vocabularies[0]) < len(table.body) >= 6
    return words.isdisjoint(table.header) and (apart or len(set(cells)) == 1 < len(pairs) - 1 < len(cells))


def _unwritten_header(table: Sketch, insist: bool = False) -> list[str] | None:
    """The names of a long table's columns, when its first line is already a row."""
    rows = [table.header, *table.body]
    width = len(table.header)
    if width not in (2, 3) or not table.is_regular or (table.separator == " " and not insist):
        return None
    rows = [row for row in rows if len(row) >= width]
    if width == 3:
        fractions = [[bool(re.search(r"^[01]?[.,]\d|%$", row[at])) for row in rows] for at in range(3)]
        fits = _is_number(rows[0][2]) and any(fractions[2]) and not any(fractions[0] + fractions[1])
        fits = fits and not set(table.columns[1]) <= {"0", "1"} if table.header[2].isdigit() else fits
    else:
        ids = [row[0] for row in rows]
        numbered = all(re.fullmatch(r"[tT]?\d+", each) for each in ids) and len(set(ids)) < len(ids)
        fits = numbered and not any(re.fullmatch(r"[tT]?[\d.,]+|.*[:(].*", row[1]) for row in rows)
    return ["transaction", "item", "probability"][:width] if fits or (insist and _is_number(rows[0][-1])) else None


def _refuse_bare_matrix(table: Sketch) -> None:
    if (
        table.is_regular
        and len(table.header) > 2
        and all(set(row) <= {"0", "1"} for row in [table.header, *table.body])
    ):
        raise LineError(table.line.number, f"a table of zeros and ones needs a header that names its items. {ACCEPTED}")


def _is_number(cell: str) -> bool:
    return (number := number_of(cell)) is not None and not math.isnan(number)


def _is_chance(cell: str) -> bool:
    return (number := number_of(cell)) is not None and not (number < 0 or number > 1)


def _mostly(verdicts: list[bool]) -> bool:
    return bool(verdicts) and 3 * sum(verdicts) >= 2 * len(verdicts)
