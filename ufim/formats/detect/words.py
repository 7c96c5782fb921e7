"""What a header's words say about its column."""

import re
from collections.abc import Sequence
from functools import lru_cache

_ID = "(id|no|nr|num|number|code|key|name)?"
_WORDS = {  # for each role, from the surest words to the least sure
    "transaction": (
        f"(tid|transactions?|trans|txn?){_ID}",
        f"(invoice|basket|order|receipt|ticket|bill|cart|image|img|photo|frame|visit|recording|record|session"
        f"|document|doc|file|sample|case|encounter){_ID}",
        "id|index|unnamed0|column1|#",
    ),
    "item": (
        "(items?|products?|species|labels?|fault|article|contents?|itemsets?)(name|description)?|commonname",
        f"(item|product|species|label|fault|article|stock|sku|class|tags?|object|diagnosis|symptom|term|word){_ID}",
        "scientificname|description|category(id|name)?|event|name",
    ),
    "probability": (
        "(existential|item)?(probability|probabilities|probs?|proba)(pct|percent)?|p",
        r"\w*(confidence|probability)(s|score|level|pct|percent)?|conf|likelihood|certainty|chance|belief",
        "scores?|pct|percent(age)?",
    ),
    "quantity": ("(order|item)?(quantity|qty)|units|count",),
    "batch": (f"batch{_ID}", r"\w*(timestamp|datetime)|time|date|ts", "day|week|period"),
    # Ids often start again in each of these, or one id holds several of them.
    "scope": (
        f"(video|camera|clip|till|register|store|shop|branch|site|station|device|recorder|customer|user|patient){_ID}",
        "(start|begin|offset|segment)(time)?(s|sec|seconds|ms)?",
    ),
}
_ANY_WORD = re.compile("|".join(f"(?P<{role}>{'|'.join(words)})" for role, words in _WORDS.items()))
_LISTS = "items|products|labels|tags|contents?|itemsets?"
_SLOT = re.compile(r"(?:items?|products?|article|column|col|v)?\d+")
_ASIDE = re.compile(r"\((?![\d.,]+%?\)).*\)|\[.*\]")  # a unit or a range, as in "Confidence (0-1)", but not in "p(0.5)"


@lru_cache(4096)
def word_of(column: str) -> str:
    """A header as it is looked up. One that has no letter or digit stays as it is.

    >>> word_of("Invoice No."), word_of("Confidence (0-1)"), word_of("#")
    ('invoiceno', 'confidence', '#')
    """
    return re.sub(r"[\W_]+", "", _ASIDE.sub("", column[:100]).casefold()) or column.strip()


def role_of(column: str) -> str | None:
    match = None if column[:1].isdigit() else _ANY_WORD.fullmatch(word_of(column))
    return match.lastgroup if match else None


def candidates(role: str, columns: Sequence[str]) -> list[str]:
    """The columns with the surest header words for this role."""
    columns = [name for name in columns if role_of(name) == role]
    return next(
        filter(None, ([name for name in columns if re.fullmatch(words, word_of(name))] for words in _WORDS[role])), []
    )


def is_index_word(column: str) -> bool:
    """Whether this may stand above an exported index."""
    return bool(re.fullmatch(_WORDS["transaction"][-1], word_of(column)))


def lists_items(column: str) -> bool:
    """Whether this header suggests several items in each cell."""
    return bool(re.fullmatch(_LISTS, word_of(column)))


def slots(header: Sequence[str]) -> list[int]:
    """Where a header only numbers the places of padded baskets: Item 1, Item 2, … or pandas's 0, 1, 2."""
    words = {at: word_of(name) for at, name in enumerate(header) if _SLOT.fullmatch(word_of(name))}
    if len(words) > 1 and words.get(0) == "column1" and not words.get(1, "").startswith("column"):
        del words[0]  # an index without a name
    numbers = sorted(int(re.sub(r"\D", "", word)[:9]) for word in words.values())
    first = numbers[0] if len(numbers) > 1 and (numbers[0] == 0 or not any(map(str.isdigit, words.values()))) else -1
    return list(words) if first in (0, 1) and numbers == list(range(first, first + len(numbers))) else []
