"""Any table in long form: a row for each item of a transaction, with the columns `ITEM` and `CHANCE`.

A transaction without items keeps one row, whose item is null.
"""

from typing import Any

import numpy as np
import polars as pl

from ufim.formats.account import Account
from ufim.formats.detect.syntax import list_format
from ufim.formats.lines import PADDING, Syntax, check_lengths, listed_items, tokens_of
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.rows import CHANCE, ITEM, error_at, user_columns
from ufim.formats.times import keys_of
from ufim.formats.values import is_absent, not_a_probability, number_of, numbers, texts, trimmed
from ufim.model.arrays import Floats, Mask
from ufim.model.errors import Choice, UfimError
from ufim.model.predicates import rows_meeting
from ufim.model.words import shown

_TOTAL = r"(?i)^\s*(?:grand |column )?(?:total|sum)s?:?\s*$"
_PERCENT = Choice("The numbers are percentages", {"percent": True})


def long_form(table: pl.DataFrame, options: Options, account: Account) -> pl.DataFrame:
    if options.format in LINE_FORMATS:  # `lines` has already given them a row for each item
        return filtered(table, options, account).rename({"item": ITEM, "probability": CHANCE})
    empty = empty_rows(table)
    if options.format == "long" or options.empty_rows != "keep":
        account.count("Empty rows skipped", empty.sum())
        table = table.filter(~empty) if empty.any() else table
    if options.format == "long":
        return _long(_with_lists_spread(table, options), options, account)
    table = filtered(table, options, account)
    return _categories(table, options) if options.format == "categories" else _wide(table, options, account)


def own_columns(table: pl.DataFrame) -> list[str]:
    """The source's columns, without the one that names each row's file."""
    return [name for name in user_columns(table) if table.schema[name] != pl.Categorical]


def empty_rows(table: pl.DataFrame) -> Mask:
    empty = np.ones(len(table), bool)
    for name in own_columns(table):
        column = table[name]
        # A cell that starts with a visible sign is told by one comparison.
        empty &= ((column < "!").fill_null(True) if column.dtype == pl.String else column.is_null()).to_numpy()
        if not empty.any():
            break
        empty[empty] = trimmed(column.filter(empty)).is_null().to_numpy()
    return empty


def typed(column: pl.Series, day_first: bool | None = None) -> pl.Series:
    """Text as the whole numbers, numbers, truths or times that all its values spell. Codes like 007 stay text."""
    if column.dtype != pl.String:
        return texts(column) if column.dtype in (pl.Categorical, pl.Enum) else column
    column = trimmed(column)
    filled = column.drop_nulls()
    if np.isinf(numbers(filled.head(20))).any():
        times = keys_of(column, day_first).values
        return times.alias(column.name) if times.dtype == pl.Datetime else column
    if filled.str.contains(r"^0[0-9]|^[0-9]{19}").any() or np.isinf(values := numbers(column)).any():
        return column
    if (whole := column.cast(pl.Int64, strict=False)).null_count() == column.null_count():
        return whole
    read = pl.Series(column.name, values, nan_to_null=True)
    if read.null_count() == len(read):
        return column
    return read if filled.str.contains("[0-9]").any() else read.cast(pl.Boolean)


def meeting(table: pl.DataFrame, predicate: str, day_first: bool | None = None) -> Mask:
    """Which rows meet a predicate on the table's columns."""

    def values(name: str) -> Any:
        column = typed(table[name], day_first)
        if column.dtype.is_numeric() or column.dtype == pl.Boolean:
            return column.cast(pl.Float64).to_numpy()
        return column.to_numpy() if column.dtype in (pl.Date, pl.Datetime) else texts(column).to_numpy()

    return rows_meeting(predicate, user_columns(table), values)


def filtered(table: pl.DataFrame, options: Options, account: Account) -> pl.DataFrame:
    if not (options.rows or "").strip():
        return table
    kept = meeting(table, str(options.rows), options.day_first)
    account.count("Rows left out by rows=", (~kept).sum())
    return table.filter(kept).cast({pl.Enum: pl.String})


