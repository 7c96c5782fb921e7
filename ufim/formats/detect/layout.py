"""How a text is laid out: as a table or as lines of transactions, and what stands above them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ufim.formats.csv import cells_of
from ufim.formats.detect.baskets import basket_layout
from ufim.formats.detect.syntax import fits, tokens, uncertain_syntax
from ufim.formats.detect.values import Column, is_number, mostly
from ufim.formats.detect.words import lists_items, role_of, slots
from ufim.formats.errors import Ambiguous, LineError, NoTransactions
from ufim.formats.lines import TIME, Syntax
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.text import Line, data_lines
from ufim.model.errors import Choice
from ufim.model.words import shown

HEAD_LINES = 200
_HEAD_CHARACTERS, _LEAST_LINES = 300_000, 25
_MOST_TITLE_LINES, _COLUMNS_JUDGED = 20, 30
_SEPARATORS = "\t;|, "
_MARKED_LINE = re.compile(rb"\n([#%][^\n]*)")


class Table(NamedTuple):
    """The first lines of a text, cut at a separator, with one of them taken for the header."""

    separator: str
    above: list[Line]
    line: int
    header: list[str]
    body: list[list[str]]
    is_set_apart: bool
    """Whether an empty line or a comment follows the header, as one often follows a title."""

    @property
    def is_regular(self) -> bool:
        fitting = [len(row) >= len(self.header) and not any(row[len(self.header) :]) for row in self.body]
        return 5 * sum(fitting) >= 4 * len(fitting)

    @property
    def returning(self) -> set[str]:
        """The header's words that other rows hold too, as they would if it were a basket."""
        return set(filter(None, self.header)).intersection(
            cell for row in self.body if row != self.header for cell in row
        )

    @property
    def is_below_a_title(self) -> bool:
        """Whether the lines above, if any, are narrower than the header or have an empty line below them."""
        width = sum(map(bool, self.header))
        are_narrow = all(sum(map(bool, cells_of(line.text, self.separator))) < width for line in self.above)
        return are_narrow or self.above[-1].number + 1 < self.line

    def columns(self, with_header: bool = False) -> list[Column]:
        rows = [row for row in [self.header] * with_header + self.body if len(row) >= len(self.header)]
        rows = [row for row in rows[:40] if with_header or row != self.header]
        return [Column([row[at] for row in rows], name) for at, name in enumerate(self.header[:_COLUMNS_JUDGED])]

    def options(self, given: Options, header: bool = True) -> Options:
        return given.completed(separator=self.separator, skip=self.above[-1].number if self.above else 0, header=header)


def head_of(text: bytes, options: Options) -> list[Line]:
    head: list[Line] = []
    for line in islice(data_lines(text, options), HEAD_LINES):
        head.append(line)
        if len(head) >= _LEAST_LINES and line.end - head[0].end > _HEAD_CHARACTERS:
            break
    return head


def find_layout(text: bytes, given: Options, more: Sequence[bytes] = ()) -> Options:
    """The options that say how to cut the text up. `format` stays open for a table. `more` are its sister files.

    The surest sign goes first: the user's word, a header, probabilities. Baskets have none.
    """
    _refuse_other_formats(text)
    unmarked = given.completed(comment=("#", "%"))
    if not (head := head_of(text, unmarked)) or re.match(rb"\s*#[^ ]", text):
        head = head_of(text, given.completed(comment=("# ", "% ")))
    if not head:
        raise NoTransactions
    options = _layout(text, head, given, more)
    if given.comment is None:
        options = replace(options, comment=find_comment(text, options, head))
        if (settled := head_of(text, replace(given, comment=options.comment))) != head and settled:
            return _layout(text, settled, replace(given, comment=options.comment), more)
    return options


