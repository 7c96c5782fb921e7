"""Delimited text as a frame of texts. Polars parses it, and Python's `csv` takes a block with odd rows."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from ufim.formats.account import Account
from ufim.formats.errors import LineError
from ufim.formats.formulas import restored
from ufim.formats.frames import column_names
from ufim.formats.options import Options
from ufim.formats.rows import LINE
from ufim.formats.text import BLANK_LINES, COMMENTS, data_lines, is_comment
from ufim.model.progress import Progress, silent
from ufim.model.words import counted

_BLOCK_BYTES = 1 << 20


def cells_of(line: str, separator: str) -> list[str]:
    """One line's cells, trimmed. A space stands for any run of spaces and tabs."""
    line = line.strip().replace("\t", " ") if separator == " " else line
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell too long for it
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def csv_frame(
    text: bytes, options: Options, account: Account, needed: list[str] | None = None, progress: Progress = silent
) -> pl.DataFrame:
    """The table, with each row's line. A row may end early if it has a cell for each of the `needed` columns."""
    header, start = _header(text, options)
    names = column_names(restored(pl.Series(header, dtype=pl.String)).to_list())
    least = 1 + max(at for at, name in enumerate(names) if not at or (header[at] and name in (needed or names)))
    parts, file = [pl.DataFrame(schema=_schema(names))], io.BytesIO(text)
    line = text.count(b"\n", 0, start) + 1
    while start < len(text):
        end = text.find(b"\n", start + _BLOCK_BYTES) + 1 or len(text)
        if (part := _by_polars(block := text[start:end], line, names, options, account)) is None:
            file.seek(start)
            part = _by_python(file, end, line, names, least if options.header else len(names), options, account)
            block = text[start : file.tell()]
        if b"'" in block and re.search(rb"'[-=+@\t\n\"]", block):
            part = part.with_columns(restored(part[name]).alias(name) for name in names)
        parts.append(_without_rules_and_headers(part, header, account))
        start, line = start + len(block), line + block.count(b"\n")
        progress(0.25 + start / len(text) / 4, "Reading transactions")
    return pl.concat(parts)


def _schema(names: list[str]) -> dict[str, Any]:
    return dict.fromkeys(names, pl.String) | {LINE: pl.UInt32}


def _header(text: bytes, options: Options) -> tuple[list[str], int]:
    """The header's cells, which are empty if there is none, and where the rows start."""
    if (first := next(data_lines(text, options), None)) is None:
        return [""], len(text)
    file = io.BytesIO(text)
    start = file.seek(text.rfind(b"\n", 0, first.end - 1) + 1)
    _, cells = next(_records(file, first.number, options, Account()), (0, [""]))
    return ([cell.strip() for cell in cells], file.tell()) if options.header else ([""] * len(cells), start)


def _by_polars(
    body: bytes, first_line: int, names: list[str], options: Options, account: Account
) -> pl.DataFrame | None:
    """None if the text has comments, rows of another width, or quotes that Polars reads otherwise than people mean."""
    separator, has_quotes = str(options.separator), b'"' in body
    odd = [f"\n{mark}" for mark in options.comment or ()] + ["  ", "\t", "\n ", " \n"] * (separator == " ")
    # The header is written anew, since Polars takes some starts of a file for signs of compression.
    text = f"{separator.join('_' * len(names))}\n".encode() + body
    if any(each.encode() in text for each in odd):
        return None
    try:
        frame = pl.read_csv(text, has_header=False, separator=separator, schema=dict.fromkeys(names, pl.String))[1:]
    except pl.exceptions.PolarsError:
        return None
    if has_quotes and b' "' in body and frame.select(pl.any_horizontal(pl.all().str.contains('^ +"').any())).item():
        return None
    lines = pl.row_index() + first_line
    if has_quotes and len(frame) < body.count(b"\n") + (not body.endswith(b"\n")):  # some cells hold several lines
        lines += pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).cum_sum().shift(fill_value=0)
    frame = frame.with_columns(lines.cast(pl.UInt32).alias(LINE))
    if frame[names[-1]].has_nulls():  # Polars fills up a short row in silence
        raw = pl.read_lines(text).to_series().gather(frame[LINE] - first_line + 1, null_on_oob=True)
        blank = raw.str.strip_chars(" ").fill_null("") == ""
        if (
            ~blank & (raw.str.replace_all('"[^"]*"', "").str.count_matches(separator, literal=True) < len(names) - 1)
        ).any():
            return None
        account.count(BLANK_LINES, blank.sum())
        frame = frame.filter(~blank)
    return frame


def _by_python(
    file: io.BytesIO, end: int, first_line: int, names: list[str], least: int, options: Options, account: Account
) -> pl.DataFrame:
    """The rows up to `end`, and on to the end of the last one."""
    width, rows = len(names), []
    for line, cells in _records(file, first_line, options, account):
        if len(cells) != width:
            if (len(cells) < least and any(map(str.strip, cells))) or any(map(str.strip, cells[width:])):
                problem = f"the row has {counted(len(cells), 'cell')}, where the table has {counted(width, 'column')}."
                raise LineError(
                    line, problem + " Put a cell that holds the separator in quotes." * (len(cells) > width)
                )
            cells = (cells + [""] * width)[:width]
        rows.append((*cells, line))
        if file.tell() >= end:
            break
    return pl.DataFrame(rows, _schema(names), orient="row").with_columns(pl.col(pl.String).replace("", None))


def _records(file: io.BytesIO, first_line: int, options: Options, account: Account) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. A line within quotes is never taken for a comment."""
    separator, number = str(options.separator), first_line - 1
    of_record: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal number
        for line in map(bytes.decode, file):
            number += 1
            if not of_record:
                if line.startswith("```") or not line.strip(" \n") or is_comment(line.rstrip("\n"), options):
                    account.count(COMMENTS if line.strip() else BLANK_LINES, 1)
                    continue
                line = line.strip().replace("\t", " ") + "\n" if separator == " " else line
            of_record.append(line)
            yield line
        of_record.append("")  # so that a quote which is still open is checked below

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if len(of_record) > 1:  # two stray quotes could swallow the rows between them
                list(csv.reader(of_record, delimiter=separator, skipinitialspace=True, strict=True))
            yield number - len(of_record) + 1, cells
            of_record.clear()
    except csv.Error:
        line = number - len([each for each in of_record if each]) + 1
        raise LineError(line, "a quote is not closed, or a cell is longer than 128 KB.") from None


def _without_rules_and_headers(frame: pl.DataFrame, header: list[str], account: Account) -> pl.DataFrame:
    """Files that were joined repeat their header, and typed tables have lines of dashes."""
    named = [(name, word) for name, word in zip(frame.columns, header, strict=False) if word or not any(header)]
    name, word = named[0]
    idle = frame.filter(frame[name].str.contains(rf"^[\s:\x{{feff}}]*(?:-|{pl.escape_regex(word or '-')})"))
    for name, word in named if len(idle) else ():
        cell = pl.col(name).str.strip_chars().str.strip_prefix("\ufeff")
        idle = idle.filter(cell.str.contains("^:?-+:?$") | (cell == word))
    account.count("Repeated headers and lines of dashes skipped", len(idle))
    return frame.filter(~pl.col(LINE).is_in(idle[LINE].implode())) if len(idle) else frame
