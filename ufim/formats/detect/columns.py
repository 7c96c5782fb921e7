"""Whether a table is long or wide, and the role of each of its columns."""

import re
from dataclasses import replace
from typing import Any

import polars as pl

from ufim.formats.detect.baskets import find_separator
from ufim.formats.detect.syntax import fits, uncertain_syntax
from ufim.formats.detect.values import Column, mostly
from ufim.formats.detect.words import candidates, is_index_word, lists_items, role_of, slots, word_of
from ufim.formats.errors import Ambiguous
from ufim.formats.options import WIDE_FORMATS, Options
from ufim.formats.rows import user_columns
from ufim.formats.tables import empty_rows, own_columns
from ufim.formats.values import texts, tidy
from ufim.model.errors import Choice, UfimError, suggestion
from ufim.model.words import shown

_CELLS_JUDGED, _LEAST_ROWS, _LISTED_COLUMNS = 20_000, 20, 30


def find_roles(sample: pl.DataFrame, given: Options, is_text: bool) -> Options:
    """Complete the format and the columns that a user named, from a table's first rows."""
    options, table = as_in_header(given, sample), _Sample(sample, is_text)
    if options.every:  # the period is the transaction, with the columns that the user names
        options = options.completed(transaction=())
    if (
        not is_text
        and options.format in (None, "baskets")
        and not options.roles
        and (ids := table.ids_of_baskets(options)) is not None
    ):
        return options.completed(format="baskets", id_columns=ids)
    if options.format in WIDE_FORMATS:
        return table.wide(options)
    if options.format != "long" and not options.item and not options.probability:
        wide = table.wide(replace(options, format="wide"))
        if table.is_wide(wide, options):
            return wide
    return table.long(replace(options, format="long"))


def as_in_header(given: Options, table: pl.DataFrame) -> Options:
    """The user's columns in the header's own spelling."""
    header = user_columns(table)

    def spelled(name: str) -> str:
        alike = [known for known in header if known.casefold() == tidy(pl.Series([name]))[0].casefold()]
        if name in header or len(alike) == 1:
            return name if name in header else alike[0]
        raise UfimError(f"There is no column {shown(name)}.{suggestion(name, header)} {_listing(header)}")

    named = {role: tuple(map(spelled, names)) for role, names in given.roles.items()}
    changes: dict[str, Any] = {
        role: names[0] if isinstance(getattr(given, role), str) else names for role, names in named.items()
    }
    return replace(given, **changes)


def _listing(header: list[str]) -> str:
    return f"The columns are: {', '.join(header[:_LISTED_COLUMNS])}{', …' * (len(header) > _LISTED_COLUMNS)}."