def _layout(text: bytes, head: list[Line], given: Options, more: Sequence[bytes]) -> Options:
    wants_table = given.format not in LINE_FORMATS and bool(
        given.format or given.roles or (given.header and given.separator)
    )
    tables = [] if given.format in LINE_FORMATS else list(_tables(head, given))
    if wants_table:
        return _insisted(tables, given)
    if given.header is not False and (table := next(filter(_has_sure_header, tables), None)):
        return table.options(given)
    end_in_quotes = mostly(line.text.rstrip().endswith('"') for line in head)
    if listed := next(filter(_lists_in_quotes, (each for each in tables if not each.above and end_in_quotes)), None):
        return listed.options(given, header=False).completed(item=f"column_{len(listed.header)}")
    lines = [line.text for line in head[bool(given.header) :]]
    if given.format != "baskets" and (syntax := uncertain_syntax(lines, given)):
        return _uncertain_layout(head, syntax, given)
    if not given.header and (table := next(filter(_is_long_without_header, tables), None)):
        return table.options(given, header=False).completed(format="long")
    if given.header is not False and (table := next((each for each in tables if _may_be_header(each, text)), None)):
        return table.options(given)
    sisters = [line for other in more for line in head_of(other, given.completed(comment=("#", "%")))[:_LEAST_LINES]]
    return basket_layout(text, head, given, sisters)


def _refuse_other_formats(text: bytes) -> None:
    start = text[:100_000]
    if re.search(rb"(?im)^@relation\b", start) and re.search(rb"(?im)^@attribute\b", start):
        raise LineError(1, "this is an ARFF file. Save its table as CSV.")
    if found := re.search(rb"(?m)^(?:[0-9<]\S* ++)++-1 (?:.* )?-2 *$", start):
        line = start.count(b"\n", 0, found.start()) + 1
        raise LineError(line, "this is a sequence in SPMF's format, with -1 and -2 as marks. ufim mines sets of items.")


def _tables(head: list[Line], given: Options) -> Iterator[Table]:
    """Each separator, with each line that could be the header below a title."""
    numbers = {line.number for line in head}
    for separator in given.separator or _SEPARATORS:
        if not given.separator and not any(separator in line.text.strip() for line in head[:_MOST_TITLE_LINES]):
            continue
        rows = _rows(head, separator)
        counts = Counter(cell for _, row in rows for cell in set(row))
        for at, (place, row) in enumerate(rows[: 1 if given.skip is not None else _MOST_TITLE_LINES]):
            if len(row) > 1 or given.separator or separator in "".join(row).replace(" ", ""):
                yield Table(
                    separator,
                    head[:place],
                    head[place].number,
                    row,
                    [each for _, each in rows[at + 1 :]],
                    head[place].number + 1 not in numbers,
                )
            filled = list(filter(None, row))
            is_narrow = len(filled) < max((sum(map(bool, each)) for _, each in rows[at + 1 : at + 9]), default=0)
            if filled and counts[filled[0]] > 1 and not is_narrow:  # the data has begun
                break


def _rows(head: list[Line], separator: str) -> list[tuple[int, list[str]]]:
    """Each row's place in the head, and its cells. A cell in quotes may go on in the next line."""
    rows, open_text, start = [], "", 0
    for at, line in enumerate(head):
        start, text = start if open_text else at, open_text + line.text
        is_open = text.count('"') % 2 and f'{separator}"' in separator + text and at - start < 9 and at + 1 < len(head)
        open_text = f"{text} " if is_open else ""
        if not is_open and not re.fullmatch(r"[-\s|:,;=]+", text):
            rows.append((start, cells_of(text, separator)))
    return rows


