"""From paths, uploads and bytes to what they hold: text, or a frame."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike, fstat
from pathlib import Path
from typing import IO, Any

import polars as pl

from ufim.formats.errors import LineError
from ufim.formats.frames import parquet_frame
from ufim.formats.json import json_frame
from ufim.formats.limits import check_size
from ufim.formats.options import Options
from ufim.formats.workbook import sheet_text
from ufim.model.errors import UfimError
from ufim.model.words import shown

GZIP, PARQUET, WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Source = str | PathLike[str] | bytes | IO[Any]
"""A path, the bytes of a file, or an open file."""


@dataclass(frozen=True, eq=False)
class Content:
    body: bytes | pl.DataFrame
    """A frame for Parquet and JSON. Otherwise UTF-8 text with line feeds; a worksheet's rows are lines."""
    name: str = ""
    """The file's name, if it is one of several."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    """All the visible sheets of a workbook."""

    def start(self) -> "Content":
        """Enough of it to judge by."""
        if isinstance(self.body, bytes):
            return replace(self, body=self.body[: self.body.find(b"\n", 1 << 20) + 1 or None])
        return replace(self, body=self.body.head(50_000))


def load(source: Source, options: Options, name: str = "") -> Content:
    """The type is told from the content, not from the extension."""
    data, encoding = _bytes_of(source), options.encoding
    if isinstance(data, str):
        data, encoding = data.encode(errors="replace"), None
    if data.startswith(GZIP):
        data = _gunzipped(data)
    if data.startswith(PARQUET) and b"\0" in data:
        return Content(parquet_frame(data), name)
    if data.startswith(WORKBOOKS):
        text, sheet, sheets = sheet_text(data, options.sheet, options.separator)
        return Content(text, name, sheet, sheets)
    return text_content(plain_text(data, encoding), name)


def text_content(text: bytes, name: str = "") -> Content:
    return Content(text if (frame := json_frame(text)) is None else frame, name)


def plain_text(data: bytes, encoding: str | None) -> bytes:
    """As UTF-8 with line feeds. A byte order mark is the file's own word on its encoding."""
    if encoding or not data.isascii():
        try:
            data = data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else encoding or "utf-8").encode()
        except LookupError:
            raise UfimError(f"There is no encoding {shown(encoding)}.") from None
        except UnicodeError as error:
            raise _undecodable(data, getattr(error, "start", 0), encoding) from None
    if b"\0" in data and b"\0" in (data := data.rstrip(b"\0")):
        raise _undecodable(data, data.index(b"\0"), encoding)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b"\r" in data:  # a line end that was converted twice, or an old Mac's
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UfimError("The gzip file is damaged or cut short.") from None


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Say in which of several files a mistake lies."""
    try:
        yield
    except UfimError as error:
        if file:
            error.args = (f"{file}: {error.args[0]}", *error.args[1:])
        raise


def _undecodable(data: bytes, at: int, encoding: str | None) -> LineError:
    problem = (
        f"the text is not {encoding or 'UTF-8'}. Save it as UTF-8, or name its encoding=, such as cp1252 or utf-16."
    )
    return LineError(data.count(b"\n", 0, at) + 1, problem)


def _bytes_of(source: Any) -> bytes | str:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str | PathLike):
        try:
            file = Path(source).expanduser().open("rb")
        except (OSError, RuntimeError, ValueError) as error:
            raise UfimError(f'Cannot read "{source}": {getattr(error, "strerror", None) or error}.') from None
        with file:
            check_size(fstat(file.fileno()).st_size)
            return file.read()
    if hasattr(source, "columns") or not hasattr(source, "read"):
        raise UfimError("read takes a path, bytes or an open file. For a frame, use Database.from_frame.")
    return source.getvalue() if hasattr(source, "getvalue") else source.read()


def _gunzipped(data: bytes) -> bytes:
    with unpacking(), gzip.open(io.BytesIO(data)) as file:
        start = file.read(1 << 27)
        # The rest is measured before it is kept, so that a refusal costs little memory.
        while file.read(1 << 20):
            check_size(file.tell())
        check_size(file.tell())
        if file.tell() > len(start):
            file.seek(len(start))
        return start + file.read()
