"""The parts that a table's columns play, as a user names them or as they are recognised."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ufim.model.errors import UfimError
from ufim.model.values import name_of

_LISTED_COLUMNS = 30


@dataclass(frozen=True)
class Columns:
    """The keywords of `ufim.read` that name columns. None leaves one to be recognised, and "" says there is none."""

    transaction: tuple[str, ...] = ()
    item: str | None = None
    probability: str | None = None
    batch: str | None = None
    remarks: tuple[str, ...] = ()
    """A wide table's columns of text."""

    @classmethod
    def of(cls, transaction: Any = None, item: Any = None, probability: Any = None, batch: Any = None) -> "Columns":
        several = transaction if isinstance(transaction, list | tuple) else [] if transaction is None else [transaction]
        one, chance, key = (None if name is None else name_of(name) for name in (item, probability, batch))
        return cls(tuple(dict.fromkeys(map(name_of, several))), one, chance, key)

    @property
    def named(self) -> tuple[str, ...]:
        return (*self.transaction, *filter(None, (self.item, self.probability, self.batch)), *self.remarks)

    def others(self, columns: Sequence[str]) -> list[str]:
        """Those of these columns that have no part yet."""
        named = self.named
        return [name for name in columns if name not in named]

    def __str__(self) -> str:
        parts = {
            "transaction": " + ".join(self.transaction),
            "item": self.item,
            "probability": self.probability or (self.item and "none (every item is certain)"),
            "batch or time": self.batch,
        }
        return "; ".join(f"{part}: {name}" for part, name in parts.items() if name)


class UnclearColumns(UfimError):
    """The table's columns must be named. It carries them, and what could be recognised."""

    def __init__(self, problem: str, columns: Sequence[str], guess: Columns) -> None:
        super().__init__(problem, columns, guess)
        self.problem, self.columns, self.guess = problem, tuple(columns), guess

    def __str__(self) -> str:
        more = ", …" * (len(self.columns) > _LISTED_COLUMNS)
        return f"{self.problem} The columns are: {', '.join(self.columns[:_LISTED_COLUMNS])}{more}."
