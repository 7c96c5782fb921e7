"""A `.ufim` file: a zip of one JSON document and some Parquet tables. docs/sharing.md describes it.

Nothing in one is executed. Whatever is wrong with one is a `UfimError`.
"""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ufim.formats.limits import check_not_forked
from ufim.model.errors import UfimError

EXTENSION = ".ufim"
VERSION = 1
MOST_BYTES = 4_000_000_000
"""Once unpacked, counting 8 bytes for each value of a table."""
_DOCUMENT = "ufim.json"
_MOST_DOCUMENT_BYTES = 64_000_000

Tables = Mapping[str, pl.DataFrame]


class Archive(NamedTuple):
    document: dict[str, Any]
    tables: Tables


def pack(kind: str, document: Mapping[str, Any], tables: Tables) -> bytes:
    """The content of a file, for `writing.save`. `kind` says what it holds, such as "workspace"."""
    check_not_forked()
    text = json.dumps(
        {"ufim": kind, "version": VERSION, "tables": list(tables), **document}, indent=1, allow_nan=False
    ).encode()
    if len(text) > _MOST_DOCUMENT_BYTES or sum(8 * each.height * each.width for each in tables.values()) > MOST_BYTES:
        raise UfimError(f"This is too large for a {EXTENSION} file, which holds up to {MOST_BYTES / 1e9:g} GB.")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), text, zipfile.ZIP_DEFLATED)
        for name, table in tables.items():
            table.write_parquet(packed := io.BytesIO(), statistics=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), packed.getbuffer())
    return content.getvalue()


def unpack(source: str | os.PathLike[str] | bytes, kind: str, most_bytes: float = MOST_BYTES) -> Archive:
    check_not_forked()
    too_large = UfimError(f"{_named(source)} would unpack to more than the limit of {most_bytes / 1e9:g} GB.")
    with damage_refused(source), zipfile.ZipFile(_opened(source)) as archive:
        if archive.getinfo(_DOCUMENT).file_size > _MOST_DOCUMENT_BYTES:
            raise too_large
        document = json.loads(archive.read(_DOCUMENT))
        _check_heading(source, document.pop("ufim"), document.pop("version"), kind)
        members = [archive.getinfo(f"{name}.parquet") for name in document.pop("tables")]
        if sum(each.file_size for each in members) > most_bytes:
            raise too_large
        scans = {each.filename.removesuffix(".parquet"): pl.scan_parquet(archive.read(each)) for each in members}
        sizes = (8 * len(scan.collect_schema()) * scan.select(pl.len()).collect().item() for scan in scans.values())
        if sum(sizes) > most_bytes:
            raise too_large
        return Archive(document, {name: scan.collect() for name, scan in scans.items()})


def is_archive(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(EXTENSION)


@contextmanager
def damage_refused(source: str | os.PathLike[str] | bytes) -> Iterator[None]:
    """Around code that takes a file apart: a part that is missing or of the wrong kind means that it is damaged."""
    unreadable = (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
    )
    try:
        yield
    except UfimError:
        raise
    except (*unreadable, LookupError, ValueError, TypeError, AttributeError, RuntimeError) as error:
        raise UfimError(f"{_named(source)} is damaged, or is no {EXTENSION} file. Use another copy of it.") from error


def _check_heading(source: Any, kind: Any, version: Any, wanted: str) -> None:
    if version > VERSION:
        raise UfimError(
            f"{_named(source)} was saved by a newer ufim, in format version {version:g}. "
            f"This one reads up to version {VERSION}, so upgrade it."
        )
    if kind != wanted:
        raise UfimError(f"{_named(source)} holds a {kind[:20]}, not a {wanted}.")


def _opened(source: str | os.PathLike[str] | bytes) -> io.BytesIO:
    try:
        return io.BytesIO(source if isinstance(source, bytes) else Path(source).expanduser().read_bytes())
    except OSError as error:
        raise UfimError(f"Cannot read {_named(source)}: {error.strerror}.") from None


def _named(source: Any) -> str:
    return "The file" if isinstance(source, bytes) else f'"{source}"'
