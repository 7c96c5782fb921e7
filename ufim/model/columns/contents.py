"""What a column's values say about it. `numbers` gives NaN for an empty cell, and infinity for text."""

import numpy as np
import polars as pl

from ufim.model.series import numbers
from ufim.model.times import sortable


def holds_chances(values: pl.Series) -> bool:
    """Whether most filled cells, if there are any, lie from 0 to 1."""
    read = numbers(values)
    read = read[~np.isnan(read)]
    return not len(read) or bool(np.mean((read >= 0) & (read <= 1)) > 0.5)


def holds_fractions(values: pl.Series) -> bool:
    """Whether it holds chances that are not all 0 or 1, as ids and item numbers may be."""
    read = numbers(values)
    return holds_chances(values) and bool(((read > 0) & (read < 1)).any())


def exceeds_one(values: pl.Series) -> bool:
    """Whether any cell holds text or a number above 1."""
    return bool((numbers(values) > 1).any())


def holds_times(values: pl.Series) -> bool:
    return sortable(values).dtype == pl.Datetime


def is_mostly_text(values: pl.Series) -> bool:
    read = numbers(values)
    return bool(np.isinf(read).sum() > np.isfinite(read).sum())


def is_all_text(values: pl.Series) -> bool:
    return len(values) > 0 and bool(np.isinf(numbers(values)).all())


def rises(values: pl.Series) -> bool:
    """Whether it holds whole numbers that never fall."""
    read = numbers(values)
    return values.dtype != pl.Boolean and np.array_equal(read, np.sort(read).round())


def counts_rows(values: pl.Series) -> bool:
    """Whether it counts from 0 or 1, far enough not to be a column of certain items."""
    read = numbers(values)
    return len(read) > 2 and any(np.array_equal(read, start + np.arange(len(read))) for start in (0, 1))
