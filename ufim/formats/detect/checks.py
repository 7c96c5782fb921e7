"""A guess from the first rows, held against all the data."""

from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from ufim.formats.detect.sample import HAS_CLOCK
from ufim.formats.detect.values import Column, id_parts
from ufim.formats.detect.words import is_index_word, role_of
from ufim.formats.errors import Ambiguous
from ufim.formats.options import LINE_FORMATS, WIDE_FORMATS, Options
from ufim.formats.rows import FILE, error_at, groups, is_constant, run_starts
from ufim.formats.tables import empty_rows, item_matrix, own_columns
from ufim.formats.times import as_times, is_day_first, keys_of
from ufim.formats.transactions import row_times, time_columns, transaction_keys
from ufim.formats.values import numbers, texts, trimmed
from ufim.model.arrays import Ints
from ufim.model.errors import Choice, UfimError
from ufim.model.exclusive import ALL_ITEMS
from ufim.model.tolerances import ROUNDED_PROBABILITY, ROUNDED_SUM
from ufim.model.words import shown

_LONGEST_TRANSACTION = np.timedelta64(12, "h")  # one that lasts longer and over midnight may be two with one id


def checked(table: pl.DataFrame, options: Options, given: Options) -> Options:
    """The options, with those that only all the data can settle. What the user gave is never questioned."""
    if names := time_columns(table, options):
        options = options.completed(day_first=is_day_first(table[names[0]]))
    if FILE in table.columns and has_ids(options):
        options = options.completed(ids=options.ids or _ids_across_files(table, options))
    if options.format == "long":
        if given.probability is None and not options.probability:
            _check_no_column_is_the_probability(table, options)
        if given.transaction is None and options.transaction:
            _check_ids_name_one_transaction(table, options)
    elif options.format in WIDE_FORMATS:
        options = options.completed(empty_rows=options.empty_rows or _empty_rows(table, options))
        if options.format == "wide" and options.exclusive is None:
            _check_items_are_independent(table, options)
    elif options.format in LINE_FORMATS and given.id_columns is None and options.format == "baskets":
        _check_each_basket_has_an_id(table, options)
    return options


def has_ids(options: Options) -> bool:
    """Whether several rows can make one transaction."""
    return bool(options.every or (options.transaction and options.format not in WIDE_FORMATS))


def counts_from_the_start(ids: pl.DataFrame) -> bool:
    """Whether a file numbers its own transactions."""
    first = ids.width == 1 and id_parts(str(trimmed(texts(ids.to_series().drop_nulls().head(1))).first()))
    lowest = ids.to_series().cast(pl.Int64, strict=False).min() if first and not first[0] else first and first[1]
    return bool(first) and lowest in (0, 1)


def recurring_ids(file: str, other: str) -> Ambiguous:
    return Ambiguous(
        f"The same transaction id occurs in {file} and in {other}.",
        Choice("Rows with one id are one transaction, in whichever file", {"ids": "shared"}),
        Choice("Each file has its own transactions", {"ids": "per-file"}),
    )


def _ids_across_files(table: pl.DataFrame, options: Options) -> str:
    keys = transaction_keys(table, replace(options, ids="shared"), row_times(table, options) if options.every else None)
    owners, firsts = groups(keys)
    files = table[FILE]
    recurs = files.ne_missing(files.gather(firsts[owners])) & keys.to_series().is_not_null()
    if not recurs.any():
        return "shared"
    if all(counts_from_the_start(each.drop(FILE)) for each in keys.with_columns(files).partition_by(FILE)):
        return "per-file"
    row = recurs.arg_true()[0]
    raise recurring_ids(files[int(firsts[owners[row]])], files[row])


def _check_no_column_is_the_probability(table: pl.DataFrame, options: Options) -> None:
    free = [name for name in options.without_role(own_columns(table)) if role_of(name) not in ("transaction", "scope")]
    if names := [name for name in free if _may_be_probabilities(table[name])]:
        choices = [Choice(f"{shown(name)} is the probability", {"probability": name}) for name in names[:3]]
        choices.append(Choice("Every item is certain", {"probability": ""}))
        choices += [Choice("Each such column is an item", {"format": "wide"})] * (len(names) > 1)
        problem = (
            f"The column {shown(names[0])} holds only values from 0 to 1, or true and false. Is it the probability?"
        )
        raise Ambiguous(problem, *choices)


def _may_be_probabilities(column: pl.Series) -> bool:
    """A column of nothing but 1 changes nothing, and one of nothing but 0 would leave no item."""
    start = Column(texts(column.head(200)).fill_null("").str.strip_chars().to_list())
    if column.dtype == pl.List or not start.is_chances:
        return False
    values = numbers(column, start.is_ticks)
    return not ((values < 0) | (values > 1)).any() and bool((values > 0).any()) and not (values == 1).all()


