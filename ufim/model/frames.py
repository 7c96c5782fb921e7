"""Tables turned into databases: the choice between long and wide, and the wide ones."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from ufim.model.arrays import Floats, Ints
from ufim.model.cells import Naming, stretch_bounds
from ufim.model.columns import Columns, choose_columns
from ufim.model.database import Database
from ufim.model.keys import labels_of
from ufim.model.long_tables import from_long
from ufim.model.parallel import mapped
from ufim.model.series import check_names, first_improper, numbers
from ufim.model.times import sortable
from ufim.model.values import RowError, not_a_probability, shown, tidy

SLOT = r"(?i)(?:(?:item|product|column)s?(?:\(s\))?[ _]?)?\d*"
"""The header of a column that only holds a place in padded baskets: item1, Item 2, 3."""

_TOTAL = r"(?i)(?:grand |column )?(?:total|sum)s?:?"
_MOST_NAMES_COMPARED = 50_000
_READ_AS_WIDE = "The table was read as wide, with a column for each item. If it is long, name item= and transaction=."


def from_frame(frame: pl.DataFrame, given: Columns, shape: str | None = None) -> Database:
    if frame.width != 1 and not shape and not given.named and all(_is_slot(column) for column in frame):
        return Database.from_transactions(frame.iter_rows())
    return from_table(frame, choose_columns(frame, given, shape))


def from_table(frame: pl.DataFrame, columns: Columns, clean: Callable[[str], str] = tidy) -> Database:
    """The database in a table whose columns have their parts. `clean` makes an item's name of a cell."""
    db = from_long(frame, columns, clean) if columns.item else _wide(frame, columns, clean)
    return db.with_notes(*lookalikes(db.items))


def with_row_keys(db: Database, frame: pl.DataFrame, columns: Columns) -> Database:
    """Add labels and batch keys from a table that has a row for each transaction."""
    keys = sortable(frame[columns.batch]) if columns.batch else None
    return replace(db, labels=labels_of(pl.DataFrame([frame[name] for name in columns.transaction])), batch_keys=keys)


def lookalikes(items: tuple[str, ...]) -> list[str]:
    """A note on the first two names that may be one item, typed in two ways."""
    seen: dict[str, str] = {}
    for name in items[:_MOST_NAMES_COMPARED]:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            return [f"Some names look alike but count as different items, such as {shown(other)} and {shown(name)}."]
    return []


def _is_slot(column: pl.Series) -> bool:
    if not re.fullmatch(SLOT, column.name):
        return False
    return column.null_count() == len(column) or bool(np.isinf(numbers(column.drop_nulls().head(20))).any())


def is_called_total(frame: pl.DataFrame, columns: Columns) -> bool:
    """Whether a wide table's last row is."""
    return len(frame) > 1 and any(re.fullmatch(_TOTAL, str(frame[name][-1]).strip()) for name in columns.named)


def _ends_in_totals(frame: pl.DataFrame, columns: Columns, values: list[Floats]) -> bool:
    """Whether the last row is called a total, and adds up the others as closely as a spreadsheet would show it."""
    if not is_called_total(frame, columns):
        return False
    return all(np.isclose(np.nansum(each[:-1]), np.nan_to_num(each[-1]), rtol=0.01, atol=0.05) for each in values)


def _wide(frame: pl.DataFrame, columns: Columns, clean: Callable[[str], str]) -> Database:
    items = [name for name in frame.columns if name not in columns.named]
    names = [clean(name) for name in items]
    check_names(names)
    values = list(mapped(numbers, (frame[name] for name in items)))
    if _ends_in_totals(frame, columns, values):
        return _wide(frame[:-1], columns, clean).with_notes("The last row holds the columns' totals, and is skipped.")

    def stretch(first: int, end: int) -> tuple[Ints, Ints, Floats]:
        matrix = np.array([each[first:end] for each in values]).reshape(len(items), end - first).T.ravel()
        if (bad := first_improper(matrix)) is not None:
            row, name = int(first + bad // len(items)), items[bad % len(items)]
            raise RowError(row, f"{not_a_probability(name, frame[name][row])} {_READ_AS_WIDE}")
        cells = np.flatnonzero(matrix > 0)
        starts = np.arange(end - first + 1) * len(items)
        lengths = np.diff(np.searchsorted(cells, starts))
        return lengths, cells - np.repeat(starts[:-1], lengths), matrix.take(cells)

    bounds = stretch_bounds(len(frame), len(frame) * len(items))
    stretches = [partial(stretch, *each) for each in pairwise(bounds)]
    db = Database.from_stretches(Naming.of(names), stretches, len(frame) * len(items))
    notes = [f"The column {shown(name)} holds text, and is ignored." for name in columns.remarks]
    return with_row_keys(db, frame, columns).with_notes(*notes)
