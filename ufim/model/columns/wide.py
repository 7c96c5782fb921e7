"""A table read as wide, with a column for each item, and whether that reading holds up."""

import numpy as np
import polars as pl

from ufim.model.columns import contents
from ufim.model.columns.contents import holds_chances
from ufim.model.columns.parts import Columns
from ufim.model.columns.words import candidates, word_of
from ufim.model.series import as_text, numbers

_MOST_COLUMNS_JUDGED = 200


def wide_columns(sample: pl.DataFrame, given: Columns) -> Columns:
    """An id and a time column, where there are any. A column of probabilities is an item, whatever it is called."""
    free = given.others(sample.columns)
    batch, transaction = given.batch, given.transaction
    if batch is None:
        batch = next((name for name in candidates("batch", free) if _holds_batches(sample[name])), None)
    if not transaction:
        transaction = tuple(name for name in candidates("transaction", free) if _holds_ids(sample[name]))[:1]
    if not transaction and len(free) > 1 and free[0] != batch:  # the first column needs no header word
        first = sample[free[0]]
        if batch is None and contents.holds_times(first):
            batch = first.name
        elif contents.is_all_text(first) or contents.counts_rows(first):
            transaction = (first.name,)
    rest = [name for name in free if name not in (*transaction, batch)]
    remarks = tuple(name for name in rest[:_MOST_COLUMNS_JUDGED] if contents.is_mostly_text(sample[name]))
    return Columns(transaction, batch=batch, remarks=remarks)


def is_wide(sample: pl.DataFrame, wide: Columns) -> bool:
    """Whether the columns that `wide` leaves over are items, and nothing speaks for a long table."""
    items = wide.others(sample.columns)
    only_probabilities = bool(wide.transaction) and candidates("probability", items) == items
    if len(items) <= len(wide.remarks) or only_probabilities:
        return False
    if _text_names_items(sample, wide, items) or _numbers_name_items(sample, wide, items):
        return False
    first = sample[(wide.transaction or items)[0]]
    ids_repeat = as_text(first).is_duplicated().any() and not holds_chances(first)
    return not ids_repeat or all(holds_chances(sample[name]) for name in items)


def may_be_either(sample: pl.DataFrame, wide: Columns, long: Columns) -> bool:
    """Whether only header words make a table long: it has a row for each id, and nothing but values from 0 to 1."""
    items = wide.others(sample.columns)
    return (
        len(sample) > 1
        and long.item in items
        and not word_of(long.probability or "").startswith("prob")
        and all(np.nanmax(np.abs(numbers(sample[name])), initial=0) <= 1 for name in items)
        and bool(wide.transaction and sample.select(wide.transaction).is_unique().all())
    )


def _holds_batches(column: pl.Series) -> bool:
    """Whether a column with a word like "date" above it is that, and not an item of that name."""
    return word_of(column.name) == "batch" or contents.exceeds_one(column)


def _holds_ids(column: pl.Series) -> bool:
    """Whether a column with a word like "order" above it is that, and not an item of that name."""
    return contents.exceeds_one(column) or contents.rises(column) or word_of(column.name).startswith(("tid", "trans"))


def _text_names_items(sample: pl.DataFrame, wide: Columns, items: list[str]) -> bool:
    """Whether a column of text is more likely a long table's items than a remark."""
    return bool(wide.remarks) and bool(
        candidates("item", wide.remarks)
        or candidates("probability", items)
        or not all(holds_chances(sample[name]) for name in items)
    )


def _numbers_name_items(sample: pl.DataFrame, wide: Columns, items: list[str]) -> bool:
    """Whether a numeric column with a word like "item" above it holds a long table's item numbers."""
    worded = candidates("item", items)
    if not worded or contents.holds_fractions(sample[worded[0]]):
        return False
    has_long_parts = bool(wide.transaction) and (len(items) == 1 or bool(candidates("probability", items)))
    return has_long_parts or not len(sample) or not holds_chances(sample[worded[0]])
