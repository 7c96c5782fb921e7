"""Recognise a text's shape from its first lines."""

from dataclasses import dataclass

from ufim.formats import extra_columns, headers, leads
from ufim.formats.dialects import Dialect, find_dialect
from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.grids import Grid, Sketch, fields_of, sketch
from ufim.formats.head import Line, head_of
from ufim.formats.headings import Heading, find_heading
from ufim.formats.tokens import ACCEPTED
from ufim.model.columns import Columns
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
    lead: str | None = None
    """The lead of baskets, where it took more than `find_dialect` to see it."""


def check_shape(shape: str | None) -> None:
    if shape is not None and shape not in SHAPES:
        raise UfimError(f"There is no shape {shown(shape)}. format= takes {', '.join(SHAPES)}, whatever the file type.")


def find_layout(text: str, shape: str | None, given: Columns) -> Layout:
    """The surest sign goes first: the user's word, header words, probabilities, a header's looks. Baskets have none."""
    head = head_of(text)
    if not head:
        raise NoTransactions
    wants_table = shape in TABLES or (shape is None and bool(given.named))
    table = sketch(head, given.named) if shape is None or wants_table else None
    if table and (wants_table or headers.has_header_words(table)):
        return _table_layout(table, head, headers.unwritten_header(table, insist=shape == "long"))
    heading = find_heading(text, head, shape)
    body = head[heading.lines :]
    dialect, lead = find_dialect([line.text for line in body], shape), None
    if table and dialect.shape == "baskets" and not dialect.closing:
        if (names := headers.unwritten_header(table)) or headers.has_plain_header(table):
            return _table_layout(table, head, names)
        if headers.is_bare_matrix(table):
            problem = "a table of zeros and ones needs a header that names its items."
            raise LineError(table.line.number, f"{problem} {ACCEPTED}")
        if lead := _lead_of_baskets(body, dialect, heading):
            dialect = find_dialect([line.text for line in body], "baskets", lead)
        _refuse_what_is_no_item(head, dialect, heading)
    if heading.doubt:
        raise LineError(head[0].number, heading.doubt)
    return Layout(dialect, body[0].start, body[0].number, (*_skipped(head, body[0]), *heading.notes), lead)


def _lead_of_baskets(body: list[Line], dialect: Dialect, heading: Heading) -> str | None:
    """A lead for the columns before the items, if there are more of them than the dialect has found."""
    rows = [fields_of(line.text, dialect.separator) for line in body]
    count = extra_columns.leading_columns(rows)
    if dialect.separator == " " and dialect.timed:  # its date and its clock are two cells
        return None
    if dialect.separator != " " and heading.before < max(map(len, rows)):
        count = max(count, heading.before)
    return leads.first_cells(count, dialect.separator) if count > bool(dialect.lead) else None


def _refuse_what_is_no_item(head: list[Line], dialect: Dialect, heading: Heading) -> None:
    body = head[heading.lines :]
    rows = [fields_of(dialect.without_lead(line.text.strip()) or "", dialect.separator) for line in body]
    remove = 'Remove that column. If it does hold items, use format="baskets".'
    if heading.after:
        problem = f"the column {shown(heading.after[0])} follows those of the items."
        raise LineError(head[heading.lines - 1].number, f"{problem} {remove}")
    if stray := extra_columns.stray_column(rows):
        raise LineError(body[0].number, f"{stray} {remove}")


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
