"""A stream's batches, each given as soon as it is complete: from standard input, or from a file up to a bad line."""

import gzip
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ufim.formats.dialects import find_dialect
from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.grids import Grid, fields_of
from ufim.formats.head import HEAD_LINES, head_of, is_noise
from ufim.formats.layout import Layout, check_shape, find_layout
from ufim.formats.lines import LineParser, spmf_names
from ufim.formats.reading import parse_content
from ufim.formats.sources import GZIP, XLS, XLSX, Decoder, Source, content_of, unpacking
from ufim.formats.tables import TableParser
from ufim.model.arrivals import Piece, cut_arriving
from ufim.model.batches import check_cut
from ufim.model.columns import Columns
from ufim.model.database import Database
from ufim.model.progress import Progress, silent

_CHUNK = 1 << 20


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
            yield from self._from_texts([content] if isinstance(content, str) else [])
            raise
        for at, batch in enumerate(db.batches(self.size, period=self.period, window=self.window)):
            yield batch if at else batch.with_notes(*db.notes, *notes)

    def from_stream(self, stream: io.BufferedReader) -> Iterator[Database]:
        """In the order of arrival."""
        start = stream.peek(4)
        if start.startswith((XLSX, XLS, b"PAR1\x15")):
            return self.from_file(stream.read())
        return self._from_texts(self._whole_lines(gzip.GzipFile(fileobj=stream) if start.startswith(GZIP) else stream))

    def _whole_lines(self, stream: io.BufferedIOBase) -> Iterator[str]:
        decoder, rest = Decoder(self.encoding), ""
        with unpacking():
            while data := stream.read1(_CHUNK):
                lines, end, rest = (rest + decoder.decode(data, final=False)).rpartition("\n")
                yield lines + end
        yield rest + decoder.decode(b"", final=True)

    def _from_texts(self, texts: Iterable[str]) -> Iterator[Database]:
        return cut_arriving(self._pieces(iter(texts)), self.size, self.period, self.window)

    def _pieces(self, texts: Iterator[str]) -> Iterator[Piece]:
        # The shape is judged on as many lines as can be waited for without holding back the first batch.
        start = ""
        for text in texts:
            head = head_of(start := start + text)
            if len(head) >= max(2, min(self.size or 2, HEAD_LINES)):
                break
            if head and self.size == 1 and any(map(str.isdigit, head[0].text)):
                break
        layout = find_layout(start, self.shape, self.columns)
        texts = chain([start[layout.start :]], texts)
        if isinstance(layout.form, Grid):
            pieces = _table_pieces(TableParser(layout.form, self.columns, self.shape), texts, layout.first_line)
        else:
            pieces = _line_pieces(LineParser(layout.form, spmf_names(start), bool(self.shape)), texts, layout)
        if (first := next(pieces, None)) is None:
            raise NoTransactions
        yield replace(first, db=first.db.with_notes(*layout.notes))
        yield from pieces


def _line_pieces(parser: LineParser, texts: Iterable[str], layout: Layout) -> Iterator[Piece]:
    seen: list[str] = []
    line = layout.first_line
    for text in texts:
        if len(seen) < HEAD_LINES:  # the first lines may have shown no separator yet
            seen += [each.text for each in head_of(text)]
            parser = replace(parser, dialect=find_dialect(seen, parser.dialect.shape, layout.lead))
        db, _, error = _until_error(parser, text, line)
        yield Piece(db)
        if error:
            raise error
        line += text.count("\n")


def _table_pieces(parser: TableParser, texts: Iterable[str], line: int) -> Iterator[Piece]:
    """A long table's last transaction may go on in the next text, so its rows are held, and parsed again then."""
    held = ""
    for text in texts:
        if not (held := held + text).strip():
            continue
        db, good, error = _until_error(parser, held, line)
        up_to = held[: held.find("\n", len(good)) + 1 or None] if error else held
        done = _last_transaction(parser, up_to)
        yield Piece(db, unfinished=done < len(good) and bool(len(db)))
        if error:
            raise error
        held, line = held[done:], line + held.count("\n", 0, done)
    if held.strip():
        yield Piece(parser.parse(held, line))


def _until_error(parser: LineParser | TableParser, text: str, line: int) -> tuple[Database, str, LineError | None]:
    """The transactions before the first bad line, their text, and what is wrong with that line."""
    error = None
    while True:
        try:
            return parser.parse(text, line), text, error
        except LineError as found:
            error, text = found, "".join(f"{each}\n" for each in text.split("\n")[: found.line - line])
            if not text.strip():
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
