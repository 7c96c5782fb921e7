"""The rows of a table in long form, grouped into transactions. Every source ends here."""

import unicodedata
from dataclasses import replace
from datetime import datetime

import numpy as np
import polars as pl

from ufim.formats.account import Account
from ufim.formats.batches import NO_BATCH_COLUMN
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.rows import CHANCE, FILE, ITEM, error_at, groups, is_constant, place_columns, user_columns
from ufim.formats.tables import own_columns, typed
from ufim.formats.times import Keys, Period, as_times, keys_of, looks_like_dates
from ufim.formats.values import coded, texts, tidy, trimmed
from ufim.model.arrays import Ids, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.words import shown

_MOST_NAMES_COMPARED = 50_000


def database_of(table: pl.DataFrame, options: Options, account: Account) -> Database:
    """The transactions in the order of their first rows. Other columns go to `db.info` and to the account."""
    if table.is_empty():
        return Database.concat([])
    times = row_times(table, options)
    keys = transaction_keys(table, options, times)
    owners, firsts = groups(keys)
    items, ids = _item_ids(table[ITEM])
    named = [trimmed(keys[name].gather(firsts)) for name in user_columns(keys)]
    if (orphans := np.any([column.is_null().to_numpy() for column in named], axis=0)).any():
        if len(rows := np.flatnonzero(orphans[owners] & (ids >= 0))):
            columns = " and ".join(user_columns(keys))
            problem = f"{shown(items[ids[rows[0]]])} has no transaction. Fill in {columns} on every row."
            raise error_at(table, rows[0], problem)
        account.count("Rows without a transaction or an item skipped", orphans[owners].sum())
        return database_of(table.filter(~orphans[owners]), options, account)

    chances = table[CHANCE].to_numpy()
    if (gaps := np.isnan(chances) | (ids < 0)).any():
        account.count("Rows without a probability, read as absent", (gaps & (ids >= 0)).sum())
        account.count("Rows without an item", ((ids < 0) & (chances > 0)).sum())
        chances = np.where(gaps, 0, chances)
    noisy_or = options.repeats == "noisy-or"
    db = Database.from_cells(len(firsts), items, owners, ids, chances, noisy_or=noisy_or)
    combined = "combined by noisy-or" if noisy_or else "each keeping its highest probability"
    account.count(f"Repeats of an item within a transaction, {combined}", np.count_nonzero(chances) - len(db.item_ids))
    _remark_on_lookalikes(items, account)

    times = times and _earliest(times, owners, firsts, account)
    if not named:
        named = [trimmed(table[name].gather(firsts)) for name in _id_columns(table, options)]
    info = _info(table, options, owners, firsts, times, account)
    if options.format == "long":
        _count_item_values(table, options, items, ids, account)
    return replace(
        db,
        labels=_labels(named),
        batch_keys=times and times.values,
        utc_offsets=times and times.utc_offsets,
        transaction_info=info,
    )


def time_columns(table: pl.DataFrame, options: Options) -> tuple[str, ...]:
    if options.format in LINE_FORMATS and options.batch is None:
        return ("time",) * ("time" in table.columns)
    return options.batch or ()


def row_times(table: pl.DataFrame, options: Options) -> Keys | None:
    """Each row's batch or time. With `every`, it is the start of its period."""
    if not (names := time_columns(table, options)):
        if options.every:
            raise UfimError(NO_BATCH_COLUMN.replace("Give a batch size, or name", "For every=, name"))
        return None
    column = table[names[0]]
    for name in names[1:]:  # a date and a clock; a workbook gives both as whole times
        date, clock = (trimmed(texts(each)) for each in (column, table[name]))
        column = date.str.replace(r" 00:00:00[.0]*$", "") + " " + clock.str.replace(r"^1899-12-3. ", "")
    keys = keys_of(column, options.day_first)
    if not options.every:
        return keys
    period, times = Period.of(options.every), as_times(keys.values)
    starts = pl.Series(period.starts(period.numbers(times.fill_null(datetime.min))))
    return Keys(starts.zip_with(times.is_not_null(), times))


