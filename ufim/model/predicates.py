"""Predicates on columns: `confidence >= 0.3 and species not in ('Engine', 'Gun')`. Parsed, never evaluated."""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, NoReturn

import numpy as np

from ufim.model.arrays import Mask, Values, is_missing
from ufim.model.errors import UfimError, suggestion
from ufim.model.words import shown

MAX_CHARACTERS, MAX_LEVELS = 10_000, 50
SYNONYMS = {"≤": "<=", "≥": ">=", "=<": "<=", "=>": ">=", "=": "==", "<>": "!=", "≠": "!="}

SIGN = r"<=|>=|=<|=>|==|!=|<>|[<>=≤≥≠]"
NUMBER = r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"

_SHOWN_AROUND = 40
_QUOTED = r"""(?:x\.)?(?:"((?:[^"]|"")*+)"|'((?:[^']|'')*+)'|`([^`]*)`|“([^”]*)”|‘([^’]*)’)"""
_COLUMN = r"(?:(?!\s+(?:not\s+in|in|contains|and|or)\b)[^()<>=!≤≥≠&|\"'`])+"
_BARE_NAME = r"(?!(?i:not)\Z)[^\W\d]\w*"
_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

Columns = Callable[[str], Values]
"""Gives a column by its name: floats, times, or texts."""


def written_name(name: str) -> str:
    """A column's name as the parser reads it back."""
    return name if re.fullmatch(_BARE_NAME, name) else '"' + name.replace('"', '""') + '"'


def written_value(value: float | str) -> str:
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(float(value)).removesuffix(".0")


@dataclass(frozen=True)
class Comparison:
    """A column against one value, or with `in` and `not in` against several. It is false where the column has none."""

    column: str
    operator: str
    """Empty for a column of true and false, which stands alone."""
    values: tuple[float | str, ...] = ()

    def __str__(self) -> str:
        values = ", ".join(map(written_value, self.values))
        operand = f"({values})" if self.operator in ("in", "not in") else values
        return " ".join(filter(None, [written_name(self.column), self.operator, operand]))

    def holds(self, columns: Columns) -> Mask:
        column = columns(self.column)
        present, holds = ~is_missing(column), np.zeros(len(column), bool)
        if not present.any():  # without a value, it is not known whether the column is of numbers or of text
            return holds
        cells, values = column[present], [self._like(column, value) for value in self.values]
        if self.operator == "contains":
            if column.dtype != object:
                raise UfimError(f"contains needs text, and {shown(self.column)} holds none.")
            holds[present] = [values[0].casefold() in cell.casefold() for cell in cells]
        elif self.operator.endswith("in"):
            listed = set(values)
            is_text = column.dtype == object
            found = np.array([cell in listed for cell in cells], bool) if is_text else np.isin(cells, values)
            holds[present] = found == (self.operator == "in")
        elif self.operator:
            holds[present] = _OPERATORS[self.operator](cells, values[0])
        else:
            holds[present] = cells != self._like(column, 0.0)
        return holds

    def _like(self, column: Values, value: float | str) -> Any:
        """The value as the column would hold it. A code like 22423 is a number in one file, and text in the next."""
        try:
            if column.dtype.kind == "M":
                return np.datetime64(str(value))
            if column.dtype != object:
                return float(value)
            if isinstance(value, str) or ("<" not in self.operator and ">" not in self.operator):
                return value if isinstance(value, str) else f"{value:.15g}"
        except ValueError:
            if column.dtype.kind != "M" and self.operator.endswith("in"):
                return math.nan
        kind = {"M": "times, like '2024-01-31 18:30'", "O": "text"}.get(column.dtype.kind, "numbers")
        raise UfimError(f"{shown(self.column)} holds {kind}, and cannot be compared with {shown(value)}.")


@dataclass(frozen=True)
class Logic:
    operator: str
    """`and`, `or`, or `not`, which has one part."""
    parts: tuple[Any, ...]

    def __str__(self) -> str:
        # `and` binds more tightly than `or`, but reads better in parentheses all the same.
        texts = [
            f"({each})" if isinstance(each, Logic) and each.operator != "not" else str(each) for each in self.parts
        ]
        return f"not {texts[0]}" if self.operator == "not" else f" {self.operator} ".join(texts)

    def holds(self, columns: Columns) -> Mask:
        masks = [part.holds(columns) for part in self.parts]
        return (
            ~masks[0]
            if self.operator == "not"
            else reduce(np.logical_and if self.operator == "and" else np.logical_or, masks)
        )


Predicate = Comparison | Logic


def joined(word: str, parts: Iterable[Any]) -> Any:
    """The parts joined by `and` or by `or`. Those that are joined by the same word give their own parts."""
    flat = [each for part in parts for each in split(word, part)]
    return flat[0] if len(flat) == 1 else Logic(word, tuple(flat))


def split(word: str, whole: Any) -> tuple[Any, ...]:
    """What `and` or `or` joins in it, which may be one part."""
    return whole.parts if isinstance(whole, Logic) and whole.operator == word else (whole,)


def leaves(whole: Any) -> list[Any]:
    """All that its logic joins, at any depth, from left to right."""
    return [leaf for part in whole.parts for leaf in leaves(part)] if isinstance(whole, Logic) else [whole]


