"""One set of options for all the files of a database, and each file as a table under them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from ufim.formats.account import Account
from ufim.formats.csv import csv_frame
from ufim.formats.detect.columns import as_in_header, find_roles
from ufim.formats.detect.comments import find_comment
from ufim.formats.detect.layout import find_layout
from ufim.formats.detect.words import role_of
from ufim.formats.errors import Ambiguous, LineError, NoTransactions
from ufim.formats.lines import lines_frame
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.rows import FILE, ROW, stacked, user_columns
from ufim.formats.sources import Content, naming
from ufim.formats.tables import own_columns, padded_baskets
from ufim.formats.text import HEAD_LINES, TITLES, data_lines, head_of
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent
from ufim.model.words import shown

_FILES_SAMPLED = 20
_ONE_LAYOUT = "All files need one layout. Move out what is not data."


@dataclass(frozen=True)
class Reader:
    """One set of options for all the parts of a database."""

    given: Options
    options: Options
    sample: pl.DataFrame
    """The first rows, on which the columns were chosen. Empty for lines of transactions."""

    @classmethod
    def detect(cls, contents: Sequence[Content], given: Options) -> Self:
        layout, sample = layout_and_sample(contents, given)
        if sample is None:
            return cls(given, layout, pl.DataFrame())
        return cls(given, find_roles(sample, layout), sample)

    def table(self, content: Content, account: Account, progress: Progress = silent) -> pl.DataFrame:
        """A file's rows. One that does not fit the options is refused."""
        with naming(content.name):
            if isinstance(content.body, pl.DataFrame):
                table = self._frame_table(content.body)
            elif next(data_lines(content.body, self.options.completed(comment=())), None) is None:
                return pl.DataFrame()
            else:
                table = self._text_table(content, content.body, account, progress)
            table = self._with_columns_matched(table)
        return _with_file(table, content.name)

    def _frame_table(self, frame: pl.DataFrame) -> pl.DataFrame:
        table = frame.with_row_index(ROW, 1)
        if self.options.format in LINE_FORMATS and self.sample.is_empty() and self.options.separator:
            raise UfimError(f"This file is a table, and others hold a transaction on each line. {_ONE_LAYOUT}")
        return padded_baskets(table, self.options) if self.options.format == "baskets" else table

    def _text_table(self, content: Content, text: bytes, account: Account, progress: Progress) -> pl.DataFrame:
        options = self.options
        if content.name:
            self._check_layout(text)
            if self.given.comment is None:
                options = replace(options, comment=find_comment(text, options, head_of(text, options)))
        if len(content.sheets) > 1 and not self.given.sheet:
            account.remark(
                f"Of the workbook's {len(content.sheets)} sheets, only the largest was read: {shown(content.sheet)}."
            )
        account.count(TITLES, options.skip or 0)
        if options.format in LINE_FORMATS:
            account.count("Headers skipped", bool(options.header))
            return lines_frame(text, options, account, trusted=self.given.format is not None)
        return csv_frame(text, options, account, self._needed_columns(), progress)

    def _needed_columns(self) -> list[str]:
        if self.options.format == "long":
            return [name for names in self.options.roles.values() for name in names]
        return [name for name in self.sample.columns if name not in (self.options.info_columns or ())]

    def _check_layout(self, text: bytes) -> None:
        """A title or a header in only some files would otherwise pass for a basket, or cost the others one."""
        try:
            own = find_layout(text, self.given)
        except (Ambiguous, NoTransactions):
            return
        ours = self.options
        is_table = ours.format not in LINE_FORMATS
        if own.format not in LINE_FORMATS and not is_table:
            difference = "is a table, and others hold a transaction on each line"
        elif is_table and own.format in LINE_FORMATS and own.format != "baskets":
            difference = "holds a transaction on each line, and others are tables"
        elif own.separator not in (" ", ours.separator) and (ours.format == "baskets" or own.format is None):
            difference = f"has the separator {shown(own.separator)}, and others have {shown(ours.separator)}"
        elif (own.skip, own.header) != (ours.skip, ours.header) and (own.format in LINE_FORMATS) != is_table:
            difference = "starts otherwise than the others, with or without a title or a header"
        else:
            return
        raise UfimError(f"This file {difference}. {_ONE_LAYOUT}")

    def _with_columns_matched(self, table: pl.DataFrame) -> pl.DataFrame:
        """In the sample's spelling, and with every column that has a role."""
        if self.options.format in LINE_FORMATS:
            as_in_header(self.options, table.with_columns(file=None))
            return table
        table = _aligned(table, own_columns(self.sample))
        known, roles = own_columns(self.sample), self.options.roles
        needed = [name for role, names in roles.items() if role != "info_columns" for name in names if name in known]
        for name in (name for name in needed if name not in table.columns):
            raise UfimError(f"There is no column {shown(name)}, which other files have. {_ONE_LAYOUT}")
        for name in user_columns(table) if self.options.format == "long" else ():
            if name not in known and role_of(name) in ("probability", "quantity"):
                raise UfimError(f"There is a column {shown(name)}, which other files lack. {_ONE_LAYOUT}")
        return table