def _check_ids_name_one_transaction(table: pl.DataFrame, options: Options) -> None:
    """An id may start again in each video or on each day, or hold several segments."""
    ids = list(options.transaction or ())
    others = [name for name in options.without_role(own_columns(table)) if table.schema[name] != pl.List]
    times = [name for name in options.batch or () if name not in ids]
    if not others and not times:
        return
    table = table.drop_nulls(ids[0])
    keys = transaction_keys(table, options, None)
    owners, firsts = groups(keys)
    first_of_row = firsts[owners]
    varying = [name for name in [*others, *times[:1]] if not is_constant(table[name], first_of_row)]
    for name in varying:
        if _splits_ids(table, name, keys, owners, first_of_row, options):
            row = int(table[name].ne_missing(table[name].gather(first_of_row)).arg_true()[0])
            is_clocked = name in times and texts(table[name].head(50)).str.contains(HAS_CLOCK).any()
            both = {"transaction": ids, "every": "1d"} if is_clocked else {"transaction": [name, *ids]}
            raise Ambiguous(
                f"In {shown(ids[0])}, the id {shown(table[ids[0]][row])} comes under more than one {shown(name)}.",
                Choice(f"A transaction for each {'day' if is_clocked else name} and {ids[0]}", both),
                Choice(f"A transaction for each {ids[0]}", {"transaction": ids}),
            )


def _splits_ids(
    table: pl.DataFrame, name: str, keys: pl.DataFrame, owners: Ints, first_of_row: Ints, options: Options
) -> bool:
    """Whether a column that varies within an id belongs to transactions, and not to their items as a price does."""
    column, items = table[name], table[str(options.item)]
    if name in (options.batch or ()):
        return _spans_days(keys_of(column, options.day_first).values, first_of_row)
    item_numbers, first_of_item = groups(texts(items).to_frame())
    is_worded = role_of(name) in ("transaction", "scope", "batch") and not is_index_word(name)
    items_repeat = len(first_of_item) * (2 if is_worded else 1) < len(table)  # a word needs more evidence against it
    if items_repeat and is_constant(column, first_of_item[item_numbers]):
        return False
    if is_worded:
        return role_of(name) == "scope" or not column.drop_nulls().is_unique().all()
    id_runs, own_runs = run_starts(keys), run_starts(column.to_frame())
    if len(id_runs) > owners.max() + 1:  # ids come back
        is_in_blocks = len(own_runs) == column.n_unique() < len(id_runs)
        return bool(np.isin(own_runs, id_runs).all()) and (is_in_blocks or len(id_runs) < 0.8 * len(table))
    # Within each id it rises in steps, and only it tells the repeats of an item apart.
    if np.isinf(numbers(column.head(50))).any():
        return False
    steps = np.diff(np.nan_to_num(numbers(column)))[owners[1:] == owners[:-1]]
    if not ((steps >= 0).all() and (steps == 0).any()):
        return False
    cells = pl.DataFrame({"id": owners, "item": item_numbers})
    return cells.is_duplicated().any() and not cells.with_columns(step=column).is_duplicated().any()


def _spans_days(keys: pl.Series, first_of_row: Ints) -> bool:
    """Batches that are no times, and dates without a clock, count as days apart if they differ."""
    try:
        times = as_times(keys).to_numpy()
    except UfimError:
        return not keys.drop_nulls().head(1).cast(pl.String).str.contains(":").any() and (
            not keys.dtype.is_numeric() or 2 * keys.n_unique() <= len(keys)
        )
    return bool((abs(times - times[first_of_row]) >= _LONGEST_TRANSACTION).any())


def _empty_rows(table: pl.DataFrame, options: Options) -> str:
    """Where absence is an empty cell, a transaction without items is an empty row."""
    empty = empty_rows(table)
    if options.transaction or options.batch or not empty.any() or empty.all():
        return "skip"
    filled = np.flatnonzero(~empty)
    has_gaps = any(
        trimmed(table[name].filter(~empty)).has_nulls()
        for name in islice(options.without_role(own_columns(table)), 200)
    )
    if not has_gaps and not empty[filled[0] : filled[-1]].any():
        return "skip"
    raise Ambiguous(
        str(error_at(table, int(empty.argmax()), "this row is empty. It may be a transaction without items.")),
        Choice("Empty rows are transactions", {"empty_rows": "keep"}),
        Choice("Empty rows mean nothing", {"empty_rows": "skip"}),
    )


def _check_items_are_independent(table: pl.DataFrame, options: Options) -> None:
    for rows in (table.head(20), table):  # most tables fail on the first rows
        matrix = item_matrix(rows, options)[1]
        sums = np.nansum(matrix, axis=1)
        sums = sums[sums > 0]
        if (abs(sums - 1) > min(ROUNDED_PROBABILITY * matrix.shape[1], ROUNDED_SUM) + 1e-9).any():
            return
    if len(sums) > 1 and ((matrix > 0) & (matrix < 0.97)).any():
        raise Ambiguous(
            "Every row adds up to 1, as one classifier's classes do. Such items never occur together, and multiplying "
            "their probabilities would invent itemsets.",
            Choice("They are the classes of one classifier", {"exclusive": ALL_ITEMS}),
            Choice("The items are independent all the same", {"exclusive": False}),
        )


def _check_each_basket_has_an_id(table: pl.DataFrame, options: Options) -> None:
    """A line that lacks its id would lose its first item."""
    if not options.id_columns or options.header or "id" not in table.columns:
        return
    is_numbered = table["id"].str.contains("[0-9]")
    if is_numbered.head(100).all() and len(lacking := (~is_numbered).arg_true()):
        problem = f"{shown(table['id'][lacking[0]])} stands where the other lines have their id."
        raise error_at(table, lacking[0], problem, Choice("It is an id", {"id_columns": options.id_columns}))
