"""From a path, an upload or a stream to what it holds: text, or a frame."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple

import polars as pl

from ufim.formats.text import Text
from ufim.model.errors import UfimError
from ufim.model.values import shown

MAX_UNPACKED = 2_000_000_000
GZIP, PARQUET, XLSX, XLS = b"\x1f\x8b", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_CHUNK, _UNPACKED_AT_ONCE = 1 << 20, 1 << 27
_BYTES_PER_CELL = 4
_SIGNATURE_BYTES = 1024


class Content(NamedTuple):
    body: Text | pl.DataFrame
    """A frame for Parquet, and otherwise text. A worksheet's rows become lines."""
    notes: tuple[str, ...] = ()


Source = str | PathLike[str] | bytes | IO[Any] | Content
"""A path, the bytes of a file, an open file, or what `content_of` made of one."""


def content_of(source: Source, encoding: str | None) -> Content:
    if isinstance(source, Content):
        return source
    text = _unread(source, encoding)
    with text.open() as file:
        start = file.read(_SIGNATURE_BYTES)
        if not start.startswith((GZIP, PARQUET, XLSX, XLS)):
            return Content(text)
        file.seek(0)
        data = file.read()
    data = _gunzipped(data) if data.startswith(GZIP) else data
    if data.startswith(PARQUET) and b"\0" in data:
        return Content(_parquet(data))
    if data.startswith((XLSX, XLS)):
        return _worksheet(data)
    return Content(Text.of(data, encoding))


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UfimError("The gzip file is damaged or cut short.") from None


def _unread(source: Any, encoding: str | None) -> Text:
    if isinstance(source, bytes | bytearray | memoryview):
        return Text.of(bytes(source), encoding)
    if not isinstance(source, str | PathLike):
        if not hasattr(source, "read"):
            raise UfimError("read takes a path, bytes or an open file. For a frame, use Database.from_frame.")
        data = source.getvalue() if hasattr(source, "getvalue") else source.read()
        return Text.of(data.encode()) if isinstance(data, str) else Text.of(data, encoding)
    with _opened(source) as file:
        if not file.seekable():  # a pipe can be read only once
            return Text.of(file.read(), encoding)
        _check_size(size := os.fstat(file.fileno()).st_size)
    return Text(partial(_opened, source), size, encoding)


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[io.BufferedReader]:
    try:
        file = Path(path).expanduser().open("rb")
    except (OSError, ValueError, RuntimeError) as error:
        raise UfimError(f'Cannot read "{path}": {getattr(error, "strerror", None) or error}.') from None
    with file:
        if file.seekable():
            file.seek(0)  # /dev/stdin may share its position with an earlier opening
        yield file


def _check_size(size: int) -> None:
    if size > MAX_UNPACKED:
        raise UfimError(
            f"The file holds more than {MAX_UNPACKED / 1e9:g} GB once unpacked. Split it into files of whole "
            "transactions, and mine their folder."
        )


def _gunzipped(data: bytes) -> bytes:
    with unpacking(), gzip.open(io.BytesIO(data)) as file:
        start = file.read(_UNPACKED_AT_ONCE)
        # The rest is measured before it is kept, so that a refusal costs little memory.
        while file.read(_CHUNK):
            _check_size(file.tell())
        _check_size(size := file.tell())
        if size > len(start):
            file.seek(len(start))
        return start + file.read()


def _parquet(data: bytes) -> pl.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        about = pq.read_metadata(io.BytesIO(data))
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        cells = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        _check_size(max(sum(group.total_byte_size for group in groups), cells * _BYTES_PER_CELL))
        return pl.read_parquet(data)
    except (pa.ArrowException, OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise UfimError("The Parquet file is damaged or cut short.") from None


def _worksheet(data: bytes) -> Content:
    """The largest sheet, since a cover or a page of notes often comes first."""
    import fastexcel

    try:
        if data.startswith(XLSX):
            _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = fastexcel.read_excel(data)
        load = partial(book.load_sheet, header_row=None, skip_rows=0)
        sheets = [sheet for name in book.sheet_names if (sheet := load(name, dtypes="string")).height]
        if not sheets:
            return Content(Text.of(b""))
        sheet = max(sheets, key=lambda each: each.height * each.width)
        text = _tab_separated(sheet.to_polars(), load(sheet.name, dtypes="float").to_polars())
    except (fastexcel.FastExcelError, zipfile.BadZipFile):
        raise UfimError("This is not a workbook that can be read. Save it as .xlsx or CSV; unpack a .zip.") from None
    note = f"Of the workbook's {len(sheets)} sheets, only the largest was read: {shown(sheet.name)}."
    return Content(Text.of(text.encode()), (note,) * (len(sheets) > 1))


def _tab_separated(cells: pl.DataFrame, exact: pl.DataFrame) -> str:
    # As text, the library rounds a number to nine places.
    def unrounded(text: pl.Series, number: pl.Series) -> pl.Series:
        return text.zip_with((text.cast(pl.Float64, strict=False) == number).fill_null(True), number.cast(pl.String))

    table = pl.DataFrame([unrounded(text, number) for text, number in zip(cells, exact, strict=True)])
    return table.write_csv(separator="\t", include_header=False, quote_style="never" if table.width == 1 else None)