def _has_sure_header(table: Table) -> bool:
    """By its words, or by standing above numbers."""
    header = table.header
    roles = {role_of(cell) for cell in header[:_COLUMNS_JUDGED]} - {None, "scope"}
    if lists_items(header[-1]) and (table.separator == " " or not table.is_regular):  # lines of items follow
        return False
    if len(roles) > 1 and roles & {"item", "probability"} and not any(map(is_number, header)):
        is_long = {"item", "probability"} <= roles or {"item", "transaction"} <= roles
        if len(table.returning) <= is_long * len(header) / 2 and (
            table.is_regular or (is_long and table.separator != " ")
        ):
            return True
    if (
        not table.body
        or not table.is_regular
        or any(re.fullmatch(r"[01]?[.,]\d+|.*[:(] ?[01]?\.\d.*", cell) for cell in header)
    ):
        return False
    if not table.is_below_a_title:
        return False
    columns = [each for each in table.columns() if each.name or each.filled]
    others = columns[1:]  # the first may hold ids
    if not others or not all(each.name for each in others) or len(table.body[0]) < len(header):
        return False
    are_chances = mostly(each.is_chances for each in others)
    if mostly(cell[0].isdigit() for cell in header if cell):  # items by number, or a basket of them
        are_truths = all(set(row[1:]) <= {"0", "1", ""} for row in table.body) and any(
            len(set(row)) < len(row) for row in table.body
        )
        are_fractions = any(each.has_fractions for each in others) and not table.returning - {"0", "1"}
        is_distinct = len(set(header)) == len(header) and set(header) != {"0", "1"}
        return are_chances and is_distinct and (are_truths or are_fractions)
    if slots(header) and not are_chances:
        return False
    first = dict(zip(header, table.body[0], strict=False))
    return any(
        each.is_numbers
        and not is_number(each.name)
        and first[each.name] not in (each.name,)
        and not Column([first[each.name]]).is_text
        for each in columns[bool(table.returning) :]
        if each.name and each.name not in each.cells and (each.is_chances or not table.returning)
    )


def _may_be_header(table: Table, text: bytes) -> bool:
    """Whether lines of one width stand under words that never return. The columns then decide, or ask."""
    words = table.header[1:] if not table.header[0] else table.header
    if len(table.body) < 2 or not table.is_regular or table.is_set_apart or table.returning or slots(table.header):
        return False
    if not all(re.search(r"^[^\W\d]", word) for word in words) or all(map(re.compile(r"\d$").search, words)):
        return False
    if not table.is_below_a_title:
        return False
    is_sole_separator = table.separator != " " or not any(
        re.search("[,;\t|]", cell) for row in table.body for cell in row
    )
    anywhere = "|".join(map(re.escape, words)).encode()
    found = re.finditer(rb'(?m)(?:^|[\s,;|"])(?:' + anywhere + rb')(?=$|[\s,;|"])', text)
    return is_sole_separator and next(islice(found, len(words), None), None) is None


def _is_long_without_header(table: Table) -> bool:
    """An id, an item and a probability; or an id whose rows are adjacent, and an item that is no such id."""
    if len(table.header) not in (2, 3) or not table.is_regular or table.above:
        return False
    ids, items, *chances = table.columns(with_header=True)
    if chances:
        is_apart = bool(ids.id_numbers) or (table.separator != " " and not set(ids.cells) & set(items.cells))
        return is_apart and chances[0].has_fractions and not ids.has_fractions and not items.has_fractions
    return (
        bool(ids.id_numbers)
        and ids.is_grouped
        and items.is_text
        and not any(re.search(r"\d$|[,;\t|]", cell) for cell in items.cells)
    )


def _lists_in_quotes(table: Table) -> bool:
    """Whether a spreadsheet has put quotes around each transaction's items, perhaps after its id."""
    columns = table.columns(with_header=True)
    if table.separator == " " or not table.body or not table.is_regular or len(columns) > 2:
        return False
    ids, lists = columns[0], columns[-1]
    has_ids = len(columns) == 1 or ((ids.id_numbers or ids.is_times) and not ids.repeats)
    return bool(has_ids) and mostly(table.separator in cell for cell in lists.cells)


def _insisted(tables: list[Table], given: Options) -> Options:
    """The user has said that this is a table."""
    named = {name.casefold() for names in given.roles.values() for name in names}
    tests: list[Callable[[Table], object]] = [
        lambda table: named and named <= {cell.casefold() for cell in table.header},
        lambda table: given.header is not False and _has_sure_header(table),
        lambda table: table.is_regular and (table.body or not table.above) and mostly(table.header),
        lambda table: table.separator != " ",
    ]
    table = next((each for test in tests for each in tables if test(each)), None)
    if table is None:
        return given.completed(separator=",", skip=0, header=True)
    is_row = given.format == "long" and any(re.fullmatch(r"[tT]?[\d.,]+", cell) for cell in table.header)
    return table.options(given, header=not is_row)