def transaction_keys(table: pl.DataFrame, options: Options, times: Keys | None) -> pl.DataFrame:
    """The columns in which the rows of one transaction agree."""
    if times and options.every:
        binned = time_columns(table, options)
        named = [table[name] for name in options.transaction or () if name not in binned]
        keys = pl.DataFrame([*named, times.values.alias(binned[0])])
    elif options.transaction and options.format in ("long", *LINE_FORMATS):
        keys = table.select(options.transaction)
    else:
        return table.select(place_columns(table))
    return keys.with_columns(table[FILE]) if options.ids == "per-file" and FILE in table.columns else keys


def _id_columns(table: pl.DataFrame, options: Options) -> tuple[str, ...]:
    return options.transaction or ("id",) * (options.format in LINE_FORMATS and "id" in table.columns)


def _item_ids(column: pl.Series) -> tuple[list[str], Ids]:
    """The items in sorted order, and each row's place among them: −1 if it has no item."""
    codes, distinct = coded(column)
    names = (distinct if column.dtype == pl.Enum else tidy(distinct)).replace("", None)
    id_of_code = (names.rank("dense").cast(pl.Int32) - 1).fill_null(-1).to_numpy()
    return names.drop_nulls().unique().sort().to_list(), id_of_code[codes]


def _labels(columns: list[pl.Series]) -> pl.Series | None:
    if len(columns) < 2 and not any(each.dtype == pl.Datetime for each in columns):
        return columns[0] if columns else None
    spelled = [texts(each).str.replace(r"(?: 00:00)?:00\.000000$|\.000000$", "") for each in columns]
    return pl.DataFrame(spelled).select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()


def _earliest(times: Keys, owners: Ints, firsts: Ints, account: Account) -> Keys:
    """Each transaction's earliest time, lowest batch number, or first batch name."""
    if not is_constant(times.values, firsts[owners]):
        order = times.values.is_null() if times.values.dtype == pl.String else times.instants
        rows = pl.DataFrame({"owner": owners, "order": order}).select(
            pl.arg_sort_by("owner", "order", nulls_last=True, maintain_order=True)
        )
        sizes = np.bincount(owners)
        firsts = rows.to_series().to_numpy()[np.cumsum(sizes) - sizes]
    times = times.gather(firsts)
    account.count("Transactions without a time, which come last in time order", times.values.null_count())
    if looks_like_dates(times.values):
        try:
            as_times(times.values)
        except UfimError as error:
            account.remark(f"The times cannot be used for batches yet. {error}")
    return times


def _info(
    table: pl.DataFrame, options: Options, owners: Ints, firsts: Ints, times: Keys | None, account: Account
) -> pl.DataFrame:
    """The id columns, the time, and the other columns that are constant within each transaction."""
    time_names, first_of_row = time_columns(table, options), firsts[owners]
    of_items = (options.item, options.probability, options.quantity, *(options.item_columns or ()))
    columns = []
    for name in user_columns(table):
        if times and name == time_names[-1]:
            columns.append(times.values.alias(name))
        elif name in (options.transaction or ()) or (name not in of_items and is_constant(table[name], first_of_row)):
            columns.append(typed(table[name].gather(firsts), options.day_first))
    filled = [each for each in columns if each.null_count() < len(each)]
    account.info_columns |= dict.fromkeys(each.name for each in filled)
    return pl.DataFrame(height=len(firsts)).with_columns(filled)


def _count_item_values(table: pl.DataFrame, options: Options, items: list[str], ids: Ids, account: Account) -> None:
    others = options.without_role(own_columns(table))
    if not (names := [*others, *(options.item_columns or ())]):
        return
    one_row_of = np.empty(len(items) + 1, np.int64)
    one_row_of[ids[::-1]] = np.arange(len(ids))[::-1]
    first_of_row = np.where(ids < 0, np.arange(len(ids)), one_row_of[ids])
    for name in names:
        if table[name].dtype == pl.List or (name in others and not is_constant(table[name], first_of_row)):
            account.item_values[name] = None
            continue
        counts = (
            pl.DataFrame({"item": ids, "value": table[name]}).filter(pl.col("item") >= 0).group_by(pl.all()).len("rows")
        )
        account.item_values[name] = counts.with_columns(
            item=pl.Series(items, dtype=pl.String).gather(counts["item"]), value=trimmed(texts(counts["value"]))
        ).drop_nulls()


def _remark_on_lookalikes(items: list[str], account: Account) -> None:
    seen: dict[str, str] = {}
    for name in items[:_MOST_NAMES_COMPARED]:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            account.remark(
                f"Some names look alike but count as different items, such as {shown(other)} and {shown(name)}."
            )
            return
