"""A stream's batches, each given as soon as it is complete. They do not depend on how fast the text arrives."""

import io
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from ufim.formats.archive import Archive
from ufim.formats.batches import check_cut, fingerprint
from ufim.formats.errors import Ambiguous, LineError, NoTransactions
from ufim.formats.json import is_document
from ufim.formats.options import Options
from ufim.formats.reading import read
from ufim.formats.sources import PARQUET, WORKBOOKS, text_content
from ufim.formats.stream_batches import IDS_REMEMBERED, BatchCutter, Past
from ufim.formats.stream_rows import RowParser
from ufim.formats.stream_text import CHUNK_BYTES, LineJoiner, OnError, blanked, chunks, stop
from ufim.formats.text import HEAD_LINES, head_of
from ufim.formats.times import Period
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent

_LINES_BEFORE_ASKING = 20
_MISREAD = "Later lines show that the first ones were misread. Name the format=, and the separator=."


class BatchReader:
    """Takes the options of `ufim.read` and of `Database.batches`. What reading noted is on the batches.

    The options are settled on the first lines, but a batch does not wait for them all. Until they are there, the text
    is read anew as it grows, and must give the batches that were given before.
    """

    def __init__(
        self,
        *,
        size: int | None = None,
        period: str | None = None,
        window: int | None = None,
        on_error: OnError = stop,
        ids_remembered: int = IDS_REMEMBERED,
        **options: Any,
    ) -> None:
        check_cut(size, period)
        self.given, self.size, self.period, self.window = Options.of(options), size, period, window
        if self.given.exclusive:  # groups may come from an attribute table, so `ItemDetails` sets them
            self.given = replace(self.given, exclusive=False)
        self._on_error, self._lines = on_error, LineJoiner(self._bad_line)
        self._ids_remembered = ids_remembered
        """At least so many of the latest transactions' ids are refused if they come back."""
        self._cutter: BatchCutter | None = None
        """There is one once the options are settled."""
        self._start = b""
        """The text until then."""
        self._given_early: list[int] = []
        """The fingerprints of the batches from it."""
        self._bad_early: set[int] = set()
        self.is_document = False
        """Whether the text is one JSON value, which can only be read at its end."""

    @property
    def lines(self) -> int:
        return self._lines.count

    @property
    def missing_line_end(self) -> bytes:
        return b"\n" * bool(self._lines.unfinished)

    def from_file(self, source: Any, progress: Progress = silent) -> Iterator[Database]:
        """In time order. If a bad line stops it, the batches that end before it come first, in the file's order."""
        try:
            return self._in_time_order(source, progress)
        except UfimError as error:
            if isinstance(error, Ambiguous) or (text := self._text_of(source)) is None:
                raise
            if self._on_error is not stop and not _is_one_value(b"".join(text)):
                return self._without_bad_lines(text, progress)
            if not isinstance(error, LineError) or self._on_error is not stop:
                raise
            return chain(self.from_chunks(text), _raising(error))

    def read_skipping(self, text: bytes) -> Database:
        """UTF-8 text as one database, without its bad lines."""
        options: dict[str, Any] = self.given.keywords() | {"encoding": None}
        with suppress(LineError):
            return read(text, **options)
        self._blank_bad_lines([text], is_keyed=False)
        return read(self._start, **options)

    def from_stream(self, stream: io.BufferedReader) -> Iterator[Database]:
        """In the order of arrival."""
        return (
            self.from_chunks(chunks(stream, self.given.encoding)) if is_text(stream) else self.from_file(stream.read())
        )

    def from_chunks(self, pieces: Iterable[bytes]) -> Iterator[Database]:
        for chunk in pieces:
            yield from self.add(chunk)
        yield from self.finish()

    def add(self, chunk: bytes) -> Iterator[Database]:
        """Take more UTF-8 text, and give the batches that it completes."""
        if not (lines := self._lines.add(chunk)):
            return
        if self._cutter:
            yield from _batches(self._cutter, lines)
            return
        self._start += lines
        self.is_document = self.is_document or _is_one_value(self._start)
        if self.is_document:
            return
        head = head_of(self._start, self.given)
        if len(head) >= HEAD_LINES or len(self._start) > CHUNK_BYTES:
            yield from self._settle()
        # One line alone may be a header, unless it has a probability.
        elif len(head) > 1 or (self.size == 1 and head and ":" in head[0].text and any(map(str.isdigit, head[0].text))):
            with suppress(*(Ambiguous, NoTransactions) * (len(head) < _LINES_BEFORE_ASKING)):
                yield from self._from_start(self._new_cutter())

    def finish(self) -> Iterator[Database]:
        """The text has ended, and so has the batch that is open."""
        yield from self.add(self.missing_line_end)
        if self.is_document:
            yield from self._in_time_order(self._start, silent, encoding=None)
            return
        cutter = self._cutter or (yield from self._settle())
        yield from _batches(cutter, b"", is_last=True)
        yield from cutter.finish()

    def saved(self) -> Archive:
        """All that `resume` needs to go on after the last chunk."""
        lines, cutter = self._lines, self._cutter
        document: dict[str, Any] = {"lines": lines.count, "after_return": lines.after_return}
        texts = {"unfinished": lines.unfinished, "start": self._start}
        if cutter is None:
            document |= {"given_early": list(self._given_early), "bad_early": sorted(self._bad_early)}
            return Archive(document, {"text": pl.DataFrame([texts])})
        parser, past = cutter.parser, vars(cutter.past)
        sets = {name: pl.Series(list(each), dtype=pl.String) for name, each in past.items() if isinstance(each, set)}
        document |= {
            "options": parser.options.keywords(),
            "lines_read": parser.lines_read,
            "has_times": parser.has_times,
            "past": {name: value for name, value in past.items() if name not in sets},
        }
        tables = {
            "text": pl.DataFrame([texts | {"start": parser.head, "unclosed": parser.unclosed}]),
            "past": pl.DataFrame({name: values.implode() for name, values in sets.items()}),
            "first rows": parser.first_rows,
            "waiting rows": cutter.waiting_rows(),
        }
        return Archive(document, {name: table for name, table in tables.items() if table.width})

    def resume(self, saved: Archive) -> None:
        (document, tables), lines = saved, self._lines
        texts = tables["text"].row(0, named=True)
        lines.count, lines.after_return = document["lines"], document["after_return"]
        lines.unfinished = texts["unfinished"]
        if "options" not in document:
            self._start, self._given_early = texts["start"], document["given_early"]
            self._bad_early = set(document["bad_early"])
            return
        parser = self._parser(texts["start"], Options.of(document["options"]))
        parser.reader = replace(parser.reader, given=self.given)
        parser.lines_read, parser.has_times = document["lines_read"], document["has_times"]
        parser.unclosed, parser.first_rows = texts["unclosed"], tables.get("first rows", pl.DataFrame())
        sets = {name: set(values) for name, values in tables["past"].row(0, named=True).items()}
        self._cutter = self._cutter_for(parser)
        self._cutter.resume(Past(**document["past"] | sets), tables.get("waiting rows", pl.DataFrame()))

    def _settle(self) -> Generator[Database, None, BatchCutter]:
        cutter = self._new_cutter()
        yield from self._from_start(cutter)
        self._cutter, self._start, self._given_early = cutter, b"", []
        return cutter

    def _from_start(self, cutter: BatchCutter) -> Iterator[Database]:
        """The batches after those that were given before, which must not have changed."""
        count = 0
        for count, batch in enumerate(_batches(cutter, self._start.removeprefix(cutter.parser.preamble)), 1):
            if count > len(self._given_early):
                self._given_early.append(fingerprint(batch))
                yield batch
            elif fingerprint(batch) != self._given_early[count - 1]:
                raise UfimError(_MISREAD)
        if count < len(self._given_early):
            raise UfimError(_MISREAD)

    def _new_cutter(self) -> BatchCutter:
        while True:
            try:
                return self._cutter_for(self._parser(self._start, self.given))
            except LineError as error:
                if (without := blanked(self._start, {error.line})) == self._start:
                    raise
                self._bad_line(error)
                self._start = without

    def _parser(self, text: bytes, options: Options) -> RowParser:
        return RowParser(text, options, Period.of(self.period) if self.period else None, not self.size, self._bad_line)

    def _cutter_for(self, parser: RowParser) -> BatchCutter:
        return BatchCutter(parser, self.size, self.window, self._bad_line, self._ids_remembered)

    def _bad_line(self, error: LineError) -> None:
        """Told once, however often the first lines are read."""
        if error.line not in self._bad_early:
            self._on_error(error)
            self._bad_early |= set() if self._cutter else {error.line}

    def _in_time_order(self, source: Any, progress: Progress, **options: Any) -> Iterator[Database]:
        db = read(source, progress=progress, **self.given.keywords() | options)
        batches: Sequence[Database] = db.batches(self.size, period=self.period, window=self.window)
        return (batch if at else batch.with_notes(*db.notes) for at, batch in enumerate(batches))

    def _text_of(self, source: Any) -> list[bytes] | None:
        """None unless the source is one file of text."""
        if not (isinstance(source, bytes) or (isinstance(source, str | Path) and Path(source).expanduser().is_file())):
            return None
        data = source if isinstance(source, bytes) else Path(source).expanduser().read_bytes()
        file: Any = io.BufferedReader(io.BytesIO(data), CHUNK_BYTES)
        return list(chunks(file, self.given.encoding)) if is_text(file) else None

    def _without_bad_lines(self, pieces: list[bytes], progress: Progress) -> Iterator[Database]:
        self._blank_bad_lines(pieces, is_keyed=not self.size)
        with suppress(UfimError):
            return self._in_time_order(self._start, progress, encoding=None)
        self._blank_bad_lines([], is_keyed=True)  # batches of one size need no times, until a bad one is in the way
        return self._in_time_order(self._start, progress, encoding=None)

    def _blank_bad_lines(self, pieces: list[bytes], *, is_keyed: bool) -> None:
        """They are found as in a stream, which does not start again at each."""
        self._start += b"".join(map(self._lines.add, [*pieces, b"\n"]))
        parser = self._new_cutter().parser
        parser.is_keyed = is_keyed
        deque(parser.parse(self._start.removeprefix(parser.preamble), is_last=True), 0)
        self._start = blanked(self._start, self._bad_early)


def is_text(stream: io.BufferedReader) -> bool:
    return not stream.peek(5).startswith((*WORKBOOKS, PARQUET + b"\x15"))


def _batches(cutter: BatchCutter, lines: bytes, *, is_last: bool = False) -> Iterator[Database]:
    return chain.from_iterable(map(cutter.add, cutter.parser.parse(lines, is_last=is_last)))


def _raising(error: Exception) -> Iterator[Database]:
    yield from ()
    raise error


def _is_one_value(text: bytes) -> bool:
    """A JSON array of items and probabilities with a line each is not, as it can be read as it comes."""
    try:
        return is_document(text) and not isinstance(text_content(text).body, bytes)
    except UfimError:
        return text.strip() != b"["
