"""Item attributes, from a table of their own or from other columns of the transactions."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.account import Account
from ufim.formats.csv import csv_frame
from ufim.formats.detect.layout import find_layout
from ufim.formats.detect.words import candidates, role_of
from ufim.formats.errors import Ambiguous, NoTransactions
from ufim.formats.frames import plain_frame
from ufim.formats.options import Options
from ufim.formats.rows import ROW, error_at, user_columns
from ufim.formats.sources import load
from ufim.formats.values import MISSING, TRUTHS, is_absent, name_of, number_of, texts, tidy
from ufim.model.arrays import Values
from ufim.model.database import Database
from ufim.model.errors import Choice, UfimError
from ufim.model.words import shown

Attributes = dict[str, dict[str, Any]]
"""{attribute: {item: value}}"""

_QUANTITY = re.compile(r"([-+]?)([$€£¥]?) ?([-+]?[.,]?\d(?:[\d.,' ]*\d)?(?:e[-+]?\d+)?) ?([^\d\s.,+-][^\d]{0,7})?")
_CURRENCY = re.compile("[$€£¥]|eur|usd|gbp|chf")
_STYLES = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d*)(?:,\d+)?(?:e[-+]?\d+)?"),
}


class _BadValue(UfimError):
    """A cell that is no number like the others of its column."""

    def __init__(self, place: int, problem: str, *choices: Choice) -> None:
        super().__init__(problem)
        self.place, self.choices = place, choices


def add_attributes(
    db: Database, attributes: Any, *, encoding: str | None = None, decimal: str | None = None
) -> Database:
    """The database with those attributes too: from a source, a frame or a mapping, or from a list of them."""
    for table in attributes if isinstance(attributes, list | tuple) else [attributes] * (attributes is not None):
        db = joined(db, read_attributes(table, items=db.items, encoding=encoding, decimal=decimal))
    return db


def joined(db: Database, attributes: Any) -> Database:
    """With attributes from a mapping or a frame. Where an item has a value already, the new one holds."""
    if isinstance(attributes, str | bytes | PathLike):
        raise UfimError("To take attributes from a file, use ufim.read(..., attributes=FILE), or pass a frame.")
    columns = dict(db.attributes)
    for name, values in read_attributes(attributes, items=db.items).items():
        if not hasattr(values, "items"):
            raise UfimError('Give attributes as {attribute: {item: value}}, such as {"price": {"a": 30, "b": 12}}.')
        by_name = dict(zip(db.items, columns.get(str(name), ()), strict=False))
        by_name |= {name_of(item): value for item, value in values.items() if not is_absent(value)}
        columns[str(name)] = _column(str(name), db.items, [by_name.get(item) for item in db.items])
    return replace(db, attributes=columns)


def _column(name: str, items: Sequence[str], values: Sequence[Any]) -> Values:
    """Numbers, unless some value is text that spells none."""
    read = [number_of(value) for value in values]
    is_text = [
        isinstance(value, str) and (math.isinf(n) or _is_code(value)) for value, n in zip(values, read, strict=True)
    ]
    if any(is_text) and all(isinstance(value, str) or is_absent(value) for value in values):
        return np.array([None if is_absent(value) else value for value in values], object)
    for item, value, number in zip(items, values, read, strict=True):
        if math.isinf(number):
            raise UfimError(f"The {name} of {shown(item)} is {shown(value)}, which is not a finite number.")
    return np.array(read, float)


def attributes_from_rows(
    counts: Mapping[str, pl.DataFrame | None], items: Sequence[str], options: Options
) -> dict[str, Values]:
    """From the columns that are constant for each item, and by its commonest value from those in `item_columns`."""
    attributes = {}
    for name, rows in counts.items():
        is_asked = name in (options.item_columns or ())
        if rows is None or rows.is_empty() or not (is_asked or rows["item"].is_unique().all()):
            continue
        rows = rows.group_by("item", "value").sum().sort("rows", "value", descending=[False, True])
        commonest = dict(zip(rows["item"], rows["value"], strict=True))
        cells = [commonest.get(item, "") for item in items]
        try:
            attributes[name] = _column(name, items, _values({name: cells}, options.decimal)[name])
        except _BadValue as error:
            if is_asked:
                raise Ambiguous(f"For {shown(items[error.place])}, {error}", *error.choices) from None
            attributes[name] = np.array([cell or None for cell in cells], object)
    return attributes


def read_attributes(
    source: Any, *, items: Collection[str] = (), encoding: str | None = None, decimal: str | None = None
) -> Attributes:
    """An attribute table as `{attribute: {item: value}}`. Given the data's items, only their rows are read."""
    if isinstance(source, Mapping):
        return dict(source)
    try:
        return _from_table(side_table(source, encoding), items, decimal)
    except NoTransactions:
        raise UfimError("The attribute table is empty. It needs a header, an item column and other columns.") from None
    except UfimError as error:
        error.args = (
            error.args[0] if "attribute table" in str(error) else f"In the attribute table: {error.args[0]}",
            *error.args[1:],
        )
        raise