def _with_lists_spread(table: pl.DataFrame, options: Options) -> pl.DataFrame:
    item, probability = str(options.item), options.probability
    if table[item].dtype == pl.List:
        lengths = table[item].list.len().fill_null(0).to_numpy()
        lists = [name for name in user_columns(table) if table[name].dtype == pl.List]
        if probability:
            counts = table[probability].list.len().fill_null(0).to_numpy() if probability in lists else lengths > 0
            check_lengths(table, *(np.repeat(np.arange(len(table)), each) for each in (lengths, counts)))
        alike = [name for name in lists if (table[name].list.len().fill_null(0).to_numpy() == lengths).all()]
        return table.explode(alike, empty_as_null=True)
    if not options.item_separator:
        return table
    cells = trimmed(texts(table[item]))
    shape = list_format(cells, options.item_separator) if probability == item else "baskets"
    syntax = Syntax(shape, options.item_separator)
    rows, items, chances = listed_items(table, cells, syntax, trusted=bool(probability))
    spread = table[rows].with_columns(items.alias(item))
    if probability == item:
        return spread.with_columns(pl.Series(CHANCE, chances))
    if not probability:
        return spread
    other_rows, spelled = tokens_of(texts(table[probability]).str.strip_chars("[] "), syntax)
    check_lengths(table, rows[named := items.is_not_null().to_numpy()], other_rows)
    return spread.with_columns(spelled.clear(len(rows)).scatter(np.flatnonzero(named), spelled).alias(probability))


def _long(table: pl.DataFrame, options: Options, account: Account) -> pl.DataFrame:
    table = filtered(table, options, account)
    if options.quantity:
        amounts = numbers(table[options.quantity])
        returned = amounts <= 0
        if np.isinf(amounts).any():  # such as "-2 kg", or an accountant's "(2)"
            returned |= texts(table[options.quantity]).str.contains(r"^\s*[-−(][0-9]").fill_null(False).to_numpy()
        account.count("Rows left out for a quantity of 0 or less", returned.sum())
        table = table.filter(~returned)
    items = table[str(options.item)]
    if CHANCE not in table.columns:
        spelled = table[options.probability] if options.probability else None
        chances = np.ones(len(table)) if spelled is None else _probabilities(spelled, options)
        if spelled is not None and len(bad := np.flatnonzero((chances < 0) | (chances > 1))):
            row = int(bad[0])
            raise _bad_probability(table, row, items[row], spelled[row], chances[row])
        table = table.with_columns(pl.Series(CHANCE, chances))
    return table.with_columns(items.alias(ITEM))


def _bad_probability(table: pl.DataFrame, row: int, item: Any, value: Any, chance: float) -> UfimError:
    if is_absent(item):
        stray = f"{shown(value)} is no probability, and has no item. If this row holds totals, remove it."
        return error_at(table, row, stray)
    choices = [_PERCENT, Choice("Every item is certain", {"probability": ""})] if 1 < chance <= 100 else []
    return error_at(table, row, not_a_probability(item, value), *choices)


def _probabilities(cells: pl.Series, options: Options) -> Floats:
    chances = numbers(cells, ticks=True)
    if not options.percent:
        return chances
    is_bare = texts(cells).str.contains(r"[0-9.]\s*$").fill_null(False).to_numpy()
    return np.where(is_bare, chances / 100, chances)


def item_matrix(table: pl.DataFrame, options: Options) -> tuple[list[str], Floats]:
    """A wide table's items, and their cells as numbers, with a row for each of the table's."""
    items = options.without_role(own_columns(table))
    if not items:
        raise UfimError("The table has no column left for items.")
    matrix = np.empty((len(items), len(table)))
    for kind in {table.schema[name] for name in items}:  # a call for each column would be slow on thousands
        places = [at for at, name in enumerate(items) if table.schema[name] == kind]
        cells = pl.concat([table[items[at]] for at in places], rechunk=False)
        matrix[places] = _probabilities(cells, options).reshape(len(places), len(table))
    return items, matrix.T


