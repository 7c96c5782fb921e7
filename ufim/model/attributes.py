"""Item attributes, lined up with a database's items."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from ufim.model.arrays import Floats
from ufim.model.errors import UfimError
from ufim.model.values import MISSING, RowError, name_of, number_of, shown, tidy

Attributes = dict[str, dict[str, float]]
"""{attribute: {item: value}}"""

_QUANTITY = re.compile(r"([-+]?)([$€£¥]?) ?([-+]?[.,]?\d(?:[\d.,' ]*\d)?(?:e[-+]?\d+)?) ?([^\d\s.,+-][^\d]{0,7})?")
_STYLES = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d*)(?:,\d+)?(?:e[-+]?\d+)?"),
}


def attribute_columns(attributes: Any, items: Sequence[str]) -> dict[str, Floats]:
    """For each attribute, a value for each item; NaN where it has none."""
    if isinstance(attributes, str | bytes | PathLike):
        raise UfimError("To take attributes from a file, use ufim.read(..., attributes=FILE), or pass a frame.")
    if not isinstance(attributes, Mapping):
        attributes = from_table(attributes, items)
    columns = {}
    for name, values in attributes.items():
        if not hasattr(values, "items"):
            raise UfimError('Give attributes as {attribute: {item: value}}, such as {"price": {"a": 30, "b": 12}}.')
        by_name = {name_of(item): value for item, value in values.items()}
        columns[str(name)] = np.array([_finite(by_name.get(item), name, item) for item in items], float)
    return columns


def from_table(table: Any, items: Collection[str] = (), clean: Callable[[str], str] = tidy) -> Attributes:
    """The numeric columns of a frame with a row for each item. Given the data's items, only their rows count."""
    from ufim.model.series import as_text, polars_frame

    frame = polars_frame(table)
    texts = {name: [clean(cell or "") for cell in as_text(frame[name])] for name in frame.columns}
    wanted = {tidy(item): item for item in items}
    names = texts.pop(key := _item_column(texts, wanted))
    rows = [row for row, name in enumerate(names) if name and (name in wanted or not wanted)]
    numeric = {
        column.strip(): quantities
        for column, cells in texts.items()
        if column.strip() and not _is_other_key(column, key) and (quantities := _quantities(column, cells, rows))
    }
    if not numeric:
        raise UfimError(f"The attribute table has no numeric column. Its columns are: {', '.join(frame.columns)}.")
    marks = {column: _decimal_marks(cells.values()) for column, cells in numeric.items()}
    evident = {fitting[0] for fitting in marks.values() if len(fitting) == 1}
    attributes: Attributes = {}
    for column, cells in numeric.items():
        fitting = marks[column] if len(marks[column]) == 1 or len(evident) != 1 else list(evident)
        values = attributes[column] = {}
        for row, text in cells.items():
            value = _read(text, fitting, row, column)
            if values.setdefault(wanted.get(names[row], names[row]), value) != value:
                raise RowError(row, f"{shown(names[row])} is listed again, with another {column}. Keep one row of it.")
    return attributes


def _finite(value: Any, attribute: str, item: str) -> float:
    number = number_of(value)
    if number is None or math.isinf(number):
        raise UfimError(f"The {attribute} of {shown(item)} is {shown(value)}, which is not a finite number.")
    return number


def _item_column(texts: dict[str, list[str]], items: Collection[str]) -> str:
    """The column that names the most items. Numbers that only happen to match are no rival to a header word."""
    from ufim.model.columns import candidates, part_of

    if not any(map(any, texts.values())):
        raise UfimError("The attribute table is empty. It needs a header, an item column and numeric columns.")
    worded = candidates("item", list(texts))
    wordy = [name for name, cells in texts.items() if any(number_of(cell) is None for cell in cells[:50])]
    keys = [name for name in texts if part_of(name) in ("item", "transaction")]
    choices = list(dict.fromkeys([*worded, *wordy, *keys])) + [next(iter(texts))] * (not worded)
    matches = {name: len(set(texts[name]).intersection(items)) for name in choices}
    best = max(matches, key=matches.__getitem__)
    if items and not matches[best]:
        raise UfimError(
            f"The attribute table names none of the data's items. It has {shown(next(filter(None, texts[best]), ''))} "
            f"where the data has names like {shown(next(iter(items)))}. Names must match exactly."
        )
    return best


def _is_other_key(column: str, key: str) -> bool:
    """Whether a column holds codes, such as a SKU beside a name. Beside "item name", "item" is an attribute."""
    from ufim.model.columns import part_of

    return part_of(column) in ("item", "transaction") and (column, key) != ("item", "item name")


def _quantities(column: str, cells: list[str], rows: list[int]) -> dict[int, str]:
    """Each row's number as it was typed, without the unit that all share. Nothing for a column of text."""
    filled = {row: unicodedata.normalize("NFKC", cells[row]) for row in rows if cells[row].lower() not in MISSING}
    matches = {row: _QUANTITY.fullmatch(text.replace("−", "-").lower()) for row, text in filled.items()}
    units = [match[2] + (match[4] or "") for match in matches.values() if match and _decimal_marks([match[3]])]
    if 2 * len(units) < len(filled) or not units:
        return {}
    unit = Counter(units).most_common(1)[0][0]
    for row, match in matches.items():
        if not match or match[2] + (match[4] or "") not in (unit, ""):
            raise RowError(row, f"the {column} is {shown(cells[row])}, which is not a finite number like the others.")
    return {row: match[1] + match[3] for row, match in matches.items() if match}


def _decimal_marks(texts: Collection[str]) -> list[str]:
    return [mark for mark, style in _STYLES.items() if all(map(style.fullmatch, texts))]


def _read(text: str, marks: list[str], row: int, column: str) -> float:
    """The number under the first decimal mark that fits. With only commas to go by, 1,400 is unclear."""
    fitting = [mark for mark in marks or _STYLES if _STYLES[mark].fullmatch(text)]
    if not fitting or (len(fitting) > 1 and "," in text):
        raise RowError(row, f"the {column} {shown(text)} is unclear. Write numbers like 1400 or 1.4.")
    value = float(re.sub(rf"[^\d{fitting[0]}e+-]", "", text).replace(",", "."))
    if math.isinf(value):
        raise RowError(row, f"the {column} {shown(text)} is too large.")
    return value
