"""Write itemsets, rules and databases."""

import io
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.detect.words import candidates, role_of
from ufim.formats.formulas import defused, defused_json
from ufim.formats.limits import check_not_forked
from ufim.formats.times import with_offsets
from ufim.model.arrays import Ids, Ints, Values, row_of_cell
from ufim.model.database import Database
from ufim.model.errors import UfimError

FORMATS = {"csv": ".csv", "json": ".json", "parquet": ".parquet", "spmf": ".txt"}
"""Each format that can be written, with its usual extension."""

_EXTENSIONS = {extension: name for name, extension in FORMATS.items()} | {".spmf": "spmf", ".pq": "parquet"}
_BARE_NAME = re.compile(r"\w[\w.+/-]*")
_SPMF_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_SPMF_NAME = re.compile(r"""[^\s"'](?:.*\S)?""")
"""A name that reads back from an @ITEM line without quotes."""
_RULE_TAGS = {"support": "SUP", "confidence": "CONF", "lift": "LIFT"}


def to_bytes(result: Any, format: str, **options: Any) -> bytes:
    """Itemsets, rules or a database as the content of a file. The options go to the result's `to_polars`.

    >>> to_bytes(Database.from_transactions([{"a": 0.9, "whole milk": 1}]), "spmf")
    b'@CONVERTED_FROM_TEXT\\n@ITEM=1=a\\n@ITEM=2=whole milk\\n1(0.9) 2(1.0)\\n'
    """
    check_not_forked()
    if format not in FORMATS:
        raise UfimError(f'There is no output format "{format}". There are: {", ".join(FORMATS)}.')
    if isinstance(result, Database):
        return _database(result, format)
    frame = result.to_polars(**options)
    if format == "json":
        return _json_array(_lines(json_objects(frame), ",\n"))
    if format == "csv":
        return csv_bytes(frame)
    return _spmf(frame, result.extra) if format == "spmf" else _encoded(frame, format)


def csv_bytes(frame: pl.DataFrame, header: bool = True) -> bytes:
    """A result's frame as CSV. An itemset is a JSON array, which keeps names apart and is no formula."""
    texts = [defused(column).alias(column.name) for column in frame if column.dtype == pl.String]
    sets = [_joined(frame[name], "[", ",", "]") for name in _set_columns(frame)]
    headings = dict(zip(frame.columns, defused(pl.Series(frame.columns)), strict=True))
    return _encoded(frame.with_columns(*texts, *sets).rename(headings), "csv", header)


def json_objects(frame: pl.DataFrame) -> pl.Series:
    """Each row of a result's frame as a JSON object."""
    renamed = frame.rename({"itemsets": "items"}, strict=False)
    first = [name for name in ("items", "expected_support") if "items" in renamed.columns]
    return renamed.select(pl.struct(*first, pl.exclude(first)).struct.json_encode()).to_series()


def attribute_column(values: Values) -> pl.Series:
    return (
        pl.Series(values.tolist(), dtype=pl.String) if values.dtype == object else pl.Series(values, nan_to_null=True)
    )


def attribute_table(db: Database) -> bytes:
    """A database's attributes as CSV, with a row for each item."""
    keys = chain(["item", "item name"], map("item {}".format, count(2)))
    key = next(name for name in keys if name not in db.attributes)
    names, header = (defused(pl.Series(each, dtype=pl.String)) for each in (db.items, list(db.attributes)))
    columns = [
        attribute_column(values).alias(name) for name, values in zip(header, db.attributes.values(), strict=True)
    ]
    columns = [defused(column) if column.dtype == pl.String else column for column in columns]
    return _encoded(pl.DataFrame([names.alias(key), *columns]), "csv")


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file's extension stands for."""
    if format := _EXTENSIONS.get(Path(path).suffix.lower()):
        return format
    raise UfimError(f'"{path}" does not end in {", ".join(FORMATS.values())}. Rename it, or name the format with to=.')


def write(result: Any, path: str | os.PathLike[str], to: str | None = None, **options: Any) -> None:
    """Save itemsets, rules or a database, in the format of the file's extension unless one is given."""
    save(to_bytes(result, to or format_of(path), **options), path)


def save(data: bytes, path: str | os.PathLike[str]) -> None:
    """Replace a file in one step, so that a failure leaves what was there."""
    given = Path(path).expanduser()
    target = Path(os.path.realpath(given))
    draft = target.parent / f".ufim-{secrets.token_hex(6)}"
    try:
        if given.exists() and not given.is_file():  # a device or a pipe
            given.write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            if target.exists():
                target.open("ab").close()  # a read-only file stays as it is
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UfimError(f'Cannot write "{path}": {error.strerror}.') from None


def _encoded(frame: pl.DataFrame, format: str, header: bool = True) -> bytes:
    file = io.BytesIO()
    if format == "csv":
        frame.write_csv(file, include_header=header, datetime_format="%Y-%m-%d %H:%M:%S%.f")
    else:
        frame.write_parquet(file)
    return file.getvalue()


def _lines(lines: pl.Series, end: str = "\n") -> bytes:
    file = io.BytesIO()
    lines.to_frame().write_csv(file, include_header=False, quote_style="never", line_terminator=end)
    return file.getvalue()


def _json_array(lines: bytes) -> bytes:
    """An array of these lines, each of which ends in a comma."""
    return b"".join([b"[\n", memoryview(lines)[:-2], b"\n]\n"]) if lines else b"[]\n"


def _set_columns(frame: pl.DataFrame) -> list[str]:
    return [column.name for column in frame if column.dtype == pl.List]


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _token(name: str) -> str:
    """A name as a line of text needs it: in quotes, unless it is a plain word."""
    return name if _BARE_NAME.fullmatch(name) and not re.search(r"\.\d", name) else _quoted(name)


