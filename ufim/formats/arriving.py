"""A stream's batches, each given as soon as it is complete: from standard input, or from a file up to a bad line."""

import gzip
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ufim.formats.dialects import find_dialect
from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.grids import fields_of
from ufim.formats.head import HEAD_LINES, head_of, is_noise
from ufim.formats.layout import check_shape, find_layout
from ufim.formats.lines import LineParser
from ufim.formats.reading import parse_content, parser_for
from ufim.formats.sources import GZIP, XLS, XLSX, Source, content_of, unpacking
from ufim.formats.tables import TableParser
from ufim.formats.text import Block, Text, blocks_of
from ufim.model.arrivals import Piece, cut_arriving
from ufim.model.batches import check_cut
from ufim.model.columns import Columns
from ufim.model.database import Database
from ufim.model.progress import Progress, silent


class BatchReader:
    """Takes the options of `ufim.read` and of `Database.batches`. What loading noted is on the first batch."""

    def __init__(
        self,
        columns: Columns,
        *,
        shape: str | None = None,
        encoding: str | None = None,
        size: int | None = None,
        period: str | None = None,
        window: int | None = None,
    ) -> None:
        check_shape(shape)
        check_cut(size, period)
        self.columns, self.shape, self.encoding = columns, shape, encoding
        self.size, self.period, self.window = size, period, window

    def from_file(self, source: Source, progress: Progress = silent) -> Iterator[Database]:
        """In time order. If a line is bad, the batches that end before it come first, in the file's order."""
        content, notes = content_of(source, self.encoding)
        try:
            db = parse_content(content, self.shape, self.columns, progress)
        except LineError:
            yield from self._from_blocks(content.blocks() if isinstance(content, Text) else iter([]))
            raise
        for at, batch in enumerate(db.batches(self.size, period=self.period, window=self.window)):
            yield batch if at else batch.with_notes(*db.notes, *notes)

    def from_stream(self, stream: io.BufferedReader) -> Iterator[Database]:
        """In the order of arrival."""
        start = stream.peek(4)
        if start.startswith((XLSX, XLS, b"PAR1\x15")):
            return self.from_file(stream.read())
        return self._from_blocks(self._unpacked(gzip.GzipFile(fileobj=stream) if start.startswith(GZIP) else stream))

    def _unpacked(self, stream: io.BufferedIOBase) -> Iterator[Block]:
        with unpacking():
            yield from blocks_of(stream, self.encoding)

    def _from_blocks(self, blocks: Iterator[Block]) -> Iterator[Database]:
        return cut_arriving(self._pieces(blocks), self.size, self.period, self.window)

    def _pieces(self, blocks: Iterator[Block]) -> Iterator[Piece]:
        # The shape is judged on as many lines as can be waited for without holding back the first batch.
        start = Block.joined([])
        for block in blocks:
            head = head_of((start := Block.joined([start, block])).text)
            if len(head) >= max(2, min(self.size or 2, HEAD_LINES)):
                break
            if head and self.size == 1 and any(map(str.isdigit, head[0].text)):
                break
        layout = find_layout(start.text, self.shape, self.columns)
        parser = parser_for(layout, start.text, self.shape, self.columns)
        blocks = chain([start.since(layout.start)], blocks)
        if isinstance(parser, TableParser):
            pieces = _table_pieces(parser, blocks)
        else:
            pieces = _line_pieces(parser, blocks, layout.lead)
        if (first := next(pieces, None)) is None:
            raise NoTransactions
        yield replace(first, db=first.db.with_notes(*layout.notes))
        yield from pieces


def _line_pieces(parser: LineParser, blocks: Iterable[Block], lead: str | None) -> Iterator[Piece]:
    seen: list[str] = []
    for block in blocks:
        if len(seen) < HEAD_LINES:  # the first lines may have shown no separator yet
            seen += [each.text for each in head_of(block.text)]
            parser = replace(parser, dialect=find_dialect(seen, parser.dialect.shape, lead))
        db, _, error = _until_error(parser, block)
        yield Piece(db)
        if error:
            raise error


def _table_pieces(parser: TableParser, blocks: Iterable[Block]) -> Iterator[Piece]:
    """A long table's last transaction may go on in the next block, so its rows are held, and parsed again then."""
    held = None
    for block in blocks:
        held = Block.joined([held, block]) if held else block
        if not (text := held.text).strip():
            continue
        db, good, error = _until_error(parser, held)
        done = _last_transaction(parser, text[: text.find("\n", len(good)) + 1 or None] if error else text)
        yield Piece(db, unfinished=done < len(good) and bool(len(db)))
        if error:
            raise error
        held = held.since(done)
    if held and held.text.strip():
        yield Piece(parser.parse([held]))


def _until_error(parser: LineParser | TableParser, block: Block) -> tuple[Database, str, LineError | None]:
    """The transactions before the first bad line, their text, and what is wrong with that line."""
    error = None
    while True:
        try:
            return parser.parse([block]), block.text, error
        except LineError as found:
            good = block.data.split(b"\n")[: found.line - block.first_line]
            error, block = found, Block.of(b"".join(line + b"\n" for line in good), block.first_line)
            if not block.text.strip():
                return Database.from_transactions([]), "", error


def _last_transaction(parser: TableParser, text: str) -> int:
    """Where the rows of the last transaction start, or the end if each row is a whole transaction."""
    columns, grid = parser.columns, parser.grid
    if columns is None or not columns.item or parser.lister:
        return len(text)
    places = [grid.names.index(name) for name in columns.transaction]
    start = end = len(text)
    last = None
    while end > 0:
        row = text[(begin := text.rfind("\n", 0, end - 1) + 1) : end].rstrip("\n")
        if not is_noise(row) or (row.strip() and row.count(grid.separator) >= len(grid.names) - 1 and row[0] in "#%"):
            cells = fields_of(row, grid.separator)
            key = [cells[at : at + 1] for at in places]
            if key != (last := last or key):
                break
            start = begin
        end = begin
    return start
