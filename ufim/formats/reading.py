"""Read transactions: settle the options once, then parse each file with them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any, Self

import polars as pl

from ufim.formats.account import Account
from ufim.formats.archive import is_archive
from ufim.formats.attributes import add_attributes, attributes_from_rows
from ufim.formats.csv import csv_frame
from ufim.formats.detect.checks import checked
from ufim.formats.detect.columns import as_in_header, find_roles
from ufim.formats.detect.comments import find_comment
from ufim.formats.detect.layout import find_layout
from ufim.formats.detect.words import role_of
from ufim.formats.errors import Ambiguous, LineError, NoTransactions
from ufim.formats.folders import files_of
from ufim.formats.frames import plain_frame
from ufim.formats.limits import check_not_forked
from ufim.formats.lines import lines_frame
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.rows import FILE, ROW, stacked, user_columns
from ufim.formats.sources import Content, Source, load, naming
from ufim.formats.tables import long_form, own_columns, padded_baskets
from ufim.formats.text import HEAD_LINES, TITLES, data_lines, head_of
from ufim.formats.transactions import database_of
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent
from ufim.model.words import shown

_FILES_SAMPLED, _PREVIEW_ROWS, _PREVIEW_CHARACTERS = 20, 8, 200
_READING = "Reading transactions"


def read(
    source: Source | Sequence[Source], *, attributes: Any = None, progress: Progress = silent, **options: Any
) -> Database:
    """Read transactions from text, CSV, JSON, xlsx or Parquet, gzipped or not.

    Args:
        source: A path, an open file or the bytes of a file; or a folder, a glob or a list of those.
        attributes: A table with a row for each item: a source, a frame or `{attribute: {item: value}}`; or a list.
        options: Those of docs/formats.md. Any that are left out are detected, and `db.options` then has them all.

    >>> list(read(b"a:0.9 b:0.8\\nb:85%"))
    [{'a': 0.9, 'b': 0.8}, {'b': 0.85}]
    """
    check_not_forked()
    given = Options.of(options)
    if not is_archive(source):
        db = _transactions_of(load_all(files_of(source, attributes), given, progress), given, progress)
    elif given.keywords().keys() - {"exclusive"}:
        raise UfimError("The data of a workspace has been read already. Leave out the reading options.")
    else:
        from ufim.formats import workspace

        db = workspace.load(str(source)).db
    if not len(db):
        raise NoTransactions
    db = described(db, attributes, given)
    if (path := _as_paths(source)) and (attributes is None or _as_paths(attributes)):
        db.set_origin({"path": path, "attributes": _as_paths(attributes), **given.keywords()})
    return db


def _as_paths(sources: Any) -> str | list[str] | None:
    """As text, if all of them are paths."""
    listed = sources if isinstance(sources, list | tuple) else [sources]
    paths = [os.fspath(each) for each in listed if isinstance(each, str | os.PathLike)]
    return None if not paths or len(paths) < len(listed) else paths if paths[1:] else paths[0]


def described(db: Database, attributes: Any, given: Options) -> Database:
    """With the attribute tables, and then the exclusive groups, which an attribute may give."""
    db = add_attributes(db, attributes, encoding=given.encoding, decimal=given.decimal)
    return db.with_exclusive(given.exclusive)


def from_frame(frame: Any, options: Mapping[str, Any]) -> Database:
    check_not_forked()
    given, plain = Options.of(options), plain_frame(frame)
    return _transactions_of([Content(plain)], given) if plain.width else Database.concat([])


def load_all(files: Mapping[str, Source], given: Options, progress: Progress = silent) -> list[Content]:
    contents = []
    for at, (name, file) in enumerate(files.items()):
        progress(at / len(files) / 4, _READING)
        with naming(name):
            contents.append(load(file, given, name))
    return contents


def read_contents(contents: Sequence[Content], given: Options, progress: Progress = silent) -> Database:
    return described(_transactions_of(contents, given, progress), None, given)


def _transactions_of(contents: Sequence[Content], given: Options, progress: Progress = silent) -> Database:
    reader, account = Reader.detect(contents, given), Account()
    table = stacked([reader.table(content, account, progress) for content in contents])
    if table.is_empty():
        return Database.concat([])
    progress(0.5, _READING)
    options = checked(table, reader.options, given)
    table = long_form(table, options, account)
    progress(0.7, _READING)
    return with_account(database_of(table, options, account), options, account)


def with_account(db: Database, options: Options, account: Account) -> Database:
    """With the options, the attributes that other columns give, and notes on what became of each column and row."""
    attributes = attributes_from_rows(account.item_values, db.items, options)
    of_roles = {*(options.transaction or ()), *(options.batch or ())}
    kept = {
        "Kept for each transaction, in db.info": [name for name in account.info_columns if name not in of_roles],
        "Kept for each item, as attributes": list(attributes),
        "Not kept, as they vary within transactions and for an item (see item_columns=)": [
            name for name in account.item_values if name not in attributes and name not in account.info_columns
        ],
    }
    columns = [f"{what}: {', '.join(map(shown, names))}." for what, names in kept.items() if names]
    notes = (options.describe(), *columns, *account.notes)
    return replace(db, attributes=attributes, options=options.keywords(), notes=notes)


@dataclass(frozen=True)
class Reader:
    """One set of options for all the parts of a database."""

    given: Options
    options: Options
    sample: pl.DataFrame
    """The first rows, on which the columns were chosen. Empty for lines of transactions."""

    @classmethod
    def detect(cls, contents: Sequence[Content], given: Options) -> Self:
        layout, sample = _layout_and_sample(contents, given)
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
            raise UfimError(
                "This file is a table, and others hold a transaction on each line. Move out what is not data."
            )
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
        raise UfimError(f"This file {difference}. All files need one layout. Move out what is not data.")

    def _with_columns_matched(self, table: pl.DataFrame) -> pl.DataFrame:
        """In the sample's spelling, and with every column that has a role."""
        if self.options.format in LINE_FORMATS:
            as_in_header(self.options, table.with_columns(file=None))
            return table
        table = _aligned(table, own_columns(self.sample))
        lacking = [
            name
            for role, names in self.options.roles.items()
            if role != "info_columns"
            for name in names
            if name not in table.columns and name in own_columns(self.sample)
        ]
        if lacking:
            raise UfimError(
                f"There is no column {shown(lacking[0])}, which other files have. All files need one layout."
            )
        new = [name for name in user_columns(table) if name not in self.sample.columns]
        if self.options.format == "long" and (
            worded := [name for name in new if role_of(name) in ("probability", "quantity")]
        ):
            raise UfimError(f"There is a column {shown(worded[0])}, which other files lack. All files need one layout.")
        return table