def side_table(source: Any, encoding: str | None) -> pl.DataFrame:
    """A table with a header that goes with the transactions, from a file or a frame."""
    is_frame = hasattr(source, "columns") or hasattr(source, "__arrow_c_stream__")
    body = plain_frame(source) if is_frame else load(source, Options(encoding=encoding)).body
    if isinstance(body, pl.DataFrame):
        return body.with_row_index(ROW, 1)
    return csv_frame(body, find_layout(body, Options(format="categories", header=True)), Account(), needed=[""])


def _from_table(table: pl.DataFrame, items: Collection[str], decimal: str | None) -> Attributes:
    columns = {name: tidy(texts(table[name]).fill_null("")).to_list() for name in user_columns(table)}
    if not any(map(any, columns.values())):
        raise NoTransactions
    wanted = dict(zip(tidy(pl.Series(list(items), dtype=pl.String)), items, strict=True))
    first, *others = columns
    if first in wanted and others and all(math.isfinite(number_of(name)) for name in others):
        raise UfimError("The first line must be a header that names the columns, such as item,price.")
    names = columns.pop(_item_column(columns, wanted))
    rows = [row for row, name in enumerate(names) if name and (name in wanted or not wanted)]
    cells = {name: own for name, column in columns.items() if any(own := [column[row] for row in rows])}
    if not cells:
        raise UfimError(
            f"The attribute table has only the items' names. Its columns are: {', '.join(user_columns(table))}."
        )
    attributes: Attributes = {}
    try:
        for column, values in _values(cells, decimal).items():
            by_item = attributes[column] = {}
            for place, value in enumerate(values):
                name = names[rows[place]]
                if value is not None and by_item.setdefault(wanted.get(name, name), value) != value:
                    raise _BadValue(place, f"{shown(name)} is listed again, with another {column}. Keep one row of it.")
    except _BadValue as error:
        raise error_at(table, rows[error.place], str(error), *error.choices) from None
    return attributes


def _item_column(columns: dict[str, list[str]], items: Collection[str]) -> str:
    """The column that names the most items. Numbers that only happen to match are no rival to a header word."""
    worded = candidates("item", list(columns))
    wordy = [name for name, cells in columns.items() if any(math.isinf(number_of(cell)) for cell in cells[:50])]
    keys = [name for name in columns if role_of(name) in ("item", "transaction")]
    choices = list(dict.fromkeys([*worded, *wordy, *keys])) + [next(iter(columns))] * (not worded)
    matches = {name: len(set(columns[name]).intersection(items)) for name in choices}
    best = max(matches, key=matches.__getitem__)
    if items and not matches[best]:
        example = next(filter(None, columns[best]), "")
        raise UfimError(
            f"The attribute table names none of the data's items. It has {shown(example)} "
            f"where the data has names like {shown(next(iter(items)))}. Names must match exactly."
        )
    return best


