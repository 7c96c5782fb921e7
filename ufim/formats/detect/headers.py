"""Whether a text's first lines are a table, and which of them is its header."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ufim.formats.csv import cells_of
from ufim.formats.detect.values import Column, is_number, mostly
from ufim.formats.detect.words import lists_items, role_of, slots
from ufim.formats.options import Options
from ufim.formats.text import MOST_TITLE_LINES, Line

_COLUMNS_JUDGED, _ROWS_JUDGED, _LINES_IN_A_CELL = 30, 40, 10
_SEPARATORS = "\t;|, "
_HOLDS_FRACTION = re.compile(r"[01]?[.,]\d+|.*[:(] ?[01]?\.\d.*")


@dataclass(frozen=True)
class Candidate:
    """The first lines, cut at a separator, with one of them taken for the header."""

    separator: str
    head: list[Line]
    place: int
    """The header's place in the head."""
    header: list[str]
    body: list[list[str]]

    @cached_property
    def is_regular(self) -> bool:
        """Whether four rows in five have the header's width."""
        width = len(self.header)
        return 5 * sum(len(row) >= width and not any(row[width:]) for row in self.body) >= 4 * len(self.body)

    @cached_property
    def returning(self) -> set[str]:
        """The header's words that other rows hold too, as they would if it were a basket."""
        return set(filter(None, self.header)) & {cell for row in self.body if row != self.header for cell in row}

    @property
    def has_only_a_title_above(self) -> bool:
        """Whether the lines above, if any, are narrower than the header or have an empty line below them."""
        widths = (sum(map(bool, cells_of(line.text, self.separator))) for line in self.head[: self.place])
        return all(width < sum(map(bool, self.header)) for width in widths) or self.has_gap_above(self.place)

    def has_gap_above(self, place: int) -> bool:
        return self.head[place - 1].number + 1 < self.head[place].number

    def columns(self, header_is_a_row: bool = False) -> list[Column]:
        rows = [self.header, *self.body] if header_is_a_row else [row for row in self.body if row != self.header]
        rows = [row for row in rows if len(row) >= len(self.header)][:_ROWS_JUDGED]
        return [Column([row[at] for row in rows], name) for at, name in enumerate(self.header[:_COLUMNS_JUDGED])]

    def options(self, given: Options, header: bool = True) -> Options:
        skip = self.head[self.place - 1].number if self.place else 0
        return given.completed(separator=self.separator, skip=skip, header=header)


def candidates_in(head: list[Line], given: Options) -> Iterator[Candidate]:
    """For each separator, each line that could be the header."""
    start = "\n".join(line.text.strip() for line in head[:MOST_TITLE_LINES])
    for separator in given.separator or [each for each in _SEPARATORS if each in start]:
        places, rows = _rows(head, separator)
        counts = Counter(cell for row in rows for cell in set(row))
        for at, row in enumerate(rows[: MOST_TITLE_LINES if given.skip is None else 1]):
            if row[1:] or given.separator or (separator != " " and separator in row[0]):
                yield Candidate(separator, head, places[at], row, rows[at + 1 :])
            filled = list(filter(None, row))
            is_narrow = any(len(filled) < sum(map(bool, below)) for below in rows[at + 1 : at + 9])
            if filled and counts[filled[0]] > 1 and not is_narrow:  # the data has begun
                break


def _rows(head: list[Line], separator: str) -> tuple[list[int], list[list[str]]]:
    """Each row's place in the head, and its cells. A cell in quotes may go on in the next line."""
    places, rows, start = [], [], 0
    for end in range(1, len(head) + 1):
        text = " ".join(line.text for line in head[start:end])
        is_open = text.count('"') % 2 and f'{separator}"' in separator + text
        if is_open and end < min(len(head), start + _LINES_IN_A_CELL):
            continue
        if not re.fullmatch(r"[-\s|:,;=]+", text):
            places.append(start)
            rows.append(cells_of(text, separator))
        start = end
    return places, rows


