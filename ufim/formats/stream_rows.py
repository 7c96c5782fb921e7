"""Blocks of a stream's lines parsed into rows, all with the options of its first lines."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from ufim.formats.account import Account
from ufim.formats.detect.checks import checked
from ufim.formats.detect.comments import find_comment
from ufim.formats.errors import Ambiguous, LineError
from ufim.formats.json import json_lines_frame
from ufim.formats.options import Options
from ufim.formats.reading import Reader
from ufim.formats.rows import ITEM, LINE, ROW, error_at, run_starts, stacked, user_columns
from ufim.formats.sources import Content, text_content
from ufim.formats.stream_text import OnError, moved
from ufim.formats.tables import long_form
from ufim.formats.text import HEAD_LINES, head_of, preamble_end
from ufim.formats.times import Period, as_times, looks_like_dates
from ufim.formats.transactions import row_times, transaction_keys
from ufim.formats.values import texts, trimmed
from ufim.model.arrays import Ints
from ufim.model.errors import UfimError

_LONGEST_QUOTE = 1 << 17
_LINES_AFTER_A_MISTAKE = 2000  # are parsed at a time, so that many mistakes do not each cost a whole block


class Runs(NamedTuple):
    """Rows in long form, in runs that each belong to one transaction."""

    table: pl.DataFrame
    starts: Ints
    ids: list[str] | None
    """None where each line is a whole transaction."""
    batch_keys: list[Any] | None
    """Each run's period number, or its value of the batch column."""


class RowParser:
    """`is_keyed` says that batches are cut by time or by the batch column, so that every row needs one."""

    def __init__(self, text: bytes, given: Options, period: Period | None, is_keyed: bool, on_error: OnError) -> None:
        content = text_content(text)
        self.reader = Reader.detect([content], given)
        self.period, self.is_keyed, self._on_error = period, is_keyed, on_error
        self._is_json = not isinstance(content.body, bytes)
        self.preamble = b"" if self._is_json else text[: preamble_end(text, self.options)]
        """The title and the header. Each block is read as if it followed them directly."""
        self.head = text[: max((line.end for line in head_of(text, self.options)), default=None)]
        self._names = b"".join(line for line in self.head.splitlines(keepends=True) if line.startswith(b"@ITEM="))
        self.lines_read = self.preamble.count(b"\n")
        self.unclosed = b""
        """The start of a row whose quotes are still open."""
        self.first_rows = pl.DataFrame()
        self.has_times = period is not None
        self.account = Account()

    @property
    def options(self) -> Options:
        return self.reader.options

    def parse(self, block: bytes, *, is_last: bool = False) -> Iterator[Runs]:
        """A bad line is told after the rows before it are given."""
        pieces, self.unclosed = deque([self.unclosed + block]), b""
        while pieces:
            piece = pieces.popleft()
            try:
                runs = self._parsed(piece)
            except LineError as error:
                lines, at = piece.splitlines(keepends=True), error.line - 1 - self.lines_read
                may_close = "quote is not closed" in str(error) and len(piece) <= _LONGEST_QUOTE
                if not 0 <= at < len(lines):
                    raise
                if at:
                    pieces.extendleft([*_pieces_reversed(lines[at:]), b"".join(lines[:at])])
                elif may_close and pieces:
                    pieces[0] = piece + pieces[0]
                elif may_close and not is_last:
                    self.unclosed = piece
                else:
                    self._on_error(error)
                    self.lines_read += 1
                    pieces.extendleft(_pieces_reversed(lines[1:]))
            else:
                self.lines_read += piece.count(b"\n")
                yield from [runs] if runs else ()

    def runs_of(self, table: pl.DataFrame, options: Options) -> Runs:
        keys = transaction_keys(table, options, row_times(table, options) if options.every else None)
        table = table.filter(kept := table[ITEM].is_not_null() | keys.to_series().is_not_null())
        starts, ids = run_starts(keys := keys.filter(kept)), None
        if columns := user_columns(keys):
            spelled = pl.DataFrame([trimmed(texts(keys[name].gather(starts))) for name in columns])
            joined = spelled.select(pl.concat_str(pl.all(), separator="\t")).to_series()
            for run in joined.is_null().arg_true():
                if table[ITEM][int(starts[run])] is not None:
                    raise error_at(table, starts[run], f"there is no transaction. Fill in {' and '.join(columns)}.")
            ids = joined.fill_null("").to_list()
        return Runs(table, starts, ids, self._batch_keys(table[starts], options) if self.is_keyed else None)

    def _parsed(self, block: bytes) -> Runs | None:
        """The block is checked together with the first rows, as a file's rows would be. A failure changes nothing."""
        account = Account()
        if not block.strip() or (table := self._table(block, account)).is_empty():
            return None
        given, with_first = self.reader.given, stacked([self.first_rows, table])
        options = checked(with_first, self.options, given)
        runs = self.runs_of(long_form(table, options, account), options)
        self.reader = replace(self.reader, options=replace(options, empty_rows=given.empty_rows))
        self.first_rows = with_first.head(HEAD_LINES) if len(self.first_rows) < HEAD_LINES else self.first_rows
        self.account.add(account)
        return runs if len(runs.table) else None

    def _table(self, block: bytes, account: Account) -> pl.DataFrame:
        reader, text = self.reader, self.preamble + block
        if not self._is_json and reader.given.comment is None:
            comment = find_comment(self.head + block, self.options, head_of(self.head, self.options))
            reader = replace(reader, options=replace(self.options, comment=comment))
        names = self._names if self.lines_read else b""
        shift = self.lines_read - self.preamble.count(b"\n")
        try:
            table = reader.table(Content(json_lines_frame(text) if self._is_json else text + names), account)
        except LineError as error:
            raise moved(error, shift) from None
        return table.with_columns(pl.col(name) + shift for name in (LINE, ROW) if name in table.columns)

    def _batch_keys(self, table: pl.DataFrame, options: Options) -> list[Any] | None:
        def read(rows: int) -> pl.Series | None:
            if (keys := row_times(table[:rows], options)) is None:
                return None
            return as_times(keys.values) if self.has_times or looks_like_dates(keys.values) else keys.values

        def problem(rows: int) -> UfimError | None:
            try:
                read(rows)
            except UfimError as error:
                return None if isinstance(error, Ambiguous) else error
            return None

        try:
            keys = read(len(table))
        except Ambiguous:
            raise
        except UfimError:
            row = bisect_left(range(1, len(table)), True, key=lambda rows: problem(rows) is not None)
            raise error_at(table, row, str(problem(row + 1))) from None
        if keys is None:
            return None
        for row in keys.is_null().arg_true():
            raise error_at(table, row, "there is no batch or time. Fill it in, or give a batch size.")
        self.has_times |= keys.dtype == pl.Datetime
        return self.period.numbers(keys).tolist() if self.period else keys.to_list()


def _pieces_reversed(lines: list[bytes]) -> list[bytes]:
    step = _LINES_AFTER_A_MISTAKE
    return [b"".join(lines[at : at + step]) for at in reversed(range(0, len(lines), step))]
