"""How a text is laid out: as a table or as lines of transactions, and what stands above them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ufim.formats.detect import headers
from ufim.formats.detect.baskets import basket_layout
from ufim.formats.detect.comments import find_comment
from ufim.formats.detect.syntax import fits, uncertain_syntax
from ufim.formats.detect.values import mostly
from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.lines import TIME, Syntax
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.text import MOST_TITLE_LINES, Line, head_of

_LINES_OF_OTHER_FILES = 25


def find_layout(text: bytes, given: Options, other_files: Sequence[bytes] = ()) -> Options:
    """The options that say how to cut the text up. For a table, `format` stays open."""
    _refuse_other_formats(text)
    # Until the layout is known, a marked line is taken for a comment, unless it may be a header like #,item,p.
    head = head_of(text, given.completed(comment=("#", "%")))
    if not head or re.match(rb"\s*#[^ ]", text):
        head = head_of(text, given.completed(comment=("# ", "% ")))
    if not head:
        raise NoTransactions
    options = _layout(text, head, given, other_files)
    if given.comment is not None:
        return options
    given = replace(given, comment=find_comment(text, options, head))
    settled = head_of(text, given)
    return (
        replace(options, comment=given.comment) if settled in (head, []) else _layout(text, settled, given, other_files)
    )


def _layout(text: bytes, head: list[Line], given: Options, other_files: Sequence[bytes]) -> Options:
    """The surest sign goes first: the user's word, a header, probabilities. Baskets have none."""
    if given.format not in LINE_FORMATS and (given.format or given.roles or (given.header and given.separator)):
        return _table_layout(list(headers.candidates_in(head, given)), given)
    is_lines = given.format or all(line.text.lstrip()[0] == "{" for line in head[:3])
    tables = [] if is_lines else list(headers.candidates_in(head, given))
    headed, headless = ([] if given.header is word else tables for word in (False, True))

    for table in filter(headers.has_sure_header, headed):
        return table.options(given)
    for table in filter(headers.has_lists_in_quotes, headless):
        return table.options(given, header=False).completed(item=f"column_{len(table.header)}")
    lines = [line.text for line in head[bool(given.header) :]]
    if given.format != "baskets" and (syntax := uncertain_syntax(lines, given)):
        skip = 0 if given.header else _title_above_probabilities(head, syntax)
        return given.completed(skip=skip, header=False, **vars(syntax))
    for table in filter(headers.is_long_without_header, headless):
        return table.options(given, header=False).completed(format="long")
    for table in (each for each in headed if headers.may_have_header(each, text)):
        return table.options(given)
    heads = (head_of(other, given.completed(comment=("#", "%")))[:_LINES_OF_OTHER_FILES] for other in other_files)
    return basket_layout(text, head, given, [line for each in heads for line in each])


def _refuse_other_formats(text: bytes) -> None:
    start = text[:100_000]
    if re.search(rb"(?im)^@relation\b", start) and re.search(rb"(?im)^@attribute\b", start):
        raise LineError(1, "this is an ARFF file. Save its table as CSV.")
    if found := re.search(rb"(?m)^(?:[0-9<]\S* ++)++-1 (?:.* )?-2 *$", start):
        line = start.count(b"\n", 0, found.start()) + 1
        raise LineError(line, "this is a sequence in SPMF's format, with -1 and -2 as marks. ufim mines sets of items.")


def _table_layout(tables: list[headers.Candidate], given: Options) -> Options:
    """The user has said that this is a table, so the best candidate is taken."""
    named = {name.casefold() for names in given.roles.values() for name in names}
    tests: list[Callable[[headers.Candidate], object]] = [
        lambda table: named and named <= {cell.casefold() for cell in table.header},
        lambda table: given.header is not False and headers.has_sure_header(table),
        lambda table: table.is_regular and (table.body or not table.place) and mostly(table.header),
        lambda table: table.separator != " ",
    ]
    for table in (each for test in tests for each in tables if test(each)):
        is_row = given.format == "long" and any(re.fullmatch(r"[tT]?[\d.,]+", cell) for cell in table.header)
        return table.options(given, header=not is_row)
    return given.completed(separator=",", skip=0, header=True)


def _title_above_probabilities(head: list[Line], syntax: Syntax) -> int:
    """Its last line. A first line without any probability is a title, unless it is made of the items' names."""
    skip = 0
    for at, line in enumerate(head[: min(MOST_TITLE_LINES, len(head) - 1)]):
        if fits(syntax, line.text) or re.search(r"\S:\S|\w\(|[{}]|^@EMPTY", re.sub(TIME, "", line.text)):
            break
        words, below = re.findall(r"\w+", line.text), " ".join(each.text[:1000] for each in head[at + 1 :])
        if set(words[:1] if ":" in line.text else words) <= set(re.findall(r"\w+", below)):
            break
        skip = line.number
    return skip
