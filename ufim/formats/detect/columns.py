"""Whether a table is long or wide, and the role of each of its columns."""

from dataclasses import replace
from typing import Any

import polars as pl

from ufim.formats.detect.long import long_roles
from ufim.formats.detect.sample import Sample, listing
from ufim.formats.detect.wide import is_wide, wide_roles
from ufim.formats.detect.words import slots
from ufim.formats.options import WIDE_FORMATS, Options
from ufim.formats.rows import user_columns
from ufim.formats.values import tidy
from ufim.model.errors import UfimError, suggestion
from ufim.model.words import shown


def find_roles(first_rows: pl.DataFrame, given: Options) -> Options:
    """Complete the format and the columns that a user named."""
    options, sample = as_in_header(given, first_rows), Sample(first_rows)
    if options.every:  # the period is the transaction, with the columns that the user names
        options = options.completed(transaction=())
    if options.format in WIDE_FORMATS:
        return wide_roles(sample, options)
    if not options.roles and not options.separator and (ids := _columns_before_baskets(sample, options)) is not None:
        return options.completed(format="baskets", id_columns=ids)
    if options.format != "long" and not options.item and not options.probability:
        wide = wide_roles(sample, replace(options, format="wide"))
        if is_wide(sample, wide):
            return wide
    return long_roles(sample, replace(options, format="long"))


def as_in_header(given: Options, table: pl.DataFrame) -> Options:
    """The user's columns in the header's own spelling."""
    header = user_columns(table)

    def spelled(name: str) -> str:
        if name in header:
            return name
        typed = tidy(pl.Series([name]))[0].casefold()
        if len(alike := [known for known in header if known.casefold() == typed]) == 1:
            return alike[0]
        raise UfimError(f"There is no column {shown(name)}.{suggestion(name, header)} {listing(header)}")

    changes: dict[str, Any] = {
        role: spelled(names[0]) if isinstance(getattr(given, role), str) else tuple(map(spelled, names))
        for role, names in given.roles.items()
    }
    return replace(given, **changes)


def _columns_before_baskets(sample: Sample, options: Options) -> int | None:
    """For a frame whose cells are items, how many columns precede them."""
    columns, places = list(sample.columns.values()), slots(list(sample.columns))
    are_padded = places and places[-1] == len(columns) - 1 and not all(columns[at].is_chances for at in places)
    if are_padded and options.format in (None, "baskets"):
        return places[0]
    return 0 if options.format == "baskets" and not any(each.is_list for each in columns) else None
