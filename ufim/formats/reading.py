"""Read a file of transactions, and its attribute table."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import Any

import polars as pl

from ufim.formats.errors import NoTransactions
from ufim.formats.grids import Grid, fields_of, sketch
from ufim.formats.head import head_of, opening
from ufim.formats.layout import SHAPES, TABLES, Layout, check_shape, find_layout
from ufim.formats.lines import LineParser
from ufim.formats.names import spmf_names
from ufim.formats.sources import Source, content_of
from ufim.formats.tables import TableParser, as_lines, cell_name
from ufim.formats.text import Block, Text
from ufim.model import attributes as attribute_tables
from ufim.model.attributes import Attributes
from ufim.model.columns import Columns, UnclearColumns, choose_columns
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.frames import from_frame
from ufim.model.progress import Progress, silent
from ufim.model.values import number_of

_PREVIEW_ROWS = 8
_PREVIEW_CHARACTERS = 200


def read(
    source: Source,
    *,
    attributes: Any = None,
    transaction: str | Sequence[str] | None = None,
    item: str | None = None,
    probability: str | None = None,
    batch: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Database:
    """Read transactions from text, CSV, xlsx or Parquet, gzipped or not. The shape and columns are recognised.

    Args:
        source: A path, an open file, or the bytes of a file. Pasted text is `text.encode()`.
        attributes: A table with an item column and numeric columns: a source, a frame, or `{attribute: {item: value}}`.
        transaction: The column, or the columns, that name a row's transaction.
        item: The column of items in a long table.
        probability: The column of probabilities; `""` if all items are certain.
        batch: The column of batches or times; `""` for none.
        format: The shape: `"pairs"`, `"split"`, `"baskets"`, `"long"` or `"wide"`.
        encoding: The encoding of text that is not UTF-8.

    >>> list(read(b"a:0.9 b:0.8\\nb:85%"))
    [{'a': 0.9, 'b': 0.8}, {'b': 0.85}]
    """
    check_shape(format)
    given = Columns.of(transaction, item, probability, batch)
    progress(0, "Reading transactions")
    content, notes = content_of(source, encoding)
    db = parse_content(content, format, given, progress).with_notes(*notes)
    return add_attributes(db, attributes, encoding=encoding)


def parse_content(content: Text | pl.DataFrame, shape: str | None, given: Columns, progress: Progress) -> Database:
    if isinstance(content, pl.DataFrame):
        if shape not in (None, *TABLES):
            raise UfimError("A Parquet file is a table, so format= can only be long or wide.")
        db = from_frame(content, given, shape)
    else:
        with closing(content.blocks(progress)) as blocks:
            start = opening(blocks)
            layout = find_layout(text := start.text, shape, given)
            parser = parser_for(layout, text, shape, given)
            db = parser.parse(chain([start.since(layout.start)], blocks)).with_notes(*layout.notes)
    if not len(db):
        raise NoTransactions
    return db


def parser_for(layout: Layout, start: str, shape: str | None, given: Columns) -> TableParser | LineParser:
    if isinstance(layout.form, Grid):
        return TableParser(layout.form, given, shape)
    return LineParser(layout.form, spmf_names(start), trusted=shape is not None)


@dataclass(frozen=True)
class Recognised:
    """What a file looks like, judged by its first rows."""

    shape: str
    """A key of `SHAPES`."""
    preview: pl.DataFrame
    """A table's first rows, or else the first lines."""
    columns: tuple[str, ...] = ()
    """A table's column names. Empty for the other shapes."""
    chosen: Columns = Columns()  # noqa: RUF009
    """The columns' parts, as far as they are clear."""
    unclear: str | None = None
    """What must be said before the table can be read."""

    def __str__(self) -> str:
        return SHAPES[self.shape] + (f" ({self.chosen})" if self.chosen.named else "")


def recognise(source: Source, *, format: str | None = None, encoding: str | None = None, **columns: Any) -> Recognised:
    """What `read` would make of a source, given the same keywords. Unclear columns are reported, not raised."""
    check_shape(format)
    given = Columns.of(**columns)
    content = content_of(source, encoding).body
    if isinstance(content, Text):
        start = opening(content.blocks()).text
        layout = find_layout(start, format, given)
        head = [line.text for line in head_of(start, layout.start)]
        if not isinstance(layout.form, Grid):
            lines = [line[:_PREVIEW_CHARACTERS] for line in head[:_PREVIEW_ROWS]]
            return Recognised(layout.form.shape, pl.DataFrame({"line": lines}))
        padding = [""] * len(layout.form.names)
        content = layout.form.frame_of([fields_of(line, layout.form.separator) + padding for line in head])
    preview, names = content.head(_PREVIEW_ROWS), tuple(content.columns)
    try:
        chosen = choose_columns(content, given, format)
    except UnclearColumns as error:
        return Recognised("long", preview, names, error.guess, error.problem)
    return Recognised("long" if chosen.item else "wide", preview, names, chosen)


def add_attributes(db: Database, attributes: Any, *, encoding: str | None = None) -> Database:
    """The database with attributes from a source, a frame or a mapping."""
    if attributes is None:
        return db
    return db.with_attributes(read_attributes(attributes, items=db.items, encoding=encoding))


def read_attributes(source: Any, *, items: Collection[str] = (), encoding: str | None = None) -> Attributes:
    """An attribute table as `{attribute: {item: value}}`. Given the data's items, only their rows are read."""
    if isinstance(source, Mapping):
        return dict(source)
    try:
        content = source if hasattr(source, "columns") else content_of(source, encoding).body
        if not isinstance(content, Text):
            return attribute_tables.from_table(content, items)
        whole = Block.joined(list(content.blocks()))
        if not (head := head_of(whole.text)):
            return attribute_tables.from_table(pl.DataFrame(), items)
        table = sketch(head)
        if table.header[0] in items and all(number_of(cell) is not None for cell in table.header[1:]):
            raise UfimError("The first line must be a header that names the columns, such as item,price.")
        grid = table.grid()
        frame, lines = grid.numbered_frame(grid.rows(whole.since(table.line.end), pad=True))
        with as_lines(lines):
            return attribute_tables.from_table(frame, items, cell_name)
    except UfimError as error:
        raise UfimError(str(error) if "attribute table" in str(error) else f"In the attribute table: {error}") from None
