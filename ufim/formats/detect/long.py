"""A table read as long, with a row for each item of a transaction."""

import re
from collections import Counter
from dataclasses import replace

from ufim.formats.detect.baskets import find_separator
from ufim.formats.detect.sample import Sample, listing, time_columns, worded
from ufim.formats.detect.syntax import fits, uncertain_syntax
from ufim.formats.detect.values import Column, mostly
from ufim.formats.detect.words import is_index_word, lists_items, role_of
from ufim.formats.errors import Ambiguous
from ufim.formats.options import Options
from ufim.model.errors import Choice, UfimError
from ufim.model.words import shown

_CELLS_TRIED, _CHOICES_OFFERED = 40, 3


def long_roles(sample: Sample, options: Options) -> Options:
    """Header words go first. A role that is still open then takes a column only if no other is left for it."""
    options = _by_words(sample, _by_place(sample, options))
    if not options.item and options.transaction is not None and len(rest := _left_over(sample, options)) == 1:
        options = replace(options, item=rest[0])
    if not options.item:
        raise _unclear_item(sample, options)
    options = _with_lists(sample, options)
    if options.transaction is None:
        options = replace(options, transaction=_remaining_ids(sample, options))
    if options.item in (options.transaction or ()) or (
        options.item == options.probability and not options.item_separator
    ):
        raise UfimError(f"{shown(options.item)} cannot be the item and have another role too.")
    return options.completed(probability="")


def _by_place(sample: Sample, options: Options) -> Options:
    """Without a header, the columns are an id, an item and perhaps a probability."""
    if options.header is not False or options.item or options.transaction or len(sample.columns) not in (2, 3):
        return options
    ids, items, *rest = sample.columns.values()
    probability = next((each.name for each in rest if each.has_fractions), None)
    return options.completed(transaction=(ids.name,), item=items.name, probability=probability)


def _by_words(sample: Sample, options: Options) -> Options:
    if options.item is None:
        options = replace(options, item=_only("item", _items(sample.free(options))))
    is_list = any(each.is_list for each in sample.named([options.item or ""]))
    if options.probability is None:
        free = sample.free(options)
        lists = [each for each in free if is_list and each.is_list]
        found = (
            worded("probability", lists) or worded("probability", free) or [each for each in lists if each.is_chances]
        )
        options = replace(options, probability=_only("probability", found))
    quantities = worded("quantity", [each for each in sample.free(options) if not each.is_text])
    options = options.completed(quantity=quantities[0].name if quantities else "")
    if options.transaction is None:
        free = [each for each in sample.free(options) if not each.is_list]
        if len(free) > 1 and not is_list and not lists_items(options.item or ""):  # an exported index numbers the rows
            free = [each for each in free if each.repeats or not is_index_word(each.name)]
        ids = _only("transaction", worded("transaction", free))
        options = replace(options, transaction=(ids,) if ids else None)
    of_items = (options.item, options.probability, options.quantity)  # the time may be a part of the transaction
    others = [each for each in sample.columns.values() if each.name not in of_items and not each.is_list]
    return options.completed(batch=time_columns(others))


def _items(free: list[Column]) -> list[Column]:
    """By a header word, or by holding lists."""
    free = [each for each in free if not each.has_fractions or not each.is_list]
    lists = [each for each in free if each.is_list]
    named = worded("item", lists) or worded("item", free)
    return named or [each for each in lists if each.is_text] or lists or list(filter(_pair_separator, free))[:1]


def _only(role: str, columns: list[Column]) -> str | None:
    """The column for a role. Several must say the same, as a name and its code do."""
    if not columns:
        return None
    rows = set(zip(*(each.cells for each in columns), strict=False))
    is_alike = all(len(set(row)) == 1 for row in rows) if role == "probability" else True
    if is_alike and all(len(set(each.cells)) == len(rows) for each in columns):
        return columns[0].name
    names = [each.name for each in columns]
    choices = [Choice(f"{shown(name)} is the {role}", {role: name}) for name in names]
    choices += [Choice("They are the transaction together", {role: names})] * (role == "transaction")
    raise Ambiguous(f"{' and '.join(map(shown, names))} could each be the {role}.", *choices)


def _left_over(sample: Sample, options: Options) -> list[str]:
    """The columns that could still name a transaction or an item. Those of true and false come last in line."""
    free = [each for each in sample.free(options) if each.filled and not each.has_fractions]
    free = [each for each in free if each.repeats or not is_index_word(each.name)]
    return [each.name for each in [each for each in free if each.id_numbers or not each.is_chances] or free]