def _joined(sets: pl.Series, opening: str, separator: str, closing: str) -> pl.Series:
    """Each list of names as one text. In brackets it is a JSON array."""
    names = sets.explode(empty_as_null=False).unique().to_list()
    spelled = [defused_json(_quoted(name)) if opening else _token(name) for name in names]
    quote = '"' * bool(opening)
    if any(new != f"{quote}{old}{quote}" for old, new in zip(names, spelled, strict=True)):
        sets, quote = sets.list.eval(pl.element().replace_strict(names, spelled)), ""
    return (opening + quote + sets.list.join(quote + separator + quote) + quote + closing).alias(sets.name)


def _spmf(frame: pl.DataFrame, added: Iterable[str]) -> bytes:
    sides = pl.concat_str(
        [pl.lit(_joined(frame[name], "", " ", "")) for name in _set_columns(frame)], separator=" ==> "
    )
    tags = _RULE_TAGS if "antecedents" in frame.columns else {"expected_support": "SUP"}
    tags = tags | {name: re.sub(r"\W", "_", name.upper()) for name in added}
    measures = [pl.lit(f"#{tag}: " + _tokens(frame[name])) for name, tag in tags.items()]
    lines = pl.concat_str(sides, *measures, separator=" ", ignore_nulls=True)
    return _lines(frame.select(lines).to_series()) if len(frame) else b""


def _tokens(values: pl.Series) -> pl.Series:
    if values.dtype != pl.String:
        return values.cast(pl.String)
    return values.replace({text: _token(text) for text in values.drop_nulls().unique()})


def _database(db: Database, format: str) -> bytes:
    rows, ids, chances = _cells(db)
    if format in ("csv", "parquet"):
        return _encoded(_long_table(db, rows, ids, chances, for_spreadsheets=format == "csv"), format)
    if format == "spmf":
        return _spmf_database(db, rows, ids, chances)
    keys = [f"{_quoted(name)}: " for name in db.items]
    return _json_array(_transaction_lines(rows, ids, chances, keys, ("{", ", ", "},\n"), empty="{},\n"))


def _spmf_database(db: Database, rows: Ints, ids: Ids, chances: pl.Series) -> bytes:
    """SPMF takes only numbers as items, rising along each line. It skips the lines that start with @."""
    if all(map(_SPMF_NUMBER.fullmatch, db.items)):
        numbers, legend = [int(name) for name in db.items], []
        order = np.lexsort((np.array([*numbers, 0])[ids], rows))
        ids, chances = ids[order], chances.gather(order)
    else:
        numbers = list(range(1, len(db.items) + 1))
        names = (name if _SPMF_NAME.fullmatch(name) and name.isprintable() else _quoted(name) for name in db.items)
        legend = ["@CONVERTED_FROM_TEXT\n", *map("@ITEM={}={}\n".format, numbers, names)]
    keys = [f"{number}(" for number in numbers]
    return "".join(legend).encode() + _transaction_lines(rows, ids, chances, keys, ("", ") ", ")\n"), empty="@EMPTY\n")


def _transaction_lines(
    rows: Ints, ids: Ids, chances: pl.Series, keys: list[str], punctuation: tuple[str, str, str], empty: str
) -> bytes:
    """A line for each transaction, on which each probability follows its item's key."""
    opening, separator, closing = punctuation
    before = pl.Series(["", opening]).gather((np.diff(rows, prepend=-1) > 0).astype(np.uint32))
    after = pl.Series([separator, closing]).gather((np.diff(rows, append=-1) != 0).astype(np.uint32))
    cells = before + pl.Series([*keys, None], dtype=pl.String).gather(ids) + chances.cast(pl.String) + after
    return _lines(cells.fill_null(empty), "")


def _cells(db: Database) -> tuple[Ints, Ids, pl.Series]:
    """Each cell's row, item and probability. An empty transaction gets one cell, with the id after the last."""
    empty = np.flatnonzero(db.lengths == 0)
    places = db.offsets[empty]
    chances = pl.Series(np.insert(db.probabilities, places, np.nan), nan_to_null=True)
    return np.insert(row_of_cell(db.offsets), places, empty), np.insert(db.item_ids, places, len(db.items)), chances


def _long_table(db: Database, rows: Ints, ids: Ids, chances: pl.Series, for_spreadsheets: bool) -> pl.DataFrame:
    def safe(values: pl.Series) -> pl.Series:
        return defused(values) if for_spreadsheets and values.dtype == pl.String else values

    labels = db.labels
    if labels is None or labels.has_nulls() or not labels.is_unique().all():
        labels = pl.Series(np.arange(1, len(db) + 1))
    columns = {
        "transaction": safe(labels).gather(rows),
        "item": safe(pl.Series([*db.items, None], dtype=pl.String)).gather(ids),
        "probability": chances,
    }
    if db.batch_keys is not None:
        keys = db.batch_keys if db.utc_offsets is None else with_offsets(db.batch_keys, db.utc_offsets)
        columns["time" if db.batch_keys.dtype.is_temporal() else "batch"] = safe(keys).gather(rows)
    for column in filter(_groups_transactions, db.info):
        columns[safe(pl.Series([column.name])).item()] = safe(column).gather(rows)
    return pl.DataFrame(columns)


def _groups_transactions(column: pl.Series) -> bool:
    """Whether this is a column such as a site, which is read back as one and not in the place of another."""
    role = role_of(column.name)
    is_rival = role == "transaction" and candidates(role, ["transaction", column.name])[1:]
    is_plain = not column.dtype.is_temporal() and not column.dtype.is_nested()
    return is_plain and role in (None, "scope", "transaction") and not is_rival and not column.is_unique().all()