def _uncertain_layout(head: list[Line], syntax: Syntax, given: Options) -> Options:
    """A first line without any probability is a title, unless it is made of the items' names."""
    skip = 0
    for at, line in enumerate(head[: min(_MOST_TITLE_LINES, len(head) - 1) * (not given.header)]):
        if fits(syntax, line.text) or re.search(r"\S:\S|\w\(|[{}]|^@EMPTY", re.sub(TIME, "", line.text)):
            break
        words, below = re.findall(r"\w+", line.text), " ".join(each.text[:1000] for each in head[at + 1 :])
        if set(words[:1] if ":" in line.text else words) <= set(re.findall(r"\w+", below)):
            break
        skip = line.number
    detected = {"format": syntax.format, "separator": syntax.separator, "id_columns": syntax.id_columns}
    return given.completed(skip=skip, header=False, **detected)


def find_comment(text: bytes, options: Options, head: list[Line]) -> tuple[str, ...]:
    """Which of # and % start comments. A line such as `#7,tea,0.5` or `#python #data` is none."""
    marked = [line.decode() for line in _MARKED_LINE.findall(b"\n" + text)] if b"#" in text or b"%" in text else []
    marks = []
    for mark in "#%":
        if not (lines := [line for line in marked if line[0] == mark]):
            continue
        data = [line for line in lines[:1000] if _looks_like_data(line, options, head)]
        if data and _may_be_commented_out(data, mark, options, head):
            raise Ambiguous(
                f"The line {shown(data[0])} may be a comment, or data.",
                Choice(f"Lines that start with {mark} are comments", {"comment": mark}),
                Choice("They are data", {"comment": ""}),
            )
        if not data:
            marks.append(mark)
        elif len(data) < len(lines[:1000]) and not any(line.startswith(f"{mark} ") for line in data):
            marks.append(f"{mark} ")
    return tuple(marks)


def _looks_like_data(line: str, options: Options, head: list[Line]) -> bool:
    separator = str(options.separator)
    others = [each.text for each in head if each.text != line and each.number > (options.skip or 0)]
    if options.format not in LINE_FORMATS:
        cells, rows = (
            cells_of(line, separator),
            [cells_of(each, separator) for each in others[bool(options.header) :][:20]],
        )
        if line == head[0].text or not rows:
            return line[1:2] != " " and len(cells) > 1
        columns = [Column(each) for each in zip(*(row for row in rows if len(row) == len(rows[0])), strict=True)]
        numbers = [cell for cell, column in zip(cells[1:], columns[1:], strict=False) if column.is_numbers]
        return len(cells) == len(columns) and not Column(numbers).is_text and (line[1:2] != " " or any(numbers))
    syntax = Syntax(str(options.format), separator, options.id_columns or 0)
    if not line[1:2].strip() or line[1:2] == line[0]:
        return False
    if syntax.format != "baskets":
        return fits(syntax, line)
    own, known = tokens(syntax, line), {token for each in others for token in tokens(syntax, each)}
    return (
        not others
        or not known.isdisjoint([*own, own[0][1:]])
        or sum(token[0] == line[0] for token in [*own, *known]) > 1
    )


def _may_be_commented_out(data: list[str], mark: str, options: Options, head: list[Line]) -> bool:
    """Whether the lines would be like the others without their mark, and nothing shows that names start with it."""
    plain = [line.text for line in head[bool(options.header) :] if not line.text.startswith(mark)]
    if options.format not in LINE_FORMATS:
        return (
            bool(plain) and all(line[0].isdigit() for line in plain) and any(re.match(r". ?\d", line) for line in data)
        )
    return bool(plain) and not any(re.search(rf"[\s,;|]{mark}\w", line) for line in [*data, *plain])
