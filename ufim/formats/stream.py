"""A stream's batches, each given as soon as it is complete. They do not depend on how fast the text arrives."""

import codecs
import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from ufim.formats.account import Account
from ufim.formats.batches import check_cut
from ufim.formats.detect.checks import checked
from ufim.formats.detect.comments import find_comment
from ufim.formats.errors import Ambiguous, LineError, NoTransactions
from ufim.formats.json import is_document, json_lines_frame
from ufim.formats.options import Options
from ufim.formats.reading import Reader, read
from ufim.formats.rows import LINE, ROW, stacked
from ufim.formats.sources import GZIP, PARQUET, WORKBOOKS, Content, load, plain_text, text_content, unpacking
from ufim.formats.stream_batches import BatchCutter
from ufim.formats.tables import long_form
from ufim.formats.text import HEAD_LINES, head_of, preamble_end
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent

_BLOCK_BYTES = 1 << 22
_LINES_BEFORE_ASKING = 20
_LONGEST_LINE = 1 << 26


class BatchReader:
    """Takes the options of `ufim.read` and of `Database.batches`. What reading noted is on the batches."""

    def __init__(
        self, *, size: int | None = None, period: str | None = None, window: int | None = None, **options: Any
    ) -> None:
        check_cut(size, period)
        self.given, self.size, self.period, self.window = Options.of(options), size, period, window

    def from_file(self, source: Any, progress: Progress = silent) -> Iterator[Database]:
        """In time order. If a line is bad, the batches that end before it come first, in the file's order."""
        try:
            db = read(source, progress=progress, **self.given.keywords())
        except LineError as error:
            if str(error).startswith("Line") and isinstance(text := load(source, self.given).body, bytes):
                yield from self._from_blocks(iter([text]))
            raise
        for at, batch in enumerate(db.batches(self.size, period=self.period, window=self.window)):
            yield batch if at else batch.with_notes(*db.notes)

    def from_stream(self, stream: io.BufferedReader) -> Iterator[Database]:
        """In the order of arrival."""
        start = stream.peek(4)
        if start.startswith((*WORKBOOKS, PARQUET + b"\x15")):
            return self.from_file(stream.read())
        return self._from_blocks(
            _blocks(gzip.GzipFile(fileobj=stream) if start.startswith(GZIP) else stream, self.given.encoding)
        )

    def _from_blocks(self, blocks: Iterator[bytes]) -> Iterator[Database]:
        """The options are settled on the first lines, but a batch does not wait for them all.

        Until they are there, the text is read anew with each block, and must give the batches that were given before.
        """
        text, given_out = b"", list[Database]()
        for block in blocks:
            text += block
            if is_document(text) and not isinstance(_unless_refused(text), bytes):
                yield from self.from_file(text + b"".join(blocks))
                return
            lines = len(head := head_of(text, self.given))
            if lines >= HEAD_LINES or len(text) > _BLOCK_BYTES:
                break
            if lines > 1 or (self.size == 1 and head and any(map(str.isdigit, head[0].text)) and ":" in head[0].text):
                try:
                    yield from _beyond(given_out, self._feed(text).batches(text))
                except (Ambiguous, NoTransactions):
                    if lines >= _LINES_BEFORE_ASKING:
                        raise
        feed = self._feed(text)
        yield from _beyond(given_out, feed.batches(text), must_reach=True)
        for block in blocks:
            yield from feed.batches(block)
        yield from feed.finish()

    def _feed(self, text: bytes) -> "_Feed":
        content = text_content(text)
        reader = Reader.detect([content], self.given)
        return _Feed(
            reader, BatchCutter(self.size, self.period, self.window), is_json=not isinstance(content.body, bytes)
        )


def _unless_refused(text: bytes) -> Any:
    """Text for a JSON array of items and probabilities with a line each, which can be read as it comes."""
    try:
        return text_content(text).body
    except UfimError:
        return text if text.strip() == b"[" else None


def _beyond(given_out: list[Database], batches: Iterator[Database], must_reach: bool = False) -> Iterator[Database]:
    """The batches after those that were given out, which must not have changed."""
    changed = UfimError("Later lines show that the first ones were misread. Name the format=, and the separator=.")
    count = 0
    for count, batch in enumerate(batches, 1):
        if count > len(given_out):
            given_out += [batch] * (not must_reach)
            yield batch
        elif list(batch) != list(given_out[count - 1]):
            raise changed
    if count < len(given_out):
        raise changed


