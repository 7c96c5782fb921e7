"""A table read as wide, with a column for each item, and whether that reading holds up."""

import re

from ufim.formats.detect.sample import Sample, time_columns, worded
from ufim.formats.detect.values import Column
from ufim.formats.detect.words import role_of, word_of
from ufim.formats.errors import Ambiguous
from ufim.formats.options import Options
from ufim.model.errors import Choice
from ufim.model.words import shown


def wide_roles(sample: Sample, options: Options) -> Options:
    """An id and a time column, where there are any. A column of probabilities is an item, whatever it is called."""
    no_items = [each for each in sample.free(options) if not each.is_chances or word_of(each.name) == "batch"]
    if options.format == "categories":  # where "day" may well be one
        no_items = [each for each in no_items if each.is_times]
    options = options.completed(batch=time_columns(no_items))
    ids = _id_columns(sample, options)
    options = options.completed(transaction=tuple(each.name for each in ids[:1]))
    others = [each.name for each in sample.free(options) if each in ids or _holds_no_items(each, options)]
    return options.completed(info_columns=tuple(others))


def _id_columns(sample: Sample, options: Options) -> list[Column]:
    """Those with a header word, or else the first, if it holds text or counts the rows."""
    free = sample.free(options)
    ids = worded("transaction", list(filter(_may_be_ids, free)))
    first = [each for each in free[:1] if each.name == next(iter(sample.columns)) and free[1:]]
    if options.format == "categories":
        return [each for each in ids or first if not each.repeats and (ids or each.counts_rows)]
    least_rows = 3 if options.format == "wide" else 5  # a few counts may be 1, 2, 3 by chance
    return ids or [each for each in first if each.is_text or (each.counts_rows and len(each.cells) >= least_rows)]


def _may_be_ids(column: Column) -> bool:
    """Whether a column with a word like "order" above it is that, and not an item of that name."""
    never_falls = bool(column.id_numbers) and min(column.steps, default=0) >= 0
    exceeds_one = any(number > 1 for number in column.numbers)
    return exceeds_one or never_falls or word_of(column.name).startswith(("tid", "trans"))


def _holds_no_items(column: Column, options: Options) -> bool:
    is_blank = not column.filled and bool(re.fullmatch(r"column_\d+", column.name))
    is_another_id = role_of(column.name) == "transaction" and not column.is_chances
    return is_blank or column.is_list or (options.format != "categories" and (column.is_text or is_another_id))


def is_wide(sample: Sample, wide: Options) -> bool:
    """Whether the columns that `wide` leaves over are items, and nothing speaks for a long table."""
    items, ids = sample.free(wide), sample.named(wide.transaction)
    remarks = [each for each in sample.named(wide.info_columns) if each.filled]
    are_chances = all(each.is_chances for each in items)
    probabilities = worded("probability", items)
    if any(each.is_list for each in sample.columns.values()) or len(items) <= len(remarks):
        return False
    if ids and (probabilities == items or (len(items) == 1 and (worded("item", ids) or not are_chances))):
        return False
    if remarks and (worded("item", remarks) or probabilities or not are_chances):
        return False
    if _numbers_name_items(items, ids, probabilities):
        return False
    first = (ids or items)[0]
    is_narrow = len(ids) + len(items) <= 3
    return (
        first.is_chances or not first.repeats or not (remarks or (is_narrow and first.is_grouped and not are_chances))
    )


def _numbers_name_items(items: list[Column], ids: list[Column], probabilities: list[Column]) -> bool:
    """Whether a numeric column with a word like "item" above it holds a long table's items."""
    if not (named := worded("item", items)):
        return False
    if ids and any(word_of(each.name).startswith("prob") for each in probabilities):
        return True
    if named[0].has_fractions:
        return False
    if not named[0].is_chances or not named[0].filled or (ids and (len(items) == 1 or ids[0].repeats)):
        return True
    if ids and probabilities:
        raise Ambiguous(
            "The table may be long or wide.",
            Choice(f"{shown(named[0].name)} names the items", {"item": named[0].name}),
            Choice("Each column is an item", {"format": "wide"}),
        )
    return False