def parse_predicate(text: str, columns: Collection[str]) -> Predicate:
    """
    >>> parse_predicate("Site in ('a', 'b')", ["site"])
    Comparison(column='site', operator='in', values=('a', 'b'))
    """
    parser = Parser(text, columns, "condition", "column")
    predicate = parser.logic(parser.comparison)
    parser.expect(r"\Z", 'Expected "and", "or" or the end.')
    return predicate


def rows_meeting(text: str, names: Collection[str], columns: Columns) -> Mask:
    return parse_predicate(text, names).holds(cache(columns))


class Parser:
    """Reads a text from left to right. `subject` and `noun` say in an error what the text and its `names` are."""

    def __init__(self, text: str, names: Collection[str], subject: str, noun: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise UfimError(f"The {subject} is longer than {MAX_CHARACTERS:,} characters.")
        self.text, self.names, self.subject, self.noun = re.sub(r"[\r\n\t]", " ", text), names, subject, noun
        self.start = self.end = self.level = 0

    def logic(self, part: Callable[[], Any]) -> Any:
        """Parts joined by `or`, `and`, `not` and parentheses."""

        def series(word: str, sign: str, each: Callable[[], Any]) -> Any:
            parts = [each()]
            while self.accept(rf"{word}\b|{sign}{sign}?"):
                parts.append(each())
            return joined(word, parts)

        def single() -> Any:
            if not (opening := self.accept(r"not\b|\(")):
                return part()
            self.level += 1
            if self.level > MAX_LEVELS:
                self.fail(f"There are more than {MAX_LEVELS} levels of parentheses.")
            inner = self.logic(part) if opening[0] == "(" else Logic("not", (single(),))
            if opening[0] == "(":
                self.expect(r"\)", 'Expected ")".')
            self.level -= 1
            return inner

        return series("or", r"\|", lambda: series("and", "&", single))

    def comparison(self) -> Comparison:
        column = self.name(_COLUMN)
        if listing := self.accept(r"(not\s+)?in\b"):
            self.expect(r"[(\[]", "Expected a list in parentheses, like ('a', 'b').")
            values = []
            while not self.accept(r"[)\]]"):
                values.append(self.value(in_list=True))
                self.expect(r",|(?=[)\]])", 'Expected "," or ")".')
            return Comparison(column, "not in" if listing[1] else "in", tuple(values))
        if self.accept(r"contains\b"):
            return Comparison(column, "contains", (self.value(),))
        if sign := self.accept(SIGN):
            return Comparison(column, SYNONYMS.get(sign[0], sign[0]), (self.value(),))
        self.expect(r"(?=\Z|[)&|]|(?:and|or)\b)", "Expected ==, !=, <, <=, >, >=, in, not in or contains.")
        return Comparison(column, "")

    def value(self, in_list: bool = False) -> float | str:
        if (text := self.quoted()) is not None:
            return text
        if truth := self.accept(r"(?:true|false)\b"):
            return float(truth[0].lower() == "true")
        return self.number("Expected a number, or a text in quotes.", in_list)

    def quoted(self) -> str | None:
        if not (match := self.accept(_QUOTED)):
            return None
        quote = match[0][-1]
        return match[match.lastindex or 0].replace(quote * 2, quote)

    def name(self, unquoted: str) -> str:
        """One of the names, in any letter case. Without quotes it runs as far as the pattern."""
        if (quoted := self.quoted()) is not None:
            spellings = [quoted]
        else:
            typed = self.expect(unquoted, f"Expected the name of the {self.noun}.").strip()
            spellings = [typed, re.sub(r"^[xX]\.", "", typed)]
        for name in spellings:
            alike = [known for known in self.names if known.casefold() == name.casefold()]
            if name in self.names or len(alike) == 1:
                return name if name in self.names else alike[0]
        if self.noun == "attribute" and set(self.names) <= {"item"}:
            self.fail("The data has no item attributes. Load a table of them first.")
        if not self.names:
            self.fail(f"The data has no {self.noun}s.")
        hint = suggestion(name, self.names)
        self.fail(f'There is no {self.noun} "{name}".{hint} The {self.noun}s are: {", ".join(self.names)}.')

    def number(self, otherwise: str = "Expected a number, without a unit.", in_list: bool = False) -> float:
        number = float(self.expect(NUMBER, otherwise).replace("−", "-"))
        if not math.isfinite(number):
            self.fail("This number is too large.")
        if not in_list and self.accept(r",[0-9]"):
            self.fail("Write the number with a decimal point and no commas, as in 1250.5.")
        return number

    def accept(self, pattern: str) -> re.Match[str] | None:
        self.start = len(self.text) - len(self.text[self.end :].lstrip())
        if match := re.compile(pattern, re.IGNORECASE).match(self.text, self.start):
            self.end = match.end()
        return match

    def expect(self, pattern: str, otherwise: str) -> str:
        match = self.accept(pattern)
        return match[0] if match else self.fail(otherwise)

    def fail(self, problem: str) -> NoReturn:
        first = max(0, self.start - _SHOWN_AROUND)
        around = self.text[first : self.start + _SHOWN_AROUND]
        place = f"In the {self.subject}, at character {self.start + 1}"
        raise UfimError(f"{place}: {problem}\n{around}\n{'^':>{self.start - first + 1}}")
