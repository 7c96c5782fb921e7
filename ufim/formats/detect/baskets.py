"""How certain baskets are written: their separator, and the ids that may precede their items."""

import re
from collections.abc import Sequence

from ufim.formats.csv import cells_of
from ufim.formats.detect.syntax import items_text, tokens
from ufim.formats.detect.titles import Rows, columns_before_items, new_lines, title_lines
from ufim.formats.detect.values import Column, id_parts, is_number, mostly
from ufim.formats.errors import Ambiguous, LineError
from ufim.formats.lines import PADDING, SHAPES, TIME, Syntax
from ufim.formats.options import Options
from ufim.formats.text import Line
from ufim.model.errors import Choice
from ufim.model.words import shown

_MOST_ID_COLUMNS = 3
_ITEMS_COMPARED, _ROWS_CHECKED = 10, 60
_ENOUGH_ROWS = 6  # fewer could show a pattern by chance
_ALL_ITEMS = Choice("Every cell is an item of a basket", {"format": "baskets"})


def basket_layout(text: bytes, head: list[Line], given: Options, others: Sequence[Line] = ()) -> Options:
    """`others` are the first lines of the database's other files."""
    separator = given.separator or find_separator([line.text for line in (*head, *others)])
    rows = [list(filter(None, _cells(line.text, separator))) for line in head]
    tried = [] if given.header is False else range(1 if given.skip is not None else new_lines(rows) + 1)
    headers = ((at, named) for at in tried if (named := columns_before_items(head, at, rows)) is not None)
    header_at, named = next(headers, (0 if given.header else None, 0))
    if header_at is not None:
        above, body = header_at, head[header_at + 1 :]
    else:
        above = 0 if given.skip is not None or given.format else title_lines(text, head, rows)
        body = head[above:]
    lines = [line.text.strip() for line in body]
    options = given.completed(
        separator=separator, skip=head[above - 1].number if above else 0, header=header_at is not None
    )
    if given.id_columns is None:
        options = options.completed(id_columns=named or _id_columns(lines, separator, ask=not given.format))
    if not given.format and body:
        syntax = Syntax("baskets", separator, options.id_columns or 0)
        cells = [_cells(items_text(syntax, line), separator) for line in lines[:_ROWS_CHECKED]]
        _check_is_no_table(cells, body[0], has_ids=bool(syntax.id_columns))
        _check_no_column_is_unlike_items(cells, body[0])
    return options.completed(format="baskets")


def find_separator(lines: Sequence[str]) -> str:
    """The one that most lines hold outside quotes, and a space if only a title holds another."""
    bare = [re.sub(r'"[^"]*"', "q", line.strip()) for line in lines]
    after_ids = [match[1] for line in bare if (match := re.fullmatch(r"[^\t]*\d\t([^\t]*)", line))]
    if len(after_ids) >= len(bare) - 1 and any(re.search(r"[,;|]|\d \d|\b\w \w\b", line) for line in after_ids):
        bare = after_ids  # a tab follows the id, and something else separates the items
    holding = {each: [at for at, line in enumerate(bare) if each in line] for each in "\t;,|"}
    separator = max(holding, key=lambda each: len(holding[each]))
    if not (places := holding[separator]):
        return " "
    below = bare[places[-1] + 1 :]
    cells = {cell.strip() for at in places for cell in bare[at].split(separator)}
    is_title = places[-1] < 3 and len(below) > 2 and cells.isdisjoint(below) and mostly(" " in line for line in below)
    return " " if is_title else separator


def _cells(line: str, separator: str) -> list[str]:
    return cells_of(line.strip("{}[] "), separator) or [""]


def _id_columns(lines: list[str], separator: str, ask: bool) -> int:
    syntax = Syntax("baskets", separator, 1)
    for count in range(_MOST_ID_COLUMNS):
        starts = [start[0] if (start := re.match(syntax.id_pattern, line)) else "" for line in lines]
        ids = [start.rstrip("{[").strip(f' \t,;"{separator}') for start in starts]
        if not lines or not all(ids):
            return count
        lines = [line[len(start.rstrip("{[")) :] for line, start in zip(lines, starts, strict=True)]
        if all(re.fullmatch(r"\{.*\},?|\[.*\],?", line) for line in lines):
            return count + 1
        rests = [[cell.strip('"') for cell in tokens(syntax, line) if cell not in PADDING] for line in lines]
        is_set_apart = separator != "\t" and all(start.endswith("\t") for start in starts)
        if not any(rests) or not (is_set_apart or _are_ids(Column(ids), rests, count, ask)):
            return count
    return _MOST_ID_COLUMNS


