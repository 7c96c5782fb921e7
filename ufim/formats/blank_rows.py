"""Rows of a table that say nothing: empty cells, dashes, or the header again, as in files that were joined."""

import operator
from collections.abc import Iterable
from functools import reduce

import numpy as np
import polars as pl

from ufim.formats.grids import UNNAMED_FIRST
from ufim.model.arrays import Mask


def is_blank(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().is_in(["", "-"]).fill_null(True) if cells.dtype == pl.String else cells.is_null()


def idle_rows(frame: pl.DataFrame, *, keep_blanks: bool = False) -> Mask:
    """Which rows repeat the header, or are blank."""
    idle = np.zeros(len(frame), bool)
    numbers = [column for column in frame if column.dtype != pl.String]
    if not frame.width or not all(column.has_nulls() for column in numbers):
        return idle
    if not (suspects := numbers[0].is_null() if numbers else _may_be_idle(frame.to_series())).any():
        return idle
    few = frame.filter(suspects)
    found = np.zeros(len(few), bool) if keep_blanks else _in_every_column(map(is_blank, few))
    if not numbers and not all(name.isdigit() for name in frame.columns):
        found = found | _in_every_column(map(_is_heading, few))
    idle[suspects.to_numpy()] = found
    return idle


def _in_every_column(tests: Iterable[pl.Series]) -> Mask:
    return reduce(operator.and_, tests).to_numpy()


def _is_heading(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().fill_null("").is_in([cells.name, *[""] * (cells.name == UNNAMED_FIRST)])


def _may_be_idle(cells: pl.Series) -> pl.Series:
    """A test that is quicker than taking off the spaces."""
    texts = pl.lit(cells)
    starts = (texts.str.starts_with(start) for start in (" ", "-", cells.name))
    return pl.select(pl.any_horizontal(texts == "", *starts).fill_null(True)).to_series()