def _remaining_ids(sample: Sample, options: Options) -> tuple[str, ...]:
    """One last column, a time, or both (who and when), can only be the transaction."""
    if options.item_separator or sample.columns[str(options.item)].is_list:
        return ()
    rest, times = _left_over(sample, options), options.batch or ()
    if len(rest) <= 1 and (rest or times):
        return (*times, *rest)
    together = [[*times, name] for name in rest if role_of(name) != "item"][:_CHOICES_OFFERED]
    together += [list(times)] * bool(times)
    choices = [Choice(f"A transaction for each {' and '.join(each)}", {"transaction": each}) for each in together]
    raise _unclear(sample, options, "the transaction (transaction=, which can be several)", choices)


def _unclear_item(sample: Sample, options: Options) -> Ambiguous:
    rest, chances = _left_over(sample, options), [each.name for each in sample.free(options) if each.has_fractions]
    roles = {"transaction": rest.pop(0)} if options.transaction is None and rest else {}
    roles |= {"probability": chances[0]} if chances and not options.probability else {}
    choices = [
        Choice(f"A long table whose items are in {shown(name)}", roles | {"item": name})
        for name in rest[:_CHOICES_OFFERED]
    ]
    return _unclear(sample, options, "the item (item=)", choices)


def _unclear(sample: Sample, options: Options, lacking: str, choices: list[Choice]) -> Ambiguous:
    """With the other formats that the table's structure allows."""
    free = sample.free(options)
    chances = [each for each in free if each.has_fractions]
    if len(chances) > 1:
        choices.append(Choice("Each column of probabilities is an item", {"format": "wide"}))
    if not chances and not options.probability:
        choices.append(Choice("Each cell gives the item column=value", {"format": "categories"}))
        if not options.item and free[1:] and all(each.is_numbers for each in free[1:]):
            choices.append(Choice("Each column is an item, with its count", {"format": "counts"}))
        elif not options.item:
            header = {"header": False} if options.separator else {}
            choices.append(
                Choice("Each row is a basket" + ", the first too" * bool(header), {"format": "baskets", **header})
            )
    question = Ambiguous(f"Say which column holds {lacking}. {listing(list(sample.columns))}", *choices)
    question.detected = options
    return question


def _pair_separator(column: Column) -> str | None:
    """For cells like `a:0.9 b:0.8`, what separates the pairs."""
    cells = column.filled[:_CELLS_TRIED]
    if column.is_times or not any(re.search(r"[:(] ?[01]?[.,]\d|[:(] ?\d+%", cell) for cell in cells):
        return None
    syntax = uncertain_syntax(cells, Options(id_columns=0))
    return syntax.separator if syntax and mostly(fits(syntax, cell) for cell in cells) else None


def _with_lists(sample: Sample, options: Options) -> Options:
    """Whether each cell of the item column lists several items, and by what separator."""
    items = sample.columns[str(options.item)] if options.item in sample.columns else Column([])
    if options.item_separator == "" or items.is_list or not items.filled:
        return options.completed(item_separator="")
    if options.probability in (None, items.name) and (separator := _pair_separator(items)):
        return options.completed(item_separator=separator, probability=items.name)
    return (
        options if options.item_separator else replace(options, item_separator=_list_separator(sample, items, options))
    )


def _list_separator(sample: Sample, items: Column, options: Options) -> str:
    separator = find_separator(items.filled)
    lists = [[name.strip() for name in cell.split(separator)] for cell in dict.fromkeys(items.filled)]
    names_recur = max(Counter(name for names in lists for name in set(names)).values()) > 1
    has_one_probability = any(not each.is_text for each in sample.named([options.probability or ""]))
    ids = list(zip(*(each.cells for each in sample.named(options.transaction)), strict=False))
    if all(re.fullmatch(r"\[.*\]|\{.*\}", cell) for cell in items.filled) and not has_one_probability:
        return separator
    if len(set(ids)) < len(ids) or not any(names[1:] for names in lists):
        return ""
    if not lists_items(items.name) and options.header is not False:
        is_evident = names_recur and separator != " " and mostly(names[1:] for names in lists)
        return separator if is_evident and not has_one_probability else ""
    if (
        separator == " "
        and not names_recur
        and any(len(name) > 2 and name.isalpha() for names in lists for name in names)
    ):
        example = next(" ".join(names) for names in lists if names[1:])
        raise Ambiguous(
            f"The cell {shown(example)} may be one item, or list several.",
            Choice("It is one item", {"item_separator": ""}),
            Choice("Spaces separate items", {"item_separator": " "}),
        )
    return separator