def _are_ids(column: Column, rests: Rows, place: int, ask: bool) -> bool:
    """Whether each line's first cell names it. `rests` are the other cells."""
    if all(re.fullmatch(rf"{TIME}|\S+:|\d+[.)]", cell) for cell in column.cells):
        return True
    is_sure, is_likely = _numbered_ids(column, rests) if len(column.id_numbers) > 1 else (False, False)
    items = [cell for rest in rests for cell in rest]
    are_unique = not column.repeats and set(column.cells).isdisjoint(items) and 2 * len(set(items)) < len(items)
    if ask and not is_sure and (is_likely or (are_unique and len(rests) >= 2 * _ENOUGH_ROWS)):
        raise Ambiguous(
            f"Each line has a cell like {shown(column.cells[0])} in place {place + 1}, which may be its id or an item.",
            Choice("It is an id", {"id_columns": place + 1}),
            Choice("It is an item", {"id_columns": place}),
        )
    return is_sure


def _numbered_ids(column: Column, rests: Rows) -> tuple[bool, bool]:
    """Whether first cells like 7 or t7 are surely ids, and whether they may well be."""
    numbers, (prefix, _) = column.id_numbers, id_parts(column.cells[0]) or ("", 0)
    is_rising, is_long = min(column.steps) > 0, len(rests) >= _ENOUGH_ROWS
    rests = [rest[:_ITEMS_COMPARED] for rest in rests]
    is_even = is_rising and len(column.steps) == 1
    alike = [[parts[1] for parts in map(id_parts, rest) if parts and parts[0] == prefix] for rest in rests]
    if any(alike):
        # In sorted lines the first item is the lowest, and may rise by chance: "1 5", "2 5", "3 9".
        is_lowest = all(number < min(others) for number, others in zip(numbers, alike, strict=True) if others)
        is_far_off = 10 * numbers[-1] < min(min(each) for each in alike if each)
        is_likely = is_rising and len(rests) >= _ENOUGH_ROWS * (1 if is_even else 3)
        return is_even and is_long and (not is_lowest or is_far_off), is_likely
    are_codes = all(id_parts(cell) for rest in rests for cell in rest)  # as in "E11,I10", where none need be an id
    is_distinct = not column.repeats and (is_rising or is_long)
    is_sure = column.counts_rows or (is_even and is_long) or (is_distinct and not are_codes)
    return is_sure, (is_even and len(rests) > 2) or (is_distinct and is_long) or (
        min(numbers) >= 10_000 and not are_codes
    )


def _check_is_no_table(rows: Rows, first: Line, has_ids: bool) -> None:
    """Refuse a wide or a long table that lacks a header."""
    filled = [[cell for cell in row if cell not in (*PADDING, "NA")] for row in rows]
    if mostly(len(row) > 2 and len(set(row)) < len(row) and Column(row[1:]).is_chances for row in filled):
        problem = "a table of zeros and ones needs a header with a name for each column."
        raise LineError(first.number, f"{problem} {SHAPES}", _ALL_ITEMS)
    width = len(rows[0])
    if has_ids or width not in (2, 3) or len(rows) < 4 or any(len(row) != width for row in filled):
        return
    ids, items = (Column([row[at] for row in filled]) for at in (0, 1))
    is_apart = set(ids.cells).isdisjoint(items.cells)
    is_sorted = (
        ids.is_grouped and len(set(ids.cells)) > 1 and (ids.id_numbers or (is_apart and len(rows) >= _ENOUGH_ROWS))
    )
    is_shuffled = width == 2 and ids.id_numbers and ids.repeats and is_apart and not items.id_numbers
    if is_sorted or is_shuffled:
        raise Ambiguous(
            f"Each line has {width} cells, and the first ones repeat as a long table's ids do.",
            Choice("Each line is a transaction's id and one item", {"format": "long", "header": False}),
            _ALL_ITEMS,
        )


def _check_no_column_is_unlike_items(rows: Rows, first: Line) -> None:
    """Refuse times among the items, and a last column of numbers or one that follows the padding."""
    filled = [cells for row in rows if (cells := [cell for cell in row if cell not in PADDING])]
    if len(filled) < 3 or not any(row[1:] for row in filled):
        return
    last, items = Column([row[-1] for row in filled]), [cell for row in filled for cell in row[:-1]]
    width = len(rows[0])
    follows_padding = (
        all(len(row) == width and row[-1] not in PADDING for row in rows) and min(map(len, filled)) < width
    )
    is_numbers = all(map(is_number, last.cells)) and not last.has_fractions and not any(map(is_number, items))
    is_unlike = set(last.cells).isdisjoint(items) and (follows_padding or is_numbers)
    is_row_number = last.counts_rows and len(filled) >= _ENOUGH_ROWS
    times = [column for column in (last, *map(Column, zip(*filled, strict=False))) if column.is_times]
    for column in times or [last] * (is_unlike or is_row_number):
        problem = f"every line has a cell like {shown(column.cells[-1])}, which does not look like an item."
        raise LineError(first.number, f"{problem} Remove that column, or move it to the front.", _ALL_ITEMS)
