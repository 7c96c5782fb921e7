"""What stands above a file's lines of transactions: titles, and a header that names their columns."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from ufim.formats.head import Line
from ufim.formats.headers import heads_items
from ufim.formats.titles import Transactions, may_be_title
from ufim.model.columns import part_of
from ufim.model.values import shown

_MOST_TITLE_LINES = 5
_NUMBERED_SLOT = re.compile(r"(?i)\b(?:item|product|article|column|col|v)s?[ _.#-]{0,2}(\d{1,9})\b")
_BLANK_LINE = re.compile(r"^[ \t,;]*\n", re.MULTILINE)


@dataclass(frozen=True)
class Heading:
    lines: int = 0
    """How many of the first lines are no transactions."""
    before: int = 0
    """How many columns the header names before those of the items."""
    after: tuple[str, ...] = ()
    """The columns that it names after them."""
    doubt: str = ""
    """Why the first line can neither be read nor skipped."""
    notes: tuple[str, ...] = ()


def find_heading(text: str, head: list[Line], shape: str | None) -> Heading:
    """With `shape` "baskets", the user has said that the first line is one, unless it is a plain header."""
    lines = [line.text for line in head]
    if header := _header(lines, 0):
        return header
    if shape == "baskets" or len(head) < 2 or not may_be_title(lines[0]):
        return Heading()
    most = len(list(takewhile(may_be_title, lines[: min(_MOST_TITLE_LINES, len(lines) - 1)])))
    for count in range(most, 0, -1):
        header = _header(lines, count)
        below, set_apart = Transactions(lines[count + bool(header) :], shape), _is_set_apart(text, head, count)
        if header and all(map(below.is_stranger, lines[:count])):
            return header
        if all(below.have_title(line, set_apart) for line in lines[:count]):
            return Heading(count)
    return _doubted(lines[0], below, set_apart)


def _doubted(first: str, below: Transactions, set_apart: bool) -> Heading:
    """A title of plain words cannot be told from a basket of rare items. Only a blank line below it makes that odd."""
    if below.dialect.shape != "baskets" or not (below.is_stranger(first) and below.is_one_phrase(first)):
        return Heading()
    name = shown(first.strip(" \t,;"))
    if set_apart and len(below.lines) > 1:
        advice = 'If it is a title, start it with #. If it is a basket, use format="baskets".'
        return Heading(doubt=f"{name} stands apart, and may be a title or a basket. {advice}")
    separator = below.dialect.separator
    if separator != " " and len(below.lines) > 2 and all(separator in line for line in below.lines):
        return Heading(notes=(f"The first line, {name}, is read as a basket. If it is a title, start it with #.",))
    return Heading()


def _is_set_apart(text: str, head: list[Line], count: int) -> bool:
    """Whether a blank line follows the first `count` lines, and few follow the others."""
    gaps = [bool(_BLANK_LINE.search(text, above.end, below.start)) for above, below in pairwise(head[count - 1 :])]
    return gaps[0] and 4 * sum(gaps[1:]) <= len(gaps[1:])


def _header(lines: list[str], at: int) -> Heading | None:
    """The heading that ends with this line, if it names columns: "TID Items", "Date,Item 1,Item 2" or "0,1,2"."""
    if at + 1 >= len(lines):
        return None
    in_cells = bool(re.search(r"[\t,;]", lines[at]))
    cells = re.split(r"[\t,;]", lines[at]) if in_cells else re.findall(r"[^\W\d]+ \d+\b|\S+", lines[at])
    names = [cell.strip(' "') for cell in cells]
    rest = "\n".join(lines[at + 1 :])
    if not (places := _numbered_slots(names, rest) or _counted_slots(names, rest) or _worded_slots(names, rest)):
        return None
    if not in_cells:  # spaces may lie within a column's name
        return Heading(at + 1)
    return Heading(at + 1, before=places[0], after=tuple(filter(None, names[places[-1] + 1 :])))


def _numbered_slots(names: list[str], rest: str) -> list[int]:
    """Where "Item 1", "Item 2", … stand, unless the items have such names."""
    numbers = {at: int(slot[1]) for at, name in enumerate(names) if (slot := _NUMBERED_SLOT.fullmatch(name))}
    return list(numbers) if _counts(sorted(numbers.values())) and not _NUMBERED_SLOT.search(rest) else []


def _counted_slots(names: list[str], rest: str) -> list[int]:
    """Where pandas's 0, 1, 2 stand: after the empty name of its index, or above items that are not written so."""
    places = [at for at, name in enumerate(names) if name]
    if not _counts([int(names[at]) if re.fullmatch("[0-9]{1,9}", names[at]) else -1 for at in places]):
        return []
    is_header = places[0] == 1 or not re.search(r"\b\d+\b", rest) or re.search(r"[\t,;]\d+\.0\b", rest)
    return places if is_header and names[places[0]] == "0" else []


def _worded_slots(names: list[str], rest: str) -> list[int]:
    """Where "Items" stands, among words like "TID" and "Date"."""
    places = [at for at, name in enumerate(names) if heads_items(name)]
    others = [name for name in names if name and not heads_items(name)]
    if not all(part_of(name) in ("transaction", "batch") for name in others):
        return []
    return places if any(names[at] not in rest and not _NUMBERED_SLOT.fullmatch(names[at]) for at in places) else []


def _counts(numbers: list[int]) -> bool:
    return len(numbers) > 1 and numbers[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(numbers))
