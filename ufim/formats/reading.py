"""`ufim.read`: from sources to a database, with notes on how it was read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from ufim.formats.account import Account
from ufim.formats.archive import is_archive
from ufim.formats.attributes import add_attributes, attributes_from_rows
from ufim.formats.detect.checks import checked
from ufim.formats.detect.columns import find_roles
from ufim.formats.errors import NoTransactions
from ufim.formats.folders import files_of
from ufim.formats.frames import plain_frame
from ufim.formats.limits import check_not_forked
from ufim.formats.options import Options
from ufim.formats.reader import Reader, layout_and_sample
from ufim.formats.rows import stacked, user_columns
from ufim.formats.sources import Content, Source, load, naming
from ufim.formats.tables import long_form
from ufim.formats.transactions import database_of
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent
from ufim.model.words import shown

_PREVIEW_ROWS, _PREVIEW_CHARACTERS = 8, 200
_READING = "Reading transactions"


def read(
    source: Source | Sequence[Source],
    *,
    attributes: Any = None,
    name_by: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Database:
    """Read transactions from text, CSV, JSON, xlsx or Parquet, gzipped or not.

    Args:
        source: A path, an open file or the bytes of a file; or a folder, a glob or a list of those.
        attributes: A table with a row for each item: a source, a frame or `{attribute: {item: value}}`; or a list.
        name_by: An attribute to show the items by, as in `Database.named_by`.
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
    db = db.named_by(name_by) if name_by else db
    if (path := _as_paths(source)) and (attributes is None or _as_paths(attributes)):
        db.set_origin({"path": path, "attributes": _as_paths(attributes), "name_by": name_by, **given.keywords()})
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
        "Kept for each transaction": [name for name in account.info_columns if name not in of_roles],
        "Kept for each item, as attributes": list(attributes),
        "Not kept, as they vary within transactions and for an item (see item_columns=)": [
            name for name in account.item_values if name not in attributes and name not in account.info_columns
        ],
    }
    columns = [f"{what}: {', '.join(map(shown, names))}." for what, names in kept.items() if names]
    notes = (options.describe(), *columns, *account.notes)
    return replace(db, attributes=attributes, options=options.keywords(), notes=notes)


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
        layout, sample = layout_and_sample(contents, given)
        layout = layout if sample is None else find_roles(sample, layout)
    except UfimError as error:
        layout, doubt = getattr(error, "detected", None) or layout, error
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