class _Sample:
    def __init__(self, sample: pl.DataFrame, is_text: bool) -> None:
        self.names, self.is_text = own_columns(sample), is_text
        rows = sample.filter(~empty_rows(sample)).head(max(_LEAST_ROWS, _CELLS_JUDGED // (len(self.names) or 1)))
        self.lists = [name for name in self.names if sample.schema[name] == pl.List]
        self.columns = {name: self._column(rows[name]) for name in self.names}

    @staticmethod
    def _column(values: pl.Series) -> Column:
        cells = texts(values.explode() if values.dtype == pl.List else values)
        return Column([(cell or "").strip() for cell in cells.to_list()], values.name)

    def free(self, options: Options) -> list[Column]:
        return [self.columns[name] for name in options.without_role(self.names)]

    def worded(self, role: str, columns: list[Column]) -> list[Column]:
        return [self.columns[name] for name in candidates(role, [each.name for each in columns])]

    def ids_of_baskets(self, options: Options) -> int | None:
        """For a frame whose cells are items, how many columns precede them."""
        places = slots(self.names)
        if (
            places
            and places[-1] == len(self.names) - 1
            and not all(self.columns[self.names[at]].is_chances for at in places)
        ):
            return places[0]
        return 0 if options.format and not self.lists else None

    def times(self, columns: list[Column]) -> tuple[str, ...]:
        """The batch or time column, or a date and a clock."""
        dates, clocks = [each for each in columns if each.is_dates], [each for each in columns if each.is_clocks]
        found = (self.worded("batch", columns) or dates)[:1]
        if dates and clocks and (not found or found[0].is_times):
            date = (self.worded("batch", dates) or dates)[0]
            if not any(re.search(r"[1-9]\d?:|:0?[1-9]", cell) for cell in date.filled):
                return date.name, (self.worded("batch", clocks) or clocks)[0].name
            found = [date]
        return tuple(each.name for each in found)

    def wide(self, options: Options) -> Options:
        """An id and a time column, where there are any. A column of probabilities is an item, whatever it is called."""
        is_categories = options.format == "categories"
        no_items = [each for each in self.free(options) if not each.is_chances or word_of(each.name) == "batch"]
        options = options.completed(batch=self.times([each for each in no_items if each.is_times or not is_categories]))
        free = self.free(options)
        worded = self.worded("transaction", [each for each in free if self._may_be_ids(each)])
        first = [each for each in free[:1] if each.name == self.names[0] and len(free) > 1]
        least_rows = 3 if options.format == "wide" else 5  # a few counts may be 1, 2, 3 by chance
        if is_categories:
            ids = [each for each in worded or first if not each.repeats and (worded or each.counts_rows)]
        else:
            ids = worded or [
                each for each in first if each.is_text or (each.counts_rows and len(each.cells) >= least_rows)
            ]
        options = options.completed(transaction=tuple(each.name for each in ids[:1]))
        others = [
            each
            for each in self.free(options)
            if (each.is_text and not is_categories)
            or each in ids
            or each.name in self.lists
            or (
                role_of(each.name) == "transaction"
                and self._may_be_ids(each)
                and not each.is_chances
                and not is_categories
            )
        ]
        blank = [each for each in self.free(options) if not each.filled and re.fullmatch(r"column_\d+", each.name)]
        return options.completed(info_columns=tuple(dict.fromkeys(each.name for each in others + blank)))

    @staticmethod
    def _may_be_ids(column: Column) -> bool:
        """Whether a column with a word like "order" above it is that, and not an item of that name."""
        is_rising = bool(column.id_numbers) and min(column.steps, default=0) >= 0
        return (
            any(number > 1 for number in column.numbers)
            or is_rising
            or word_of(column.name).startswith(("tid", "trans"))
        )

    def is_wide(self, wide: Options, given: Options) -> bool:
        """Whether the columns that `wide` leaves over are items, and nothing speaks for a long table."""
        items = self.free(wide)
        chances = [each for each in items if each.is_chances]
        words = [self.columns[name] for name in wide.info_columns or () if self.columns[name].filled]
        ids = [self.columns[name] for name in wide.transaction or () if name in self.columns] or items[:1]
        if self.lists or len(items) <= len(words) or (wide.transaction and self.worded("probability", items) == items):
            return False
        if words and (self.worded("item", words) or self.worded("probability", items) or len(chances) < len(items)):
            return False
        if wide.transaction and self.worded("item", ids) and len(items) < 2:
            return False
        named = self.worded("item", items)
        if named and not named[0].has_fractions:  # it may hold the numbers of a long table's items
            sure = word_of(next(iter(candidates("probability", self.names)), "")).startswith("prob")
            if (
                not named[0].is_chances
                or not named[0].filled
                or (wide.transaction and (len(items) == 1 or sure or ids[0].repeats))
            ):
                return False
            if wide.transaction and self.worded("probability", items):
                raise Ambiguous(
                    "The table may be long or wide.",
                    Choice(f"{shown(named[0].name)} names the items", {"item": named[0].name}),
                    Choice("Each column is an item", {"format": "wide"}),
                )
        is_long_without_words = (
            ids[0].repeats
            and not ids[0].is_chances
            and (
                bool(words)
                or (
                    len(items) + len(ids[:1]) * bool(wide.transaction) <= 3
                    and len(chances) < len(items)
                    and ids[0].is_grouped
                )
            )
        )
        return not is_long_without_words and not (
            wide.transaction and role_of(ids[0].name) == "transaction" and len(chances) < len(items) == 1
        )

    def long(self, options: Options) -> Options:
        """Header words go first. A role that is still open then takes a column only if no other is left for it."""
        if options.header is False and not options.roles.keys() & {"item", "transaction"} and len(self.names) in (2, 3):
            third = self.names[2] if self.names[2:] and self.columns[self.names[2]].has_fractions else None
            options = options.completed(transaction=(self.names[0],), item=self.names[1], probability=third)
        options = options.completed(item=self._item(options))
        options = options.completed(probability=self._only("probability", self._probabilities(options)))
        quantities = self.worded("quantity", [each for each in self.free(options) if not each.is_text])
        options = options.completed(quantity=quantities[0].name if quantities else "")
        if options.transaction is None and (ids := self._ids(options)):
            options = replace(options, transaction=(ids,))
        in_use = (options.item, options.probability, options.quantity)
        options = options.completed(
            batch=self.times(
                [each for each in self.columns.values() if each.name not in in_use and each.name not in self.lists]
            )
        )
        free = [each for each in self.free(options) if each.filled and not is_index_word(each.name)]
        if (
            not options.item
            and options.transaction is not None
            and len(names := [each for each in free if not each.has_fractions]) == 1
        ):
            options, free = replace(options, item=names[0].name), [each for each in free if each is not names[0]]
        if not options.item:
            raise self._unclear(options, "the item (item=)")
        options = self._with_lists(options)
        if options.transaction is None:
            keys = [each.name for each in free if not each.has_fractions]
            if options.item_separator or options.item in self.lists:
                options = replace(options, transaction=())
            elif len(keys) <= 1 and (keys or options.batch):  # one last column, a time, or both: who and when
                options = replace(options, transaction=(*(options.batch or ()), *keys))
            else:
                raise self._unclear(options, "the transaction (transaction=, which can be several)")
        if options.item in (options.transaction or ()) or (
            options.item == options.probability and not options.item_separator
        ):
            raise UfimError(f"{shown(options.item)} cannot be the item and have another role too.")
        return options.completed(probability="")

    def _item(self, options: Options) -> str | None:
        free = self.free(options)
        lists = [each for each in free if each.name in self.lists and not each.has_fractions]
        worded = self.worded("item", lists) or self.worded("item", [each for each in free if not each.has_fractions])
        pairs = [each for each in free if each.is_text and not each.is_times and self._pair_separator(each)]
        return self._only("item", worded or [each for each in lists if each.is_text] or lists or pairs[:1])

    def _probabilities(self, options: Options) -> list[Column]:
        free = self.free(options)
        beside = [each for each in free if each.name in self.lists and options.item in self.lists]
        worded = self.worded("probability", beside) or self.worded("probability", free)
        return worded or [each for each in beside if each.is_chances]

    def _ids(self, options: Options) -> str | None:
        """An exported index numbers the rows, and not the transactions."""
        free = self.free(options)
        is_listed = options.item and (options.item in self.lists or lists_items(options.item))
        named = [each for each in free if len(free) == 1 or is_listed or each.repeats or not is_index_word(each.name)]
        return self._only(
            "transaction", self.worded("transaction", [each for each in named if each.name not in self.lists])
        )

    def _only(self, role: str, columns: list[Column]) -> str | None:
        """The column for a role. Several must say the same, as a name and its code do."""
        if not columns:
            return None
        together = len(set(zip(*(each.cells for each in columns), strict=False)))
        is_same = all(
            each.cells == columns[0].cells if role == "probability" else len(set(each.cells)) == together
            for each in columns
        )
        if is_same:
            return columns[0].name
        choices = [Choice(f"{shown(each.name)} is the {role}", {role: each.name}) for each in columns]
        if role == "transaction":
            choices.append(Choice("They are the transaction together", {role: [each.name for each in columns]}))
        raise Ambiguous(f"{' and '.join(shown(each.name) for each in columns)} could each be the {role}.", *choices)

    @staticmethod
    def _pair_separator(column: Column) -> str | None:
        syntax = uncertain_syntax(column.filled, Options(id_columns=0)) if column.filled else None
        has_fractions = any(re.search(r"[:(] ?[01]?[.,]\d|\d%", cell) for cell in column.filled[:40])
        return (
            syntax.separator
            if syntax and has_fractions and mostly(fits(syntax, cell) for cell in column.filled[:40])
            else None
        )

    def _with_lists(self, options: Options) -> Options:
        """Whether each cell of the item column lists several, and by what separator."""
        items = self.columns.get(str(options.item))
        if items is None or items.name in self.lists or not items.filled:
            return options.completed(item_separator="")
        if (
            options.item_separator != ""
            and options.probability in (None, items.name)
            and (separator := self._pair_separator(items))
        ):
            return options.completed(item_separator=separator, probability=items.name)
        separator = find_separator(items.filled)
        split = [[token.strip() for token in cell.split(separator)] for cell in items.filled]
        ids = [self.columns[name].cells for name in options.transaction or () if name in self.columns]
        has_own_rows = not ids or len(set(zip(*ids, strict=True))) == len(items.cells)
        chances = self.columns.get(options.probability or "")
        is_listed = (
            all(re.fullmatch(r"\[.*\]|\{.*\}", cell) for cell in items.filled) and (not chances or chances.is_text)
        ) or (
            has_own_rows
            and (lists_items(items.name) or options.header is False)
            and any(tokens[1:] for tokens in split)
        )
        if not is_listed and has_own_rows and separator != " " and (not chances or chances.is_text):
            tokens = [token for each in split for token in each]
            is_listed = len(tokens) - len(set(tokens)) > 2 * (len(split) - len(set(items.filled))) and mostly(
                each[1:] for each in split
            )
        return options.completed(item_separator=separator if is_listed else "")

    def _unclear(self, options: Options, lacking: str) -> Ambiguous:
        """The readings that the table's structure allows."""
        free = [each for each in self.free(options) if each.filled and (each.repeats or not is_index_word(each.name))]
        chances, others = (
            [each.name for each in free if each.has_fractions],
            [each.name for each in free if not each.has_fractions],
        )
        choices = []
        if options.item:
            keys = [[*(options.batch or ()), name] for name in others[:3]] + [list(options.batch or ())]
            choices += [
                Choice(f"A transaction for each {' and '.join(each)}", {"transaction": each}) for each in keys if each
            ]
        elif len(others) > (options.transaction is None):
            roles: dict[str, Any] = {"transaction": others.pop(0)} if options.transaction is None else {}
            for name in others[:3]:
                probability = {"probability": chances[0]} if chances and not options.probability else {}
                choices.append(
                    Choice(f"A long table whose items are in {shown(name)}", {**roles, "item": name, **probability})
                )
        if not options.probability and not chances:
            choices.append(Choice("Each cell gives the item column=value", {"format": "categories"}))
            if all(each.is_numbers for each in free[1:]) and free[1:]:
                choices.append(Choice("Each column is an item, with its count", {"format": "counts"}))
            if not options.item:
                header = {"header": False} if self.is_text else {}
                choices.append(
                    Choice(
                        "Each row is a basket" + ", the first line too" * self.is_text, {"format": "baskets", **header}
                    )
                )
        elif len(chances) > 1:
            choices.append(Choice("Each column of probabilities is an item", {"format": "wide"}))
        return Ambiguous(f"Say which column holds {lacking}. {_listing(self.names)}", *choices)
