"""Whether a text's first rows are a table, or baskets that happen to line up like one."""

import math
import re
from collections.abc import Iterable

from ufim.formats.grids import Sketch
from ufim.model.columns import lists_items, part_of
from ufim.model.frames import SLOT
from ufim.model.values import MISSING, number_of

_JUDGED_COLUMNS, _JUDGED_ROWS = 30, 40
_ROWS_TO_SHOW_VOCABULARIES = 6
_LONG_HEADER = ["transaction", "item", "probability"]


def heads_items(word: str) -> bool:
    """Whether this stands above items, like "products" or "Item 2"."""
    return lists_items(word) or (word[:1].isalpha() and bool(re.fullmatch(SLOT, word)))


def has_header_words(table: Sketch) -> bool:
    """Whether the first row is a header by its words, such as tid,item,prob."""
    parts = {part_of(cell) for cell in table.header[:_JUDGED_COLUMNS] if cell} - {None}
    if len(parts) < 2 or not parts & {"item", "probability"} or any(map(_is_number, table.header)):
        return False
    if _header_recurs(table, tolerant="transaction" in parts):
        return False
    if table.separator == " " and any(map(lists_items, table.header)):  # "TID Items", above lines of items
        return False
    return table.is_regular or {"item", "probability"} <= parts


def _header_recurs(table: Sketch, tolerant: bool) -> bool:
    """Whether words like "date" and "label" are items, as other rows hold them too. A sure header tolerates half."""
    others = (row for row in table.titles + table.body if row != table.header)
    recurring = set(table.header).intersection(cell for row in others for cell in row if cell)
    return len(recurring) > (len(table.header) / 2 if tolerant else 0)


def has_plain_header(table: Sketch) -> bool:
    """Whether the first row is a header by its contrast with the rows below."""
    if not table.body or not table.is_regular:
        return False
    names, columns = table.header[:_JUDGED_COLUMNS], table.columns[:_JUDGED_COLUMNS]
    if any(re.fullmatch(r"[01]?[.,]\d+", name) for name in names):
        return False
    # The first column is left out of these tests, as it may hold ids.
    if not any(re.search(r"[^\W\d]", name) for name in names[1:]):
        return _numbers_head_chances(table)
    cells = [cell for column in columns[1:] for cell in column[:_JUDGED_ROWS]]
    is_stock_codes = _mostly(name[0].isdigit() for name in names if name) and not _mostly(map(_is_chance, cells))
    if is_stock_codes or _heads_padded_baskets(names, columns):  # 85123A among 22423 and 71053 is no header word
        return False
    if any(map(_word_heads_numbers, names, columns)):
        return True
    is_ticked = len(set(cells)) == 1 and 1 < len(names) - 1 < len(cells)  # an x for each item that is there
    is_new = set(table.header).isdisjoint(cell for column in columns for cell in column)
    return is_new and (is_ticked or _have_own_values(columns, len(table.body)))


def _heads_padded_baskets(names: list[str], columns: list[list[str]]) -> bool:
    """Whether "Item 1", "Item 2" and so on stand above names, and not above the probabilities of items called so."""
    slots = [column for name, column in zip(names[1:], columns[1:], strict=True) if heads_items(name)]
    has_slots = len(slots) > 1 or all(heads_items(name) for name in names[1:] if name)
    return has_slots and not _mostly(_is_chance(cell) for column in slots for cell in column[:_JUDGED_ROWS])


def _numbers_head_chances(table: Sketch) -> bool:
    """Whether the first row names items by number, above their probabilities."""
    if len(set(table.header)) < len(table.header) or set(table.header) == {"0", "1"}:
        return False
    rows = table.body if table.header[0].isdigit() else [row[1:] for row in table.body]
    if not all(cell.isdigit() for row in rows for cell in row if cell):
        return _mostly(_is_chance(cell) for row in rows for cell in row[:_JUDGED_COLUMNS])
    # Baskets of the items 0 and 1 would not hold either twice.
    return all(set(row) <= {"0", "1", ""} for row in rows) and any(len(set(row)) < len(row) for row in rows)


def _word_heads_numbers(name: str, column: list[str]) -> bool:
    """In a wide table, most cells may say NA or hold a dash."""
    filled = [cell for cell in column if cell.lower() not in MISSING][:_JUDGED_ROWS]
    holds_numbers = _mostly(map(_is_number, column[:_JUDGED_ROWS])) or _mostly(map(_is_chance, filled))
    return bool(name) and not _is_number(name) and holds_numbers


def _have_own_values(columns: list[list[str]], n_rows: int) -> bool:
    """In baskets any item can stand anywhere. A long table's columns share no value, and its first repeats some."""
    vocabularies = [set(column) for column in columns]
    share_none = sum(map(len, vocabularies)) == len(set().union(*vocabularies))
    return share_none and len(vocabularies[0]) < n_rows and n_rows >= _ROWS_TO_SHOW_VOCABULARIES


def unwritten_header(table: Sketch, insist: bool = False) -> list[str] | None:
    """The names of a long table's columns, when its first line is already a row. `insist` is format="long"."""
    width = len(table.header)
    if width not in (2, 3) or not table.is_regular or (table.separator == " " and not insist):
        return None
    rows = [row for row in (table.header, *table.body) if len(row) >= width]
    fits = _ends_in_probabilities(table, rows) if width == 3 else _pairs_ids_with_names(rows)
    return _LONG_HEADER[:width] if fits or (insist and _is_number(table.header[-1])) else None


def _ends_in_probabilities(table: Sketch, rows: list[list[str]]) -> bool:
    """Whether of three columns the last, and no other, holds fractions."""
    has_fractions = [any(re.search(r"^[01]?[.,]\d|%$", row[at]) for row in rows) for at in range(3)]
    may_be_wide = table.header[2].isdigit() and set(table.columns[1]) <= {"0", "1"}  # under the header 10,20,30
    return _is_number(table.header[2]) and has_fractions == [False, False, True] and not may_be_wide


def _pairs_ids_with_names(rows: list[list[str]]) -> bool:
    """Whether of two columns the first holds ids that repeat, and the second no number, id or probability."""
    ids = [row[0] for row in rows]
    numbered = all(re.fullmatch(r"[tT]?\d+", each) for each in ids) and len(set(ids)) < len(ids)
    return numbered and not any(re.fullmatch(r"[tT]?[\d.,]+|.*[:(].*", row[1]) for row in rows)


def is_bare_matrix(table: Sketch) -> bool:
    """Whether it is a wide table of zeros and ones that has lost its header."""
    rows = (table.header, *table.body)
    return table.is_regular and len(table.header) > 2 and all(set(row) <= {"0", "1"} for row in rows)


def _is_number(cell: str) -> bool:
    return (number := number_of(cell)) is not None and not math.isnan(number)


def _is_chance(cell: str) -> bool:
    """An empty cell counts as one."""
    return (number := number_of(cell)) is not None and not (number < 0 or number > 1)


def _mostly(verdicts: Iterable[bool]) -> bool:
    """At least two in three, and at least one."""
    listed = list(verdicts)
    return bool(listed) and 3 * sum(listed) >= 2 * len(listed)