def has_sure_header(table: Candidate) -> bool:
    if lists_items(table.header[-1]) and (table.separator == " " or not table.is_regular):  # lines of items follow
        return False
    if _has_header_words(table):
        return True
    if not (table.body and table.is_regular and table.has_only_a_title_above):
        return False
    columns = [each for each in table.columns() if each.name or each.filled]
    others = columns[1:]  # the first may hold ids, and may lack a name
    if not others or not all(each.name for each in others) or any(map(_HOLDS_FRACTION.fullmatch, table.header)):
        return False
    are_chances = mostly(each.is_chances for each in others)
    if mostly(name[0].isdigit() for name in table.header if name):
        return are_chances and _numbers_name_items(table, others)
    return (are_chances or not slots(table.header)) and _words_stand_above_values(table, columns)


def _has_header_words(table: Candidate) -> bool:
    """Like tid,item,prob. Words like "date" and "label" may be items too, and then they return."""
    roles = {role_of(name) for name in table.header[:_COLUMNS_JUDGED]} - {None, "scope"}
    if len(roles) < 2 or not roles & {"item", "probability"} or any(map(is_number, table.header)):
        return False
    if "item" in roles and roles & {"probability", "transaction"}:
        return 2 * len(table.returning) <= len(table.header) and (table.is_regular or table.separator != " ")
    return table.is_regular and not table.returning


def _numbers_name_items(table: Candidate, columns: list[Column]) -> bool:
    """Whether a first row like 10,20,30 is a header. Baskets hold no fractions, and no 0 or 1 twice."""
    if len(set(table.header)) < len(table.header) or set(table.header) == {"0", "1"}:
        return False
    if any(each.has_fractions for each in columns):
        return table.returning <= {"0", "1"}
    are_truths = all(set(row[1:]) <= {"0", "1", ""} for row in table.body)
    return are_truths and any(len(set(row)) < len(row) for row in table.body)


def _words_stand_above_values(table: Candidate, columns: list[Column]) -> bool:
    """Above numbers, or above ticks. In baskets, x and y are items, so some tick must be missing."""
    worded = [each for each in columns if each.name and each.cells and not is_number(each.name)]
    ticks = [each for each in worded if each.is_ticks and each.filled]
    if len(ticks) > 1 and not table.returning and any(each.has_absences for each in ticks):
        return True
    return any(
        each.is_numbers and not each.is_ticks and not Column(each.cells[:1]).is_text
        for each in worded
        if not table.returning or (each.is_chances and each.name not in each.cells)
    )


def may_have_header(table: Candidate, text: bytes) -> bool:
    """Whether lines of one width stand under words that never return. The columns then decide, or ask."""
    words = table.header if table.header[0] else table.header[1:]
    if len(table.body) < 2 or not table.is_regular or table.returning or slots(table.header):
        return False
    if not table.has_only_a_title_above or table.has_gap_above(table.place + 1):  # a gap follows a title
        return False
    if not all(word[:1].isalpha() for word in words) or all(word[-1].isdigit() for word in words):
        return False
    if table.separator == " " and any(re.search("[,;\t|]", cell) for row in table.body for cell in row):
        return False
    any_word = "|".join(map(re.escape, words)).encode()
    everywhere = re.finditer(rb'(?m)(?:^|[\s,;|"])(?:' + any_word + rb')(?=$|[\s,;|"])', text)
    return next(islice(everywhere, len(words), None), None) is None


def is_long_without_header(table: Candidate) -> bool:
    """An id, an item and a probability; or a numbered id whose rows are adjacent, and a word."""
    if len(table.header) not in (2, 3) or not table.is_regular or table.place:
        return False
    ids, items, *chances = table.columns(header_is_a_row=True)
    if chances:
        are_ids = bool(ids.id_numbers) or (table.separator != " " and set(ids.cells).isdisjoint(items.cells))
        return are_ids and chances[0].has_fractions and not ids.has_fractions and not items.has_fractions
    are_words = items.is_text and not any(re.search(r"\d$|[,;\t|]", cell) for cell in items.cells)
    return bool(ids.id_numbers) and ids.is_grouped and are_words


def has_lists_in_quotes(table: Candidate) -> bool:
    """Whether a spreadsheet has put quotes around each transaction's items, perhaps after its id."""
    if table.separator == " " or table.place or not table.body or not table.is_regular or len(table.header) > 2:
        return False
    *ids, lists = table.columns(header_is_a_row=True)
    are_ids = all((each.id_numbers or each.is_times) and not each.repeats for each in ids)
    end_in_quotes = mostly(line.text.rstrip().endswith('"') for line in table.head)
    return are_ids and end_in_quotes and mostly(table.separator in cell for cell in lists.cells)
