"""The constraint language: `avg(price) <= 25 and max(X."unit weight") < 60`. Parsed, never evaluated."""

from collections.abc import Mapping

from ufim.model.arrays import Values
from ufim.model.constraints import AGGREGATES, Constraint
from ufim.model.errors import suggestion
from ufim.model.predicates import SYNONYMS, Parser
from ufim.model.words import shown

_AGGREGATE_SYNONYMS = {"mean": "avg", "average": "avg"}


def parse_where(text: str, attributes: Mapping[str, Values]) -> tuple[Constraint, ...]:
    """The constraints that the text joins with `and`, over these attributes. Blank text has none.

    >>> import numpy as np
    >>> [str(each) for each in parse_where("MEAN(X.Price) ≤ 25 and max(price) < 6e1", {"price": np.ones(1)})]
    ['avg(price) <= 25', 'max(price) < 60']
    """
    parser = Parser(text, attributes, "constraint", "attribute")
    constraints: list[Constraint] = []
    while not parser.accept(r"\Z"):
        if constraints:
            parser.expect(r"and\b|&&?", 'Expected "and" or the end. Constraints can only be joined by "and".')
        constraints.append(_constraint(parser, attributes))
    return tuple(constraints)


def _constraint(parser: Parser, attributes: Mapping[str, Values]) -> Constraint:
    word = parser.expect(r"\w+", "Expected min, max, avg or sum, as in avg(price) <= 25.").lower()
    aggregate = _AGGREGATE_SYNONYMS.get(word, word)
    if aggregate not in AGGREGATES:
        parser.fail(f"Expected min, max, avg or sum, as in avg(price) <= 25.{suggestion(word, AGGREGATES)}")
    parser.expect(r"\(", f'Expected "(" after {word}.')
    attribute = parser.name(r"""[^()<>≤≥"`\n]+""")
    if attributes[attribute].dtype == object:
        parser.fail(f"{shown(attribute)} holds text, and {word} needs numbers.")
    parser.expect(r"\)", 'Expected ")". Put a name that has brackets in quotes.')
    operator = parser.expect(r"<=|>=|=<|=>|[<>≤≥]", "Expected <, <=, > or >=.")
    return Constraint(aggregate, attribute, SYNONYMS.get(operator, operator), parser.number())
