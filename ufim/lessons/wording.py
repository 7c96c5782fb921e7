"""Itemsets, paths and sums as every lesson writes them. All of it is plain text."""

from collections.abc import Iterable, Sequence

from ufim.model.words import braces, number
from ufim.textbook.tree import Cell, Node

GAP = "     "
"""Stands between several pieces of arithmetic on one line."""

_NAME_LETTERS = 22
_TERMS_WRITTEN_OUT = 5


def written(itemset: Sequence[str]) -> str:
    """An itemset in a sentence or a table, with long names cut short."""
    return braces(name if len(name) <= _NAME_LETTERS else f"{name[: _NAME_LETTERS - 1]}…" for name in sorted(itemset))


def path_text(cells: Iterable[Cell], between: str = ", ") -> str:
    """
    >>> path_text([("a", 0.9), ("b", 1.0)])
    'a:0.9, b:1'
    """
    return between.join(f"{item}:{number(probability)}" for item, probability in cells)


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


def sum_of_products(terms: Sequence[Sequence[float]]) -> str:
    """
    >>> sum_of_products([(0.7, 0.8, 1), (0.5, 0.9, 1)])
    '0.7 × 0.8 × 1 + 0.5 × 0.9 × 1'
    """
    written = [" × ".join(map(number, factors)) for factors in terms]
    if len(written) > _TERMS_WRITTEN_OUT:
        written[_TERMS_WRITTEN_OUT - 1 :] = [f"{len(written) - _TERMS_WRITTEN_OUT + 1} more terms"]
    return " + ".join(written)
