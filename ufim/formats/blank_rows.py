"""Rows of a table that say nothing: empty cells, dashes, or the header again, as in files that were joined."""

import numpy as np
import polars as pl

from ufim.formats.grids import UNNAMED_FIRST
from ufim.model.arrays import Mask


def is_blank(cells: pl.Series) -> pl.Series:
    return pl.select(_blank(pl.lit(cells), cells.dtype)).to_series()


def idle_rows(frame: pl.DataFrame, *, keep_blanks: bool = False) -> Mask:
    """Which rows repeat the header, or are blank."""
    idle = np.zeros(len(frame), bool)
    numbers = [column for column in frame if column.dtype != pl.String]
    if not frame.width or not all(column.has_nulls() for column in numbers):
        return idle
    rows = np.flatnonzero((numbers[0].is_null() if numbers else _may_be_idle(frame.to_series())).to_numpy())
    if not len(rows):
        return idle
    tests = [pl.lit(False)]
    if not keep_blanks:
        tests.append(pl.all_horizontal(_blank(pl.nth(at), kind) for at, kind in enumerate(frame.dtypes)))
    if not numbers and not all(name.isdigit() for name in frame.columns):
        tests.append(pl.all_horizontal(_heading(pl.nth(at), name) for at, name in enumerate(frame.columns)))
    idle[rows] = frame[rows].select(pl.any_horizontal(tests)).to_series().to_numpy()
    return idle


def _blank(cells: pl.Expr, kind: pl.DataType) -> pl.Expr:
    return cells.str.strip_chars().is_in(["", "-"]).fill_null(True) if kind == pl.String else cells.is_null()


def _heading(cells: pl.Expr, name: str) -> pl.Expr:
    text = cells.str.strip_chars().fill_null("")
    return (text == name) | (text == "") if name == UNNAMED_FIRST else text == name


def _may_be_idle(cells: pl.Series) -> pl.Series:
    """Quicker than taking off the spaces: the empty text, the dash and every kind of space sort within these ranges."""
    texts = pl.lit(cells)
    ranges = (texts.is_between(pl.lit(low), pl.lit(high)) for low, high in [("\x85", "\xa1"), ("\u1680", "\u3001")])
    suspects = pl.any_horizontal(texts < "0", *ranges, texts.str.starts_with(cells.name))
    return pl.select(suspects.fill_null(True)).to_series()
