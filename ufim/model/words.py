"""Itemsets and numbers in a sentence."""

from collections.abc import Iterable

_SHOWN_CHARACTERS = 60


def braces(names: Iterable[str]) -> str:
    """An itemset in writing, not yet escaped.

    >>> braces(["a", "c"])
    '{a, c}'
    """
    return "{" + ", ".join(names) + "}"


def number(value: float) -> str:
    """A support for reading: four significant digits, and every digit before the point.

    >>> number(1.62), number(0.123456), number(12345.678)
    ('1.62', '0.1235', '12,346')
    """
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "itemset"), counted(1200, "itemset")
    ('1 itemset', '1,200 itemsets')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shown(value: object) -> str:
    """A user's value for a message: quoted, and cut short."""
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip(" ") or str(value)
    return f'"{text[:_SHOWN_CHARACTERS]}{"…" * (len(text) > _SHOWN_CHARACTERS)}"'