def _values(columns: Mapping[str, list[str]], decimal: str | None) -> dict[str, list[Any]]:
    """Each column as numbers or as text, with None for no value. One column can show the decimal mark of all."""
    numeric = {name: found for name, cells in columns.items() if (found := _quantities(name, cells))}
    fitting = {name: _decimal_marks(numbers.values()) for name, (numbers, _) in numeric.items()}
    evident = {marks[0] for marks in fitting.values() if len(marks) == 1}
    result: dict[str, list[Any]] = {}
    for name, cells in columns.items():
        if name not in numeric:
            are_truths = all(cell.lower() in TRUTHS or cell.lower() in MISSING for cell in cells)
            result[name] = [TRUTHS.get(cell.lower()) if are_truths else cell or None for cell in cells]
            continue
        numbers, unit = numeric[name]
        marks = (
            [decimal] if decimal else fitting[name] if len(fitting[name]) == 1 or len(evident) != 1 else list(evident)
        )
        if len(marks) == 2:
            _check_marks_are_clear(name, numbers, unit)
        result[name] = [
            _number(name, place, numbers[place], marks) if place in numbers else None for place in range(len(cells))
        ]
    return result


def _is_code(cell: str) -> bool:
    return bool(re.fullmatch(r"0\d+", cell))


def _quantities(column: str, cells: list[str]) -> tuple[dict[int, str], str] | None:
    """Each cell's number as it was typed, and the unit that they share. None for a column of text."""
    filled = {at: unicodedata.normalize("NFKC", cell) for at, cell in enumerate(cells) if cell.lower() not in MISSING}
    matches = {at: _QUANTITY.fullmatch(text.replace("−", "-").lower()) for at, text in filled.items()}
    units = [match[2] + (match[4] or "") for match in matches.values() if match and _decimal_marks([match[3]])]
    if (
        2 * len(units) < len(filled)
        or not units
        or any(map(_is_code, filled.values()))
        or (role_of(column) in ("item", "transaction") and any(units))
    ):
        return None
    unit = max(Counter(units).items(), key=lambda each: (bool(_CURRENCY.fullmatch(each[0])), each[1]))[0]
    for at, match in matches.items():
        own = match and match[2] + (match[4] or "")
        # A currency is often left off, but 2k beside 250 is another amount.
        if not match or not (own == unit or (not own and (_CURRENCY.fullmatch(unit) or match[3] == "0"))):
            raise _BadValue(at, f"the {column} is {shown(cells[at])}, which is not a finite number like the others.")
    return {at: match[1] + match[3] for at, match in matches.items() if match}, unit


def _decimal_marks(numbers: Collection[str]) -> list[str]:
    return [mark for mark, style in _STYLES.items() if all(map(style.fullmatch, numbers))]


def _check_marks_are_clear(column: str, numbers: dict[int, str], unit: str) -> None:
    """1,400 is never clear. 1.400 is not for money, or with an ending 0 beside whole numbers."""
    has_whole = any(text.lstrip("+-").isdigit() for text in numbers.values())
    for at, text in numbers.items():
        if "," in text or ("." in text and (_CURRENCY.fullmatch(unit) or (has_whole and text.endswith("0")))):
            raise _BadValue(
                at,
                f"the {column} {shown(text)} is unclear.",
                Choice("A point marks the decimals", {"decimal": "."}),
                Choice("A comma marks the decimals", {"decimal": ","}),
            )


def _number(column: str, place: int, text: str, marks: list[str]) -> float:
    fitting = [mark for mark in marks or _STYLES if _STYLES[mark].fullmatch(text)]
    if not fitting or (len(fitting) > 1 and "," in text):
        raise _BadValue(place, f"the {column} {shown(text)} is unclear. Write numbers like 1400 or 1.4.")
    value = float(re.sub(rf"[^\d{fitting[0]}e+-]", "", text).replace(",", "."))
    if math.isinf(value):
        raise _BadValue(place, f"the {column} {shown(text)} is too large.")
    return value
