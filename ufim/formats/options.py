"""The options of `ufim.read`. Detection fills in those that the user left open."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from ufim.formats.times import Period
from ufim.formats.values import name_of
from ufim.model.errors import UfimError, suggestion
from ufim.model.exclusive import checked_exclusive
from ufim.model.words import shown

FORMAT_NAMES = {
    "pairs": "lines of items with probabilities, like a:0.9 b:0.8",
    "split": "lines of items and then probabilities, like a b:0.9 0.8",
    "baskets": "baskets of certain items",
    "long": "a long table, with a row for each item of a transaction",
    "wide": "a wide table, with a column for each item",
    "counts": "a wide table of counts, where any number above 0 is present",
    "categories": "a table of categories, where each cell is the item column=value",
}
LINE_FORMATS = ("pairs", "split", "baskets")
WIDE_FORMATS = ("wide", "counts", "categories")
ROLES = ("transaction", "item", "probability", "quantity", "batch", "item_columns", "info_columns")
"""The options that name columns."""

_CHOICES: dict[str, tuple[Any, ...]] = {
    "format": tuple(FORMAT_NAMES),
    "empty_rows": ("keep", "skip"),
    "repeats": ("max", "noisy-or"),
    "ids": ("shared", "per-file"),
    "decimal": (".", ","),
    "header": (True, False),
    "percent": (True, False),
    "day_first": (True, False),
}
_LISTS = ("transaction", "batch", "comment", "item_columns", "info_columns")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}

Names = tuple[str, ...]


@dataclass(frozen=True)
class Options:
    """None leaves an option to detection. An empty text or tuple says that there is no such column or mark."""

    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    skip: int | None = None
    header: bool | None = None
    comment: Names | None = None
    id_columns: int | None = None
    transaction: Names | None = None
    item: str | None = None
    item_separator: str | None = None
    probability: str | None = None
    quantity: str | None = None
    batch: Names | None = None
    item_columns: Names | None = None
    info_columns: Names | None = None
    percent: bool | None = None
    exclusive: Any = None
    empty_rows: str | None = None
    day_first: bool | None = None
    decimal: str | None = None
    every: str | None = None
    repeats: str | None = None
    rows: str | None = None
    ids: str | None = None

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """The options that a user gave, checked."""
        for name in keywords.keys() - set(OPTION_NAMES):
            raise UfimError(f"There is no reading option {shown(name)}.{suggestion(name, OPTION_NAMES)}")
        return cls(**{name: _checked(name, value) for name, value in keywords.items() if value is not None})

    def completed(self, **detected: Any) -> Self:
        """With these values for the options that are still open."""
        return replace(self, **{name: value for name, value in detected.items() if getattr(self, name) is None})

    def keywords(self) -> dict[str, Any]:
        """The options that are set, as a user would write them."""
        return {
            name: (list(value) if len(value) > 1 else "".join(value)) if name in _LISTS else value
            for name, value in asdict(self).items()
            if value is not None
        }

    @property
    def roles(self) -> dict[str, Names]:
        """The columns of each role that has any."""
        values = ((role, getattr(self, role)) for role in ROLES)
        return {role: (names,) if isinstance(names, str) else names for role, names in values if names}

    def without_role(self, columns: list[str]) -> list[str]:
        """Those of these columns that have no role yet."""
        taken = {name for names in self.roles.values() for name in names}
        return [name for name in columns if name not in taken]

    def describe(self) -> str:
        """
        >>> Options(format="baskets", id_columns=1).describe()
        'Read as baskets of certain items, each after its id.'
        """
        roles = {role: " + ".join(map(shown, names)) for role, names in self.roles.items()}
        if self.every:
            roles["transaction"] = " + ".join(filter(None, [roles.get("transaction"), f"each {self.every}"]))
        if self.format == "long":
            roles.setdefault("probability", "none, so every item is certain")
        labels = {role: role for role in ("transaction", "item", "probability", "quantity")} | {
            "batch": "batch or time"
        }
        columns = "; ".join(f"{label}: {roles[role]}" for role, label in labels.items() if role in roles)
        ids = ", each after its id" * bool(self.id_columns) + ", whose ids start again in each file" * (
            self.ids == "per-file"
        )
        return f"Read as {FORMAT_NAMES[str(self.format)]}{ids}." + f" {columns[:1].upper()}{columns[1:]}." * bool(
            columns
        )


OPTION_NAMES = tuple(each.name for each in fields(Options))


def _checked(name: str, value: Any) -> Any:
    if name in _LISTS:
        listed = value if isinstance(value, list | tuple) else [value]
        return tuple(dict.fromkeys(filter(None, map(name_of, listed))))
    if name in ("skip", "id_columns"):
        if type(value) is not int or not 0 <= value <= 1_000_000:
            raise UfimError(f"{name}= takes a whole number from 0 to a million, not {shown(value)}.")
        return value
    if name == "exclusive":
        return checked_exclusive(value)
    if name in _CHOICES:
        value = value.lower() if isinstance(value, str) else value
        if value not in _CHOICES[name] or type(value) is not type(_CHOICES[name][0]):
            raise UfimError(f"{name}= takes {', '.join(map(str, _CHOICES[name]))}, not {shown(value)}.")
        return value
    value = name_of(value)
    if name.endswith("separator"):
        value = _SEPARATOR_NAMES.get(value.lower(), value)
        is_one_sign = len(value) == 1 and value.isascii() and not value.isalnum() and value not in '"\\\r\n\0'
        if not is_one_sign and (name, value) != ("item_separator", ""):
            raise UfimError(f'{name}= takes one sign such as ";", or "tab" or "space", not {shown(value)}.')
    if name == "every" and value:
        Period.of(value)
    return value
