"""A worksheet as delimited text, so that it is read as its CSV would be."""

import io
import re
import zipfile
import zlib
from xml.etree import ElementTree

import polars as pl

from ufim.formats.limits import check_size
from ufim.model.errors import UfimError, suggestion
from ufim.model.words import shown

# fastexcel allocates the whole rectangle around a sheet's values, at 32 bytes a cell.
_RECTANGLE_ALWAYS_READ, _RECTANGLE_PER_VALUE, _LARGEST_RECTANGLE = 5_000_000, 200, 100_000_000
_DAMAGED = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, LookupError, RuntimeError, ValueError)
_CELL = rb"<(?:\w+:)?c\b"
_FILLED_CELL = re.compile(_CELL + rb"""(?:[^>]*?\sr\s*=\s*["']([A-Za-z]+)([0-9]{1,12})["'])?[^>]*+(?<!/)>""")
_UNCOMPUTED = re.compile(
    rb"""(<(\w+:|)c\b[^>]*?\sr=["']\w+["'])(?![^>]*t=["']str)[^>]*><\2f\b[^>]*(?:/>|>[^<]*</\2f>)"""
    rb"(?:<\2v\s*/>|<\2v></\2v>)?</\2c>"
)


def sheet_text(data: bytes, sheet: str | None, separator: str | None) -> tuple[bytes, str, tuple[str, ...]]:
    """The sheet's text and name, and the names of the visible sheets. By default the largest of those is taken."""
    import fastexcel

    try:
        book = zipfile.ZipFile(io.BytesIO(data))
        check_size(sum(part.file_size for part in book.infolist()))
        _check_string_count(book)
        parts, visible = _sheets(book)
        name = sheet or max(visible, key=lambda each: book.getinfo(parts[each]).file_size)
        if name not in parts:
            raise UfimError(f"There is no sheet {shown(name)}.{suggestion(name, parts)}")
        xml = book.read(parts[name])
        _check_rectangle(xml, name)
        if (worded := _errors_as_text(xml)) != xml:
            data = _with_part(book, parts[name], worded)
        reader = fastexcel.read_excel(data)
        cells, exact = (
            reader.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()
            for kind in ("string", "float")
        )
    except UfimError:
        raise
    except (fastexcel.FastExcelError, *_DAMAGED):
        raise UfimError("This is not a workbook that can be read. Save it as .xlsx or CSV; unpack a .zip.") from None
    return _delimited(cells, exact, separator or "\t"), name, visible


def _sheets(book: zipfile.ZipFile) -> tuple[dict[str, str], tuple[str, ...]]:
    """Each sheet's part of the archive, and the visible sheets."""
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.attrib["Target"].lstrip("/").removeprefix("xl/") for link in links}
    parts, visible = {}, []
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = {name.rpartition("}")[2]: value for name, value in sheet.items()}["id"]
        parts[sheet.attrib["name"]] = targets[link]
        visible += [sheet.attrib["name"]] * (sheet.get("state", "visible") == "visible")
    return parts, tuple(visible)


def _check_string_count(book: zipfile.ZipFile) -> None:
    """fastexcel allocates as many shared strings as the workbook claims to have, and aborts if it cannot."""
    for part in (book.read(name) for name in book.namelist() if name.lower().endswith("sharedstrings.xml")):
        if any(int(count) > len(part) for count in re.findall(rb"""uniqueCount\s*=\s*["']\+?([0-9]+)""", part)):
            raise zipfile.BadZipFile


def _check_rectangle(xml: bytes, sheet: str) -> None:
    places = _FILLED_CELL.findall(xml)
    letters, digits = ({place[side] for place in places} for side in (0, 1))
    column = max(letters, key=lambda each: (len(each), each.upper()), default=b"").upper()
    width = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(column[:8][::-1]))
    height = max(map(int, digits - {b""}), default=0)
    if b"" in digits:  # a cell without an address follows the one before
        rows = re.split(rb"<(?:\w+:)?row\b", xml)
        width += max(len(re.findall(_CELL, row)) for row in rows)
        height = max([height, *map(int, re.findall(rb"""\sr\s*=\s*["']([0-9]{1,12})""", xml))]) + len(rows)
    if width * height > min(max(_RECTANGLE_ALWAYS_READ, _RECTANGLE_PER_VALUE * len(places)), _LARGEST_RECTANGLE):
        raise UfimError(
            f"The sheet {shown(sheet)} reaches to column {column.decode()[:8]} and row {height:,}, and most of that is "
            "empty. Delete the stray cells, or save the table as CSV."
        )


def _errors_as_text(xml: bytes) -> bytes:
    """fastexcel gives an empty cell for #DIV/0! and for a formula without a stored value. As text, they are refused."""
    xml = xml.replace(b' t="e"', b' t="str"')
    if b"<f" not in xml and b":f" not in xml:
        return xml
    return _UNCOMPUTED.sub(rb'\1 t="str"><\2v>a formula without a stored value</\2v></\2c>', xml)


def _with_part(book: zipfile.ZipFile, name: str, content: bytes) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for part in dict.fromkeys(book.namelist()):
            copy.writestr(part, content if part == name else book.read(part))
    return file.getvalue()


def _delimited(cells: pl.DataFrame, exact: pl.DataFrame, separator: str) -> bytes:
    # As text, the library rounds a number to nine places.
    def unrounded(text: pl.Series, number: pl.Series) -> pl.Series:
        return text.zip_with((text.cast(pl.Float64, strict=False) == number).fill_null(True), number.cast(pl.String))

    table = pl.DataFrame([unrounded(text, number) for text, number in zip(cells, exact, strict=True)])
    quoting = "never" if table.width == 1 else None
    return table.write_csv(separator=separator, include_header=False, quote_style=quoting).encode()  # type: ignore[arg-type]