def _aligned(table: pl.DataFrame, known: list[str]) -> pl.DataFrame:
    """With another file's names for its columns, where they differ in letter case, or are two words for one role."""
    own = set(own_columns(table))
    if not (lacking := [name for name in known if name not in own]):
        return table
    new = own - set(known)
    by_case = {name.casefold(): name for name in new}
    is_long = {"item", "transaction"} <= set(map(role_of, known))
    by_role = {role_of(name): name for name in sorted(new) if is_long and role_of(name)}
    matches = {by_case.get(name.casefold()) or by_role.get(role_of(name)): name for name in lacking}
    return table.rename({old: name for old, name in matches.items() if old})


def _with_file(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """The column `file` is categorical, which no column of a source is, and so is never taken for an item or an id."""
    if not name:
        return table
    visible = "source file" if "file" in table.columns else "file"
    return table.with_columns(pl.lit(name).alias(FILE), pl.lit(name, pl.Categorical).alias(visible))


def layout_and_sample(contents: Sequence[Content], given: Options) -> tuple[Options, pl.DataFrame | None]:
    """The largest text sets the layout. The sample of a table has the first rows of several files."""
    some = contents[:: len(contents) // _FILES_SAMPLED + 1]
    layout = given.completed(sheet=contents[0].sheet if len(contents) == 1 else None)
    texts = [(each.body, each.name) for each in contents if isinstance(each.body, bytes) and each.body.strip()]
    if texts:
        text, name = max(texts, key=lambda each: len(each[0]))
        with naming(name):
            layout = find_layout(text, layout, [other for other, _ in texts[:_FILES_SAMPLED] if other is not text])
        if layout.format in LINE_FORMATS:
            return layout, None
    elif given.format in ("pairs", "split"):
        layout = replace(layout, format=None)
    samples = [_with_file(_first_rows(each, layout), each.name) for each in some]
    if not (samples := [each for each in samples if own_columns(each)]):
        raise NoTransactions
    # A stray file must not decide the columns of the rest.
    headers = [{role_of(name) or name.casefold() for name in user_columns(each)} for each in samples]
    usual = max(headers, key=lambda each: (headers.count(each), len(each)))
    first, *others = (each for each, header in zip(samples, headers, strict=True) if header == usual)
    return layout, stacked([first, *(_aligned(each, own_columns(first)) for each in others)])


def _first_rows(content: Content, layout: Options) -> pl.DataFrame:
    if isinstance(content.body, pl.DataFrame):
        return content.body.head(HEAD_LINES).with_row_index(ROW, 1)
    if layout.separator is None or not (head := head_of(content.body, layout)):
        return pl.DataFrame()
    text = content.body[: head[-1].end]
    while True:  # a bad row is told when the whole file is parsed, and the head may end within quotes
        try:
            with naming(content.name):
                return csv_frame(text, layout, Account(), needed=[""])
        except LineError as error:
            text = b"".join(text.splitlines(keepends=True)[: error.line - 1])
            if error.line <= head[0].number:
                raise
