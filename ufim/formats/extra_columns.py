"""Columns beside certain baskets that hold no items: row numbers, ids, dates, amounts and remarks.

With no header to go by, each is known by values that no column of items would have, on every line.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from ufim.formats.grids import without_padding
from ufim.formats.leads import TIME
from ufim.formats.names import PADDING
from ufim.model.values import shown

Rows = Sequence[Sequence[str]]

_MOST_LEADING = 3
_LEAST_ROWS = 3
_FAR_APART = 10
_TIME = re.compile(rf"{TIME}|[0-9]{{1,2}}:[0-9]{{2}}")
_ID = re.compile(r"([A-Za-z_-]{0,20})([0-9]{1,18})(?:[.)]|\.0)?")  # 7, t7, ORD-007, 7.
_AMOUNT = re.compile(r"[$€£]? ?[0-9]+[.,][0-9]{1,2} ?[$€£]?")
_REMARK = re.compile(r"(?i)ok|checked|paid|done|verified|completed?|approved")
_REMARK_HEADER = re.compile("Remarks?|Notes?|Comments?|Status|(?i:remarks|comments)")


def leading_columns(rows: Rows) -> int:
    """How many cells at the start of each row are its ids and times."""
    for count in range(_MOST_LEADING):
        if min(map(len, rows)) <= count:
            return count
        column, rests = [row[count] for row in rows], [row[count + 1 :] for row in rows]
        if not _is_key(column, rests):
            return count
    return _MOST_LEADING


def stray_column(rows: Rows) -> str | None:
    """What is wrong, if a column among or after the items holds none."""
    rows = [row for each in rows if (row := without_padding(each, PADDING))]
    last, rests = [row[-1] for row in rows], [row[:-1] for row in rows]
    if len(rows) < _LEAST_ROWS or not any(map(any, rests)):
        return None
    if _is_key(last, rests) or _is_amount(last, rests) or _is_remark(last, rests):
        return f"every line ends in a cell like {shown(last[-1])}, which does not look like an item."
    for at, column in enumerate(zip(*rows, strict=False)):
        if _holds_times(column) or _is_worded_as_remark(column):
            return f"column {at + 1} holds cells like {shown(column[-1])}, which do not look like items."
    return None


def _holds_times(column: Sequence[str]) -> bool:
    return all(map(_TIME.fullmatch, column))


def _is_key(column: list[str], rests: Rows) -> bool:
    if len(column) < 2 or not any(map(any, rests)):
        return False
    if _holds_times(column):
        return True
    ids = [match for cell in column if (match := _ID.fullmatch(cell))]
    if len(ids) < max(len(column), _LEAST_ROWS) or len({each[1] for each in ids}) > 1:
        return False
    prefix, numbers = ids[0][1], [int(each[2]) for each in ids]
    if not _rises(numbers):
        return _identifies(numbers) and _are_all_words(rests, prefix)
    is_typed_list = not column[0][-1].isdigit()
    if is_typed_list or _are_all_words(rests, prefix):
        return True
    return _numbers_rows(numbers, [[n for cell in rest if (n := _number(cell, prefix)) is not None] for rest in rests])


def _number(cell: str, prefix: str) -> int | None:
    """The number in a cell that looks like an id with this prefix."""
    return int(match[2]) if (match := _ID.fullmatch(cell)) and match[1] == prefix else None


def _are_all_words(rests: Rows, prefix: str) -> bool:
    """Whether no item looks like an id with this prefix. A whole column of such cells is another id, not items."""
    has_words = False
    for column in zip_longest(*rests, fillvalue=""):
        alike = sum(_number(cell, prefix) is not None for cell in column)
        if 0 < alike < len(column):
            return False
        has_words |= not alike and any(cell not in PADDING for cell in column)
    return has_words


def _identifies(numbers: list[int]) -> bool:
    """Unlike an age or a year, ids never repeat, or are long."""
    return len(set(numbers)) == len(numbers) > _LEAST_ROWS or (min(numbers) >= 10_000 and len(set(numbers)) > 1)


def _numbers_rows(numbers: list[int], items: list[list[int]]) -> bool:
    """Whether rising numbers beside numbered items count the rows. In "1 5", "2 5", "3 9" they are items."""
    if not any(items):
        return False
    is_even = len({later - earlier for earlier, later in pairwise(numbers)}) == 1
    others = [item for row in items for item in row]
    is_far_off = _FAR_APART * numbers[-1] < min(others) or numbers[0] > _FAR_APART * max(others) > 0
    repeats_an_item = any(number in row for number, row in zip(numbers, items, strict=True))
    if is_even and (is_far_off or repeats_an_item):
        return True
    # Where each line is sorted, its first item is its lowest and its last its highest, and either may rise by chance.
    lines = [(number, row) for number, row in zip(numbers, items, strict=True) if row]
    is_extreme = all(number < min(row) for number, row in lines) or all(number > max(row) for number, row in lines)
    return len(numbers) >= (6 if is_even else 12) and (is_far_off or not is_extreme)


def _rises(numbers: list[int]) -> bool:
    return all(earlier < later for earlier, later in pairwise(numbers))


def _is_amount(column: list[str], rests: Rows) -> bool:
    """A total. A fraction is left to the refusal of unknown formats, which lists the known ones."""
    amounts = all(_AMOUNT.fullmatch(cell) for cell in column) and not all(cell.startswith("0") for cell in column)
    is_whole = all(cell.endswith(".0") for cell in column)
    return amounts and not is_whole and not any(_AMOUNT.fullmatch(cell) for rest in rests for cell in rest)


def _is_remark(column: list[str], rests: Rows) -> bool:
    """Values that no other column has. An item can be in every basket, so it takes one more sign."""
    items = {cell for rest in rests for cell in rest if cell not in PADDING}
    if not items.isdisjoint(column):
        return False
    is_constant = len(set(column)) == 1
    is_word_beside_numbers = len(column[0]) > 2 and column[0][0].isalpha() and all(map(str.isdigit, items))
    if _is_worded_as_remark(column) or (is_constant and is_word_beside_numbers):
        return True
    return _follows_padding(rests) and (is_constant or _items_move(rests))


def _is_worded_as_remark(column: Sequence[str]) -> bool:
    """All "checked", or "Remarks" above a few values that repeat."""
    first, *below = column
    has_header = _REMARK_HEADER.fullmatch(first) and first not in below and 2 * len(set(below)) <= len(below)
    return bool(has_header or (_REMARK.fullmatch(first) and set(below) == {first}))


def _follows_padding(rests: Rows) -> bool:
    """Whether the cells before the column are baskets, filled up to one width."""
    baskets = [without_padding(rest, PADDING) for rest in rests]
    if len(set(map(len, rests))) > 1 or all(len(each) == len(rests[0]) for each in baskets):
        return False
    return not any(cell in PADDING for basket in baskets for cell in basket)


def _items_move(rests: Rows) -> bool:
    """Whether some item stands in two columns, as it would not in a table of categories."""
    places = {(cell, at) for rest in rests for at, cell in enumerate(rest) if cell not in PADDING}
    return len({cell for cell, _ in places}) < len(places)
