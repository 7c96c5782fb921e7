"""A folder's data in parts of whole transactions, read one at a time. Nothing else in this package opens the data."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from ufim.formats.account import Account
from ufim.formats.detect.checks import checked
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.reader import Reader
from ufim.formats.rows import FILE, ITEM, stacked
from ufim.formats.sources import Content, load, naming
from ufim.formats.tables import long_form
from ufim.formats.transactions import row_times, transaction_keys
from ufim.formats.values import texts, trimmed
from ufim.model.progress import Progress, silent
from ufim.partitions.workers import Workers

_FILES_SAMPLED = 8
_LEAST_GROUP_BYTES = 1 << 24
_GROUP = " group"


@dataclass(frozen=True)
class File:
    name: str
    path: Path

    def content(self, given: Options) -> Content:
        with naming(self.name):
            return load(self.path, given, self.name)

    def rows(self, reader: Reader, account: Account, progress: Progress) -> tuple[pl.DataFrame, Options]:
        """In long form, checked beside the first rows of other files. Ids are compared across files later."""
        table, options = reader.table(self.content(reader.given), account, progress), reader.options
        if table.is_empty():
            return table, options
        others = [] if options.format in LINE_FORMATS else [reader.sample.filter(pl.col(FILE) != self.name)]
        own_ids = checked(stacked([*others, table]), replace(options, ids="per-file"), reader.given)
        options = replace(own_ids, ids=options.ids)
        return long_form(table, options, account), options


@dataclass(frozen=True)
class Group:
    """The rows, from all files, of the transactions whose ids have one hash."""

    number: int
    paths: Sequence[Path]
    options: Options
    name: str = ""

    def rows(self, reader: Reader, account: Account, progress: Progress) -> tuple[pl.DataFrame, Options]:
        own = pl.col(_GROUP) == self.number
        return stacked([pl.scan_parquet(path).filter(own).collect() for path in self.paths]), self.options


Part = File | Group


def reader_for(files: Sequence[File], given: Options) -> Reader:
    """One set of options, from the starts of the largest file and of a few others."""
    largest = max(files, key=lambda file: file.path.stat().st_size if file.path.exists() else 0)
    some = dict.fromkeys([*files[:: len(files) // _FILES_SAMPLED + 1], largest])
    return Reader.detect([file.content(given).start() for file in some], given)


def ids_of(rows: pl.DataFrame, options: Options) -> pl.DataFrame:
    """Each row's transaction, spelled alike whatever the type of its file."""
    keys = transaction_keys(rows, replace(options, ids="shared"), row_times(rows, options) if options.every else None)
    return pl.DataFrame([trimmed(texts(column)) for column in keys])


def regrouped(files: Sequence[File], reader: Reader, workers: Workers, account: Account) -> list[Group]:
    """For ids that the files share: the rows, dealt out so that each transaction's lie in one part."""
    sizes = [file.path.stat().st_size for file in files]
    count = math.ceil(sum(sizes) / max(*sizes, _LEAST_GROUP_BYTES))
    written: dict[Path, Options] = {}
    for path, options, own in workers.map(_deal_rows, files, (reader, count, workers.scratch), "Grouping rows"):
        account.add(own)
        written |= {path: options} if path else {}
    return [Group(number, list(written), next(iter(written.values()), reader.options)) for number in range(count)]


def _deal_rows(
    file: File, shared: tuple[Reader, int, Path], progress: Progress = silent
) -> tuple[Path | None, Options, Account]:
    reader, count, scratch = shared
    rows, options = file.rows(reader, account := Account(), progress)
    if rows.is_empty():
        return None, options, account
    rows = rows.with_columns((ids_of(rows, options).hash_rows() % count).alias(_GROUP), texts(rows[ITEM]))
    path = scratch / f"{secrets.token_hex(8)}.parquet"
    rows.sort(_GROUP, maintain_order=True).write_parquet(path, row_group_size=len(rows) // count + 1)
    path.chmod(0o644)  # for workers under other accounts
    return path, options, account
