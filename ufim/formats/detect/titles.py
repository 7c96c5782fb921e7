"""What stands above certain baskets: a title, or a header. Any word can be an item, so only structure tells."""

import re
from collections import Counter
from collections.abc import Sequence

from ufim.formats.csv import cells_of
from ufim.formats.detect.words import lists_items, role_of, slots
from ufim.formats.errors import Ambiguous, LineError
from ufim.formats.text import Line
from ufim.model.errors import Choice
from ufim.model.words import shown

_MOST_TITLE_LINES = 8  # fewer than above a table, as each is weaker evidence
_SOME_ROWS, _MANY_ROWS = 6, 20
_CHARACTERS = ("[A-Z]", "[a-z]", r"\d", r"\s", r"[^\w\s]", r"[^\W\d_]{3}")
_CODE = re.compile(r"[^\W\d]*\d\w*")  # 7, i7, 85123A

Rows = list[list[str]]


def new_lines(rows: Rows) -> int:
    """How many of the first lines have no word that returns. A lone letter or a number may do so by chance."""
    for at, row in enumerate(rows[: min(_MOST_TITLE_LINES, len(rows) - 1)]):
        below = {cell for each in rows[at + 1 :] for cell in each}
        words = [cell for cell in row if len(cell) > 1 and not _CODE.fullmatch(cell)]
        if not below.isdisjoint(words or row):
            return at
    return max(0, min(_MOST_TITLE_LINES, len(rows) - 1))


def title_lines(text: bytes, head: list[Line], rows: Rows) -> int:
    """Only words above numbers are surely a title. Other first lines that stand out are asked about."""
    for count in range(new_lines(rows), 0, -1):
        last, body = rows[count - 1], rows[count:]
        items = Counter(cell for row in body for cell in row)
        if all(map(_CODE.fullmatch, last)) or any(_returns(text, head[count - 1], cell) for cell in last[:1]):
            continue
        above = [cell for row in rows[:count] for cell in row]
        if all(map(str.isdigit, items)) and items.keys().isdisjoint(above) and not _CODE.fullmatch(above[0]):
            return count
        gaps = [_has_gap(text, *pair) for pair in zip(head[count - 1 :], head[count:], strict=False)]
        signs = (
            gaps[0] and 4 * sum(gaps[1:]) <= len(gaps[1:]),  # an empty line sets it apart
            len(body) > 2 and _characters(last) - _characters(list(items)),
            len(body) >= _SOME_ROWS and len(last) == 1 and all(len(row) > 1 for row in body),
            len(body) >= _MANY_ROWS and all(any(items[cell] > 1 for cell in row) for row in body if row),
        )
        if any(signs):
            raise Ambiguous(
                f"Line {head[0].number}, {shown(head[0].text.strip(' ,;'))}, may be a title or a basket.",
                Choice("It is a title", {"skip": head[count - 1].number}),
                Choice("It is a basket", {"skip": 0}),
            )
    return 0


def columns_before_items(head: list[Line], at: int, rows: Rows) -> int | None:
    """For a header like `TID Items`, `Date,Item 1,Item 2` or `0,1,2`: how many columns precede the items."""
    line, below = head[at], {cell for row in rows[at + 1 :] for cell in row}
    separator = re.search(r"[\t,;|]", line.text)
    names = cells_of(line.text, separator[0]) if separator else re.findall(r"[^\W\d]+ \d+\b|\S+", line.text)
    if below and (places := slots(names)):
        stem = re.sub(r"\d+", "", names[places[0]])
        is_from_pandas = not stem and (places[0] or any(cell.endswith(".0") for cell in below))  # its index, its 5.0
        if not is_from_pandas and any(re.sub(r"\d+", "", cell) == stem for cell in below):
            return None
        for name in filter(None, names[places[-1] + 1 :]):
            raise LineError(line.number, f"the column {shown(name)} follows those of the items. Move it before them.")
        return places[0] if separator else 0
    *ids, items = [name for name in names if name] or [""]
    is_worded = lists_items(items) or (not ids and role_of(items) in ("item", "transaction") and len(rows) > 2)
    if below and is_worded and below.isdisjoint(names) and all(role_of(name) not in (None, "item") for name in ids):
        return names.index(items)
    return None


def _characters(cells: Sequence[str]) -> set[str]:
    """The kinds of character in these cells, and whether any holds a word."""
    text = "_".join(cells)
    return {kind for kind in _CHARACTERS if re.search(kind, text)}


def _has_gap(text: bytes, above: Line, below: Line) -> bool:
    return bool(re.search(rb"(?m)^[ \t,;]*\n", text[above.end : below.end]))


def _returns(text: bytes, line: Line, item: str) -> bool:
    """Whether any later line of the whole text has this item."""
    pattern = rb"(?m)(?:^|[\s,;|])" + re.escape(item.encode()) + rb"(?:$|[\s,;|])"
    return len(item) > 1 and bool(re.compile(pattern).search(text, line.end))