def _aligned(table: pl.DataFrame, known: list[str]) -> pl.DataFrame:
    """With another file's names for its columns, where they differ in letter case, or are two words for one role."""
    new, lacking = (
        [name for name in one if name not in other] for one, other in permutations([own_columns(table), known])
    )
    by_case = {name.casefold(): name for name in lacking}
    by_role = {
        role_of(name): name for name in lacking if role_of(name) and {"item", "transaction"} <= set(map(role_of, known))
    }
    matches = {name: by_case.get(name.casefold()) or by_role.get(role_of(name)) for name in new}
    return table.rename(
        {name: match for match, name in {match: name for name, match in matches.items() if match}.items()}
    )


def _with_file(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """The column `file` is categorical, which no column of a source is, and so is never taken for an item or an id."""
    if not name:
        return table
    visible = "source file" if "file" in table.columns else "file"
    return table.with_columns(pl.lit(name).alias(FILE), pl.lit(name, pl.Categorical).alias(visible))


def _layout_and_sample(contents: Sequence[Content], given: Options) -> tuple[Options, pl.DataFrame | None]:
    """The largest text sets the layout. The sample of a table has the first rows of several files."""
    some = contents[:: len(contents) // _FILES_SAMPLED + 1]
    layout = given.completed(sheet=contents[0].sheet if len(contents) == 1 else None)
    texts = [(each.body, each.name) for each in contents if isinstance(each.body, bytes) and each.body.strip()]
    if texts:
        text, name = max(texts, key=lambda each: len(each[0]))
        with naming(name):
            layout = find_layout(
                text, layout, [each.body for each in some if isinstance(each.body, bytes) and each.body is not text]
            )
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


@dataclass(frozen=True)
class Recognised:
    """What a source looks like, judged by its first rows."""

    options: Options
    """As far as they are clear."""
    preview: pl.DataFrame
    """A table's first rows, or else the first lines."""
    is_table: bool
    sheets: tuple[str, ...] = ()
    doubt: UfimError | None = None
    """What must be said before it can be read."""

    def __str__(self) -> str:
        return str(self.doubt) if self.doubt else self.options.describe()


def recognise(source: Source | Sequence[Source], **options: Any) -> Recognised:
    """What `read` would make of a source's first rows, given the same options. A doubt is reported, not raised."""
    given = Options.of(options)
    return recognise_contents(load_all(files_of(source), given), given)


def recognise_contents(contents: Sequence[Content], given: Options) -> Recognised:
    layout, sample, doubt = given, None, None
    try:
        layout, sample = _layout_and_sample(contents, given)
        layout = layout if sample is None else find_roles(sample, layout)
    except UfimError as error:
        doubt = error
    if sample is not None:
        return Recognised(
            layout, sample.select(user_columns(sample)).head(_PREVIEW_ROWS), True, contents[0].sheets, doubt
        )
    text = next((each.body for each in contents if isinstance(each.body, bytes) and each.body), b"")
    lines = [
        line.decode(errors="replace")[:_PREVIEW_CHARACTERS]
        for line in text[:1_000_000].split(b"\n", _PREVIEW_ROWS)[:_PREVIEW_ROWS]
    ]
    return Recognised(layout, pl.DataFrame({"line": lines}), False, contents[0].sheets, doubt)
