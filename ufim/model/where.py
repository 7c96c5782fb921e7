"""The constraint language: `avg(price) <= 25 and max(X."unit weight") < 60`. Parsed, never evaluated."""

import math
import re
from collections.abc import Collection
from typing import NoReturn

from ufim.model.constraints import AGGREGATES, Constraint
from ufim.model.errors import UfimError, suggestion

_MAX_CHARACTERS = 10_000
_SHOWN_AROUND = 40
_SYNONYMS = {"mean": "avg", "average": "avg", "≤": "<=", "≥": ">=", "=<": "<=", "=>": ">="}
_QUOTED = r"""(?:x\.)?(?:"((?:[^"]|"")*+)"|'([^']*)'|`([^`]*)`|“([^”]*)”|‘([^’]*)’)"""
_UNQUOTED = r"""[^()<>≤≥"`\n]+"""
_NUMBER = r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"


def parse_where(text: str, attributes: Collection[str]) -> tuple[Constraint, ...]:
    """The constraints that the text joins with `and`, over these attribute names. Blank text has none.

    >>> [str(each) for each in parse_where("MEAN(X.Price) ≤ 25 and max(price) < 6e1", ["price"])]
    ['avg(price) <= 25', 'max(price) < 60']
    """
    if len(text) > _MAX_CHARACTERS:
        raise UfimError(f"The constraint is longer than {_MAX_CHARACTERS:,} characters.")
    reader = _Reader(text, attributes)
    constraints: list[Constraint] = []
    while not reader.accept(r"\Z"):
        if constraints:
            reader.expect(r"and\b|&&?", 'Expected "and" or the end. Constraints can only be joined by "and".')
        constraints.append(reader.constraint())
    return tuple(constraints)


class _Reader:
    def __init__(self, text: str, attributes: Collection[str]) -> None:
        self.text = re.sub(r"[\r\n\t]", " ", text)
        self.attributes = attributes
        self.start = self.end = 0

    def constraint(self) -> Constraint:
        word = self.expect(r"\w+", "Expected min, max, avg or sum, as in avg(price) <= 25.").lower()
        aggregate = _SYNONYMS.get(word, word)
        if aggregate not in AGGREGATES:
            self.fail(f"Expected min, max, avg or sum, as in avg(price) <= 25.{suggestion(word, AGGREGATES)}")
        self.expect(r"\(", f'Expected "(" after {word}.')
        attribute = self.attribute()
        self.expect(r"\)", 'Expected ")". Put a name that has brackets in quotes.')
        operator = self.expect(r"<=|>=|=<|=>|[<>≤≥]", "Expected <, <=, > or >=.")
        return Constraint(aggregate, attribute, _SYNONYMS.get(operator, operator), self.number())

    def attribute(self) -> str:
        if quoted := self.accept(_QUOTED):
            spellings = [quoted[quoted.lastindex or 0].replace('""', '"')]
        else:
            typed = self.expect(_UNQUOTED, "Expected the name of an attribute.").strip()
            spellings = [typed, re.sub(r"^[xX]\.", "", typed)]
        for name in spellings:
            if name in self.attributes:
                return name
            alike = [known for known in self.attributes if known.casefold() == name.casefold()]
            if len(alike) == 1:
                return alike[0]
        if not self.attributes:
            self.fail("The data has no item attributes. Load a table of them first.")
        hint = suggestion(name, self.attributes)
        self.fail(f'There is no attribute "{name}".{hint} The attributes are: {", ".join(self.attributes)}.')

    def number(self) -> float:
        number = float(self.expect(_NUMBER, "Expected a number, without a unit.").replace("−", "-"))
        if not math.isfinite(number):
            self.fail("This number is too large.")
        if self.accept(r",[0-9]"):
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
        shown = self.text[first : self.start + _SHOWN_AROUND]
        raise UfimError(
            f"In the constraint, at character {self.start + 1}: {problem}\n{shown}\n{'^':>{self.start - first + 1}}"
        )
