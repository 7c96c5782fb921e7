"""Rows of a table that say nothing: empty cells, dashes, or the header again, as in files that were joined."""

import operator
from functools import reduce

import numpy as np
import polars as pl

from ufim.model.arrays import Mask

BLANKS = ["", "-"]


def blank_rows(frame: pl.DataFrame) -> Mask:
    return _rows_like(frame, [BLANKS] * frame.width)


def header_rows(frame: pl.DataFrame) -> Mask:
    if all(name.isdigit() for name in frame.columns) or any(kind != pl.String for kind in frame.dtypes):
        return np.zeros(len(frame), bool)
    return _rows_like(frame, [[name] for name in frame.columns])


def _rows_like(frame: pl.DataFrame, texts: list[list[str]]) -> Mask:
    """The rows whose every cell is among its column's texts, or is a number that is left out."""
    found = np.zeros(len(frame), bool)
    numbers = [column for column in frame if column.dtype != pl.String]
    if not frame.width or not all(column.has_nulls() for column in numbers):
        return found
    rows = (numbers[0].is_null() if numbers else _may_be_among(frame.to_series(), texts[0])).arg_true()
    for column, allowed in zip(frame, texts, strict=True):
        if len(rows):
            cells = column.gather(rows)
            rows = rows.filter(cells.str.strip_chars().is_in(allowed) if cells.dtype == pl.String else cells.is_null())
    found[rows.to_numpy()] = True
    return found


def _may_be_among(cells: pl.Series, texts: list[str]) -> pl.Series:
    """A test that is quicker than taking off the spaces."""
    return reduce(operator.or_, (cells.str.starts_with(text) if text else cells == "" for text in (*texts, " ")))
