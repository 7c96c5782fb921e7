"""JSON and JSON Lines as a frame: rows of a table, baskets, or objects that map items to probabilities."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import polars as pl

from ufim.formats.detect.words import role_of
from ufim.formats.errors import LineError
from ufim.formats.frames import frame_of, series_of
from ufim.formats.limits import check_size
from ufim.model.errors import UfimError

_START = re.compile(rb'\s*(?:\[\s*[-\[\]{"0-9]|\{\s*["}])')
_LINES_TRIED, _VALUES_TRIED = 20, 200


def json_frame(text: bytes) -> pl.DataFrame | None:
    """None for other text, and for objects of probabilities that each have a line, which `lines` reads faster."""
    if not _START.match(text):
        return None
    values = _values_on_lines(text)
    if values and _map_items_to_probabilities(values):
        return None
    if values and not re.match(rb"\s*\[\s*\n", text):
        return json_lines_frame(text)
    with _plain_errors():
        return _frame(_rows(json.loads(text))) if is_document(text) else None


def json_lines_frame(text: bytes) -> pl.DataFrame:
    values = []
    for number, line in enumerate(text.split(b"\n"), 1):
        try:
            values += [json.loads(line.rstrip(b", "))] if line.strip() else []
        except (ValueError, RecursionError):
            raise LineError(number, "this is not valid JSON.") from None
    with _plain_errors():
        return _frame(values)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except UfimError:
        raise
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"this is not valid JSON ({error.msg.lower()}).") from None
    except (RecursionError, TypeError, ValueError, pl.exceptions.PolarsError):
        raise UfimError("The JSON is neither rows of a table, nor baskets, nor items with probabilities.") from None


def is_document(text: bytes) -> bool:
    """Whether it opens one JSON value that holds all the transactions."""
    return bool(re.match(rb'\s*(?:\[\s*[\[{]|[\[{]\s*\n|\{[^\n]*:\s*[\[{][^\n]*\s*\Z|\{\s*"[^"]*"\s*:\s*[\[{])', text))


def _values_on_lines(text: bytes) -> list[Any]:
    """The values on the first lines, if most lines hold one transaction or row."""
    stripped = (line.strip().rstrip(b",") for line in io.BytesIO(text))
    lines = list(islice((line for line in stripped if line not in (b"", b"[", b"]")), _LINES_TRIED))
    if len(lines) == 1 and is_document(lines[0]):
        return []
    values = []
    for line in lines:
        try:
            values += [json.loads(line)] if line[:1] in b"[{" else []
        except (ValueError, RecursionError):
            continue
    return values if 2 * len(values) > len(lines) else []


def _rows(document: Any) -> list[Any]:
    """An object holds one list of the rows among other things, or columns, or each transaction under its name."""
    if isinstance(document, list):
        return document
    tables = [
        each for each in document.values() if isinstance(each, list) and each and isinstance(each[0], dict | list)
    ]
    if len(tables) == 1:
        return tables[0]
    if not all(isinstance(each, dict | list) for each in document.values()):
        return [document]
    columns = [list(each.values()) if isinstance(each, dict) else each for each in document.values()]
    if _are_column_names(list(document)) and len(set(map(len, columns))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    return list(document.values())


def _are_column_names(keys: list[str]) -> bool:
    return "item" in map(role_of, keys[:_VALUES_TRIED])


def _map_items_to_probabilities(rows: list[Any]) -> bool:
    """Objects of numbers do, unless they all have the same keys, one of which names the items by number."""
    rows = rows[:_VALUES_TRIED]
    if not all(isinstance(row, dict) and all(type(each) in (int, float) for each in row.values()) for row in rows):
        return False
    has_ids = any(each > 1 or type(each) is int for row in rows for each in row.values())
    is_table = len(set(map(frozenset, rows))) == 1 and has_ids and _are_column_names(list(rows[0]))
    return not is_table


def _frame(rows: list[Any]) -> pl.DataFrame:
    if all(isinstance(row, list) for row in rows):
        return frame_of([series_of("items", rows)])
    if not all(isinstance(row, dict) for row in rows):
        raise TypeError
    if _map_items_to_probabilities(rows):
        chances = [list(row.values()) for row in rows]
        return frame_of([series_of("items", [list(row) for row in rows]), series_of("probabilities", chances)])
    names = list(dict.fromkeys(name for row in rows for name in row))
    check_size(8 * len(names) * len(rows))
    return frame_of(series_of(name, [row.get(name) for row in rows]) for name in names)