def _blocks(stream: io.BufferedIOBase, encoding: str | None) -> Iterator[bytes]:
    """Whole lines of UTF-8, as many as have arrived."""
    try:
        decoder = encoding and codecs.getincrementaldecoder(encoding)(errors="surrogateescape")
    except LookupError:
        raise UfimError(f'There is no encoding "{encoding}".') from None
    held, lines, after_return = b"", 0, False
    with unpacking():
        while True:
            data = stream.read1(_BLOCK_BYTES)
            held += decoder.decode(data).encode(errors="surrogateescape") if decoder else data
            if after_return and held:  # a line feed may be the second half of the line end before
                held, after_return = held.removeprefix(b"\n"), False
            end = max(held.rfind(b"\n"), held.rfind(b"\r")) + 1 if data else len(held)
            if end:
                block, held, after_return = held[:end], held[end:], held[:end].endswith(b"\r") and end == len(held)
                with _shifted(lines):
                    text = plain_text(block, None)
                lines += text.count(b"\n")
                yield text
            if not data:
                return
            if len(held) > _LONGEST_LINE:
                raise LineError(lines + 1, f"the line is longer than {_LONGEST_LINE >> 20} MB.")


@contextmanager
def _shifted(lines: int) -> Iterator[None]:
    """Count the line of a mistake from the start of the stream."""
    try:
        yield
    except LineError as error:
        raise LineError(error.line + lines, error.problem.partition(": ")[2], *error.choices) from None


@dataclass
class _Feed:
    """Parses blocks of lines with one set of options."""

    reader: Reader
    cutter: BatchCutter
    is_json: bool
    preamble: bytes | None = None
    """The title, header and SPMF's names. Each later block is read as if it followed them directly."""
    lines_before: int = 0
    held: bytes = b""
    """The start of a row whose quotes are still open."""
    first_rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    head: bytes = b""

    def batches(self, block: bytes, is_last: bool = False) -> Iterator[Database]:
        """Those that the block completes. A bad line is raised after the batches before it."""
        if self.preamble is None:
            end = 0 if self.is_json else preamble_end(block, self.reader.options)
            self.head, self.preamble, block = block, block[:end], block[end:]
            self.lines_before = self.preamble.count(b"\n")
        block, self.held = self.held + block, b""
        try:
            table = self._table(block)
        except LineError as error:
            good = b"".join(block.splitlines(keepends=True)[: max(0, error.line - 1 - self.lines_before)])
            if len(good) == len(block):
                raise
            yield from self.batches(good, is_last=True) if good else ()
            if is_last or "quote is not closed" not in str(error) or len(block) - len(good) > 1 << 17:
                raise
            self.held = block[len(good) :]
            return
        self.lines_before += block.count(b"\n")
        yield from self.cutter.add(table, self.reader.options)

    def finish(self) -> Iterator[Database]:
        if self.held:
            yield from self.batches(b"", is_last=True)
        yield from self.cutter.finish(self.reader.options)

    def _table(self, block: bytes) -> pl.DataFrame:
        """The block in long form, checked together with the first rows as a file's rows would be."""
        reader, account, text = self.reader, Account(), (self.preamble or b"") + block
        if not self.is_json and reader.given.comment is None:
            comment = find_comment(self.head + block, reader.options, head_of(self.head, reader.options))
            reader = replace(reader, options=replace(reader.options, comment=comment))
        names = b"".join(line for line in self.head.splitlines(keepends=True) if line.startswith(b"@ITEM=")) * (
            b"@ITEM=" in self.head and self.lines_before > 0
        )
        shift = self.lines_before - (self.preamble or b"").count(b"\n")
        with _shifted(shift):
            table = reader.table(
                Content(json_lines_frame(text)) if self.is_json else Content(text + b"\n" * bool(names) + names),
                account,
            )
        if table.is_empty():
            return table
        table = table.with_columns(pl.col(name) + shift for name in (LINE, ROW) if name in table.columns)
        options = checked(stacked([self.first_rows, table]), reader.options, reader.given)
        self.reader = replace(
            self.reader,
            options=replace(options, empty_rows=reader.given.empty_rows, comment=self.reader.options.comment),
        )
        if len(self.first_rows) < HEAD_LINES:
            self.first_rows = stacked([self.first_rows, table]).head(HEAD_LINES)
        table = long_form(table, options, account)
        self.cutter.account.add(account)
        return table
