"""What a column's first values say about it."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from ufim.formats.lines import TIME
from ufim.formats.values import MISSING, TICKS, number_of

_ID = re.compile(r"([^\W\d]{0,20}[-_# ]?)([0-9]{1,18})(?:[.):]|\.0)?")  # 7, t7, ORD-007, 7.
_TIME, _TIMES_TRIED = re.compile(TIME), 15
_number_of = lru_cache(4096)(number_of)


def mostly(verdicts: Iterable[object]) -> bool:
    """More than half, and at least one."""
    listed = list(map(bool, verdicts))
    return 2 * sum(listed) > len(listed)


def is_number(cell: str) -> bool:
    return math.isfinite(_number_of(cell))


def id_parts(cell: str) -> tuple[str, int] | None:
    """The prefix and number of a cell like t7."""
    return (match[1], int(match[2])) if (match := _ID.fullmatch(cell)) else None


class Column:
    def __init__(self, cells: Sequence[str], name: str = "", is_list: bool = False) -> None:
        """The cells of a column of lists are the lists' values."""
        self.name, self.cells, self.is_list = name, cells, is_list

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.lower() not in MISSING]

    @cached_property
    def is_ticks(self) -> bool:
        distinct = set(map(str.lower, set(self.filled)))
        return any(distinct <= style.keys() for style in TICKS)

    @cached_property
    def numbers(self) -> list[float]:
        """The filled cells' values, with infinity for text."""
        return [_number_of(cell, self.is_ticks) for cell in self.filled]

    @cached_property
    def is_numbers(self) -> bool:
        return mostly(map(math.isfinite, self.numbers))

    @cached_property
    def is_chances(self) -> bool:
        """Whether half of the filled cells or more lie from 0 to 1. An empty column may be an item too."""
        return not mostly(not 0 <= number <= 1 for number in self.numbers)

    @cached_property
    def has_fractions(self) -> bool:
        """Whether it holds chances that are not all 0 or 1, as ids and item numbers may be."""
        return self.is_chances and any(0 < number < 1 for number in self.numbers)

    @property
    def has_absences(self) -> bool:
        return len(self.filled) < len(self.cells) or 0 in self.numbers

    @cached_property
    def is_text(self) -> bool:
        return mostly(map(math.isinf, self.numbers))

    @cached_property
    def is_times(self) -> bool:
        return mostly(map(_TIME.fullmatch, self.filled[:_TIMES_TRIED]))

    @property
    def is_dates(self) -> bool:
        return self.is_times and not self.is_clocks

    @property
    def is_clocks(self) -> bool:
        """A workbook puts a clock on a day of 1899."""
        return self.is_times and bool(re.match(r"[0-9]{1,2}:|1899-12-3", self.filled[0]))

    @property
    def repeats(self) -> bool:
        return len(set(self.filled)) < len(self.filled)

    @property
    def is_grouped(self) -> bool:
        """Whether values repeat, and each one's rows are adjacent, as a long table's ids are."""
        return self.repeats and len(list(groupby(self.filled))) == len(set(self.filled))

    @cached_property
    def id_numbers(self) -> list[int]:
        """The numbers, if every cell is an id with the same prefix."""
        parts = [each for each in map(id_parts, self.cells) if each]
        is_ids = len(parts) == len(self.cells) and len({prefix for prefix, _ in parts}) == 1
        return [number for _, number in parts] if is_ids else []

    @property
    def steps(self) -> set[int]:
        return {later - earlier for earlier, later in pairwise(self.id_numbers)}

    @property
    def counts_rows(self) -> bool:
        return self.steps == {1} and self.id_numbers[0] <= 1