def _wide(table: pl.DataFrame, options: Options, account: Account) -> pl.DataFrame:
    items, matrix = item_matrix(table, options)
    if _ends_in_totals(table, matrix, options):
        account.remark("The last row holds the columns' totals, and is skipped.")
        table, matrix = table[:-1], matrix[:-1]
    if ids := [trimmed(table[name]).is_null().to_numpy() for name in options.transaction or ()]:
        idle = np.all(ids, axis=0) & np.isnan(matrix).all(axis=1) & (options.empty_rows != "keep")
        account.count("Rows without a transaction or an item skipped", idle.sum())
        table, matrix = (table.filter(~idle), matrix[~idle]) if idle.any() else (table, matrix)
    improper = np.isinf(matrix) if options.format == "counts" else (matrix < 0) | (matrix > 1)
    if improper.any():
        row, column = np.argwhere(improper)[0].tolist()
        unfit = [items[at] for at in np.flatnonzero(improper.any(axis=0))]
        raise _not_wide(table, row, items[column], unfit, len(items), options)
    cells = np.c_[matrix > 0 if options.format == "counts" else matrix, np.zeros(len(table))]
    present = cells > 0
    present[:, -1] = ~present.any(axis=1)  # the row of a transaction without items
    rows, codes = np.divmod(places := np.flatnonzero(present), len(items) + 1)
    names = pl.Series(ITEM, [*items, None], pl.Enum(items)).gather(codes)
    return table.drop(items)[rows].with_columns(names, pl.Series(CHANCE, cells.take(places)))


def _not_wide(table: pl.DataFrame, row: int, item: str, unfit: list[str], n_items: int, options: Options) -> UfimError:
    value = table[item][row]
    choices = []
    if 1 < (number := number_of(value)) < np.inf:
        choices += [Choice("The numbers are counts", {"format": "counts"})] + [_PERCENT] * (number <= 100)
        choices += [Choice("Each cell gives the item column=value", {"format": "categories"})] * number.is_integer()
    if len(unfit) < n_items:
        others = [*(options.info_columns or ()), *unfit]
        choices.append(Choice(f"{shown(item)} is no item", {"info_columns": others}))
    advice = "The table was read as wide, with a column for each item. If it is long, name item= and transaction=."
    return error_at(table, row, f"{not_a_probability(item, value)} {advice}", *choices)


def _ends_in_totals(table: pl.DataFrame, matrix: Floats, options: Options) -> bool:
    """Whether the last row adds up the others as closely as a spreadsheet would show it, and says so."""
    labels = [texts(table[name][-1:]) for names in options.roles.values() for name in names]
    if len(table) < 2 or not any(label.str.contains(_TOTAL).any() for label in labels):
        return False
    return np.allclose(np.nansum(matrix[:-1], axis=0), np.nan_to_num(matrix[-1]), rtol=0.01, atol=0.05)


def _categories(table: pl.DataFrame, options: Options) -> pl.DataFrame:
    columns = options.without_role(own_columns(table))
    cells = [(f"{name}=" + trimmed(texts(table[name])).replace("?", None)) for name in columns]
    return spread_cells(table.drop(columns), cells).with_columns(
        pl.col(ITEM).is_not_null().cast(pl.Float64).alias(CHANCE)
    )


def padded_baskets(table: pl.DataFrame, options: Options) -> pl.DataFrame:
    """A frame whose cells are items, in the form that `lines` gives to baskets."""
    columns = own_columns(table)
    ids, slots = columns[: options.id_columns], columns[options.id_columns or 0 :]
    cells = [trimmed(texts(table[name])).replace(list(PADDING), None) for name in slots]
    labels = [pl.concat_str(ids, separator=" ", ignore_nulls=True).alias("id")] if ids else []
    spread = spread_cells(table.with_columns(labels).drop(set(columns) - {"id"}), cells).rename({ITEM: "item"})
    return spread.with_columns(probability=pl.col("item").is_not_null().cast(pl.Float64))


def spread_cells(table: pl.DataFrame, cells: list[pl.Series]) -> pl.DataFrame:
    """A row for each filled cell of these columns."""
    if not cells:
        raise UfimError("The table has no column left for items.")
    lists = pl.DataFrame({str(at): each for at, each in enumerate(cells)}).select(pl.concat_list(pl.all()))
    return table.with_columns(lists.to_series().list.drop_nulls().alias(ITEM)).explode(ITEM, empty_as_null=True)
