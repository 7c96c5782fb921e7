"""What reading left out and what it kept beside the transactions. The accounts of several files add up."""

from collections import Counter
from dataclasses import dataclass, field
from typing import SupportsInt

import polars as pl


@dataclass
class Account:
    counts: Counter[str] = field(default_factory=Counter)
    """For each kind of line or row that was left out or changed, how many there were."""
    remarks: dict[str, None] = field(default_factory=dict)
    """Other notes, in order and each once."""
    info_columns: dict[str, None] = field(default_factory=dict)
    item_values: dict[str, pl.DataFrame | None] = field(default_factory=dict)
    """For each other column: how often (`rows`) each `item` has each `value`. None if it varies for an item."""

    def count(self, what: str, how_many: SupportsInt) -> None:
        if how_many:
            self.counts[what] += int(how_many)

    def remark(self, note: str) -> None:
        self.remarks[note] = None

    def add(self, other: "Account") -> None:
        self.counts += other.counts
        self.remarks |= other.remarks
        self.info_columns |= other.info_columns
        for name, theirs in other.item_values.items():
            ours = self.item_values.get(name, None if theirs is None else theirs.clear())
            if ours is None or theirs is None:
                self.item_values[name] = None
            else:
                self.item_values[name] = pl.concat([ours, theirs]).group_by("item", "value").sum()

    @property
    def notes(self) -> list[str]:
        return [*(f"{what}: {count:,}." for what, count in self.counts.items()), *self.remarks]
