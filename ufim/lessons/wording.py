"""Itemsets, paths and sums as every lesson writes them. All of it is plain text."""

from collections.abc import Iterable, Sequence

from ufim.lessons.stage.frames import Factor
from ufim.lessons.stage.nodes import shortened
from ufim.model.words import braces, number
from ufim.textbook.tree import Cell, Node

GAP = "     "
"""Stands between several pieces of arithmetic on one line."""

Parts = list[str | Factor]

_TERMS_WRITTEN_OUT = 6


def written(itemset: Sequence[str]) -> str:
    """An itemset in a sentence or a table, with long names cut short."""
    return braces(shortened(name, 22) for name in sorted(itemset))


def as_entered(value: float) -> str:
    """An attribute's value or a bound, with every digit that it was given.

    >>> as_entered(1249.99), as_entered(2020.0), as_entered(0.1 + 0.2)
    ('1249.99', '2020', '0.3')
    """
    return f"{value:.15g}"


def path_text(cells: Iterable[Cell], between: str = ", ") -> str:
    """
    >>> path_text([("a", 0.9), ("b", 1.0)])
    'a:0.9, b:1'
    """
    return between.join(f"{shortened(item, 22)}:{number(probability)}" for item, probability in cells)


def node_text(node: Node) -> str:
    return path_text([(node.item, node.probability)])


def first_few(texts: Sequence[str], most: int) -> Sequence[str]:
    """
    >>> first_few("abcd", 3)
    ['a', 'b', '…']
    """
    return texts if len(texts) <= most else [*texts[: most - 1], "…"]


def listing(values: Sequence[float]) -> str:
    """
    >>> listing([1.6, 0])
    '[1.6, 0]'
    """
    return f"[{', '.join(map(number, values))}]"


def factor(value: float, tone: int, *sources: str) -> Factor:
    return Factor(number(value), sources, tone)


def joined(between: str, groups: Iterable[Sequence[str | Factor]]) -> Parts:
    return [part for group in groups for part in (between, *group)][1:]


def product(*factors: Factor | Sequence[Factor]) -> Parts:
    """Several factors in the place of one are added up, in brackets."""

    def bracketed(terms: Sequence[Factor]) -> Parts:
        return list(terms) if len(terms) == 1 else ["(", *joined(" + ", ([each] for each in terms)), ")"]

    return joined(" × ", ([each] if isinstance(each, Factor) else bracketed(each) for each in factors))


def sum_of(terms: Sequence[Parts]) -> Parts:
    if len(terms) > _TERMS_WRITTEN_OUT:
        terms = [*terms[: _TERMS_WRITTEN_OUT - 1], [f"{len(terms) - _TERMS_WRITTEN_OUT + 1} more terms"]]
    return joined(" + ", terms) or ["0"]


def support_sum(itemset: Sequence[str], terms: Sequence[Parts], support: float, minsup: float, frequent: bool) -> Parts:
    parts, verdict = sum_of(terms), against(support, minsup, frequent)
    if len(parts) == 1 and verdict.startswith(f"{number(support)} "):  # A single number is its own sum.
        return [f"{written(itemset)}: ", *parts, verdict.removeprefix(number(support))]
    return [f"{written(itemset)}: ", *parts, f" = {verdict}"]


def apart(first: float, second: float) -> tuple[str, str]:
    """Two unequal numbers, with as many digits as it takes to tell them apart."""
    pairs = [(number(first), number(second)), *((f"{first:.{n}g}", f"{second:.{n}g}") for n in range(6, 18))]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def against(support: float, threshold: float, frequent: bool) -> str:
    """
    >>> against(1.62, 1, True), against(0.99996, 1, False)
    ('1.62 ≥ 1', '0.99996 < 1')
    """
    return f"{number(support)} ≥ {number(threshold)}" if frequent else " < ".join(apart(support, threshold))
